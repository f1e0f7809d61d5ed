"""Blots: patches of solid ink in which a symbol could be hidden. The model of covers takes most for mere stains."""

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Rgb
from pipeline.vision.crops import SIDE

_WIDER_THAN_A_STROKE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (11, 11))
_MIDDLE = slice(12, SIDE - 12)  # where a blot that hides a symbol has its centre
_INSIDE = slice(6, SIDE - 6, 4)  # enough of a crop to show its paper
_START = slice(2, 6)  # of a row or a column, within the grid's lines
_END = slice(SIDE - 6, SIDE - 2)
_CORNERS = (_START, _START), (_START, _END), (_END, _END), (_END, _START)  # clockwise
_RIM_RADIUS = 13  # pixels
_FROM_THE_CENTRE = np.hypot(*(np.indices((SIDE, SIDE)) - (SIDE - 1) / 2))
_RIM = _FROM_THE_CENTRE.round() == _RIM_RADIUS
_DARKEST_PAPER = 20.0  # Without it, the faint shades of a dark theme would be large ratios.


def blot_darkness(crops: Rgb) -> Floats:
    """How much darker than its paper each crop's darkest solid patch is: 0 for not at all, and near 1 for black."""
    grey = cv2.cvtColor(crops.reshape(-1, SIDE, 3), cv2.COLOR_RGB2GRAY)
    without_strokes = cv2.dilate(grey, _WIDER_THAN_A_STROKE).reshape(-1, SIDE, SIDE)
    patch = without_strokes[:, _MIDDLE, _MIDDLE].min(axis=(1, 2))
    each_crop = grey.reshape(-1, SIDE, SIDE)
    usual_paper = np.median(each_crop[:, _INSIDE, _INSIDE])
    paper = np.minimum(_paper_level(each_crop), usual_paper)  # In a dark theme, notes or gaps lighten the corners.
    paper = np.minimum(paper, each_crop[:, _RIM].max(axis=1))  # An app's disc fills its cell up to the rim.
    darkness: Floats = (paper - patch) / (paper + _DARKEST_PAPER)
    return darkness


def _paper_level(crops: Gray) -> Floats:
    """That of each crop's darkest side. A shadow over the middle darkens both ends of a side, and a blot does not."""
    corners = np.array([crops[:, rows, columns].mean(axis=(1, 2)) for rows, columns in _CORNERS])
    sides = np.maximum(corners, np.roll(corners, 1, axis=0))
    level: Floats = sides.min(axis=0)
    return level
