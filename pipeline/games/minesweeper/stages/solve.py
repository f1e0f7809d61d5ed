"""The solve stage: what the numbers say about the hidden cells."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from pipeline.core.arrays import Bools, Position, positions_where
from pipeline.core.board import doubts
from pipeline.core.geometry import as_quad, mesh_cells, mesh_corners
from pipeline.core.parameters import slider
from pipeline.core.reading import Export, Forms, Looks, Ranking, Reading
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import View
from pipeline.games.minesweeper.board import MinesweeperBoard
from pipeline.games.minesweeper.looks.skins import SkinTemplate, save_skin
from pipeline.games.minesweeper.rules import IS_MINE, IS_UNOPENED, NUMBER, clues_of, contradictions
from pipeline.games.minesweeper.solving.odds import Odds, mine_odds
from pipeline.games.minesweeper.stages.cells import Cells
from pipeline.games.minesweeper.stages.lattice import Minefield
from pipeline.games.minesweeper.stages.match import Matches
from pipeline.games.minesweeper.stages.name import Named
from pipeline.games.minesweeper.stages.solve_wording import LEGEND, describe_cells, message_for
from pipeline.games.minesweeper.tokens import HIDDEN, INDEX, TOKENS
from pipeline.render.overlay import overlay_view
from pipeline.vision.source import Source

_MOST_CONTRADICTIONS = 0.3  # of the numbers; beyond that it is some other grid
_MOST_DOUBTS = 0.1  # of the cells; beyond that, or with any contradiction, another game's reading is preferred
_SMALLEST_FRESH_BOARD = 64  # cells, as on a beginner's board of 8 by 8
_MOST_COLOUR_SPREAD = 20  # grey levels among a fresh board's cells. A chessboard has two colours.


@dataclass(frozen=True)
class SolveParams:
    """The count of mines, and when a cell is doubtful."""

    mines: int | None = slider(None, 1, 2000, help="All the board's mines, flagged or not. It sharpens the chances.")
    doubt: float = slider(
        0.93, 0.5, 1.0, tuned=False, help="A cell whose probability is under this is flagged for a look."
    )


def solve(
    named: Named, matches: Matches, cells: Cells, minefield: Minefield, _source: Source, params: SolveParams
) -> Outcome[Reading | None]:
    """Check each number against its neighbours, and count the ways in which the mines can lie."""
    wrong = contradictions(named.board, named.open_sides)
    vouched_for = minefield.by_hand or bool(named.corrected)
    objection = "" if vouched_for else _objection(named, matches, wrong)
    if objection:
        return Outcome(None, failure=f"The grid is no Minesweeper: {objection}. Drag its corners to read it anyway.")

    odds, broken = _odds_and_broken_numbers(named, wrong, params.mines)
    board = _board(named, cells, odds, broken, params.doubt)
    needs_a_look = broken or board.doubtful or odds.verdict == "wrong_count"
    unconvincing = broken or len(board.doubtful) > _MOST_DOUBTS * named.board.size
    skin = Export("Skin", (".json",), partial(save_skin, _skin_of(named, matches)))
    reading = Reading(
        board=board,
        cells=describe_cells(board, named, cells),
        outlines=mesh_cells(cells.mesh),
        status="check" if needs_a_look else "ok",
        message=message_for(board, odds),
        tokens=TOKENS,
        ranking=Ranking(patience=np.inf if unconvincing else 0),
        looks=Looks(legend=LEGEND),
        forms=Forms(texts={"puzzle": str(board)}, exports=(skin,)),
        set_aside=named.set_aside,
    )
    return Outcome(reading)


def _objection(named: Named, matches: Matches, wrong: Bools) -> str:
    """Why the grid is taken for something else; empty if it is not."""
    numbers = int((NUMBER[named.board] > 0).sum())
    contradicted = int(wrong.sum())
    if contradicted > _MOST_CONTRADICTIONS * max(numbers, 1):
        return f"{contradicted} of its cells contradict their neighbours"
    if not numbers and not _is_fresh_board(named, matches):
        return "it has no numbers, and is not a board of hidden cells"
    return ""


def _is_fresh_board(named: Named, matches: Matches) -> bool:
    """Whether it looks like a game before its first click: large enough, with hidden cells of one colour."""
    hidden = named.board.ravel() == INDEX[HIDDEN]
    any_opened = (NUMBER[named.board] == 0).any()
    if any_opened or not hidden.any() or named.board.size < _SMALLEST_FRESH_BOARD:
        return False
    template_colours = np.array([template.look.mean(axis=(0, 1)) for template in matches.templates])
    hidden_colours = template_colours[matches.of_cell[hidden]]
    return bool(hidden_colours.std(axis=0).max() < _MOST_COLOUR_SPREAD)


def _odds_and_broken_numbers(named: Named, wrong: Bools, mines: int | None) -> tuple[Odds, tuple[Position, ...]]:
    """A number is broken if it is wrong by itself, or else if it is among some that can't all hold."""
    if wrong.any():
        return Odds("impossible"), positions_where(wrong)
    clues = clues_of(named.board, named.open_sides)
    unopened = positions_where(IS_UNOPENED[named.board])
    odds = mine_odds(list(clues.values()), unopened, _mines_in_unopened_cells(named, mines))
    broken = tuple(position for position, clue in clues.items() if clue.cells & odds.culprits)
    return odds, broken


def _mines_in_unopened_cells(named: Named, mines: int | None) -> int | None:
    if mines is None or any(named.open_sides):  # The count says nothing if part of the board is out of sight.
        return None
    return mines - int(IS_MINE[named.board].sum())


def _board(named: Named, cells: Cells, odds: Odds, broken: tuple[Position, ...], doubt: float) -> MinesweeperBoard:
    rows, columns = cells.shape
    tokens = np.array(TOKENS)[named.board]
    unopened = positions_where(IS_UNOPENED[named.board])
    chances = []
    for row in range(rows):
        chances.append(tuple(odds.chances.get((row, column)) for column in range(columns)))
    return MinesweeperBoard(
        cells=tuple(map(tuple, tokens.tolist())),
        confidence=tuple(map(tuple, named.confidence.round(4).tolist())),
        doubtful=doubts(named.confidence, doubt),
        repaired=positions_where(named.repaired),
        corners=as_quad(mesh_corners(cells.mesh)),
        safe=tuple(position for position in unopened if odds.chances.get(position) == 0),
        mines=tuple(position for position in unopened if odds.chances.get(position) == 1),
        chances=tuple(chances),
        contradictions=broken,
    )


def _skin_of(named: Named, matches: Matches) -> list[SkinTemplate]:
    """The templates that are on the board, each with the name of its first cell."""
    used, first_cells = np.unique(matches.of_cell, return_index=True)
    skin = []
    for template, cell in zip(used, first_cells, strict=True):
        skin.append(SkinTemplate(TOKENS[named.board.flat[cell]], matches.templates[template].look))
    return skin


def _views(
    reading: Reading | None, _named: Named, _matches: Matches, _cells: Cells, _minefield: Minefield, source: Source
) -> list[View]:
    return [overlay_view(reading, source)] if reading else []


SOLVE = Stage("solve", ("name", "match", "cells", "lattice", "source"), solve, _views, SolveParams)
