"""What surrounds a board: text, frames, pictures, keypads and grids that are no Sudoku."""

import string

import cv2
import numpy as np

from models.training.generator.fonts import glyph
from models.training.generator.paint import as_scalar, fill, mix, smooth_noise, stamp
from models.training.generator.style import Style
from pipeline.core.arrays import Rgb

_LEAST_SIDE = 12  # pixels; a narrower region is left bare
_CHARACTERS = np.array(list(string.ascii_lowercase * 3 + string.ascii_uppercase + string.digits + " " * 18))
_CHARACTERS_PER_HEIGHT = 1.8  # about as many as fit in a length equal to their height
_OPENCV_TEXT_HEIGHT = 22  # pixels, at a scale of 1
_OPENCV_FACES = 4  # the first so many are used
_TEXT_INSET = 2  # pixels
_HEADINGS = ("SUDOKU", "Puzzles", "No 1482", "Hard 12:07", "Games")
_MOST_KEYPAD_ROWS = 2


def clutter(region: Rgb, style: Style, rng: np.random.Generator) -> None:
    """Fill a part of a page with one kind of thing."""
    if min(region.shape[:2]) < _LEAST_SIDE:
        return
    painters = (_text, _text, _banner, _picture, _table, _crossword, _keypad, _framed_text)
    paint = painters[rng.integers(len(painters))]
    paint(region, style, rng)


def texture(rng: np.random.Generator, size: tuple[int, int]) -> Rgb:
    """Something like a table top, a cloth or a photograph."""
    grain_strength = rng.uniform(0, 25)
    grain_rows = rng.choice([4, 30, 120])
    grain_columns = rng.choice([4, 30, 120])
    grain = rng.normal(0, grain_strength, (grain_rows, grain_columns)).astype(np.float32)
    blotches = smooth_noise(rng, size, knots=4) * rng.uniform(5, 50)
    shading = blotches + cv2.resize(grain, size)
    colour = rng.uniform(20, 220) + rng.normal(0, 20, 3)
    picture = cv2.merge([np.clip(shading + np.float32(level), 0, 255).astype(np.uint8) for level in colour])

    shape_count = rng.choice([0, 3, 14])
    for _ in range(shape_count):
        _add_straight_edges(picture, size, rng)
    return picture


def _add_straight_edges(picture: Rgb, size: tuple[int, int], rng: np.random.Generator) -> None:
    """A line or a rectangle, which might be taken for part of a board."""
    start = rng.uniform(0, size).astype(int).tolist()
    end = rng.uniform(0, size).astype(int).tolist()
    draw = cv2.line if rng.random() < 0.6 else cv2.rectangle
    colour = rng.uniform(0, 255, 3).tolist()
    thickness = int(rng.integers(1, 12))
    draw(picture, start, end, colour, thickness)


def _text(region: Rgb, style: Style, rng: np.random.Generator) -> None:
    region_height, region_width = region.shape[:2]
    height = max(6, round(style.cell * rng.choice([0.2, 0.3, 0.45, 0.9])))
    line_spacing = int(height * rng.uniform(1.4, 2.2))
    line_length = int(_CHARACTERS_PER_HEIGHT * region_width / height)
    face = int(height % _OPENCV_FACES)
    scale = height / _OPENCV_TEXT_HEIGHT
    thickness = 1 + height // 14
    for baseline in range(height + _TEXT_INSET, region_height, line_spacing):
        words = "".join(rng.choice(_CHARACTERS, line_length))
        rows = slice(baseline - height - _TEXT_INSET, baseline + height // 3)
        strip = np.ascontiguousarray(region[rows])  # OpenCV cannot draw on every kind of view.
        cv2.putText(strip, words, (_TEXT_INSET, height + 1), face, scale, as_scalar(style.ink), thickness)
        region[rows] = strip


def _banner(region: Rgb, style: Style, rng: np.random.Generator) -> None:
    hue = rng.uniform(0, 255, 3)
    region[:] = mix(style.ink, hue, rng.random())
    height, width = region.shape[:2]
    heading = str(rng.choice(_HEADINGS))
    text_height = min(height * 0.6, width / 8)
    stamp(region, glyph(style.font, heading), (width / 2, height / 2), text_height, style.paper)


def _picture(region: Rgb, _style: Style, rng: np.random.Generator) -> None:
    height, width = region.shape[:2]
    region[:] = texture(rng, (width, height))


def _framed_text(region: Rgb, style: Style, rng: np.random.Generator) -> None:
    frame_width = int(rng.integers(1, 5))
    region[:] = style.box_ink
    inside = region[frame_width:-frame_width, frame_width:-frame_width]
    inside[:] = style.paper
    within_padding = inside[frame_width:-frame_width, frame_width:-frame_width]
    _text(within_padding, style, rng)


def _table(region: Rgb, style: Style, rng: np.random.Generator) -> None:
    _text(region, style, rng)
    row_height = int(style.cell * rng.uniform(0.4, 0.9))
    region[::row_height] = style.line_ink
    column_lines = rng.integers(region.shape[1], size=rng.integers(0, 5))
    region[:, column_lines] = style.line_ink


def _crossword(region: Rgb, style: Style, rng: np.random.Generator) -> None:
    cell = int(style.cell * rng.uniform(0.5, 1.3))
    is_chessboard = rng.random() < 0.2
    for row, column in np.ndindex(region.shape[0] // cell, region.shape[1] // cell):
        x = column * cell
        y = row * cell
        fill(region, x, y, x + cell + 1, y + cell + 1, style.box_ink)
        is_white = (row + column) % 2 == 1 if is_chessboard else rng.random() > 0.28
        if not is_white:
            continue
        fill(region, x + 1, y + 1, x + cell, y + cell, style.paper)
        is_numbered = rng.random() < 0.3
        if is_numbered:
            stamp(region, glyph(style.font, str(row + column)), (x + cell / 4, y + cell / 5), cell / 6, style.ink)


def _keypad(region: Rgb, style: Style, rng: np.random.Generator) -> None:
    pitch = int(style.cell * rng.uniform(0.9, 1.9))
    gap = int(style.cell * rng.uniform(0.05, 0.3))
    key_side = pitch - gap
    hue = rng.uniform(0, 255, 3)
    key_colour = mix(style.paper, hue, rng.uniform(0, 0.8))
    rows = min(region.shape[0] // pitch, _MOST_KEYPAD_ROWS)
    columns = region.shape[1] // pitch
    for index, (row, column) in enumerate(np.ndindex(rows, columns)):
        x = column * pitch + gap
        y = row * pitch + gap
        fill(region, x - 1, y - 1, x + key_side + 1, y + key_side + 1, style.line_ink)
        fill(region, x, y, x + key_side, y + key_side, key_colour)
        middle = (x + key_side / 2, y + key_side / 2)
        stamp(region, glyph(style.font, str(index % 9 + 1)), middle, pitch * 0.4, style.ink)
