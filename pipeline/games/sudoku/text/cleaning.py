"""A text's lines, without what is no part of any puzzle, and with every script's digits as 0 to 9."""

import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote

from pipeline.files.errors import InputError
from pipeline.games.sudoku.rules.alphabets import BLANK
from pipeline.games.sudoku.text.blocks import Line
from pipeline.games.sudoku.text.lines.solo import is_seed

_LONGEST_LINE = 20_000  # characters; it bounds the time that the patterns can take
_END_OF_DOS_FILE = "\x1a"
_INVISIBLE = "Cf"  # Unicode's category of byte order marks, zero-width spaces and marks of direction
_OTHER_SCRIPTS = dict(zip("〇一二三四五六七八九،؛。・○", "0123456789,;...", strict=True))  # beyond its decimal digits

_LINK_OR_COMMENT = re.compile(
    r"""
    (?P<link> (?: https?:// | \bwww\. ) [^\s"<>]+ )
    | \# (?! N/A | [A-Z/0]+[!?] ) .*    # but not a spreadsheet's #REF!, which would hide the rest of its row
    | (?<!:) // .*
    | ^\s* ``` .*                       # the fence around Markdown's code
    | ^\s* [%;] \s* [^\W\d]{2} .*       # only before a word, since a semicolon may also part fields
    | ^ (?: >[ ] )+                     # a mail's quoting
    | (?i: [\[<] /? (?: code | pre | quote ) [\]>] )    # a forum's markup
    """,
    re.VERBOSE,
)
_PUZZLE_IN_LINK = re.compile(r"(?<![\w.-])[0-9._-]{81}(?![\w.-])")
_VARIANT_IN_LINK = re.compile("jigsaw|killer|windoku|diagonal|sudoku-?x|x-?sudoku", re.IGNORECASE)
_NO_VALUE = re.compile(r"\b(None|null|NULL|NaN|nan)\b")  # as programs print a blank

_SECTION = re.compile(r"\[([A-Za-z ]+)\]")  # A saved game has [Puzzle], and others such as [State].
_PUZZLE_SECTION = "[puzzle]"
_ASIDE = re.compile(
    r"""
    sep= .*              # Excel's first line, which names the separator
    | (?-i: [IE]\d{3,5} )    # a move, as Simple Sudoku lists them after the grid
    # A row of totals. The sum of a column of puzzles has as many digits as a puzzle.
    | \W* (?: grand[ ] | sub-? )?
      (?: totals? | totale | totaal | sum | summe | suma | somme | gesamt | итого | 合[計计] )
      ["']? (?: \s* [:,;\t] .* | \s+ \d .* )?
    """,
    re.VERBOSE | re.IGNORECASE,
)


def content(text: str) -> Iterator[Line]:
    """The lines that may hold a puzzle. They keep their spaces and tabs, which may stand for blanks."""
    has_sections = _PUZZLE_SECTION in text.lower()
    in_puzzle = True
    for number, raw in enumerate(text.splitlines(), start=1):
        if len(raw) > _LONGEST_LINE:
            raise InputError(f"Line {number} is longer than the limit of {_LONGEST_LINE:,} characters.")
        if is_seed(raw.strip()):
            raise InputError(f"Line {number} is a random seed of Solo's. Copy its game id, under Game > Specific.")
        line = _without_comments(_in_plain_characters(raw), number)
        if has_sections and _SECTION.fullmatch(line.strip()):
            in_puzzle = line.strip().lower() == _PUZZLE_SECTION
        elif in_puzzle and not _ASIDE.fullmatch(line.strip()):
            yield Line(number, _NO_VALUE.sub(BLANK, line))


def _in_plain_characters(line: str) -> str:
    line = line.replace(_END_OF_DOS_FILE, "")
    if line.isascii():
        return line
    narrow = unicodedata.normalize("NFKC", line)  # Full-width forms become plain ones.
    visible = [character for character in narrow if unicodedata.category(character) != _INVISIBLE]
    return "".join(_plain(character) for character in visible)


def _plain(character: str) -> str:
    return str(int(character)) if character.isdecimal() else _OTHER_SCRIPTS.get(character, character)


def _without_comments(line: str, number: int) -> str:
    """Of a link, only the puzzle that it carries is left."""

    def what_is_left(match: re.Match[str]) -> str:
        link = unquote(match["link"] or "")
        puzzle = _PUZZLE_IN_LINK.search(link)
        if puzzle and (variant := _VARIANT_IN_LINK.search(link)):
            raise InputError(f"The link in line {number} names a variant ({variant[0]}), whose rules are not in it.")
        return f" {puzzle[0]} " if puzzle else ""

    return _LINK_OR_COMMENT.sub(what_is_left, line)
