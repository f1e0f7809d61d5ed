"""Settling the sums that are hard to read, by solving the puzzle without them."""

from dataclasses import replace

import numpy as np

from pipeline.games.sudoku.rules.rules import Cage, Rules
from pipeline.games.sudoku.rules.units import Grid
from pipeline.games.sudoku.solving.metered import MeteredSolver
from pipeline.games.sudoku.stages.variants.cages import Cages, SeenCage

_CLEAR = 0.9  # A cage that is less sure by its own looks is left out for the trial.
_MOST_LEFT_OUT = 0.3  # of the cages. With more, the rest hardly ever settle it, and the search is long.


def with_sums_solved(cages: Cages, uncaged: Rules, givens: Grid) -> Cages:
    """If the clear cages and givens force a solution, that says what the other sums are.

    It is believed only if each of these sums is a plausible reading of what is printed.
    """
    known = [cage for cage in cages.each if cage.is_known]
    unclear = [cage for cage in known if cage.as_seen.max() * cage.shape_chance < _CLEAR]
    if cages.are_clear or not 0 < len(unclear) <= _MOST_LEFT_OUT * len(known):
        return cages
    clear = [Cage(int(cage.as_seen.argmax()), cage.cells) for cage in known if cage not in unclear]
    solved = MeteredSolver(uncaged.with_cages(clear)).solve(givens)
    if solved.verdict != "unique":
        return cages
    solution = solved.solutions[0]
    if not all(_bears_out(solution, cage) for cage in unclear):
        return cages
    return replace(cages, each=tuple(_as_solved(cage, solution) if cage.is_known else cage for cage in cages.each))


def _bears_out(solution: Grid, cage: SeenCage) -> bool:
    values = [solution[cell] for cell in cage.cells]
    total = sum(values)
    could_be_read = total < len(cage.as_seen) and bool(cage.as_seen[total] > 0)  # The model reads only two digits.
    return could_be_read and len(set(values)) == len(values)


def _as_solved(cage: SeenCage, solution: Grid) -> SeenCage:
    total = sum(solution[cell] for cell in cage.cells)
    return replace(cage, chances=np.eye(len(cage.chances))[total])
