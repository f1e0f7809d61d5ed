"""Hiding parts of a board under things or glare, and the shadows and stains that only seem to."""

import cv2
import numpy as np

from models.training.generator import things
from models.training.generator.paint import smooth_noise
from models.training.generator.things import Size, Thing
from pipeline.core.arrays import Floats, Gray, Points, Rgb

# Each kind with how often it is drawn.
_THINGS = {
    things.finger: 5,
    things.pen: 4,
    things.disc: 3,
    things.note: 3,
    things.dialog: 2,
    things.pointer: 2,
    things.tear: 2,
    things.blob: 2,
}
_GLARE_SHARE = 0.2
_WASHED_OUT = 0.6, 0.85  # Between these shares of glare, print goes from legible to lost.


def cover(picture: Rgb, spot: Points, pitch: float, rng: np.random.Generator) -> tuple[Rgb, Floats]:
    """A copy with a thing or glare at a spot, and how much of each pixel that hides, from 0 to 1."""
    if rng.random() < _GLARE_SHARE:
        return glare(picture, spot, pitch, rng)
    weights = np.array(list(_THINGS.values()))
    draw = list(_THINGS)[rng.choice(len(weights), p=weights / weights.sum())]
    return lay(picture, draw(_size_of(picture), spot, pitch, rng), pitch, rng)


def lay(picture: Rgb, thing: Thing, pitch: float, rng: np.random.Generator) -> tuple[Rgb, Floats]:
    """A copy with a thing on it, and how much of each pixel that hides."""
    if thing.is_raised:
        picture = _darkened(picture, _cast_shadow(thing.shape, pitch, rng), rng.uniform(0.05, 0.55))
    is_out_of_focus = thing.is_raised and rng.random() < 0.25
    blur = pitch * (rng.uniform(0.03, 0.12) if is_out_of_focus else rng.uniform(0.005, 0.03))
    hidden = cv2.GaussianBlur(thing.shape, (0, 0), blur).astype(np.float32) / 255
    colours = cv2.GaussianBlur(thing.colours, (0, 0), blur)
    is_lit_like_the_page = rng.random() < 0.6
    if is_lit_like_the_page:
        brightness = float(np.quantile(picture[::7, ::7], 0.8)) / 235
        colours = cv2.convertScaleAbs(colours, alpha=max(brightness, 0.2))
    return _blended(picture, colours, hidden), hidden


def glare(
    picture: Rgb, spot: Points, pitch: float, rng: np.random.Generator, washed_out: tuple[float, float] = _WASHED_OUT
) -> tuple[Rgb, Floats]:
    """A copy with the reflection of a lamp or a window, and how much of each pixel that washes out."""
    width, height = size = _size_of(picture)
    angle = rng.uniform(0, np.pi)
    xs = np.arange(width, dtype=np.float32) - np.float32(spot[0])
    ys = np.arange(height, dtype=np.float32)[:, None] - np.float32(spot[1])
    radius = pitch * rng.uniform(0.5, 2.4)
    along = (xs * np.cos(angle) + ys * np.sin(angle)) / (radius * rng.choice([1, 1, 1.5, 3]))
    across = (ys * np.cos(angle) - xs * np.sin(angle)) / radius
    shine = rng.uniform(0.9, 2.5) * np.exp(-((along**2 + across**2) ** rng.choice([1, 1, 2])) / 2)
    shine *= 1 + rng.choice([0, 0.3]) * smooth_noise(rng, size, int(rng.integers(5, 25)))
    shine = np.clip(shine, 0, 1).astype(np.float32)
    light = np.full_like(picture, 255 if rng.random() < 0.7 else int(rng.uniform(215, 255)))
    hidden = np.interp(shine, washed_out, (0, 1)).astype(np.float32)
    return _blended(picture, light, shine), hidden


def disguise(picture: Rgb, spot: Points, pitch: float, rng: np.random.Generator) -> Rgb:
    """A copy with something that hides nothing: a shadow, a highlighter's stroke, a stain or a crease."""
    size = _size_of(picture)
    kind = rng.choice(["shadow", "stain", "crease"], p=[0.5, 0.25, 0.25])
    if kind == "crease":
        return _creased(picture, spot, pitch, rng)
    outlines = things.finger, things.finger, things.pen, things.note, things.tear, things.blob, things.disc
    shape = outlines[rng.integers(len(outlines))](size, spot, pitch, rng).shape
    if kind == "shadow":
        soft = cv2.GaussianBlur(shape, (0, 0), pitch * rng.choice([0.03, 0.1, 0.3]))
        return _darkened(picture, soft, rng.uniform(0.15, 0.75))
    dye = np.clip(rng.permutation([1, rng.uniform(0.6, 1), rng.uniform(0.25, 0.9)]), 0, 1)
    return _blended(picture, cv2.transform(picture, np.diag(dye)), shape.astype(np.float32) / 255)


def _creased(picture: Rgb, spot: Points, pitch: float, rng: np.random.Generator) -> Rgb:
    """The page is lit differently on each side of a fold, most of all near it."""
    width, height = _size_of(picture)
    angle = rng.choice([0, np.pi / 2, rng.uniform(0, np.pi)]) + rng.normal(0, 0.05)
    distance = (np.arange(width) - spot[0]) * np.cos(angle) + (np.arange(height)[:, None] - spot[1]) * np.sin(angle)
    nearness = np.exp(-np.abs(distance) / (pitch * rng.uniform(0.05, 1.5)))
    light = 1 + nearness * np.where(distance > 0, rng.uniform(-0.55, -0.1), rng.uniform(-0.2, 0.15))
    return cv2.multiply(picture, cv2.merge([light.astype(np.float32)] * 3), dtype=cv2.CV_8U)


def _size_of(picture: Rgb) -> Size:
    return picture.shape[1], picture.shape[0]


def _cast_shadow(shape: Gray, pitch: float, rng: np.random.Generator) -> Gray:
    height_above = pitch * rng.choice([0.06, 0.15, 0.5])
    shift = np.column_stack([np.eye(2), rng.normal(0, height_above, 2)])
    moved = cv2.warpAffine(shape, shift, shape.shape[::-1], borderMode=cv2.BORDER_REPLICATE)
    return cv2.GaussianBlur(moved, (0, 0), height_above * rng.uniform(0.3, 0.9))


def _darkened(picture: Rgb, shadow: Gray, depth: float) -> Rgb:
    light = 1 - shadow.astype(np.float32) * np.float32(depth / 255)
    return cv2.multiply(picture, cv2.merge([light] * 3), dtype=cv2.CV_8U)


def _blended(below: Rgb, above: Rgb, share: Floats) -> Rgb:
    return cv2.blendLinear(below, above, 1 - share, share)
