"""What could be seen of a board. An unseen cell is unknown, and never empty."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pipeline.core.arrays import Bools, Floats, Points, Position, positions_where
from pipeline.core.concerns import Concern
from pipeline.core.sentences import count_of, join_words
from pipeline.vision.source import Source

_MOST_OF_A_SIDE = 0.5


class Sides(NamedTuple):
    """Whether something holds at each side of a board."""

    top: bool = False
    bottom: bool = False
    left: bool = False
    right: bool = False

    @property
    def names(self) -> list[str]:
        """Those at which it does."""
        return [name for name, holds in self._asdict().items() if holds]


@dataclass(frozen=True, eq=False)
class Visibility:
    """The arrays have the board's shape, and no cell is in both."""

    covered: Bools  # under something, or washed out
    outside: Bools  # beyond the picture's edge
    open_sides: Sides = Sides()  # The board may go on beyond these.

    @classmethod
    def clear(cls, shape: tuple[int, int]) -> "Visibility":
        """That of a board which is wholly seen."""
        return cls(np.zeros(shape, bool), np.zeros(shape, bool))

    @property
    def unseen(self) -> Bools:
        unseen: Bools = self.covered | self.outside
        return unseen

    def knowing(self, positions: Iterable[Position]) -> "Visibility":
        """With these cells settled: they were typed in, or are legible after all."""
        unknown = np.ones(self.covered.shape, bool)
        for position in positions:
            unknown[position] = False
        return replace(self, covered=self.covered & unknown, outside=self.outside & unknown)

    def concerns(self) -> list[Concern]:
        """One for the cells that are outside the picture, and one for those that are covered."""
        concerns = []
        if outside := positions_where(self.outside):
            them = "it" if len(outside) == 1 else "them"
            message = f"{_name_outside(self.outside)} outside the picture. Show the whole board, or type {them} in."
            concerns.append(Concern("outside", outside, message))
        if covered := positions_where(self.covered):
            are, them = ("is", "it") if len(covered) == 1 else ("are", "them")
            message = f"{count_of(len(covered), 'cell')} {are} covered: uncover {them} or type {them} in."
            concerns.append(Concern("covered", covered, message))
        return concerns


def _name_outside(outside: Bools) -> str:
    """As in "The top row is" or "The left 2 columns and 3 more cells are"."""
    rest = outside.copy()
    parts = []
    count = 0
    from_each_side = {
        ("top", "row"): (outside, rest),
        ("bottom", "row"): (outside[::-1], rest[::-1]),
        ("left", "column"): (outside.T, rest.T),
        ("right", "column"): (outside.T[::-1], rest.T[::-1]),
    }
    for (side, line), (lines, unnamed) in from_each_side.items():
        if whole := int(np.cumprod(lines.all(axis=1)).sum()):
            parts.append(f"the {side} {line}" if whole == 1 else f"the {side} {whole} {line}s")
            unnamed[:whole] = False
            count += whole
    if more := int(rest.sum()):
        parts.append(count_of(more, "more cell" if parts else "cell"))
        count += more
    return f"{join_words(parts).capitalize()} {'is' if count == 1 else 'are'}"


def side_views(mesh: Points) -> tuple[Points, ...]:
    """Views of a mesh in which its top, bottom, left and right lines come first."""
    transposed = mesh.swapaxes(0, 1)
    return mesh, mesh[::-1], transposed, transposed[::-1]


def shares_in_picture(mesh: Points, source: Source, beyond: float) -> Floats:
    """For each side, the share of it at which the picture reaches this many cells beyond the board."""
    further = [lines[0] + beyond * (lines[0] - lines[1]) for lines in side_views(mesh)]
    return np.array([source.covers(points).mean() for points in further])


def sides_at_the_edge(mesh: Points, source: Source, margin: float) -> Sides:
    """The sides along most of which the picture ends within this many cells. The board may go on beyond them."""
    return Sides(*(shares_in_picture(mesh, source, margin) < _MOST_OF_A_SIDE).tolist())
