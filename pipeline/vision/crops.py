"""Cutting a board into cells and cleaning them for the classifier."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Points, Rgb
from pipeline.vision.sampling import sample

SIDE = 32
MARGIN = 0.04  # The share of a cell cut from each edge in training.
PAPER = 96  # A cleaned crop's level for bare paper. Full ink lies INK_RANGE above it.
INK_RANGE = 128
_CENTRE = slice(6, SIDE - 6)  # Where a symbol is and the grid's lines are not.
_LEAST_CONTRAST = 6.0  # grey levels; a blank board's noise is not amplified beyond this
_DARKEST_PAPER = 40.0  # Keeps ratios to a black background finite.


@dataclass(frozen=True, eq=False)
class Cleaned:
    """One entry for each cell, row by row."""

    patches: Gray  # light ink on a level ground, whatever the colours were
    ink: Floats  # contrast, as a share of that of the board's usual symbol
    ink_colour: Floats
    paper_colour: Floats


def cut(levels: tuple[Rgb, ...], mesh: Points, margin: float = MARGIN, side: int = SIDE) -> Rgb:
    """Every cell of a mesh, straightened, as (cells, side, side, 3)."""
    rows, columns = mesh.shape[0] - 1, mesh.shape[1] - 1
    within = margin + (1 - 2 * margin) * (np.arange(side) + 0.5) / side
    sheet = sample(levels, mesh, *((np.arange(count)[:, None] + within).ravel() for count in (rows, columns)))
    return sheet.reshape(rows, side, columns, side, 3).swapaxes(1, 2).reshape(-1, side, side, 3)


def clean(crops: Rgb, evenness: float = 0.5) -> Cleaned:
    """Measure each crop along the colour in which its ink differs from its paper.

    That serves dark, light and coloured symbols alike. With `evenness` at 1 every crop is stretched to
    full contrast; below that, show-through and erased pencil stay fainter than real symbols.
    """
    count = len(crops)
    sparse = np.sort(crops[:, 3:-2:3, 3:-2:3].reshape(count, -1, 3), axis=1, kind="stable")
    paper = sparse[:, sparse.shape[1] // 2].astype(np.float32)
    # Against its surroundings a stroke stands out one way only, while the edge of a shadow cancels out.
    around = cv2.blur(crops.reshape(-1, SIDE, 3), (13, 13)).reshape(crops.shape)
    middle = (crops[:, _CENTRE, _CENTRE].astype(np.float32) - around[:, _CENTRE, _CENTRE]).reshape(count, -1, 3)
    weight = np.einsum("npc,npc->np", middle, middle)
    pull = (weight[:, None] @ middle)[:, 0]
    pull += 0.02 * pull.mean(axis=0)  # An empty cell takes the board's direction, not that of its noise.
    direction = pull / np.maximum(np.linalg.norm(pull, axis=1, keepdims=True), 1e-6)

    along = (crops.reshape(count, -1, 3).astype(np.float32) @ direction[:, :, None]).reshape(count, SIDE, SIDE)
    along -= (paper * direction).sum(axis=1)[:, None, None]
    strongest = np.sort(along[:, _CENTRE, _CENTRE].reshape(count, -1), axis=1)[:, -8]
    # Shadow scales ink and paper alike, so cells are compared by their ratio to the lighter of the two.
    light = np.linalg.norm(np.maximum(paper, paper + direction * strongest[:, None]), axis=1) + _DARKEST_PAPER
    contrast = np.maximum(strongest, 0) / light
    usual = max(float(np.quantile(contrast, 0.9)), 0.5 * float(contrast.max()), _LEAST_CONTRAST / float(light.mean()))
    ink = contrast / usual
    full = light * usual * np.maximum(ink, 0.15) ** evenness
    along *= (INK_RANGE / full)[:, None, None]
    patches = np.clip(along + PAPER, 0, 255).astype(np.uint8)
    return Cleaned(patches, ink, paper + direction * strongest[:, None], paper)
