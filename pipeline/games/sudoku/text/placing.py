"""Where a grid may lie in a table, given which of the table's rows or columns hold symbols."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pipeline.games.sudoku.rules.units import boxes_of

Table = Sequence[Sequence[str]]  # rows of tokens, in which "" is nothing
Placement = tuple[int, ...]  # the table's index for each of a grid's rows, or of its columns


class Spacing(NamedTuple):
    """How a grid's rows or columns are spread over a table's."""

    pitch: int  # from one cell to the next
    gap: int = 0  # more, between boxes


def placements(used: Sequence[int], size: int, room: range, spacings: Iterable[Spacing]) -> list[Placement]:
    """Every way to cover the used indexes within the room, at the first spacing that allows any."""
    if len(used) >= size:
        return [tuple(used)] if len(used) == size else []
    box_sides = sorted({side for box in boxes_of(size) for side in box})
    for pitch, gap in spacings:
        found = []
        for side in box_sides if gap else [size]:
            offsets = [pitch * index + gap * (index // side) for index in range(size)]
            starts = range(max(used[-1] - offsets[-1], room.start), min(used[0] + 1, room.stop - offsets[-1]))
            for start in sorted(starts, key=abs):
                placement = tuple(start + offset for offset in offsets)
                if set(used) <= set(placement):
                    found.append(placement)
        if found:
            return found
    return []


def used_columns(table: Table) -> list[int]:
    return sorted({column for row in table for column, token in enumerate(row) if token})


def take(row: Sequence[str], columns: Placement) -> tuple[str, ...]:
    """A row's tokens in these columns. Those beyond its ends are blank."""
    return tuple(row[column] if 0 <= column < len(row) else "" for column in columns)


def take_rows(table: Table, rows: Placement) -> Table:
    return [table[row] if 0 <= row < len(table) else () for row in rows]


def take_grid(table: Table, columns: Placement) -> tuple[str, ...]:
    return tuple(token for row in table for token in take(row, columns))
