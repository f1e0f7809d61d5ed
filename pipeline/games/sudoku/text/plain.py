"""Puzzles in plain text: one a line, or a row a line, among rules, titles and dates."""

import itertools
import math
import re
from collections.abc import Sequence

from pipeline.files.errors import InputError
from pipeline.games.sudoku.rules.units import LARGEST, SIZES
from pipeline.games.sudoku.text.blocks import AMBIGUOUS_LENGTH, PUZZLE_LENGTHS, Block, Line, Row, cut_into_blocks
from pipeline.games.sudoku.text.tokens import BLANKS, are_cells, is_cell, not_a_cell

_BAR = re.compile(r"[|!¦│┃║]")
_RULE_MARK = r"[-=+*|!.:'~\s─-╿]"  # The last range is Unicode's box drawing.
_RULE = re.compile(f"{_RULE_MARK}*[-=─━═]{{2}}{_RULE_MARK}*")  # such marks, with two dashes together
_LIST_PUNCTUATION = re.compile(r"[][{}(),\"']")  # as a program prints a list
_BETWEEN_FIELDS = re.compile(r"[\s,;:\"']+")
_WORD = re.compile(r"[^\W\d_]{3}|[^\x00-\x7f\W]")  # three letters together, or one that is not ASCII
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}")

# A line with a word in it is prose, unless so much of it is digits and blanks that it must be a mistyped puzzle.
_PUZZLE_CHARACTERS = "0123456789._"
_MOST_SHARE_IN_PROSE = 0.8
_MOST_COUNT_IN_PROSE = 30


def plain_blocks(lines: Sequence[Line]) -> list[Block]:
    rows = []
    for line in lines:
        row = _row_of(line)
        if row:
            rows.append(row)
    blocks = []
    for _, same_width in itertools.groupby(rows, key=lambda row: len(row.tokens)):
        blocks += cut_into_blocks(list(same_width))
    return blocks


def _row_of(line: Line) -> Row | None:
    """A line's tokens, or None if it is no part of a puzzle. One that seems to be, but can't be read, is an error."""
    if _is_rule(line.text):
        return _row_of_dashes(line)
    puzzle = _puzzle_among_fields(line.text)
    if puzzle:
        return Row(line.number, tuple(puzzle))

    tokens, box_width = _split(line.text)
    fits = are_cells(tokens) and (len(tokens) in SIZES or len(tokens) in PUZZLE_LENGTHS)
    if fits and BLANKS.intersection(tokens):
        return Row(line.number, tokens, box_width=box_width)
    if _is_prose(line.text):
        could_be_full_row = fits and " " not in line.text  # of a puzzle in letters
        return Row(line.number, tokens, "heading") if could_be_full_row else None
    if fits:
        return Row(line.number, tokens, box_width=box_width)
    if not tokens or _DATE.fullmatch(line.text):
        return None
    raise _refusal(tokens, line.number)


def _is_rule(text: str) -> bool:
    """Whether it is a line drawn between boxes. That may have a dot for a corner, but never two together."""
    return _RULE.fullmatch(text) is not None and ".." not in text


def _row_of_dashes(line: Line) -> Row | None:
    """A rule that is as long as a row may be a row of blanks, written as dashes."""
    marks = tuple(_BAR.sub("", line.text).replace(" ", ""))
    if set(marks) == {"-"} and len(marks) in SIZES:
        return Row(line.number, marks, "empty")
    return None


def _puzzle_among_fields(text: str) -> str | None:
    """One puzzle a line may have a name before it, or a rating or its solution after it."""
    for field in _BETWEEN_FIELDS.split(text):
        if len(field) in PUZZLE_LENGTHS and len(field) != AMBIGUOUS_LENGTH and are_cells(field):
            return field
    return None


def _split(text: str) -> tuple[tuple[str, ...], int]:
    """A line's tokens, and how many of them come before the first bar that parts any."""
    parts = _BAR.split(_LIST_PUNCTUATION.sub(" ", text))
    words_by_box = [part.split() for part in parts if part.strip()]
    if not words_by_box:
        return (), 0
    words = [word for box_words in words_by_box for word in box_words]
    if _is_one_word_a_cell(words):
        return tuple(words), len(words_by_box[0])
    return tuple("".join(words)), len("".join(words_by_box[0]))


def _is_one_word_a_cell(words: Sequence[str]) -> bool:
    """Whether "12" is the number twelve here, and not a 1 and a 2."""
    is_whole_puzzle = len(words) > LARGEST
    size = math.isqrt(len(words)) if is_whole_puzzle else len(words)
    if size not in SIZES or not are_cells(words):
        return False
    return all(int(word) <= size for word in words if len(word) > 1)


def _is_prose(text: str) -> bool:
    if not _WORD.search(text):
        return False
    count = sum(character in _PUZZLE_CHARACTERS for character in text)
    return count <= _MOST_COUNT_IN_PROSE or count <= _MOST_SHARE_IN_PROSE * len(text)


def _refusal(tokens: Sequence[str], line: int) -> InputError:
    for token in tokens:
        if not is_cell(token):
            return not_a_cell(token, line)
    return InputError(f"Line {line} has {len(tokens)} cells, which is neither a row nor a whole Sudoku.")
