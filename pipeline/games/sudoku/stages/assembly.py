"""For the solve stage: a decision, written out as the parts of a reading."""

from collections.abc import Collection, Iterable
from functools import partial

import numpy as np

from pipeline.core.arrays import Floats, Position
from pipeline.core.board import doubts
from pipeline.core.geometry import as_quad, mesh_corners
from pipeline.core.reading import Cell, Export, Forms, Looks, Origin
from pipeline.games.sudoku.board import SudokuBoard
from pipeline.games.sudoku.rules.alphabets import Alphabet, spell
from pipeline.games.sudoku.rules.units import Box
from pipeline.games.sudoku.solving.decide import Decision
from pipeline.games.sudoku.stages.cells import Cells
from pipeline.games.sudoku.stages.read import Symbols
from pipeline.games.sudoku.text.printing import SUFFIXES, save_board
from pipeline.games.sudoku.text.writers import as_grid

_SCORES_KEPT = 5  # of each cell, for a person to see what else it might be
_CONFIDENCE_DIGITS = 4


def board_of(
    decision: Decision, chances: Floats, alphabet: Alphabet, cells: Cells, box: Box, doubt: float
) -> SudokuBoard:
    """The board as it is reported. `chances` are those that the decision was made from."""
    confidence = cells.as_grid(decision.confidence)
    repaired = np.flatnonzero(chances.argmax(axis=1) != decision.values).tolist()
    return SudokuBoard(
        cells=spell(decision.values, alphabet),
        confidence=tuple(tuple(row) for row in confidence.round(_CONFIDENCE_DIGITS).tolist()),
        doubtful=doubts(confidence, doubt),
        repaired=_positions(repaired, cells.size),
        corners=as_quad(mesh_corners(cells.mesh)),
        box=box,
        givens=spell(decision.givens, alphabet),
        verdict=decision.solved.verdict,
        solution=spell(decision.solution, alphabet) if decision.solution else None,
        mistakes=_positions(decision.mistakes, cells.size),
    )


def _positions(cells: Iterable[int], size: int) -> tuple[Position, ...]:
    return tuple(divmod(cell, size) for cell in cells)


def cells_of(
    board: SudokuBoard, decision: Decision, symbols: Symbols, cells: Cells, corrected: Collection[Position]
) -> dict[Position, Cell]:
    """What there is to say about each cell."""
    tokens = symbols.tokens
    best_scores = _best_scores(symbols)
    answers = decision.solution or decision.values
    clashing = _positions(decision.solved.clashes, cells.size)
    described = {}
    for cell, value in enumerate(decision.values):
        row, column = divmod(cell, cells.size)
        described[row, column] = Cell(
            token=tokens[value],
            confidence=board.confidence[row][column],
            scores=best_scores[cell],
            patch=cells.cleaned.patches[cell],
            origin=_origin((row, column), corrected, board.repaired),
            entry=bool(value) and not decision.givens[cell],
            answer=tokens[answers[cell]] if answers[cell] != value else "",
            problem=_problem((row, column), board.mistakes, clashing),
        )
    return described


def _best_scores(symbols: Symbols) -> list[tuple[tuple[str, float], ...]]:
    """For each cell, its likeliest tokens with their chances."""
    best_values = np.argsort(-symbols.chances, axis=1)[:, :_SCORES_KEPT]
    best_tokens = np.array(symbols.tokens)[best_values].tolist()
    best_chances = np.take_along_axis(symbols.chances, best_values, axis=1).tolist()
    return [tuple(zip(tokens, chances, strict=True)) for tokens, chances in zip(best_tokens, best_chances, strict=True)]


def _origin(position: Position, corrected: Collection[Position], repaired: Collection[Position]) -> Origin:
    if position in corrected:
        return "corrected"
    if position in repaired:
        return "repaired"
    return "read"


def _problem(position: Position, mistakes: Collection[Position], clashing: Collection[Position]) -> str:
    if position in mistakes:
        return "is a wrong entry"
    if position in clashing:
        return "clashes with another cell"
    return ""


def looks_of(board: SudokuBoard, decision: Decision, tokens: tuple[str, ...]) -> Looks:
    rivals = {}
    for cell, values in enumerate(zip(*decision.solved.solutions, strict=True)):
        if len(set(values)) > 1:  # The solutions differ here.
            rivals[divmod(cell, len(board.cells))] = tuple(tokens[value] for value in values)
    return Looks(legend="bold: given   italic: entry   light: solved", box=board.box, rivals=rivals)


def forms_of(board: SudokuBoard) -> Forms:
    """The puzzle, and its solution if it has one, to copy and to save."""
    grids = {"puzzle": board.givens}
    if board.solution:
        grids["solution"] = board.solution
    texts = {name: as_grid(rows, board.box) for name, rows in grids.items()}
    exports = tuple(
        Export(name.capitalize(), SUFFIXES, partial(save_board, rows, board.givens, board.box))
        for name, rows in grids.items()
    )
    return Forms(texts, exports)
