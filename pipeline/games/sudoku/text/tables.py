"""The grids in a spreadsheet's rows, which may have margins, spacers and headings, or lack their blank edges."""

from collections.abc import Sequence
from dataclasses import replace

from pipeline.files.errors import InputError
from pipeline.games.sudoku.rules.units import SIZES
from pipeline.games.sudoku.text.blocks import Block, Row, cut_into_blocks, nonempty_rows, rows_of_whole_grids
from pipeline.games.sudoku.text.placing import (
    Placement,
    Spacing,
    Table,
    placements,
    take,
    take_grid,
    take_rows,
    used_columns,
)
from pipeline.games.sudoku.text.spreadsheet import kind_of
from pipeline.games.sudoku.text.tokens import BLANKS

_WIDEST_GRID = 35  # columns, with margins and spacers. One more is a whole 6x6 in each row.
_SPACINGS = (Spacing(1), Spacing(1, gap=1), Spacing(2))
_MOST_LOST = 2  # rows, or columns: a proper puzzle has at most one blank one at each edge

Tokens = tuple[str, ...]  # of one grid, row by row


def table_blocks(rows: Sequence[Row]) -> list[Block]:
    table = [row.tokens for row in rows]
    width = max(len(row) for row in table)
    if width > _WIDEST_GRID:
        return [block for row in nonempty_rows(rows) for block in cut_into_blocks([row])]

    body = _body(rows)
    likely, unlikely = _sizes(take_rows(table, body), width, len(table))
    for sizes in [likely, *([size] for size in unlikely)]:
        whole = [size for size in sizes if size <= min(width, len(table))]
        if readings := [reading for size in whole for reading in _readings(table, body, size)]:
            return [Block.of_readings(rows[0].line, readings)]
        for size in sizes:
            if stacked := _stacked_grids(rows, body, size):
                return stacked

    refusal = (
        f"The table from line {rows[0].line} has {len(nonempty_rows(rows))} rows with symbols and "
        f"{width} columns. A Sudoku has as many of each; put a dot in any row or column that is all blank."
    )
    for size in likely:  # A spreadsheet saves no blank row or column at the edge.
        if size <= len(table) + _MOST_LOST and (readings := _readings(table, body, size)):
            return [replace(Block.of_readings(rows[0].line, readings), unless_proper=refusal)]
    raise InputError(refusal)


def _body(rows: Sequence[Row]) -> Placement:
    """The rows that must be in a grid. A first or last one that counts up may just name the columns."""
    filled = [index for index, row in enumerate(rows) if row.kind != "empty"]
    ends = filled[0], filled[-1]
    body = [index for index in filled if index not in ends or rows[index].kind != "heading"]
    return tuple(body or filled)


def _body_columns(table: Table) -> list[int]:
    """The columns that must be in a grid. A first one that counts up may just name the rows."""
    first, *others = used_columns(table)
    counts_up = kind_of(take_grid(table, (first,))) == "heading"
    return others if counts_up and others else [first, *others]


def _sizes(body: Table, width: int, height: int) -> tuple[list[int], list[int]]:
    """The likely sizes, and then the others by their nearness to the table's width.

    A proper puzzle shows all of its symbols, or all but one. A square table may be a grid however few it shows.
    """
    symbols = set(take_grid(body, tuple(_body_columns(body)))) - BLANKS - {"0"}
    suggested = [len(symbols), len(symbols) + 1, *([width] if width == height else [])]
    likely = [size for size in dict.fromkeys(suggested) if size in SIZES]
    unlikely = [size for size in SIZES if size not in likely]
    return likely, sorted(unlikely, key=lambda size: abs(size - width))


def _readings(table: Table, body: Placement, size: int) -> list[Tokens]:
    """Every grid of a size that holds all of the body. Those that leave out the headings come first."""
    width = max(len(row) for row in table)
    choices = [take_rows(table, rows) for rows in placements(body, size, _room(len(table), size), _SPACINGS)]
    readings = []
    for chosen in sorted(choices, key=lambda rows: sum(any(row) for row in rows)):
        for columns in placements(_body_columns(chosen), size, _room(width, size), _SPACINGS):
            readings.append(take_grid(chosen, columns))
    return readings


def _room(length: int, size: int) -> range:
    """A grid lies within a table that is long enough, and otherwise around it."""
    return range(min(length - size, 0), max(length, size))


def _stacked_grids(rows: Sequence[Row], body: Placement, size: int) -> list[Block]:
    """Several grids, one below the other."""
    used = used_columns([row.tokens for row in rows])
    width = max(len(row.tokens) for row in rows)
    across = placements(used, size, range(max(width, size)), _SPACINGS)
    if len(body) <= size or size > width + _MOST_LOST or not across:
        return []
    narrowed = [replace(row, tokens=take(row.tokens, across[0])) for row in rows]
    kept = rows_of_whole_grids(narrowed, size)
    return cut_into_blocks(kept) if kept else []
