"""Puzzles whose blanks are spaces, so that only its place in the line says which cell a digit is in."""

import re
from collections.abc import Sequence

from pipeline.games.sudoku.text.blocks import Block, Line
from pipeline.games.sudoku.text.placing import Spacing, placements, take_grid, take_rows, used_columns
from pipeline.games.sudoku.text.tokens import BAR, DIGIT_SIZES, WORD, is_rule

_DIGITS_AND_SPACES = re.compile("[1-9 ]*")
_CELLS_IN_A_LINE = 81
_MOST_TRIMMED = 18  # Editors trim a line's ends. A proper puzzle can't lose two rows of blanks there.
_SPACINGS = [Spacing(pitch, gap) for pitch in (1, 2, 3, 4) for gap in (0, 1, 2, 3)]


def spaced_blocks(lines: Sequence[Line]) -> list[Block]:
    """One grid, or a 9x9 in each line. The lines must still have their spaces, and the empty ones be among them."""
    kept = [line for line in lines if not is_rule(line.text) and not WORD.search(line.text)]
    rows = [Line(line.number, BAR.sub(" ", line.text)) for line in kept]
    filled = [row for row in rows if row.text.strip()]
    if not filled or not all(_DIGITS_AND_SPACES.fullmatch(row.text) for row in filled):
        return []
    if all(0 <= _CELLS_IN_A_LINE - len(row.text.rstrip()) < _MOST_TRIMMED for row in filled):
        return [_whole_line(row) for row in filled]
    return _grid(rows, filled[0].number)


def _whole_line(line: Line) -> Block:
    lost = max(_CELLS_IN_A_LINE - len(line.text), 0)
    padded = [(" " * before + line.text.rstrip()).ljust(_CELLS_IN_A_LINE) for before in range(lost + 1)]
    return Block.of_readings(line.number, [_tokens(text) for text in padded])


def _grid(lines: Sequence[Line], first_line: int) -> list[Block]:
    table = [_tokens(line.text) for line in lines]
    filled = [index for index, row in enumerate(table) if any(row)]
    used = used_columns(table)
    largest_digit = int(max(token for row in table for token in row))
    for size in DIGIT_SIZES:
        if size < largest_digit:
            continue
        down = placements(filled, size, range(len(table)), [Spacing(1)])
        across = placements(used, size, range(used[-1] + size), _SPACINGS)
        readings = [take_grid(take_rows(table, rows), columns) for rows in down for columns in across]
        if readings:
            return [Block.of_readings(first_line, readings)]
    return []


def _tokens(text: str) -> tuple[str, ...]:
    return tuple(character.strip() for character in text)
