"""How a game wants its tokens and its answers drawn, as plain data. A cell's sides run from 0 to 1."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

from pipeline.core.arrays import Colour, Point

_CORNERS_OF_A_DISC = 32


class Figure(NamedTuple):
    """A filled polygon. Without a colour, it has that of the text."""

    corners: tuple[Point, ...]
    colour: Colour | None = None

    def turned(self, quarters: int) -> "Figure":
        """Clockwise, about the middle of the cell."""
        corners = self.corners
        for _ in range(quarters):
            corners = tuple((1 - y, x) for x, y in corners)
        return Figure(corners, self.colour)


def rectangle(left: float, top: float, right: float, bottom: float, colour: Colour | None = None) -> Figure:
    return Figure(((left, top), (right, top), (right, bottom), (left, bottom)), colour)


def disc(x: float, y: float, radius: float, colour: Colour | None = None) -> Figure:
    angles = [math.tau * corner / _CORNERS_OF_A_DISC for corner in range(_CORNERS_OF_A_DISC)]
    return Figure(tuple((x + radius * math.cos(angle), y + radius * math.sin(angle)) for angle in angles), colour)


@dataclass(frozen=True)
class Face:
    """A token for people: its name in words, and the figures and text that stand for it on a board."""

    name: str
    figures: tuple[Figure, ...] = ()  # from the back to the front
    text: str = ""
    ink: Colour | None = None  # of the text, as on white
    in_legend: bool = False


@dataclass(frozen=True)
class Badge:
    """An answer that must show on a picture of any colour: white on a coloured plate, or text with a white rim."""

    name: str  # for the legend
    colour: Colour
    plate: Literal["disc", "square"] | None = None
