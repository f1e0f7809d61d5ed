"""How far a board reaches, and how far it might.

Every tile is laid beside another. So a place that can't be seen matters only if it adjoins a tile, or adjoins another
unseen place that does. Where bare table shows all round the tiles, the board ends.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Position
from pipeline.core.visibility import Sides, Visibility
from pipeline.games.beacon.rules import neighbours

_BOARD = np.s_[1:-1, 1:-1]

Part = tuple[slice, slice]  # rows and columns


@dataclass(frozen=True, eq=False)
class Extent:
    """What is at each place of a board, and of a ring of places around it. A tile may also be covered or outside."""

    tiles: Bools
    covered: Bools
    outside: Bools

    @property
    def laid(self) -> Bools:
        """The tiles, in the board's shape."""
        return self.tiles[_BOARD]

    @property
    def hidden(self) -> Bools:
        """The places, in the board's shape, that can't be seen, whether or not a tile could lie there."""
        return (self.covered | self.outside)[_BOARD]

    def knowing(self, has_tile: Mapping[Position, bool]) -> "Extent":
        """With what a person says of some of the board's cells."""
        known = Extent(self.tiles.copy(), self.covered.copy(), self.outside.copy())
        for position, is_tile in has_tile.items():
            known.tiles[_BOARD][position] = is_tile
            known.covered[_BOARD][position] = False
            known.outside[_BOARD][position] = False
        return known

    def visibility(self) -> Visibility:
        covered = self.covered & _spread(self.tiles, self.covered)
        outside = self.outside & _spread(self.tiles | covered, self.outside)
        return Visibility(covered[_BOARD], outside[_BOARD], self._open_sides())

    def at_the_edge(self) -> Bools:
        """The tiles, in the board's shape, that adjoin a place beyond the picture."""
        return (self.tiles & beside(self.outside))[_BOARD]

    def _open_sides(self) -> Sides:
        """A tile that is cut off itself has unseen places on three sides, so it names none."""
        seen_tiles = self.laid & ~self.outside[_BOARD]
        outside_beyond = neighbours(self.outside)[:, 1:-1, 1:-1]
        return Sides(*(bool((seen_tiles & beyond).any()) for beyond in outside_beyond))


def find_extent(tiles: Bools, covered: Bools, outside: Bools) -> tuple[Extent, Part]:
    """That of the largest group of tiles on a lattice, and the part of the lattice that its board takes up."""
    tiles = np.pad(tiles, 1)
    covered = np.pad(covered, 1)
    outside = np.pad(outside, 1, constant_values=True)
    # Other groups may join it beyond the picture, or under a cover.
    in_play = tiles & _spread(_largest_group(tiles), tiles | outside)
    on_board = _spread(in_play, tiles | covered)

    places = np.argwhere(on_board)
    top, left = places.min(axis=0)
    bottom, right = places.max(axis=0)
    with_ring = np.s_[top - 1 : bottom + 2, left - 1 : right + 2]
    extent = Extent((tiles & on_board)[with_ring], covered[with_ring], outside[with_ring])
    return extent, np.s_[top - 1 : bottom, left - 1 : right]


def beside(places: Bools) -> Bools:
    """These places, and those that share a side with one."""
    widened: Bools = places | neighbours(places).any(axis=0)
    return widened


def _largest_group(tiles: Bools) -> Bools:
    """A tile that touches no other is not in play."""
    _, labels = cv2.connectedComponents(tiles.astype(np.uint8), connectivity=8)
    largest: Bools = labels == np.bincount(labels[tiles]).argmax()
    return largest


def _spread(start: Bools, through: Bools) -> Bools:
    """The places that can be reached from `start`, side by side."""
    _, labels = cv2.connectedComponents((start | through).astype(np.uint8), connectivity=4)
    return np.isin(labels, labels[start])
