"""Solving a grid: singles are filled in first, dancing links search what is left, and a SAT solver takes over."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, NamedTuple

from pipeline.games.sudoku.rules.cages import excess_of_sums
from pipeline.games.sudoku.rules.candidates import Bits, candidates
from pipeline.games.sudoku.rules.clashes import clashes, wrong_sums
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import Grid
from pipeline.games.sudoku.solving.dancing_links import DancingLinks, OutOfBudgetError
from pipeline.games.sudoku.solving.exact_cover import ExactCover, exact_cover
from pipeline.games.sudoku.solving.sat import SatSearch
from pipeline.games.sudoku.solving.singles import fill_singles

Verdict = Literal["unique", "several", "none", "conflict", "gave_up"]
SOLUTIONS_SOUGHT = 2  # A second proves that the first is not the only one.


class Budget(NamedTuple):
    """The work that one solve may do. It is no time, so that a slow machine gives the same verdict."""

    steps: int = 400  # of dancing links. So many take about as long as it takes to set up the SAT solver.
    conflicts: int = 0  # of the SAT solver, which takes over only if it has any


FOR_TEXT = Budget(conflicts=400_000)  # twice what the hardest 25x25 that we know needs
FOR_PICTURE = Budget(conflicts=25_000)  # Enough for a very hard killer. One picture may offer many readings.


@dataclass(frozen=True)
class Solved:
    """What the solver found out about a grid."""

    verdict: Verdict
    solutions: tuple[Grid, ...] = ()  # one if unique, two if several
    clashes: tuple[int, ...] = ()  # the cells of a conflict
    steps: int = 0
    conflicts: int | None = None  # None unless the SAT solver took over


def solve_grid(grid: Sequence[int], rules: Rules, budget: Budget = FOR_TEXT, allowed: Sequence[Bits] = ()) -> Solved:
    """If the puzzle restricts each cell's candidates, `allowed` has them."""
    clashing = clashes(grid, rules)
    if clashing:
        return Solved("conflict", clashes=clashing)
    filled = list(grid)
    remaining = candidates(grid, rules)
    for cell, bits in enumerate(allowed):
        remaining[cell] &= bits
    if excess_of_sums(rules) or not fill_singles(filled, remaining, rules):
        return Solved("none")
    if all(filled):
        return Solved("none") if wrong_sums(filled, rules) else Solved("unique", (tuple(filled),))
    return _search(filled, exact_cover(filled, remaining, rules), budget)


def _search(grid: Sequence[int], problem: ExactCover, budget: Budget) -> Solved:
    links = DancingLinks(problem.constraints, problem.options)
    solved = _outcome(links.covers(budget.steps), grid, problem)
    if solved.verdict == "gave_up" and budget.conflicts:
        sat = SatSearch(problem.constraints, problem.options)
        solved = _outcome(sat.covers(budget.conflicts), grid, problem)
        solved = replace(solved, conflicts=sat.conflicts)
    return replace(solved, steps=links.steps)


def _outcome(covers: Iterator[list[int]], grid: Sequence[int], problem: ExactCover) -> Solved:
    try:
        solutions = tuple(problem.grid_with(options, grid) for options in islice(covers, SOLUTIONS_SOUGHT))
    except OutOfBudgetError:
        return Solved("gave_up")
    if len(solutions) == SOLUTIONS_SOUGHT:
        return Solved("several", solutions)
    return Solved("unique" if solutions else "none", solutions)
