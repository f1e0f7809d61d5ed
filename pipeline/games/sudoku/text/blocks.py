"""Rows of tokens, and grouping them into a block for each puzzle."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

from pipeline.files.errors import InputError
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import SIZES, SMALLEST
from pipeline.games.sudoku.text.tokens import BLANKS

PUZZLE_LENGTHS = frozenset(size * size for size in SIZES)
AMBIGUOUS_LENGTH = SMALLEST * SMALLEST  # a whole 4x4, or one row of a 16x16
_MOST_RIVALS = 20  # Each must be solved. With more, too many rows or columns are blank for any to be proper.

# An empty row may be a spacer or a row of blanks, and a heading may be a row of symbols. The count of rows decides.
RowKind = Literal["row", "empty", "heading"]


class Line(NamedTuple):
    """A line of the text, with its number for messages."""

    number: int
    text: str


@dataclass(frozen=True)
class Row:
    """The tokens of one line: a row of a puzzle, or a whole puzzle."""

    line: int
    tokens: tuple[str, ...]
    kind: RowKind = "row"
    box_width: int = 0  # the tokens before its first bar


@dataclass(frozen=True)
class Block:
    """One puzzle's tokens, row by row."""

    line: int
    tokens: tuple[str, ...]
    box_width: int = 0  # if the text draws the boxes
    rules: tuple[Rules, ...] = ()  # those that it may have, if the text says more of them than that
    rivals: tuple[tuple[str, ...], ...] = ()  # other tokens that the text may mean. The rules decide.
    unless_proper: str = ""  # If the tokens are a guess, this refuses them unless they have one solution.
    candidates: tuple[tuple[int, ...], ...] = ()  # each cell's values, if the text lists them

    @classmethod
    def of_readings(cls, line: int, readings: Sequence[tuple[str, ...]]) -> Self:
        """A block for a text that can be taken in these ways, the likeliest first."""
        likeliest, *rivals = dict.fromkeys(readings)
        return cls(line, likeliest, rivals=tuple(rivals[:_MOST_RIVALS]))


def sure_rows(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row.kind == "row"]


def nonempty_rows(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if row.kind != "empty"]


def cut_into_blocks(rows: Sequence[Row]) -> list[Block]:
    """The puzzles in rows that all have the same width."""
    width = len(rows[0].tokens)
    sure = sure_rows(rows)
    if _are_whole_puzzles(sure or rows):
        return [Block(row.line, row.tokens) for row in sure]
    kept = rows_of_whole_grids(rows, width) if width in SIZES else []
    if sure and not kept:
        counted = "is 1 row" if len(sure) == 1 else f"are {len(sure)} rows"
        raise InputError(
            f"From line {sure[0].line} there {counted} of {width} cells. A Sudoku has as many rows as columns."
        )
    return [_join(kept[start : start + width]) for start in range(0, len(kept), width)]


def rows_of_whole_grids(rows: Sequence[Row], size: int) -> Sequence[Row]:
    """The rows that make whole grids, taking as few empty rows and headings as will do; none if no choice does."""
    choices = [sure_rows(rows), nonempty_rows(rows), rows]
    if rows[0].kind == "heading":
        choices.append(rows[1:])
    choices.append(_without_empty_ends(rows))
    for choice in choices:
        if choice and len(choice) % size == 0:
            return choice
    return []


def _without_empty_ends(rows: Sequence[Row]) -> Sequence[Row]:
    filled = [index for index, row in enumerate(rows) if row.kind != "empty"]
    return rows[filled[0] : filled[-1] + 1] if filled else []


def _are_whole_puzzles(rows: Sequence[Row]) -> bool:
    width = len(rows[0].tokens)
    if width == AMBIGUOUS_LENGTH:
        tokens = {token for row in rows for token in row.tokens}
        symbols = tokens - BLANKS - {"0"}
        return len(symbols) <= SMALLEST
    return width in PUZZLE_LENGTHS


def _join(rows: Sequence[Row]) -> Block:
    tokens = tuple(token for row in rows for token in row.tokens)
    return Block(rows[0].line, tokens, max(row.box_width for row in rows))
