"""What may stand for one cell in a text."""

import re
from collections.abc import Iterable

from pipeline.core.board import Rows
from pipeline.files.errors import InputError

BLANKS = frozenset(["", ".", "_", "-", "*", "?", "·", "•", "□", "–", "—"])
_SYMBOL = re.compile(r"[0-9A-Za-z]|[0-9]{2}")


def is_cell(token: str) -> bool:
    return token in BLANKS or _SYMBOL.fullmatch(token) is not None


def are_cells(tokens: Iterable[str]) -> bool:
    return all(is_cell(token) for token in set(tokens))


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
