"""A small learned model that marks what lies on a printed grid or washes it out: a finger, a pen, a note, glare.

It sees the whole board, straightened, since a cover shows most clearly by the lines that it breaks.
"""

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Points, Rgb
from pipeline.vision.networks import infer
from pipeline.vision.sampling import halved_to_fit, sample

PITCH = 16  # pixels for a cell in the model's input
RIM = 0.5  # cells around the board that it sees too
PARTS = 4  # Its output has this many values along a cell.

_NEAR = 0.25  # cells from the rim's outer edge. A picture that ends further out shows enough of a cover.
_DARKEST_PAPER = 40.0  # Keeps ratios to a black background finite.
_MOST_DEVIATION = 1.5  # from the paper's colour, as a share of its brightness
_DETAIL_WINDOW = 9  # pixels
_CONTRAST_WINDOW = 33
_NOISE_FLOOR = 1.5  # grey levels; flat paper is not amplified beyond this


def straighten(levels: tuple[Rgb, ...], mesh: Points, pitch: int = PITCH) -> Rgb:
    """A board and its rim, with square cells."""
    rows, columns = (positions(nodes - 1, pitch) for nodes in mesh.shape[:2])
    return sample(halved_to_fit(levels, mesh, pitch), mesh, rows, columns)


def positions(cells: int, pitch: int) -> Floats:
    """Where each pixel along a straightened board lies, in cells."""
    return (np.arange(round((cells + 2 * RIM) * pitch)) + 0.5) / pitch - RIM


def model_input(board: Rgb, known: Bools) -> Floats:
    """Five planes: the colour against the board's usual one, the detail, and the brightness, which shows glare.

    `known` is false for what lies outside the picture. That is shown as bare paper.
    """
    sparse = board[::5, ::5][known[::5, ::5]]
    paper = np.median(sparse, axis=0) if len(sparse) else np.zeros(3)
    image = board.astype(np.float32)
    if not known.all():
        image[~known] = paper
    gray = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)

    brightness = float(paper.mean()) + _DARKEST_PAPER
    colours = [(plane - level) / brightness for plane, level in zip(cv2.split(image), paper.tolist(), strict=True)]
    detail = gray - cv2.blur(gray, (_DETAIL_WINDOW, _DETAIL_WINDOW))
    contrast = cv2.blur(np.abs(detail), (_CONTRAST_WINDOW, _CONTRAST_WINDOW)) + _NOISE_FLOOR
    planes = np.stack([*colours, detail / (np.abs(detail) + contrast), gray / 255])
    return np.clip(planes, -_MOST_DEVIATION, _MOST_DEVIATION, out=planes)


def find_covers(board: Rgb, known: Bools) -> Floats:
    """The chance that each part of a straightened board is hidden, with PARTS values along each cell and no rim."""
    inputs = [model_input(board, known)]
    near = round(_NEAR * PITCH)
    if not known[near:-near, near:-near].all():
        # Cut short by the picture's edge, a finger looks like a mark in a cell. In `board` it runs on beyond the edge.
        inputs.append(model_input(board, np.ones_like(known)))
    chances: Floats = np.max([infer("covers", planes[None])[0, 0] for planes in inputs], axis=0)
    rim = round(RIM * PARTS)
    return chances[rim:-rim, rim:-rim]
