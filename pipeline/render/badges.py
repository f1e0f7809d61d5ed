"""Painting an answer as a badge, which shows on a picture of any colour."""

import math
from functools import lru_cache

import cv2
import numpy as np

from pipeline.core.arrays import Gray, Image, Points, Rgb
from pipeline.core.faces import Badge
from pipeline.render.stencils import Slot, lay_on, text_stencil

_DRAFT_SIDE = 256  # pixels. A badge is drawn at this size, and reduced to about that of its cell.
_LEAST_SIDE = 16
_SPRITES_KEPT = 256  # enough for every percentage at two sizes

# In sides of a cell.
_MIDDLE = Slot(x=0.5, y=0.5, height=0.74)
_CORNER = Slot(x=0.76, y=0.76, height=0.36)  # in a cell that holds something
# In heights of a badge.
_RIM = 0.07
_TEXT_ON_PLATE = 0.44
_BARE_TEXT = 0.72
_SQUARE_PLATE = 0.92  # A square looks larger than a disc of its width.


def paint_badge(canvas: Rgb, text: str, badge: Badge, outline: Points, in_corner: bool) -> None:
    cell_side = max(math.dist(outline[0], outline[1]), _LEAST_SIDE)
    side = min(2 ** math.ceil(math.log2(cell_side)), _DRAFT_SIDE)
    sprite, opacity = _sprite(text, badge, _CORNER if in_corner else _MIDDLE, side)
    if laid := lay_on(canvas, sprite, opacity, outline):
        region, warped = laid
        paper = cv2.multiply(region, cv2.merge([255 - warped[..., 3]] * 3), scale=1 / 255)
        region[:] = cv2.add(paper, warped[..., :3])


@lru_cache(maxsize=_SPRITES_KEPT)
def _sprite(text: str, badge: Badge, slot: Slot, side: int) -> tuple[Image, Gray]:
    """RGBA that is already multiplied by its opacity, and that opacity alone."""
    text_height = slot.height * (_TEXT_ON_PLATE if badge.plate else _BARE_TEXT)
    letters = text_stencil(text, slot._replace(height=text_height), _DRAFT_SIDE)
    body = _plate(badge, slot) if badge.plate else letters
    rim = 2 * round(_RIM * slot.height * _DRAFT_SIDE) + 1
    opacity = cv2.dilate(body, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (rim, rim)))
    coloured = cv2.subtract(body, letters) if badge.plate else letters
    white = cv2.subtract(opacity, coloured)
    channels = [cv2.addWeighted(white, 1, coloured, level / 255, 0) for level in badge.colour]
    sprite = cv2.resize(cv2.merge([*channels, opacity]), (side, side), interpolation=cv2.INTER_AREA)
    return sprite, np.ascontiguousarray(sprite[..., 3])


def _plate(badge: Badge, slot: Slot) -> Gray:
    plate = np.zeros((_DRAFT_SIDE, _DRAFT_SIDE), np.uint8)
    x, y = round(slot.x * _DRAFT_SIDE), round(slot.y * _DRAFT_SIDE)
    radius = round(slot.height * _DRAFT_SIDE / 2)
    if badge.plate == "disc":
        return cv2.circle(plate, (x, y), radius, 255, cv2.FILLED, cv2.LINE_AA)
    half = round(_SQUARE_PLATE * radius)
    return cv2.rectangle(plate, (x - half, y - half), (x + half, y + half), 255, cv2.FILLED)
