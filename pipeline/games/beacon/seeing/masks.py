"""Working on masks of the straightened table. Widths are in tiles."""

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Gray, Ints

PITCH = 48  # pixels for a tile


def of_pieces(chosen: Bools, labels: Ints) -> Bools:
    """The pixels of some of a mask's connected pieces."""
    return np.take(chosen, labels)


def _pixels_across(width: float) -> int:
    """The nearest odd number, so that a kernel has a middle."""
    return 2 * int(width * PITCH / 2) + 1


def square(width: float) -> Gray:
    return np.ones((_pixels_across(width),) * 2, np.uint8)


def widened(mask: Bools) -> Bools:
    """By one pixel."""
    return cv2.dilate(mask.astype(np.uint8), np.ones((3, 3), np.uint8)) > 0


def opened(mask: Bools, width: float) -> Bools:
    """Without the parts that are thinner than this."""
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (_pixels_across(width),) * 2)
    return cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, disc) > 0


def wider_than(mask: Bools, width: float) -> Bools:
    """The parts of a mask that a disc of this width can reach within it. For a large disc, distances are quickest."""
    radius = width * PITCH / 2
    centres = cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 3) > radius
    return cv2.distanceTransform((~centres).astype(np.uint8), cv2.DIST_L2, 3) <= radius
