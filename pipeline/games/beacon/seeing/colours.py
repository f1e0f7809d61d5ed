"""Telling water, land, red and the table by their chroma.

That is made of the ratios between red, green and blue, so a shadow does not change it.
"""

from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Rgb

# Chroma is in natural logarithms: 0.1 is a ratio that differs by a tenth.
NOISE_FLOOR = 12  # grey levels, added to keep the ratios of dark pixels steady
_LOG_LEVELS = np.log(np.arange(256, dtype=np.float32) + NOISE_FLOOR)
_TO_CHROMA = np.array([(-1, 0, 1), (-0.5, 1, -0.5)], np.float32)  # blue against red, and green against both
# The colour of the light varies far more from warm to cool than from green to pink.
_WARMTH_SLACK = 0.28
_TINT_SLACK = 0.1
_WATER_DEPTHS = (0.5, 1.7)  # The chroma of water, as shares of the usual one. Sheen pales it, and shade deepens it.
_LIGHTEST_WATER = 200  # grey levels, where paper has 235
_RED_WARMTH = 0.3  # Red is warmer than white by this much, and not toward yellow.

_TABLE_DEPTHS = (0.55, 1.8)  # as for the water
_TABLE_LIGHT = (0.2, 3)  # as shares of the usual, which may be that of a shadow
_TABLE_TINT_SLACK = 0.07  # Skin differs from wood by little more than its tint.
_GLARE = 225  # grey levels
_LEAST_WITHOUT_GLARE = 0.2  # of the table. If less is darker than glare, the table is white.
_SAMPLING_STEP = 4  # pixels; enough to judge the table by


class _Comparison(NamedTuple):
    """Colours beside the line that runs from white through a usual colour. Any blend of those two lies on it."""

    depth: Floats  # how far along it each one is
    tint: Floats  # and how far from it
    usual_depth: float


def chroma_of(image: Rgb) -> Floats:
    """Two numbers for each pixel, which are both 0 for white, grey and black."""
    return cv2.transform(cv2.LUT(image, _LOG_LEVELS), _TO_CHROMA)


def _compare(chroma: Floats, usual: Floats) -> _Comparison:
    """Through a colour that is nearly white, the line runs from warm to cool."""
    length = float(np.linalg.norm(usual))
    x, y = usual / length if length > _WARMTH_SLACK else (1, 0)
    rotation = np.array([(x, y), (-y, x)])
    usual_depth, usual_tint = (rotation @ usual).tolist()
    depth, tint = cv2.split(cv2.transform(chroma, rotation))
    return _Comparison(depth, np.abs(tint - usual_tint), usual_depth)


def blue_and_white(chroma: Floats, gray: Gray, water: Floats, tolerance: float) -> tuple[Bools, Bools]:
    colours = _compare(chroma, chroma_of(water.astype(np.uint8)[None, None])[0, 0])
    palest, deepest = (colours.usual_depth * share**tolerance for share in _WATER_DEPTHS)
    is_blend = (colours.depth > -tolerance * _WARMTH_SLACK) & (colours.depth < deepest)
    is_blend &= colours.tint < tolerance * _TINT_SLACK
    blue = is_blend & (colours.depth >= palest) & (gray <= _LIGHTEST_WATER)
    return blue, is_blend & ~blue


def reddish(chroma: Floats) -> Bools:
    return (chroma[..., 0] < -_RED_WARMTH) & (chroma[..., 1] < 0)


def like_the_table(chroma: Floats, gray: Gray, around: Bools, tolerance: float) -> Bools:
    """What has about the colour that is usual in `around`."""
    sparse = np.s_[::_SAMPLING_STEP, ::_SAMPLING_STEP]
    samples = around[sparse]
    without_glare = samples & (gray[sparse] < _GLARE)
    if without_glare.sum() > _LEAST_WITHOUT_GLARE * samples.sum():
        samples = without_glare
    if not samples.any():
        return np.zeros_like(around)
    colours = _compare(chroma, np.median(chroma[sparse][samples], axis=0))
    darkest, lightest = (round(share * np.median(gray[sparse][samples])) for share in _TABLE_LIGHT)
    by_sheen = [colours.usual_depth * share**tolerance for share in _TABLE_DEPTHS]
    by_light = [colours.usual_depth + sign * tolerance * _WARMTH_SLACK for sign in (-1, 1)]
    like: Bools = (
        (colours.depth > min(*by_sheen, *by_light))
        & (colours.depth < max(*by_sheen, *by_light))
        & (colours.tint < tolerance * _TABLE_TINT_SLACK)
        & (gray >= darkest)
        & (gray <= lightest)
    )
    return like
