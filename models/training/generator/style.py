"""How a board is printed or shown."""

from dataclasses import dataclass

import numpy as np

from models.training.generator.fonts import BUILT_IN, Family, pick_font
from models.training.generator.paint import Colour, mix


@dataclass(frozen=True, eq=False)
class Style:
    """Widths and heights are shares of a cell. The default is a plain printed puzzle."""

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
    height: float = 0.55
    hand_height: float = 0.6
    drop: float = 0  # how far symbols sit below the middle
    screen: bool = False  # entries and notes are typed, and cells are highlighted
    shaded_boxes: bool = False
    highlights: float = 0  # this and the next three: the share of cells that have them
    notes: float = 0
    smudges: float = 0
    show_through: float = 0
    shaky_lines: bool = False


def random_style(fonts: tuple[Family, ...], rng: np.random.Generator, cell: int) -> Style:
    screen = rng.random() < 0.36
    dark = screen and rng.random() < 0.35
    tint = rng.normal(0, rng.choice([2, 8, 28]), 3)
    paper = np.clip((rng.uniform(10, 75) if dark else rng.uniform(200, 255)) + tint, 0, 255)
    ink = np.clip((rng.uniform(190, 255) if dark else rng.uniform(0, 70)) + rng.normal(0, 8, 3), 0, 255)
    vivid = mix(rng.permutation([rng.uniform(0, 50), rng.uniform(20, 130), rng.uniform(130, 230)]), ink, 0.3 * dark)
    pencil = mix(paper, ink, rng.uniform(0.22, 0.9))
    if rng.random() < 0.08:
        ink = mix(vivid, ink, rng.uniform(0.3 * dark, 0.6))
    rule = ink if rng.random() < 0.7 else mix(vivid, ink, 0.4) if rng.random() < 0.6 else np.zeros(3) + 120 * (not dark)
    line_width = float(rng.choice([0, 0.02, 0.03, 0.045, 0.08], p=[0.02, 0.45, 0.3, 0.18, 0.05]))
    box_width = line_width + (rng.uniform(0.015, 0.09) if rng.random() < 0.85 or not line_width else 0)
    return Style(
        cell=cell,
        paper=paper,
        ink=ink,
        entry_ink=mix(vivid, (255, 255, 255), 0.35 * dark) if rng.random() < (0.9 if screen else 0.4) else pencil,
        line_ink=mix(paper, rule, rng.uniform(0.12, 0.6) if rng.random() < 0.5 else rng.uniform(0.6, 1)),
        box_ink=mix(paper, rule, rng.uniform(0.35, 1) if screen else rng.uniform(0.75, 1)),
        line_width=line_width,
        box_width=box_width,
        border_width=0 if rng.random() < (0.25 if screen else 0.04) else box_width * rng.choice([1, 1, 1, 1.6]),
        font=pick_font(fonts, rng),
        height=rng.triangular(0.3, 0.53, 0.82) if rng.random() < 0.8 else rng.uniform(0.25, 0.45),
        hand_height=rng.uniform(0.4, 0.78),
        drop=rng.normal(0, 0.035),
        screen=screen,
        shaded_boxes=rng.random() < 0.15,
        highlights=rng.choice([0, 0.1, 0.3]) if screen else rng.choice([0, 0, 0, 0.04]),
        notes=rng.choice([0, 0, 0.3, 0.9]),
        smudges=0 if screen else rng.choice([0, 0.05, 0.25]),
        show_through=0 if screen else rng.choice([0, 0, 0.7]),
        shaky_lines=not screen and rng.random() < 0.06,
    )
