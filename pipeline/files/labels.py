"""Labelled folders: a truth.jsonl beside the pictures that it describes."""

import json
from pathlib import Path
from typing import Any

from pipeline.core.board import Board, Rows
from pipeline.files.atomic import write_atomically
from pipeline.files.errors import InputError
from pipeline.files.text import load_text

TRUTH = "truth.jsonl"
Case = dict[str, Any]
_MOST_BYTES = 64_000_000
_NOT_UNIQUE = "not-unique"


def read_cases(folder: Path) -> list[Case]:
    """One case for each labelled file."""
    return [case for _, case in _lines(folder)]


def label_rows(rows: list[str] | list[list[str]]) -> Rows:
    return tuple(tuple(token.upper() for token in (row.split() if isinstance(row, str) else row)) for row in rows)


def confirm(picture: Path, board: Board | None, index: int = 0) -> Case:
    """Record a picture's board, or that it has none. Other lines, and keys that are not ours, stay as they are."""
    lines = _lines(picture.parent) if (picture.parent / TRUTH).exists() else []
    at = next((at for at, (_, case) in enumerate(lines) if case["file"] == picture.name), len(lines))
    case: Case = lines[at][1] if at < len(lines) else {"file": picture.name, "boards": []}
    if board is None:
        case["boards"] = []
    else:
        index = min(index, len(case["boards"]))
        old = case["boards"][index] if index < len(case["boards"]) else {}
        case["boards"][index : index + 1] = [
            {k: v for k, v in old.items() if k not in ("givens", "box", "score")} | _label(board)
        ]
        tags = [tag for tag in case.get("tags", []) if tag != _NOT_UNIQUE]
        tags += [_NOT_UNIQUE] * (getattr(board, "solution", True) is None)
        if tags or "tags" in case:
            case["tags"] = tags
    lines[at : at + 1] = [(json.dumps(case), case)]
    write_atomically(picture.parent / TRUTH, "".join(f"{text}\n" for text, _ in lines))
    return case


def _label(board: Board) -> dict[str, Any]:
    label: dict[str, Any] = {"cells": [" ".join(row) for row in board.cells]}
    if (givens := getattr(board, "givens", board.cells)) != board.cells:
        label["givens"] = [" ".join(row) for row in givens]
    return label | {key: getattr(board, key) for key in ("box", "score") if hasattr(board, key)}


def _lines(folder: Path) -> list[tuple[str, Case]]:
    try:
        text = load_text(folder / TRUTH, _MOST_BYTES)
    except InputError as error:
        raise InputError(f"{folder / TRUTH}: {error}") from None
    lines = []
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            lines += [(line.rstrip("\r"), _checked(json.loads(line)))] if line.strip() else []
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise InputError(
                f'{folder / TRUTH}: line {number} is not a JSON object with a "file" and "boards" that have "cells".'
            ) from None
    return lines


def _checked(case: Any) -> Case:
    if (
        not isinstance(case["file"], str)
        or not isinstance(case["boards"], list)
        or not isinstance(case.get("tags", []), list)
    ):
        raise TypeError(case)
    for board in case["boards"]:
        label_rows(board["cells"]), label_rows(board.get("givens") or []), list(map(list, board.get("ignore", [])))
        list(board.get("box", []))
    return dict(case)
