"""Telling when a person's own correction is what spoils a puzzle, so that no innocent given is blamed or repaired."""

from collections.abc import Sequence

from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import Grid, with_value
from pipeline.games.sudoku.solving.metered import MeteredSolver

_IMPOSSIBLE = ("conflict", "none")


def corrections_at_fault(givens: Grid, corrected: Sequence[int], rules: Rules) -> list[int]:
    """Of the corrected cells, those without which givens that have no solution would have one."""
    solver = MeteredSolver(rules)
    typed = [cell for cell in corrected if givens[cell]]
    if not typed or solver.solve(givens).verdict not in _IMPOSSIBLE:
        return []
    untouched = tuple(0 if cell in typed else value for cell, value in enumerate(givens))
    if solver.solve(untouched).verdict in _IMPOSSIBLE:
        return []
    # Put them back one by one, the earliest first.
    at_fault = []
    for cell in typed:
        with_it = with_value(untouched, cell, givens[cell])
        if solver.solve(with_it).verdict in _IMPOSSIBLE:
            at_fault.append(cell)
        else:
            untouched = with_it
    return at_fault
