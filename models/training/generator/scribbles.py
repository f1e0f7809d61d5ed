"""What a player draws besides symbols: rings round them, and stray marks. Lengths here are shares of a cell."""

import cv2
import numpy as np

from models.training.generator.fonts import DIGIT_HEIGHT
from models.training.generator.paint import SUBPIXEL_BITS, stamp
from models.training.generator.style import Style
from pipeline.core.arrays import Points, Rgb

_CELL = 64  # pixels of a mask
_MASK_SIDE = 96  # A mark may run over into the next cell.
_RING_POINTS = 28
_LONGEST_IN_EMPTY_CELL = 0.24  # A longer mark might be a 1.
_LONGEST_BESIDE_SYMBOL = 0.42


def add_ring(page: Rgb, middle: Points, style: Style, rng: np.random.Generator) -> None:
    """A loop round a cell's symbol, which may not close or may overshoot."""
    angles = rng.uniform(0, 2 * np.pi) + np.linspace(0, 2 * np.pi * rng.uniform(0.8, 1.2), _RING_POINTS)
    spiral = np.linspace(1, rng.uniform(0.85, 1.15), _RING_POINTS)
    wobble = 1 + rng.uniform(0, 0.08) * np.sin(2 * angles + rng.uniform(0, 2 * np.pi))
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    radii = rng.uniform(0.33, 0.46), rng.uniform(0.38, 0.5)
    path = circle * (spiral * wobble)[:, None] * radii + rng.normal(0, 0.03, 2)
    _draw(page, middle, path, style, rng)


def add_stray_mark(page: Rgb, middle: Points, is_empty: bool, style: Style, rng: np.random.Generator) -> None:
    """A tick, a dash or a slip of the pen, away from the middle of a cell."""
    bearing, heading = rng.uniform(0, 2 * np.pi, 2)
    place = rng.uniform(0.22, 0.45) * np.array([np.cos(bearing), np.sin(bearing)])
    length = rng.uniform(0.04, _LONGEST_IN_EMPTY_CELL if is_empty else _LONGEST_BESIDE_SYMBOL)
    half = length / 2 * np.array([np.cos(heading), np.sin(heading)])
    bend = rng.normal(0, 0.2 * length, 2)
    _draw(page, middle, np.array([place - half, place + bend, place + half]), style, rng)


def _draw(page: Rgb, middle: Points, path: Points, style: Style, rng: np.random.Generator) -> None:
    mask = np.zeros((_MASK_SIDE, _MASK_SIDE), np.uint8)
    in_pixels = path * _CELL + _MASK_SIDE / 2
    fixed_point = (in_pixels * 2**SUBPIXEL_BITS).astype(np.int32)
    cv2.polylines(mask, [fixed_point], False, 255, int(rng.choice([1, 1, 2, 3])), cv2.LINE_AA, SUBPIXEL_BITS)
    height = DIGIT_HEIGHT * style.cell / _CELL
    stamp(page, mask, middle, height, style.entry_ink, opacity=rng.uniform(0.5, 1))
