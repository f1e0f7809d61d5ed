"""From the classifier's chances to a board: its symbols, its givens and its solution.

`chances` is (cells, size + 1): each cell's probability of each value, with 0 for a blank. `entry` is each cell's
probability of being a player's. An `entry` of exactly 1 is a person's word, and such a cell is never taken as a given.
"""

from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Bools, Floats
from pipeline.games.sudoku.rules.units import Box, Grid, wrong_cells
from pipeline.games.sudoku.solving.metered import MeteredSolver
from pipeline.games.sudoku.solving.player import likeliest_values
from pipeline.games.sudoku.solving.repair import proper_readings
from pipeline.games.sudoku.solving.solver import Solved
from pipeline.games.sudoku.solving.weighing import weigh

_LIKELY = 0.5


@dataclass(frozen=True, eq=False)
class Decision:
    """What a board is taken to hold, and what the solver says of its givens."""

    values: Grid  # everything written on the board
    confidence: Floats  # each cell's probability of that value
    givens: Grid
    solved: Solved

    @property
    def solution(self) -> Grid | None:
        return self.solved.solutions[0] if self.solved.verdict == "unique" else None

    @property
    def mistakes(self) -> list[int]:
        return wrong_cells(self.values, self.solution) if self.solution else []


def decide(chances: Floats, entry: Floats, box: Box, plausible: float) -> Decision:
    """Solve from the printed symbols if they make a puzzle, otherwise from all.

    A cell may take a runner-up that is at least `plausible` times as likely as its best value.
    """
    solver = MeteredSolver(box)
    decision = _as_proper_puzzle(chances, entry, solver, plausible)
    if decision:
        return decision

    # What looks like a player's writing may be the puzzle itself, copied out by hand.
    known_entry = entry == 1
    has_symbol = chances.argmax(axis=1) > 0
    presumed_entry = has_symbol & (entry > _LIKELY) & ~known_entry
    if presumed_entry.any():
        decision = _as_proper_puzzle(chances, known_entry.astype(float), solver, plausible)
    return decision or _as_read(chances, known_entry, solver)


def _as_proper_puzzle(chances: Floats, entry: Floats, solver: MeteredSolver, plausible: float) -> Decision | None:
    """None if no plausible reading of the givens has exactly one solution."""
    readings = proper_readings(_without_entries(chances, entry), solver, plausible)
    if not readings:
        return None
    best = readings[0]
    weighed = weigh(chances, entry, readings, solver)
    values = likeliest_values(weighed, best)
    confidence = weighed[np.arange(len(values)), values]
    return Decision(tuple(values.tolist()), confidence, best.givens, solver.solve(best.givens))


def _without_entries(chances: Floats, entry: Floats) -> Floats:
    """Chances for the puzzle alone, in which a player's entry is a blank."""
    printed = chances[:, 1:] * (1 - entry[:, None])
    blank = np.maximum(1 - printed.sum(axis=1), 0)
    return np.column_stack([blank, printed])


def _as_read(chances: Floats, known_entry: Bools, solver: MeteredSolver) -> Decision:
    """Each cell's best value, with no help from the rules."""
    values = chances.argmax(axis=1)
    givens = tuple(np.where(known_entry, 0, values).tolist())
    return Decision(tuple(values.tolist()), chances.max(axis=1), givens, solver.solve(givens))
