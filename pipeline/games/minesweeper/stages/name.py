"""The name stage: a token for every cell, and which sides of the board are open."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Bools, Floats, Ints, Position
from pipeline.core.corrections import Correction, place_corrections
from pipeline.core.geometry import mesh_cells
from pipeline.core.parameters import choice
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import GalleryView, View
from pipeline.games.minesweeper.looks.classifier import OTHER
from pipeline.games.minesweeper.looks.evidence import template_chances
from pipeline.games.minesweeper.naming import name_templates
from pipeline.games.minesweeper.rules import CLOSED, OpenSides, contradictions
from pipeline.games.minesweeper.stages.cells import Cells
from pipeline.games.minesweeper.stages.match import Matches
from pipeline.games.minesweeper.tokens import BLANK_INDEXES, INDEX, TOKENS
from pipeline.vision.source import Source

# The margin between the board and the picture's edge, in cells.
_FLUSH = 0.25  # With less there is no room for a frame, so the side is open.
_NEAR = 1.0  # With less it could be a frame or a cut-off row, and the numbers decide.

# A cell that does not look like its name.
_SURELY_FOREIGN = 0.9  # its chance of being something that no game shows
_RULED_OUT = 0.001  # its chance of being what it was named
_SUSPECT_TRUST = 0.5  # the share of its confidence that it keeps

_SIDES_BY_SETTING = {"closed": CLOSED, "open": OpenSides(top=True, bottom=True, left=True, right=True)}


@dataclass(frozen=True)
class NameParams:
    """What a person may say of the board's sides."""

    edges: str | None = choice(
        None, ("closed", "open"), help="Open: the picture is a crop, so numbers at its edge may count mines outside."
    )


@dataclass(frozen=True, eq=False)
class Named:
    """The board as it is read. The arrays have its shape."""

    board: Ints  # indexes into TOKENS
    repaired: Bools  # the cells to which the rules gave another name than their looks did
    confidence: Floats
    open_sides: OpenSides
    corrected: Mapping[Position, Correction]
    set_aside: tuple[Correction, ...]


def name(
    matches: Matches, cells: Cells, source: Source, corrections: Sequence[Correction], params: NameParams
) -> Outcome[Named]:
    """Name each template by the classifier and the rules. Correcting a cell names its look-alikes too."""
    placed, set_aside = place_corrections(corrections, mesh_cells(cells.mesh), TOKENS)
    typed = _typed_names(placed)
    template_of_cell = matches.of_cell.reshape(cells.shape)
    known = _known_names(matches, template_of_cell, typed)
    margins = _margins(cells, source)

    chances = template_chances(matches.templates, matches.of_cell, cells.token_chances)
    may_be_open = _SIDES_BY_SETTING[params.edges] if params.edges else _sides_within(margins, _NEAR)
    naming = name_templates(chances, template_of_cell, known, may_be_open)
    board = naming.names[template_of_cell]
    confidence = naming.confidence[template_of_cell]

    guessed = ~np.isin(template_of_cell, list(known))
    repaired = guessed & (board != chances.argmax(axis=1)[template_of_cell])
    confidence[guessed & _suspect_cells(board, matches, cells)] *= _SUSPECT_TRUST
    for position, token in typed.items():
        board[position] = token
        confidence[position] = 1

    open_sides = _SIDES_BY_SETTING[params.edges] if params.edges else _open_sides(board, margins)
    named = Named(board, repaired, confidence, open_sides, placed, set_aside)
    return Outcome(named, {"edges": "open" if any(open_sides) else "closed"})


def _typed_names(placed: Mapping[Position, Correction]) -> dict[Position, int]:
    typed = {}
    for position, correction in placed.items():
        if correction.token:
            typed[position] = INDEX[correction.token.lower()]
    return typed


def _known_names(matches: Matches, template_of_cell: Ints, typed: Mapping[Position, int]) -> dict[int, int]:
    """The names that a person gave to templates, by a correction or else in a skin."""
    known: dict[int, int] = {}
    for position, token in typed.items():
        # A template's first correction teaches it. A later, different one is for that cell alone.
        known.setdefault(int(template_of_cell[position]), token)
    for index, template in enumerate(matches.templates):
        if template.origin == "taught":
            known.setdefault(index, INDEX[template.token])
    return known


def _suspect_cells(board: Ints, matches: Matches, cells: Cells) -> Bools:
    """The cells that match no template, or that the classifier takes for something else than their name."""
    names = board.ravel()
    chance_of_name = cells.chances[np.arange(len(names)), names]
    is_blank = np.isin(names, BLANK_INDEXES)
    # The classifier can't tell the two blanks apart, so either speaks for a blank name.
    chance_of_name[is_blank] += cells.chances[is_blank][:, BLANK_INDEXES].sum(axis=1)
    foreign = cells.chances[:, OTHER] > _SURELY_FOREIGN
    suspect: Bools = ~matches.matched | foreign | (chance_of_name < _RULED_OUT)
    return suspect.reshape(board.shape)


def _margins(cells: Cells, source: Source) -> Floats:
    """How many cells would fit between the board and the picture's top, bottom, left and right."""
    left, top = cells.mesh[0, 0]
    right, bottom = cells.mesh[-1, -1]
    height, width = source.image.shape[:2]
    _, columns = cells.shape
    in_pixels = np.array([top, height - bottom, left, width - right])
    margins: Floats = in_pixels * columns / max(right - left, 1)
    return margins


def _sides_within(margins: Floats, limit: float) -> OpenSides:
    top, bottom, left, right = (margins < limit).tolist()
    return OpenSides(top, bottom, left, right)


def _open_sides(board: Ints, margins: Floats) -> OpenSides:
    """The sides that are flush with the picture's edge; and those near it, if a number on the rim is not satisfied."""
    flush = _sides_within(margins, _FLUSH)
    wrong = contradictions(board, flush)
    wrong_on_rim = wrong[[0, -1], :].any() or wrong[:, [0, -1]].any()
    return _sides_within(margins, _NEAR) if wrong_on_rim else flush


def _views(named: Named, matches: Matches, cells: Cells, _source: Source, _corrections: object) -> list[View]:
    looks = np.stack([template.look for template in matches.templates])
    patches = looks[matches.of_cell.reshape(cells.shape)]
    names = zip(named.board.ravel().tolist(), named.confidence.ravel().tolist(), strict=True)
    captions = tuple(f"{TOKENS[token]} {confidence:.0%}" for token, confidence in names)
    return [GalleryView("Names", patches, captions, "Each cell's template, its name and how sure that is.")]


NAME = Stage("name", ("match", "cells", "source", "corrections"), name, _views, NameParams)
