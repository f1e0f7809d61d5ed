"""Fitting a lattice of tiles, in perspective, to the places where arrows matched.

In the tiles' own coordinates, every tile's centre is a pair of whole numbers, and its arrow lies at a known offset. The
fit starts from one arrow and a guess at the tiles' size. It takes in the arrows nearby that fall on the lattice, fits
the mapping to them again, and reaches a little further. So the error of the first guess never builds up to a whole
tile. Several starts are tried, and the one that explains the most wins.
"""

from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Points
from pipeline.core.geometry import transform
from pipeline.games.beacon.finding.arrow import ARROW_PLACES, TILE_SIDE
from pipeline.vision.matching import Peaks

MOST_TILES = 24  # each way

# The starts: each of the strongest few arrows, with each of these sizes. An arrow's height gives only a rough one.
_SEEDS = 3
_PITCHES = TILE_SIDE * np.geomspace(0.8, 1.25, 6)
_SCORE_POWER = 4  # A few clear arrows count for more than many faint ones.

# How far from the seed each round reaches, in tiles.
_GROWING_REACHES = (1.5, 1.5, 2.5, 2.5, 3.5, 5, 7, 10)
_FINAL_REACHES = (MOST_TILES, np.inf)
_GROWING_SLACK = 1.9  # While the lattice is still growing, the slack is this much wider.

# What it takes to pin down each kind of mapping. The breadth of two tiles in each of two rows is 1.
_ARROWS_FOR_SIMILARITY = 2
_ARROWS_FOR_AFFINE = 4
_BREADTH_FOR_AFFINE = 0.9
_ARROWS_FOR_PERSPECTIVE = 6
_BREADTH_FOR_PERSPECTIVE = 1.4


class Fit(NamedTuple):
    """A lattice, and the peaks that are arrows on it."""

    to_pixels: Floats  # the homography from tiles
    inliers: Bools  # for each peak


def fit_lattice(peaks: Peaks, slack: float) -> Fit:
    """There must be a peak. An inlier lies within `slack` tiles of an arrow's place."""
    fits = []
    for seed in range(min(_SEEDS, len(peaks))):
        for pitch in _PITCHES:
            fits.append(_grow(peaks, seed, pitch, slack))
    return max(fits, key=lambda fit: (peaks.scores[fit.inliers] ** _SCORE_POWER).sum())


def tile_centres(peaks: Peaks, to_pixels: Floats) -> Points:
    """For each peak, the centre of the tile whose arrow it would be. On the lattice, these are whole numbers."""
    centres: Points = transform(np.linalg.pinv(to_pixels), peaks.places) - ARROW_PLACES[peaks.kinds]
    return centres


def _grow(peaks: Peaks, seed: int, pitch: float, slack: float) -> Fit:
    """The lattice that starts square, with the seed's tile at (0, 0)."""
    x, y = peaks.places[seed] - pitch * ARROW_PLACES[peaks.kinds[seed]]
    to_pixels = np.array([[pitch, 0, x], [0, pitch, y], [0, 0, 1]])
    for reach in _GROWING_REACHES:
        to_pixels, inliers = _refit(peaks, to_pixels, reach, slack * _GROWING_SLACK)
    for reach in _FINAL_REACHES:
        to_pixels, inliers = _refit(peaks, to_pixels, reach, slack)
    return Fit(to_pixels, inliers)


def _refit(peaks: Peaks, to_pixels: Floats, reach: float, slack: float) -> Fit:
    """One round: find the arrows within reach that lie on the lattice, and fit it to them."""
    centres = tile_centres(peaks, to_pixels)
    tiles = centres.round()
    on_lattice = np.linalg.norm(centres - tiles, axis=1) < slack
    within_reach = np.linalg.norm(centres, axis=1) < reach
    inliers = strongest_on_each_tile(tiles, on_lattice & within_reach)
    better = _fit_mapping(tiles[inliers], ARROW_PLACES[peaks.kinds[inliers]], peaks.places[inliers])
    return Fit(to_pixels if better is None else better, inliers)


def strongest_on_each_tile(tiles: Points, candidates: Bools) -> Bools:
    """A tile has one arrow. Peaks come strongest first, so that is its first candidate."""
    first_on: dict[tuple[float, float], int] = {}
    for index in np.flatnonzero(candidates).tolist():
        x, y = tiles[index]
        first_on.setdefault((x, y), index)
    strongest = np.zeros_like(candidates)
    strongest[list(first_on.values())] = True
    return strongest


def _fit_mapping(tiles: Points, offsets: Points, pixels: Points) -> Floats | None:
    """As free a mapping from arrows to pixels as the tiles' spread can pin down; None if there are too few."""
    if len(tiles) < _ARROWS_FOR_SIMILARITY:
        return None
    arrows = tiles + offsets
    breadth = _breadth(tiles)
    if len(tiles) >= _ARROWS_FOR_PERSPECTIVE and breadth > _BREADTH_FOR_PERSPECTIVE:
        perspective, _ = cv2.findHomography(arrows, pixels)
        return perspective
    if len(tiles) >= _ARROWS_FOR_AFFINE and breadth > _BREADTH_FOR_AFFINE:
        return _fit_affine(arrows, pixels)
    return _fit_similarity(arrows, pixels)


def _breadth(points: Points) -> float:
    """Their spread in the direction in which it is least; 0 if they lie in a line."""
    spreads = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    return float(spreads[-1])


def _fit_affine(start: Points, end: Points) -> Floats:
    homogeneous = np.column_stack([start, np.ones(len(start))])
    solution, *_ = np.linalg.lstsq(homogeneous, end)
    return np.vstack([solution.T, [0, 0, 1]])


def _fit_similarity(start: Points, end: Points) -> Floats:
    """A turn, a scaling and a shift. With points as complex numbers, that is `factor * z + shift`: a straight line."""
    factor, shift = np.polyfit(_as_complex(start), _as_complex(end), deg=1)
    return np.array([[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag], [0, 0, 1]])


def _as_complex(points: Points) -> Floats:
    return points[:, 0] + 1j * points[:, 1]
