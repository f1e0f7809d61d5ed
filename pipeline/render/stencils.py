"""Signs that are drawn once on a square stencil, and painted into any cell in that cell's perspective.

A stencil's pixels say how much of the paint gets through, from 0 to 255.
"""

from functools import cache, lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Colour, Gray, Image, Points, Rgb
from pipeline.core.geometry import UNIT_SQUARE, homography, transform
from pipeline.render.hatching import STROKES

_SIDE = 64  # pixels
_BORDER = 4  # pixels: a border's thickness, and its distance from the edge
_HATCHING_WIDTH = 2
_TINT = 45
_WIDEST_TEXT = 1.5  # times its height. Wider text is made smaller.
_STENCILS_KEPT = 512  # enough for a 25x25's symbols in every slot, and Minesweeper's odds

# Text is drafted large, and then reduced. These are the draft's pixels.
_DRAFT_HEIGHT = 200
_DRAFT_MARGIN = 20
_DRAFT_CHARACTER_WIDTH = 100
_DRAFT_BASELINE = 140
_DRAFT_FONT_SIZE = 110
_DRAFT_FONT_WEIGHT = 500
_DRAFT_DIGIT_HEIGHT = 82  # in that font
_DRAFT_BLUR = (3, 3)  # Without it, the reduced edges would be jagged.
_DRAFT_STROKE_WIDTH = 16
_DRAFT_STROKES = {  # for signs that OpenCV's font lacks
    "✓": [[(25, 105), (55, 135), (110, 65)]],
    "✗": [[(30, 65), (100, 135)], [(100, 65), (30, 135)]],
}


class Slot(NamedTuple):
    """Where text goes in a cell: its centre and the height of a digit, as shares of the cell's side."""

    x: float
    y: float
    height: float


@lru_cache(maxsize=_STENCILS_KEPT)
def text_stencil(text: str, slot: Slot, side: int = _SIDE) -> Gray:
    draft = _draft(text)
    left, top, width, height = cv2.boundingRect(draft)
    scale_for_height = slot.height / _DRAFT_DIGIT_HEIGHT
    scale_for_width = _WIDEST_TEXT * slot.height / max(width, 1)
    scale = side * min(scale_for_height, scale_for_width)
    shift_x = slot.x * side - scale * (left + width / 2)
    shift_y = slot.y * side - scale * (top + height / 2)
    matrix = np.array([[scale, 0, shift_x], [0, scale, shift_y]])
    return cv2.warpAffine(cv2.blur(draft, _DRAFT_BLUR), matrix, (side, side))


def _draft(text: str) -> Gray:
    width = _DRAFT_CHARACTER_WIDTH * len(text) + 2 * _DRAFT_MARGIN
    draft = np.zeros((_DRAFT_HEIGHT, width), np.uint8)
    if text in _DRAFT_STROKES:
        strokes = [np.array(stroke) for stroke in _DRAFT_STROKES[text]]
        cv2.polylines(draft, strokes, isClosed=False, color=255, thickness=_DRAFT_STROKE_WIDTH)
    else:
        origin = (_DRAFT_MARGIN, _DRAFT_BASELINE)
        cv2.putText(draft, text, origin, 255, cv2.FontFace("sans"), _DRAFT_FONT_SIZE, _DRAFT_FONT_WEIGHT)
    return draft


@cache
def hatching_stencil() -> Gray:
    ends = (STROKES * (_SIDE - 1)).astype(np.int32)
    return cv2.polylines(np.zeros((_SIDE, _SIDE), np.uint8), list(ends), False, 255, _HATCHING_WIDTH, cv2.LINE_AA)


@cache
def tint_stencil() -> Gray:
    return np.full((_SIDE, _SIDE), _TINT, np.uint8)


@cache
def border_stencil() -> Gray:
    stencil = np.zeros((_SIDE, _SIDE), np.uint8)
    far = _SIDE - 1 - _BORDER
    return cv2.rectangle(stencil, (_BORDER, _BORDER), (far, far), color=255, thickness=_BORDER)


def paint(canvas: Rgb, stencil: Gray, outline: Points, colour: Colour) -> None:
    """Paint through a stencil that is laid on a cell's outline."""
    if laid := lay_on(canvas, stencil, stencil, outline):
        region, opacity = laid
        paper = cv2.multiply(region, cv2.merge([255 - opacity] * 3), scale=1 / 255)
        ink = cv2.merge([cv2.convertScaleAbs(opacity, alpha=level / 255) for level in colour])
        region[:] = cv2.add(paper, ink)


def lay_on(canvas: Rgb, square: Image, stencil: Gray, outline: Points) -> tuple[Rgb, Image] | None:
    """A part of the canvas, and a square image warped to it so as to lie on a cell's outline. None if it is outside.

    For speed, it is only the part in which the square's stencil has its sign.
    """
    to_canvas = homography(UNIT_SQUARE * len(square) - 0.5, outline)
    canvas_height, canvas_width = canvas.shape[:2]
    sign_corners = transform(to_canvas, _around_sign(stencil))
    sign_corners = np.clip(sign_corners, 0, (canvas_width, canvas_height))
    left, top, width, height = cv2.boundingRect(sign_corners.astype(np.float32))
    region = canvas[top : top + height, left : left + width]
    if not region.size:
        return None
    canvas_to_region = np.array([[1, 0, -left], [0, 1, -top], [0, 0, 1]])
    return region, cv2.warpPerspective(square, canvas_to_region @ to_canvas, (region.shape[1], region.shape[0]))


def _around_sign(stencil: Gray) -> Points:
    """The corners of a rectangle through the nearest empty pixels on every side."""
    left, top, width, height = cv2.boundingRect(stencil)
    return UNIT_SQUARE * (width + 1, height + 1) + (left - 1, top - 1)
