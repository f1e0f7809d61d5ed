"""What a game makes of a picture, in terms that every game shares."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from pipeline.core.arrays import Image, Points, Position
from pipeline.core.board import Board
from pipeline.core.corrections import Correction

Status = Literal["ok", "check", "not_found", "error"]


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
