"""Names for the arrays that stages pass to each other."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

# OpenCV's stubs do not keep the dtype, so these names inform the reader more than the checker.
Rgb = NDArray[Any]  # (height, width, 3) uint8
Gray = NDArray[Any]  # (height, width) uint8
Mask = NDArray[Any]  # (height, width) uint8, 0 or 255
Image = NDArray[Any]  # any of the three above
Points = NDArray[Any]  # (..., 2) float, as (x, y)
Colour = tuple[int, int, int]  # red, green and blue, from 0 to 255
Floats = NDArray[Any]
Ints = NDArray[Any]
Bools = NDArray[Any]

Point = tuple[float, float]
Quad = tuple[Point, ...]
Position = tuple[int, int]


def positions_where(cells: Bools) -> tuple[Position, ...]:
    """The true cells of an array that has a board's shape, row by row."""
    return tuple((row, column) for row, column in np.argwhere(cells).tolist())


def true_at(positions: Iterable[Position], shape: tuple[int, ...]) -> Bools:
    """The reverse of `positions_where`."""
    cells = np.zeros(shape, bool)
    for position in positions:
        cells[position] = True
    return cells


def quick_median(values: Floats) -> float:
    """Of an even count, the higher of the middle two. On a short array it takes a tenth of the time of NumPy's."""
    return float(np.sort(values)[len(values) // 2])
