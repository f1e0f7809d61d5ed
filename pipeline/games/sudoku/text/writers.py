"""Writing a board as text. `pipeline.games.sudoku.text.parse` reads every form back."""

from collections.abc import Callable

from pipeline.core.board import Rows
from pipeline.games.sudoku.rules.alphabets import BLANK
from pipeline.games.sudoku.rules.units import Box


def as_grid(rows: Rows, box: Box, gap: str = " ") -> str:
    """Rows with rules between the boxes."""
    (high, wide), width = box, max(len(token) for row in rows for token in row)
    gap = gap or " " * (width > 1)
    lines = []
    for index, row in enumerate(rows):
        parts = [gap.join(t.rjust(width) for t in row[start : start + wide]) for start in range(0, len(row), wide)]
        if index and index % high == 0:
            lines.append(f"{'-' * len(gap)}+{'-' * len(gap)}".join("-" * len(part) for part in parts))
        lines.append(f"{gap}|{gap}".join(parts))
    return "\n".join(lines)


def _joined(tokens: list[str], rows: Rows) -> str:
    return (" " if any(len(token) > 1 for row in rows for token in row) else "").join(tokens)


def _as_table(rows: Rows, separator: str) -> str:
    return "\n".join(separator.join("" if token == BLANK else token for token in row) for row in rows)


# By file suffix. Only those with rules record the box shape.
WRITERS: dict[str, Callable[[Rows, Box], str]] = {
    "txt": as_grid,
    "line": lambda rows, _box: _joined([token for row in rows for token in row], rows),
    "sdk": lambda rows, _box: "\n".join(_joined(list(row), rows) for row in rows),
    "ss": lambda rows, box: as_grid(rows, box, gap=""),
    "csv": lambda rows, _box: _as_table(rows, ","),
    "tsv": lambda rows, _box: _as_table(rows, "\t"),
}
