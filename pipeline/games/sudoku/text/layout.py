"""Finding the puzzles in a text: which tokens belong together, whatever they mean."""

import csv
import itertools
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

from pipeline.files.errors import InputError
from pipeline.games.sudoku.rules.units import SIZES

BLANKS = frozenset(["", ".", "_", "-", "*", "?", "·", "•", "□", "–", "—"])
_WHOLE = {size * size for size in SIZES}
_LONGEST_LINE = 20_000
_BARS = re.compile(r"[|!¦│┃║]")
_RULE = re.compile(r"[-=+*|!.:'~\s─-╿]*[-=─━═]{2}[-=+*|!.:'~\s─-╿]*")
_NO_ERROR_CELL = (
    r"(?!N/A|[A-Z/0]+[!?])"  # A spreadsheet's #REF! starts no comment, which would hide the rest of its row.
)
_COMMENT = re.compile(rf"#{_NO_ERROR_CELL}.*|(?<!:)//.*|^\s*```.*|^\s*[%;]\s*[^\W\d]{{2}}.*")
_TOKEN = re.compile(r"[0-9A-Za-z]|[0-9]{2}")
_WORD = re.compile(r"[^\W\d_]{3}|[^\x00-\x7f\W]")


@dataclass(frozen=True)
class Block:
    """One puzzle's tokens, row by row."""

    line: int
    tokens: tuple[str, ...]
    box_width: int = 0  # if the text draws the boxes


@dataclass(frozen=True)
class _Row:
    line: int
    tokens: tuple[str, ...]
    # An empty row may be a spacer, and a heading may be a row. The count of rows decides.
    kind: Literal["row", "empty", "heading"] = "row"
    box_width: int = 0


def find_blocks(text: str) -> list[Block]:
    lines = list(_content(text))
    separator = max("\t;,", key=lambda mark: sum(line.count(mark) for _, line in lines if line.count(mark) >= 3))
    if 2 * sum(line.count(separator) >= 3 for _, line in lines) > len(lines) and (rows := _table(lines, separator)):
        return _table_blocks(rows)
    rows = [row for number, line in lines if (row := _plain_row(number, line))]
    return [block for _, run in itertools.groupby(rows, key=lambda row: len(row.tokens)) for block in _cut(list(run))]


def _content(text: str) -> Iterator[tuple[int, str]]:
    """The numbered lines that are not comments, nor a saved game's other sections."""
    wanted = True
    for number, raw in enumerate(text.replace("\ufeff", "").splitlines(), start=1):
        if len(raw) > _LONGEST_LINE:
            raise InputError(f"Line {number} is longer than the limit of {_LONGEST_LINE:,} characters.")
        line = _COMMENT.sub("", unicodedata.normalize("NFKC", raw)).replace("\u200b", "").strip(" \x1a")
        if section := re.fullmatch(r"\[([A-Za-z ]+)\]", line.strip()):
            wanted = section[1].lower() == "puzzle"
        elif wanted and line and not line.lower().startswith("sep="):
            yield number, line


def _valid(tokens: list[str] | tuple[str, ...]) -> bool:
    return all(token in BLANKS or _TOKEN.fullmatch(token) for token in set(tokens))


def _plain_row(number: int, line: str) -> _Row | None:
    if _RULE.fullmatch(line) and not re.search(r"\.\.", line):
        dashes = tuple(_BARS.sub("", line).replace(" ", ""))
        return _Row(number, dashes, "empty") if set(dashes) == {"-"} and len(dashes) in SIZES else None
    bare = re.sub(r"[][{}(),\"']", " ", line)  # as a program's list prints
    words = _BARS.sub(" ", bare).split()
    size = math.isqrt(len(words)) if len(words) > max(SIZES) else len(words)
    spaced = size in SIZES and _valid(words) and all(len(word) == 1 or int(word) <= size for word in words)
    tokens = words if spaced else list("".join(words))
    # One puzzle a line may have a name before it, or a rating or its solution after it.
    whole = [word for word in re.split(r"[\s,;:\"']+", line) if len(word) in _WHOLE - {16} and _valid(list(word))]
    if whole:
        return _Row(number, tuple(whole[0]))
    fits = _valid(tokens) and len(tokens) in {*SIZES, *_WHOLE}
    if _WORD.search(line) and not (fits and BLANKS.intersection(tokens)):
        mostly_symbols = sum(mark in "0123456789._" for mark in line) > max(0.8 * len(line), 30)
        if not mostly_symbols:
            return _Row(number, tuple(tokens), "heading") if fits and " " not in line else None
    if not tokens or (re.fullmatch(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}", line) and not fits):
        return None
    if odd := [token for token in tokens if not _valid([token])]:
        raise InputError(f"Line {number} holds {odd[0]!r}, which is neither a symbol nor a blank.")
    if not fits:
        raise InputError(f"Line {number} has {len(tokens)} cells, which is neither a row nor a whole Sudoku.")
    first = next(part for part in _BARS.split(bare) if part.strip())
    box_width = len(first.split() if spaced else "".join(first.split()))
    return _Row(number, tuple(tokens), box_width=box_width)


def _table(lines: list[tuple[int, str]], separator: str) -> list[_Row]:
    """The rows of a spreadsheet, or none if its fields are not single cells."""
    rows = []
    for number, line in lines:
        fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        tokens = tuple(_as_typed(field.strip().lstrip("'")) for field in fields)
        odd = [token for token in tokens if not _valid([token])]
        if not odd:
            rows.append(_Row(number, tokens, "heading" if _counts_up(tokens) else "row" if any(tokens) else "empty"))
        elif (
            len(odd) == 1 and any(token.isdigit() for token in tokens) and rows and len(tokens) == len(rows[-1].tokens)
        ):
            raise InputError(f"Line {number} holds {odd[0]!r}, which is neither a symbol nor a blank.")
        elif not re.search(r"[^\W\d_]{2}|[^\W\d_]\d|\d[-/]\d", line):
            return []
    return rows if any(row.kind != "empty" for row in rows) else []


def _as_typed(field: str) -> str:
    """A whole number that a spreadsheet has written as 5.00 or 5E+00."""
    spelled = re.fullmatch(r"\d{1,2}([.,]\d+)?([eE][+-]?\d{1,2})?", field)
    number = float(field.replace(",", ".")) if spelled else 0.5
    return str(int(number)) if number.is_integer() else field


def _counts_up(tokens: tuple[str, ...]) -> bool:
    named = [token.upper() for token in tokens if token]
    starts = [str(n) for n in range(26)], [str(n) for n in range(1, 26)], [chr(65 + n) for n in range(25)]
    return len(named) >= 4 and any(named == start[: len(named)] for start in starts)


def _table_blocks(rows: list[_Row]) -> list[Block]:
    """A spreadsheet may drop blank columns at the end, or add some on either side."""
    width = max(len(row.tokens) for row in rows)
    if width > 35:  # one puzzle a row
        return [block for row in rows if row.kind != "empty" for block in _cut([row])]
    filled = sorted({index for row in rows for index, token in enumerate(row.tokens) if token})
    first, last = filled[0], filled[-1] + 1
    height = sum(row.kind == "row" for row in rows)
    if len(filled) == height < last - first and height in SIZES:  # empty columns as spacers
        return _cut(
            [replace(row, tokens=tuple((*row.tokens, *[""] * width)[index] for index in filled)) for row in rows]
        )
    for size in sorted((size for size in SIZES if size >= last - first), key=lambda size: abs(size - width)):
        skip = max(last - size, 0)
        fitted = [replace(row, tokens=(*row.tokens[skip:], *[""] * size)[:size]) for row in rows]
        if (kept := _whole_grids(fitted, size)) and (not skip or skip == first):
            return _cut(kept)
    raise InputError(
        f"The table from line {rows[0].line} has {sum(row.kind != 'empty' for row in rows)} rows with symbols and "
        f"{width} columns. A Sudoku has as many of each; put a dot in any row or column that is all blank."
    )


def _whole_grids(run: list[_Row], size: int) -> list[_Row]:
    """The rows that make whole grids, taking as few of the doubtful ones as will do."""
    content = [index for index, row in enumerate(run) if row.kind != "empty"]
    trimmed = run[content[0] : content[-1] + 1] if content else []
    choices = (
        [row for row in run if row.kind == "row"],
        [row for row in run if row.kind != "empty"],
        run,
        run[1:] if run[0].kind == "heading" else [],
        trimmed,
    )
    return next((rows for rows in choices if rows and len(rows) % size == 0), [])


def _cut(run: list[_Row]) -> list[Block]:
    """Rows of one width, as puzzles."""
    width, rows = len(run[0].tokens), [row for row in run if row.kind == "row"]
    # Sixteen cells are a 4x4 on one line, unless they hold more symbols than that has.
    sixteen_wide = width == 16 and len({token for row in rows or run for token in row.tokens} - BLANKS - {"0"}) > 4
    if width in _WHOLE and not sixteen_wide:
        return [Block(row.line, row.tokens) for row in rows]
    kept = _whole_grids(run, width) if width in SIZES else []
    if rows and not kept:
        raise InputError(
            f"From line {rows[0].line} there {'is 1 row' if len(rows) == 1 else f'are {len(rows)} rows'} of "
            f"{width} cells. A Sudoku has as many rows as columns."
        )
    grids = [kept[start : start + width] for start in range(0, len(kept), width)]
    return [Block(g[0].line, tuple(t for row in g for t in row.tokens), max(r.box_width for r in g)) for g in grids]
