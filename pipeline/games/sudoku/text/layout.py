"""Finding the puzzles in a text: which tokens belong together, whatever they mean.

Comments are dropped first. Lines that hold a puzzle with its rules are set apart. What is left is read as a spreadsheet
if it looks like one, and otherwise as plain text.
"""

import re
import unicodedata
from collections.abc import Iterator

from pipeline.files.errors import InputError
from pipeline.games.sudoku.rules.rules import RulesError
from pipeline.games.sudoku.text.blocks import Block, Line
from pipeline.games.sudoku.text.lines.forms import read_line
from pipeline.games.sudoku.text.lines.solo import is_seed
from pipeline.games.sudoku.text.plain import plain_blocks
from pipeline.games.sudoku.text.spreadsheet import spreadsheet_blocks, spreadsheet_rows

_LONGEST_LINE = 20_000  # characters; it bounds the time that the patterns can take
_BYTE_ORDER_MARK = "\ufeff"
_ZERO_WIDTH_SPACE = "\u200b"
_END_OF_DOS_FILE = "\x1a"
_COMMENT = re.compile(
    r"""
    \# (?! N/A | [A-Z/0]+[!?] ) .*    # but not a spreadsheet's #REF!, which would hide the rest of its row
    | (?<!:) // .*                    # but not in a web address
    | ^\s* ``` .*                     # the fence around Markdown's code
    | ^\s* [%;] \s* [^\W\d]{2} .*     # only before a word, since a semicolon may also part fields
    """,
    re.VERBOSE,
)
_SECTION = re.compile(r"\[([A-Za-z ]+)\]")  # A saved game has [Puzzle], and others such as [State].
_SEPARATOR_NOTE = "sep="  # Excel's first line, which names the separator


def find_blocks(text: str) -> list[Block]:
    blocks = []
    others = []
    for line in _content(text):
        if block := _block_with_rules(line):
            blocks.append(block)
        else:
            others.append(line)
    rows = spreadsheet_rows(others)
    blocks += spreadsheet_blocks(rows) if rows else plain_blocks(others)
    return sorted(blocks, key=lambda block: block.line)


def _block_with_rules(line: Line) -> Block | None:
    try:
        written = read_line(line.text)
    except RulesError as error:
        raise InputError(f"Line {line.number}: {error}") from None
    return Block(line.number, written.tokens, rules=written.rules) if written else None


def _content(text: str) -> Iterator[Line]:
    """The lines that are not blank, comments, or in a saved game's other sections."""
    in_puzzle = True
    for number, raw in enumerate(text.replace(_BYTE_ORDER_MARK, "").splitlines(), start=1):
        if len(raw) > _LONGEST_LINE:
            raise InputError(f"Line {number} is longer than the limit of {_LONGEST_LINE:,} characters.")
        if is_seed(raw.strip()):
            raise InputError(f"Line {number} is a random seed of Solo's. Copy its game id, under Game > Specific.")
        line = _clean(raw)
        section = _SECTION.fullmatch(line.strip())
        if section:
            in_puzzle = section[1].lower() == "puzzle"
        elif in_puzzle and line and not line.lower().startswith(_SEPARATOR_NOTE):
            yield Line(number, line)


def _clean(line: str) -> str:
    """A line without its comment and its invisible characters. Tabs stay, since they may part empty fields."""
    line = unicodedata.normalize("NFKC", line)  # Full-width digits become plain ones.
    line = _COMMENT.sub("", line)
    line = line.replace(_ZERO_WIDTH_SPACE, "")
    return line.strip(" " + _END_OF_DOS_FILE)
