"""A line of a truth.jsonl as people and other tools write it, in the one form that is compared with a reading."""

import re
from collections.abc import Callable
from typing import Any

from pipeline.core.board import label_rows
from pipeline.files.errors import InputError

_Forms = dict[str, tuple[Callable[[Any], Any], str]]  # for each key, what makes it standard and what it must be

_BETWEEN_SIDES = re.compile("[x×,]")  # as in "3x3"
_LEAST_UNSPACED_SIZE = 4  # Smaller square labels with a word in each row may be one column of longer tokens.


def standard_case(case: Any) -> dict[str, Any]:
    """Keys that we don't know stay as they are. Raises InputError if one that we know can't be understood."""
    if not isinstance(case, dict) or not isinstance(case.get("file"), str) or "boards" not in case:
        raise InputError('It is not a JSON object with a "file" and "boards".')
    return _converted(case, _CASE_FORMS)


def _converted(content: dict[str, Any], forms: _Forms) -> dict[str, Any]:
    converted = dict(content)
    for key, (convert, expected) in forms.items():
        try:
            if key in content:
                converted[key] = convert(content[key])
        except InputError:
            raise
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError):
            raise InputError(f'Its "{key}" must be {expected}.') from None
    return converted


def _label(label: Any) -> dict[str, Any]:
    if not isinstance(label, dict) or "cells" not in label:
        raise TypeError(label)
    converted = _converted(label, _LABEL_FORMS)
    if converted.get("box"):
        converted |= {key: _with_dots(converted[key]) for key in ("cells", "givens") if converted.get(key)}
    return converted


def _with_dots(rows: list[Any]) -> list[Any]:
    """On a board with boxes no symbol repeats in a row, so a 0 that does is a blank."""
    tokens = label_rows(rows)
    if any("." in row for row in tokens) or all(row.count("0") < 2 for row in tokens):
        return rows
    return [" ".join("." if token == "0" else token for token in row) for row in tokens]


def _rows(rows: Any) -> list[Any]:
    """Each a line or a list of tokens. Numbers may stand for tokens, and a square's lines may lack their spaces."""
    listed = [row if isinstance(row, str) else [_token(token) for token in _list(row)] for row in _list(rows)]
    is_unspaced = all(isinstance(row, str) and row.split() == [row] and len(row) == len(listed) for row in listed)
    return [" ".join(row) for row in listed] if is_unspaced and len(listed) >= _LEAST_UNSPACED_SIZE else listed


def _token(token: Any) -> str:
    return token if isinstance(token, str) else str(_whole(token))


def _whole(number: Any) -> int:
    """From 3, 3.0 or "3"."""
    if isinstance(number, bool) or not float(number).is_integer():
        raise ValueError(number)
    return int(float(number))


def _pair(pair: Any) -> list[int]:
    if isinstance(pair, str):
        pair = _BETWEEN_SIDES.split(pair)
    first, second = _list(pair)
    return [_whole(first), _whole(second)]


def _score(score: Any) -> Any:
    """Only a number in quotes is changed, since a user's own game may score in any way."""
    return int(score) if isinstance(score, str) and score.isdecimal() else score


def _cage(cage: Any) -> dict[str, Any]:
    return {**cage, "sum": _whole(cage["sum"]), "cells": _each(_pair)(cage["cells"])}


def _list(values: Any) -> list[Any]:
    if not isinstance(values, list):
        raise TypeError(values)
    return values


def _each(convert: Callable[[Any], Any]) -> Callable[[Any], list[Any]]:
    return lambda values: [convert(value) for value in _list(values)]


def _if_any(convert: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Null, and anything else that is empty, says that the board has none."""
    return lambda value: convert(value) if value else value


_ROWS = 'a list of rows, such as "5 3 . ."'
_LABEL_FORMS: _Forms = {
    "cells": (_rows, _ROWS),
    "givens": (_if_any(_rows), _ROWS),
    "solution": (_if_any(_rows), _ROWS),
    "regions": (_if_any(_rows), _ROWS),
    "box": (_if_any(_pair), "two whole numbers, such as [3, 3]"),
    "variants": (_if_any(_each(str.lower)), "a list of names"),
    "cages": (_if_any(_each(_cage)), 'a list of objects with a "sum" and "cells"'),
    "ignore": (_each(_pair), "a list of cells, each as [row, column]"),
    "score": (_score, "a number or null"),
}
_CASE_FORMS: _Forms = {
    "boards": (_each(_label), 'a list of objects that have "cells"'),
    "tags": (_list, "a list"),
}
