"""Comparing results with labels."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from pipeline.core.board import label_rows
from pipeline.files.labels import UNSUPPORTED, Case
from pipeline.reader import Result
from pipeline.tuning.pairing import Pair, pair_up

_CONFUSIONS_LISTED = 10


@dataclass(frozen=True)
class Judgement:
    """How one picture's result compares with its labels."""

    file: str
    status: str
    right: bool
    cells: int
    wrong_cells: int
    pairs: tuple[Pair, ...]  # of its labels and its boards, with the cells that differ
    warned: bool = False  # whether its main board is right, and it has a warning about the others

    @property
    def silent(self) -> bool:
        """Whether it is wrong without saying so."""
        return not self.right and self.status == "ok" and not self.warned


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
    differences: tuple[dict[str, Any], ...]


def judge(case: Case, result: Result) -> Judgement:
    """All the cells of a label count as wrong if no board is left that has its shape."""
    sizes = [sum(map(len, label_rows(label["cells"]))) for label in case["boards"]]
    pairs = pair_up(case["boards"], result.boards)
    cells = sum(sizes)
    wrong_cells = cells - sum(sizes[pair.label] - len(pair.differences) for pair in pairs)
    right = _is_right(case, result)
    warned = bool(result.warning) and any(_is_right(case | {"boards": [label]}, result) for label in case["boards"])
    return Judgement(case["file"], result.status, right, cells, wrong_cells, tuple(pairs), warned)


def summarize(judgements: Iterable[Judgement]) -> Evaluation:
    every = list(judgements)
    misses = [judgement for judgement in every if not judgement.right]
    differences = [difference for miss in misses for difference in _differences_of(miss)]
    confusions = Counter((difference["labelled"].upper(), difference["read"].upper()) for difference in differences)
    cells = sum(judgement.cells for judgement in every)
    wrong_cells = sum(judgement.wrong_cells for judgement in every)
    return Evaluation(
        files=len(every),
        right=len(every) - len(misses),
        silent=sum(miss.silent for miss in misses),
        flagged=sum(judgement.right and judgement.status == "check" for judgement in every),
        cells_percent=round(100 * (cells - wrong_cells) / max(cells, 1), 2),
        misses=tuple({"file": miss.file, "status": miss.status, "wrong_cells": miss.wrong_cells} for miss in misses),
        confusions=tuple(
            {"labelled": labelled, "read": read, "count": count}
            for (labelled, read), count in confusions.most_common(_CONFUSIONS_LISTED)
        ),
        differences=tuple(differences),
    )


def _differences_of(miss: Judgement) -> Iterator[dict[str, Any]]:
    for pair in miss.pairs:
        for difference in pair.differences:
            yield {
                "file": miss.file,
                "board": pair.board,
                "cell": difference.position,
                "labelled": difference.labelled,
                "read": difference.read,
            }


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
