"""The filled cells that break a rule outright."""

from collections.abc import Sequence

from pipeline.games.sudoku.rules.cages import fillings
from pipeline.games.sudoku.rules.rules import Rules


def clashes(grid: Sequence[int], rules: Rules) -> tuple[int, ...]:
    """The cells that share their value with a peer, or with which a cage can't make its sum."""
    return tuple(sorted(repeats(grid, rules) | wrong_sums(grid, rules)))


def repeats(grid: Sequence[int], rules: Rules) -> set[int]:
    found: set[int] = set()
    for group in rules.groups:
        values = [grid[cell] for cell in group if grid[cell]]
        if len(set(values)) < len(values):
            found.update(cell for cell in group if values.count(grid[cell]) > 1)
    return found


def wrong_sums(grid: Sequence[int], rules: Rules) -> set[int]:
    spoilt = [cage for cage in rules.cages if not fillings(cage, grid, rules.size)]
    return {cell for cage in spoilt for cell in cage.cells if grid[cell]}
