"""What is reported of a game of Beacon Patrol, and how that is labelled."""

from dataclasses import dataclass, replace
from typing import Any, Self

from pipeline.core.arrays import Position
from pipeline.core.board import Board

_TOKEN_WIDTH = 2  # a kind and a turn


@dataclass(frozen=True)
class BeaconBoard(Board):
    """The JSON of a game of Beacon Patrol."""

    explored: tuple[Position, ...]
    turned: tuple[Position, ...]
    score: int | None  # None if a tile is turned or covered
    rank: str | None

    def __str__(self) -> str:
        lines = []
        for row in self.cells:
            line = " ".join(token.ljust(_TOKEN_WIDTH) for token in row)
            lines.append(line.rstrip())
        return "\n".join(lines)

    def has_answer(self) -> bool:
        return bool(self.score)

    def without_answer(self) -> Self:
        return replace(self, score=None, rank=None)

    def as_label(self) -> dict[str, Any]:
        return super().as_label() | {"score": self.score}
