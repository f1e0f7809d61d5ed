"""Fitting evenly spaced lines to a straightened board's projections, which shows how many cells it has each way.

A side with so many cells has lines at known places and none in the middles of its cells. So a count scores by the
projections' mean height at the first places, less that at the second. Each count is tried with several squeezes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Ints

COUNTS = tuple(range(3, 31))  # of the rows, or the columns, of a grid that is found by its lines

_CLEARLY_OBLONG = 0.5  # Where only squares are expected, another shape needs this score,
_AHEAD_OF_SQUARES = 0.3  # and this much more than any of them.
# A page that curls away squeezes the cells at one end. These are the amounts tried.
_SQUEEZES = np.linspace(-0.26, 0.26, 27)
_SQUEEZE_COST = 0.25  # Of two squeezes that fit about as well, this prefers the smaller.
_LINE_SLACK = 0.11  # How far a line may lie from its place, in cells.
_MIDDLE_REACH = 0.22  # How far from a cell's middle no line may lie, in cells.
_LOWEST_FULL_PEAK = 0.55  # A line that waves on a crumpled page may reach only this height in a projection.
_NO_PROBE = -1  # Pads the probes of a small size. It looks up the last row of the table, which is zero.


@dataclass(frozen=True, eq=False)
class EvenLines:
    """Evenly spaced lines, fitted to the projections."""

    shape: tuple[int, int]
    score: float  # 1 if every inner line is there and nothing lies between them
    xs: Floats
    ys: Floats


@dataclass(frozen=True, eq=False)
class _Probes:
    """Where to look for each size and squeeze. The probes are rows of the table that `_peak_table` makes."""

    places: list[Floats]  # of each size's lines, in pixels, as (squeeze, line)
    reaches: list[int]  # in pixels; the table has a block of rows for each
    on_lines: Ints  # (inner line, size, squeeze)
    in_middles: Ints  # (cell, size, squeeze)


class LineFits:
    """How well each count of rows, and of columns, fits lines from `start` to `end`. Projections run from 0 to 1.

    Each direction may have several projections, from strips of the board. They are fitted apart, which lets the lines
    wave.
    """

    def __init__(self, columns: Floats, rows: Floats, start: float, end: float, counts: Sequence[int] = COUNTS) -> None:
        projections = np.vstack([rows, columns]).astype(np.float32)
        self._counts = tuple(counts)
        self._probes = _probes(self._counts, start, end, projections.shape[1])
        fits = _fits(projections, self._probes, counts)
        by_direction = (len(counts), 2, -1)  # count, direction, strip
        self.scores: Floats = fits.max(axis=1).reshape(by_direction).mean(axis=2)  # of each count as rows and columns
        self._squeezes = fits.argmax(axis=1).reshape(by_direction)

    def of(self, rows: int, columns: int) -> EvenLines:
        """A grid is only as clear as its worse direction."""
        down, across = self._counts.index(rows), self._counts.index(columns)
        ys = self._probes.places[down][self._squeezes[down, 0]].mean(axis=0)  # over the strips
        xs = self._probes.places[across][self._squeezes[across, 1]].mean(axis=0)
        return EvenLines((rows, columns), float(min(self.scores[down, 0], self.scores[across, 1])), xs, ys)

    def squares(self, sizes: Sequence[int]) -> list[int]:
        """These sizes, the best first."""
        scores = dict(zip(self._counts, self.scores.min(axis=1).tolist(), strict=True))
        return sorted(sizes, key=lambda size: -scores[size])

    def best(self, squares: Sequence[int]) -> EvenLines:
        """A square of one of these sizes, unless another shape is clear."""
        rows, columns = self.scores.argmax(axis=0).tolist()
        free = self.of(self._counts[rows], self._counts[columns])
        size = self.squares(squares)[0]
        square = self.of(size, size)
        is_oblong = rows != columns and free.score > max(_CLEARLY_OBLONG, square.score + _AHEAD_OF_SQUARES)
        return free if is_oblong else square


def _fits(projections: Floats, probes: _Probes, sizes: Sequence[int]) -> Floats:
    """How well the lines fit, as (size, squeeze, projection)."""
    table = _peak_table(projections, probes.reaches)
    on_lines = table.take(probes.on_lines, axis=0)
    in_middles = table.take(probes.in_middles, axis=0)
    cell_counts = np.array(sizes)[:, None, None]
    contrast = on_lines.sum(axis=0) / np.maximum(cell_counts - 1, 1) - in_middles.sum(axis=0) / cell_counts
    full_peak = np.maximum(on_lines.max(axis=0), _LOWEST_FULL_PEAK)
    fits: Floats = contrast / full_peak - _SQUEEZE_COST * np.abs(_SQUEEZES)[:, None]
    return fits


def _peak_table(projections: Floats, reaches: Sequence[int]) -> Floats:
    """Each projection's highest value within reach of each pixel, so that all probes are one look-up.

    It has a column for each projection, and a row for each reach and pixel; then a row of zeros.
    """
    highest = [cv2.dilate(projections, np.ones((1, 2 * reach + 1), np.uint8)) for reach in reaches]
    zeros = np.zeros((len(projections), 1), np.float32)
    return np.hstack([*highest, zeros]).T.copy()


@cache
def _probes(sizes: tuple[int, ...], start: float, end: float, length: int) -> _Probes:
    """The probes for projections of this length."""
    span = end - start
    line_reach = {size: round(_LINE_SLACK * span / size) for size in sizes}
    middle_reach = {size: round(_MIDDLE_REACH * span / size) for size in sizes}
    reaches = sorted({*line_reach.values(), *middle_reach.values()})
    first_row = {reach: block * length for block, reach in enumerate(reaches)}

    places = []
    on_lines = np.full((max(sizes), len(sizes), len(_SQUEEZES)), _NO_PROBE)
    in_middles = on_lines.copy()
    for index, size in enumerate(sizes):
        halves = np.linspace(0, 1, 2 * size + 1)  # a line, a cell's middle, a line, and so on
        squeezed = start + span * (halves + _SQUEEZES[:, None] * halves * (1 - halves))
        lines = squeezed[:, ::2]
        middles = squeezed[:, 1::2]
        places.append(lines)
        on_lines[: size - 1, index] = first_row[line_reach[size]] + lines[:, 1:-1].T.round()
        in_middles[:size, index] = first_row[middle_reach[size]] + middles.T.round()
    return _Probes(places, reaches, on_lines, in_middles)
