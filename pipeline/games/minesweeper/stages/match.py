"""The match stage: which template each cell is."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Ints, Rgb
from pipeline.core.geometry import UNIT_SQUARE, Frame, homography, mesh_corners
from pipeline.core.parameters import choice, file, slider
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import ImageView, Shape, View
from pipeline.files.errors import InputError
from pipeline.games.minesweeper.looks.classic import classic_cell
from pipeline.games.minesweeper.looks.skins import load_skin
from pipeline.games.minesweeper.stages.groups import Cells, Groups
from pipeline.games.minesweeper.tokens import CLASSES, SIDE, TOKENS
from pipeline.vision.matching import response_image, squares

_CELL = 12  # pixels, for matching
_WORST = 100.0  # The difference in grey levels at which a response is 0.
_HEAD_START = {"taught": 0.06, "built in": 0.0, "cut": 0.0}  # A cut template is made from the very cells it meets.


@dataclass(frozen=True)
class MatchParams:
    threshold: float = slider(0.75, 0.3, 1.0, help="The least response that is a match. A cell with none is doubtful.")
    slack: int = slider(1, 0, 3, unit="px", help="How far from the lattice a peak may lie and still be snapped to it.")
    show: str = choice("1", TOKENS, help="The kind of cell whose response map is shown.")
    skin: str = file(help="Templates taught earlier: correct some cells, then choose File > Export > Skin.")


@dataclass(frozen=True, eq=False)
class Template:
    look: Rgb
    origin: Literal["built in", "taught", "cut"]
    token: str  # for a cut one, the classifier's first thought


@dataclass(frozen=True, eq=False)
class Matches:
    templates: tuple[Template, ...]
    of_cell: Ints  # the best template
    response: Floats
    board: Rgb  # at the size for matching, with a cell's margin of slack
    params: MatchParams

    @property
    def matched(self) -> Floats:
        return self.response >= self.params.threshold


def match(groups: Groups, cells: Cells, params: MatchParams) -> Outcome[Matches | None]:
    """Slide every template over each cell. The best peak wins, so a kind that is absent matches nowhere."""
    try:
        taught = load_skin(Path(params.skin)) if params.skin else []
    except InputError as error:
        return Outcome(None, failure=f"The skin {params.skin} can't be used. {error} Reset the match stage's skin.")
    firsts = (cells.chances[groups.of_cell == group, :-1].sum(axis=0).argmax() for group in range(len(groups.looks)))
    templates = (
        *(Template(look, "cut", CLASSES[first]) for look, first in zip(groups.looks, firsts, strict=True)),
        *(Template(look, "taught", token) for token, look in taught),
        *(Template(cv2.resize(classic_cell(token), (SIDE, SIDE)), "built in", token) for token in TOKENS),
    )
    (rows, columns), slack = cells.shape, params.slack
    whole = cells.crops.reshape(rows, columns, SIDE, SIDE, 3).swapaxes(1, 2).reshape(rows * SIDE, -1, 3)
    board = np.pad(_shrink(whole), ((slack, slack), (slack, slack), (0, 0)), mode="edge")
    responses = _responses_near_lattice(board, np.stack([_shrink(t.look) for t in templates]), cells.shape, slack)
    ranks = responses + np.array([_HEAD_START[t.origin] for t in templates])
    # Shrunk, small digits blur together, so a cell keeps to templates with the symbol that it was seen to have.
    symbol, seen = (
        np.maximum([TOKENS.index(t.token) for t in templates], 1),
        np.maximum(cells.chances.argmax(axis=1), 1),
    )
    taught_here = np.array([t.origin == "taught" for t in templates]) & (
        responses >= responses.max(axis=1, keepdims=True) - 0.03
    )
    best = (ranks - 0.05 * ((symbol != seen[:, None]) & ~taught_here)).argmax(axis=1)
    return Outcome(Matches(templates, best, responses[np.arange(len(best)), best], board, params))


def _shrink(image: Rgb) -> Rgb:
    return cv2.resize(image, None, fx=_CELL / SIDE, fy=_CELL / SIDE, interpolation=cv2.INTER_AREA)


def _response(squared_difference: Floats) -> Floats:
    response: Floats = 1 - np.sqrt(np.maximum(squared_difference, 0) / (3 * _CELL**2)) / _WORST
    return response


def _responses_near_lattice(board: Rgb, looks: Rgb, shape: tuple[int, int], slack: int) -> Floats:
    """Each template's peak within `slack` of each cell: the only parts of the response maps that can count."""
    (rows, columns), flat = shape, looks.reshape(len(looks), -1).astype(np.float32)
    least = np.full((rows * columns, len(looks)), np.inf, np.float32)
    for top, left in np.ndindex(2 * slack + 1, 2 * slack + 1):
        shifted = board[top : top + rows * _CELL, left : left + columns * _CELL]
        patches = (
            shifted.reshape(rows, _CELL, columns, _CELL, 3).swapaxes(1, 2).reshape(len(least), -1).astype(np.float32)
        )
        least = np.minimum(least, np.einsum("ij,ij->i", patches, patches)[:, None] - 2 * patches @ flat.T)
    return _response(least + (flat**2).sum(axis=1))


def _views(matches: Matches | None, _groups: Groups, cells: Cells) -> list[View]:
    if matches is None:
        return []
    params, (rows, columns) = matches.params, cells.shape
    kinds = np.array([template.token for template in matches.templates])
    hits = (kinds[matches.of_cell] == params.show) & matches.matched
    used = np.unique(matches.of_cell[hits]).tolist() or np.flatnonzero(kinds == params.show)[-1:].tolist()
    padded = np.pad(matches.board, ((_CELL // 2, _CELL // 2 - 1),) * 2 + ((0, 0),), mode="edge")
    maps = [cv2.matchTemplate(padded, _shrink(matches.templates[index].look), cv2.TM_SQDIFF) for index in used[:6]]
    image = response_image(_response(np.min(maps, axis=0)), params.threshold)
    frame = Frame(homography(UNIT_SQUARE * (columns, rows) * _CELL + params.slack - 0.5, mesh_corners(cells.mesh)))
    peaks = Shape(
        squares((np.argwhere(hits.reshape(rows, columns))[:, ::-1] + 0.5) * _CELL + params.slack, 9), closed=True
    )
    origins = ", ".join(sorted({matches.templates[index].origin for index in used}))
    legend = (
        f"Bright: over the threshold. Squares: the {hits.sum()} peaks that no other kind beats. Templates: {origins}."
    )
    return [
        ImageView(f"Response to {params.show}", image, frame, (peaks,), legend=legend),
        ImageView("Peaks on the board", matches.board, frame, (peaks,), legend=legend),
    ]


MATCH = Stage("match", ("groups", "cells"), match, _views, MatchParams)
