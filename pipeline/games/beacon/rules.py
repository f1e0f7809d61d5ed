"""Beacon Patrol's tiles, and how they score."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pipeline.core.arrays import Bools, Position, positions_where

NO_TILE = "."
PLAIN = "o"
BUOY = "B"
LIGHTHOUSE = "L"  # or the headquarters
KINDS = (PLAIN, BUOY, LIGHTHOUSE)
TURNS = ("", ">", "v", "<")  # what a token adds to its kind if its arrow points up, right, down or left
TOKENS = (NO_TILE, *(kind + turn for turn in TURNS for kind in KINDS))

POINTS = {PLAIN: 1, BUOY: 2, LIGHTHOUSE: 3}  # for an explored tile
_MOST_POINTS_OF_RANK = {"Novices": 25, "Sailors": 35, "Captains": 45, "Navigators": 55}
_HIGHEST_RANK = "Cartographers"

Tokens = NDArray[np.str_]  # with the board's shape


class Scoring(NamedTuple):
    """What the rules say of a board."""

    explored: tuple[Position, ...]
    turned: tuple[Position, ...]
    points: dict[Position, int]  # of each explored tile
    total: int | None
    rank: str | None


def score_tiles(tokens: Tokens) -> Scoring:
    """Every arrow must point the same way. A board with a turned tile breaks that rule, and gets no score."""
    explored = _explored_tiles(tokens)
    turned = positions_where(~np.isin(tokens, (NO_TILE, *KINDS)))
    if turned:
        return Scoring(explored, turned, points={}, total=None, rank=None)
    points = {position: POINTS[tokens[position]] for position in explored}
    total = sum(points.values())
    return Scoring(explored, turned, points, total, rank_of(total))


def _explored_tiles(tokens: Tokens) -> tuple[Position, ...]:
    """Those with a neighbour on all four sides."""
    laid = tokens != NO_TILE
    return positions_where(laid & neighbours(laid).all(axis=0))


def neighbours(places: Bools) -> Bools:
    """For each place, whether one of these lies above it, below it, to its left and to its right."""
    padded = np.pad(places, 1)
    return np.array([padded[:-2, 1:-1], padded[2:, 1:-1], padded[1:-1, :-2], padded[1:-1, 2:]])


def rank_of(points: int) -> str:
    for rank, most in _MOST_POINTS_OF_RANK.items():
        if points <= most:
            return rank
    return _HIGHEST_RANK
