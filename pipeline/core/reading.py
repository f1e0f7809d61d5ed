"""What a game makes of a picture, in terms that every game shares."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path
from typing import Literal

from pipeline.core.arrays import Image, Points, Position
from pipeline.core.board import Board
from pipeline.core.concerns import Advice, Concern
from pipeline.core.corrections import Correction, Markings
from pipeline.core.style import Badge, Face, Ruling
from pipeline.core.teaching import Example

Status = Literal["ok", "check", "not_found", "error"]
Origin = Literal["read", "repaired", "corrected"]

_FEWEST_ENTRIES = 2  # of a puzzle that was begun. A lone one may be a damaged given.


@dataclass(frozen=True, eq=False)
class Cell:
    """One cell of a reading: what it holds, how that was decided, and what to show in it."""

    token: str
    confidence: float
    scores: tuple[tuple[str, float], ...]  # the classifier's best tokens, before the rules
    patch: Image  # exactly what the classifier saw
    origin: Origin = "read"
    entry: bool = False  # written by a player, and no part of the puzzle
    answer: str = ""  # what the game would write here
    problem: str = ""  # the rule that it breaks
    face: str | None = None  # what the board shows, if that is not the token
    shaded: bool = False
    _: KW_ONLY
    example: Example | None = None  # the nearest one, if examples decided it
    skipped: str = ""  # why the classifier never saw it. Its patch and scores then only stand in.


@dataclass(frozen=True)
class BoardStyle:
    """How a reading is drawn, beyond its cells."""

    legend: str = ""  # for what only this game shows on the board
    box: tuple[int, int] | None = None  # heavier lines come after this many rows and columns
    rivals: Mapping[Position, tuple[str, ...]] = field(default_factory=dict)  # where two answers differ
    spoiler: bool = False  # whether its answers are what a player would want to find unaided
    concealed: bool = False  # whether its answers were taken out
    ruling: Ruling = field(default_factory=Ruling)  # heavy borders of any shape, tints, strokes and enclosures
    faces: Mapping[str, Face] = field(default_factory=dict)  # by token; any other is shown as it is spelt
    badges: Mapping[str, Badge] = field(default_factory=dict)  # by answer; any other is plain text
    has_entries: bool = False  # whether a symbol is either a given or a player's entry


@dataclass(frozen=True)
class Export:
    """A kind of file that a reading can be saved as."""

    name: str
    suffixes: tuple[str, ...]
    write: Callable[[Path], None]
    draw: Callable[[], Image] | None = field(default=None, kw_only=True)  # the same as a picture, to print


@dataclass(frozen=True)
class Forms:
    """The forms in which a reading can be taken away."""

    texts: Mapping[str, str] = field(default_factory=dict)  # to copy, by name
    exports: tuple[Export, ...] = ()


@dataclass(frozen=True, eq=False)
class Reading:
    """The output of a game's last stage."""

    board: Board
    cells: Mapping[Position, Cell]
    outlines: Points  # (rows, columns, 4, 2), in the source
    status: Status
    message: str
    tokens: tuple[str, ...]  # what a cell may hold; the first stands for an empty cell
    _: KW_ONLY
    set_aside: tuple[Correction, ...] = ()  # the corrections that fit no cell of this board
    advice: tuple[Advice, ...] = ()
    style: BoardStyle = field(default_factory=BoardStyle)
    forms: Forms = field(default_factory=Forms)
    markings: Markings = field(default_factory=Markings)

    def __post_init__(self) -> None:
        """A user's game gives a bare status. Its board lists a concern exactly when that is not "ok"."""
        concerns = tuple(concern for concern in self.board.concerns if concern.kind != "other")
        if self.status != "ok" and not concerns:
            concerns = (Concern("other", self.board.doubtful, self.message),)
        if concerns != self.board.concerns:
            object.__setattr__(self, "board", replace(self.board, concerns=concerns))

    def name_of(self, token: str) -> str:
        """A token in words. A blank is spelt out if it is only a dot."""
        if face := self.style.faces.get(token):
            return face.name
        return "empty" if token == self.tokens[0] == "." else token

    def without_answers(self) -> "Reading":
        """For showing to someone who wants to find them."""
        cells = {position: replace(cell, answer="") for position, cell in self.cells.items()}
        texts = {name: text for name, text in self.forms.texts.items() if name != "solution"}
        exports = tuple(export for export in self.forms.exports if export.name != "Solution")
        return replace(self, cells=cells, forms=Forms(texts, exports), style=replace(self.style, concealed=True))

    def for_a_player(self) -> "Reading":
        """Without its answers, if they would spoil the puzzle, and without the words that announce them."""
        if not self.style.spoiler:
            return self
        sentences = [self._progress(), *(concern.message for concern in self.board.concerns)]
        message = " ".join(filter(None, sentences)) if self._has_answers else self.message
        return replace(self.without_answers(), message=message)

    @property
    def is_half_finished(self) -> bool:
        """Whether a player has begun it, and the answers would tell them more."""
        return self._has_answers and sum(cell.entry for cell in self.cells.values()) >= _FEWEST_ENTRIES

    @property
    def _has_answers(self) -> bool:
        return any(cell.answer for cell in self.cells.values())

    def _progress(self) -> str:
        kinds = {concern.kind for concern in self.board.concerns}
        if "mistake" in kinds:  # That concern says where they are.
            return ""
        if not self.is_half_finished:
            return "It has one solution, which is hidden."
        return "No mistakes so far in the cells that are clear." if kinds else "No mistakes so far."

    @property
    def shape(self) -> tuple[int, int]:
        return self.outlines.shape[0], self.outlines.shape[1]


@dataclass(frozen=True)
class Cause:
    """Why the rules overruled the classifier in one cell."""

    sentence: str  # which names the rule
    cells: tuple[Position, ...] = ()  # whose contents brought it into play


def overruled_in(cell: Cell) -> str:
    """The token that a repaired cell was first read as. Empty if it has no scores, as in some users' games."""
    return next((token for token, _ in cell.scores if token != cell.token), "")
