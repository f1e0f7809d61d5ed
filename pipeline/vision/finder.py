"""A small learned model that draws a picture's Sudoku grids, also where print is faint, light or absent."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray
from pipeline.vision.networks import infer

PAD = 16  # The model completes a border that lies up to this far outside the picture.
STRIDE = 32  # The model's coarsest level.
_NOISE_FLOOR = 1.0  # grey levels; flat paper is not amplified beyond this


@dataclass(frozen=True, eq=False)
class GridMaps:
    """Probabilities from 0 to 255, each larger than the picture by PAD on every side."""

    lines: Gray
    box_lines: Gray
    inside: Gray


def even_contrast(gray: Gray) -> Floats:
    """The model's input: detail relative to the contrast nearby, from -1 to 1."""
    image = gray.astype(np.float32)
    detail = image - cv2.blur(image, (13, 13))
    spread = cv2.blur(np.abs(detail), (41, 41)) + _NOISE_FLOOR
    evened: Floats = detail / (np.abs(detail) + 1.5 * spread)
    return evened


def find_grids(gray: Gray, known: Floats | None = None) -> GridMaps:
    """`known` is false where `gray` shows nothing of the picture."""
    height, width = (side + 2 * PAD for side in gray.shape)
    evened = even_contrast(gray) if known is None else even_contrast(gray) * known
    padded = np.pad(evened, ((PAD, PAD + -height % STRIDE), (PAD, PAD + -width % STRIDE)))
    halves = (255 * infer("finder", padded[None])[0]).astype(np.uint8)
    return GridMaps(*(cv2.resize(half, None, fx=2, fy=2)[:height, :width] for half in halves))
