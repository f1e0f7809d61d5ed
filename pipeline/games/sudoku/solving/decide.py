"""From the classifier's chances to a board: its symbols, its givens and its solution."""

from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Floats
from pipeline.games.sudoku.rules.units import Box, Grid
from pipeline.games.sudoku.solving.repair import Judge, as_givens, likeliest, proper_readings, weigh
from pipeline.games.sudoku.solving.solver import Solved


@dataclass(frozen=True, eq=False)
class Decision:
    values: Grid  # everything written on the board
    confidence: Floats
    givens: Grid
    solved: Solved

    @property
    def solution(self) -> Grid | None:
        return self.solved.solutions[0] if self.solved.verdict == "unique" else None

    @property
    def mistakes(self) -> list[int]:
        pairs = zip(self.values, self.solution or self.values, strict=True)
        return [cell for cell, (written, right) in enumerate(pairs) if written and written != right]


def decide(chances: Floats, entry: Floats, box: Box, plausible: float) -> Decision:
    """Solve from the printed symbols if they make a puzzle, otherwise from all.

    An `entry` of exactly 1 is a person's word, and such a cell is never taken as a given.
    """
    judge, certain = Judge(box), (entry == 1).astype(float)
    written = chances.argmax(axis=1) > 0
    has_entries = (written & (entry > 0.5) & (entry < 1)).any()
    for entries in (entry, certain) if has_entries else (entry,):
        if readings := proper_readings(as_givens(chances, entries), judge, plausible):
            givens, after = readings[0][1], weigh(chances, entries, readings, judge)
            values = likeliest(after, givens, judge(givens).solutions[0])
            return Decision(tuple(values.tolist()), after[np.arange(len(values)), values], givens, judge(givens))
    values = chances.argmax(axis=1)
    givens = tuple(np.where(certain, 0, values).tolist())
    return Decision(tuple(values.tolist()), chances.max(axis=1), givens, judge(givens))
