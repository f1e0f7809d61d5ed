"""The looks of made-up Minesweeper games."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from models.training.generator.fonts import BUILT_IN, Family, pick_font
from models.training.generator.paint import BLACK, GREY, WHITE, Colour, mix
from pipeline.core.arrays import Floats

SIDE = 48  # pixels; every cell is drawn this large, and scaled afterwards
PIXEL_FONT = ""  # stands for the heavy pixels of the classic game

Border = Literal["bevel", "gap", "line", "none"]
_BORDERS: tuple[Border, ...] = ("bevel", "bevel", "gap", "line", "none")


@dataclass(frozen=True, eq=False)
class Skin:
    """How a game draws its cells. The default is flat and modern."""

    border: Border = "gap"
    hidden: Colour = (90, 160, 235)
    opened: Colour = (240, 240, 240)
    border_colour: Colour = (50, 52, 58)
    border_width: int = 3  # pixels
    font: str = BUILT_IN
    height: float = 0.55  # of a number, as a share of a cell
    weight: int = 2  # 1 leaves a font's strokes as they are, and each step adds a pixel
    ink: Colour | None = None  # for every number; None gives each its usual colour
    glossy: bool = False
    seed: int = 0  # for the shape of its flag and mine


def random_skin(fonts: tuple[Family, ...], rng: np.random.Generator) -> Skin:
    border = _BORDERS[rng.integers(len(_BORDERS))]
    is_light = rng.random() < 0.75
    opened_level = rng.uniform(170, 255) if is_light else rng.uniform(20, 110)
    tint_strength = rng.choice([0, 0, 10, 35])
    opened = np.clip(opened_level + rng.normal(0, tint_strength, 3), 0, 255)
    return Skin(
        border=border,
        hidden=_random_bevelled_face(opened, rng) if border == "bevel" else _random_flat_face(opened, rng),
        opened=opened,
        border_colour=_random_border_colour(opened, rng),
        border_width=int(rng.integers(2, 8)),
        font=PIXEL_FONT if rng.random() < 0.2 else pick_font(fonts, rng),
        height=rng.uniform(0.3, 0.78),
        weight=int(rng.choice([1, 1, 2, 3, 4])),
        ink=_random_ink(is_light, rng),
        glossy=rng.random() < 0.3,
        seed=int(rng.integers(2**30)),
    )


def _random_bevelled_face(opened: Floats, rng: np.random.Generator) -> Floats:
    """The bevel shows that a cell is hidden, so its colour need not."""
    is_like_opened = rng.random() < 0.7
    face = opened + rng.choice([0, 12]) if is_like_opened else np.full(3, rng.uniform(70, 220))
    dimmer_than_bevel: Floats = np.clip(face, 0, 235)
    return dimmer_than_bevel


def _random_flat_face(opened: Floats, rng: np.random.Generator) -> Floats:
    is_coloured = rng.random() < 0.65
    if is_coloured:
        return rng.uniform(30, 245, 3)
    return mix(opened, GREY, rng.uniform(0.25, 0.8))


def _random_border_colour(opened: Floats, rng: np.random.Generator) -> Floats:
    is_lighter = rng.random() < 0.25
    return mix(opened, WHITE if is_lighter else BLACK, rng.uniform(0.12, 1))


def _random_ink(is_light: bool, rng: np.random.Generator) -> Floats | None:
    has_usual_colours = is_light and rng.random() < 0.55
    if has_usual_colours:
        return None
    hue = rng.uniform(0, 255, 3)
    return mix(BLACK if is_light else WHITE, hue, rng.uniform(0, 0.6))
