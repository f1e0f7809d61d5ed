"""For the read stage: measuring a symbol's ink, weight and place, which tell givens from entries."""

from itertools import repeat

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray
from pipeline.vision.crops import PAPER, SIDE, Cleaned

# A colour's tones are how red or green it is, how blue or yellow, and how light.
LIGHTNESS = np.array([0.3, 0.59, 0.11])
TO_TONES = np.array([[1, -1, 0], [-0.5, -0.5, 1], LIGHTNESS]).T

_BLACK_LEVEL = 20  # grey levels; keeps ratios to black ink finite
_STROKE_LEVEL = 0.4  # Only ink above this share of a symbol's strongest counts towards its place.
_EDGE_SHARE = 0.06  # A symbol's top and bottom are where this share of its ink lies beyond, which ignores specks.
_GRAIN_LEVEL = 0.15  # Below this share of a symbol's strongest ink, a pixel is paper.
_MARK_REACH = 8  # pixels to either side of a mark's middle
_SYMBOL_WINDOW = (18, 24)  # pixels across and down, round a symbol's middle


def stroke_widths(patches: Gray) -> Floats:
    """In pixels. A stroke has two edges as long as itself, so its width is twice its area over their length."""
    inner = patches[:, 4:-4, 6:-6].astype(np.float32) - PAPER  # clear of the grid's lines and a highlight's frame
    strongest = np.maximum(inner.max(axis=(1, 2), keepdims=True), 1)
    ink = np.maximum(inner / strongest - _GRAIN_LEVEL, 0) / (1 - _GRAIN_LEVEL)
    area = ink.sum(axis=(1, 2)) + 1e-3
    downward = np.diff(ink, axis=1)[:, :, 1:]
    across = np.diff(ink, axis=2)[:, 1:]
    edges = np.sqrt(downward**2 + across**2).sum(axis=(1, 2))
    widths: Floats = 2 * area / np.maximum(edges, 1)
    return widths


def absorbed_tones(cleaned: Cleaned) -> Floats:
    """What each cell's ink takes from its paper's light, which is the same in sun and in shadow."""
    paper = cleaned.paper_colour + _BLACK_LEVEL
    ink = np.maximum(cleaned.ink_colour, 0) + _BLACK_LEVEL
    tones: Floats = np.log(paper / ink) @ TO_TONES
    return tones


def places(patches: Gray) -> Floats:
    """Each symbol's top, bottom and middle, in pixels from a side of its crop."""
    ink = _stroke_cores(patches)
    total = ink.sum(axis=(1, 2))[:, None]
    row_shares = ink.sum(axis=2) / total
    column_shares = ink.sum(axis=1) / total
    top = _rows_from_first_ink(row_shares)
    bottom = _rows_from_first_ink(row_shares[:, ::-1])
    middle = column_shares @ np.arange(column_shares.shape[1])
    return np.column_stack([top, bottom, middle])


def extents(patches: Gray) -> tuple[Floats, Floats]:
    """Each mark's height, and how far its middle is from its crop's, as shares of a crop.

    All ink above and below the mark counts, so a stray line or a broken stroke can only make it seem taller.
    """
    inner = patches[:, 2:-2, 2:-2].astype(np.float32) - PAPER
    cores = _stroke_cores(patches)[:, 2:-2].sum(axis=1)
    across = cores @ np.arange(cores.shape[1]) / cores.sum(axis=1) + 2
    is_near = np.abs(np.arange(inner.shape[2]) - across[:, None]) <= _MARK_REACH
    by_row = np.where(is_near[:, None], inner, 0).max(axis=2)
    in_the_middle = inner[:, 9:-9, 7:-7].max(axis=(1, 2))  # A faint symbol counts also beside a bold note.
    strongest = np.maximum(in_the_middle, _STROKE_LEVEL * by_row[:, 4:-4].max(axis=1))[:, None].clip(1)
    inked = np.clip(by_row / strongest / _GRAIN_LEVEL / 2 - 0.5, 0, 1)
    from_the_top = np.maximum.accumulate(inked, axis=1).sum(axis=1)
    from_the_bottom = np.maximum.accumulate(inked[:, ::-1], axis=1).sum(axis=1)
    rows = inner.shape[1]
    offsets = np.hypot((from_the_bottom - from_the_top) / 2, across - (rows - 1) / 2)
    return (from_the_top + from_the_bottom - rows) / SIDE, offsets / SIDE


def shape_likeness(patches: Gray) -> Floats:
    """For each pair of crops, how well their symbols match when laid on each other: a correlation, up to 1."""
    cores = _stroke_cores(patches)
    _, height, width = cores.shape
    weights = cores.sum(axis=(1, 2))
    xs = cores.sum(axis=1) @ np.arange(width) / weights
    ys = cores.sum(axis=2) @ np.arange(height) / weights
    centred = np.array(
        [cv2.getRectSubPix(*cut) for cut in zip(cores, repeat(_SYMBOL_WINDOW), zip(xs, ys, strict=True))]
    )
    shapes = cv2.GaussianBlur(centred.reshape(-1, _SYMBOL_WINDOW[0]), (3, 3), 0).reshape(len(patches), -1)
    units = shapes / np.linalg.norm(shapes, axis=1, keepdims=True)
    likeness: Floats = units @ units.T
    return likeness


def shows_symbol(patch: Gray, model: Gray) -> float:
    """How well a crop shows the model's strokes, whatever else lies beside them: a correlation, up to 1."""
    symbol = model[5:-5, 7:-7]
    strokes = symbol > (PAPER + int(symbol[3:-3, 2:-2].max())) / 2
    near_strokes = cv2.dilate(strokes.astype(np.uint8), np.ones((5, 5), np.uint8))
    matches = cv2.matchTemplate(patch, symbol, cv2.TM_CCOEFF_NORMED, mask=near_strokes)
    return float(np.nan_to_num(matches, posinf=0).max())  # Over bare paper there is no correlation.


def _stroke_cores(patches: Gray) -> Floats:
    inner = patches[:, 2:-2, 4:-4].astype(np.float32) - PAPER  # clear of the grid's lines
    strongest = inner[:, 4:-4, 2:-2].max(axis=(1, 2), keepdims=True)  # in the centre
    cores: Floats = np.maximum(inner - _STROKE_LEVEL * strongest, 0) + 1e-6
    return cores


def _rows_from_first_ink(row_shares: Floats) -> Floats:
    """How many rows are left where each symbol starts, to a fraction of one."""
    started = np.minimum(row_shares.cumsum(axis=1) / _EDGE_SHARE, 1)
    rows: Floats = started.sum(axis=1)
    return rows
