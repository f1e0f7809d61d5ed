"""Writing a board as text. `parse` reads every form back."""

from collections.abc import Callable

from pipeline.core.board import Rows
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import BLANK, Box
from pipeline.games.sudoku.text.blocks import as_line, least_gap, widest_token
from pipeline.games.sudoku.text.forms import write_line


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


def _as_bare_rows(rows: Rows) -> str:
    gap = least_gap(rows)
    return "\n".join(gap.join(row) for row in rows)


def _as_table(rows: Rows, separator: str) -> str:
    lines = []
    for row in rows:
        fields = ["" if token == BLANK else token for token in row]
        lines.append(separator.join(fields))
    return "\n".join(lines)


def as_text(rows: Rows, rules: Rules) -> str:
    """A classic as a grid, and a variant as a line that holds its rules."""
    return write_line(rows, rules) if rules.variants else as_grid(rows, rules.box)


Writer = Callable[[Rows, Rules], str]

# By file suffix. Only those with bars record the box shape, and only the first two a variant's rules.
WRITERS: dict[str, Writer] = {
    "txt": as_text,
    "line": lambda rows, rules: write_line(rows, rules) if rules.variants else as_line(rows),
    "sdk": lambda rows, _rules: _as_bare_rows(rows),
    "ss": lambda rows, rules: as_grid(rows, rules.box, least_gap(rows)),
    "csv": lambda rows, _rules: _as_table(rows, ","),
    "tsv": lambda rows, _rules: _as_table(rows, "\t"),
}
_FOR_VARIANTS = ("txt", "line")


def writers_for(rules: Rules) -> dict[str, Writer]:
    """Those that would not drop its rules."""
    return {suffix: WRITERS[suffix] for suffix in _FOR_VARIANTS} if rules.variants else WRITERS
