"""What one line says of a puzzle, before the meaning of its tokens is settled."""

from typing import NamedTuple

from pipeline.games.sudoku.rules.rules import Rules


class Written(NamedTuple):
    """A puzzle's tokens, row by row, and its rules."""

    tokens: tuple[str, ...]
    rules: tuple[Rules, ...]  # several, the usual one first, if the line leaves the box shape open
