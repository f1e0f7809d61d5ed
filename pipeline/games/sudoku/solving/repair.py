"""The most probable reading that has exactly one solution, and how sure each cell then is.

`chances` is (cells, size + 1): each cell's probability of each value, with 0 for a blank.
"""

import heapq
import math
from dataclasses import dataclass, field

import numpy as np

from pipeline.core.arrays import Floats
from pipeline.games.sudoku.rules.units import Box, Grid
from pipeline.games.sudoku.solving.solver import Solved, Verdict, solve_grid

# How likely a puzzle as printed is to have each verdict, beside a proper one.
_PRIOR: dict[Verdict, float] = {"unique": 1, "gave_up": 1, "several": 0.02, "none": 0.001, "conflict": 0.001}
_WRONG_ENTRY = 0.008  # How likely a player is to write one particular wrong symbol, beside the right one.
_DEAREST_REPAIR = 14.0  # All changes together may make the reading at most e to this power less likely.
_RIVAL_RANGE = 4.0  # Another proper reading that is e to this power less likely is not looked for.
_NEGLIGIBLE = 0.002
_MOST_VISITS = 1500
_WORK = 30_000  # For the search, and again for the doubts. A solve costs its steps, and more to set up.
_SPARSEST = 0.85  # No proper puzzle has a greater share of blanks, so such a grid gets only a glance.
_FIRST_SOLVE = 150_000  # The reading as it stands deserves more.


@dataclass
class Judge:
    """Solves grids, remembering the verdicts and counting the work."""

    box: Box
    work: int = 0
    known: dict[Grid, Solved] = field(default_factory=dict)

    def __call__(self, grid: Grid) -> Solved:
        if grid not in self.known:
            first = all(solved.verdict == "conflict" for solved in self.known.values())
            budget = 3 * len(grid) if grid.count(0) > _SPARSEST * len(grid) else _FIRST_SOLVE if first else _WORK // 2
            self.known[grid] = solved = solve_grid(grid, self.box, budget)
            self.work += 8 if solved.clashes else solved.steps + grid.count(0) * self.box[0] * self.box[1] // 4
        return self.known[grid]


def proper_readings(chances: Floats, judge: Judge, plausible: float) -> list[tuple[float, Grid]]:
    """Grids with one solution and their costs, likeliest first.

    A cell may take another value only if that is at least `plausible` times as likely as its best.
    """
    start: Grid = tuple(chances.argmax(axis=1).tolist())
    odds = chances / chances.max(axis=1, keepdims=True)
    changes = [(-math.log(odds[c, v]), c, v) for c, v in np.argwhere(odds >= plausible).tolist() if v != start[c]]
    changes.sort()
    queue, seen = [(0.0, start)], {start}
    found: list[tuple[float, Grid]] = []
    limit, dearest = judge.work + _WORK, _DEAREST_REPAIR
    while queue and queue[0][0] <= dearest and judge.work < limit and len(seen) < _MOST_VISITS:
        cost, grid = heapq.heappop(queue)
        solved = judge(grid)
        if solved.verdict == "unique":
            found.append((cost, grid))
            dearest = min(dearest, cost + _RIVAL_RANGE)
            continue
        for price, cell, value in changes:
            worthwhile = (
                cost + price <= dearest and grid[cell] == start[cell] and _could_help(solved, grid, cell, value)
            )
            if worthwhile and (changed := _with(grid, cell, value)) not in seen:
                seen.add(changed)
                heapq.heappush(queue, (cost + price, changed))
    return found


def _could_help(solved: Solved, grid: Grid, cell: int, value: int) -> bool:
    if solved.verdict == "conflict":  # One clash at a time, which spares trying the same mends in every order.
        return cell in solved.clashes and grid[cell] == grid[solved.clashes[0]]
    if solved.verdict == "several":
        return bool(value) and (bool(grid[cell]) or any(other[cell] != value for other in solved.solutions))
    return solved.verdict == "none" and bool(grid[cell])


def _with(grid: Grid, cell: int, value: int) -> Grid:
    return (*grid[:cell], value, *grid[cell + 1 :])


def as_givens(chances: Floats, entry: Floats) -> Floats:
    """Chances for the puzzle alone, in which a player's entry is a blank."""
    printed = chances[:, 1:] * (1 - entry[:, None])
    return np.column_stack([np.maximum(1 - printed.sum(axis=1), 0), printed])


def likeliest(after: Floats, givens: Grid, solution: Grid) -> Floats:
    """Each cell's value, allowing for how this player is doing.

    Someone who has made no clear mistake in fifty entries has probably made none, and has left no cell out of a
    full board. Only the choice leans this way. Its confidence does not, so such a cell is flagged.
    """
    values, free = after.argmax(axis=1), np.equal(givens, 0)
    written = free & (values > 0)
    clear_mistakes = (written & (values != solution) & (after.max(axis=1) > 0.99)).sum()
    error_rate = (clear_mistakes + 0.1) / (written.sum() + 2) / (after.shape[1] - 2)
    lean = np.full(after.shape, min(error_rate / _WRONG_ENTRY, 1))
    lean[:, 0] = np.clip(3 * ((free & ~written).sum() - 0.7) / max(free.sum(), 1), 0.02, 1)
    lean[np.arange(len(solution)), solution] = 1
    return np.where(free, (after * lean).argmax(axis=1), givens)


def weigh(chances: Floats, entry: Floats, readings: list[tuple[float, Grid]], judge: Judge) -> Floats:
    """Each cell's chances once the rules have had their say, given the proper readings."""
    (least_cost, givens), limit = readings[0], judge.work + _WORK
    solution = judge(givens).solutions[0]

    def prior(cell: int, value: int) -> float:
        # One solution does not prove a reading right: with this cell changed there may be one too.
        return 1 if judge.work > limit else _PRIOR[judge(_with(givens, cell, value)).verdict]

    weights = np.repeat((entry * _WRONG_ENTRY + (1 - entry) * _PRIOR["none"])[:, None], chances.shape[1], axis=1)
    weights[:, 0] = 1
    for cell in np.flatnonzero(givens).tolist():
        for value in np.flatnonzero(chances[cell] >= _NEGLIGIBLE * chances[cell, givens[cell]]).tolist():
            if value != givens[cell]:
                weights[cell, value] = (1 - entry[cell]) * prior(cell, value) if value else prior(cell, 0)
                weights[cell, value] += bool(value) * entry[cell] * _WRONG_ENTRY
    weights[np.arange(len(solution)), solution] = 1
    after: Floats = chances * weights
    after /= after.sum(axis=1, keepdims=True)
    for cost, rival in readings[1:]:
        share = 1 / (1 + math.exp(cost - least_cost))
        if judge(rival).solutions[0] != solution:
            for cell in np.flatnonzero(np.not_equal(rival, givens)).tolist():
                after[cell] *= 1 - share
                after[cell, rival[cell]] += share
    return after
