"""Counting a grid's lines in a clean drawing of it, however crumpled, and finding the curve of each.

Most scans down a grid cross the same number of lines, and then a scan's first crossing is on the first line, its second
on the second, and so on. Joining those crossings gives the curves.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pipeline.core.arrays import Bools, Floats, Ints, Points

_SCANS = 72  # Even on the largest board, that is about three for each cell.
_LEAST_AGREEING = 0.18  # The share of the scans that must cross the same number of lines.
_BORDER_SLACK = 0.045  # How far the border may lie from where it is expected, as a share of the side.
_MOST_UNEVEN = 2.6  # The widest cell of a scan is at most this many times its narrowest.
_THICKEST_LINE = 2  # times the usual one, and a pixel. A thicker run is a stretch of a line that goes the scan's way.
_CROSSING_STEPS = 3  # The lines are nearly square to each other, so their crossings settle at once.


@dataclass(frozen=True, eq=False)
class Curves:
    """How each line of a grid runs."""

    horizontal: Floats  # (line, x): the line's y there
    vertical: Floats  # (line, y): the line's x there

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.horizontal) - 1, len(self.vertical) - 1

    def crossings(self) -> Points:
        """The mesh where the lines meet, found by stepping from one line to the other and back."""
        rows, columns = np.indices((len(self.horizontal), len(self.vertical)))
        xs = self.vertical.mean(axis=1)[columns]
        for _ in range(_CROSSING_STEPS):
            ys = self.horizontal[rows, xs.round().astype(int)]
            xs = self.vertical[columns, ys.round().astype(int)]
        return np.stack([xs, ys], axis=-1)


class _Scan(NamedTuple):
    """One column of pixels, and the heights at which it crosses lines."""

    x: int
    ys: Floats


def find_curves(drawing: Bools, squares: Sequence[int], start: float, end: float) -> Curves | None:
    """The lines of a grid that reaches from `start` to `end` both ways, if it is a square of one of these sizes."""
    curves = Curves(_horizontal_curves(drawing, start, end), _horizontal_curves(drawing.T, start, end))
    rows, columns = curves.shape
    return curves if rows == columns and rows in squares else None


def _horizontal_curves(drawing: Bools, start: float, end: float) -> Floats:
    """Each horizontal line's y at every x. There are none if too few scans agree."""
    width = drawing.shape[1]
    scans = _scans(drawing, start, end)
    usual_count = np.bincount([len(scan.ys) for scan in scans], minlength=1).argmax()
    agreeing = [scan for scan in scans if len(scan.ys) == usual_count]
    if len(agreeing) < _LEAST_AGREEING * _SCANS:
        return np.empty((0, width))
    xs = [scan.x for scan in agreeing]
    ys = _median_of_neighbours(np.array([scan.ys for scan in agreeing]))
    return np.array([np.interp(np.arange(width), xs, line) for line in ys.T])


def _scans(drawing: Bools, start: float, end: float) -> list[_Scan]:
    """Scan evenly spread columns for lines, and keep the scans that cross a whole grid cleanly."""
    xs = np.linspace(start, end, _SCANS + 2)[1:-1].round().astype(int)
    slack = _BORDER_SLACK * (end - start)
    columns = np.pad(drawing[:, xs], ((1, 1), (0, 0))).astype(np.int8)
    scans = []
    for x, steps in zip(xs, np.diff(columns, axis=0).T, strict=True):
        tops = np.flatnonzero(steps > 0)  # of each run of ink
        bottoms = np.flatnonzero(steps < 0)
        on_board = (bottoms > start - slack) & (tops < end + slack)
        ys = (tops + bottoms - 1)[on_board] / 2
        thicknesses = (bottoms - tops)[on_board]
        if _is_clean(ys, thicknesses, least_span=end - start - 2 * slack):
            scans.append(_Scan(x, ys))
    return scans


def _is_clean(ys: Floats, thicknesses: Ints, least_span: float) -> bool:
    """Whether runs of ink span the board, fairly evenly, and are all as thin as lines."""
    gaps = np.diff(ys)
    if len(gaps) < 2 or gaps.sum() <= least_span:
        return False
    if gaps.max() >= _MOST_UNEVEN * gaps.min():
        return False
    return bool(thicknesses.max() <= _THICKEST_LINE * np.median(thicknesses) + 1)


def _median_of_neighbours(rows: Floats) -> Floats:
    """Each row's median with the one before and the one after, which removes a lone outlier."""
    padded = np.vstack([rows[:1], rows, rows[-1:]])
    medians: Floats = np.median([padded[:-2], rows, padded[2:]], axis=0)
    return medians
