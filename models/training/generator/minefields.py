"""Whole Minesweeper games: a position after a few clicks, and its picture."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from models.training.generator.mine_cells import draw_cell
from models.training.generator.mine_skins import SIDE, Skin
from pipeline.core.arrays import Bools, Rgb
from pipeline.games.minesweeper.tokens import FLAG, HIDDEN

_NEIGHBOURHOOD = np.ones((3, 3), np.uint8)
_FLAGGED_SHARE = 0.5  # of the mines that touch an opened cell
_CHEQUER_SHADE = 0.95  # the brightness of every other cell, where nothing else tells cells apart


class Minefield(NamedTuple):
    """What a player sees, and what is hidden."""

    rows: list[str]
    has_mine: Bools


def play(rng: np.random.Generator, shape: tuple[int, int], mines: int, clicks: int) -> Minefield:
    """A game after some safe clicks. Each opens a region of zeros and the numbers around it."""
    has_mine = (rng.permutation(shape[0] * shape[1]) < mines).reshape(shape)
    counts = cv2.filter2D(has_mine.astype(np.uint8), -1, _NEIGHBOURHOOD, borderType=cv2.BORDER_CONSTANT)
    label_count, regions = cv2.connectedComponents((counts == 0).astype(np.uint8))
    clicked_regions = rng.permutation(np.arange(1, label_count))[:clicks]  # Label 0 is everything but the zeros.
    is_opened = _with_neighbours(np.isin(regions, clicked_regions))
    is_flagged = has_mine & _with_neighbours(is_opened) & (rng.random(shape) < _FLAGGED_SHARE)

    tokens = np.full(shape, HIDDEN)
    tokens[is_flagged] = FLAG
    tokens[is_opened] = counts[is_opened].astype(str)
    return Minefield(["".join(row) for row in tokens], has_mine)


def draw_minefield(rows: Sequence[Sequence[str]], skin: Skin) -> Rgb:
    tokens = {token for row in rows for token in row}
    cells = {token: draw_cell(token, skin) for token in tokens}
    picture = np.vstack([np.hstack([cells[token] for token in row]) for row in rows])
    if skin.border == "none":
        cell_rows, cell_columns = np.indices(picture.shape[:2]) // SIDE
        is_odd_cell = (cell_rows + cell_columns) % 2 == 1
        picture[is_odd_cell] = picture[is_odd_cell] * _CHEQUER_SHADE
    return picture


def _with_neighbours(cells: Bools) -> Bools:
    return cv2.dilate(cells.astype(np.uint8), _NEIGHBOURHOOD).astype(bool)
