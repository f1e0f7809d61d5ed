"""What surrounds a board: text, frames, pictures, keypads and grids that are no Sudoku."""

import string

import cv2
import numpy as np

from models.training.generator.fonts import glyph
from models.training.generator.paint import fill, mix, smooth_noise, stamp
from models.training.generator.style import Style
from pipeline.core.arrays import Rgb

_LETTERS = np.array(list(string.ascii_lowercase * 3 + string.ascii_uppercase + string.digits + " " * 18))


def clutter(region: Rgb, style: Style, rng: np.random.Generator) -> None:
    """Fill a part of a page with one kind of thing."""
    if min(region.shape[:2]) >= 12:
        kinds = (_text, _text, _banner, _picture, _table, _crossword, _keypad, _frame)
        kinds[rng.integers(len(kinds))](region, style, rng)


def _text(region: Rgb, style: Style, rng: np.random.Generator) -> None:
    height = max(6, round(style.cell * rng.choice([0.2, 0.3, 0.45, 0.9])))
    colour = np.asarray(style.ink, float).tolist()
    for y in range(height + 2, region.shape[0], int(height * rng.uniform(1.4, 2.2))):
        words = "".join(rng.choice(_LETTERS, int(1.8 * region.shape[1] / height)))
        line = np.ascontiguousarray(region[max(y - height - 2, 0) : y + height // 3])
        cv2.putText(line, words, (2, height + 1), int(height % 4), height / 22, colour, 1 + height // 14)
        region[max(y - height - 2, 0) : y + height // 3] = line


def _banner(region: Rgb, style: Style, rng: np.random.Generator) -> None:
    region[:] = mix(style.ink, rng.uniform(0, 255, 3), rng.random())
    height, width = region.shape[:2]
    words = str(rng.choice(["SUDOKU", "Puzzles", "No 1482", "Hard 12:07", "Games"]))
    stamp(region, glyph(style.font, words), (width / 2, height / 2), min(height * 0.6, width / 8), style.paper)


def _picture(region: Rgb, _style: Style, rng: np.random.Generator) -> None:
    region[:] = texture(rng, (region.shape[1], region.shape[0]))


def _frame(region: Rgb, style: Style, rng: np.random.Generator) -> None:
    width = int(rng.integers(1, 5))
    region[:] = style.box_ink
    region[width:-width, width:-width] = style.paper
    _text(region[2 * width : -2 * width, 2 * width : -2 * width], style, rng)


def _table(region: Rgb, style: Style, rng: np.random.Generator) -> None:
    _text(region, style, rng)
    region[:: int(style.cell * rng.uniform(0.4, 0.9))] = style.line_ink
    region[:, rng.integers(region.shape[1], size=rng.integers(0, 5))] = style.line_ink


def _crossword(region: Rgb, style: Style, rng: np.random.Generator) -> None:
    cell, chess = int(style.cell * rng.uniform(0.5, 1.3)), rng.random() < 0.2
    rows, columns = region.shape[0] // cell, region.shape[1] // cell
    for row, column in np.ndindex(rows, columns):
        x, y = column * cell, row * cell
        fill(region, x, y, x + cell + 1, y + cell + 1, style.box_ink)
        if (row + column) % 2 if chess else rng.random() > 0.28:
            fill(region, x + 1, y + 1, x + cell, y + cell, style.paper)
            if rng.random() < 0.3:
                stamp(region, glyph(style.font, str(row + column)), (x + cell / 4, y + cell / 5), cell / 6, style.ink)


def _keypad(region: Rgb, style: Style, rng: np.random.Generator) -> None:
    key, gap = int(style.cell * rng.uniform(0.9, 1.9)), int(style.cell * rng.uniform(0.05, 0.3))
    face = mix(style.paper, rng.uniform(0, 255, 3), rng.uniform(0, 0.8))
    for index, (row, column) in enumerate(np.ndindex(min(region.shape[0] // key, 2), region.shape[1] // key)):
        x, y = column * key + gap, row * key + gap
        fill(region, x - 1, y - 1, x + key - gap + 1, y + key - gap + 1, style.line_ink)
        fill(region, x, y, x + key - gap, y + key - gap, face)
        middle = np.array([x, y]) + (key - gap) / 2
        stamp(region, glyph(style.font, str(index % 9 + 1)), middle, key * 0.4, style.ink)


def texture(rng: np.random.Generator, size: tuple[int, int]) -> Rgb:
    """Something like a table top, a cloth or a photograph."""
    grain = rng.normal(0, rng.uniform(0, 25), (rng.choice([4, 30, 120]), rng.choice([4, 30, 120]))).astype(np.float32)
    field = smooth_noise(rng, size, 4) * rng.uniform(5, 50) + cv2.resize(grain, size)
    base = rng.uniform(20, 220) + rng.normal(0, 20, 3)
    picture = cv2.merge([np.clip(field + np.float32(level), 0, 255).astype(np.uint8) for level in base])
    for _ in range(rng.choice([0, 3, 14])):
        start, end = (rng.uniform(0, size).astype(int).tolist() for _ in range(2))
        draw = cv2.line if rng.random() < 0.6 else cv2.rectangle
        draw(picture, start, end, rng.uniform(0, 255, 3).tolist(), int(rng.integers(1, 12)))
    return picture
