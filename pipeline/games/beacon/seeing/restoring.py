"""Undoing sheen and shadow, which would take the red out of a buoy.

Black ink and white paper lie beside all of a tile's red. Sheen adds the same light to all three, and a shadow scales
them alike, so the darkest and the lightest pixel nearby tell how much of each there is.
"""

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Rgb

_NEARBY = 0.27  # of a crop's side
_WHITE = 235
_USUAL_INK = 0.25  # of the paper's light. What a dark line has beyond this is sheen.
_MOST_SHEEN = 0.7  # of the paper's light. Where there is no ink, there seems to be more.
_MOST_GAIN = 3.5  # More would turn noise into colour.
_EXTREME = 0.1  # This share of a crop's samples is passed over at each end, so that a speck does not count.
_SAMPLING_STEP = 6  # pixels


def restored(crops: Rgb) -> Rgb:
    """White-balanced crops, (count, side, side, 3), as they would look in even light."""
    side = crops.shape[1]
    strip = crops.reshape(-1, side, 3)
    grays = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY).reshape(-1, side, side)
    nearby = np.ones((round(_NEARBY * side),) * 2, np.uint8)
    paper = np.vstack([cv2.dilate(gray, nearby) for gray in grays]).astype(np.float32)
    ink = np.vstack([cv2.erode(gray, nearby) for gray in grays])
    sheen = np.clip((ink - _USUAL_INK * paper) / (1 - _USUAL_INK), 0, _MOST_SHEEN * paper)
    gain = _WHITE / np.maximum(paper - sheen, _WHITE / _MOST_GAIN)
    channels = [cv2.multiply(channel - sheen, gain, dtype=cv2.CV_8U) for channel in cv2.split(strip)]
    return cv2.merge(channels).reshape(crops.shape)


def levels_of(crops: Rgb) -> tuple[Floats, Floats]:
    """The darkest and the lightest level in any channel of each crop, as shares of white."""
    samples = crops[:, ::_SAMPLING_STEP, ::_SAMPLING_STEP].reshape(len(crops), -1)
    darkest, lightest = np.quantile(samples, (_EXTREME, 1 - _EXTREME), axis=1) / _WHITE
    return darkest, lightest
