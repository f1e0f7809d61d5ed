"""A small learned model that draws a picture's Sudoku grids, also where print is faint, light or absent."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray
from pipeline.vision.networks import infer

PAD = 16  # The model completes a border that lies up to this far outside the picture.
STRIDE = 32  # The model's coarsest level. Its input's sides are multiples of this.

# The model was trained on input made with these.
_DETAIL_WINDOW = (13, 13)  # pixels; several lines thick
_CONTRAST_WINDOW = (41, 41)  # pixels; about a cell
_NOISE_FLOOR = 1.0  # grey levels; flat paper is not amplified beyond this
_HALF_RESPONSE = 1.5  # Detail of this many times the contrast nearby becomes one half.


@dataclass(frozen=True, eq=False)
class GridMaps:
    """Probabilities from 0 to 255, each larger than the picture by PAD on every side."""

    lines: Gray
    box_lines: Gray
    inside: Gray  # of a board


def even_contrast(gray: Gray) -> Floats:
    """The model's input: detail relative to the contrast nearby, from -1 to 1."""
    image = gray.astype(np.float32)
    detail = image - cv2.blur(image, _DETAIL_WINDOW)
    contrast = cv2.blur(np.abs(detail), _CONTRAST_WINDOW) + _NOISE_FLOOR
    evened: Floats = detail / (np.abs(detail) + _HALF_RESPONSE * contrast)
    return evened


def find_grids(gray: Gray, known: Bools | None = None) -> GridMaps:
    """Run the model. `known` is false where `gray` shows nothing of the picture."""
    evened = even_contrast(gray)
    if known is not None:
        evened[~known] = 0
    height = gray.shape[0] + 2 * PAD
    width = gray.shape[1] + 2 * PAD
    extra_rows = -height % STRIDE
    extra_columns = -width % STRIDE
    padded = np.pad(evened, ((PAD, PAD + extra_rows), (PAD, PAD + extra_columns)))
    half_sized = (255 * infer("finder", padded[None])[0]).astype(np.uint8)
    lines, box_lines, inside = (cv2.resize(image, None, fx=2, fy=2)[:height, :width] for image in half_sized)
    return GridMaps(lines, box_lines, inside)
