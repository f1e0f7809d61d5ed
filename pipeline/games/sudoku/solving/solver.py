"""Solving a grid: singles are filled in first, and dancing links search what is left."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from pipeline.games.sudoku.rules.units import Box, Grid, clashes, peers, units, units_of
from pipeline.games.sudoku.solving.dancing_links import DancingLinks, OutOfBudgetError

Verdict = Literal["unique", "several", "none", "conflict", "gave_up"]
BUDGET = 500_000  # steps; many times what the hardest known 9x9 puzzles need


@dataclass(frozen=True)
class Solved:
    verdict: Verdict
    solutions: tuple[Grid, ...] = ()  # one if unique, two if several
    clashes: tuple[int, ...] = ()
    steps: int = 0


def solve_grid(
    grid: Sequence[int], box: Box, budget: int = BUDGET, cancelled: Callable[[], bool] | None = None
) -> Solved:
    if clashing := clashes(grid, box):
        return Solved("conflict", clashes=clashing)
    values, open_values = list(grid), candidates(grid, box)
    if not _fill_singles(values, open_values, box):
        return Solved("none")
    if all(values):
        return Solved("unique", (tuple(values),))
    links, moves = exact_cover(values, open_values, box)
    solutions: list[Grid] = []
    try:
        for cover in links.covers(budget, cancelled):
            for cell, value in (moves[option] for option in cover):
                values[cell] = value
            solutions.append(tuple(values))
            if len(solutions) == 2:
                return Solved("several", tuple(solutions), steps=links.steps)
    except OutOfBudgetError:
        return Solved("gave_up", steps=links.steps)
    return Solved("unique" if solutions else "none", tuple(solutions), steps=links.steps)


def candidates(grid: Sequence[int], box: Box) -> list[int]:
    """For each blank, the values that no peer has, with value v as bit v. A filled cell has none."""
    used = [0] * len(units(box))
    for value, own in zip(grid, units_of(box), strict=True):
        for unit in own if value else ():
            used[unit] |= 1 << value
    every = (2 << box[0] * box[1]) - 2
    return [
        0 if v else every & ~(used[r] | used[c] | used[b]) for v, (r, c, b) in zip(grid, units_of(box), strict=True)
    ]


def values_in(bits: int) -> list[int]:
    return [value for value in range(1, bits.bit_length()) if bits >> value & 1]


def missing_from(unit: Sequence[int], grid: Sequence[int]) -> list[int]:
    return sorted(set(range(1, len(unit) + 1)).difference([grid[cell] for cell in unit]))


def exact_cover(
    grid: Sequence[int], open_values: Sequence[int], box: Box
) -> tuple[DancingLinks, list[tuple[int, int]]]:
    """The links for a grid's blanks, and the (cell, value) that each option stands for."""
    own = units_of(box)
    # A constraint is a blank that needs a value, or a unit that lacks one.
    blanks = [cell for cell, value in enumerate(grid) if not value]
    lacking, total = [], len(blanks)
    for unit in units(box):
        missing = missing_from(unit, grid)
        lacking.append({value: total + index for index, value in enumerate(missing)})
        total += len(missing)
    moves, options = [], []
    for index, cell in enumerate(blanks):
        row, column, block = (lacking[unit] for unit in own[cell])
        for value in values_in(open_values[cell]):
            moves.append((cell, value))
            options.append((index, row[value], column[value], block[value]))
    return DancingLinks(total, options), moves


def _fill_singles(values: list[int], open_values: list[int], box: Box) -> bool:
    """Fill every cell with one value left and every value with one cell left. False on a contradiction."""
    neighbours = peers(box)
    forced = [(cell, bits) for cell, bits in enumerate(open_values) if not values[cell] and not bits & (bits - 1)]
    while forced or (forced := _hidden_singles(open_values, box)):
        cell, bit = forced.pop()
        if values[cell] and bit == 1 << values[cell]:
            continue
        if not open_values[cell] & bit:
            return False
        values[cell], open_values[cell] = bit.bit_length() - 1, 0
        for peer in neighbours[cell]:
            if open_values[peer] & bit:
                open_values[peer] = left = open_values[peer] ^ bit
                if not left & (left - 1):
                    forced.append((peer, left))
    return True


def _hidden_singles(open_values: list[int], box: Box) -> list[tuple[int, int]]:
    found = []
    for unit in units(box):
        once = twice = 0
        for cell in unit:
            twice |= once & open_values[cell]
            once |= open_values[cell]
        if alone := once & ~twice:
            found += [(cell, bits & -bits) for cell in unit if (bits := open_values[cell] & alone)]
    return found
