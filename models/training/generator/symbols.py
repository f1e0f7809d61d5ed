"""The symbol in a cell, printed or written by hand."""

import numpy as np

from models.training.generator.fonts import DIGIT_HEIGHT, SIDE_ROOM, glyph
from models.training.generator.handwriting import Hands, handwritten
from models.training.generator.paint import Colour, stamp
from models.training.generator.style import Style
from pipeline.core.arrays import Points, Rgb

# Limits that keep print within its cell, as shares of the cell.
_TALLEST_TWO_DIGITS = 0.56
_WIDEST_PRINT = 0.9


def print_symbol(page: Rgb, token: str, middle: Points, style: Style, ink: Colour) -> None:
    mask = glyph(style.font, token)
    height = style.height * style.cell
    if len(token) > 1:
        height = min(height, _TALLEST_TWO_DIGITS * style.cell)
    width = (mask.shape[1] - 2 * SIDE_ROOM) * height / DIGIT_HEIGHT
    squeeze = min(1, _WIDEST_PRINT * style.cell / max(width, 1))
    place = middle + np.array([0, style.drop * style.cell])
    stamp(page, mask, place, height, ink, squeeze=squeeze)


def write_symbol(page: Rgb, token: str, middle: Points, style: Style, hands: Hands, rng: np.random.Generator) -> None:
    height = style.hand_height * rng.uniform(0.88, 1.15) * style.cell
    place = middle + rng.normal(0, 0.055 * style.cell, 2)
    mask = handwritten(token, hands, rng)
    squeeze = rng.uniform(0.8, 1.2)
    slant = rng.normal(0.06, 0.13)
    if len(token) > 1:  # Two digits are written smaller and narrower, to fit.
        height *= 0.8
        squeeze *= 0.7

    is_gone_over_again = rng.random() < 0.08
    for _ in range(2 if is_gone_over_again else 1):
        opacity = rng.uniform(0.7, 1)
        angle = rng.normal(0, 5)
        stamp(page, mask, place, height, style.entry_ink, opacity, squeeze, slant, angle)
        place += rng.normal(0, 0.025 * style.cell, 2)
