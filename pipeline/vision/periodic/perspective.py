"""Undoing the perspective in a photo of a screen.

Nearly all of a screen's lines are level or upright. In a photo each of the two families meets in a vanishing point,
and the mapping that sends both points to infinity shows the screen square on.
"""

from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Points
from pipeline.core.geometry import UNIT_SQUARE, mesh_from_lines, transform

_SHORTEST = 0.008  # of the picture's longer side. A shorter segment's direction is too uncertain.
_GRADIENT_NOISE = 1.0  # grey levels; half of the usual, since the picture is smoothed and tiles can be faint
_FEWEST_SEGMENTS = 12  # that agree, in each family
_TURNS = np.radians(np.arange(-30, 31))  # Beyond these lie the diagonals of a board's symbols.
_FAN = np.radians(12)  # Perspective spreads a family's directions this far to either side.
_TRIALS = 300  # pairs of segments whose crossing is tried as the vanishing point
_TOLERANCE = np.radians(1.5)  # A segment votes for a point, the more the nearer within this it aims,
_ROUGHLY = np.radians(4)  # and belongs to its family within this.
_AIM = 0.2  # picture sides. The board is near the middle, so segments count for less beyond this.
_LONGEST_COUNTED = 0.15  # One long edge of a desk must not outvote a board's many short ones.
_STEEPEST_COUNTED = 40  # grey levels. Nor must a few bold symbols outvote faint tiles.
_STRONGEST_CONVERGENCE = 0.5  # A vanishing point lies 1 / this many picture sides away, or more.
_SEARCHES = ((0.025, 0.16), (0.004, 0.025))  # how far the slope and the convergence are varied, in each round
_SEARCH_STEPS = np.linspace(-1, 1, 17)
_BINS = 2200  # over two picture sides: about one for each pixel
_PEAK_BINS = 7  # A peak is what is left when a histogram is smoothed over this many,
_BACKGROUND_BINS = 15  # and its mean over this many is taken off.
_REACH = 0.7  # picture sides from the middle. The far end of a steep view is stretched without bound, and is left out.


class SquareOn(NamedTuple):
    """A view of a picture in which its lines are level and upright."""

    to_picture: Floats  # a homography
    size: tuple[int, int]  # width and height, in pixels that are the picture's own at its middle
    distortion: float  # how far from level and upright the lines were at worst, roughly, in radians


def square_on(gray: Gray) -> SquareOn | None:
    """None if the picture does not have both families of lines."""
    height, width = gray.shape
    side = max(height, width)
    from_unit = np.array([[side, 0, (width - 1) / 2], [0, side, (height - 1) / 2], [0, 0, 1]])
    found = cv2.createLineSegmentDetector(cv2.LSD_REFINE_NONE, quant=_GRADIENT_NOISE).detect(gray)[0]
    if found is None:
        return None
    in_pixels = found.reshape(-1, 2, 2)
    segments = transform(np.linalg.inv(from_unit), in_pixels)
    weights = _prominence(segments) * _steepness(gray, in_pixels)
    usable = _at_right_angles(segments, weights)
    level = _vanishing_point(segments[usable], weights[usable])
    upright = _vanishing_point(segments[usable, :, ::-1], weights[usable])
    if level is None or upright is None:
        return None

    to_unit = np.column_stack([level, upright[[1, 0, 2]], (0, 0, 1)])
    corners = transform(np.linalg.inv(to_unit), (UNIT_SQUARE - 0.5) * (width, height) / side).clip(-_REACH, _REACH)
    left, top = corners.min(axis=0)
    from_view = np.array([[1 / side, 0, left], [0, 1 / side, top], [0, 0, 1]])
    view_width, view_height = np.ceil(side * np.ptp(corners, axis=0)).astype(int).tolist()
    distortion = max(abs(slope) + abs(convergence) / 2 for _, slope, convergence in (level, upright))
    return SquareOn(from_unit @ to_unit @ from_view, (view_width, view_height), distortion)


def _prominence(segments: Points) -> Floats:
    """Long segments count for more, and so do those near the middle."""
    lengths = np.linalg.norm(segments[:, 1] - segments[:, 0], axis=1)
    middles = segments.mean(axis=1)
    centrality = np.exp(-(middles**2).sum(axis=1) / (2 * _AIM**2))
    prominence: Floats = np.minimum(lengths, _LONGEST_COUNTED) * centrality
    return prominence


def _steepness(gray: Gray, segments: Points) -> Floats:
    """The step in grey levels at each segment's middle. Moire has many long segments, but they are soft."""
    height, width = gray.shape
    steps = cv2.morphologyEx(gray, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    xs, ys = segments.mean(axis=1).round().astype(int).clip(0, (width - 1, height - 1)).T
    steepness: Floats = steps[ys, xs].clip(1, _STEEPEST_COUNTED).astype(float)
    return steepness


def _at_right_angles(segments: Points, weights: Floats) -> Bools:
    """The segments of the two families that lie square to each other. Moire is a third, with no such partner."""
    steps = segments[:, 1] - segments[:, 0]
    directions = np.arctan2(steps[:, 1], steps[:, 0])
    sines = np.abs(np.sin(directions - _TURNS[:, None]))  # a row for each turn of the camera
    level_votes = (sines < np.sin(_ROUGHLY)) @ weights
    upright_votes = (sines > np.cos(_ROUGHLY)) @ weights
    at_best_turn = sines[(level_votes * upright_votes).argmax()]
    in_a_family: Bools = (at_best_turn < np.sin(_FAN)) | (at_best_turn > np.cos(_FAN))
    return in_a_family


def _vanishing_point(segments: Points, weights: Floats) -> Floats | None:
    """Where most of the segments that are nearer level than upright meet: (1, slope, convergence), scaled."""
    steps = segments[:, 1] - segments[:, 0]
    usable = (np.abs(steps[:, 0]) > np.abs(steps[:, 1])) & (np.linalg.norm(steps, axis=1) > _SHORTEST)
    if usable.sum() < _FEWEST_SEGMENTS:
        return None
    segments = segments[usable]
    weights = weights[usable]
    middles = segments.mean(axis=1)

    rough, agrees = _by_directions(middles, steps[usable, 1] / steps[usable, 0], weights)
    if agrees.sum() < _FEWEST_SEGMENTS:
        return None
    ends = segments[agrees].reshape(-1, 2)
    end_weights = weights[agrees].repeat(2)
    slope, convergence = _by_alignment(ends, end_weights, rough)
    point: Floats = np.array([1, slope, convergence]) / np.hypot(1, slope)
    return point


def _by_directions(middles: Points, slopes: Floats, weights: Floats) -> tuple[Floats, Bools]:
    """The slope and convergence at which most segments point, and which do. Random pairs of them propose it."""
    xs, ys = middles.T
    # A line through the vanishing point has: its own slope = slope - convergence * its height at x = 0.
    heights = ys - slopes * xs
    rng = np.random.default_rng(0)  # Seeded, so that a picture always gives the same.
    chances = weights / weights.sum()
    first, second = rng.choice(len(xs), (2, _TRIALS), p=chances)
    apart = heights[first] - heights[second]
    convergences = (slopes[second] - slopes[first]) / np.where(apart == 0, np.inf, apart)
    convergences = convergences.clip(-_STRONGEST_CONVERGENCE, _STRONGEST_CONVERGENCE)
    trials = np.column_stack([slopes[first] + convergences * heights[first], convergences])

    errors = np.abs(trials[:, :1] - trials[:, 1:] * heights - slopes)
    best = (np.maximum(_TOLERANCE - errors, 0) @ weights).argmax()
    return trials[best], errors[best] < _ROUGHLY


def _by_alignment(ends: Points, weights: Floats, rough: Floats) -> Floats:
    """The slope and convergence near the rough ones at which the segments' ends line up best.

    A cell's side is too short to point exactly, but the sides of a whole row of cells lie on one line.
    """
    xs, ys = ends.T
    offsets = mesh_from_lines(_SEARCH_STEPS, _SEARCH_STEPS).reshape(-1, 2)
    best = rough
    for reach in _SEARCHES:
        trials = best + offsets * reach
        heights = (ys - trials[:, :1] * xs) / (1 - trials[:, 1:] * xs)
        best = trials[_sharpness(heights, weights).argmax()]
    return best


def _sharpness(heights: Floats, weights: Floats) -> Floats:
    """For each row of heights, how strongly they crowd into narrow peaks."""
    bins = ((heights + 1) / 2 * _BINS).astype(int).clip(0, _BINS - 1)
    histograms = np.array([np.bincount(row, weights, _BINS) for row in bins], np.float32)
    peaks = cv2.GaussianBlur(histograms, (_PEAK_BINS, 1), 1) - cv2.blur(histograms, (_BACKGROUND_BINS, 1))
    sharpness: Floats = (peaks**2).sum(axis=1)
    return sharpness
