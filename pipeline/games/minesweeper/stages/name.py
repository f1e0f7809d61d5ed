"""The name stage: a token for every cell."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Floats, Ints, Position
from pipeline.core.corrections import Correction, place_corrections
from pipeline.core.geometry import mesh_cells
from pipeline.core.parameters import choice
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import GalleryView, View
from pipeline.games.minesweeper.rules import VALUE, Sides, contradictions, name_templates
from pipeline.games.minesweeper.stages.groups import Cells
from pipeline.games.minesweeper.stages.match import Matches
from pipeline.games.minesweeper.tokens import FLAG, SIDE, TOKENS
from pipeline.vision.source import Source

_FLUSH, _NEAR = 0.25, 1.0  # cells between the board and the picture's edge
_UNMATCHED = 0.5  # The most that a cell with no match is trusted.
_LEAST_BLANK_SHARE = 0.08  # Alone, a blank cell says little about whether it is opened.


@dataclass(frozen=True)
class NameParams:
    edges: str | None = choice(
        None, ("closed", "open"), help="Open: the picture is a crop, so numbers at its edge may count mines outside."
    )


@dataclass(frozen=True, eq=False)
class Named:
    """The arrays have the board's shape."""

    board: Ints  # indexes into TOKENS
    first: Ints  # before the rules
    confidence: Floats
    open_sides: Sides
    corrected: Mapping[Position, Correction]
    set_aside: tuple[Correction, ...]


def name(
    matches: Matches, cells: Cells, source: Source, corrections: Sequence[Correction], params: NameParams
) -> Outcome[Named]:
    """Name each template by the classifier and the rules. Correcting a cell names its look-alikes too."""
    placed, set_aside = place_corrections(corrections, mesh_cells(cells.mesh), TOKENS)
    typed = {position: TOKENS.index(c.token.lower()) for position, c in placed.items() if c.token}
    of_cell, chances = matches.of_cell.reshape(cells.shape), _template_chances(matches, cells)
    told = {index: TOKENS.index(t.token) for index, t in enumerate(matches.templates) if t.origin == "taught"}
    # A template's first correction teaches it. A later, different one is for that cell alone.
    told |= {int(of_cell[position]): token for position, token in reversed(typed.items())}

    margins = _margins(cells, source)
    names, sureness = name_templates(chances, of_cell, told, _sides(margins < _NEAR, params.edges))
    board, confidence = names[of_cell], sureness[of_cell]
    own = cells.chances[np.arange(board.size), board.ravel()] + cells.chances[:, :2].sum(axis=1) * (board.ravel() < 2)
    strange = (~matches.matched | (cells.chances[:, -1] > 0.9) | (own < 0.001)).reshape(cells.shape)
    confidence[strange & ~np.isin(of_cell, list(told))] *= _UNMATCHED
    for position, token in typed.items():
        board[position], confidence[position] = token, 1

    wrong = contradictions(board, _sides(margins < _FLUSH, None))
    strained = np.array([rim.any() for rim in (wrong[0], wrong[-1], wrong[:, 0], wrong[:, -1])])
    sides = _sides((margins < _FLUSH) | ((margins < _NEAR) & strained.any()), params.edges)
    first = np.where(np.isin(of_cell, list(told)), board, chances.argmax(axis=1)[of_cell])
    return Outcome(
        Named(board, first, confidence, sides, placed, set_aside), {"edges": "open" if any(sides) else "closed"}
    )


def _margins(cells: Cells, source: Source) -> Floats:
    (left, top), (right, bottom), (height, width) = cells.mesh[0, 0], cells.mesh[-1, -1], source.image.shape[:2]
    margins: Floats = np.array([top, height - bottom, left, width - right]) * cells.shape[1] / max(right - left, 1)
    return margins


def _sides(likely: Floats, edges: str | None) -> Sides:
    top, bottom, left, right = (bool(side) if edges is None else edges == "open" for side in likely)
    return top, bottom, left, right


def _template_chances(matches: Matches, cells: Cells) -> Floats:
    """The classifier's scores, averaged over each template's cells."""
    chances = np.full((len(matches.templates), len(TOKENS)), 1e-6)
    np.add.at(chances, matches.of_cell, cells.chances[:, :-1])
    chances /= chances.sum(axis=1, keepdims=True)
    # An opened blank has the ground of the numbers; a hidden one has that of the flags.
    rim = np.maximum(*np.abs(np.indices((SIDE, SIDE)) - SIDE / 2 + 0.5)) > 0.36 * SIDE
    grounds = np.stack([template.look[rim].ravel() for template in matches.templates]).astype(np.float32)
    used = np.isin(np.arange(len(chances)), matches.of_cell)
    first, blank = chances.argmax(axis=1), chances[:, :2].sum(axis=1)
    opened = np.clip(chances[:, 1] / blank, _LEAST_BLANK_SHARE, 1 - _LEAST_BLANK_SHARE)
    odds = opened / (1 - opened)
    for kin, way in ((used & (VALUE[first] > 0), 1), (used & (first == TOKENS.index(FLAG)), -1)):
        if kin.any():
            gap = np.abs(grounds[:, None] - grounds[kin]).mean(axis=2).min(axis=1)
            odds *= np.exp(way * np.clip((9 - gap) / 2, -1, 2))
    opened = odds / (1 + odds)
    chances[:, 0], chances[:, 1] = blank * (1 - opened), blank * opened
    for index, template in enumerate(matches.templates):
        if template.origin == "built in":
            chances[index] = 0.1 * chances[index] + 0.9 * (np.array(TOKENS) == template.token)
    return chances


def _views(named: Named, matches: Matches, cells: Cells, _source: Source, _corrections: object) -> list[View]:
    looks = np.stack([template.look for template in matches.templates])[matches.of_cell.reshape(cells.shape)]
    pairs = zip(named.board.ravel().tolist(), named.confidence.ravel().tolist(), strict=True)
    captions = tuple(f"{TOKENS[token]} {chance:.0%}" for token, chance in pairs)
    return [GalleryView("Names", looks, captions, "Each cell's template, its name and how sure that is.")]


NAME = Stage("name", ("match", "cells", "source", "corrections"), name, _views, NameParams)
