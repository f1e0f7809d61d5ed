"""The players' wooden ships."""

import cv2
import numpy as np

from models.training.generator.paint import Colour
from models.training.generator.things import Size, Thing
from pipeline.core.arrays import Points

PAINTS = {"red": (200, 40, 35), "yellow": (240, 200, 40), "blue": (25, 60, 150), "white": (235, 235, 230)}

_HULL = np.array([(-0.25, -0.09), (0.12, -0.09), (0.27, 0), (0.12, 0.09), (-0.25, 0.09)])  # in tiles


def ship(size: Size, spot: Points, pitch: float, paint: Colour, rng: np.random.Generator) -> Thing:
    """Seen from above, at any angle."""
    rotation = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), pitch)[:, :2]
    hull = (spot + _HULL @ rotation.T).round().astype(np.int32)
    shape = cv2.fillPoly(np.zeros(size[::-1], np.uint8), [hull], 255, cv2.LINE_AA)
    return Thing(shape, np.full((*shape.shape, 3), paint, np.uint8))
