"""Solving the many readings of one board, within a budget that is counted in work."""

from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import Grid
from pipeline.games.sudoku.solving.solver import FOR_PICTURE, Budget, Solved, solve_grid

_FOR_LATER_READINGS = Budget(conflicts=3000)
_SPARSEST = 0.85  # No proper classic has a greater share of blanks,
_SPARSE_STEPS_PER_CELL = 3  # so such a grid gets only enough to find that it has several solutions.

# Work is measured in steps of dancing links. These put the rest of a solve in the same measure.
_WORK_TO_FIND_A_CLASH = 8
_OPTIONS_SET_UP_IN_A_STEP = 4
_STEPS_TO_HAND_OVER_AN_OPTION = 1
_STEPS_PER_CONFLICT = 3


class MeteredSolver:
    """Solves grids under the same rules, remembering the outcomes and counting the work.

    The likeliest reading without a clash is nearly always the true one, so only that gets the whole `budget`.
    """

    def __init__(self, rules: Rules, budget: Budget = FOR_PICTURE) -> None:
        self.work = 0
        self.rules = rules
        self._budget = budget
        self._known: dict[Grid, Solved] = {}

    def solve(self, grid: Grid) -> Solved:
        if grid not in self._known:
            solved = solve_grid(grid, self.rules, self._budget_for(grid))
            self._known[grid] = solved
            self.work += self._work_of(grid, solved)
        return self._known[grid]

    def _budget_for(self, grid: Grid) -> Budget:
        if grid.count(0) > _SPARSEST * len(grid) and not self.rules.variants:
            return Budget(steps=_SPARSE_STEPS_PER_CELL * len(grid))
        only_clashes_so_far = all(solved.verdict == "conflict" for solved in self._known.values())
        return self._budget if only_clashes_so_far else _FOR_LATER_READINGS

    def _work_of(self, grid: Grid, solved: Solved) -> int:
        if solved.verdict == "conflict":
            return _WORK_TO_FIND_A_CLASH
        options = grid.count(0) * self.rules.size  # at most
        work = solved.steps + options // _OPTIONS_SET_UP_IN_A_STEP
        if solved.conflicts is not None:
            work += _STEPS_TO_HAND_OVER_AN_OPTION * options + _STEPS_PER_CONFLICT * solved.conflicts
        return work
