"""Which mix of red, green and blue to read as grey. Red print on green has no contrast in the usual one."""

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Rgb

GREY = "grey"
STRONGEST = "strongest"
_FIXED = {GREY: (0.299, 0.587, 0.114), "red": (1, 0, 0), "green": (0, 1, 0), "blue": (0, 0, 1)}
CHANNELS = (*_FIXED, STRONGEST)

_SAMPLED_LINES = 48  # each way; their steps from pixel to pixel are enough to show a picture's colours


def colour_steps(image: Rgb) -> Floats:
    """The covariance of the changes in colour between nearby pixels."""
    rows = image[:: max(image.shape[0] // _SAMPLED_LINES, 1)]
    columns = image[:, :: max(image.shape[1] // _SAMPLED_LINES, 1)].swapaxes(0, 1)
    steps = [np.diff(lines[:, ::2].astype(np.float32), axis=1).reshape(-1, 3) for lines in (rows, columns)]
    every = np.vstack([*steps, np.zeros((1, 3), np.float32)])
    covariance: Floats = every.T @ every / len(every)
    return covariance


def weights_of(channel: str, steps: Floats) -> Floats:
    """Of red, green and blue. Their sizes sum to 1. The strongest mix is the one in which the steps are largest."""
    if channel in _FIXED:
        return np.array(_FIXED[channel], np.float64)
    direction = np.linalg.eigh(steps).eigenvectors[:, -1]
    weights: Floats = direction / np.abs(direction).sum()
    return weights if weights @ _FIXED[GREY] >= 0 else -weights


def gain_over_grey(steps: Floats) -> float:
    """How many times the contrast of the usual grey the strongest mix has."""
    strongest, grey = (weights @ steps @ weights for weights in (weights_of(STRONGEST, steps), weights_of(GREY, steps)))
    return float(np.sqrt((strongest + 1) / (grey + 1)))


def mixed(image: Rgb, weights: Floats) -> Gray:
    """A channel with a negative weight is inverted, so that the result stays within range."""
    offset = -255 * weights[weights < 0].sum()
    return cv2.transform(image, np.array([[*weights, offset]]))
