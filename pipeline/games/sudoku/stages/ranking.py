"""For the solve stage: how far a reading is trusted, and how the search weighs it against others."""

import numpy as np

from pipeline.core.arrays import Floats
from pipeline.core.geometry import area
from pipeline.core.reading import Ranking
from pipeline.games.sudoku.board import SudokuBoard
from pipeline.games.sudoku.solving.decide import Decision
from pipeline.games.sudoku.stages.cells import Cells
from pipeline.games.sudoku.stages.objections import clash_share

_SECOND_LOOK = 1.1  # A solved board with a doubt is worth the learned finder, but no other size or turn.
_PRINTED_SOLUTION = 0.02  # For the main board, a grid with no blank counts with this share of its area,
_UNSOLVED = 0.3  # and one without a solution with this.


def is_sound(board: SudokuBoard, upright: bool) -> bool:
    """Whether it is solved, and nothing about its reading is in doubt."""
    return board.solution is not None and upright and not board.doubtful


def ranking_of(board: SudokuBoard, decision: Decision, chances: Floats, cells: Cells, upright: bool) -> Ranking:
    return Ranking(
        merit=_merit(board, decision, chances, cells, upright),
        patience=_patience(board, cells, upright),
        prominence=_prominence(board, decision),
    )


def _merit(board: SudokuBoard, decision: Decision, chances: Floats, cells: Cells, upright: bool) -> float:
    """A solution counts most; then soundness, standing upright, size, and how little the rules had to overrule."""
    solved = board.solution is not None
    agreement = float(np.log(chances[np.arange(len(chances)), decision.values] + 1e-3).mean())
    fit = 10 * agreement - clash_share(chances.argmax(axis=1), board.box) - 0.3 * cells.line_may_be_lost
    return 3 * solved + is_sound(board, upright) + upright + 0.1 * cells.size + fit


def _patience(board: SudokuBoard, cells: Cells, upright: bool) -> float:
    if is_sound(board, upright) and not cells.line_may_be_lost:
        return 0
    if board.solution and upright and len(board.doubtful) <= cells.size // 2:
        return _SECOND_LOOK
    return np.inf


def _prominence(board: SudokuBoard, decision: Decision) -> float:
    if all(decision.givens):
        return area(board.corners) * _PRINTED_SOLUTION
    if board.solution is None:
        return area(board.corners) * _UNSOLVED
    return area(board.corners)


def is_dubious(board: SudokuBoard, cells: Cells, boxed: bool) -> bool:
    """Whether it may be no whole board, and so is reported only if there is no other."""
    lines_bear_it_out = boxed and not cells.line_may_be_lost
    if board.solution:
        # A solution that needed repairs may be that of a cut-off puzzle, forced to another size.
        return not lines_bear_it_out and bool(board.repaired and board.doubtful)
    return not lines_bear_it_out or bool(cells.hidden.any()) or len(board.doubtful) > cells.size
