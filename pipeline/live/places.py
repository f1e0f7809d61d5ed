"""Places that stay put while a board moves, so that a correction in a video is tied to a place like any other.

Every board has a number, and lies flat in a strip of its own, with cells one unit wide. That is its fixed place.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from pipeline.core.arrays import Point, Points
from pipeline.core.corrections import Correction
from pipeline.core.geometry import cell_at, homography, mesh_cells, mesh_from_lines, transform
from pipeline.vision.sampling import places_in

_STRIP = 1000  # cells from one board to the next; none is that wide


def fixed_outlines(number: int, shape: tuple[int, int]) -> Points:
    rows, columns = shape
    return mesh_cells(mesh_from_lines(number * _STRIP + np.arange(columns + 1), np.arange(rows + 1)))


def number_at(fixed: Point) -> int:
    return int(fixed[0] // _STRIP)


def corrections_of(number: int, corrections: Iterable[Correction]) -> tuple[Correction, ...]:
    """Those of one board."""
    return tuple(correction for correction in corrections if number_at(correction.place) == number)


def on_mesh(corrections: Iterable[Correction], mesh: Points) -> tuple[Correction, ...]:
    """One board's corrections, moved from their fixed places to a picture in which it has this mesh."""
    return tuple(replace(correction, place=_in_picture(correction.place, mesh)) for correction in corrections)


def to_fixed_places(corrections: Iterable[Correction], number: int, outlines: Points) -> tuple[Correction, ...]:
    """Those that lie on a board whose cells have these outlines in a picture, moved to their fixed places."""
    fixed = fixed_outlines(number, (outlines.shape[0], outlines.shape[1]))
    moved = []
    for correction in corrections:
        position = cell_at(outlines, correction.place)
        if position is not None:
            to_fixed = homography(outlines[position], fixed[position])
            x, y = transform(to_fixed, np.array(correction.place))
            moved.append(replace(correction, place=(float(x), float(y))))
    return tuple(moved)


def _in_picture(fixed: Point, mesh: Points) -> Point:
    column = fixed[0] % _STRIP
    row = fixed[1]
    x, y = places_in(mesh, np.array([row]), np.array([column]))[0, 0]
    return float(x), float(y)
