"""Why a cell was repaired. The classifier's own choice is put back, to see which rule it breaks."""

from collections.abc import Callable
from functools import partial

import numpy as np

from pipeline.core.arrays import Bools, Ints, Position, positions_where, true_at
from pipeline.core.contests import Cause, overruled_in
from pipeline.core.reading import Reading
from pipeline.core.sentences import name_positions
from pipeline.games.minesweeper.rules import CLOSED, contradictions, unspread_zeros
from pipeline.games.minesweeper.tokens import HIDDEN, INDEX

_CELLS_NAMED = 3


def explain_repair(reading: Reading, position: Position) -> Cause:
    """Look-alikes are named together, so all that were repaired in the same way are put back."""
    board = np.array([[INDEX[token] for token in row] for row in reading.board.cells])
    token = overruled_in(reading.cells[position])
    as_read = board.copy()
    for other in reading.board.repaired:
        if board[other] == board[position] and overruled_in(reading.cells[other]) == token:
            as_read[other] = INDEX[token]

    unseen = true_at(reading.board.unseen, board.shape)
    rules: dict[str, Callable[[Ints], Bools]] = {
        "A number counts the mines around it.": _miscounts,
        "The game opens every cell around a zero.": partial(unspread_zeros, unseen=unseen),
    }
    for rule, breaches in rules.items():
        broken = positions_where(breaches(as_read) & ~breaches(board))
        if broken:
            nearest = sorted(broken, key=lambda cell: np.hypot(*np.subtract(cell, position)))[:_CELLS_NAMED]
            name = reading.name_of(token)
            sentence = f"{rule} With {name} here and in its look-alikes, that fails at {name_positions(nearest)}."
            return Cause(sentence, tuple(cell for cell in nearest if cell != position))
    return Cause("With its look-alikes, it makes the board more like a real game's. No single number decides it.")


def _miscounts(board: Ints) -> Bools:
    """The numbers that fail whatever lies beyond the picture."""
    with_a_hidden_rim = np.pad(board, 1, constant_values=INDEX[HIDDEN])
    return contradictions(with_a_hidden_rim, CLOSED)[1:-1, 1:-1]
