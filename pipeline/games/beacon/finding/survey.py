"""Measuring the arrows' size and angle, before anything else is known of the board.

Each small dark blob on open water is scaled to the size of a template, and compared with the arrow at every angle.
The blobs that are most like an arrow then vote.
"""

from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Mask, Points
from pipeline.games.beacon.finding.arrow import ARROW, HEIGHT, TEMPLATE_SIDE, template
from pipeline.vision.sampling import gray_at
from pipeline.vision.source import Source

_SIZE = 1800  # The long side of the picture that is surveyed. Lengths and areas below are in its pixels.

# What could be an arrow.
_DARK = 0.52  # as a share of the lightest pixel around
_AROUND = np.ones((35, 35), np.uint8)  # It reaches from the middle of a large arrow to its halo.
_LEAST_AREA = 16
_GREATEST_AREA = 4000
_LEAST_FILL = 0.3  # of its bounding box; a coastline fills less
_MOST_ELONGATION = 1.7
_WATER_WINDOW = (41, 41)  # in the pixels of the water's mask
_LEAST_WATER = 60  # the mask's mean in that window, out of 255
_MOST_BLOBS = 400

_ROUNDED_CORNERS = 0.9  # A printed arrow is this much shorter than a sharp one of the same area.
_SMALLEST_PATCH = 3
_ANGLES = np.arange(0, 360, 6)
_LEAST_LIKENESS = 0.72  # a correlation
_SAME_SIZE = 0.2  # the greatest difference between the logarithms of two heights


class Survey(NamedTuple):
    """How the arrows appear in a photo."""

    size: float  # their height, in percent of the picture's long side
    angle: float  # in degrees clockwise, from -45 to 45


class _Blobs(NamedTuple):
    """Dark shapes, the largest first."""

    centres: Points
    heights: Floats  # that each would have as an arrow


def survey_arrows(source: Source, water: Mask) -> Survey | None:
    """None if nothing on the water is like an arrow."""
    gray = gray_at(source.levels, _SIZE)
    blobs = _blobs_on_water(gray, water)
    if not len(blobs.heights):
        return None
    likeness = _likeness(gray, blobs)
    best_likeness = likeness.max(axis=1)
    if best_likeness.max() < _LEAST_LIKENESS:
        return None

    votes = np.maximum(best_likeness - _LEAST_LIKENESS, 0) ** 2
    votes[~_of_commonest_size(blobs.heights, votes)] = 0
    height = float(np.average(blobs.heights, weights=votes + 1e-12))  # The weights must not all be 0.
    angle = _mean_angle_of_square(_ANGLES[likeness.argmax(axis=1)], votes)
    return Survey(100 * height / _SIZE, angle)


def _blobs_on_water(gray: Gray, water: Mask) -> _Blobs:
    dark = gray < _DARK * cv2.dilate(gray, _AROUND)
    _, _, stats, centres = cv2.connectedComponentsWithStats(dark.astype(np.uint8))
    widths = stats[:, cv2.CC_STAT_WIDTH]
    heights = stats[:, cv2.CC_STAT_HEIGHT]
    areas = stats[:, cv2.CC_STAT_AREA]

    right_size = (areas >= _LEAST_AREA) & (areas <= _GREATEST_AREA)
    solid = areas > _LEAST_FILL * widths * heights
    compact = np.maximum(widths, heights) < _MOST_ELONGATION * np.minimum(widths, heights)
    on_water = _is_on_water(centres * water.shape[1] / gray.shape[1], water)
    kept = np.flatnonzero(right_size & solid & compact & on_water)
    kept = kept[np.argsort(-areas[kept])[:_MOST_BLOBS]]

    unit_area = cv2.contourArea(ARROW.astype(np.float32))
    return _Blobs(centres[kept], np.sqrt(areas[kept] / unit_area) * _ROUNDED_CORNERS)


def _is_on_water(points: Points, water: Mask) -> Bools:
    height, width = water.shape
    xs, ys = points.astype(int).clip(0, (width - 1, height - 1)).T
    on_water: Bools = cv2.blur(water, _WATER_WINDOW)[ys, xs] > _LEAST_WATER
    return on_water


def _likeness(gray: Gray, blobs: _Blobs) -> Floats:
    """The correlation of each blob with the arrow at each angle, as (blobs, angles)."""
    patches = [_patch(gray, centre, height) for centre, height in zip(blobs.centres, blobs.heights, strict=True)]
    templates = [template(angle) for angle in _ANGLES.tolist()]
    return _normalised(np.array(patches)) @ _normalised(np.array(templates)).T


def _patch(gray: Gray, centre: Points, height: float) -> Gray:
    """The picture around a blob, at the scale at which an arrow of this height fits a template."""
    side = max(round(TEMPLATE_SIDE * height / HEIGHT), _SMALLEST_PATCH)
    patch = cv2.getRectSubPix(gray, (side, side), centre.tolist())
    return cv2.resize(patch, (TEMPLATE_SIDE, TEMPLATE_SIDE), interpolation=cv2.INTER_AREA)


def _normalised(images: Floats) -> Floats:
    """Each image as a row with a mean of 0 and a length of 1."""
    centred = images.reshape(len(images), -1) - images.mean(axis=(1, 2))[:, None]
    lengths = np.linalg.norm(centred, axis=1, keepdims=True)
    rows: Floats = centred / np.maximum(lengths, 1e-6)
    return rows


def _of_commonest_size(heights: Floats, votes: Floats) -> Bools:
    """Arrows share one size, which rocks and birds that happen to look like them do not."""
    same_size = np.abs(np.log(heights[:, None] / heights)) < _SAME_SIZE
    typical = (same_size @ votes).argmax()
    like_typical: Bools = same_size[typical]
    return like_typical


def _mean_angle_of_square(degrees: Floats, weights: Floats) -> float:
    """The mean of angles that may differ by any number of quarter turns.

    Multiplied by four, such angles coincide, and can be averaged as points on a circle.
    """
    mean = np.exp(4j * np.deg2rad(degrees)) @ weights
    return float(np.angle(mean, deg=True)) / 4
