"""Choosing the value of each cell that is not a given, allowing for how this player is doing.

Someone who has made no clear mistake in fifty entries has probably made none, and has left no cell out of a full
board. So a close call goes to the solution. Only the choice leans this way. The cell's confidence does not, so such a
cell is flagged.
"""

import numpy as np

from pipeline.core.arrays import Bools, Floats, Ints
from pipeline.games.sudoku.solving.repair import ProperReading
from pipeline.games.sudoku.solving.weighing import WRONG_ENTRY

LIKELY = 0.5  # With a greater chance of being an entry, a symbol is taken for one.
CLEAR_SYMBOL = 0.8  # An entry with this score is reported as written, right or wrong.
_CLEAR = 0.99  # A wrong entry that is this sure is the player's mistake, and no misreading.
# A player with few entries is judged as if they had also made this many mistakes in this many entries.
_ASSUMED_MISTAKES = 0.1
_ASSUMED_ENTRIES = 2
_MISSED_ENTRIES = 0.7  # So many of the cells that look blank are taken for entries that the classifier missed.
_BLANK_SLOPE = 3  # With a third of the player's cells blank, one more blank is no surprise.
_LEAST_BLANK_WEIGHT = 0.02  # A clear blank stays blank, even on a board that is otherwise full.


def likeliest_values(as_classified: Floats, entry: Floats, chances: Floats, reading: ProperReading) -> Ints:
    """Each cell's value, from the chances that `weigh` gives. An entry that the classifier finds clear stays."""
    cells, _ = chances.shape
    is_given = np.not_equal(reading.givens, 0)
    looks_blank = chances.argmax(axis=1) == 0
    entries = ~is_given & ~looks_blank
    blanks = ~is_given & looks_blank

    weights = np.full(chances.shape, _wrong_symbol_weight(chances, entries, reading))
    weights[:, 0] = _blank_weight(blanks.sum(), entries.sum())
    weights[np.arange(cells), reading.solution] = 1
    chosen = (chances * weights).argmax(axis=1)
    is_clear = (as_classified[:, 1:].max(axis=1) >= CLEAR_SYMBOL) & (entry > LIKELY)
    chosen = np.where(is_clear, as_classified.argmax(axis=1), chosen)
    return np.where(is_given, reading.givens, chosen)


def _wrong_symbol_weight(chances: Floats, entries: Bools, reading: ProperReading) -> float:
    """How likely this player is to write a particular wrong symbol, beside the usual player; at most 1."""
    is_wrong = chances.argmax(axis=1) != reading.solution
    is_clear = chances.max(axis=1) > _CLEAR
    clear_mistakes = int((entries & is_wrong & is_clear).sum())
    mistake_rate = (clear_mistakes + _ASSUMED_MISTAKES) / (int(entries.sum()) + _ASSUMED_ENTRIES)
    wrong_symbols = chances.shape[1] - 2  # all values but the blank and the right one
    return min(mistake_rate / wrong_symbols / WRONG_ENTRY, 1.0)


def _blank_weight(blanks: int, entries: int) -> float:
    """How likely this player is to have left a cell blank, beside one who has just begun."""
    weight = _BLANK_SLOPE * (blanks - _MISSED_ENTRIES) / max(blanks + entries, 1)
    return float(np.clip(weight, _LEAST_BLANK_WEIGHT, 1))
