"""Comparing two crops of a cell that were not cut at quite the same place."""

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Rgb

_SHIFT_STEPS = (2, 1, 0.5, 0.25)  # pixels of a crop. A sharp symbol that is half a pixel off already matches poorly.
_AROUND = np.array([(x, y) for x in (0, -1, 1) for y in (0, -1, 1)])  # No move comes first, so it wins a tie.
_RIM = 3  # pixels at each side, which may show a neighbour
_SMOOTHING = 1.0  # pixels; it hides how each crop was resampled
# Of a symbol's contrast. The two likest symbols that we know, GNOME's flag and question mark, differ by 0.22 of it.
_SAME_SYMBOL = 0.18


def moved_into_line(crop: Rgb, other: Rgb) -> Rgb:
    """The crop at the shift that makes it most like the other, which is sought in ever finer steps."""
    shift = np.zeros(2)
    for step in _SHIFT_STEPS:
        shifts = shift + step * _AROUND
        differences = [cv2.norm(_shifted(crop, each), other) for each in shifts]
        shift = shifts[np.argmin(differences)]
    return _shifted(crop, shift)


def has_same_symbol(crop: Rgb, other: Rgb) -> bool:
    """Whether their middles differ far less than the symbol does from its ground. Blanks have none to go by."""
    middle = _smooth_middle(crop)
    difference = np.linalg.norm(middle - _smooth_middle(other))
    contrast = np.linalg.norm(middle - middle.mean(axis=(0, 1)))
    return bool(difference < _SAME_SYMBOL * contrast)


def _shifted(crop: Rgb, shift: Floats) -> Rgb:
    """Tiles repeat, so what leaves at one side comes in at the other."""
    matrix = np.column_stack([np.eye(2), shift])
    return cv2.warpAffine(crop, matrix, crop.shape[:2], flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_WRAP)


def _smooth_middle(crop: Rgb) -> Floats:
    return cv2.GaussianBlur(crop.astype(np.float32), (0, 0), _SMOOTHING)[_RIM:-_RIM, _RIM:-_RIM]
