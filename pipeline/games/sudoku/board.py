"""What is reported of a Sudoku."""

from dataclasses import dataclass

from pipeline.core.arrays import Position
from pipeline.core.board import Board, Rows
from pipeline.games.sudoku.rules.units import Box
from pipeline.games.sudoku.solving.solver import Verdict
from pipeline.games.sudoku.text.writers import as_grid


@dataclass(frozen=True)
class SudokuBoard(Board):
    box: Box
    givens: Rows
    verdict: Verdict
    solution: Rows | None
    mistakes: tuple[Position, ...]

    def __str__(self) -> str:
        read = as_grid(self.cells, self.box)
        if self.solution is None:
            return read
        pairs = zip(read.splitlines(), as_grid(self.solution, self.box).splitlines(), strict=True)
        return "\n".join(f"{left}      {right}" for left, right in pairs)
