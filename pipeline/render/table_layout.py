"""Where a table's texts stand when it is drawn as a picture."""

from itertools import accumulate
from typing import NamedTuple

from pipeline.core.arrays import Point
from pipeline.core.views import TableView

# In pixels.
TEXT_HEIGHT = 16
_ROW_HEIGHT = 28
_CHARACTER_WIDTH = 10  # of a wide one
_COLUMN_GAP = 24


class TableLayout(NamedTuple):
    """The picture's size, and each text with its centre."""

    height: int
    width: int
    texts: tuple[tuple[Point, str], ...]


def lay_out_table(view: TableView) -> TableLayout:
    lines = view.as_lines()
    widths = [_CHARACTER_WIDTH * max(map(len, column)) + _COLUMN_GAP for column in zip(*lines, strict=True)]
    middles = [right - width / 2 for right, width in zip(accumulate(widths), widths, strict=True)]
    texts = []
    for index, line in enumerate(lines):
        y = (index + 0.5) * _ROW_HEIGHT
        texts += [((x, y), text) for x, text in zip(middles, line, strict=True) if text]
    return TableLayout(len(lines) * _ROW_HEIGHT, sum(widths), tuple(texts))
