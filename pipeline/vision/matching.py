"""Peaks in the response maps of template matching."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Ints, Points
from pipeline.core.geometry import UNIT_SQUARE


@dataclass(frozen=True, eq=False)
class Peaks:
    """The strongest first."""

    places: Points
    kinds: Ints  # which map each is from
    scores: Floats


def find_peaks(maps: Floats, threshold: float, radius: int, most: int) -> Peaks:
    """The responses above a threshold that no other beats within a radius, in any of the maps."""
    best = maps.max(axis=0)
    ys, xs = np.nonzero((best >= threshold) & (best >= cv2.dilate(best, np.ones((2 * radius + 1,) * 2, np.uint8))))
    order = np.argsort(-best[ys, xs], kind="stable")[:most]
    ys, xs = ys[order], xs[order]
    return Peaks(np.column_stack([xs, ys]).astype(float), maps[:, ys, xs].argmax(axis=0), best[ys, xs])


def response_image(response: Floats, threshold: float) -> Gray:
    """A map in which what passes the threshold is bright, and the rest is dim."""
    shown = np.clip(response, 0, 1) * np.where(response >= threshold, np.float32(255), np.float32(130))
    image: Gray = shown.astype(np.uint8)
    return image


def squares(places: Points, side: float) -> Points:
    """A square around each place."""
    quads: Points = places.reshape(-1, 1, 2) + (UNIT_SQUARE - 0.5) * side
    return quads
