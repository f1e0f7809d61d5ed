"""Finding the rectangle of an array that has the highest sum."""

from typing import NamedTuple

import numpy as np

from pipeline.core.arrays import Ints

_BARE = -0.4  # the mean gain of a row or column in which under a third of the places gain
_MOST_CUTS = 5  # A window has few frames. What still falls apart after this many cuts is a photo's grain.


class Rectangle(NamedTuple):
    """A part of an array, of pixels or of cells. It can be used as an index."""

    rows: slice
    columns: slice

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows.stop - self.rows.start, self.columns.stop - self.columns.start

    def contains(self, x: int, y: int) -> bool:
        return bool(self.rows.start <= y < self.rows.stop and self.columns.start <= x < self.columns.stop)

    def widened(self, margin: int) -> "Rectangle":
        rows = slice(self.rows.start - margin, self.rows.stop + margin)
        columns = slice(self.columns.start - margin, self.columns.stop + margin)
        return Rectangle(rows, columns)

    def moved(self, down: int, across: int) -> "Rectangle":
        rows = slice(self.rows.start + down, self.rows.stop + down)
        columns = slice(self.columns.start + across, self.columns.stop + across)
        return Rectangle(rows, columns)

    def counted_from(self, other: "Rectangle") -> "Rectangle":
        """As a part of the array that the other one cuts out."""
        return self.moved(-other.rows.start, -other.columns.start)

    def within(self, other: "Rectangle") -> "Rectangle":
        """The part that it shares with another."""
        rows = slice(max(self.rows.start, other.rows.start), min(self.rows.stop, other.rows.stop))
        columns = slice(max(self.columns.start, other.columns.start), min(self.columns.stop, other.columns.stop))
        return Rectangle(rows, columns)


class Block(NamedTuple):
    """A rectangle, with the sum of the gains in it."""

    rectangle: Rectangle
    gain: float


_NO_BLOCK = Block(Rectangle(slice(0, 0), slice(0, 0)), 0.0)


def best_unbroken_block(gains: Ints) -> Block:
    """The best block that no bare row or column crosses, as a frame does between a board and its counters.

    `gains` is 1 where there is a cell and -1 elsewhere.
    """
    gains = gains.copy()
    prohibitive = -gains.size
    for _ in range(_MOST_CUTS):
        block = best_block(gains)
        inside = gains[block.rectangle]
        height, width = inside.shape
        bare_rows = inside.sum(axis=1) < _BARE * width
        bare_columns = inside.sum(axis=0) < _BARE * height
        if not bare_rows.any() and not bare_columns.any():
            return block
        # `inside` is a view, so the next round's block has to keep to one side of these.
        inside[bare_rows, :] = prohibitive
        inside[:, bare_columns] = prohibitive
    return _NO_BLOCK


def best_block(gains: Ints) -> Block:
    """The rectangle with the highest sum; an empty one if no gain is positive.

    This is Kadane's algorithm. Between a given top and bottom, the best rectangle that ends at some column starts
    where the running sum was lowest. For each top, every bottom and every column are worked out at once.
    """
    best = _NO_BLOCK
    integral = np.pad(gains.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0))).astype(np.int32)
    useful_tops = np.flatnonzero((gains > 0).any(axis=1))
    for top in useful_tops.tolist():
        running = integral[top + 1 :] - integral[top]  # a row for each bottom
        totals = running - np.minimum.accumulate(running, axis=1)
        last_row, right = divmod(int(totals.argmax()), totals.shape[1])
        gain = float(totals[last_row, right])
        if gain > best.gain:
            left = int(running[last_row, : right + 1].argmin())
            bottom = top + last_row + 1
            best = Block(Rectangle(slice(top, bottom), slice(left, right)), gain)
    return best
