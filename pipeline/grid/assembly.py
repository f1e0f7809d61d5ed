"""From a board's scores to its reading: corrections, doubts, unseen cells and trust. A game adds only its rules."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from itertools import product
from string import ascii_uppercase
from typing import Any, Self, TypeVar

import numpy as np

from pipeline.core.arrays import Floats, Ints, Position, positions_where
from pipeline.core.board import USUAL_DOUBT, Board, Rows, doubts
from pipeline.core.concerns import Advice, Concern, doubt_about
from pipeline.core.corrections import Correction, Markings, place_corrections
from pipeline.core.geometry import as_quad
from pipeline.core.reading import BoardStyle, Cell, Export, Forms, Origin, Reading
from pipeline.core.trust import conclude
from pipeline.files.tables import as_tabbed, save_table
from pipeline.grid.scores import CellScores

_SCORES_KEPT = 5  # of each cell, for a person to see what else it might be
_CONFIDENCE_DIGITS = 4
_UNSEEN = "It could not be seen, so nothing was read."
_UNSURE = Concern("unsure_answer", (), "No solution is shown, since it would rest on cells that are in doubt.")

AnyBoard = TypeVar("AnyBoard", bound=Board)


@dataclass(frozen=True)
class GridBoard(Board):
    """The JSON of a game on any grid. Its label has its corners, since nothing else may say where it lies."""

    has_case = True

    def as_label(self) -> dict[str, Any]:
        return super().as_label() | {"corners": self.corners}


@dataclass(frozen=True)
class MarkedBoard(GridBoard):
    """The JSON of boxes to mark."""

    chosen: tuple[str, ...]  # for each question the letters of its marked boxes, and "?" if one is unseen

    def chosen_letters(self) -> tuple[str, ...]:
        return self.chosen


@dataclass(frozen=True)
class SolvedBoard(GridBoard):
    """The JSON of a game whose answer is a token for each cell."""

    solution: Rows | None

    def __str__(self) -> str:
        sides = zip(self.cells, self.solution or [()] * len(self.cells), strict=True)
        return "\n".join(f"{' '.join(read)}      {' '.join(solved)}".rstrip() for read, solved in sides)

    def has_answer(self) -> bool:
        return self.solution is not None

    def without_answer(self) -> Self:
        return replace(self, solution=None)


@dataclass(frozen=True, eq=False)
class Answer:
    """What a game's rules make of a board. A simple game gives a message, and a `solution` or a `problem`."""

    message: str = ""  # It is left out if the answer may not be shown.
    solution: Sequence[Sequence[str]] | None = None  # a token for each cell. It is withheld while any is in doubt.
    problem: str = ""  # a sentence on why the cells as read can't be right
    _: KW_ONLY
    board: Board | None = None  # from `board_of`, for a game that has fields of its own or lets its rules choose
    concerns: Sequence[Concern] = ()  # besides those about doubtful and unseen cells
    details: Mapping[Position, Mapping[str, Any]] = field(default_factory=dict)  # further fields of each Cell
    style: BoardStyle = field(default_factory=BoardStyle)
    forms: Forms | None = None  # if it is not to be copied and saved as a table
    markings: Markings = field(default_factory=Markings)
    advice: Sequence[Advice] = ()


def assemble(
    scores: CellScores,
    corrections: Sequence[Correction],
    rules: Callable[[CellScores], Answer],
    doubt: float = USUAL_DOUBT,
) -> Reading:
    """Make a person's corrections, ask the rules, and put the reading together."""
    placed, set_aside = place_corrections(corrections, scores.grid.outlines, scores.tokens)
    corrected = scores.with_corrections(placed)
    answer = rules(corrected)
    if answer.board is None:
        answer = _with_plain_board(answer, corrected, doubt)
    board = answer.board
    assert board is not None

    unseen = np.zeros_like(corrected.unseen)
    for position in board.unseen:
        unseen[position] = True
    visibility = replace(corrected, unseen=unseen).visibility
    layout = [Concern("layout", (), scores.grid.doubt)] if scores.grid.doubt else []
    concerns = (*layout, *visibility.concerns(), *answer.concerns, *doubt_about(board.doubtful))
    return conclude(
        replace(board, concerns=concerns),
        _cells(board, scores, placed, answer.details),
        scores.grid.outlines,
        scores.tokens,
        answer.message,
        vouched_for=is_vouched_for(corrected, answer.markings),
        style=answer.style,
        forms=answer.forms or _as_tables(board),
        markings=answer.markings,
        advice=tuple(answer.advice),
        set_aside=tuple(correction for correction in set_aside if correction not in answer.markings.corrections),
    )


def is_vouched_for(scores: CellScores, markings: Markings | None = None) -> bool:
    """Whether a person has placed this board or corrected it, and so said that it is this game's."""
    return scores.grid.by_hand or bool(scores.corrections) or bool(markings and markings.corrections)


def board_of(
    kind: type[AnyBoard],
    scores: CellScores,
    doubt: float,
    values: Ints | None = None,
    confidence: Floats | None = None,
    **own_fields: Any,
) -> AnyBoard:
    """A board as yet without concerns. Its `values` index the tokens, and are the likeliest unless the rules chose."""
    chances = scores.seen_chances
    likeliest = chances.argmax(axis=-1)
    values = likeliest if values is None else np.reshape(values, likeliest.shape)
    confidence = chances.max(axis=-1) if confidence is None else np.reshape(confidence, likeliest.shape)
    return kind(
        cells=tuple(map(tuple, np.array(scores.tokens)[values].tolist())),
        confidence=tuple(map(tuple, np.where(scores.unseen, 0, confidence).round(_CONFIDENCE_DIGITS).tolist())),
        doubtful=doubts(np.where(scores.unseen, 1, confidence), doubt),
        repaired=positions_where(values != likeliest),
        corners=as_quad(scores.grid.corners),
        unseen=positions_where(scores.unseen),
        **own_fields,
    )


def _with_plain_board(answer: Answer, scores: CellScores, doubt: float) -> Answer:
    concerns = [*answer.concerns, *([Concern("broken_rule", (), answer.problem)] if answer.problem else [])]
    if answer.solution is None and not answer.problem:
        own = {"chosen": _chosen(scores)} if scores.questions else {}
        plain = board_of(MarkedBoard if own else GridBoard, scores, doubt, None, None, **own)
        return replace(answer, board=plain, concerns=concerns)
    solution = tuple(map(tuple, answer.solution)) if answer.solution is not None else None
    board = board_of(SolvedBoard, scores, doubt, solution=solution)
    if solution and (board.doubtful or board.unseen):
        concerns.append(_UNSURE)
    written = {(row, column): token for row, tokens in enumerate(solution or ()) for column, token in enumerate(tokens)}
    details = {
        (row, column): {"answer": token}
        for (row, column), token in written.items()
        if token not in (scores.tokens[0], board.cells[row][column])
    }
    return replace(answer, board=board, concerns=concerns, details=details)


def _chosen(scores: CellScores) -> tuple[str, ...]:
    marked = scores.seen_chances.argmax(axis=-1) > 0
    marked, unseen = (marked.T, scores.unseen.T) if scores.questions == "down" else (marked, scores.unseen)
    between = " " if marked.shape[1] > len(ascii_uppercase) else ""
    letters = np.array([*ascii_uppercase, *map("".join, product(ascii_uppercase, repeat=2))])[: marked.shape[1]]
    return tuple(
        between.join(letters[boxes]) + "?" * bool(lost.any()) for boxes, lost in zip(marked, unseen, strict=True)
    )


def _cells(
    board: Board,
    as_read: CellScores,
    corrected: Mapping[Position, Correction],
    details: Mapping[Position, Mapping[str, Any]],
) -> dict[Position, Cell]:
    chances = as_read.seen_chances
    best_values = np.argsort(-chances, axis=-1, kind="stable")[..., :_SCORES_KEPT]
    best_tokens = np.array(as_read.tokens)[best_values].tolist()
    best_chances = np.take_along_axis(chances, best_values, axis=-1).tolist()
    origins: dict[Position, Origin] = dict.fromkeys(board.repaired, "repaired")
    origins.update(dict.fromkeys(corrected, "corrected"))
    skipped = {**as_read.skipped, **dict.fromkeys(positions_where(as_read.unseen), _UNSEEN)}
    cells = {}
    for row, column in np.ndindex(as_read.grid.shape):
        position = row, column
        cells[position] = Cell(
            token=board.cells[row][column],
            confidence=board.confidence[row][column],
            scores=tuple(zip(best_tokens[row][column], best_chances[row][column], strict=True)),
            patch=as_read.patches[position],
            origin=origins.get(position, "read"),
            example=as_read.examples.get(position),
            skipped=skipped.get(position, ""),
            **details.get(position, {}),
        )
    return cells


def _as_tables(board: Board) -> Forms:
    tables = {"puzzle": board.cells}
    if isinstance(board, SolvedBoard) and board.solution:
        tables["solution"] = board.solution
    texts = {name: as_tabbed(rows) for name, rows in tables.items()}
    exports = (Export(name.capitalize(), (".csv",), partial(save_table, rows)) for name, rows in tables.items())
    return Forms(texts, tuple(exports))
