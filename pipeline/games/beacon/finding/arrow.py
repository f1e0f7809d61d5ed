"""The arrow that every tile has in one corner: its shape, its place, and templates to match it with."""

from functools import cache

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Points

# An arrowhead with a notched tail that points up, around its centre of mass, in units of its height.
ARROW = np.array([(0, -0.6), (0.39, 0.4), (0, 0.22), (-0.39, 0.4)])
HALO = 0.2  # the width of its white border, in the same units
ARROW_SHARE = 0.088  # its height, as a share of a tile's side

DIRECTIONS = ("up", "right", "down", "left")  # A direction's index is its count of quarter turns clockwise.
# Where the arrow lies from its tile's centre, in tiles, for each direction.
ARROW_PLACES = 0.378 * np.array([(1, -1), (1, 1), (-1, 1), (-1, -1)])

# Sizes for matching, in pixels.
HEIGHT = 10
TILE_SIDE = HEIGHT / ARROW_SHARE  # about 114
TEMPLATE_SIDE = 15  # It holds the arrow and its halo at any angle.

_OVERSAMPLING = 8  # A template is drawn this much larger and then shrunk, for smooth edges.
_HALO_LEVEL = 0.7  # above the template's ground, which is 0
_INK_DEPTH = 2.0  # below the halo
_BLUR_SIGMA = 0.5  # pixels; a photo is never quite sharp
_CLEAR_OF_GROUND = 0.3  # A pixel this far from the ground's level is part of the arrow or its halo.


def outline(degrees: float, height: float) -> Points:
    """The arrow's corners around its centre, turned clockwise."""
    rotation = cv2.getRotationMatrix2D((0, 0), -degrees, height)[:, :2]
    corners: Points = ARROW @ rotation.T
    return corners


@cache
def template(degrees: float) -> Floats:
    """The arrow turned clockwise, dark on light, fading to nothing beyond its halo."""
    side = TEMPLATE_SIDE * _OVERSAMPLING
    corners = outline(degrees, HEIGHT * _OVERSAMPLING) + side / 2
    ink = cv2.fillPoly(np.zeros((side, side), np.uint8), [corners.astype(np.int32)], 1)
    diameter = int(2 * HALO * HEIGHT * _OVERSAMPLING)
    with_halo = cv2.dilate(ink, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (diameter, diameter)))
    large = _HALO_LEVEL * with_halo - _INK_DEPTH * ink
    small = cv2.resize(large, (TEMPLATE_SIDE, TEMPLATE_SIDE), interpolation=cv2.INTER_AREA)
    return cv2.GaussianBlur(small.astype(np.float32), (3, 3), _BLUR_SIGMA)


@cache
def template_mask(degrees: float) -> Floats:
    """1 on the template's arrow and halo, and 0 beyond."""
    drawn = np.abs(template(degrees)) > _CLEAR_OF_GROUND
    # Between ink and halo the template passes through the ground's level, which leaves a thin gap to close.
    return cv2.morphologyEx(drawn.astype(np.float32), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
