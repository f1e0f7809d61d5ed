"""A concern is one reason why a reading needs a look. `pipeline.core.trust` says what follows from each kind."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from pipeline.core.arrays import Position
from pipeline.core.parameters import Settings
from pipeline.core.sentences import count_of, list_positions

Kind = Literal[
    "doubtful",  # cells that may be misread
    "given_or_entry",  # symbols that may be printed, or a player's
    "covered",  # cells under something, or washed out
    "outside",  # cells beyond the picture's edge
    "open_side",  # The board may go on beyond the picture's edge, and the answer with it.
    "mistake",  # a player's, which does not spoil the answer
    "broken_rule",  # The cells as read can't all be right.
    "wrong_correction",  # The cells as read can, but not with what a person typed.
    "no_answer",  # What was seen gives no answer that can be relied on.
    "several_answers",  # The cells as read keep the rules, and leave more than one.
    "unsure_answer",  # The answer rests on cells that are doubtful or unseen.
    "layout",  # The picture does not bear out the board's size, shape or place.
    "pose",  # It is not clear which way is up.
    "alphabet",  # Nothing shows which symbol one of the answer's is.
    "other_game",  # The grid is not this game's, so it is not reported.
    "other",  # A user's game said "check", and no more.
]


@dataclass(frozen=True)
class Concern:
    """It is part of a board's JSON. The message names the cause and the way out."""

    kind: Kind
    cells: tuple[Position, ...]
    message: str


@dataclass(frozen=True)
class Defect:
    """What is wrong with a picture. It is part of a file's JSON, and its message says what to do with the camera."""

    kind: str
    message: str


@dataclass(frozen=True)
class Advice:
    """A way out of a reading's trouble, for a window to offer as a button."""

    title: str
    settings: Settings = field(default_factory=dict)  # that it sets. They have been tried on this picture.
    game: str = ""  # that it switches to
    show: str = ""  # the stage, or the setting, that it leads to


def doubt_about(doubtful: Sequence[Position]) -> list[Concern]:
    """The concern about doubtful cells, if there are any."""
    if not doubtful:
        return []
    message = f"{count_of(len(doubtful), 'cell')} to check: {list_positions(doubtful)}"
    return [Concern("doubtful", tuple(doubtful), message)]
