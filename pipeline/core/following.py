"""What a game offers so that the frames of a video add up to one reading, cell by cell."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pipeline.core.arrays import Bools, Floats, Image, Points, Rgb
from pipeline.core.reading import Reading

if TYPE_CHECKING:
    from pipeline.core.runner import Trace


@dataclass(frozen=True, eq=False)
class CellScores:
    """What a board's cells show, before the rules are asked. The first axes of each array are its rows and columns."""

    chances: Floats  # of each of the reading's tokens, the empty one first
    entry: Floats  # the chance that a player wrote it
    patches: Image  # what the classifier saw
    covered: Bools  # Something hides a part of the cell, or all of it.
    outside: Bools  # The picture's edge does. No cell is in both.
    unseen: Bools  # Too much of it is hidden for its chances to mean anything.


@dataclass(frozen=True)
class Following:
    """Each function takes the run that found the board. For a game that has none of this, the stages run again."""

    scores_of: Callable[["Trace"], CellScores]  # in that run's own picture
    score: Callable[["Trace", Rgb, Points], CellScores | None]  # at a mesh in a frame; None if that is not legible
    read: Callable[["Trace", CellScores], Reading | None]  # with that run's corrections, and in its picture's pixels
