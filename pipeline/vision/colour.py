"""Colour masks."""

import cv2
import numpy as np

from pipeline.core.arrays import Mask, Rgb
from pipeline.core.parameters import Span


def hsv_mask(image: Rgb, hue: Span, saturation: Span, value: Span) -> Mask:
    """Hue is in degrees and wraps; the others are in percent."""
    hsv = cv2.cvtColor(image, cv2.COLOR_RGB2HSV_FULL)
    levels = np.arange(256)
    tables = [(levels * 360 / 256 - hue[0]) % 360 <= hue[1] - hue[0]]
    tables += [(levels >= 2.55 * low) & (levels <= 2.55 * high + 0.5) for low, high in (saturation, value)]
    passed = cv2.LUT(hsv, np.stack(tables, axis=-1).astype(np.uint8)[None])
    return cv2.inRange(passed, np.ones(3), np.ones(3))
