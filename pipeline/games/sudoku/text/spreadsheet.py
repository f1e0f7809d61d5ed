"""Puzzles saved or copied from a spreadsheet, where a field is a cell and a blank may be no character at all."""

import csv
import re
import string
from collections.abc import Sequence
from dataclasses import replace

from pipeline.files.errors import InputError
from pipeline.games.sudoku.rules.units import LARGEST, SIZES, SMALLEST
from pipeline.games.sudoku.text.blocks import (
    Block,
    Line,
    Row,
    RowKind,
    cut_into_blocks,
    nonempty_rows,
    rows_of_whole_grids,
    sure_rows,
)
from pipeline.games.sudoku.text.tokens import is_cell, not_a_cell

_SEPARATORS = "\t;,"
_LEAST_SEPARATORS = SMALLEST - 1  # in a row
_WIDEST_GRID = 35  # columns, with margins and spacers. One more is a whole 6x6 in each row.
_NUMBER = re.compile(r"\d{1,2}([.,]\d+)?([eE][+-]?\d{1,2})?")
_TITLE = re.compile(r"[^\W\d_]{2}|[^\W\d_]\d|\d[-/]\d")  # a word, a name such as C1, or a date
_COLUMN_NAMES = (
    [str(number) for number in range(LARGEST + 1)],
    [str(number) for number in range(1, LARGEST + 1)],
    list(string.ascii_uppercase[:LARGEST]),
)


def spreadsheet_rows(lines: Sequence[Line]) -> list[Row]:
    """The rows of a spreadsheet, without its titles. None at all if the text is no spreadsheet of single cells."""
    separator = _separator(lines)
    if separator is None:
        return []
    rows: list[Row] = []
    for line in lines:
        tokens = _fields(line.text, separator)
        strays = [token for token in tokens if not is_cell(token)]
        if not strays:
            rows.append(Row(line.number, tokens, _kind(tokens)))
        elif len(strays) == 1 and _continues_grid(tokens, rows):
            raise not_a_cell(strays[0], line.number)
        elif not _TITLE.search(line.text):
            return []
    return rows if nonempty_rows(rows) else []


def _separator(lines: Sequence[Line]) -> str | None:
    """The commonest separator, if it parts most of the lines into enough fields for a row."""

    def counts_in_rows(separator: str) -> list[int]:
        counts = [line.text.count(separator) for line in lines]
        return [count for count in counts if count >= _LEAST_SEPARATORS]

    commonest = max(_SEPARATORS, key=lambda separator: sum(counts_in_rows(separator)))
    return commonest if len(counts_in_rows(commonest)) > len(lines) / 2 else None


def _fields(text: str, separator: str) -> tuple[str, ...]:
    fields = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return tuple(_as_typed(field) for field in fields)


def _as_typed(field: str) -> str:
    """Undo what a spreadsheet adds: an apostrophe before text, and 5.00 or 5E+00 for a whole number."""
    field = field.strip().lstrip("'")
    if _NUMBER.fullmatch(field):
        number = float(field.replace(",", "."))
        if number.is_integer():
            return str(int(number))
    return field


def _kind(tokens: Sequence[str]) -> RowKind:
    names = [token.upper() for token in tokens if token]
    if not names:
        return "empty"
    counts_up = any(names == column_names[: len(names)] for column_names in _COLUMN_NAMES)
    return "heading" if counts_up and len(names) >= SMALLEST else "row"


def _continues_grid(tokens: Sequence[str], rows: Sequence[Row]) -> bool:
    """Whether these fields look like one more row, so that to skip them as a title would hide a mistake."""
    if not rows or len(tokens) != len(rows[-1].tokens):
        return False
    return any(token.isdigit() for token in tokens)


def spreadsheet_blocks(rows: Sequence[Row]) -> list[Block]:
    """The puzzles in the rows. A spreadsheet may drop blank columns at the end, or add some anywhere."""
    width = max(len(row.tokens) for row in rows)
    if width > _WIDEST_GRID:
        return [block for row in nonempty_rows(rows) for block in cut_into_blocks([row])]

    used = _used_columns(rows)
    height = len(sure_rows(rows))
    has_spacers = len(used) < used[-1] + 1 - used[0]
    if has_spacers and len(used) == height and height in SIZES:
        return cut_into_blocks(_take_columns(rows, used))

    for columns in _possible_columns(used, width):
        kept = rows_of_whole_grids(_take_columns(rows, columns), len(columns))
        if kept:
            return cut_into_blocks(kept)
    raise InputError(
        f"The table from line {rows[0].line} has {len(nonempty_rows(rows))} rows with symbols and "
        f"{width} columns. A Sudoku has as many of each; put a dot in any row or column that is all blank."
    )


def _used_columns(rows: Sequence[Row]) -> list[int]:
    used: set[int] = set()
    for row in rows:
        used.update(column for column, token in enumerate(row.tokens) if token)
    return sorted(used)


def _possible_columns(used: Sequence[int], width: int) -> list[range]:
    """Where a grid may lie: from the sheet's first column, or else exactly on the used ones.

    Anywhere else, it would be a guess which blank columns belong to it. Sizes near the sheet's width come first.
    """
    first = used[0]
    end = used[-1] + 1
    possible = []
    for size in sorted(SIZES, key=lambda size: abs(size - width)):
        if size >= end:
            possible.append(range(size))
        elif size == end - first:
            possible.append(range(first, end))
    return possible


def _take_columns(rows: Sequence[Row], columns: Sequence[int]) -> list[Row]:
    """The rows with just these columns. Those beyond a row's end are blank."""
    taken = []
    for row in rows:
        tokens = tuple(row.tokens[column] if column < len(row.tokens) else "" for column in columns)
        taken.append(replace(row, tokens=tokens))
    return taken
