"""The balance, water and outlines stages: where the tiles' blue is."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Mask, Points, Rgb
from pipeline.core.geometry import Frame
from pipeline.core.parameters import Span, slider, span
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import ColourPick, ImageView, Shape, Tone, View
from pipeline.vision.colour import hsv_mask
from pipeline.vision.sampling import resized
from pipeline.vision.source import Source

_SIZE = 800  # The long side of the picture in which the water is looked for.
_WHITE = 235
_MOST_OUTLINES = 200


@dataclass(frozen=True)
class BalanceParams:
    white: float = slider(15.0, 1.0, 60.0, unit="%", help="The brightest share of the pixels beside ink is made white.")


@dataclass(frozen=True, eq=False)
class Balanced:
    image: Rgb
    gains: Floats
    frame: Frame

    def applied_to(self, image: Rgb) -> Rgb:
        return cv2.transform(image, np.diag(self.gains))


def balance(source: Source, params: BalanceParams) -> Balanced:
    """Undo the colour and dimness of the light, taking the paper beside the tiles' black ink as white."""
    image = resized(source.levels, _SIZE)
    gray = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    beside_ink = cv2.erode(gray, np.ones((7, 7), np.uint8)) < 0.55 * gray
    pixels, lightness = (
        (image[beside_ink], gray[beside_ink]) if beside_ink.any() else (image.reshape(-1, 3), gray.ravel())
    )
    white = np.median(pixels[lightness >= np.percentile(lightness, 100 - params.white)], axis=0)
    gains = _WHITE / np.maximum(white, 20)
    return Balanced(cv2.transform(image, np.diag(gains)), gains, source.frame_of(image))


@dataclass(frozen=True)
class WaterParams:
    hue: Span = span((180, 240), -90, 450, unit="°", help="The water's hue. It wraps, so -20 to 20 is red.")
    saturation: Span = span((18, 100), 0, 100, unit="%", help="How strong its colour is.")
    value: Span = span((25, 100), 0, 100, unit="%", help="How bright it is.")
    opening: int = slider(3, 1, 31, odd=True, unit="px", help="Specks of blue narrower than this are removed.")
    least_blue: float = slider(0.8, 0.0, 30.0, unit="%", help="A picture with less water than this shows no game.")


@dataclass(frozen=True, eq=False)
class Water:
    raw: Mask
    opened: Mask


def water(balanced: Balanced, params: WaterParams) -> Outcome[Water]:
    """Keep the pixels that have the water's colour."""
    raw = hsv_mask(balanced.image, params.hue, params.saturation, params.value)
    opened = cv2.morphologyEx(raw, cv2.MORPH_OPEN, np.ones((params.opening,) * 2, np.uint8))
    blue = 100 * cv2.countNonZero(opened) / opened.size
    failure = (
        f"No board: {blue:.1f}% of the picture is blue, and {params.least_blue:g}% is needed. "
        "Pick the water's colour with the eyedropper."
    )
    return Outcome(Water(raw, opened), failure=failure if blue < params.least_blue or not blue else "")


@dataclass(frozen=True)
class OutlinesParams:
    least_area: float = slider(3.0, 0.1, 50.0, unit="%", help="Water under this share of the largest piece is ignored.")


@dataclass(frozen=True, eq=False)
class Outlines:
    kept: tuple[Points, ...]
    ignored: tuple[Points, ...]


def outlines(found: Water, _balanced: Balanced, params: OutlinesParams) -> Outlines:
    """Outline each piece of water. Arrows are looked for only around these."""
    contours, _ = cv2.findContours(found.opened, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    pieces = [c.reshape(-1, 2) for c in sorted(contours, key=cv2.contourArea, reverse=True)[:_MOST_OUTLINES]]
    count = sum(cv2.contourArea(piece) >= params.least_area / 100 * cv2.contourArea(pieces[0]) for piece in pieces)
    return Outlines(tuple(pieces[:count]), tuple(pieces[count:]))


def _balance_views(balanced: Balanced, _source: Source) -> list[View]:
    return [ImageView("Balanced", balanced.image, balanced.frame)]


def _water_views(found: Water, balanced: Balanced) -> list[View]:
    pick = ColourPick("water.hue", "water.saturation", "water.value", balanced.image)
    tinted = np.where(found.opened[..., None] > 0, balanced.image, balanced.image // 4)
    images = {"Water": tinted, "Mask": found.raw, "Mask, opened": found.opened}
    return [ImageView(title, image, balanced.frame, pick=pick) for title, image in images.items()]


def _outline_views(found: Outlines, _water: Water, balanced: Balanced) -> list[View]:
    groups: tuple[tuple[Tone, tuple[Points, ...]], ...] = (("chosen", found.kept), ("rejected", found.ignored))
    shapes = tuple(Shape(piece[None], tone, closed=True) for tone, pieces in groups for piece in pieces)
    return [ImageView("Outlines", balanced.image, balanced.frame, shapes, legend="Solid: kept. Dashed: too small.")]


BALANCE = Stage("balance", ("source",), balance, _balance_views, BalanceParams)
WATER = Stage("water", ("balance",), water, _water_views, WaterParams)
OUTLINES = Stage("outlines", ("water", "balance"), outlines, _outline_views, OutlinesParams)
