"""Putting ink on a page."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

import cv2
import numpy as np

from models.training.generator.fonts import DIGIT_HEIGHT
from pipeline.core.arrays import Floats, Gray, Rgb

Choice = TypeVar("Choice")
Colour = Sequence[float] | Floats
BLACK = (0, 0, 0)
GREY = (120, 120, 120)
WHITE = (255, 255, 255)

SUBPIXEL_BITS = 4  # OpenCV draws between pixels if it is given whole numbers with this many bits of fraction.
_ALIASING_SCALE = 0.6  # A mask that shrinks below this must be averaged, or it loses thin strokes.


def stamp(
    page: Rgb,
    mask: Gray,
    at: Sequence[float] | Floats,
    height: float,
    colour: Colour,
    opacity: float = 1,
    squeeze: float = 1,
    slant: float = 0,
    angle: float = 0,
) -> None:
    """Paint a glyph's mask with its middle at `at`, scaled so that a digit is `height` pixels high.

    `squeeze` scales its width, `slant` leans it to the right, and `angle` turns it, in degrees.
    """
    mask = _scaled(mask, height / DIGIT_HEIGHT, squeeze)
    if slant or angle:
        mask = _leaning(mask, slant, angle)
    mask_height, mask_width = mask.shape
    left = round(at[0] - mask_width / 2)
    top = round(at[1] - mask_height / 2)

    # Either may be cut off by the page's edges.
    region = _region(page, left, top, left + mask_width, top + mask_height)
    mask = mask[max(-top, 0) :, max(-left, 0) :]
    mask = mask[: region.shape[0], : region.shape[1]]

    coverage = mask[..., None] * np.float32(opacity / 255)
    region[:] = region + (np.asarray(colour, np.float32) - region) * coverage


def fill(page: Rgb, left: float, top: float, right: float, bottom: float, colour: Colour) -> None:
    """Paint as much of a rectangle as lies on the page."""
    region = _region(page, round(left), round(top), round(right), round(bottom))
    region[:] = np.clip(colour, 0, 255)


def ink_in(page: Rgb, mask: Gray, colour: Colour, opacity: float = 1) -> None:
    """Paint through a mask that has the page's size."""
    inked = np.nonzero(mask)
    coverage = mask[inked][:, None] * np.float32(opacity / 255)
    below = page[inked]
    page[inked] = below + (np.clip(colour, 0, 255) - below) * coverage


def pick(weights: Mapping[Choice, float], rng: np.random.Generator) -> Choice:
    """One of the keys, as often as its weight says."""
    chances = np.array(list(weights.values())) / sum(weights.values())
    return list(weights)[rng.choice(len(weights), p=chances)]


def mix(start: Colour, end: Colour, share: float) -> Floats:
    """The colour, or the point, that lies `share` of the way from `start` to `end`."""
    mixed: Floats = np.asarray(start) + (np.asarray(end) - np.asarray(start)) * share
    return mixed


def as_scalar(colour: Colour) -> list[float]:
    """A colour in the form that OpenCV's drawing functions take."""
    return [float(channel) for channel in colour]


def smooth_noise(rng: np.random.Generator, size: tuple[int, int], knots: int) -> Floats:
    """A field of (width, height) that wanders from about -1 to 1, with `knots` turns across it."""
    coarse = rng.uniform(-1, 1, (knots, knots)).astype(np.float32)
    return cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC)


def _region(page: Rgb, left: int, top: int, right: int, bottom: int) -> Rgb:
    """A view of a rectangle. Negative indexes would count from the far side, so they are clipped."""
    return page[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)]


def _scaled(mask: Gray, scale: float, squeeze: float) -> Gray:
    width = max(1, round(mask.shape[1] * scale * squeeze))
    height = max(1, round(mask.shape[0] * scale))
    method = cv2.INTER_AREA if scale < _ALIASING_SCALE else cv2.INTER_LINEAR
    return cv2.resize(mask, (width, height), interpolation=method)


def _leaning(mask: Gray, slant: float, angle: float) -> Gray:
    """Turn a mask about its middle, then shear it: x moves by `slant` times the height above the middle."""
    height, width = mask.shape
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), angle, 1)
    matrix[0] += -slant * matrix[1] + (0, 0, slant * height / 2)
    return cv2.warpAffine(mask, matrix, (width, height))
