"""The symbols that a board is written in."""

import string
from collections.abc import Sequence

from pipeline.core.board import Rows

Alphabet = tuple[str, ...]  # the symbol of each value, from 1
BLANK = "."
_DIGITS_THEN_LETTERS = string.digits + string.ascii_uppercase


def usual_alphabets(size: int) -> dict[str, Alphabet]:
    """The alphabets in which a board of this size may be written, by name, the commonest first."""
    return {
        "numbers": tuple(str(number) for number in range(1, size + 1)),
        "from-1": tuple(_DIGITS_THEN_LETTERS[1 : size + 1]),
        "from-0": tuple(_DIGITS_THEN_LETTERS[:size]),
        "letters": tuple(string.ascii_uppercase[:size]),
        "numbers-from-0": tuple(str(number) for number in range(size)),
    }


def spell(grid: Sequence[int], alphabet: Alphabet) -> Rows:
    """A grid's values as rows of symbols and blanks."""
    size = len(alphabet)
    token_of_value = (BLANK, *alphabet)
    tokens = tuple(token_of_value[value] for value in grid)
    return tuple(tokens[start : start + size] for start in range(0, len(tokens), size))
