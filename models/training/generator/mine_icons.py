"""Flags, mines and crosses of many designs. Places and lengths are shares of a cell, and line widths are pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from models.training.generator.mine_skins import SIDE
from models.training.generator.paint import Colour, as_scalar
from pipeline.core.arrays import Floats, Points, Rgb

RED = (225, 20, 20)
_OFF_WHITE = (245, 245, 245)
_MIDDLE = 0.5
_RIGHT = 1
_LEFT = -1
_LONGEST_SPIKE = 0.46  # from the middle, so that it stays in the cell

# A flag's free corners, as shares of its cloth's width and height.
_CLOTH_SHAPES = (
    [(1, 0.5)],
    [(1, 0.5)],
    [(1, 0.5)],
    [(1, 0.3)],
    [(1, 1)],
    [(1, 0), (1, 1)],
    [(1, 0), (1, 1)],
    [(1, 0), (0.7, 0.5), (1, 1)],  # a swallowtail
    [(0.55, 0), (0.6, 0.2), (1, 0.2), (1, 1.2), (0.5, 1.2), (0.45, 1)],  # folded
    [(0.3, -0.1), (0.7, 0.12), (1, 0), (1, 1), (0.7, 1.12), (0.3, 0.9)],  # waving
)

Place = Sequence[float] | Points


@dataclass(frozen=True)
class _FlagSize:
    """Where the parts of a flag are."""

    half_height: float
    pole_x: float
    cloth_width: float  # negative if it flies to the left
    cloth_height: float

    @property
    def top(self) -> float:
        return _MIDDLE - self.half_height

    @property
    def bottom(self) -> float:
        return _MIDDLE + self.half_height


def draw_flag(cell: Rgb, ink: Floats, rng: np.random.Generator, plain: bool = False) -> None:
    """A plain flag is small, all in `ink`, and has no foot. Some are plain without being asked."""
    plain = plain or rng.random() < 0.25
    size = _random_flag_size(plain, rng)
    cloth_colours: list[Colour] = [RED, np.add(RED, rng.normal(0, 35, 3)), ink, rng.uniform(0, 255, 3)]
    cloth_colour = cloth_colours[rng.integers(len(cloth_colours))]
    pole_colours: list[Colour] = [ink, ink, ink, cloth_colour, _OFF_WHITE]
    pole_colour = pole_colours[rng.integers(len(pole_colours))]
    if plain:
        cloth_colour = pole_colour = ink
    cloth = _random_cloth(size, rng)

    draw_line(cell, (size.pole_x, size.top), (size.pole_x, size.bottom), pole_colour, width=int(rng.integers(1, 5)))
    has_foot = not plain and rng.random() < 0.6
    if has_foot:
        _draw_foot(cell, size, pole_colour, rng)
    _fill_polygon(cell, cloth, cloth_colour)
    has_outline = rng.random() < 0.12
    if has_outline:
        cv2.polylines(cell, [(cloth * SIDE).astype(np.int32)], True, as_scalar(ink), 2, cv2.LINE_AA)


def draw_mine(cell: Rgb, ink: Floats, rng: np.random.Generator) -> None:
    """A sea mine with spikes, a bomb with a fuse, or a bare ball."""
    radius = rng.uniform(0.14, 0.35)
    spike_count = int(rng.choice([4, 8, 8, 8, 6, 12]))
    kind_roll = rng.random()
    room_for_fuse = rng.uniform((-0.06, 0), (0.02, 0.08))

    middle = np.array([_MIDDLE, _MIDDLE])
    has_spikes = kind_roll < 0.55
    has_fuse = not has_spikes and kind_roll < 0.82
    is_coloured = kind_roll >= 0.95
    if has_spikes:
        _draw_spikes(cell, middle, radius, spike_count, ink, rng)
    else:
        middle += room_for_fuse
    if has_fuse:
        _draw_fuse(cell, middle, radius, ink, rng)
    _draw_ball(cell, middle, radius, rng.uniform(0, 160, 3) if is_coloured else ink, rng)


def draw_cross(cell: Rgb, ink: Floats, rng: np.random.Generator) -> None:
    """The mark of a flag that was wrong."""
    reach = rng.uniform(0.28, 0.46)
    colour = RED if rng.random() < 0.8 else ink
    near = _MIDDLE - reach
    far = _MIDDLE + reach
    draw_line(cell, (near, near), (far, far), colour, width=int(rng.integers(3, 6)))
    draw_line(cell, (near, far), (far, near), colour, width=int(rng.integers(3, 6)))


def draw_line(cell: Rgb, start: Place, end: Place, colour: Colour, width: int) -> None:
    cv2.line(cell, _pixel(start), _pixel(end), as_scalar(colour), width, cv2.LINE_AA)


def _pixel(place: Place) -> tuple[int, int]:
    return round(place[0] * SIDE), round(place[1] * SIDE)


def _fill_polygon(cell: Rgb, corners: Points, colour: Colour) -> None:
    cv2.fillPoly(cell, [(corners * SIDE).astype(np.int32)], as_scalar(colour), cv2.LINE_AA)


def _random_flag_size(plain: bool, rng: np.random.Generator) -> _FlagSize:
    half_height = rng.uniform(0.15, 0.33) if plain else rng.uniform(0.18, 0.42)
    direction = _RIGHT if plain else rng.choice([_LEFT, _RIGHT])
    return _FlagSize(
        half_height,
        pole_x=_MIDDLE - direction * half_height * rng.uniform(0, 0.9),
        cloth_width=direction * half_height * rng.uniform(0.9, 1.7),
        cloth_height=half_height * rng.uniform(0.8, 1.4),
    )


def _random_cloth(size: _FlagSize, rng: np.random.Generator) -> Points:
    shape = _CLOTH_SHAPES[rng.integers(len(_CLOTH_SHAPES))]
    free_corners = [(size.pole_x + size.cloth_width * x, size.top + size.cloth_height * y) for x, y in shape]
    return np.array([(size.pole_x, size.top), *free_corners, (size.pole_x, size.top + size.cloth_height)])


def _draw_foot(cell: Rgb, size: _FlagSize, colour: Colour, rng: np.random.Generator) -> None:
    half_width = size.half_height * rng.uniform(0.4, 1)
    height = size.half_height * rng.uniform(0.2, 0.55)
    is_under_pole = rng.random() < 0.5
    middle_x = size.pole_x if is_under_pole else _MIDDLE
    left = (middle_x - half_width, size.bottom)
    right = (middle_x + half_width, size.bottom)
    peak = (size.pole_x, size.bottom - height)
    _fill_polygon(cell, np.array([left, right, peak]), colour)
    draw_line(cell, left, right, colour, width=int(rng.integers(1, 6)))


def _draw_spikes(cell: Rgb, middle: Points, radius: float, count: int, ink: Floats, rng: np.random.Generator) -> None:
    reach = min(radius + rng.uniform(0.06, 0.16), _LONGEST_SPIKE)
    width = int(rng.integers(2, 7))
    first_angle = rng.choice([0, 0, np.pi / count])
    for angle in first_angle + np.arange(count) * 2 * np.pi / count:
        draw_line(cell, middle, middle + reach * _direction(angle), ink, width)


def _draw_fuse(cell: Rgb, middle: Points, radius: float, ink: Floats, rng: np.random.Generator) -> None:
    upward = _direction(rng.uniform(-2.2, -0.6))
    draw_line(cell, middle, middle + (radius + 0.08) * upward, ink, width=int(rng.integers(4, 9)))
    spark = middle + (radius + 0.14) * upward + (rng.normal(0, 0.04), 0)
    orange_or_yellow = (255, rng.uniform(120, 240), 60)
    draw_line(cell, spark, spark, orange_or_yellow, width=int(rng.integers(2, 7)))


def _draw_ball(cell: Rgb, middle: Points, radius: float, colour: Floats, rng: np.random.Generator) -> None:
    centre = (middle * SIDE).astype(int)
    cv2.circle(cell, centre.tolist(), int(radius * SIDE), as_scalar(colour), cv2.FILLED, cv2.LINE_AA)
    is_shiny = rng.random() < 0.6
    if is_shiny:
        shine = (centre - 0.35 * radius * SIDE).astype(int)
        shine_radius = int(rng.integers(2, 5))
        level = rng.uniform(110, 255)
        cv2.circle(cell, shine.tolist(), shine_radius, (level, level, level), cv2.FILLED, cv2.LINE_AA)


def _direction(angle: float) -> Points:
    return np.array([np.cos(angle), np.sin(angle)])
