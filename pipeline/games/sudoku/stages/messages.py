"""For the solve stage: what a person reads about a board."""

from pipeline.core.sentences import count_of, list_positions
from pipeline.games.sudoku.board import SudokuBoard
from pipeline.games.sudoku.solving.decide import Decision
from pipeline.games.sudoku.solving.solver import Verdict

_VERDICTS: dict[Verdict, str] = {
    "unique": "Solved.",
    "several": "It has several solutions, so a given may have been missed.",
    "none": "It has no solution, so a symbol may be misread or wrong.",
    "conflict": "Symbols clash",  # The places follow.
    "gave_up": "The solver gave up: the search is too large.",
}


def message_of(board: SudokuBoard, decision: Decision, upright: bool) -> str:
    """The verdict, and then whatever needs a look."""
    message = _VERDICTS[board.verdict]
    if decision.solved.clashes:
        clashing = [divmod(cell, len(board.cells)) for cell in decision.solved.clashes]
        message += f" at {list_positions(clashing)}"
    if board.mistakes:
        wrong_entries = count_of(len(board.mistakes), "wrong entry", "wrong entries")
        message += f" {wrong_entries}: {list_positions(board.mistakes)}"
    if not upright:
        message += " The symbols do not look upright."
    return message + board.to_check()


def refusal(size: int, objection: str) -> str:
    return f"The {size}x{size} grid is no Sudoku: {objection}, or drag its corners to read it anyway."
