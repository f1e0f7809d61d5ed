"""Putting ink on a page."""

from collections.abc import Sequence

import cv2
import numpy as np

from models.training.generator.fonts import DIGIT_HEIGHT
from pipeline.core.arrays import Floats, Gray, Rgb

Colour = Sequence[float] | Floats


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
    """Paint a glyph with its middle at `at`, scaled so that a digit is `height` high."""
    scale = height / DIGIT_HEIGHT
    size = max(1, round(mask.shape[1] * scale * squeeze)), max(1, round(mask.shape[0] * scale))
    mask = cv2.resize(mask, size, interpolation=cv2.INTER_AREA if scale < 0.6 else cv2.INTER_LINEAR)
    if slant or angle:
        matrix = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), angle, 1)
        matrix[0] += -slant * matrix[1] + (0, 0, slant * size[1] / 2)
        mask = cv2.warpAffine(mask, matrix, size)
    left, top = round(at[0] - size[0] / 2), round(at[1] - size[1] / 2)
    region = page[max(top, 0) : max(top + size[1], 0), max(left, 0) : max(left + size[0], 0)]
    cover = mask[max(-top, 0) :, max(-left, 0) :][: region.shape[0], : region.shape[1], None]
    region[:] = region + (np.asarray(colour, np.float32) - region) * (cover * np.float32(opacity / 255))


def fill(page: Rgb, left: float, top: float, right: float, bottom: float, colour: Colour) -> None:
    rows, columns = (slice(max(round(a), 0), max(round(b), 0)) for a, b in ((top, bottom), (left, right)))
    page[rows, columns] = np.clip(colour, 0, 255)


def mix(start: Colour, end: Colour, share: float) -> Floats:
    mixed: Floats = np.asarray(start) + (np.asarray(end) - np.asarray(start)) * share
    return mixed


def smooth_noise(rng: np.random.Generator, size: tuple[int, int], knots: int) -> Floats:
    """A field of (width, height) that wanders from about -1 to 1, with `knots` turns across it."""
    return cv2.resize(rng.uniform(-1, 1, (knots, knots)).astype(np.float32), size, interpolation=cv2.INTER_CUBIC)
