"""Undoing sheen and shadow, which would take the red out of a buoy.

Black ink and white paper lie beside all of a tile's red. Sheen adds the same light to all three, and a shadow scales
them alike, so the darkest and the lightest pixel nearby tell how much of each there is.
"""

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Rgb

_NEARBY = 0.27  # of a crop's side
_WHITE = 235
_USUAL_INK = 0.25  # of the paper's light. What a dark line has beyond this is sheen.
_MOST_SHEEN = 0.7  # of the paper's light. Where there is no ink, there seems to be more.
_MOST_GAIN = 3.5  # More would turn noise into colour.
_EXTREME = 0.1  # This share of a crop's samples is passed over at each end, so that a speck does not count.
_SAMPLING_STEP = 6  # pixels
_INK_STEP = 2  # pixels. Lines are thin.
_INK_SAMPLES = 12  # So many of a crop's darkest samples lie on its arrow or another black line.
_LEAST_TINT = (0.85, 0.95, 0.9)  # The red, green and blue of a light, as multiples of its grey,
_MOST_TINT = (1.05, 1.05, 1.5)  # from a little warmer than the photo's white to daylight under a lamp.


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
    tints = np.repeat(_tints_of_ink(crops, grays), side, axis=0)  # for each row of the strip
    channels = [
        cv2.multiply(channel - sheen * tint[:, None], gain, dtype=cv2.CV_8U)
        for channel, tint in zip(cv2.split(strip), tints.T, strict=True)
    ]
    return cv2.merge(channels).reshape(crops.shape)


def _tints_of_ink(crops: Rgb, grays: Gray) -> Floats:
    """For each crop, its darkest pixels' channels as multiples of their grey: the colour of any sheen on it.

    Daylight's sheen is blue in a photo that is balanced for a warm lamp. In a blurred crop the darkest pixels may
    be water or a buoy, so the colour is held to those that light has.
    """
    samples = crops[:, ::_INK_STEP, ::_INK_STEP].reshape(len(crops), -1, 3)
    sample_grays = grays[:, ::_INK_STEP, ::_INK_STEP].reshape(len(crops), -1)
    darkest = np.argpartition(sample_grays, _INK_SAMPLES, axis=1)[:, :_INK_SAMPLES]
    colours = np.take_along_axis(samples, darkest[..., None], axis=1).mean(axis=1)
    levels = np.take_along_axis(sample_grays, darkest, axis=1).mean(axis=1, keepdims=True)
    tints: Floats = (colours + 1) / (levels + 1)
    return np.clip(tints, _LEAST_TINT, _MOST_TINT).astype(np.float32)


def levels_of(crops: Rgb) -> tuple[Floats, Floats]:
    """The darkest and the lightest level in any channel of each crop, as shares of white."""
    samples = crops[:, ::_SAMPLING_STEP, ::_SAMPLING_STEP].reshape(len(crops), -1)
    darkest, lightest = np.quantile(samples, (_EXTREME, 1 - _EXTREME), axis=1) / _WHITE
    return darkest, lightest
