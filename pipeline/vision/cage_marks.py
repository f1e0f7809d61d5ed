"""A small learned model that reads a killer's marks round the top left corner of each cell.

A crop there shows the cell's sum, if it has one, and most of the borders above it and to its left.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Points, Rgb
from pipeline.core.geometry import mesh_shape
from pipeline.vision.networks import infer, sigmoid, softmax
from pipeline.vision.sampling import halved_to_fit, in_every_cell, sample

SIDE = 48  # of a crop, in pixels
BEFORE = 0.22  # A crop begins this many cells before the corner, to show the neighbours' outlines,
WIDTH = 0.9  # and is this many cells wide, which holds the largest sum.

# What a corner may hold.
NOTHING = 0
SUM = 1
OTHER_CLUE = 2  # a number with a sign, as in KenKen

# The layout of the model's output.
KIND_LOGITS = slice(0, 3)
FIRST_DIGIT_LOGITS = slice(3, 13)
SECOND_DIGIT_LOGITS = slice(13, 24)
OUTLINE_LOGITS = slice(24, 26)  # above the cell, and to its left
OUTPUTS = 26
NO_DIGIT = 10  # the last of the second digit's classes

_STRONG_PIXELS = 40  # A crop's contrast is that which this many pixels reach.
_LEAST_CONTRAST = 12.0  # grey levels; the noise of a bare crop is not amplified beyond this
_SOFTENING = 0.5  # Ink with this share of a crop's contrast counts half, so that faint dashes show beside a bold line.
_DETAIL_WINDOW = (9, 9)  # pixels; wider than a stroke
_WORTH_A_CLOSE_LOOK = 0.1
_SHIFTS = ((0, 1), (1, -1), (-1, 0))  # pixels. With the crop itself, they meet the first layer's stride in every way.


@dataclass(frozen=True, eq=False)
class CageMarks:
    """The model's probabilities, with a row for each crop."""

    kinds: Floats  # of NOTHING, SUM and OTHER_CLUE
    sums: Floats  # a column for each number from 0 to 99, supposing that there is a sum
    outline_above: Floats
    outline_left: Floats


def cut_corners(levels: tuple[Rgb, ...], mesh: Points, spare: int = 0) -> Gray:
    """A crop for each cell of a mesh, as dark ink on light paper. Training asks for `spare` pixels on every side."""
    rows, columns = mesh_shape(mesh)
    within_cell = WIDTH * (np.arange(-spare, SIDE + spare) + 0.5) / SIDE - BEFORE
    down, across = in_every_cell(mesh, within_cell)
    colours = sample(halved_to_fit(levels, mesh, round(SIDE / WIDTH)), mesh, down, across)
    sheet = _dark_on_light(cv2.cvtColor(colours, cv2.COLOR_RGB2GRAY))
    side = len(within_cell)
    return sheet.reshape(rows, side, columns, side).swapaxes(1, 2).reshape(-1, side, side)


def _dark_on_light(gray: Gray) -> Gray:
    """Strokes are what stands out most from its surroundings."""
    detail = cv2.subtract(gray, cv2.blur(gray, _DETAIL_WINDOW), dtype=cv2.CV_32F)
    has_light_strokes = np.vdot(detail * detail, detail) > 0
    return 255 - gray if has_light_strokes else gray


def model_input(crops: Gray) -> Floats:
    """With each crop's paper at 0, and its ink positive."""
    pixels = crops.reshape(len(crops), -1)
    ordered = np.sort(pixels, axis=1, kind="stable").astype(np.float32)
    paper = ordered[:, [ordered.shape[1] // 2]]
    contrast = np.maximum(paper - ordered[:, [_STRONG_PIXELS]], _LEAST_CONTRAST)
    ink = (paper - pixels) / contrast
    softened: Floats = ink / (np.abs(ink) + _SOFTENING)
    return softened.reshape(crops.shape)


def read_marks(crops: Gray) -> CageMarks:
    """At one look, which is enough to tell whether a board has sums."""
    return _as_marks(infer("cages", model_input(crops)))


def read_marks_closely(crops: Gray) -> CageMarks:
    """Each crop that may hold a sum is read again with small shifts, which evens out slips of the model."""
    images = model_input(crops)
    logits = infer("cages", images)
    may_hold_a_sum = softmax(logits[:, KIND_LOGITS])[:, SUM] > _WORTH_A_CLOSE_LOOK
    if may_hold_a_sum.any():
        looks = [infer("cages", np.roll(images[may_hold_a_sum], shift, axis=(1, 2))) for shift in _SHIFTS]
        logits[may_hold_a_sum] = np.mean([logits[may_hold_a_sum], *looks], axis=0)
    return _as_marks(logits)


def _as_marks(logits: Floats) -> CageMarks:
    logits = logits.astype(np.float64)
    first = softmax(logits[:, FIRST_DIGIT_LOGITS])
    second = softmax(logits[:, SECOND_DIGIT_LOGITS])
    sums = (first[:, :, None] * second[:, None, :NO_DIGIT]).reshape(len(logits), -1)
    sums[:, :10] += first * second[:, [NO_DIGIT]]
    above, left = sigmoid(logits[:, OUTLINE_LOGITS]).T
    return CageMarks(softmax(logits[:, KIND_LOGITS]), sums, above, left)
