"""The solve stage: the rules have their say, and the reading is put together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from pipeline.core.arrays import Floats, Position
from pipeline.core.board import doubts
from pipeline.core.corrections import Correction, place_corrections
from pipeline.core.geometry import area, as_quad, contains, mesh_cells, mesh_corners
from pipeline.core.parameters import slider
from pipeline.core.reading import Cell, Export, Forms, Looks, Ranking, Reading
from pipeline.core.sentences import count_of, list_positions
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import ImageView, Shape, View
from pipeline.games.sudoku.board import SudokuBoard
from pipeline.games.sudoku.rules.alphabets import spell
from pipeline.games.sudoku.rules.units import Box, clashes
from pipeline.games.sudoku.solving.decide import Decision, decide
from pipeline.games.sudoku.solving.solver import Verdict
from pipeline.games.sudoku.stages.cells import Cells
from pipeline.games.sudoku.stages.outline import Outlines
from pipeline.games.sudoku.stages.projections import Layout
from pipeline.games.sudoku.stages.read import Symbols
from pipeline.games.sudoku.stages.solve_views import reading_views
from pipeline.games.sudoku.text.printing import SUFFIXES, save_board
from pipeline.games.sudoku.text.writers import as_grid
from pipeline.vision.source import Source

_SCORES_KEPT = 5
_MOST_HIDDEN = 0.12  # A board with more of its cells outside the picture is a cut-off neighbour.
_SECOND_LOOK = 1.1  # A solved board with a doubt is worth the learned finder, but no other size or turn.
_LEAST_LEGIBLE = 0.6
_USUAL_SIZE = 9  # A smaller table of numbers may well be free of clashes by chance.
_VERDICTS: dict[Verdict, str] = {
    "unique": "Solved.",
    "several": "It has several solutions, so a given may have been missed.",
    "none": "It has no solution, so a symbol may be misread or wrong.",
    "conflict": "Symbols clash",
    "gave_up": "The solver gave up: the search is too large.",
}


@dataclass(frozen=True)
class SolveParams:
    doubt: float = slider(
        0.93, 0.5, 1.0, tuned=False, help="A cell whose probability is under this is flagged for a look."
    )
    plausible: float = slider(
        0.2,
        0.01,
        100.0,
        unit="%",
        tuned=False,
        help="The rules may take a runner-up with at least this share of the best score.",
    )
    most_clashes: float = slider(
        0.4, 0.0, 1.0, tuned=False, help="A grid in which more of the symbols clash is no Sudoku."
    )


def solve(
    symbols: Symbols,
    cells: Cells,
    layout: Layout,
    outlines: Outlines,
    _source: Source,
    corrections: Sequence[Correction],
    params: SolveParams,
) -> Outcome[Reading | None]:
    """Find the most probable reading that has exactly one solution, and solve it with dancing links."""
    corrected = any(c.shape[0] == cells.size and contains(mesh_corners(cells.mesh), c.place) for c in corrections)
    vouched_for = outlines.by_hand or corrected
    if not vouched_for and (objection := _objection(symbols, cells, layout, params.most_clashes)):
        return _refusal(cells, objection if symbols.upright else "its symbols are not upright. Check the turn")
    reading = reading_of(symbols, cells, layout.box, corrections, params)
    if not (vouched_for or "solution" in reading.forms.texts or layout.boxed or cells.size >= _USUAL_SIZE):
        return _refusal(cells, "it has neither box lines nor one solution. Check the size")
    # Unless the lines bear it out, a solution that needed repairs may be a cut-off puzzle forced to another size.
    board, fits = reading.board, layout.boxed and not cells.line_may_be_lost
    proven = "solution" in reading.forms.texts and (fits or not (board.repaired and board.doubtful))
    dubious = not proven and (not fits or cells.hidden.any() or len(board.doubtful) > cells.size)
    return Outcome(replace(reading, ranking=replace(reading.ranking, prominence=0)) if dubious else reading)


def reading_of(
    symbols: Symbols, cells: Cells, box: Box, corrections: Sequence[Correction], params: SolveParams
) -> Reading:
    placed, set_aside = place_corrections(corrections, mesh_cells(cells.mesh), symbols.tokens)
    chances, entry = _corrected(symbols, placed)
    decision = decide(chances, entry, box, params.plausible / 100)
    first, solved = chances.argmax(axis=1), decision.solution is not None
    board = _board(decision, first, symbols, cells, box, params.doubt)

    sound = solved and symbols.upright and not board.doubtful
    nearly_sound = solved and symbols.upright and len(board.doubtful) <= cells.size // 2
    agreement = float(np.log(chances[np.arange(len(first)), decision.values] + 1e-3).mean())
    fit = 10 * agreement - _clash_share(first, box) - 0.3 * cells.line_may_be_lost
    forms = {"puzzle": board.givens} | ({"solution": board.solution} if board.solution else {})
    rivals = {
        divmod(cell, cells.size): tuple(symbols.tokens[value] for value in values)
        for cell, values in enumerate(zip(*decision.solved.solutions, strict=True))
        if len(set(values)) > 1
    }
    return Reading(
        board=board,
        cells=_cells(decision, board, symbols, cells, placed),
        outlines=mesh_cells(cells.mesh),
        status="ok" if sound and not board.mistakes else "check",
        message=_message(board, decision, symbols.upright),
        tokens=symbols.tokens,
        ranking=Ranking(
            merit=3 * solved + sound + symbols.upright + 0.1 * cells.size + fit,
            patience=0 if sound and not cells.line_may_be_lost else _SECOND_LOOK if nearly_sound else np.inf,
            prominence=area(board.corners) * (0.02 if all(decision.givens) else 1 if solved else 0.3),
        ),
        looks=Looks(legend="bold: given   italic: entry   light: solved", box=box, rivals=rivals),
        forms=Forms(
            texts={name: as_grid(rows, box) for name, rows in forms.items()},
            exports=tuple(
                Export(name.capitalize(), SUFFIXES, partial(save_board, rows, board.givens, box))
                for name, rows in forms.items()
            ),
        ),
        set_aside=set_aside,
    )


def _refusal(cells: Cells, reason: str) -> Outcome[Reading | None]:
    size = f"{cells.size}x{cells.size}"
    return Outcome(None, failure=f"The {size} grid is no Sudoku: {reason}, or drag its corners to read it anyway.")


def _corrected(symbols: Symbols, placed: Mapping[Position, Correction]) -> tuple[Floats, Floats]:
    chances, entry = symbols.chances.copy(), np.minimum(symbols.entry, 1 - 1e-9)
    spelling = [token.upper() for token in symbols.tokens]
    for (row, column), correction in placed.items():
        cell = row * len(symbols.alphabet) + column
        if correction.token is not None:
            chances[cell] = np.arange(len(spelling)) == spelling.index(correction.token.upper())
            entry[cell] *= symbols.chances[cell].argmax() > 0  # Typed into a blank, it is a given that was missed.
        if correction.given is not None:
            entry[cell] = not correction.given
    return chances, entry


def _clash_share(values: Floats, box: Box) -> float:
    return len(clashes(values.tolist(), box)) / max(int(np.count_nonzero(values)), 1)


def _objection(symbols: Symbols, cells: Cells, layout: Layout, most_clashes: float) -> str:
    """Why this grid is no Sudoku, if it is not. Without box lines it must look the more like one."""
    values = symbols.chances.argmax(axis=1)
    count, clashing, size = int(np.count_nonzero(values)), _clash_share(values, layout.box), cells.size
    if cells.hidden.mean() > _MOST_HIDDEN:
        return "too much of it lies outside the picture"
    if count < max(size - 1, size * size // (12 if layout.boxed else 5)):
        return f"it holds {count_of(count, 'symbol')}. Lower the cells' least ink"
    if symbols.legible < _LEAST_LEGIBLE:
        return f"only {symbols.legible:.0%} of its symbols are legible. Check the size"
    if clashing > most_clashes * (1 if layout.boxed else 0.5):
        return f"{clashing:.0%} of its symbols clash. Check the size and the box shape"
    return ""


def _board(decision: Decision, first: Floats, symbols: Symbols, cells: Cells, box: Box, doubt: float) -> SudokuBoard:
    def positions(indexes: Sequence[int] | Floats) -> tuple[Position, ...]:
        return tuple(divmod(int(cell), cells.size) for cell in indexes)

    confidence = decision.confidence
    return SudokuBoard(
        cells=spell(decision.values, symbols.alphabet),
        confidence=tuple(map(tuple, cells.as_grid(confidence).round(4).tolist())),
        doubtful=doubts(cells.as_grid(confidence), doubt),
        repaired=positions(np.flatnonzero(first != decision.values)),
        corners=as_quad(mesh_corners(cells.mesh)),
        box=box,
        givens=spell(decision.givens, symbols.alphabet),
        verdict=decision.solved.verdict,
        solution=spell(decision.solution, symbols.alphabet) if decision.solution else None,
        mistakes=positions(decision.mistakes),
    )


def _cells(
    decision: Decision, board: SudokuBoard, symbols: Symbols, cells: Cells, placed: Mapping[Position, Correction]
) -> dict[Position, Cell]:
    ranks = np.argsort(-symbols.chances, axis=1)[:, :_SCORES_KEPT]
    best = np.take_along_axis(symbols.chances, ranks, axis=1).tolist()
    tokens, described = symbols.tokens, {}
    for cell, (value, ranked) in enumerate(zip(decision.values, ranks.tolist(), strict=True)):
        position = divmod(cell, cells.size)
        origin: Literal["read", "repaired", "corrected"] = (
            "corrected" if position in placed else "repaired" if position in board.repaired else "read"
        )
        right = decision.solution[cell] if decision.solution else value
        problem = "clashes with another cell" if cell in decision.solved.clashes else ""
        described[position] = Cell(
            token=tokens[value],
            confidence=board.confidence[position[0]][position[1]],
            scores=tuple((tokens[rank], chance) for rank, chance in zip(ranked, best[cell], strict=True)),
            patch=cells.cleaned.patches[cell],
            origin=origin,
            entry=bool(value) and not decision.givens[cell],
            answer=tokens[right] if right != value else "",
            problem="is a wrong entry" if position in board.mistakes else problem,
        )
    return described


def _message(board: SudokuBoard, decision: Decision, upright: bool) -> str:
    sentences = [_VERDICTS[board.verdict]]
    if clashing := [divmod(cell, len(board.cells)) for cell in decision.solved.clashes]:
        sentences[0] += f" at {list_positions(clashing)}"
    if board.mistakes:
        sentences.append(
            f"{count_of(len(board.mistakes), 'wrong entry', 'wrong entries')}: {list_positions(board.mistakes)}"
        )
    if not upright:
        sentences.append("The symbols do not look upright.")
    return " ".join(sentences) + board.to_check()


def _views(
    reading: Reading | None,
    _read: Symbols,
    cells: Cells,
    _layout: Layout,
    _outlines: Outlines,
    source: Source,
    _: object,
) -> list[View]:
    if reading is None:
        refused = Shape(mesh_corners(cells.mesh)[None], "rejected", closed=True, label="no Sudoku")
        return [ImageView("On the picture", source.image, shapes=(refused,))]
    return reading_views(reading, source)


SOLVE = Stage("solve", ("read", "cells", "projections", "outline", "source", "corrections"), solve, _views, SolveParams)
