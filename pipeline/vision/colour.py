"""Colour masks."""

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Mask, Rgb
from pipeline.core.parameters import Span

_LEVELS = np.arange(256)  # of one channel
_LEVELS_PER_PERCENT = 2.55
_DEGREES_PER_LEVEL = 360 / 256


def hsv_mask(image: Rgb, hue: Span, saturation: Span, value: Span) -> Mask:
    """The pixels that lie in all three ranges. Hue is in degrees and wraps; the others are in percent."""
    hsv = cv2.cvtColor(image, cv2.COLOR_RGB2HSV_FULL)
    # A lookup table for each channel says which of its levels pass.
    tables = np.stack([_hues_within(hue), _percents_within(saturation), _percents_within(value)], axis=-1)
    passed = cv2.LUT(hsv, tables.astype(np.uint8)[None])
    all_passed = np.ones(3)
    return cv2.inRange(passed, all_passed, all_passed)


def hsv_channel(image: Rgb, index: int) -> Floats:
    """Hue, saturation or value, in the units of `hsv_mask`."""
    levels = cv2.cvtColor(image, cv2.COLOR_RGB2HSV_FULL)[..., index].astype(np.float32)
    channel: Floats = levels * _DEGREES_PER_LEVEL if index == 0 else levels / _LEVELS_PER_PERCENT
    return channel


def _hues_within(span: Span) -> Bools:
    low, high = span
    degrees = _LEVELS * _DEGREES_PER_LEVEL
    within: Bools = (degrees - low) % 360 <= high - low
    return within


def _percents_within(span: Span) -> Bools:
    low, high = span
    lowest = _LEVELS_PER_PERCENT * low
    highest = _LEVELS_PER_PERCENT * high + 0.5  # rounded, so that 100% takes in 255
    within: Bools = (lowest <= _LEVELS) & (highest >= _LEVELS)
    return within
