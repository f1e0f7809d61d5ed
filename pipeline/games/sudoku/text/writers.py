"""Writing a board as text. `parse` reads every form back."""

from collections.abc import Callable

from pipeline.core.board import Rows
from pipeline.games.sudoku.rules.alphabets import BLANK
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import Box


def as_grid(rows: Rows, box: Box | None, gap: str = " ") -> str:
    """Rows with bars and rules between the boxes, and `gap` between the cells."""
    box_height, box_width = box or (len(rows), len(rows))
    token_width = widest_token(rows)
    bar = f"{gap}|{gap}"
    crossing = bar.replace(" ", "-").replace("|", "+")
    lines = []
    for index, row in enumerate(rows):
        tokens = [token.rjust(token_width) for token in row]
        parts = [gap.join(tokens[start : start + box_width]) for start in range(0, len(tokens), box_width)]
        if index > 0 and index % box_height == 0:
            lines.append(crossing.join("-" * len(part) for part in parts))
        lines.append(bar.join(parts))
    return "\n".join(lines)


def widest_token(rows: Rows) -> int:
    """The length of the longest token, in characters."""
    return max(len(token) for row in rows for token in row)


def _least_gap(rows: Rows) -> str:
    """Only numbers of two digits need a space between them."""
    return " " if widest_token(rows) > 1 else ""


def _as_line(rows: Rows) -> str:
    return _least_gap(rows).join(token for row in rows for token in row)


def _as_bare_rows(rows: Rows) -> str:
    gap = _least_gap(rows)
    return "\n".join(gap.join(row) for row in rows)


def _as_table(rows: Rows, separator: str) -> str:
    lines = []
    for row in rows:
        fields = ["" if token == BLANK else token for token in row]
        lines.append(separator.join(fields))
    return "\n".join(lines)


# By file suffix. Only those with rules record the box shape.
WRITERS: dict[str, Callable[[Rows, Rules], str]] = {
    "txt": lambda rows, rules: as_grid(rows, rules.box),
    "line": lambda rows, _rules: _as_line(rows),
    "sdk": lambda rows, _rules: _as_bare_rows(rows),
    "ss": lambda rows, rules: as_grid(rows, rules.box, _least_gap(rows)),
    "csv": lambda rows, _rules: _as_table(rows, ","),
    "tsv": lambda rows, _rules: _as_table(rows, "\t"),
}
