"""Marks on a tile that its print can't explain, though they have its colours.

Every shape in the print has a thin black outline. So a sharp edge without one is that of a note, a sticker or a
stick, and red without one is a crumb or a thread. The only solid dark shape on open water is a buoy, whose red a small
or compressed photo can lose.
"""

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Gray, Ints, Mask, Rgb
from pipeline.games.beacon.rules import LIGHTHOUSE, PLAIN

# Lengths and areas are in the pixels of a tile's crop, which is 96 wide.
_RIM = 8  # The table or a neighbour may reach this far in,
_CORNER = 20  # and an arrow this far.
_OVER_A_LINE = np.ones((7, 7), np.uint8)
_WIDER_THAN_LINES = 9
_LINE_CONTRAST = 0.15  # of the light

_LEAST_STEP = 0.03  # of the light, within 2 pixels
_NOISE = 3  # grey levels
_LEAST_SHARPNESS = 0.7  # that step, as a share of the one within 8 pixels. A shadow's edge is softer.
_SHORTEST_EDGE = 7  # in width and height together
_MOST_BARE_EDGE = 20
_FAINTEST_MARK = 0.06  # of the light
_WIDEST_BLANK = 54  # Between its waves, open water has up to 44.

_AROUND_A_BUOY = 31
_DARK = 0.75  # of the blue around it
_THINNEST_SOLID = np.ones((5, 5), np.uint8)
_LARGEST_DARK = 45  # Birds that cross make a solid patch too.
_MOST_RED_IN_WATER = 0.9  # of its blue
_LEAST_WATER_AROUND = 0.6

_MOST_BARE_RED = 0.75  # of a tile's red
_INK = 0.62  # of the light on both sides of it, in every channel. Red that blends into blue is lighter.


def has_odd_marks(crop: Rgb, red: Mask, kind: str) -> bool:
    """`crop` is white-balanced, `red` is its mask of that colour, and `kind` is what that much red makes it."""
    if kind != LIGHTHOUSE and _widest_blank(crop) > _WIDEST_BLANK:  # A cover could only hide a richer kind.
        return True
    if kind == PLAIN:
        return _bare_edges(crop) > _MOST_BARE_EDGE or _largest_dark_shape(crop) > _LARGEST_DARK
    return _share_without_ink(crop, red) > _MOST_BARE_RED


def _bare_edges(crop: Rgb) -> int:
    """The length of the sharp edges between two areas that no line runs along."""
    areas = cv2.medianBlur(crop, _WIDER_THAN_LINES)
    step = _range_within(areas, 3)
    is_strong = step > _LEAST_STEP * _largest_channel(areas) + _NOISE
    is_sharp = step > _LEAST_SHARPNESS * _range_within(areas, 9)

    # A line is darker or lighter than the areas on both sides of it, which a blend of them is not.
    gray = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY)
    gray_areas = cv2.cvtColor(areas, cv2.COLOR_RGB2GRAY)
    darker = gray < (1 - _LINE_CONTRAST) * cv2.erode(gray_areas, _OVER_A_LINE)
    lighter = (1 - _LINE_CONTRAST) * gray > cv2.dilate(gray_areas, _OVER_A_LINE)
    pieces = _pieces(is_strong & is_sharp & ~_near(darker | lighter | _ink(areas)))
    lengths = pieces[:, cv2.CC_STAT_WIDTH] + pieces[:, cv2.CC_STAT_HEIGHT]
    return int(lengths[lengths > _SHORTEST_EDGE].sum())


def _widest_blank(crop: Rgb) -> float:
    """The diameter of the largest disc with no wave or other mark in it."""
    gray = cv2.cvtColor(crop, cv2.COLOR_RGB2GRAY)
    is_blank = cv2.morphologyEx(gray, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) < _FAINTEST_MARK * gray
    return 2 * float(cv2.distanceTransform(np.pad(is_blank, 1).astype(np.uint8), cv2.DIST_L2, 5).max())


def _largest_dark_shape(crop: Rgb) -> int:
    """The area of the largest one on open water."""
    blue = cv2.GaussianBlur(crop[..., 2], (0, 0), 1)
    dark = blue < _DARK * cv2.medianBlur(blue, _AROUND_A_BUOY).astype(np.float32)
    solid = cv2.morphologyEx(dark.astype(np.uint8), cv2.MORPH_OPEN, _THINNEST_SOLID) > 0
    water = (crop[..., 0] < _MOST_RED_IN_WATER * crop[..., 2]).astype(np.float32)
    solid &= cv2.blur(water, (_AROUND_A_BUOY, _AROUND_A_BUOY)) > _LEAST_WATER_AROUND
    corners = np.r_[:_CORNER, -_CORNER:0]
    solid[np.ix_(corners, corners)] = False
    return int(_pieces(solid)[:, cv2.CC_STAT_AREA].max(initial=0))


def _share_without_ink(crop: Rgb, red: Mask) -> float:
    return float(1 - _near(_ink(crop))[red > 0].mean())


def _ink(image: Rgb) -> Bools:
    light = _largest_channel(image)
    return light < _INK * cv2.morphologyEx(light, cv2.MORPH_CLOSE, _OVER_A_LINE).astype(np.float32)


def _near(mask: Bools) -> Bools:
    return cv2.dilate(mask.astype(np.uint8), _OVER_A_LINE) > 0


def _range_within(image: Rgb, side: int) -> Gray:
    return _largest_channel(cv2.morphologyEx(image, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8)))


def _largest_channel(image: Rgb) -> Gray:
    red, green, blue = cv2.split(image)
    return cv2.max(cv2.max(red, green), blue)


def _pieces(mask: Bools) -> Ints:
    """OpenCV's statistics of each connected piece within the rim."""
    _, _, stats, _ = cv2.connectedComponentsWithStats(mask[_RIM:-_RIM, _RIM:-_RIM].astype(np.uint8))
    return stats[1:]
