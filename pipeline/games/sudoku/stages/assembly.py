"""For the solve stage: a decision, written out as the parts of a reading."""

from collections.abc import Collection, Iterable
from functools import partial

import numpy as np

from pipeline.core.arrays import Bools, Floats, Position, positions_where
from pipeline.core.board import doubts
from pipeline.core.geometry import as_quad, mesh_corners
from pipeline.core.reading import Cell, Export, Forms, Looks, Origin
from pipeline.games.sudoku.board import SudokuBoard
from pipeline.games.sudoku.rules.alphabets import Alphabet, spell
from pipeline.games.sudoku.rules.clashes import repeats
from pipeline.games.sudoku.rules.fields import placed_cages, region_letters
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.ruling import ruling_of
from pipeline.games.sudoku.solving.decide import Decision
from pipeline.games.sudoku.solving.player import CLEAR_SYMBOL
from pipeline.games.sudoku.stages.cells import Cells
from pipeline.games.sudoku.stages.read import Symbols
from pipeline.games.sudoku.text.printing import draw_for_paper, save_board, suffixes_for
from pipeline.games.sudoku.text.writers import as_text

_SCORES_KEPT = 5  # of each cell, for a person to see what else it might be
_CONFIDENCE_DIGITS = 4
_LAST_BLANKS = 3
_FAINT_SYMBOLS = 0.1  # A cell is inked like a symbol if it is darker than this share of them.
_EVEN_CHANCE = 0.5  # the most that such a blank is trusted, or an unclear entry that disagrees with the solution


def board_of(
    decision: Decision, chances: Floats, alphabet: Alphabet, cells: Cells, rules: Rules, unseen: Bools, doubt: float
) -> SudokuBoard:
    """The board as it is reported, as yet without its concerns. `chances` are those that the decision was made from."""
    confidence = cells.as_grid(_wary_of_last_blanks(decision, cells))
    clear_mistakes = [cell for cell in decision.against_solution if chances[cell].max() >= CLEAR_SYMBOL]
    unclear = np.isin(np.arange(len(chances)), decision.against_solution) & (chances.max(axis=1) < CLEAR_SYMBOL)
    confidence = np.where(cells.as_grid(unclear), np.minimum(confidence, _EVEN_CHANCE), confidence)
    repaired = np.flatnonzero(chances.argmax(axis=1) != decision.values).tolist()
    return SudokuBoard(
        cells=spell(decision.values, alphabet),
        confidence=tuple(tuple(row) for row in np.where(unseen, 0, confidence).round(_CONFIDENCE_DIGITS).tolist()),
        doubtful=doubts(np.where(unseen, 1, confidence), doubt),
        repaired=_positions(repaired, cells.size),
        corners=as_quad(mesh_corners(cells.mesh)),
        box=rules.box,
        variants=rules.variants,
        regions=region_letters(rules),
        cages=placed_cages(rules),
        givens=spell(decision.givens, alphabet),
        verdict=decision.solved.verdict,
        solution=spell(decision.solution, alphabet) if decision.solution else None,
        mistakes=_positions(clear_mistakes, cells.size),
        unseen=positions_where(unseen),
    )


def _wary_of_last_blanks(decision: Decision, cells: Cells) -> Floats:
    """Each cell's confidence. On a board that is otherwise full, a blank with a symbol's ink is a symbol misread."""
    is_blank = np.equal(decision.values, 0)
    if not 0 < is_blank.sum() <= _LAST_BLANKS:
        return decision.confidence
    ink = cells.cleaned.ink
    is_inked = ink >= np.quantile(ink[~is_blank], _FAINT_SYMBOLS)
    was_typed = decision.confidence == 1
    return np.where(
        is_blank & is_inked & ~was_typed, np.minimum(decision.confidence, _EVEN_CHANCE), decision.confidence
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
    problems = _problems(board, decision)
    unseen = symbols.visibility.unseen.ravel()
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
            problem=problems.get((row, column), ""),
            example=symbols.deciding.get(cell),
            skipped=_why_skipped(unseen[cell], cells.inked[cell]),
        )
    return described


def _why_skipped(unseen: bool, inked: bool) -> str:
    if unseen:
        return "It could not be seen, so nothing was read."
    return "" if inked else "It has too little ink to be read. The slider Least ink, in Cells, sets the limit."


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


def _problems(board: SudokuBoard, decision: Decision) -> dict[Position, str]:
    """The cells that its concerns say break a rule."""
    repeated = repeats(decision.givens, board.rules) if decision.solved.clashes else ()
    clashing = _positions(repeated, len(board.cells))
    problems = {}
    for concern in board.concerns:
        for position in concern.cells:
            if concern.kind == "mistake":
                problems[position] = "is a wrong entry"
            elif concern.kind in ("broken_rule", "wrong_correction"):
                problems[position] = "clashes with another cell" if position in clashing else "leaves no solution"
    return problems


def looks_of(board: SudokuBoard, decision: Decision, tokens: tuple[str, ...]) -> Looks:
    rivals = {}
    for cell, values in enumerate(zip(*decision.solved.solutions, strict=True)):
        if len(set(values)) > 1:  # The solutions differ here.
            rivals[divmod(cell, len(board.cells))] = tuple(tokens[value] for value in values)
    return Looks(
        box=board.box,
        ruling=ruling_of(board.rules),
        rivals=rivals,
        spoiler=True,
        has_entries=True,
    )


def forms_of(board: SudokuBoard) -> Forms:
    """The puzzle, and its solution if it has one, to copy and to save."""
    grids = {"puzzle": board.givens}
    if board.solution:
        grids["solution"] = board.solution
    rules = board.rules
    texts = {name: as_text(rows, rules) for name, rows in grids.items()}
    exports = tuple(
        Export(
            name.capitalize(),
            suffixes_for(rules),
            partial(save_board, rows, board.givens, rules),
            draw=partial(draw_for_paper, rows, board.givens, rules),
        )
        for name, rows in grids.items()
    )
    return Forms(texts, exports)
