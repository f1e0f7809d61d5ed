"""Labelled folders: a truth.jsonl beside the pictures that it describes."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Required, TypedDict

from pipeline.core.board import label_rows
from pipeline.files.atomic import write_atomically
from pipeline.files.errors import InputError
from pipeline.files.text import load_text
from pipeline.files.versioned import as_type

TRUTH = "truth.jsonl"
REPLACED = "truth.replaced.jsonl"  # beside it: each line that was replaced or removed, the latest last
UNSUPPORTED = "unsupported"  # the tag of a puzzle of another kind, which must get no answer
Case = dict[str, Any]  # one line of it: a picture's name, the labels of its boards, and its tags
_MOST_BYTES = 64_000_000
_PAIR_AS_TEXT = re.compile(r"([\d. ]+)[x×,]([\d. ]+)")  # as in "3x3"
_LEAST_UNSPACED_SIZE = 4  # Smaller square labels with a word in each row may be one column of longer tokens.

_Rows = list[str | list[str | int]]  # each a line, or a list of tokens


class _Cage(TypedDict):
    sum: int
    cells: list[tuple[int, int]]


class _Label(TypedDict, total=False):
    cells: Required[_Rows]
    givens: _Rows
    solution: _Rows
    regions: _Rows
    box: tuple[int, int]
    variants: list[str]
    questions: Literal["across", "down"]
    cages: list[_Cage]
    ignore: list[tuple[int, int]]


class _Case(TypedDict, total=False):
    file: Required[str]
    boards: Required[list[_Label]]
    tags: list[Any]


@dataclass(frozen=True)
class Line:
    """A case with its text and its place, so that it can be written back just as it was."""

    text: str
    case: Case
    index: int  # among the file's labels


def read_cases(folder: Path) -> list[Case]:
    """One case for each labelled file."""
    return [line.case for line in _lines(folder)]


def line_of(picture: Path) -> Line | None:
    """The line that labels a picture. Of several, the last counts."""
    lines = [line for line in _lines_if_any(picture.parent) if line.case["file"] == picture.name]
    return lines[-1] if lines else None


def write_case(picture: Path, case: Case | None) -> None:
    """Label a picture, or with None remove its label. The line that this replaces is first added to the backup."""
    old = line_of(picture)
    if old:
        with picture.with_name(REPLACED).open("a", encoding="utf-8") as backup:
            backup.write(f"{old.text}\n")
    index = old.index if old else len(_lines_if_any(picture.parent))
    put_line(picture, Line(json.dumps(case), case, index) if case else None)


def put_line(picture: Path, line: Line | None) -> None:
    """Make this a picture's line, or with None leave it none. The other pictures' lines stay as they are."""
    old = line_of(picture)
    texts = [other.text for other in _lines_if_any(picture.parent) if other != old]
    if line:
        texts.insert(line.index, line.text)
    truth = picture.with_name(TRUTH)
    if texts:
        write_atomically(truth, "".join(f"{text}\n" for text in texts))
    else:
        truth.unlink(missing_ok=True)


def _lines_if_any(folder: Path) -> list[Line]:
    return _lines(folder) if (folder / TRUTH).exists() else []


def _lines(folder: Path) -> list[Line]:
    """The labels in a folder's file, each with its text. Raises InputError at the first line that is no label."""
    truth = folder / TRUTH
    try:
        text = load_text(truth, _MOST_BYTES)
    except InputError as error:
        raise InputError(f"{truth}: {error}") from None
    lines: list[Line] = []
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        try:
            lines.append(Line(line.rstrip("\r"), _standard_case(json.loads(line)), len(lines)))
        except InputError as error:
            raise InputError(f"{truth}: line {number} can't be used. {error}") from None
        except (ValueError, RecursionError):
            raise InputError(f"{truth}: line {number} is not a JSON object. Each line must be a whole one.") from None
    return lines


def _standard_case(case: Any) -> Case:
    """A line as people and other tools write it, in the one form that is compared with a reading."""
    if isinstance(case, dict) and isinstance(case.get("boards"), list):
        known = case | {"boards": [_to_check(label) for label in case["boards"]]}
    else:
        known = case
    standard: Case = _overlaid(case, as_type(known, _Case, strict=False))
    return standard | {"boards": [_standard_label(label) for label in standard["boards"]]}


def _to_check(label: Any) -> Any:
    """Without its empty values, which say that the board has none, and with pairs in place of "3x3"."""
    if not isinstance(label, dict):
        return label
    kept = {key: value for key, value in label.items() if value or key in ("cells", "ignore")}
    return kept | {key: _with_pairs(kept[key]) for key in ("box", "ignore", "cages") if key in kept}


def _with_pairs(value: Any) -> Any:
    if isinstance(value, dict):
        return value | {"cells": _with_pairs(value.get("cells"))}
    if isinstance(value, list):
        return [_with_pairs(part) for part in value]
    pair = isinstance(value, str) and _PAIR_AS_TEXT.fullmatch(value)
    return [side.strip() for side in pair.groups()] if pair else value


def _overlaid(written: Any, typed: Any) -> Any:
    """The typed values, with the keys that we don't know as they were written."""
    if isinstance(typed, dict):
        return written | {key: _overlaid(written[key], value) for key, value in typed.items()}
    if isinstance(typed, list) and isinstance(written, list):
        return [_overlaid(*pair) for pair in zip(written, typed, strict=True)]
    return list(typed) if isinstance(typed, tuple) else typed


def _standard_label(label: dict[str, Any]) -> dict[str, Any]:
    label = label | {key: _spaced(label[key]) for key in ("cells", "givens", "solution", "regions") if label.get(key)}
    if label.get("box"):
        label |= {key: _with_dots(label[key]) for key in ("cells", "givens") if label.get(key)}
    if label.get("variants"):
        label["variants"] = [variant.lower() for variant in label["variants"]]
    if isinstance(label.get("score"), str) and label["score"].isdecimal():  # A user's game may score in any way.
        label["score"] = int(label["score"])
    return label


def _spaced(rows: _Rows) -> list[Any]:
    """Numbers may stand for tokens, and a square's lines may lack their spaces."""
    listed = [row if isinstance(row, str) else [str(token) for token in row] for row in rows]
    is_unspaced = all(isinstance(row, str) and row.split() == [row] and len(row) == len(listed) for row in listed)
    return [" ".join(row) for row in listed] if is_unspaced and len(listed) >= _LEAST_UNSPACED_SIZE else listed


def _with_dots(rows: list[Any]) -> list[Any]:
    """On a board with boxes no symbol repeats in a row, so a 0 that does is a blank."""
    tokens = label_rows(rows)
    if any("." in row for row in tokens) or all(row.count("0") < 2 for row in tokens):
        return rows
    return [" ".join("." if token == "0" else token for token in row) for row in tokens]
