"""The ways to fill a cage."""

from collections.abc import Sequence
from functools import cache
from itertools import combinations

from pipeline.games.sudoku.rules.candidates import Bits, bits_of
from pipeline.games.sudoku.rules.rules import Cage, Rules


def fillings(cage: Cage, grid: Sequence[int], size: int) -> list[Bits]:
    """Each set of values that the cage's blanks could hold, going by the cage alone."""
    present = [grid[cell] for cell in cage.cells if grid[cell]]
    used = bits_of(present)
    sets = _sets_by_sum(len(cage.cells) - len(present), size).get(cage.sum - sum(present), [])
    return [values for values in sets if not values & used]


def open_fillings(cage: Cage, grid: Sequence[int], candidates: Sequence[Bits], size: int) -> list[Bits]:
    """The fillings that leave each blank a candidate, and each value a place."""
    of_blanks = [candidates[cell] for cell in cage.cells if not grid[cell]]
    placeable = union(of_blanks)
    return [
        values
        for values in fillings(cage, grid, size)
        if not values & ~placeable and all(values & bits for bits in of_blanks)
    ]


def unit_sum(size: int) -> int:
    """What the values of any unit add up to: 45 in a 9x9."""
    return size * (size + 1) // 2


def excess_of_sums(rules: Rules) -> int:
    """By how much the cages' sums exceed the board's total; 0 unless the cages cover the board."""
    if sum(len(cage.cells) for cage in rules.cages) < rules.size * rules.size:
        return 0
    return sum(cage.sum for cage in rules.cages) - rules.size * unit_sum(rules.size)


def union(sets: Sequence[Bits]) -> Bits:
    together = 0
    for values in sets:
        together |= values
    return together


@cache
def _sets_by_sum(count: int, size: int) -> dict[int, list[Bits]]:
    sets: dict[int, list[Bits]] = {}
    for values in combinations(range(1, size + 1), count):
        sets.setdefault(sum(values), []).append(bits_of(values))
    return sets
