"""What is reported of a Minesweeper board."""

from dataclasses import dataclass, replace
from typing import Self

from pipeline.core.arrays import Position
from pipeline.core.board import Board


@dataclass(frozen=True)
class MinesweeperBoard(Board):
    """The JSON of a Minesweeper board."""

    safe: tuple[Position, ...]  # the unopened cells that certainly hold no mine
    mines: tuple[Position, ...]  # and those that certainly do
    chances: tuple[tuple[float | None, ...], ...]  # of a mine in each cell; None if it is opened or nothing is known
    contradictions: tuple[Position, ...]  # the numbers that can't be satisfied

    def __str__(self) -> str:
        return "\n".join("".join(row) for row in self.cells)

    def has_answer(self) -> bool:
        return bool(self.safe)

    def without_answer(self) -> Self:
        no_chances = tuple((None,) * len(row) for row in self.chances)
        return replace(self, safe=(), mines=(), chances=no_chances)
