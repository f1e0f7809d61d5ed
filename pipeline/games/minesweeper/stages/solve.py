"""The solve stage: what the numbers say about the hidden cells."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from pipeline.core.arrays import Ints, Position, positions_where
from pipeline.core.board import Board, doubts
from pipeline.core.geometry import as_quad, mesh_cells, mesh_corners
from pipeline.core.parameters import slider
from pipeline.core.reading import Cell, Export, Forms, Looks, Ranking, Reading
from pipeline.core.sentences import count_of, list_positions
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import View
from pipeline.games.minesweeper.looks.skins import save_skin
from pipeline.games.minesweeper.rules import VALUE, contradictions
from pipeline.games.minesweeper.solving.odds import Clue, Odds, mine_odds
from pipeline.games.minesweeper.stages.groups import Cells
from pipeline.games.minesweeper.stages.lattice import Minefield
from pipeline.games.minesweeper.stages.match import Matches
from pipeline.games.minesweeper.stages.name import Named
from pipeline.games.minesweeper.tokens import CLASSES, FLAG, HIDDEN, MINE, TOKENS, UNOPENED
from pipeline.render.overlay import overlay_view
from pipeline.vision.source import Source

_FACES = {HIDDEN: "", "0": "", FLAG: "⚑", MINE: "✱"}
_MOST_CONTRADICTIONS = 0.3  # of the numbers; beyond that it is some other grid
_MOST_DOUBTS = 0.1  # of the cells; beyond that, or with any contradiction, another game's reading is preferred
_SMALLEST_FRESH_BOARD = 64  # cells
_REMARKS = {
    "gave_up": " Some chances were too much work to count.",
    "wrong_count": " No arrangement has that many mines. Check the count.",
}


@dataclass(frozen=True)
class MinesweeperBoard(Board):
    safe: tuple[Position, ...]
    mines: tuple[Position, ...]
    chances: tuple[tuple[float | None, ...], ...]
    contradictions: tuple[Position, ...]

    def __str__(self) -> str:
        return "\n".join(map("".join, self.cells))


@dataclass(frozen=True)
class SolveParams:
    mines: int | None = slider(None, 1, 2000, help="All the board's mines, flagged or not. It sharpens the chances.")
    doubt: float = slider(
        0.93, 0.5, 1.0, tuned=False, help="A cell whose probability is under this is flagged for a look."
    )


def solve(
    named: Named, matches: Matches, cells: Cells, field: Minefield, _source: Source, params: SolveParams
) -> Outcome[Reading | None]:
    """Check each number against its neighbours, and count the ways in which the mines can lie."""
    tokens, wrong = np.array(TOKENS)[named.board], contradictions(named.board, named.open_sides)
    if not (field.by_hand or named.corrected) and (objection := _objection(named, matches, wrong)):
        return Outcome(None, failure=f"The grid is no Minesweeper: {objection}. Drag its corners to read it anyway.")
    unopened, clues = positions_where(np.isin(tokens, UNOPENED)), _clues(named, tokens)
    # The count says nothing if part of the board is out of sight.
    left = None if params.mines is None or any(named.open_sides) else params.mines - int((tokens == MINE).sum())
    odds = Odds("impossible") if wrong.any() else mine_odds(list(clues.values()), unopened, left)
    broken = positions_where(wrong) or tuple(p for p, (members, _) in clues.items() if members & odds.culprits)

    rows, columns = cells.shape
    board = MinesweeperBoard(
        cells=tuple(map(tuple, tokens.tolist())),
        confidence=tuple(map(tuple, named.confidence.round(4).tolist())),
        doubtful=doubts(named.confidence, params.doubt),
        repaired=positions_where(named.board != named.first),
        corners=as_quad(mesh_corners(cells.mesh)),
        safe=tuple(position for position in unopened if odds.chances.get(position) == 0),
        mines=tuple(position for position in unopened if odds.chances.get(position) == 1),
        chances=tuple(tuple(odds.chances.get((row, column)) for column in range(columns)) for row in range(rows)),
        contradictions=broken,
    )
    sound = not (broken or board.doubtful or odds.verdict == "wrong_count")
    taught = [
        (str(tokens.flat[cell]), matches.templates[t].look)
        for t, cell in zip(*np.unique(matches.of_cell, True), strict=True)
    ]
    reading = Reading(
        board=board,
        cells=_cells(board, named, cells),
        outlines=mesh_cells(cells.mesh),
        status="ok" if sound else "check",
        message=_message(board) + _REMARKS.get(odds.verdict, ""),
        tokens=TOKENS,
        ranking=Ranking(patience=np.inf if broken or len(board.doubtful) > _MOST_DOUBTS * tokens.size else 0),
        looks=Looks(legend="shaded: hidden   ✓ safe   ✗ mine   otherwise its chance of a mine"),
        forms=Forms(texts={"puzzle": str(board)}, exports=(Export("Skin", (".json",), partial(save_skin, taught)),)),
        set_aside=named.set_aside,
    )
    return Outcome(reading)


def _objection(named: Named, matches: Matches, wrong: Ints) -> str:
    numbers = int((VALUE[named.board] > 0).sum())
    if wrong.sum() > _MOST_CONTRADICTIONS * max(numbers, 1):
        return f"{int(wrong.sum())} of its cells contradict their neighbours"
    if not numbers:
        covered = not (VALUE[named.board] == 0).any() and named.board.size >= _SMALLEST_FRESH_BOARD
        colours = np.array(
            [matches.templates[t].look.mean(axis=(0, 1)) for t in matches.of_cell[named.board.ravel() == 0]]
        )
        if not (covered and len(colours) and colours.std(axis=0).max() < 20):  # A chessboard has two colours.
            return "it has no numbers, and is not a board of hidden cells"
    return ""


def _clues(named: Named, tokens: Ints) -> dict[Position, Clue]:
    (rows, columns), (top, bottom, left, right) = tokens.shape, named.open_sides
    grid, clues = tokens.tolist(), {}
    for row, column in positions_where(VALUE[named.board] >= 0):
        members, count = [], int(grid[row][column])
        for r in range(max(row - 1, -top), min(row + 2, rows + bottom)):
            for c in range(max(column - 1, -left), min(column + 2, columns + right)):
                token = grid[r][c] if 0 <= r < rows and 0 <= c < columns else HIDDEN
                count -= token == MINE
                if token in UNOPENED:
                    members.append((r, c))
        if members:
            clues[row, column] = frozenset(members), count
    return clues


def _cells(board: MinesweeperBoard, named: Named, cells: Cells) -> dict[Position, Cell]:
    ranks = np.argsort(-cells.chances, axis=1)[:, :4]
    scores = zip(np.array(CLASSES)[ranks].tolist(), np.take_along_axis(cells.chances, ranks, 1).tolist(), strict=True)
    repaired, broken, described = set(board.repaired), set(board.contradictions), {}
    for (row, column), crop, (names, chances) in zip(np.ndindex(cells.shape), cells.crops, scores, strict=True):
        token, chance, position = board.cells[row][column], board.chances[row][column], (row, column)
        answer = (
            ""
            if chance is None
            else "✓"
            if chance == 0
            else "✗"
            if chance == 1
            else f"{min(max(chance, 0.01), 0.99):.0%}"
        )
        described[position] = Cell(
            token=token,
            confidence=board.confidence[row][column],
            scores=tuple(zip(names, chances, strict=True)),
            patch=crop,
            origin="corrected" if position in named.corrected else "repaired" if position in repaired else "read",
            answer="" if token == FLAG and chance != 0 else answer,
            problem="contradicts its neighbours" if position in broken else "",
            face=_FACES.get(token, token),
            shaded=token in UNOPENED,
        )
    return described


def _message(board: MinesweeperBoard) -> str:
    message = f"{len(board.cells)} by {len(board.cells[0])} cells."
    if board.contradictions:
        message += f" Numbers contradict their neighbours at {list_positions(board.contradictions)}"
    else:
        message += f" Certain: {len(board.safe)} safe, {count_of(len(board.mines), 'mine')}."
    return message + board.to_check()


def _views(
    reading: Reading | None, _named: Named, _matches: Matches, _cells: Cells, _field: Minefield, source: Source
) -> list[View]:
    return [overlay_view(reading, source)] if reading else []


SOLVE = Stage("solve", ("name", "match", "cells", "lattice", "source"), solve, _views, SolveParams)
