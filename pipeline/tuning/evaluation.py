"""Comparing results with labels: which board each label describes, and which cells were misread."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import cv2

from pipeline.core.arrays import Point, Position, Rgb
from pipeline.core.board import Board, Label, differing_cells, label_rows
from pipeline.core.geometry import centre
from pipeline.core.reading import Reading
from pipeline.files.labels import UNSUPPORTED, Case
from pipeline.files.pictures import encode_picture
from pipeline.reader import Result
from pipeline.render.measuring import cut_cell

_CONFUSIONS_LISTED = 10

CROP_SIDE = 56  # pixels


@dataclass(frozen=True)
class Difference:
    """A cell that was not read as labelled."""

    position: Position
    labelled: str
    read: str


@dataclass(frozen=True)
class Pair:
    """A label and a board of the same shape, by their indexes."""

    label: int
    board: int
    differences: tuple[Difference, ...]


def pair_up(labels: Sequence[Label], boards: Sequence[Board]) -> list[Pair]:
    """The most alike are paired first, whatever their order, and each only once. The pairs are in the labels' order."""
    possible = [
        Pair(label_index, board_index, differences)
        for label_index, label in enumerate(labels)
        for board_index, board in enumerate(boards)
        if (differences := differences_between(label, board)) is not None
    ]
    pairs: list[Pair] = []
    for pair in sorted(possible, key=lambda pair: len(pair.differences)):
        if all(pair.label != taken.label and pair.board != taken.board for taken in pairs):
            pairs.append(pair)
    return sorted(pairs, key=lambda pair: pair.label)


def differences_between(label: Label, board: Board) -> tuple[Difference, ...] | None:
    """Apart from the cells that the label ignores. None if their shapes differ."""
    labelled = label_rows(label["cells"], board.has_case)
    read = label_rows(board.cells, board.has_case)
    positions = differing_cells(labelled, read)
    if positions is None:
        return None
    # Labels may be in either case.
    spelling = {} if board.has_case else {token.upper(): token for row in board.cells for token in row}
    as_written = [row.split() if isinstance(row, str) else row for row in label["cells"]]
    differences = []
    for row, column in positions:
        if [row, column] not in label.get("ignore", []):
            token = spelling.get(labelled[row][column], as_written[row][column])
            differences.append(Difference((row, column), token, board.cells[row][column]))
    return tuple(differences)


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


@dataclass(frozen=True, eq=False)
class Suspect:
    """One cell that is worth a look. Its tokens are in words."""

    place: Point  # in the source
    position: Position
    read: str
    labelled: str | None  # None if it is only doubtful
    jpeg: bytes  # its crop, packed since a large folder may have a hundred thousand

    @property
    def confusion(self) -> str:
        """What it has in common with others."""
        return f"Doubtful {self.read}" if self.labelled is None else f"{self.labelled} read as {self.read}"


def suspects_in(image: Rgb, readings: Sequence[Reading], case: Case | None) -> tuple[Suspect, ...]:
    pairs = pair_up(case["boards"] if case else (), [reading.board for reading in readings])
    differences = {pair.board: pair.differences for pair in pairs}
    suspects = []
    for index, reading in enumerate(readings):
        labelled = {difference.position: difference.labelled for difference in differences.get(index, ())}
        for position in dict.fromkeys((*labelled, *reading.board.doubtful)):
            suspects.append(_suspect(image, reading, position, labelled.get(position)))
    return tuple(suspects)


def _suspect(image: Rgb, reading: Reading, position: Position, labelled: str | None) -> Suspect:
    outline = reading.outlines[position]
    crop = cv2.resize(cut_cell(image, outline), (CROP_SIDE, CROP_SIDE), interpolation=cv2.INTER_AREA)
    return Suspect(
        place=centre(outline),
        position=position,
        read="unseen" if position in reading.board.unseen else reading.name_of(reading.cells[position].token),
        labelled=reading.name_of(labelled) if labelled else None,
        jpeg=encode_picture(crop, ".jpg"),
    )
