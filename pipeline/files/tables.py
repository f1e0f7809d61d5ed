"""Rows of text for a spreadsheet, in which a user's text stays text."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from pipeline.core.board import Board
from pipeline.files.atomic import write_atomically

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


class SheetTable:
    """A line for each picture or page: a column for each question, or else for each cell."""

    def __init__(self) -> None:
        self._columns: dict[str, int] = {}  # in the order in which they first came
        self._lines: list[tuple[tuple[object, ...], list[str], str]] = []

    def add(self, file: str, page: int, status: str, message: str, boards: Sequence[Board]) -> None:
        named = _named_values(boards)
        for name in named:
            self._columns.setdefault(name, len(self._columns))
        values = [named.get(name, "") for name in self._columns]
        self._lines.append(((file, page, status), values, "" if status == "ok" else message))

    def save(self, path: Path) -> None:
        width = len(self._columns)
        lines = ((*start, *values, *[""] * (width - len(values)), note) for start, values, note in self._lines)
        save_table([("file", "page", "status", *self._columns, "to check"), *lines], path)


def _named_values(boards: Sequence[Board]) -> dict[str, str]:
    """Questions are numbered on from one grid to the next. A cell that was not seen has a question mark."""
    if chosen := [letters for board in boards for letters in board.chosen_letters()]:
        return {f"Q{number}": letters for number, letters in enumerate(chosen, start=1)}
    return {
        f"{f'b{number} ' if number > 1 else ''}r{row + 1}c{column + 1}": "?" if (row, column) in board.unseen else token
        for number, board in enumerate(boards, start=1)
        for row, tokens in enumerate(board.cells)
        for column, token in enumerate(tokens)
    }


def as_tabbed(rows: Iterable[Iterable[object]]) -> str:
    """As a spreadsheet takes them from the clipboard."""
    return _written(rows, csv.excel_tab).replace("\r\n", "\n")


def save_table(rows: Iterable[Iterable[object]], path: Path) -> None:
    """As CSV. Without the byte order mark, Excel would not take it for UTF-8."""
    write_atomically(path, _written(rows, csv.excel).encode("utf-8-sig", errors="replace"))


def _written(rows: Iterable[Iterable[object]], dialect: type[csv.Dialect]) -> str:
    text = io.StringIO()
    csv.writer(text, dialect).writerows([_as_text(value) for value in row] for row in rows)
    return text.getvalue()


def _as_text(value: object) -> object:
    """An apostrophe keeps a spreadsheet from running it. A sign alone is no formula."""
    is_formula = isinstance(value, str) and value.startswith(_FORMULA_STARTS) and value not in ("+", "-")
    return f"'{value}" if is_formula else value
