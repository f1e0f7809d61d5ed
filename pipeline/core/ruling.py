"""What a board has drawn on it besides its plain grid and its cells' tokens.

Lengths are in sides of a cell, and a point is x and y from the board's top left corner.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from pipeline.core.arrays import Point, Position

Segment = tuple[Point, Point]

LABEL_HEIGHT = 0.26  # of the room that a label has in its cell's top left corner
LABEL_MARGIN = 0.05
_LABEL_CHARACTER_WIDTH = 0.15
_INSET = 0.09  # of an enclosure's outline from its cells' edges
_DASH = 0.07
_DASH_PERIOD = 0.125
_SIDES = ((-1, 0), (1, 0), (0, -1), (0, 1))  # the steps down and across that leave a cell


class Enclosure(NamedTuple):
    """Cells within a dashed outline, which has a small label in the first of them."""

    label: str
    cells: tuple[Position, ...]

    @property
    def label_end(self) -> Point:
        """The bottom right corner of the label's room."""
        row, column = self.cells[0]
        return column + LABEL_MARGIN + _LABEL_CHARACTER_WIDTH * len(self.label), row + LABEL_MARGIN + LABEL_HEIGHT


@dataclass(frozen=True)
class Ruling:
    """Plain data, from which the window, the overlay and a printed page each draw the same lines."""

    areas: tuple[tuple[Position, ...], ...] = ()  # each has a heavy border
    tinted: tuple[Position, ...] = ()
    strokes: tuple[Segment, ...] = ()  # faint lines across the cells
    enclosures: tuple[Enclosure, ...] = ()

    @cached_property
    def borders(self) -> list[Segment]:
        return list(dict.fromkeys(segment for area in self.areas for segment in outline_of(area)))

    @cached_property
    def dashes(self) -> list[Segment]:
        """Those of every enclosure, with a gap for its label."""
        dashes = []
        for enclosure in self.enclosures:
            row, column = enclosure.cells[0]
            right, bottom = enclosure.label_end
            for side in outline_of(enclosure.cells, _INSET):
                for dash in _dashed(side):
                    x, y = dash[0]
                    if not (column <= x < right and row <= y < bottom):
                        dashes.append(dash)
        return dashes

    @cached_property
    def labelled(self) -> frozenset[Position]:
        """The cells whose top left corner is taken."""
        return frozenset(enclosure.cells[0] for enclosure in self.enclosures)


def outline_of(cells: Collection[Position], inset: float = 0) -> Iterator[Segment]:
    """A segment for each side of a cell that faces outwards, moved in by `inset`. They meet at the corners."""
    inside = set(cells)
    for (row, column), (down, across) in product(cells, _SIDES):
        if (row + down, column + across) in inside:
            continue
        middle_x = column + 0.5 + across * (0.5 - inset)
        middle_y = row + 0.5 + down * (0.5 - inset)
        ends = []
        for direction in (-1, 1):
            along_x = direction * abs(down)
            along_y = direction * abs(across)
            reach = 0.5
            if (row + along_y, column + along_x) not in inside:  # The outline turns inwards here,
                reach -= inset
            elif (row + along_y + down, column + along_x + across) in inside:  # and here outwards.
                reach += inset
            ends.append((middle_x + along_x * reach, middle_y + along_y * reach))
        yield ends[0], ends[1]


def _dashed(segment: Segment) -> list[Segment]:
    """Evenly spread, with half a dash at each end so that corners are drawn."""
    start, end = np.array(segment)
    length = float(np.linalg.norm(end - start))
    middles = np.linspace(0, 1, round(length / _DASH_PERIOD) + 1)
    half = _DASH / length / 2
    shares = np.clip(np.column_stack([middles - half, middles + half]), 0, 1)
    return [(tuple(one), tuple(other)) for one, other in (start + shares[..., None] * (end - start)).tolist()]
