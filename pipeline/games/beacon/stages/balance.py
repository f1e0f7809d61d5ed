"""The balance stage: the photo as it would look in white light."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Rgb
from pipeline.core.geometry import Frame
from pipeline.core.parameters import slider
from pipeline.core.stage import Stage
from pipeline.core.views import ImageView, View
from pipeline.vision.sampling import resized
from pipeline.vision.source import Source

_SIZE = 800  # The long side of the picture in which the water is looked for.
_BESIDE = np.ones((7, 7), np.uint8)  # the neighbourhood in which a pixel looks for ink
_INK = 0.55  # Ink has less than this share of the lightness of the paper beside it.
_WHITE = 235  # the level that paper is given; what is lighter still has some room above it
_DARKEST_PAPER = 20  # keeps the gains finite in a black picture
_LIGHTEST_PERCENTILE = 99
_SAMPLING_STEP = 7  # pixels


@dataclass(frozen=True)
class BalanceParams:
    """What is taken for white."""

    white: float = slider(15.0, 1.0, 60.0, unit="%", help="The brightest share of the pixels beside ink is made white.")


@dataclass(frozen=True, eq=False)
class Balanced:
    """A small, white-balanced copy of the picture."""

    image: Rgb
    gains: Floats  # of red, green and blue
    frame: Frame

    def applied_to(self, image: Rgb) -> Rgb:
        """Another part of the picture, with the same balance."""
        return _amplified(image, self.gains)

    def without_clipping(self, colours: Rgb) -> "Balanced":
        """With less gain if these would come out lighter than white, as when most of the paper is in shadow."""
        lightest = float(np.percentile(colours[::_SAMPLING_STEP] @ self.gains / 3, _LIGHTEST_PERCENTILE))
        return replace(self, gains=self.gains * _WHITE / max(lightest, _WHITE))


def balance(source: Source, params: BalanceParams) -> Balanced:
    """Undo the colour and dimness of the light, taking the paper beside the tiles' black ink as white."""
    image = resized(source.levels, _SIZE)
    gains = _WHITE / np.maximum(_paper_colour(image, params.white), _DARKEST_PAPER)
    return Balanced(_amplified(image, gains), gains, source.frame_of(image))


def _paper_colour(image: Rgb, brightest_percent: float) -> Floats:
    gray = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    beside_ink = cv2.erode(gray, _BESIDE) < _INK * gray
    if not beside_ink.any():  # With no ink in the picture, any pixel may be paper.
        beside_ink[:] = True
    lightness = gray[beside_ink]
    brightest = lightness >= np.percentile(lightness, 100 - brightest_percent)
    colour: Floats = np.median(image[beside_ink][brightest], axis=0)
    return colour


def _amplified(image: Rgb, gains: Floats) -> Rgb:
    return cv2.transform(image, np.diag(gains))


def _views(balanced: Balanced, _source: Source) -> list[View]:
    return [ImageView("Balanced", balanced.image, balanced.frame)]


BALANCE = Stage("balance", ("source",), balance, _views, BalanceParams)
