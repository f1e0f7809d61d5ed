"""What is written on a board, and random boards of every size and alphabet."""

import string
from dataclasses import dataclass, field

import numpy as np

from pipeline.core.arrays import Position, positions_where
from pipeline.core.board import Rows
from pipeline.games.sudoku.rules.units import Box

EMPTY = "."

# How often each shape of box is drawn, relative to the others.
_BOX_WEIGHTS: dict[Box, int] = {
    (3, 3): 48,
    (2, 2): 5,
    (2, 3): 6,
    (3, 2): 2,
    (2, 4): 2,
    (4, 2): 1,
    (2, 5): 2,
    (3, 4): 4,
    (4, 3): 2,
    (2, 7): 1,
    (3, 5): 1,
    (4, 4): 10,
    (4, 5): 1,
    (5, 5): 3,
}


@dataclass(frozen=True, eq=False)
class Sheet:
    """What is written on a board."""

    cells: Rows
    box: Box
    entries: frozenset[Position] = field(default_factory=frozenset)  # the cells that a player filled in

    @property
    def size(self) -> int:
        """The number of cells along a side."""
        return len(self.cells)


def random_box(rng: np.random.Generator) -> Box:
    boxes = list(_BOX_WEIGHTS)
    weights = np.array(list(_BOX_WEIGHTS.values()))
    return boxes[rng.choice(len(boxes), p=weights / weights.sum())]


def random_sheet(rng: np.random.Generator, box: Box, printed: float, written: float) -> Sheet:
    """Symbols in no order, so that a model can learn nothing but their shapes.

    `printed` and `written` are the shares of the cells that hold givens and a player's entries.
    """
    size = box[0] * box[1]
    alphabet = _random_alphabet(size, rng)
    rolls = rng.random((size, size))
    is_filled = rolls < printed + written
    is_entry = is_filled & (rolls >= printed)
    cells = np.where(is_filled, rng.choice(alphabet, (size, size)), EMPTY)
    rows = tuple(tuple(row) for row in cells.tolist())
    return Sheet(rows, box, entries=frozenset(positions_where(is_entry)))


def _random_alphabet(size: int, rng: np.random.Generator) -> list[str]:
    letters = list(string.ascii_uppercase)
    first_digit = int(rng.integers(2))
    numbers = [str(number) for number in range(1, size + 1)]
    digits_then_letters = [*string.digits[first_digit:], *letters]
    shuffled_letters = rng.permutation(letters).tolist()

    alphabets = [numbers, digits_then_letters, letters, shuffled_letters]
    runs_out_of_digits = size > 9
    chances = [0.5, 0.35, 0.1, 0.05] if runs_out_of_digits else [0.9, 0.02, 0.02, 0.06]
    alphabet: list[str] = alphabets[rng.choice(len(alphabets), p=chances)][:size]
    is_lower_case = rng.random() < 0.3
    return [symbol.lower() for symbol in alphabet] if is_lower_case else alphabet
