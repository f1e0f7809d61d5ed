"""The evidence that a place on the lattice holds a tile: its artwork, and an arrow in one of its corners."""

from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Mask, Points, Rgb
from pipeline.games.beacon.finding.arrow import TEMPLATE_SIDE, TILE_SIDE, template, template_mask
from pipeline.vision.colour import hsv_mask
from pipeline.vision.crops import cut

CLEAR_ARROW = 0.73  # At a closer look, rocks and roofs stay under this response.

# Land is white paper.
_LAND_HUE = (0, 360)
_LAND_SATURATION = (0, 20)
_LAND_VALUE = (68, 100)
_INK_ON_LAND = np.ones((5, 5), np.uint8)  # The land is widened by this, to take in what is drawn on it.

_DETAIL_CONTRAST = 35  # grey levels between neighbouring pixels
_LEAST_DETAIL = 0.03  # The share of even a plain tile that is waves and birds. A blue or white table has none.
_MARGIN = 0.1  # of a place is left out at each side, where a neighbour may reach in

_SHARE_OF_SLACK = 0.8  # The closer look is a square. With this much of the slack, it covers about the same area.
_LEAST_CONTRAST = 0.4  # of its lightest pixel; with less there is no ink, and noise alone could correlate
_FARTHEST_PIXEL = 1e4  # Near the horizon, a homography gives coordinates that are too large to sample at.


class Artwork(NamedTuple):
    """Shares of each place's area, in the lattice's shape."""

    water: Floats
    drawn: Floats  # water and land, if anything is drawn on them


def measure_artwork(image: Rgb, water: Mask, mesh: Points) -> Artwork:
    """`image` is white-balanced. The mask and the mesh are in its pixels."""
    land = cv2.dilate(hsv_mask(image, _LAND_HUE, _LAND_SATURATION, _LAND_VALUE), _INK_ON_LAND)
    gray = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    gradient = cv2.morphologyEx(gray, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    detail = cv2.inRange(gradient, np.array(_DETAIL_CONTRAST), np.array(255))
    water_share, tile_share, detail_share = _shares_of_places([water, np.maximum(water, land), detail], mesh)
    has_detail = np.minimum(detail_share / _LEAST_DETAIL, 1)
    return Artwork(water_share, drawn=tile_share * has_detail)


def _shares_of_places(masks: list[Mask], mesh: Points) -> Floats:
    """How much of each place each of three masks covers, as (3, rows, columns)."""
    # Sampling repeats an image's rim beyond it. With an empty rim, what lies outside the picture is empty too.
    layers = np.pad(cv2.merge(masks), ((1, 1), (1, 1), (0, 0)))
    crops = cut((layers,), mesh + 1, margin=_MARGIN)
    shares = crops.mean(axis=(1, 2)) / 255
    by_mask: Floats = shares.T.reshape(len(masks), len(mesh) - 1, -1)
    return by_mask


def corner_responses(gray: Gray, corners: Points, wanted: Bools, slack: float) -> Floats:
    """A closer look for an arrow at each corner of the wanted places. The others get a response of 0.

    `corners` is (rows, columns, directions, 2): where in `gray` an arrow of each direction would lie.
    """
    side = TEMPLATE_SIDE + 2 * round(slack * TILE_SIDE * _SHARE_OF_SLACK)
    pixels = np.clip(corners, -_FARTHEST_PIXEL, _FARTHEST_PIXEL).round()
    responses = np.zeros(corners.shape[:3])
    for row, column in np.argwhere(wanted):
        for turns, centre in enumerate(pixels[row, column].tolist()):
            patch = cv2.getRectSubPix(gray, (side, side), centre).astype(np.float32)
            responses[row, column, turns] = _arrow_response(patch, 90 * turns)
    return responses


def _arrow_response(patch: Floats, degrees: float) -> float:
    """The best match in a patch. It ignores whatever coast or rock lies beyond the arrow's halo."""
    if np.ptp(patch) <= _LEAST_CONTRAST * patch.max():
        return 0
    response = cv2.matchTemplate(patch, template(degrees), cv2.TM_CCOEFF_NORMED, mask=template_mask(degrees))
    return float(np.nan_to_num(response, posinf=0).max())  # A flat part of the patch divides by 0.
