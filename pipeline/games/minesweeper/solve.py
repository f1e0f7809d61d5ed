"""The solve stage: what the numbers say about the hidden cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from pipeline.core.arrays import Bools, Ints, Position, positions_where, true_at
from pipeline.core.board import USUAL_DOUBT, Board
from pipeline.core.concerns import Concern
from pipeline.core.corrections import Correction
from pipeline.core.geometry import area, as_quad, mesh_corners
from pipeline.core.parameters import Idle, slider
from pipeline.core.reading import Export, Forms, Reading
from pipeline.core.sentences import count_of, join_words, list_positions
from pipeline.core.stage import Outcome, Stage
from pipeline.core.teaching import Example
from pipeline.core.views import View
from pipeline.files.examples import save_examples
from pipeline.games.minesweeper.cells import Cells
from pipeline.games.minesweeper.classifier import Scores
from pipeline.games.minesweeper.covers import CellVisibility
from pipeline.games.minesweeper.faces import BOARD_STYLE, CERTAIN_MINE, SAFE
from pipeline.games.minesweeper.lattice import Minefield, read_it_anyway
from pipeline.games.minesweeper.naming import NamedBoard
from pipeline.games.minesweeper.recognition import missing_evidence
from pipeline.games.minesweeper.rules import (
    FLAG,
    HIDDEN,
    INDEX,
    IS_MINE,
    IS_UNOPENED,
    NUMBER,
    TOKENS,
    UNOPENED,
    clues_of,
    contradictions,
)
from pipeline.games.minesweeper.skins import GAME
from pipeline.games.minesweeper.solver import Odds, mine_odds
from pipeline.games.minesweeper.templates import Matches
from pipeline.grid.assembly import Answer, assemble, board_of, is_vouched_for
from pipeline.grid.mesh import Grid
from pipeline.grid.scores import CellScores
from pipeline.grid.visibility import Sides
from pipeline.render.overlay import overlay_view
from pipeline.vision.source import Source

_OF_A_CROP = Idle("name", lambda named: any(named.visibility.open_sides), "the board may go on. Set Edges to closed")

_SMALLEST_PITCH = 12  # pixels
_FEW_DOUBTS = 3
_MOST_DOUBTS = 0.25  # of the numbers

# What is not certain never shows as 0% or 100%.
_LEAST_CHANCE_SHOWN = 0.01
_GREATEST_CHANCE_SHOWN = 0.99

_MANY_NUMBERS = 10  # A refused grid in which so many keep the rule is worth a second look.


@dataclass(frozen=True)
class MinesweeperBoard(Board):
    """The JSON of a Minesweeper board."""

    safe: tuple[Position, ...]  # the unopened cells that certainly hold no mine
    mines: tuple[Position, ...]  # and those that certainly do
    chances: tuple[tuple[float | None, ...], ...]  # of a mine in each cell; None if it is opened or nothing is known
    contradictions: tuple[Position, ...]  # the numbers that can't be satisfied

    def __str__(self) -> str:
        return "\n".join("".join(row) for row in self.cells)

    def has_answer(self) -> bool:
        return bool(self.safe)

    def without_answer(self) -> Self:
        no_chances = tuple((None,) * len(row) for row in self.chances)
        return replace(self, safe=(), mines=(), chances=no_chances)


@dataclass(frozen=True)
class SolveParams:
    """The count of mines, and when a cell is doubtful."""

    mines: int | None = slider(
        None, 1, 2000, help="All the board's mines, flagged or not. It sharpens the chances.", idle=_OF_A_CROP
    )
    doubt: float = slider(
        USUAL_DOUBT, 0.5, 1.0, tuned=False, help="A cell whose probability is under this is flagged for a look."
    )


def solve(
    named: NamedBoard,
    matches: Matches,
    visible: CellVisibility,
    scores: Scores,
    cells: Cells,
    minefield: Minefield,
    _source: Source,
    corrections: Sequence[Correction],
    params: SolveParams,
) -> Outcome[Reading]:
    """Check each number against its neighbours, and count the ways in which the mines can lie."""
    # A doubtful cell, like an unseen one, counts as hidden: it says nothing, and may hold a mine.
    sure = named.confidence >= params.doubt
    trusted = np.where(sure, named.board, INDEX[HIDDEN])
    odds, broken = _odds_and_broken_numbers(trusted, named.visibility.open_sides, params.mines)

    def rules(corrected: CellScores) -> Answer:
        board = _board(named, corrected, odds, broken, params.doubt)
        unclear_sides = Sides() if minefield.by_hand else named.unclear_sides
        concerns = [*_about_legibility(named, cells, sure), *concerns_of(board, odds, unclear_sides)]
        assert minefield.segmented is not None
        objection = missing_evidence(named, cells, minefield.segmented, sure, true_at(broken, cells.shape))
        if objection:
            concerns.append(Concern("other_game", (), f"The grid is no Minesweeper: {objection}."))
        is_refused = objection and not is_vouched_for(corrected)
        skin = Export("Skin", (".json",), partial(save_examples, _skin_of(named, matches, visible)))
        return Answer(
            announce(board, odds),
            board=board,
            concerns=concerns,
            details=_details(board),
            style=BOARD_STYLE,
            forms=Forms(texts={"puzzle": str(board)}, exports=(skin,)),
            advice=[read_it_anyway(cells.mesh)] if is_refused else [],
        )

    reading = assemble(_cell_scores(named, matches, scores, cells, minefield.by_hand), corrections, rules, params.doubt)
    is_near_miss = reading.status == "not_found" and (NUMBER[trusted] > 0).sum() >= _MANY_NUMBERS and not broken
    return Outcome(reading, signs=["near_miss"] if is_near_miss else [])


def _cell_scores(named: NamedBoard, matches: Matches, scores: Scores, cells: Cells, by_hand: bool) -> CellScores:
    visibility = named.visibility
    examples = {}
    for position, template in zip(np.ndindex(cells.shape), matches.of_cell, strict=True):
        example = matches.templates[template].example
        if example and example.token == TOKENS[named.board[position]] and not visibility.unseen[position]:
            examples[position] = example
    return CellScores(
        Grid(cells.mesh, by_hand),
        TOKENS,
        scores.token_chances.reshape(*cells.shape, -1),
        cells.crops.reshape(*cells.shape, *cells.crops.shape[1:]),
        covered=visibility.covered,
        outside=visibility.outside,
        unseen=visibility.unseen,
        entry=np.zeros(cells.shape),
        examples=examples,
    )


def _odds_and_broken_numbers(board: Ints, open_sides: Sides, mines: int | None) -> tuple[Odds, tuple[Position, ...]]:
    """A number is broken if it is wrong by itself, or else if it is among some that can't all hold."""
    wrong = contradictions(board, open_sides)
    if wrong.any():
        return Odds("impossible"), positions_where(wrong)
    clues = clues_of(board, open_sides)
    unopened = positions_where(IS_UNOPENED[board])
    odds = mine_odds(list(clues.values()), unopened, _mines_in_unopened_cells(board, open_sides, mines))
    broken = tuple(position for position, clue in clues.items() if clue.cells & odds.culprits)
    return odds, broken


def _mines_in_unopened_cells(board: Ints, open_sides: Sides, mines: int | None) -> int | None:
    if mines is None or any(open_sides):  # The count says nothing if the board may go on.
        return None
    return mines - int(IS_MINE[board].sum())


def _board(
    named: NamedBoard, scores: CellScores, odds: Odds, broken: tuple[Position, ...], doubt: float
) -> MinesweeperBoard:
    rows, columns = scores.grid.shape
    unopened = positions_where(IS_UNOPENED[named.board] & ~scores.unseen)
    advice = {position: odds.chances.get(position) for position in unopened}
    board = board_of(
        MinesweeperBoard,
        scores,
        doubt,
        named.board,
        named.confidence,
        safe=tuple(position for position, chance in advice.items() if chance == 0),
        mines=tuple(position for position, chance in advice.items() if chance == 1),
        chances=tuple(tuple(advice.get((row, column)) for column in range(columns)) for row in range(rows)),
        contradictions=broken,
    )
    return replace(board, repaired=positions_where(named.repaired))  # The rules rename a look, and not a cell.


def _skin_of(named: NamedBoard, matches: Matches, visible: CellVisibility) -> list[Example]:
    """The templates of the cells that were seen, each with the name of its first cell."""
    used, first_cells = np.unique(matches.of_cell[visible.seen], return_index=True)
    names = named.board.ravel()[visible.seen]
    skin = []
    for template, cell in zip(used, first_cells, strict=True):
        skin.append(Example(GAME, TOKENS[names[cell]], matches.templates[template].image, source="a skin"))
    return skin


def _views(reading: Reading, *inputs: Any) -> list[View]:
    *_, source, _corrections = inputs
    return [overlay_view(reading, source)]


_INPUTS = ("name", "match", "visibility", "read", "cells", "lattice", "source", "corrections")
SOLVE = Stage("solve", _INPUTS, solve, _views, SolveParams)


def announce(board: MinesweeperBoard, odds: Odds) -> str:
    message = f"{len(board.cells)} by {len(board.cells[0])} cells."
    message += f" Certain: {len(board.safe)} safe, {count_of(len(board.mines), 'mine')}"
    flagged = sum(board.cells[row][column] == FLAG for row, column in board.mines)  # These get no mark of ours.
    message += f" ({flagged} already flagged)." if flagged else "."
    if odds.verdict == "gave_up":
        message += " Some chances were too much work to count."
    return message


def _about_legibility(named: NamedBoard, cells: Cells, sure: Bools) -> list[Concern]:
    """Where the cells are tiny or many numbers are doubtful, some of those that seem sure are misread too."""
    pitch = np.sqrt(area(as_quad(mesh_corners(cells.mesh))) / sure.size)
    numbers = NUMBER[named.board] > 0
    if round(pitch) < _SMALLEST_PITCH and not named.corrected:
        message = f"No advice: cells of {pitch:.0f} px are too small to be sure of. Zoom in."
    elif (numbers & ~sure).sum() > max(_FEW_DOUBTS, _MOST_DOUBTS * numbers.sum()):
        message = "No advice: too many numbers are unclear. Zoom in, or correct some of them."
    else:
        return []
    return [Concern("unsure_answer", (), message)]


def concerns_of(board: MinesweeperBoard, odds: Odds, unclear_sides: Sides) -> list[Concern]:
    """`unclear_sides` are open although the picture reaches well beyond them."""
    concerns = []
    if any(unclear_sides):
        sides = join_words(unclear_sides.names)
        message = f"The board may go on at its {sides}: uncover it there, or drag its corners."
        concerns.append(Concern("open_side", (), message))
    if board.contradictions:
        message = f"Numbers contradict their neighbours at {list_positions(board.contradictions)}"
        concerns.append(Concern("broken_rule", board.contradictions, message))
    if odds.verdict == "wrong_count":
        concerns.append(Concern("mistake", (), "No arrangement has that many mines. Check the count of mines."))
    return concerns


def _details(board: MinesweeperBoard) -> dict[Position, dict[str, Any]]:
    unseen = set(board.unseen)
    broken = set(board.contradictions)
    return {
        (row, column): {
            "answer": _answer(token, board.chances[row][column]),
            "problem": "contradicts its neighbours" if (row, column) in broken else "",
            "shaded": token in UNOPENED and (row, column) not in unseen,
        }
        for row, tokens in enumerate(board.cells)
        for column, token in enumerate(tokens)
    }


def _answer(token: str, chance_of_mine: float | None) -> str:
    if chance_of_mine == 0:
        return SAFE
    if chance_of_mine is None or token == FLAG:  # A flag stays in sight, unless it is certainly wrong.
        return ""
    if chance_of_mine == 1:
        return CERTAIN_MINE
    shown = min(max(chance_of_mine, _LEAST_CHANCE_SHOWN), _GREATEST_CHANCE_SHOWN)
    return f"{shown:.0%}"
