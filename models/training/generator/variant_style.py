"""How a variant's rules are printed."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from models.training.generator.paint import Colour, mix, pick

CageLook = Literal["dashed", "solid", "coloured"]
DiagonalLook = Literal["solid", "dashed", "shaded"]
WindowLook = Literal["shaded", "hatched"]
RegionLook = Literal["bold", "coloured", "bold and coloured"]

_CAGE_LOOKS: dict[CageLook, float] = {"dashed": 6, "solid": 1, "coloured": 3}
_DIAGONAL_LOOKS: dict[DiagonalLook, float] = {"solid": 4, "dashed": 4, "shaded": 2}
_WINDOW_LOOKS: dict[WindowLook, float] = {"shaded": 1, "hatched": 1}
_REGION_LOOKS: dict[RegionLook, float] = {"bold": 2, "coloured": 1, "bold and coloured": 1}

_PASTELS = (
    (250, 245, 160),
    (200, 225, 245),
    (205, 230, 165),
    (245, 205, 220),
    (250, 210, 160),
    (215, 200, 240),
)


@dataclass(frozen=True, eq=False)
class VariantStyle:
    """The look of cages, diagonals, windows and regions. Lengths are shares of a cell."""

    cages: CageLook = "dashed"
    diagonals: DiagonalLook = "solid"
    windows: WindowLook = "shaded"
    regions: RegionLook = "bold"
    ink: Colour = (80, 80, 84)  # of outlines, diagonals and hatching
    width: float = 0.025  # of those
    dash: float = 0.09  # the length of a dash
    gap: float = 0.06  # between dashes
    hatch_pitch: float = 0.2
    shade: Colour = (200, 200, 198)  # of windows and diagonals
    tints: tuple[Colour, ...] = _PASTELS  # of cages and regions
    cage_inset: float = 0.1  # from the cell's side to its cage's outline
    sum_height: float = 0.19
    sum_inset: float = 0.09  # from the cell's sides to the sum
    push: float = 0  # how far the symbols of a killer move right and down, away from the sums
    sum_font: str | None = None  # these two: if they are not those of the givens
    sum_ink: Colour | None = None
    sum_label: Colour | None = None  # the colour of a patch behind each sum
    sum_sign: str = ""  # after each sum, as in KenKen
    sum_squeeze: float = 1  # scales its width
    sum_clearance: float = 0.03  # between a sum and the outline that breaks for it


def random_variant_style(paper: Colour, ink: Colour, rng: np.random.Generator) -> VariantStyle:
    is_coloured = rng.random() < 0.3
    line_colour = mix(ink, rng.uniform(0, 255, 3), 0.6) if is_coloured else ink
    is_grey = rng.random() < 0.2
    depth = rng.uniform(0.2, 0.75)
    dash = rng.uniform(0.03, 0.16)
    return VariantStyle(
        cages=pick(_CAGE_LOOKS, rng),
        diagonals=pick(_DIAGONAL_LOOKS, rng),
        windows=pick(_WINDOW_LOOKS, rng),
        regions=pick(_REGION_LOOKS, rng),
        ink=mix(paper, line_colour, rng.uniform(0.3, 1)),
        width=rng.triangular(0.012, 0.02, 0.05),
        dash=dash,
        gap=dash * rng.uniform(0.5, 1.2),
        hatch_pitch=rng.uniform(0.1, 0.3),
        shade=_random_tint(paper, ink, depth, is_grey=rng.random() < 0.5, rng=rng),
        tints=tuple(_random_tint(paper, ink, depth, is_grey, rng) for _ in range(rng.integers(4, 10))),
        cage_inset=rng.uniform(0.05, 0.15),
        sum_height=rng.triangular(0.12, 0.19, 0.3),
        sum_inset=rng.uniform(0.04, 0.16),
        push=rng.choice([0, 0.13]) * rng.random(),
    )


def _random_tint(paper: Colour, ink: Colour, depth: float, is_grey: bool, rng: np.random.Generator) -> Colour:
    """A ground on which the ink can still be read."""
    if is_grey:
        return mix(paper, ink, depth * rng.uniform(0.1, 0.7))
    return mix(paper, rng.uniform(50, 255, 3), depth)
