"""Drawing one board onto a page."""

from dataclasses import dataclass, field
from itertools import pairwise

import cv2
import numpy as np

from models.training.generator.fonts import DIGIT_HEIGHT, glyph
from models.training.generator.handwriting import Hands, handwritten
from models.training.generator.paint import Colour, fill, mix, stamp
from models.training.generator.style import Style
from pipeline.core.arrays import Floats, Points, Position, Rgb
from pipeline.core.board import Rows
from pipeline.core.geometry import mesh_from_lines

_NO_HANDS = Hands()


@dataclass(frozen=True, eq=False)
class Sheet:
    """What is written on a board."""

    cells: Rows
    box: tuple[int, int]
    entries: frozenset[Position] = field(default_factory=frozenset)


def draw_board(
    page: Rgb, at: tuple[int, int], sheet: Sheet, style: Style, rng: np.random.Generator, hands: Hands = _NO_HANDS
) -> Points:
    """Draw a board with its top left corner at `at`, and return its mesh."""
    size, cell = len(sheet.cells), style.cell
    xs, ys = (start + cell * np.arange(size + 1) for start in at)
    fill(page, xs[0], ys[0], xs[-1], ys[-1], style.paper)
    inks = _fill_cells(page, xs, ys, sheet.box, style, rng)
    _draw_lines(page, xs, ys, sheet.box, style, rng)
    for row, column in np.ndindex(size, size):
        middle, token = np.array([xs[column], ys[row]]) + cell / 2, sheet.cells[row][column]
        entry = (row, column) in sheet.entries
        ink = inks.get((row, column), style.entry_ink if entry else style.ink)
        _blemish(page, middle, style, hands, rng)
        if token == ".":
            if rng.random() < style.notes:
                _notes(page, middle, sheet.box, style, hands, rng)
        elif entry and not style.screen:
            _write(page, token, middle, style, hands, rng)
            if rng.random() < style.notes * 0.25:
                _notes(page, middle, sheet.box, style, hands, rng, most=2)
        else:
            mask, height = glyph(style.font, token), style.height * cell
            if len(token) > 1:
                height = min(height, 0.56 * cell)
            squeeze = min(1, 0.9 * cell / max((mask.shape[1] - 20) * 2 * height / mask.shape[0], 1))
            stamp(page, mask, middle + np.array([0, style.drop * cell]), height, ink, squeeze=squeeze)
    return mesh_from_lines(xs, ys) - 0.5


def _fill_cells(
    page: Rgb, xs: Floats, ys: Floats, box: tuple[int, int], style: Style, rng: np.random.Generator
) -> dict[Position, Colour]:
    """Shade and highlight cells. Returns the ink for those whose highlight reverses it."""
    hue = rng.uniform(60, 255, 3)
    shade = mix(style.paper, style.ink, rng.uniform(0.06, 0.28))
    soft, strong = mix(style.paper, hue, rng.uniform(0.15, 0.6)), mix(style.ink, hue, rng.uniform(0.1, 0.45))
    selected = rng.integers(len(xs) - 1, size=2) if style.screen and style.highlights else (-1, -1)
    inks: dict[Position, Colour] = {}
    for row, column in np.ndindex(len(ys) - 1, len(xs) - 1):
        edges = float(xs[column]), float(ys[row]), float(xs[column + 1]), float(ys[row + 1])
        if style.shaded_boxes and (row // box[0] + column // box[1]) % 2:
            fill(page, *edges, shade)
        if row == selected[0] or column == selected[1]:
            fill(page, *edges, mix(style.paper, soft, 0.5))
        if rng.random() < style.highlights:
            reverse, form = style.screen and rng.random() < 0.4, rng.random() if style.screen else 1
            colour = strong if reverse else soft
            if form < 0.15:
                middle = int(xs[column] + style.cell / 2), int(ys[row] + style.cell / 2)
                cv2.circle(page, middle, int(0.46 * style.cell), colour.tolist(), -1, cv2.LINE_AA)
            elif form < 0.25:
                corners = np.add(edges, (2, 2, -3, -3)).astype(int).tolist()
                cv2.rectangle(page, corners[:2], corners[2:], strong.tolist(), 2)
                continue
            else:
                fill(page, *edges, colour)
            if reverse:
                inks[row, column] = style.paper
    return inks


def _draw_lines(
    page: Rgb, xs: Floats, ys: Floats, box: tuple[int, int], style: Style, rng: np.random.Generator
) -> None:
    size = len(xs) - 1
    broken = style.screen and rng.random() < 0.1  # Some apps draw a dash beside each cell.
    for heavy in (False, True):
        for canvas, across, along, period in ((page, ys, xs, box[0]), (page.swapaxes(0, 1), xs, ys, box[1])):
            for index in (index for index in range(size + 1) if (index % period == 0) == heavy):
                share = style.border_width if index in (0, size) else style.box_width if heavy else style.line_width
                width = max(round(share * style.cell), share > 0)
                spans = [(along[0] - heavy * width / 2, along[-1] + heavy * width / 2)]
                if broken and not heavy:
                    spans = [(start + 0.18 * style.cell, start + 0.82 * style.cell) for start in along[:-1]]
                drift = np.zeros(len(spans))
                if style.shaky_lines:
                    knots = np.linspace(*spans[0], 3 * size)
                    spans = list(pairwise(knots))
                    drift = np.cumsum(rng.normal(0, 0.016 * style.cell, len(spans)))
                for (start, end), stray in zip(spans, drift - drift.mean(), strict=True):
                    top = round(across[index] + stray - width / 2)
                    fill(canvas, start, top, end, top + width, style.box_ink if heavy else style.line_ink)


def _write(page: Rgb, token: str, middle: Floats, style: Style, hands: Hands, rng: np.random.Generator) -> None:
    height = style.hand_height * rng.uniform(0.88, 1.15) * style.cell * (0.8 if len(token) > 1 else 1)
    place, mask = middle + rng.normal(0, 0.055 * style.cell, 2), handwritten(token, hands, rng)
    squeeze, slant = rng.uniform(0.8, 1.2) * (0.7 if len(token) > 1 else 1), rng.normal(0.06, 0.13)
    for _ in range(1 + (rng.random() < 0.08)):  # People go over a digit twice.
        stamp(page, mask, place, height, style.entry_ink, rng.uniform(0.7, 1), squeeze, slant, rng.normal(0, 5))
        place += rng.normal(0, 0.025 * style.cell, 2)


def _notes(
    page: Rgb, middle: Floats, box: tuple[int, int], style: Style, hands: Hands, rng: np.random.Generator, most: int = 6
) -> None:
    """Pencil marks: in a small grid, along an edge or across the middle."""
    cell, side, layout = style.cell, 3 if box[0] * box[1] <= 12 else 4, rng.random()
    count = int(rng.integers(1, most + 1)) + 3 * (style.screen and rng.random() < 0.2)
    slots = np.sort(rng.choice(side * side, count, replace=False))
    colour = mix(style.paper, style.entry_ink if layout % 0.1 < 0.05 else style.ink, rng.uniform(0.55, 1))
    if layout < (0.85 if style.screen else 0.3) and most > 2:
        height = rng.uniform(0.45, 0.78) / side
        places = [(np.array([slot % side, slot // side]) - (side - 1) / 2) * 0.88 / side for slot in slots]
    else:
        slots = slots[: rng.integers(2, 5)]
        centred = len(slots) > 1 and most > 2 and rng.random() < 0.2
        height = rng.uniform(0.16, 0.24 if centred or style.screen or len(slots) > 2 or most <= 2 else 0.36)
        y = 0 if centred else (0.42 - height / 2) * (-1 if rng.random() < 0.8 else 1)
        span = 0.72 * height * (len(slots) - 1)
        start = -span / 2 if centred else rng.choice([-0.32, -0.32, 0.32 - span, -span / 2])
        places = [np.array([start + 0.72 * height * index, y]) for index in range(len(slots))]
    for slot, place in zip(slots, places, strict=True):
        if style.screen:
            stamp(page, glyph(style.font, str(slot + 1)), middle + place * cell, height * cell, colour)
        else:
            mask = cv2.dilate(handwritten(str(slot % 9 + 1), hands, rng), np.ones((3, 3), np.uint8))
            stamp(page, mask, middle + (place + rng.normal(0, 0.02, 2)) * cell, height * cell, style.entry_ink)


def _blemish(page: Rgb, middle: Floats, style: Style, hands: Hands, rng: np.random.Generator) -> None:
    """Print from the other side of the page, erased pencil, specks and smears."""
    cell = style.cell
    if rng.random() < style.show_through:
        mask = glyph(style.font, str(rng.integers(1, 10) if rng.random() < 0.7 else rng.integers(10, 9999)))
        mask = cv2.blur(mask[:, :: -1 if rng.random() < 0.7 else 1], (4, 4))
        stamp(
            page, mask, middle + rng.normal(0, 0.15 * cell, 2), style.height * cell, style.ink, rng.uniform(0.02, 0.1)
        )
    if rng.random() < style.smudges / 4:  # a crease
        crease = np.zeros((2 * DIGIT_HEIGHT,) * 2, np.uint8)
        cv2.polylines(crease, [rng.integers(0, len(crease), (rng.integers(2, 4), 2), np.int32)], False, 255, 4)
        stamp(
            page, cv2.GaussianBlur(crease, (0, 0), rng.uniform(1, 5)), middle, 0.6 * cell, style.ink, 0.3 * rng.random()
        )
    if rng.random() < style.smudges:
        place, kind = middle + rng.normal(0, 0.17 * cell, 2), rng.random()
        mask = handwritten(str(rng.integers(1, 10)), hands, rng)
        if kind < 0.5:
            stamp(page, cv2.blur(mask, (4, 4)), place, 0.55 * cell, style.entry_ink, rng.uniform(0.05, 0.17))
        elif kind < 0.75:
            stamp(page, cv2.GaussianBlur(mask, (0, 0), 9), place, 0.5 * cell, style.ink, rng.uniform(0.3, 1))
        else:
            stamp(page, cv2.dilate(mask, np.ones((15, 15))), place, rng.uniform(0.04, 0.12) * cell, style.ink)
