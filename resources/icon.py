"""The application's icon: a magnifying glass over a grid."""

import cv2
import numpy as np

from models.training.generator.fonts import BUILT_IN, glyph
from models.training.generator.paint import stamp
from pipeline.core.arrays import Image

_SIDE = 128
_DRAWN_SIDE = 512  # It is drawn large and scaled down, for smooth edges.
_LINE_PLACES = (180, 332)
_LINE_START = 60
_LINE_END = _DRAWN_SIDE - _LINE_START
_LENS_MIDDLE = (236, 236)

_NAVY = (28, 60, 110, 255)
_LIGHT_BLUE = (120, 160, 215, 255)
_AMBER = (255, 190, 60, 255)
_WHITE = (255, 255, 255, 255)
_GREEN = (17, 120, 60, 255)


def icon() -> Image:
    """With a fourth channel, for its opacity."""
    canvas = np.zeros((_DRAWN_SIDE, _DRAWN_SIDE, 4), np.uint8)
    _draw_grid(canvas)
    _draw_magnifying_glass(canvas)
    return cv2.resize(canvas, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)


def _draw_grid(canvas: Image) -> None:
    top_left = (90, 90)
    bottom_right = (422, 422)
    cv2.rectangle(canvas, top_left, bottom_right, _NAVY, cv2.FILLED)
    cv2.rectangle(canvas, top_left, bottom_right, _NAVY, thickness=130, lineType=cv2.LINE_AA)  # rounds the corners
    for place in _LINE_PLACES:
        cv2.line(canvas, (place, _LINE_START), (place, _LINE_END), _LIGHT_BLUE, thickness=14, lineType=cv2.LINE_AA)
        cv2.line(canvas, (_LINE_START, place), (_LINE_END, place), _LIGHT_BLUE, thickness=14, lineType=cv2.LINE_AA)


def _draw_magnifying_glass(canvas: Image) -> None:
    cv2.line(canvas, (320, 320), (430, 430), _AMBER, thickness=52, lineType=cv2.LINE_AA)  # the handle
    cv2.circle(canvas, _LENS_MIDDLE, radius=140, color=_AMBER, thickness=cv2.FILLED, lineType=cv2.LINE_AA)
    cv2.circle(canvas, _LENS_MIDDLE, radius=112, color=_WHITE, thickness=cv2.FILLED, lineType=cv2.LINE_AA)
    bold_nine = cv2.dilate(glyph(BUILT_IN, "9"), np.ones((3, 3)))
    stamp(canvas, bold_nine, _LENS_MIDDLE, height=130, colour=_GREEN)
