"""What a game makes of a picture, in terms that every game shares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import numpy as np

from pipeline.core.arrays import Floats, Image, Point, Points, Position, Quad, positions_where
from pipeline.core.geometry import contains

Status = Literal["ok", "check", "not_found", "error"]
Rows = tuple[tuple[str, ...], ...]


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
        return (
            f" {count_of(len(self.doubtful), 'cell')} to check: {list_positions(self.doubtful)}"
            if self.doubtful
            else ""
        )


@dataclass(frozen=True)
class Correction:
    """What a person says of the cell at `place` in the source, on a board of `shape` rows and columns."""

    place: Point
    shape: tuple[int, int]
    token: str | None = None
    given: bool | None = None
    game: str = ""  # that it was made in, if that is known


@dataclass(frozen=True, eq=False)
class Cell:
    token: str
    confidence: float
    scores: tuple[tuple[str, float], ...]  # the classifier's best tokens, before the rules
    patch: Image  # exactly what the classifier saw
    origin: Literal["read", "repaired", "corrected"] = "read"
    entry: bool = False  # written by a player, and no part of the puzzle
    answer: str = ""  # what the game would write here
    problem: str = ""  # the rule that it breaks
    face: str | None = None  # what the board shows, if that is not the token
    shaded: bool = False


@dataclass(frozen=True)
class Export:
    """Something that a reading can be saved as."""

    name: str
    suffixes: tuple[str, ...]
    write: Callable[[Path], None]


@dataclass(frozen=True, eq=False)
class Reading:
    """The output of a game's last stage."""

    board: Board
    cells: Mapping[Position, Cell]
    outlines: Points  # (rows, columns, 4, 2), in the source
    status: Status
    message: str
    tokens: tuple[str, ...]  # what a cell may hold; the first stands for an empty cell
    merit: float = 0  # of two readings of one board, the higher is kept
    patience: float = 0  # the dearest guess that could still do better; 0 if none could
    prominence: float = 0  # of two boards, the higher is the main one; at 0 it is reported only alone
    legend: str = ""  # for what only this game shows on the board
    box: tuple[int, int] | None = None  # heavier lines come after this many rows and columns
    texts: Mapping[str, str] = field(default_factory=dict)  # forms to copy, by name
    exports: tuple[Export, ...] = ()
    rivals: Mapping[Position, tuple[str, ...]] = field(default_factory=dict)  # where two answers differ
    set_aside: tuple[Correction, ...] = ()
    concealed: bool = False

    def without_answers(self) -> "Reading":
        """For showing to someone who wants to find them."""
        return replace(
            self,
            cells={position: replace(cell, answer="") for position, cell in self.cells.items()},
            texts={name: text for name, text in self.texts.items() if name != "solution"},
            exports=tuple(export for export in self.exports if export.name != "Solution"),
            concealed=True,
        )

    @property
    def settled(self) -> bool:
        return not self.patience

    @property
    def shape(self) -> tuple[int, int]:
        return self.outlines.shape[0], self.outlines.shape[1]


def cell_at(outlines: Points, point: Point) -> Position | None:
    """The cell whose outline holds a point of the source."""
    distance = np.linalg.norm(outlines.mean(axis=2) - point, axis=-1)
    for index in np.argsort(distance, axis=None)[:4]:
        position = divmod(int(index), int(outlines.shape[1]))
        if contains(outlines[position], point):
            return position
    return None


def place_corrections(
    corrections: Sequence[Correction], outlines: Points, tokens: Sequence[str]
) -> tuple[dict[Position, Correction], tuple[Correction, ...]]:
    """Find each correction's cell. Those that fit no cell of this board are returned apart."""
    placed, set_aside = {}, []
    spelling = {token.upper() for token in tokens}
    for correction in corrections:
        position = cell_at(outlines, correction.place)
        same_size = sorted(correction.shape) == sorted(outlines.shape[:2])
        if position and same_size and (correction.token is None or correction.token.upper() in spelling):
            placed[position] = correction
        else:
            set_aside.append(correction)
    return placed, tuple(set_aside)


def doubts(confidence: Floats, threshold: float) -> tuple[Position, ...]:
    """The cells under a threshold, the least sure first."""
    return tuple(sorted(positions_where(confidence < threshold), key=lambda position: confidence[position]))


def list_positions(positions: Sequence[Position]) -> str:
    """The first few, to end a sentence."""
    return "; ".join(map(name_position, positions[:2])) + ("; …" if len(positions) > 2 else ".")


def name_position(position: Position) -> str:
    return f"row {position[0] + 1}, col {position[1] + 1}"


def count_of(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"
