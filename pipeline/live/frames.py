"""A frame of video, at the sizes that following needs."""

from functools import cached_property

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Gray, Points, Rgb
from pipeline.vision.sampling import pyramid

_SMALL_SIDE_LIMIT = 480  # A frame's small copy is halved until it is shorter than this.
_SAMPLING_STEP = 16  # pixels; enough to judge the light by, and to tell most frames apart


class VideoFrame:
    """Each size is made once, when a board first asks for it."""

    def __init__(self, image: Rgb) -> None:
        self.image = image

    @cached_property
    def levels(self) -> tuple[Rgb, ...]:
        return pyramid(self.image)

    @cached_property
    def small(self) -> Gray:
        gray: Gray = cv2.cvtColor(self.levels[-1], cv2.COLOR_RGB2GRAY)
        while max(gray.shape) >= _SMALL_SIDE_LIMIT and min(gray.shape) > 1:
            gray = cv2.resize(gray, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return gray

    @property
    def brightness(self) -> float:
        """The mean level."""
        return float(self._samples.mean())

    def equals(self, other: "VideoFrame | None") -> bool:
        """A camera never repeats a frame, but a screen and a paused video do."""
        if other is None or not np.array_equal(self._samples, other._samples):
            return False
        return self.image is other.image or np.array_equal(self.image, other.image)

    @property
    def _samples(self) -> Rgb:
        return self.image[::_SAMPLING_STEP, ::_SAMPLING_STEP]


def is_inside(points: Points, picture: Rgb | Gray, margin: int = 0) -> Bools:
    """Which points lie in a picture, at least `margin` pixels from its edge."""
    height, width = picture.shape[:2]
    within = (points >= margin) & (points < (width - margin, height - margin))
    return np.asarray(within.all(axis=-1))
