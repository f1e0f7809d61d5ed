"""Puzzles saved or copied from a spreadsheet, where a field is a cell and a blank may be no character at all."""

import csv
import re
import string
from collections import Counter
from collections.abc import Sequence

from pipeline.games.sudoku.rules.units import LARGEST, SMALLEST
from pipeline.games.sudoku.text.blocks import AMBIGUOUS_LENGTH, PUZZLE_LENGTHS, Line, Row, RowKind, nonempty_rows
from pipeline.games.sudoku.text.tokens import are_cells, is_cell, not_a_cell

_SEPARATORS = "\t;,"
_LEAST_SEPARATORS = SMALLEST - 1  # in a row
_MOST_NUMBERS_IN_A_TITLE = 3  # as in a date
_NOT_AVAILABLE = "NA"  # as R writes a blank
_NUMBER = re.compile(r"\d{1,2}([.,]\d+)?([eE][+-]?\d{1,2})?")
_TITLE = re.compile(r"[^\W\d_]{2}|[^\W\d_]\d|\d[-/]\d")  # a word, a name such as C1, or a date
_COLUMN_NAMES = (
    [str(number) for number in range(LARGEST + 1)],
    [str(number) for number in range(1, LARGEST + 1)],
    list(string.ascii_uppercase[:LARGEST]),
)


def spreadsheet_rows(lines: Sequence[Line]) -> list[Row]:
    """The rows of a spreadsheet, without its titles. Empty if the text is no spreadsheet of single cells."""
    separator = _separator(lines)
    if separator is None:
        return []
    table = [_fields(line.text, separator) for line in lines]
    if any(_is_whole_puzzle(field) for fields in table for field in fields):
        return []
    rows: list[Row] = []
    for line, tokens in zip(lines, _without_column_of_names(table), strict=True):
        strays = [token for token in tokens if not is_cell(token)]
        if not strays:
            rows.append(Row(line.number, tokens, kind_of(tokens)))
        elif len(strays) == 1 and _continues_grid(tokens, rows, len(table[-1])):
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


def _is_whole_puzzle(field: str) -> bool:
    return len(field) > AMBIGUOUS_LENGTH and len(field) in PUZZLE_LENGTHS and are_cells(field)


def _without_column_of_names(table: Sequence[tuple[str, ...]]) -> Sequence[tuple[str, ...]]:
    """If one column has a word in most rows, as for their names or for notes, it is left out."""
    worded = Counter(column for fields in table for column, field in enumerate(fields) if _TITLE.search(field))
    named = [column for column, count in worded.items() if count > len(table) / 2]
    if len(named) != 1:
        return table
    return [fields[: named[0]] + fields[named[0] + 1 :] for fields in table]


def _as_typed(field: str) -> str:
    """Undo what a spreadsheet adds: an apostrophe before text, NA for nothing, and 5.00 or 5E+00 for a whole number."""
    field = field.strip().lstrip("'")
    if field == _NOT_AVAILABLE:
        return ""
    if _NUMBER.fullmatch(field):
        number = float(field.replace(",", "."))
        if number.is_integer():
            return str(int(number))
    return field


def kind_of(tokens: Sequence[str]) -> RowKind:
    names = [token.upper() for token in tokens if token]
    if not names:
        return "empty"
    counts_up = any(names == column_names[: len(names)] for column_names in _COLUMN_NAMES)
    return "heading" if counts_up and len(names) >= SMALLEST else "row"


def _continues_grid(tokens: Sequence[str], rows: Sequence[Row], last_width: int) -> bool:
    """Whether these fields look like one more row, so that to skip them as a title would hide a mistake."""
    numbers = [token for token in tokens if token.isdigit()]
    if not rows:
        return len(tokens) == last_width and len(numbers) > _MOST_NUMBERS_IN_A_TITLE and kind_of(numbers) != "heading"
    return len(tokens) == len(rows[-1].tokens) and bool(numbers)
