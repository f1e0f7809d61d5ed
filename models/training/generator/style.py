"""How a board is printed or shown."""

from dataclasses import dataclass

import numpy as np

from models.training.generator.fonts import BUILT_IN, Family, pick_font
from models.training.generator.paint import BLACK, GREY, WHITE, Colour, mix
from pipeline.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Style:
    """The look of a board. Widths and heights are shares of a cell. The default is a plain printed puzzle."""

    cell: int = 44  # pixels
    paper: Colour = (244, 241, 232)
    ink: Colour = (30, 30, 34)
    entry_ink: Colour = (40, 60, 150)
    line_ink: Colour = (70, 70, 72)
    box_ink: Colour = (30, 30, 34)
    line_width: float = 0.025
    box_width: float = 0.07
    border_width: float = 0.07
    font: str = BUILT_IN
    height: float = 0.55  # of a printed digit
    hand_height: float = 0.6  # of a written one
    drop: float = 0  # how far symbols sit below the middle
    screen: bool = False  # entries and notes are typed, and cells are highlighted
    shaded_boxes: bool = False
    highlights: float = 0  # this and the next three: the share of cells that have them
    notes: float = 0  # pencil marks
    smudges: float = 0
    show_through: float = 0
    shaky_lines: bool = False


@dataclass(frozen=True, eq=False)
class _Palette:
    """The colours from which a style's inks are mixed."""

    paper: Floats
    ink: Floats
    pen: Floats
    pencil: Floats
    lines: Floats


def random_style(fonts: tuple[Family, ...], rng: np.random.Generator, cell: int) -> Style:
    is_screen = rng.random() < 0.36
    is_dark = is_screen and rng.random() < 0.35
    palette = _random_palette(is_dark, rng)
    line_width = float(rng.choice([0, 0.02, 0.03, 0.045, 0.08], p=[0.02, 0.45, 0.3, 0.18, 0.05]))
    box_width = _random_box_width(line_width, rng)
    return Style(
        cell=cell,
        paper=palette.paper,
        ink=palette.ink,
        entry_ink=_random_entry_ink(palette, is_screen, rng),
        line_ink=_random_line_ink(palette, rng),
        box_ink=_random_box_ink(palette, is_screen, rng),
        line_width=line_width,
        box_width=box_width,
        border_width=_random_border_width(box_width, is_screen, rng),
        font=pick_font(fonts, rng),
        height=_random_print_height(rng),
        hand_height=rng.uniform(0.4, 0.78),
        drop=rng.normal(0, 0.035),
        screen=is_screen,
        shaded_boxes=rng.random() < 0.15,
        highlights=rng.choice([0, 0.1, 0.3] if is_screen else [0, 0, 0, 0.04]),
        notes=rng.choice([0, 0, 0.3, 0.9]),
        smudges=0 if is_screen else rng.choice([0, 0.05, 0.25]),
        show_through=0 if is_screen else rng.choice([0, 0, 0.7]),
        shaky_lines=not is_screen and rng.random() < 0.06,
    )


def _random_palette(is_dark: bool, rng: np.random.Generator) -> _Palette:
    tint_strength = rng.choice([2, 8, 28])
    paper_tint = rng.normal(0, tint_strength, 3)
    paper_level = rng.uniform(10, 75) if is_dark else rng.uniform(200, 255)
    paper = np.clip(paper_level + paper_tint, 0, 255)

    ink_level = rng.uniform(190, 255) if is_dark else rng.uniform(0, 70)
    ink_tint = rng.normal(0, 8, 3)
    ink = np.clip(ink_level + ink_tint, 0, 255)

    least_ink = 0.3 if is_dark else 0  # A colour needs some of the light ink to show on a dark ground.
    accent = mix(_random_vivid_colour(rng), ink, least_ink)
    pen = mix(accent, WHITE, 0.35) if is_dark else accent
    pencil = mix(paper, ink, rng.uniform(0.22, 0.9))

    is_printed_in_colour = rng.random() < 0.08
    if is_printed_in_colour:
        ink = mix(accent, ink, rng.uniform(least_ink, 0.6))
    return _Palette(paper, ink, pen, pencil, lines=_random_line_colour(ink, accent, is_dark, rng))


def _random_vivid_colour(rng: np.random.Generator) -> Floats:
    """One low, one middling and one high channel, in any order."""
    return rng.permutation([rng.uniform(0, 50), rng.uniform(20, 130), rng.uniform(130, 230)])


def _random_line_colour(ink: Floats, accent: Floats, is_dark: bool, rng: np.random.Generator) -> Floats:
    is_like_symbols = rng.random() < 0.7
    if is_like_symbols:
        return ink
    is_coloured = rng.random() < 0.6
    if is_coloured:
        return mix(accent, ink, 0.4)
    return np.array(BLACK if is_dark else GREY, float)


def _random_entry_ink(palette: _Palette, is_screen: bool, rng: np.random.Generator) -> Floats:
    is_coloured = rng.random() < (0.9 if is_screen else 0.4)
    return palette.pen if is_coloured else palette.pencil


def _random_line_ink(palette: _Palette, rng: np.random.Generator) -> Floats:
    is_faint = rng.random() < 0.5
    strength = rng.uniform(0.12, 0.6) if is_faint else rng.uniform(0.6, 1)
    return mix(palette.paper, palette.lines, strength)


def _random_box_ink(palette: _Palette, is_screen: bool, rng: np.random.Generator) -> Floats:
    strength = rng.uniform(0.35, 1) if is_screen else rng.uniform(0.75, 1)
    return mix(palette.paper, palette.lines, strength)


def _random_box_width(line_width: float, rng: np.random.Generator) -> float:
    is_heavier = rng.random() < 0.85
    if is_heavier or line_width == 0:  # A board needs some lines.
        return line_width + rng.uniform(0.015, 0.09)
    return line_width


def _random_border_width(box_width: float, is_screen: bool, rng: np.random.Generator) -> float:
    is_borderless = rng.random() < (0.25 if is_screen else 0.04)
    if is_borderless:
        return 0
    return box_width * float(rng.choice([1, 1, 1, 1.6]))


def _random_print_height(rng: np.random.Generator) -> float:
    is_usual = rng.random() < 0.8
    return rng.triangular(0.3, 0.53, 0.82) if is_usual else rng.uniform(0.25, 0.45)
