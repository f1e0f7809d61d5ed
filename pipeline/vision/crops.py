"""Cutting a board into cells and cleaning them for the classifier."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Points, Rgb
from pipeline.core.geometry import mesh_shape
from pipeline.vision.sampling import in_every_cell, sample

SIDE = 32  # of a crop, in pixels
MARGIN = 0.04  # The share of a cell cut from each edge in training.
PAPER = 96  # A cleaned crop's level for bare paper.
INK_RANGE = 128  # Full ink lies this far above it.

_CENTRE = slice(6, SIDE - 6)  # Where a symbol is and the grid's lines are not.
_PAPER_SAMPLES = slice(3, -2, 3)  # Every third pixel within the lines is enough to find the paper's colour.
_SURROUNDINGS = (13, 13)  # pixels; several strokes wide
_BOARD_PULL = 0.02  # This share of the board's direction is added to each cell's, and decides it in an empty one.
_SAME_INK = 0.9  # the cosine between two directions
_CLEARLY_STRONGER = 1.3
_MISSED_SYMBOL = 0.5  # of the usual symbol's strength
_STROKE_PIXELS = 8  # A stroke's strength is that which this many pixels reach, so that a speck does not count.
_DARKEST_PAPER = 40.0  # Keeps ratios to a black background finite.
_USUAL_QUANTILE = 0.9  # Over a tenth of a puzzle's cells hold a symbol, so this quantile of the contrasts is one's.
_LEAST_OF_BOLDEST = 0.5  # With fewer symbols, the usual contrast is still this share of the highest.
_CORNER = slice(2, 10)  # Where a killer has its sums.
_GREY_AXIS = np.full(3, 3**-0.5, np.float32)  # the unit vector in RGB from black to white
_BOLDER_THAN_SMALL_PRINT = 2.5  # Blur leaves a symbol this many times the contrast of a sum in the same ink,
_NEWSPRINT = 0.6  # though no more than this is assumed.
_FLAT_SHARE = 0.4  # In a screenshot, more of the cells than this have exactly the paper of the one before.
_LEAST_CONTRAST = 6.0  # grey levels; a blank board's noise is not amplified beyond this
_FAINTEST_STRETCHED = 0.15  # A crop with less ink is stretched no more than one with this much.


@dataclass(frozen=True, eq=False)
class Cleaned:
    """The crops as the classifier sees them, and what was measured on the way. One entry for each cell, row by row."""

    patches: Gray  # light ink on a level ground, whatever the colours were
    ink: Floats  # contrast, as a share of that of the board's usual symbol
    ink_colour: Floats
    paper_colour: Floats

    @property
    def is_screenshot(self) -> bool:
        same_as_before = (self.paper_colour[1:] == self.paper_colour[:-1]).all(axis=1)
        return bool(same_as_before.sum() > _FLAT_SHARE * len(same_as_before))


def cut(levels: tuple[Rgb, ...], mesh: Points, margin: float = MARGIN, side: int = SIDE) -> Rgb:
    """Every cell of a mesh, straightened, as (cells, side, side, 3)."""
    rows, columns = mesh_shape(mesh)
    within_cell = margin + (1 - 2 * margin) * (np.arange(side) + 0.5) / side
    down, across = in_every_cell(mesh, within_cell)
    sheet = sample(levels, mesh, down, across)  # all crops side by side
    return sheet.reshape(rows, side, columns, side, 3).swapaxes(1, 2).reshape(-1, side, side, 3)


def clean(crops: Rgb, evenness: float = 0.5) -> Cleaned:
    """Measure each crop along the colour in which its ink differs from its paper.

    That serves dark, light and coloured symbols alike. With `evenness` at 1 every crop is stretched to
    full contrast; below that, show-through and erased pencil stay fainter than real symbols.
    """
    paper_colour = _paper_colour(crops)
    direction = _ink_direction(crops)
    inkiness = _measure_along(crops, direction, paper_colour)
    strength = _stroke_strength(inkiness)
    _recover_missed_symbols(crops, paper_colour, direction, inkiness, strength)
    ink_colour = paper_colour + direction * strength[:, None]

    # Shadow scales ink and paper alike, so cells are compared by their ratio to the lighter of the two.
    light = np.linalg.norm(np.maximum(paper_colour, ink_colour), axis=1) + _DARKEST_PAPER
    contrast = np.maximum(strength, 0) / light
    usual_contrast = max(_usual_contrast(contrast, light), _contrast_by_small_print(crops, light))
    ink = contrast / usual_contrast

    full_strength = light * usual_contrast * np.maximum(ink, _FAINTEST_STRETCHED) ** evenness
    inkiness *= (INK_RANGE / full_strength)[:, None, None]
    patches = np.clip(inkiness + PAPER, 0, 255).astype(np.uint8)
    return Cleaned(patches, ink, ink_colour, paper_colour)


def at_full_contrast(patches: Gray) -> tuple[Gray, Floats]:
    """Cleaned crops with their strongest strokes stretched to full ink, and how far those stand out of the grain."""
    levels = patches.astype(np.float32) - PAPER
    ordered = _ordered_centres(levels)
    darker, usual, strength = ordered[:, [ordered.shape[1] // 10, ordered.shape[1] // 2, -_STROKE_PIXELS]].T
    stretched = levels * (INK_RANGE / np.maximum(strength, 1))[:, None, None] + PAPER
    return stretched.clip(0, 255).astype(np.uint8), (strength - usual) / np.maximum(usual - darker, 1)


def _recover_missed_symbols(
    crops: Rgb, paper_colour: Floats, direction: Floats, inkiness: Floats, strength: Floats
) -> None:
    """A halo or a ripple can outweigh a symbol. It is then measured along the board's usual ink, in place."""
    bold = np.quantile(strength, _USUAL_QUANTILE)
    usual_direction = direction[strength >= bold].sum(axis=0)
    usual_direction /= max(np.linalg.norm(usual_direction), 1e-6)
    astray = np.flatnonzero(direction @ usual_direction < _SAME_INK)
    as_usual = _measure_along(crops[astray], usual_direction[None], paper_colour[astray])
    usual_strength = _stroke_strength(as_usual)
    is_missed = usual_strength > np.maximum(_CLEARLY_STRONGER * strength[astray], _MISSED_SYMBOL * bold)
    missed = astray[is_missed]
    direction[missed], inkiness[missed], strength[missed] = (
        usual_direction,
        as_usual[is_missed],
        usual_strength[is_missed],
    )


def _paper_colour(crops: Rgb) -> Floats:
    """Each crop's median colour."""
    samples = crops[:, _PAPER_SAMPLES, _PAPER_SAMPLES].reshape(len(crops), -1, 3)
    ordered = np.sort(samples, axis=1, kind="stable")  # On bytes this is a radix sort, and quicker than np.median.
    return ordered[:, ordered.shape[1] // 2].astype(np.float32)


def _ink_direction(crops: Rgb) -> Floats:
    """For each crop, the unit vector in RGB that points from its paper to its ink.

    Against its surroundings a stroke stands out one way only, while the edge of a shadow cancels out.
    """
    surroundings = cv2.blur(crops.reshape(-1, SIDE, 3), _SURROUNDINGS).reshape(crops.shape)
    without_specks = cv2.blur(crops.reshape(-1, SIDE, 3), (2, 2)).reshape(crops.shape)
    detail = without_specks[:, _CENTRE, _CENTRE].astype(np.float32) - surroundings[:, _CENTRE, _CENTRE]
    detail = detail.reshape(len(crops), -1, 3)  # crop, pixel, channel
    squared_length = np.einsum("npc,npc->np", detail, detail)
    pull = (squared_length[:, None] @ detail)[:, 0]  # The pixels that stand out most count most.
    pull += _BOARD_PULL * pull.mean(axis=0)
    direction: Floats = pull / np.maximum(np.linalg.norm(pull, axis=1, keepdims=True), 1e-6)
    return direction


def _measure_along(crops: Rgb, direction: Floats, paper_colour: Floats) -> Floats:
    """How far each pixel lies from its crop's paper towards its ink, in grey levels."""
    pixels = crops.reshape(len(crops), SIDE * SIDE, 3).astype(np.float32)
    inkiness: Floats = (pixels @ direction[:, :, None]).reshape(-1, SIDE, SIDE)
    inkiness -= (paper_colour * direction).sum(axis=1)[:, None, None]
    return inkiness


def _stroke_strength(inkiness: Floats) -> Floats:
    return _ordered_centres(inkiness)[:, -_STROKE_PIXELS]


def _ordered_centres(inkiness: Floats) -> Floats:
    return np.sort(inkiness[:, _CENTRE, _CENTRE].reshape(-1, (_CENTRE.stop - _CENTRE.start) ** 2), axis=1)


def _usual_contrast(contrast: Floats, light: Floats) -> float:
    """The contrast of the board's usual symbol, also if it has few or none."""
    return max(
        float(np.quantile(contrast, _USUAL_QUANTILE)),
        _LEAST_OF_BOLDEST * float(contrast.max()),
        _LEAST_CONTRAST / float(light.mean()),
    )


def _contrast_by_small_print(crops: Rgb, light: Floats) -> float:
    """The contrast that a symbol would have, to judge by the marks in the cells' top left corners.

    A killer may have no symbol to show how bold its print is, and what shows through the page would then pass for it.
    """
    corners = without_stray_lines(crops[:, _CORNER, _CORNER].astype(np.float32) @ _GREY_AXIS)
    contrast = np.sort(np.abs(corners).max(axis=(1, 2)) / light)
    usual = float(contrast[int(_USUAL_QUANTILE * len(contrast))])
    return min(_BOLDER_THAN_SMALL_PRINT * usual, _NEWSPRINT)


def without_stray_lines(corners: Floats) -> Floats:
    """Parts of crops, less the mean of each column and row. That takes out a grid's line that strays into one."""
    levelled: Floats = corners - corners.mean(axis=1, keepdims=True)
    levelled -= levelled.mean(axis=2, keepdims=True)
    return levelled
