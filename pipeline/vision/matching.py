"""Peaks in the response maps of template matching, and how to show them."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Ints, Points
from pipeline.core.geometry import UNIT_SQUARE

# The grey level at which a full response is shown.
_BRIGHT = np.float32(255)
_DIM = np.float32(130)


@dataclass(frozen=True, eq=False)
class Peaks:
    """Where templates match, the strongest first."""

    places: Points
    kinds: Ints  # which map each is from
    scores: Floats

    def __len__(self) -> int:
        return len(self.scores)


def find_peaks(maps: Floats, threshold: float, radius: int, most: int) -> Peaks:
    """The responses above a threshold that no other beats within a radius, in any of the maps."""
    best = maps.max(axis=0)
    side = 2 * radius + 1
    best_nearby = cv2.dilate(best, np.ones((side, side), np.uint8))
    ys, xs = np.nonzero((best >= threshold) & (best >= best_nearby))
    strongest = np.argsort(-best[ys, xs], kind="stable")[:most]
    ys = ys[strongest]
    xs = xs[strongest]
    return Peaks(
        places=np.column_stack([xs, ys]).astype(float),
        kinds=maps[:, ys, xs].argmax(axis=0),
        scores=best[ys, xs],
    )


def response_image(response: Floats, threshold: float) -> Gray:
    """A map in which what passes the threshold is bright, and the rest is dim."""
    shown = np.clip(response, 0, 1) * np.where(response >= threshold, _BRIGHT, _DIM)
    image: Gray = shown.astype(np.uint8)
    return image


def squares(places: Points, side: float) -> Points:
    """A square around each place."""
    quads: Points = places.reshape(-1, 1, 2) + (UNIT_SQUARE - 0.5) * side
    return quads
