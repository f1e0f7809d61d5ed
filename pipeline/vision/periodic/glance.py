"""Telling a screenshot from a photo at a glance."""

import numpy as np

from pipeline.core.arrays import Gray, Rgb

_LINES = 32  # rows and columns that are looked at. A photo is not to wait for this.
_LONGEST = 2048  # pixels of each; a longer one is thinned
_JPEG_BLOCK = 8  # pixels. The steps between blocks are upright in any picture, so they are left out.
_WEAK_STEP = 5  # grey levels, as of noise
_STRONG_STEP = 20  # Stronger ones count no more, so that one frame does not decide.
_LEAST_AGREEMENT = 0.4


def looks_like_a_screenshot(image: Rgb) -> bool:
    """Whether its edges are sharp, and run so exactly upright and level that distant rows and columns share them."""
    green = image[..., 1]
    return _agreement(green) > _LEAST_AGREEMENT and _agreement(green.T) > _LEAST_AGREEMENT


def _agreement(plane: Gray) -> float:
    """The correlation between the sharp edges of two interleaved sets of rows."""
    height, width = plane.shape
    stride = width // _LONGEST + 1
    row_step = height // _LINES | 1  # made odd, which also keeps it above 0
    rows = plane[::row_step, ::stride].astype(np.int16)
    within_a_block = np.diff(np.arange(0, width, stride) // _JPEG_BLOCK) == 0
    steps = np.abs(np.diff(rows))[:, within_a_block].clip(_WEAK_STEP, _STRONG_STEP)
    one = np.diff(steps[0::2].sum(axis=0))
    other = np.diff(steps[1::2].sum(axis=0))
    return float(one @ other / max(np.linalg.norm(one) * np.linalg.norm(other), 1))
