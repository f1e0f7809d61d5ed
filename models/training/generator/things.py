"""Things that lie on a board: fingers, pens, coins, notes, dialogs, a pointer, and the table under a torn corner.

Each is drawn at a `spot` in a picture of `size` (width, height), whose cells are `pitch` pixels wide.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from models.training.generator.clutter import texture
from models.training.generator.paint import BLACK, SUBPIXEL_BITS, WHITE, Colour, as_scalar, mix, smooth_noise
from pipeline.core.arrays import Floats, Gray, Points, Rgb
from pipeline.core.geometry import UNIT_SQUARE

Size = tuple[int, int]

_LIGHTEST_SKIN = (245, 205, 180)
_DARKEST_SKIN = (75, 48, 35)
_ARROW = np.array([(0, 0), (0, 0.8), (0.2, 0.63), (0.34, 0.97), (0.47, 0.91), (0.33, 0.59), (0.58, 0.59)])
_POINTING_HAND = np.array(
    [(0.2, 0), (0.36, 0), (0.36, 0.33), (0.8, 0.42), (0.72, 1), (0.26, 1), (-0.05, 0.55), (0.2, 0.55)]
)


@dataclass(frozen=True, eq=False)
class Thing:
    """Both arrays have the picture's size."""

    shape: Gray  # how much of each pixel it covers
    colours: Rgb
    is_raised: bool = True  # so that it casts a shadow


def finger(size: Size, spot: Points, pitch: float, rng: np.random.Generator) -> Thing:
    """One finger or several, reaching in from beyond the picture, with the tip at the spot."""
    width = pitch * rng.uniform(0.8, 2.6)
    along = _direction(rng)
    across = along[::-1] * (1, -1)
    shape = _blank(size)
    for index in range(rng.choice([1, 1, 1, 2, 4])):
        tip = spot + index * width * (across * rng.uniform(0.9, 1.3) + along * rng.normal(0.3, 0.5))
        knuckle = tip + width * (2 * along + across * rng.normal(0, 0.4))
        _stroke(shape, tip, knuckle, width)
        _stroke(shape, knuckle, knuckle + along * max(size), width * rng.uniform(1, 1.4))

    wears_a_glove = rng.random() < 0.1
    skin = rng.uniform(0, 255, 3) if wears_a_glove else mix(_LIGHTEST_SKIN, _DARKEST_SKIN, rng.random())
    colours = _filled(size, skin + rng.normal(0, 9, 3))
    if rng.random() < 0.6:
        is_varnished = rng.random() < 0.2
        nail = rng.uniform(0, 255, 3) if is_varnished else mix(skin, (240, 200, 200), rng.uniform(0.3, 0.8))
        _stroke(colours, spot, spot + along * width * 0.35, 0.6 * width, nail)
    for distance in rng.uniform(0.9, 2.4, rng.integers(0, 5)):
        wrinkle = spot + along * width * distance
        _stroke(colours, wrinkle - across * width / 3, wrinkle + across * width / 3, 1, mix(skin, BLACK, 0.25))
    return Thing(shape, _rounded(colours, shape, rng))


def pen(size: Size, spot: Points, pitch: float, rng: np.random.Generator) -> Thing:
    width = pitch * rng.uniform(0.35, 1.2)
    along = _direction(rng)
    across = along[::-1] * (1, -1) * width / 2
    is_pointed = rng.random() < 0.6
    neck = spot + along * width * 2 if is_pointed else spot
    end = neck + along * pitch * rng.uniform(6, 20)
    shape = _blank(size)
    _stroke(shape, neck, end, width)
    cone = np.array([spot, neck + across, neck - across])
    _polygon(shape, cone, WHITE)

    colours = _filled(size, _any_colour(rng))
    if is_pointed:
        _polygon(colours, cone, _any_colour(rng))
    for _ in range(rng.integers(0, 3)):  # a grip, a cap or a clip
        start = mix(neck, end, rng.uniform(0, 0.5))
        _stroke(colours, start, start + along * pitch * rng.uniform(0.1, 2), 1.5 * width, _any_colour(rng))
    for offset in rng.uniform(-0.7, 0.7, rng.integers(0, 3)):  # a gleam, or a pencil's stripe
        _stroke(colours, neck + offset * across, end + offset * across, width / 6, _any_colour(rng))
    return Thing(shape, _rounded(colours, shape, rng))


def disc(size: Size, spot: Points, pitch: float, rng: np.random.Generator) -> Thing:
    """A coin, a round sticker, a cup or a saucer."""
    radius = pitch * (rng.uniform(0.55, 1.2) if rng.random() < 0.4 else rng.uniform(1.2, 3.5))
    shape = _blank(size)
    _stroke(shape, spot, spot, 2 * radius)
    colour = _any_colour(rng)
    colours = texture(rng, size) if rng.random() < 0.15 else _filled(size, colour)
    for share in np.sort(rng.uniform(0.4, 0.95, rng.integers(0, 3)))[::-1]:
        _stroke(colours, spot, spot, 2 * radius * share, mix(colour, _any_colour(rng), rng.random() ** 2))
    if rng.random() < 0.2:
        _write(colours, spot - radius / 2, spot + radius / 2, pitch, rng)
    return Thing(shape, _rounded(colours, shape, rng), is_raised=rng.random() < 0.8)


def note(size: Size, spot: Points, pitch: float, rng: np.random.Generator) -> Thing:
    """A sticker, a slip of paper or an eraser, at any angle."""
    sides = pitch * rng.uniform(0.9, rng.choice([2, 6]), 2)
    along = _direction(rng)
    corners = spot + ((UNIT_SQUARE - 0.5) * sides) @ np.array([along, along[::-1] * (-1, 1)])
    shape = _blank(size)
    _polygon(shape, corners, WHITE)
    colours = texture(rng, size) if rng.random() < 0.25 else _filled(size, _any_colour(rng))
    if rng.random() < 0.5:
        _write(colours, corners.min(axis=0), corners.max(axis=0), pitch, rng)
    return Thing(shape, colours, is_raised=rng.random() < 0.5)


def dialog(size: Size, spot: Points, pitch: float, rng: np.random.Generator) -> Thing:
    """An upright window, menu, banner or tooltip with text in it."""
    sides = pitch * np.array([rng.uniform(1.6, 10), rng.uniform(0.6, rng.choice([1.5, 5]))])
    first = spot - sides / 2
    last = spot + sides / 2
    shape = _blank(size)
    _polygon(shape, first + UNIT_SQUARE * sides, WHITE)
    colours = _filled(size, _any_colour(rng))
    if rng.random() < 0.4:
        title_bar = first + UNIT_SQUARE * (sides[0], pitch * rng.uniform(0.3, 0.8))
        _polygon(colours, title_bar, _any_colour(rng))
    _write(colours, first, last, pitch, rng)
    for _ in range(rng.integers(0, 3)):
        button = mix(first, last, rng.uniform(0.5, 0.7)) + UNIT_SQUARE * pitch * (rng.uniform(0.8, 2), 0.5)
        _polygon(colours, button, _any_colour(rng))
    if rng.random() < 0.6:
        cv2.rectangle(colours, first.astype(int).tolist(), last.astype(int).tolist(), as_scalar(_any_colour(rng)), 2)
    return Thing(shape, colours, is_raised=rng.random() < 0.5)


def pointer(size: Size, spot: Points, pitch: float, rng: np.random.Generator) -> Thing:
    """A mouse's arrow or hand: white with a black edge, or the reverse."""
    outline = spot + (_ARROW if rng.random() < 0.7 else _POINTING_HAND) * pitch * rng.uniform(0.35, 1.1)
    edge, inside = (BLACK, WHITE) if rng.random() < 0.65 else (WHITE, BLACK)
    shape = _blank(size)
    colours = _filled(size, inside)
    _polygon(shape, outline, WHITE)
    for start, end in zip(outline, np.roll(outline, 1, axis=0), strict=True):
        _stroke(shape, start, end, pitch / 25)
        _stroke(colours, start, end, pitch / 25, edge)
    return Thing(shape, colours, is_raised=False)


def tear(size: Size, spot: Points, pitch: float, rng: np.random.Generator) -> Thing:
    """What shows beyond a ragged edge, or a fold, that runs through the spot: the table or the next page."""
    outward = spot - np.divide(size, 2) + rng.normal(0, pitch, 2)
    outward /= np.linalg.norm(outward)
    along = outward[::-1] * (1, -1)
    steps = np.arange(-max(size), max(size), pitch / 3)
    raggedness = np.cumsum(rng.normal(0, pitch * rng.choice([0, 0.05, 0.15]), len(steps)))
    edge = spot + np.outer(steps, along) + np.outer(raggedness - raggedness[len(steps) // 2], outward)
    shape = _blank(size)
    _polygon(shape, np.vstack([edge, edge[[-1, 0]] + 2 * max(size) * outward]), WHITE)
    if rng.random() < 0.5:
        return Thing(shape, texture(rng, size), is_raised=False)
    colours = _filled(size, _any_colour(rng))
    if rng.random() < 0.6:
        _write(colours, np.zeros(2), np.array(size), pitch, rng)
    return Thing(shape, colours, is_raised=rng.random() < 0.3)


def blob(size: Size, spot: Points, pitch: float, rng: np.random.Generator) -> Thing:
    """Anything else: a rounded shape with a pattern."""
    shape = _blank(size)
    for _ in range(rng.integers(1, 5)):
        _stroke(shape, spot, spot + rng.normal(0, pitch, 2), pitch * rng.uniform(0.6, 2))
    return Thing(shape, _rounded(texture(rng, size), shape, rng))


def _blank(size: Size) -> Gray:
    return np.zeros(size[::-1], np.uint8)


def _filled(size: Size, colour: Colour) -> Rgb:
    row = np.tile(np.clip(colour, 0, 255).astype(np.uint8), (size[0], 1))
    return np.tile(row, (size[1], 1, 1))


def _direction(rng: np.random.Generator) -> Floats:
    angle = rng.uniform(0, 2 * np.pi)
    return np.array([np.cos(angle), np.sin(angle)])


def _any_colour(rng: np.random.Generator) -> Floats:
    """White, black and grey things are as common as coloured ones, and harder to see."""
    if rng.random() < 0.45:
        return rng.uniform(0, 255, 3)
    level = rng.choice([rng.uniform(205, 255), rng.uniform(0, 60), rng.uniform(60, 205)], p=[0.5, 0.25, 0.25])
    colour: Floats = np.clip(level + rng.normal(0, 5, 3), 0, 255)
    return colour


def _fixed_point(points: Points) -> Points:
    whole: Points = np.round(points * 2**SUBPIXEL_BITS).astype(np.int32)
    return whole


def _stroke(canvas: Rgb, start: Points, end: Points, width: float, colour: Colour = WHITE) -> None:
    ends = _fixed_point(np.array([start, end])).tolist()
    cv2.line(canvas, ends[0], ends[1], as_scalar(colour), max(round(width), 1), cv2.LINE_AA, SUBPIXEL_BITS)


def _polygon(canvas: Rgb, points: Points, colour: Colour) -> None:
    cv2.fillPoly(canvas, [_fixed_point(points)], as_scalar(colour), cv2.LINE_AA, SUBPIXEL_BITS)


def _write(canvas: Rgb, first: Points, last: Points, pitch: float, rng: np.random.Generator) -> None:
    """Lines of nonsense between two corners, in an ink that shows."""
    height = pitch * rng.uniform(0.2, 0.6)
    ink = BLACK if np.mean(canvas[0, 0]) > 110 else WHITE
    letters = list("abcdefghijklmnopqrstuvwxyzAEOS0123456789      ")
    font = int(rng.integers(0, 5))
    for y in np.arange(first[1] + 1.5 * height, last[1], height * rng.uniform(1.5, 4)):
        count = int(1.3 * (last[0] - first[0]) / height * rng.uniform(0.4, 1))
        words = "".join(rng.choice(letters, count))
        cv2.putText(canvas, words, (int(first[0] + height), int(y)), font, height / 22, ink, 1 + int(height / 14))


def _rounded(colours: Rgb, shape: Gray, rng: np.random.Generator) -> Rgb:
    """Shade a thing so that it is darker toward its edge, and a little uneven."""
    depth = cv2.distanceTransform(shape, cv2.DIST_L2, 3)
    darkening = rng.uniform(0, 0.5)
    light = 1 - darkening * (1 - np.sqrt(depth / max(float(depth.max()), 1)))
    light *= 1 + rng.uniform(0, 0.1) * smooth_noise(rng, (shape.shape[1], shape.shape[0]), int(rng.integers(3, 20)))
    return cv2.multiply(colours, cv2.merge([light.astype(np.float32)] * 3), dtype=cv2.CV_8U)
