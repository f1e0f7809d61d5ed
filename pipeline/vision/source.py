"""The source stage, which every game starts with."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Image, Points, Rgb
from pipeline.core.geometry import ImageFrame, scaling
from pipeline.core.parameters import choice, slider
from pipeline.core.stage import Stage
from pipeline.core.views import ImageView, View
from pipeline.vision.colour import mixed
from pipeline.vision.sampling import gray_at, pyramid, rectify

WORKING_SIZE = 640  # The long side of the picture in which boards are looked for.


@dataclass(frozen=True, eq=False)
class Source:
    """The picture at the sizes that the stages need."""

    levels: tuple[Rgb, ...]  # the picture, then halved again and again
    gray: Gray  # at the working size
    weights: Floats | None = None  # of red, green and blue in its grey, if they are not the usual ones

    @property
    def image(self) -> Rgb:
        return self.levels[0]

    @property
    def frame(self) -> ImageFrame:
        """The frame of any image of the working size."""
        return self.frame_of(self.gray)

    def frame_of(self, resized: Image) -> ImageFrame:
        """The frame of a resized copy of the picture."""
        height, width = self.image.shape[:2]
        resized_height, resized_width = resized.shape[:2]
        return ImageFrame(scaling(width / resized_width, height / resized_height))

    def to_gray(self, part: Rgb) -> Gray:
        """Any part or copy of the picture, in its grey."""
        return cv2.cvtColor(part, cv2.COLOR_RGB2GRAY) if self.weights is None else mixed(part, self.weights)

    def straightened(self, frame: ImageFrame, side: int) -> Gray:
        """The square image that has this frame, in its grey."""
        return rectify(self.levels, frame, side, self.to_gray)

    def covers(self, points: Points) -> Bools:
        """Whether each point lies in the picture, which reaches half a pixel beyond its outer pixels' centres."""
        height, width = self.image.shape[:2]
        xs = points[..., 0]
        ys = points[..., 1]
        return np.asarray((xs >= -0.5) & (xs <= width - 0.5) & (ys >= -0.5) & (ys <= height - 0.5))


@dataclass(frozen=True)
class SourceParams:
    retries: str = choice(
        "on", ("on", "off"), help="Off reads the picture once, with just these settings. That suits tuning by eye."
    )


@dataclass(frozen=True)
class SizedSourceParams(SourceParams):
    """For the games that look for their boards in the grey copy."""

    size: int = slider(
        WORKING_SIZE,
        320,
        4000,
        unit="px",
        help="The picture's long side while boards are sought. More finds small ones.",
        seen_in=("Grey, at the working size",),
    )


def source(image: Rgb, params: SourceParams | None = None) -> Source:
    """The picture, and a grey copy at a working size, so that no setting depends on the camera."""
    levels = pyramid(image)
    return Source(levels, gray_at(levels, params.size if isinstance(params, SizedSourceParams) else WORKING_SIZE))


def _views(output: Source, _image: Rgb) -> list[View]:
    return [ImageView("Picture", output.image), ImageView("Grey, at the working size", output.gray, output.frame)]


SOURCE = Stage("source", ("image",), source, _views, SourceParams)
SIZED_SOURCE = replace(SOURCE, params=SizedSourceParams)
