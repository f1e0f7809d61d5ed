"""Finding the most probable readings that have exactly one solution.

The search starts from each cell's best value. While a grid is not a proper puzzle, one more cell takes a runner-up.
A change costs the logarithm of how much less likely it makes the reading, and the cheapest grid is always tried next.

`chances` is (cells, size + 1): each cell's probability of each value, with 0 for a blank.
"""

import heapq
import math
from typing import NamedTuple

import numpy as np

from pipeline.core.arrays import Floats
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import Grid, with_value
from pipeline.games.sudoku.solving.metered import MeteredSolver
from pipeline.games.sudoku.solving.solver import Solved

_DEAREST_REPAIR = 14.0  # All changes together may make the reading at most e to this power less likely.
_RIVAL_RANGE = 4.0  # Another proper reading that is e to this power less likely is not looked for.
_MOST_WORK = 30_000  # A grid that is no Sudoku uses all of it, and one picture may offer many such.
_WORK_IF_HOPELESS = 3_000
_MOST_GRIDS = 1500  # Grids that wait in the queue cost no work, so they have a limit of their own.
_CLOSE_CALL = math.log(10)  # The dearest other symbol that may settle several solutions, since a wrong one often does.


class ProperReading(NamedTuple):
    """Givens that have exactly one solution; or several, on a board that is partly unseen."""

    givens: Grid
    solution: Grid | None
    cost: float  # of the changes that led to it


class Leeway(NamedTuple):
    """What the rules may change."""

    plausible: float  # A cell may take another value only if that is at least this many times as likely as its best.
    as_read: Grid  # the best values, a player's entries included
    whole: bool  # whether every cell was seen
    hopeless: bool = False  # So many symbols are unclear that no few changes will mend them all.


class _Change(NamedTuple):
    """A runner-up for a cell. Changes sort by their cost."""

    cost: float
    cell: int
    value: int


def proper_readings(chances: Floats, solver: MeteredSolver, leeway: Leeway) -> list[ProperReading]:
    """The likeliest proper reading and its close rivals, in that order; none if there is none within reach."""
    start: Grid = tuple(chances.argmax(axis=1).tolist())
    changes = _plausible_changes(chances, start, leeway.plausible)
    work_limit = solver.work + (_WORK_IF_HOPELESS if leeway.hopeless else _MOST_WORK)
    cost_limit = _DEAREST_REPAIR
    queue = [(0.0, start)]
    seen = {start}
    found = []
    while queue and solver.work < work_limit and len(seen) < _MOST_GRIDS:
        cost, grid = heapq.heappop(queue)
        if cost > cost_limit:
            break
        solved = solver.solve(grid)
        if solved.verdict == "unique" or (solved.verdict in ("several", "gave_up") and not leeway.whole):
            found.append(ProperReading(grid, solved.solutions[0] if solved.verdict == "unique" else None, cost))
            cost_limit = min(cost_limit, cost + _RIVAL_RANGE)
            continue
        for change in changes:
            if cost + change.cost > cost_limit:
                break
            already_changed = grid[change.cell] != start[change.cell]
            if already_changed or not _could_help(change, grid, solved, leeway, solver.rules):
                continue
            changed = with_value(grid, change.cell, change.value)
            if changed not in seen:
                seen.add(changed)
                heapq.heappush(queue, (cost + change.cost, changed))
    return found


def _plausible_changes(chances: Floats, start: Grid, plausible: float) -> list[_Change]:
    """The cheapest first."""
    odds = chances / chances.max(axis=1, keepdims=True)
    changes = []
    for cell, value in np.argwhere(odds >= plausible).tolist():
        if value != start[cell]:
            changes.append(_Change(-math.log(odds[cell, value]), cell, value))
    return sorted(changes)


def _could_help(change: _Change, grid: Grid, solved: Solved, leeway: Leeway, rules: Rules) -> bool:
    """Whether a change might mend what the solver found wrong with this grid."""
    current = grid[change.cell]
    if solved.verdict == "conflict":
        # One clashing value or cage at a time, which spares trying the same changes in every order.
        first = solved.clashes[0]
        shares_its_cage = any(first in cage.cells and change.cell in cage.cells for cage in rules.cages)
        return change.cell in solved.clashes and (current == grid[first] or shares_its_cage)
    if solved.verdict == "none":
        return current != 0  # One more given can't bring a solution about.
    if solved.verdict == "several":
        if change.cost > _CLOSE_CALL and change.value != leeway.as_read[change.cell]:
            return False
        if change.value == 0:  # One given fewer can't rule a solution out,
            return False
        if current == 0:  # and neither can a new one that both solutions have.
            return any(solution[change.cell] != change.value for solution in solved.solutions)
        return True
    return False
