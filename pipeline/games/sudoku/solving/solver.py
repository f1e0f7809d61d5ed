"""Solving a grid: singles are filled in first, and dancing links search what is left."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from pipeline.games.sudoku.rules.candidates import candidates
from pipeline.games.sudoku.rules.clashes import clashes, wrong_sums
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import Grid
from pipeline.games.sudoku.solving.dancing_links import DancingLinks, OutOfBudgetError
from pipeline.games.sudoku.solving.exact_cover import ExactCover, exact_cover
from pipeline.games.sudoku.solving.singles import fill_singles

Verdict = Literal["unique", "several", "none", "conflict", "gave_up"]
BUDGET = 500_000  # steps; many times what the hardest known 9x9 puzzles need
SOLUTIONS_SOUGHT = 2  # A second proves that the first is not the only one.


@dataclass(frozen=True)
class Solved:
    """What the solver found out about a grid."""

    verdict: Verdict
    solutions: tuple[Grid, ...] = ()  # one if unique, two if several
    clashes: tuple[int, ...] = ()  # the cells of a conflict
    steps: int = 0


def solve_grid(
    grid: Sequence[int], rules: Rules, budget: int = BUDGET, cancelled: Callable[[], bool] | None = None
) -> Solved:
    clashing = clashes(grid, rules)
    if clashing:
        return Solved("conflict", clashes=clashing)
    filled = list(grid)
    remaining = candidates(grid, rules)
    if not fill_singles(filled, remaining, rules):
        return Solved("none")
    if all(filled):
        return Solved("none") if wrong_sums(filled, rules) else Solved("unique", (tuple(filled),))
    return _search(filled, exact_cover(filled, remaining, rules), budget, cancelled)


def _search(grid: Sequence[int], problem: ExactCover, budget: int, cancelled: Callable[[], bool] | None) -> Solved:
    links = DancingLinks(problem.constraints, problem.options)
    solutions: list[Grid] = []
    try:
        for options in links.covers(budget, cancelled):
            solutions.append(problem.grid_with(options, grid))
            if len(solutions) == SOLUTIONS_SOUGHT:
                return Solved("several", tuple(solutions), steps=links.steps)
    except OutOfBudgetError:
        return Solved("gave_up", steps=links.steps)
    return Solved("unique" if solutions else "none", tuple(solutions), steps=links.steps)
