"""Display contrast: which of an image's levels are drawn black and white."""

import cv2
import numpy as np

from pipeline.core.arrays import Image
from pipeline.core.parameters import Span
from pipeline.core.quantities import FULL_RANGE


def stretched(image: Image, limits: Span) -> Image:
    """With the first of two levels black and the second white. If the first is the higher, that is a negative."""
    if limits == FULL_RANGE:
        return image
    black, white = limits
    shares = (np.arange(256) - black) / (white - black)
    table = (255 * np.clip(shares, 0, 1)).round().astype(np.uint8)
    rows = np.ascontiguousarray(image).reshape(len(image), -1)  # OpenCV takes no stack of patches.
    return cv2.LUT(rows, table).reshape(image.shape)
