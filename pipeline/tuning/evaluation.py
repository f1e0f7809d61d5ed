"""Comparing results with labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from pipeline.core.board import Board, Rows
from pipeline.files.labels import Case, label_rows
from pipeline.games.sudoku.rules.units import units
from pipeline.reader import Result


@dataclass(frozen=True)
class Judgement:
    file: str
    status: str
    right: bool
    cells: int
    wrong_cells: int
    confusions: tuple[tuple[str, str], ...]  # labelled, and read


@dataclass(frozen=True)
class Evaluation:
    files: int
    right: int
    silent: int  # not right, yet "ok"
    flagged: int  # right, yet "check"
    cells_percent: float
    misses: tuple[dict[str, Any], ...]
    confusions: tuple[dict[str, Any], ...]


def judge(case: Case, result: Result) -> Judgement:
    """Right means that every labelled board is read exactly, and that they come first."""
    labels, solvable = case["boards"], "not-unique" not in case.get("tags", [])
    leading = result.boards[: len(labels)]
    right = all(any(_matches(label, board, solvable) for board in leading) for label in labels)
    cells = wrong = 0
    confusions: list[tuple[str, str]] = []
    for rows in (label_rows(label["cells"]) for label in labels):
        count = sum(map(len, rows))
        comparable = [_upper(board.cells) for board in result.boards if _shape(board.cells) == _shape(rows)]
        differences = min((_differences(rows, read) for read in comparable), key=len, default=None)
        cells, wrong = cells + count, wrong + (count if differences is None else len(differences))
        confusions += differences or []
    return Judgement(
        case["file"], result.status, right if labels else result.status == "not_found", cells, wrong, tuple(confusions)
    )


def summarize(judgements: Iterable[Judgement]) -> Evaluation:
    every = list(judgements)
    misses = [j for j in every if not j.right]
    confusions = Counter(pair for j in misses for pair in j.confusions)
    cells = sum(j.cells for j in every)
    return Evaluation(
        files=len(every),
        right=len(every) - len(misses),
        silent=sum(j.status == "ok" for j in misses),
        flagged=sum(j.right and j.status == "check" for j in every),
        cells_percent=round(100 * (cells - sum(j.wrong_cells for j in every)) / max(cells, 1), 2),
        misses=tuple({"file": j.file, "status": j.status, "wrong_cells": j.wrong_cells} for j in misses),
        confusions=tuple({"labelled": a, "read": b, "count": n} for (a, b), n in confusions.most_common(10)),
    )


def _upper(rows: Rows) -> Rows:
    return tuple(tuple(map(str.upper, row)) for row in rows)


def _shape(rows: Rows) -> list[int]:
    return [len(row) for row in rows]


def _differences(labelled: Rows, read: Rows) -> list[tuple[str, str]]:
    return [(a, b) for x, y in zip(labelled, read, strict=True) for a, b in zip(x, y, strict=True) if a != b]


def _matches(label: dict[str, Any], board: Board, solvable: bool) -> bool:
    rows, read = label_rows(label["cells"]), _upper(board.cells)
    ignored = {tuple(position) for position in label.get("ignore", [])}
    if _shape(rows) != _shape(read) or label.get("score") != (
        getattr(board, "score", None) if "score" in label else None
    ):
        return False
    if any(token != read[r][c] and (r, c) not in ignored for r, row in enumerate(rows) for c, token in enumerate(row)):
        return False
    if "box" not in label:
        return True
    givens = label_rows(label.get("givens") or label["cells"])
    same_box = tuple(label["box"]) == getattr(board, "box", None)
    return same_box and (not solvable or _solves(_upper(getattr(board, "solution", None) or ()), givens, label["box"]))


def _solves(solution: Rows, givens: Rows, box: Sequence[int]) -> bool:
    if _shape(solution) != _shape(givens):
        return False
    flat = [token for row in solution for token in row]
    legal = all(len({flat[cell] for cell in unit}) == len(solution) for unit in units((box[0], box[1])))
    return legal and all(labelled == "." for labelled, _ in _differences(givens, solution))
