"""Labelled folders: a truth.jsonl beside the pictures that it describes."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pipeline.core.board import Board, Label, label_rows, own_fields
from pipeline.files.atomic import write_atomically
from pipeline.files.errors import InputError
from pipeline.files.text import load_text

TRUTH = "truth.jsonl"
UNSUPPORTED = "unsupported"  # the tag of a puzzle of another kind, which must get no answer
Case = dict[str, Any]  # one line of it: a picture's name, the labels of its boards, and its tags
_MOST_BYTES = 64_000_000


@dataclass(frozen=True)
class _Line:
    """A case with its text, so that the lines of other pictures are written back as they were."""

    text: str
    case: Case


def read_cases(folder: Path) -> list[Case]:
    """One case for each labelled file."""
    return [line.case for line in _lines(folder)]


def confirm(picture: Path, board: Board | None, index: int = 0) -> Case:
    """Record a picture's board, or that it has none. Other lines, and keys that are not ours, stay as they are."""
    truth = picture.parent / TRUTH
    lines = _lines(picture.parent) if truth.exists() else []
    names = [line.case["file"] for line in lines]
    if picture.name not in names:
        names.append(picture.name)
        lines.append(_Line("", {"file": picture.name, "boards": []}))
    at = names.index(picture.name)
    case = _with_board(lines[at].case, board, index) if board else lines[at].case | {"boards": []}
    lines[at] = _Line(json.dumps(case), case)
    write_atomically(truth, "".join(f"{line.text}\n" for line in lines))
    return case


def _with_board(case: Case, board: Board, index: int) -> Case:
    labels = list(case["boards"])
    if index < len(labels):
        labels[index] = _relabelled(labels[index], board)
    else:
        labels.append(board.as_label())
    changed = case | {"boards": labels}

    decided = board.label_tags()
    tags = [tag for tag in case.get("tags", []) if tag not in decided]
    tags += [tag for tag, applies in decided.items() if applies]
    if tags or "tags" in case:
        changed["tags"] = tags
    return changed


def _relabelled(old: Label, board: Board) -> Label:
    """What an old label says of the game's own fields is outdated. Its other keys are kept."""
    kept = {key: value for key, value in old.items() if key not in own_fields(board)}
    return kept | board.as_label()


def _lines(folder: Path) -> list[_Line]:
    """The labels in a folder's file, each with its text. Raises InputError at the first line that is no label."""
    truth = folder / TRUTH
    try:
        text = load_text(truth, _MOST_BYTES)
    except InputError as error:
        raise InputError(f"{truth}: {error}") from None
    lines = []
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        try:
            lines.append(_Line(line.rstrip("\r"), _checked(json.loads(line))))
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise InputError(
                f'{truth}: line {number} is not a JSON object with a "file" and "boards" that have "cells".'
            ) from None
    return lines


def _checked(case: Any) -> Case:
    """The case, if it has the shape that the format gives it. Otherwise whatever using it would raise."""
    _expect(case["file"], str)
    _expect(case["boards"], list)
    _expect(case.get("tags", []), list)
    for label in case["boards"]:
        label_rows(label["cells"])
        for key in ("givens", "solution", "regions"):
            label_rows(label.get(key) or [])
        _expect(label.get("box") or [], list)
        _expect_list(label.get("variants") or [], str)
        for cage in label.get("cages") or []:
            _expect(cage["sum"], int)
            for position in cage["cells"]:
                _expect_list(position, int)
        for position in label.get("ignore", []):
            _expect(position, list)
    return dict(case)


def _expect_list(values: Any, kind: type) -> None:
    _expect(values, list)
    for value in values:
        _expect(value, kind)


def _expect(value: object, kind: type) -> None:
    if not isinstance(value, kind):
        raise TypeError(value)
