"""Which of a picture's boards each of its labels describes, and where the two differ."""

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.core.arrays import Position
from pipeline.core.board import Board, Label, differing_cells, label_rows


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
    labelled = label_rows(label["cells"])
    read = label_rows(board.cells)
    positions = differing_cells(labelled, read)
    if positions is None:
        return None
    spelling = {token.upper(): token for row in board.cells for token in row}  # Labels may be in either case.
    as_written = [row.split() if isinstance(row, str) else row for row in label["cells"]]
    differences = []
    for row, column in positions:
        if [row, column] not in label.get("ignore", []):
            token = spelling.get(labelled[row][column], as_written[row][column])
            differences.append(Difference((row, column), token, board.cells[row][column]))
    return tuple(differences)
