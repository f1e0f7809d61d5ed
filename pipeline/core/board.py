"""A board as it is reported: the fields that every game's JSON has."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, ClassVar, Self

from pipeline.core.arrays import Floats, Position, Quad, positions_where
from pipeline.core.concerns import Concern, doubt_about

Rows = tuple[tuple[str, ...], ...]  # a token for each cell
Label = Mapping[str, Any]  # one of a picture's boards in a truth.jsonl

USUAL_DOUBT = 0.93  # Unless a setting says otherwise, what is less probable is flagged for a look.


@dataclass(frozen=True)
class Board:
    """The fields of a board that every game reports. A game adds its own in a subclass."""

    has_case: ClassVar[bool] = False  # whether "k" is another token than "K"

    cells: Rows
    confidence: tuple[tuple[float, ...], ...]
    doubtful: tuple[Position, ...]  # the one most likely wrong comes first
    repaired: tuple[Position, ...]
    corners: Quad
    _: KW_ONLY
    concerns: tuple[Concern, ...] = ()  # empty exactly when it is "ok"
    unseen: tuple[Position, ...] = ()  # In `cells`, these have the game's empty token.

    def __str__(self) -> str:
        return "\n".join(" ".join(row) for row in self.cells)

    @property
    def given_or_entry(self) -> tuple[Position, ...]:
        """The symbols that could be either."""
        return tuple(cell for concern in self.concerns if concern.kind == "given_or_entry" for cell in concern.cells)

    @property
    def in_doubt(self) -> tuple[Position, ...]:
        return tuple(dict.fromkeys(self.doubtful + self.given_or_entry))

    def to_check(self) -> str:
        """A sentence about the doubtful cells, to add to a message; empty if there are none."""
        return "".join(f" {concern.message}" for concern in doubt_about(self.doubtful))

    def without_answer(self) -> Self:
        """As it is reported when its concerns forbid an answer."""
        return self

    def has_answer(self) -> bool:
        """Whether it tells a player something that is not on the board."""
        return False

    def is_finished(self) -> bool:
        """Whether it leaves nothing to work out, as a printed solution does."""
        return False

    def chosen_letters(self) -> tuple[str, ...]:
        """For each question, if its cells are boxes to mark."""
        return ()

    def as_label(self) -> dict[str, Any]:
        """What Confirm records of this board."""
        return {"cells": label_lines(self.cells)}

    def label_tags(self) -> dict[str, bool]:
        """The tags of a labelled picture that this board decides, and whether each applies."""
        return {}

    def agrees_with(self, label: Label, tags: Sequence[str]) -> bool:
        """Whether it was read as labelled: its cells, and those of the game's own fields that the label has."""
        labelled_fields = own_fields(self) & label.keys()
        return self.has_cells_of(label) and all(getattr(self, name) == label[name] for name in labelled_fields)

    def has_cells_of(self, label: Label) -> bool:
        """Whether its tokens are the label's, apart from the cells that the label ignores."""
        differing = differing_cells(label_rows(label["cells"], self.has_case), label_rows(self.cells, self.has_case))
        ignored = {tuple(position) for position in label.get("ignore", [])}
        return differing is not None and ignored.issuperset(differing)


def own_fields(board: Board) -> set[str]:
    """The names of the fields that a board's game has added."""
    return {field.name for field in fields(board)} - {field.name for field in fields(Board)}


def label_rows(rows: Sequence[str | Sequence[str]], keep_case: bool = False) -> Rows:
    """Rows as they are compared, as a rule in upper case. Each may be a line of a label, or tokens."""
    split = (row.split() if isinstance(row, str) else row for row in rows)
    return tuple(tuple(token if keep_case else token.upper() for token in row) for row in split)


def label_lines(rows: Rows) -> list[str]:
    """Rows as a label writes them."""
    return [" ".join(row) for row in rows]


def differing_cells(one: Rows, other: Rows) -> list[Position] | None:
    """Where two boards' tokens differ; None if their shapes do."""
    if [len(row) for row in one] != [len(row) for row in other]:
        return None
    return [
        (row, column)
        for row, tokens in enumerate(one)
        for column, token in enumerate(tokens)
        if token != other[row][column]
    ]


def doubts(confidence: Floats, threshold: float) -> tuple[Position, ...]:
    """The cells under a threshold, the least sure first."""
    unsure = positions_where(confidence < threshold)
    return tuple(sorted(unsure, key=lambda position: confidence[position]))
