"""Which givens are to blame when a puzzle has no solution."""

from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import Grid, filled_cells, with_value
from pipeline.games.sudoku.solving.solver import Budget, solve_grid

_MOST_WORK = 40_000  # Someone is waiting for the view. A solve costs its steps, and one for each cell to set up.
_PER_SOLVE = Budget(1500)  # A contradiction that takes longer to find would not be plain to a person either.


def blame(givens: Grid, rules: Rules) -> list[int]:
    """Of givens with no solution, a few that can't all be right.

    Each given is left out in turn. If the others still have no solution, it is no part of the contradiction, and stays
    out. So the givens that are kept have no solution at any point, also when the work runs out.
    """
    kept = givens
    work = 0
    for cell in filled_cells(givens):
        if work > _MOST_WORK:
            break
        others = with_value(kept, cell, 0)
        solved = solve_grid(others, rules, _PER_SOLVE)
        work += solved.steps + len(others)
        if solved.verdict == "none":
            kept = others
    return filled_cells(kept)
