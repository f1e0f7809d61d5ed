"""The XML files of the app OpenSudoku: collections of puzzles, and exported games."""

from html.parser import HTMLParser

from pipeline.files.errors import InputError
from pipeline.games.sudoku.rules.alphabets import BLANK
from pipeline.games.sudoku.text.blocks import Block

_CELLS = 81
_LEAST_FIELDS = 3  # of a cell in an exported game: its value first, its marks, and last whether a player may change it
_GIVEN = "0"  # in that last field
_SYMBOLS = frozenset("0123456789.")


def is_opensudoku(text: str) -> bool:
    return "<opensudoku" in text


def opensudoku_blocks(text: str) -> list[Block]:
    collector = _Collector()
    try:
        collector.feed(text)
    except AssertionError as error:  # The parser's word for a declaration that it can't read.
        raise InputError(f"The XML is damaged: {error}.") from None
    if "</opensudoku" not in text:
        raise InputError("The end of the OpenSudoku file is missing.")
    return collector.blocks


class _Collector(HTMLParser):
    """Gathers the games. Unlike an XML parser, it takes the bare & of a title written by hand."""

    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[Block] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "game":
            line, _ = self.getpos()
            tokens = _givens(dict(attrs).get("data") or "")
            if len(tokens) != _CELLS or not _SYMBOLS.issuperset(tokens):
                raise InputError(f"The game at line {line} does not hold {_CELLS} cells.")
            self.blocks.append(Block(line, tokens))


def _givens(data: str) -> tuple[str, ...]:
    """A game is its digits, or a version and then several fields for each cell. A player's entries are left out."""
    if not data.startswith("version:"):
        return tuple(data.strip())
    fields = [field for field in data.split()[-1].split("|") if field]
    per_cell, left_over = divmod(len(fields), _CELLS)
    if left_over or per_cell < _LEAST_FIELDS:
        return ()
    cells = zip(fields[::per_cell], fields[per_cell - 1 :: per_cell], strict=True)
    return tuple(value if editable == _GIVEN else BLANK for value, editable in cells)
