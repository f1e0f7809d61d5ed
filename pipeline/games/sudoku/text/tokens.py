"""What may stand for one cell in a text."""

import re
from collections.abc import Iterable

from pipeline.core.board import Rows
from pipeline.files.errors import InputError

BLANKS = frozenset(["", ".", "_", "-", "*", "?", "·", "•", "□", "–", "—"])
DIGIT_SIZES = (4, 6, 8, 9)  # those in which each symbol is one digit
BAR = re.compile(r"[|!¦│┃║]")
WORD = re.compile(r"[^\W\d_]{3}|[^\x00-\x7f\W]")  # three letters together, or one that is not ASCII
_RULE_MARK = r"[-=+*|!.:'~\s─-╿]"  # The last range is Unicode's box drawing.
_RULE_MARKS = re.compile(f"{_RULE_MARK}*")
_TWO_DASHES = re.compile("[-=─━═]{2}")
_SYMBOL = re.compile(r"[0-9A-Za-z]|[0-9]{2}")


def is_cell(token: str) -> bool:
    return token in BLANKS or _SYMBOL.fullmatch(token) is not None


def are_cells(tokens: Iterable[str]) -> bool:
    return all(is_cell(token) for token in set(tokens))


def is_rule(text: str) -> bool:
    """Whether it is a line drawn between boxes. That may have a dot for a corner, but never two together."""
    return bool(_RULE_MARKS.fullmatch(text) and _TWO_DASHES.search(text)) and ".." not in text


def not_a_cell(token: str, line: int) -> InputError:
    return InputError(f"Line {line} holds {token!r}, which is neither a symbol nor a blank.")


def widest_token(rows: Rows) -> int:
    """The length of the longest token, in characters."""
    return max(len(token) for row in rows for token in row)


def least_gap(rows: Rows) -> str:
    """Only numbers of two digits need a space between them."""
    return " " if widest_token(rows) > 1 else ""


def as_line(rows: Rows) -> str:
    return least_gap(rows).join(token for row in rows for token in row)
