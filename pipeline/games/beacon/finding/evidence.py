"""The evidence that a place on the lattice holds a tile: its water, and an arrow in one of its corners."""

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Mask, Points
from pipeline.games.beacon.finding.arrow import TEMPLATE_SIDE, TILE_SIDE, template, template_mask
from pipeline.vision.crops import cut

CLEAR_ARROW = 0.73  # At a closer look, rocks and roofs stay under this response.

_MARGIN = 0.1  # of a place is left out at each side, where a neighbour may reach in

_SHARE_OF_SLACK = 0.8  # The closer look is a square. With this much of the slack, it covers about the same area.
_LEAST_CONTRAST = 0.4  # of its lightest pixel; with less there is no ink, and noise alone could correlate
_FARTHEST_PIXEL = 1e4  # Near the horizon, a homography gives coordinates that are too large to sample at.


def water_shares(water: Mask, mesh: Points) -> Floats:
    """How much of each place is water. The mesh is in the mask's pixels."""
    # Sampling repeats an image's rim beyond it. With an empty rim, what lies outside the picture is empty too.
    layers = cv2.cvtColor(np.pad(water, 1), cv2.COLOR_GRAY2RGB)
    crops = cut((layers,), mesh + 1, margin=_MARGIN)
    shares: Floats = crops[..., 0].mean(axis=(1, 2)) / 255
    return shares.reshape(len(mesh) - 1, -1)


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
