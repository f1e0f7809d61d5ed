"""Comparing results with labels."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from pipeline.core.board import Board, Rows, differing_cells, label_rows
from pipeline.files.labels import UNSUPPORTED, Case
from pipeline.reader import Result

Confusion = tuple[str, str]  # a cell's token as labelled, and as read
_CONFUSIONS_LISTED = 10


@dataclass(frozen=True)
class Judgement:
    """How one picture's result compares with its labels."""

    file: str
    status: str
    right: bool
    cells: int
    wrong_cells: int
    confusions: tuple[Confusion, ...]
    warned: bool = False  # whether its main board is right, and it has a warning about the others


@dataclass(frozen=True)
class Evaluation:
    """A folder's figures, as `gridlens evaluate --json` prints them."""

    files: int
    right: int
    silent: int  # not right, yet "ok" and without a warning
    flagged: int  # right, yet "check"
    cells_percent: float
    misses: tuple[dict[str, Any], ...]
    confusions: tuple[dict[str, Any], ...]


def judge(case: Case, result: Result) -> Judgement:
    cells = 0
    wrong_cells = 0
    confusions: list[Confusion] = []
    for label in case["boards"]:
        labelled = label_rows(label["cells"])
        count = sum(len(row) for row in labelled)
        fewest = _fewest_confusions(labelled, result.boards)
        cells += count
        if fewest is None:  # No board has this label's shape.
            wrong_cells += count
        else:
            wrong_cells += len(fewest)
            confusions += fewest
    right = _is_right(case, result)
    warned = bool(result.warning) and any(_is_right(case | {"boards": [label]}, result) for label in case["boards"])
    return Judgement(case["file"], result.status, right, cells, wrong_cells, tuple(confusions), warned)


def summarize(judgements: Iterable[Judgement]) -> Evaluation:
    every = list(judgements)
    misses = [judgement for judgement in every if not judgement.right]
    confusions = Counter(confusion for miss in misses for confusion in miss.confusions)
    cells = sum(judgement.cells for judgement in every)
    wrong_cells = sum(judgement.wrong_cells for judgement in every)
    return Evaluation(
        files=len(every),
        right=len(every) - len(misses),
        silent=sum(miss.status == "ok" and not miss.warned for miss in misses),
        flagged=sum(judgement.right and judgement.status == "check" for judgement in every),
        cells_percent=round(100 * (cells - wrong_cells) / max(cells, 1), 2),
        misses=tuple({"file": miss.file, "status": miss.status, "wrong_cells": miss.wrong_cells} for miss in misses),
        confusions=tuple(
            {"labelled": labelled, "read": read, "count": count}
            for (labelled, read), count in confusions.most_common(_CONFUSIONS_LISTED)
        ),
    )


def _is_right(case: Case, result: Result) -> bool:
    """Every labelled board is read exactly, and they come before any other."""
    labels = case["boards"]
    tags = case.get("tags", [])
    if UNSUPPORTED in tags:
        return result.status in ("check", "not_found") and not any(board.has_answer() for board in result.boards)
    if not labels:
        return result.status == "not_found"
    leading = result.boards[: len(labels)]
    return all(any(board.agrees_with(label, tags) for board in leading) for label in labels)


def _fewest_confusions(labelled: Rows, boards: Sequence[Board]) -> list[Confusion] | None:
    """The confusions of the board that is most like a label; None if no board has its shape."""
    of_each_board = []
    for board in boards:
        read = label_rows(board.cells)
        if (differing := differing_cells(labelled, read)) is not None:
            of_each_board.append([(labelled[row][column], read[row][column]) for row, column in differing])
    return min(of_each_board, key=len, default=None)
