"""A board as it is reported: the fields that every game's JSON has."""

from dataclasses import dataclass

from pipeline.core.arrays import Floats, Position, Quad, positions_where
from pipeline.core.sentences import count_of, list_positions

Rows = tuple[tuple[str, ...], ...]  # a token for each cell


@dataclass(frozen=True)
class Board:
    """The fields of a board that every game reports. A game adds its own in a subclass."""

    cells: Rows
    confidence: tuple[tuple[float, ...], ...]
    doubtful: tuple[Position, ...]  # the one most likely wrong comes first
    repaired: tuple[Position, ...]
    corners: Quad

    def __str__(self) -> str:
        return "\n".join(" ".join(row) for row in self.cells)

    def to_check(self) -> str:
        """A sentence about the doubtful cells, to add to a message; empty if there are none."""
        if not self.doubtful:
            return ""
        return f" {count_of(len(self.doubtful), 'cell')} to check: {list_positions(self.doubtful)}"


def doubts(confidence: Floats, threshold: float) -> tuple[Position, ...]:
    """The cells under a threshold, the least sure first."""
    unsure = positions_where(confidence < threshold)
    return tuple(sorted(unsure, key=lambda position: confidence[position]))
