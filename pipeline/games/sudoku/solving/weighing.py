"""How sure each cell is once the rules have had their say.

This is Bayes' rule. The classifier's chance of a value is multiplied by how likely a board is to hold that value there:
a printed puzzle nearly always has one solution, and a player nearly always writes the right symbol.

`chances` is (cells, size + 1), with 0 for a blank. `entry` is each cell's probability of being a player's.
"""

import math
from collections.abc import Sequence

import numpy as np

from pipeline.core.arrays import Floats
from pipeline.games.sudoku.rules.units import Grid, filled_cells, with_value
from pipeline.games.sudoku.solving.metered import MeteredSolver
from pipeline.games.sudoku.solving.repair import ProperReading
from pipeline.games.sudoku.solving.solver import Verdict

WRONG_ENTRY = 0.008  # How likely a player is to write one particular wrong symbol, beside the right one.
MISPRINT = 0.001  # How likely a puzzle as printed is to break the rules, beside a proper one.
# How likely a puzzle as printed is to have each verdict, beside a proper one.
_PRIOR: dict[Verdict, float] = {"unique": 1, "gave_up": 1, "several": 0.02, "none": MISPRINT, "conflict": MISPRINT}
_NEGLIGIBLE = 0.002  # A runner-up with less than this share of a given's chance is not worth a solve.
_MOST_WORK = 30_000  # as much again as the search for the readings may take


def weigh(
    chances: Floats, entry: Floats, readings: Sequence[ProperReading], solver: MeteredSolver, whole: bool
) -> Floats:
    """Each cell's new chances, given the proper readings with the likeliest first."""
    best, *rivals = readings
    weighed: Floats = chances * _priors(chances, entry, best, solver, whole)
    weighed /= weighed.sum(axis=1, keepdims=True)
    for rival in rivals:
        if rival.solution != best.solution:
            _give_share_to_rival(weighed, best, rival)
    return weighed


def _priors(chances: Floats, entry: Floats, best: ProperReading, solver: MeteredSolver, whole: bool) -> Floats:
    """How likely each cell is to hold each value, beside the solution's, if all other givens are read right."""
    cells, values = chances.shape
    prior = _PRIOR if whole else _PRIOR | {"several": 1}  # Unseen givens would leave the true reading with several.
    wrong_symbol = entry * WRONG_ENTRY + (1 - entry) * MISPRINT
    priors = np.repeat(wrong_symbol[:, None], values, axis=1)
    priors[:, 0] = 1  # Any cell may be blank.

    # One solution does not prove a given right: with a runner-up in its place, there may be one too.
    work_limit = solver.work + _MOST_WORK
    for cell, value in _runners_up(chances, best.givens):
        verdict: Verdict = "gave_up"
        if solver.work <= work_limit:
            verdict = solver.solve(with_value(best.givens, cell, value)).verdict
        if value == 0:
            priors[cell, value] = prior[verdict]
        else:
            priors[cell, value] = entry[cell] * WRONG_ENTRY + (1 - entry[cell]) * prior[verdict]

    priors[np.arange(cells), best.solution] = 1
    return priors


def _runners_up(chances: Floats, givens: Grid) -> list[tuple[int, int]]:
    """The givens' other values, as (cell, value). The likeliest come first, since the work may not last for all."""
    odds = {}
    for cell in filled_cells(givens):
        cell_odds = chances[cell] / chances[cell, givens[cell]]
        for value in np.flatnonzero(cell_odds >= _NEGLIGIBLE).tolist():
            if value != givens[cell]:
                odds[cell, value] = cell_odds[value]
    return sorted(odds, key=odds.__getitem__, reverse=True)


def _give_share_to_rival(weighed: Floats, best: ProperReading, rival: ProperReading) -> None:
    """Where a reading with another solution differs, its values get its share of the two readings' probability."""
    share = 1 / (1 + math.exp(rival.cost - best.cost))
    for cell, value in enumerate(rival.givens):
        if value != best.givens[cell]:
            weighed[cell] *= 1 - share
            weighed[cell, value] += share
