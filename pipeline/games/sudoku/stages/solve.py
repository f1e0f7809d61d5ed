"""The solve stage: the rules have their say, and the reading is put together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from pipeline.core.arrays import Bools, Floats, Position, true_at
from pipeline.core.board import USUAL_DOUBT
from pipeline.core.concerns import Advice, Concern
from pipeline.core.corrections import Correction
from pipeline.core.geometry import as_quad, clockwise
from pipeline.core.parameters import choice, slider
from pipeline.core.reading import BoardStyle, Export, Forms, Reading
from pipeline.core.search import CLEAR_GRID, OWN_BOARD
from pipeline.core.sentences import join_words
from pipeline.core.stage import Guess, Outcome, Stage
from pipeline.core.views import Deferred, ImageView, LazyViews, ReplayView, Shape, View
from pipeline.games.sudoku.board import SudokuBoard
from pipeline.games.sudoku.rules.candidates import repeats
from pipeline.games.sudoku.rules.fields import placed_cages, region_letters, ruling_of
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import Grid, box_name, spell
from pipeline.games.sudoku.solving.decide import Decision, decide
from pipeline.games.sudoku.solving.player import CLEAR_SYMBOL, LIKELY
from pipeline.games.sudoku.solving.repair import blame, corrections_at_fault
from pipeline.games.sudoku.solving.replay import record_search
from pipeline.games.sudoku.solving.solver import FOR_PICTURE, Budget, solve_grid
from pipeline.games.sudoku.stages.concerns import (
    NOT_UPRIGHT,
    SHAKEN,
    about_the_alphabet,
    about_the_entries,
    about_the_layout,
    about_the_rules,
    clash_plainly,
    objection_to_board,
    objection_to_symbols,
    other_boxes,
    refusal,
)
from pipeline.games.sudoku.stages.own_print import may_be_erased
from pipeline.games.sudoku.stages.read import LAST_BLANKS, SET_THE_TURN, Symbols
from pipeline.games.sudoku.stages.symbol_traits import shape_likeness
from pipeline.games.sudoku.stages.variants.printed import PrintedRules
from pipeline.games.sudoku.text.printing import draw_for_paper, save_board, suffixes_for
from pipeline.games.sudoku.text.writers import as_text
from pipeline.grid.assembly import Answer, assemble, board_of, is_vouched_for
from pipeline.grid.cells import Cells
from pipeline.grid.classifier import seems_filled
from pipeline.grid.outline import PLACE_BOARD, Outlines
from pipeline.grid.scores import CellScores
from pipeline.grid.visibility import Sides
from pipeline.render.overlay import ON_THE_PICTURE, overlay_view
from pipeline.vision.source import Source

_MOST_LABELLED = 24  # More labels than this would hide the picture.

_Details = dict[Position, dict[str, Any]]

_MAY_BE_RIGHT = 0.01  # A player is not blamed for an entry that has this chance of being the solution's symbol.
_FAINT_SYMBOLS = 0.1  # A cell is inked like a symbol if it is darker than this share of them.
_FEWEST_IN_A_PATTERN = 17  # Fewer givens may be symmetric by chance, and so may a board that is mostly full.
_EVEN_CHANCE = 0.5  # the most that such a blank is trusted, or an unclear entry that disagrees with the solution

_PLAIN_GRID = 0.7  # An outline with this grid score is cut right, so if it holds no symbol, none is there.
_LEGIBLE = 0.85  # A partly hidden symbol that is less sure than this is unseen.
_LEGIBLE_ENTRY = 0.7  # No solution rests on an entry, so one that is this sure is only flagged.
_NO_REPAIRS = 1.0  # Only a value as likely as the best is then plausible.
_NEARLY_CERTAIN = 1 - 1e-9  # To `decide`, an entry chance of exactly 1 is a person's word.


def reading_views(reading: Reading, source: Source) -> LazyViews:
    board = reading.board
    assert isinstance(board, SudokuBoard)
    givens = tuple(reading.tokens.index(token) for row in board.givens for token in row)
    overlay = Deferred(ON_THE_PICTURE, lambda _title: _overlay(reading, source, givens))
    is_withheld = board.verdict == "unique" and board.solution is None
    if board.verdict == "conflict" or is_withheld or reading.style.concealed:  # It would give the answer away.
        return LazyViews([overlay])
    record = cache(partial(record_search, givens, board.rules, reading.tokens[1:]))
    return LazyViews([overlay, ReplayView("The solver at work", board.givens, reading.style.ruling, record)])


def _overlay(reading: Reading, source: Source, givens: Grid) -> ImageView:
    board = reading.board
    assert isinstance(board, SudokuBoard)
    overlay = overlay_view(reading, source)
    if reading.style.rivals:
        return _with_rivals(overlay, reading)
    if board.verdict == "none":
        return _with_blame(overlay, reading, givens, board.rules)
    return overlay


def _with_blame(overlay: ImageView, reading: Reading, givens: Grid, rules: Rules) -> ImageView:
    """Marks a set of givens that leave no solution."""
    outlines = overlay.frame.from_source(reading.outlines).reshape(-1, 4, 2)
    shapes = tuple(Shape(outlines[cell][None], "rejected", closed=True) for cell in blame(givens, rules))
    suspects = [f"the {len(shapes)} marked givens"] if shapes else []
    if rules.variants:
        suspects.append("the rules as they were read")
    return replace(overlay, shapes=shapes, legend=f"{join_words(suspects).capitalize()} can't all be right.")


def _with_rivals(overlay: ImageView, reading: Reading) -> ImageView:
    """Marks the cells in which two solutions differ."""
    outlines = overlay.frame.from_source(reading.outlines)
    labelled = len(reading.style.rivals) <= _MOST_LABELLED and not reading.style.concealed
    shapes = []
    for position, tokens in reading.style.rivals.items():
        label = " or ".join(tokens) if labelled else ""
        shapes.append(Shape(outlines[position][None], "added", closed=True, label=label))
    legend = "Two of its solutions differ in the marked cells. If a given was missed, it is probably among them."
    return replace(overlay, shapes=tuple(shapes), legend=legend)


def _board(decision: Decision, symbols: Symbols, cells: Cells, rules: Rules, doubt: float) -> SudokuBoard:
    """The board as it is reported, as yet without its concerns."""
    chances = symbols.by_cell
    is_struck_out = (
        (symbols.altered & ~symbols.unseen).ravel() & np.equal(decision.givens, 0) & (chances.max(axis=1) < 1)
    )
    is_unclear = is_struck_out.copy()
    was_typed = true_at(symbols.corrections, symbols.grid.shape).ravel()
    is_faint = may_be_erased(np.not_equal(decision.values, decision.givens), cells.cleaned.ink) & ~was_typed
    for cell in decision.against_solution:
        assert decision.solution
        is_unclear[cell] |= is_faint[cell] or decision.confidence[cell] < _EVEN_CHANCE
        is_unclear[cell] |= chances[cell].max() < CLEAR_SYMBOL or chances[cell, decision.solution[cell]] > _MAY_BE_RIGHT
    is_unclear |= (
        _last_blanks(decision, cells) | _faintly_right(decision, symbols) | _gap_in_symmetry(decision, symbols)
    ) & ~was_typed
    confidence = np.where(is_unclear, np.minimum(decision.confidence, _EVEN_CHANCE), decision.confidence)
    return board_of(
        SudokuBoard,
        symbols,
        doubt,
        np.array(decision.values),
        confidence,
        box=rules.box,
        variants=rules.variants,
        regions=region_letters(rules),
        cages=placed_cages(rules),
        givens=spell(decision.givens, symbols.alphabet),
        verdict=decision.solved.verdict,
        solution=spell(decision.solution, symbols.alphabet) if decision.solution else None,
        mistakes=_positions((cell for cell in decision.against_solution if not is_unclear[cell]), cells.size),
    )


def _last_blanks(decision: Decision, cells: Cells) -> Bools:
    """On a board that is otherwise full, a blank with a symbol's ink is a symbol misread."""
    is_blank = np.equal(decision.values, 0)
    if not 0 < is_blank.sum() <= LAST_BLANKS:
        return np.zeros_like(is_blank)
    ink = cells.cleaned.ink
    misread: Bools = is_blank & (ink >= np.quantile(ink[~is_blank], _FAINT_SYMBOLS))
    return misread


def _faintly_right(decision: Decision, symbols: Symbols) -> Bools:
    """The blanks whose faint mark is the solution's symbol. What is erased or shows through seldom is."""
    is_marked = np.equal(decision.values, 0) & np.not_equal(symbols.faint, 0)
    is_right: Bools = is_marked & np.equal(symbols.faint, decision.solution or 0)
    if symbols.scores is None or is_right.sum() > is_marked.sum() / 2:
        return is_right
    return is_right & seems_filled(symbols.scores)  # Of the faintest marks, a few are right by chance.


def _gap_in_symmetry(decision: Decision, symbols: Symbols) -> Bools:
    """The one blank that spoils a symmetric pattern of givens. White tape or glare may have taken its symbol."""
    is_given = np.not_equal(decision.givens, 0)
    gaps = is_given[::-1] & ~is_given & ~symbols.unseen.ravel()
    is_pattern = _FEWEST_IN_A_PATTERN <= is_given.sum() <= len(is_given) / 2
    only_gap: Bools = gaps & np.equal(decision.values, 0) & is_pattern & (gaps.sum() == 1)
    return only_gap


def _positions(cells: Iterable[int], size: int) -> tuple[Position, ...]:
    return tuple(divmod(cell, size) for cell in cells)


def _details(board: SudokuBoard, decision: Decision, concerns: Sequence[Concern], tokens: Sequence[str]) -> _Details:
    answers = decision.solution or decision.values
    problems = _problems(board, decision, concerns)
    details = {}
    for cell, value in enumerate(decision.values):
        position = divmod(cell, len(board.cells))
        details[position] = {
            "entry": bool(value) and not decision.givens[cell],
            "answer": tokens[answers[cell]] if answers[cell] != value else "",
            "problem": problems.get(position, ""),
        }
    return details


def _problems(board: SudokuBoard, decision: Decision, concerns: Sequence[Concern]) -> dict[Position, str]:
    """The cells that its concerns say break a rule."""
    repeated = repeats(decision.givens, board.rules) if decision.solved.clashes else ()
    clashing = _positions(repeated, len(board.cells))
    problems = {}
    for concern in concerns:
        for position in concern.cells:
            if concern.kind == "mistake":
                problems[position] = "is a wrong entry"
            elif concern.kind in ("broken_rule", "wrong_correction"):
                problems[position] = "clashes with another cell" if position in clashing else "leaves no solution"
    return problems


def style_of(board: SudokuBoard, decision: Decision, tokens: tuple[str, ...]) -> BoardStyle:
    rivals = {}
    for cell, values in enumerate(zip(*decision.solved.solutions, strict=True)):
        if len(set(values)) > 1:  # The solutions differ here.
            rivals[divmod(cell, len(board.cells))] = tuple(tokens[value] for value in values)
    return BoardStyle(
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


@dataclass(frozen=True)
class SolveParams:
    doubt: float = slider(
        USUAL_DOUBT,
        0.5,
        1.0,
        tuned=False,
        help="A cell whose probability is under this is flagged for a look.",
        seen_in=("On the picture",),
    )
    plausible: float = slider(
        0.2,
        0.01,
        100.0,
        unit="%",
        tuned=False,
        help="The rules may take a runner-up with at least this share of the best score.",
        seen_in=("On the picture",),
    )
    most_clashes: float = slider(
        0.4, 0.0, 1.0, tuned=False, help="A grid in which more of the symbols clash is no Sudoku."
    )
    entries: str = choice(
        "apart",
        ("apart", "givens"),
        help="Whether a player's entries count as givens, or are kept apart.",
    )


def solve(
    symbols: Symbols,
    cells: Cells,
    printed: PrintedRules,
    outlines: Outlines,
    _source: Source,
    corrections: Sequence[Correction],
    params: SolveParams,
) -> Outcome[Reading]:
    """Find the likeliest reading that keeps the rules, and solve it with dancing links."""
    assert outlines.chosen is not None
    unchecked_sides = Sides() if outlines.chosen.counted else symbols.open_sides
    reading = reading_of(symbols, cells, printed, corrections, params, unchecked_sides)
    boxes = other_boxes(symbols, printed, params.most_clashes)
    guesses = [Guess("box", {"projections.box": box_name(box)}) for box in boxes]
    is_refused = reading.status == "not_found"
    is_bare = outlines.chosen.grid_score > _PLAIN_GRID and not symbols.by_cell.argmax(axis=1).any()
    signs = {
        OWN_BOARD: printed.boxed and not is_refused,
        CLEAR_GRID: is_refused and (is_bare or clash_plainly(symbols, printed, params.most_clashes)),
    }
    return Outcome(reading, guesses=guesses, signs=[sign for sign, shows in signs.items() if shows])


def reading_of(
    as_read: Symbols,
    cells: Cells,
    printed: PrintedRules,
    corrections: Sequence[Correction],
    params: SolveParams,
    unchecked_sides: Sides = Sides(),
    budget: Budget = FOR_PICTURE,
) -> Reading:
    """The board may go on beyond its `unchecked_sides`."""

    def rules(scores: CellScores) -> Answer:
        assert isinstance(scores, Symbols)
        symbols = replace(scores, entry=_corrected_entry(as_read, scores.corrections, params))
        objection = objection_to_symbols(symbols, cells, printed, params.most_clashes)
        if objection and not is_vouched_for(symbols, printed.markings):  # It is not worth solving.
            return Answer(concerns=[refusal(cells.size, objection)], advice=[_read_it_anyway(cells)])
        return _answer(symbols, cells, printed, params, unchecked_sides, budget)

    return assemble(as_read, corrections, rules, params.doubt)


def _answer(
    symbols: Symbols, cells: Cells, printed: PrintedRules, params: SolveParams, unchecked_sides: Sides, budget: Budget
) -> Answer:
    rules = printed.rules
    chances = symbols.by_cell
    entry = symbols.entry.ravel()
    givens = tuple(np.where(entry > LIKELY, 0, chances.argmax(axis=1)).tolist())
    typed = [row * cells.size + column for (row, column), made in symbols.corrections.items() if made.token is not None]
    spoiling = corrections_at_fault(givens, typed, rules)
    plausible = _NO_REPAIRS if spoiling else params.plausible / 100
    whole = not symbols.unseen.any()
    decision = decide(chances, entry, rules, plausible, whole, budget, lambda: shape_likeness(cells.cleaned.patches))

    glimpsed = (symbols.covered | symbols.outside) & cells.as_grid(chances.argmax(axis=1) > 0)
    illegible = glimpsed & (
        cells.as_grid(decision.confidence) < np.where(cells.as_grid(entry) > LIKELY, _LEGIBLE_ENTRY, _LEGIBLE)
    )
    if illegible.any():  # The rules could not settle them either.
        symbols = replace(symbols, unseen=symbols.unseen | illegible)
        return _answer(symbols, cells, printed, params, unchecked_sides, budget)

    board = _board(decision, symbols, cells, rules, params.doubt)
    concerns = [
        *printed.concerns,
        *about_the_rules(board, decision, _positions(spoiling, cells.size), params.doubt, printed.complete),
        *about_the_entries(decision, entry, cells.size, params.doubt),
        *about_the_alphabet(board, symbols),
        *about_the_layout(board, printed.boxed, cells.line_may_be_lost, unchecked_sides),
    ]
    advice = []
    if any(concern.kind == "alphabet" for concern in concerns):
        advice.append(Advice("Set the Alphabet", show="read.alphabet"))
    if cells.shaken and not printed.has_sharp_sums:  # A cage's dashes can pass for a streak.
        concerns.append(SHAKEN)
    if not symbols.upright:
        concerns.append(NOT_UPRIGHT)
        advice.append(SET_THE_TURN)
    if objection := objection_to_board(board, printed):
        concerns.append(refusal(cells.size, objection))
    if any(concern.kind in ("layout", "other_game") for concern in concerns) and not cells.grid.by_hand:
        advice.append(_read_it_anyway(cells) if objection or board.solution else PLACE_BOARD)
    if board.verdict == "several" and decision.has_entries and solve_grid(decision.values, rules, budget).solutions:
        advice.append(Advice("Count the Entries as Givens", {"solve.entries": "givens"}))
    return Answer(
        "Solved.",
        board=board,
        concerns=concerns,
        details=_details(board, decision, concerns, symbols.tokens),
        style=style_of(board, decision, symbols.tokens),
        forms=forms_of(board),
        markings=printed.markings,
        advice=advice,
    )


def _read_it_anyway(cells: Cells) -> Advice:
    """To place a board by hand is to vouch for it."""
    corners = as_quad(clockwise(cells.grid.corners))
    return Advice("Read It Anyway", {"outline.corners": corners, "projections.size": cells.size})


def _corrected_entry(as_read: Symbols, placed: Mapping[Position, Correction], params: SolveParams) -> Floats:
    """Each cell's chance of being a player's entry, with what a person said of it."""
    entry = np.minimum(as_read.entry, _NEARLY_CERTAIN if params.entries == "apart" else 0)
    read_as_blank = as_read.seen_chances.argmax(axis=-1) == 0
    for position, correction in placed.items():
        if correction.given is not None:
            entry[position] = 0 if correction.given else 1
        elif correction.token is not None and read_as_blank[position]:
            entry[position] = 0  # Typed into a blank, it is a given that was missed.
    return entry


def _views(reading: Reading, *inputs: Any) -> Sequence[View]:
    *_, source, _corrections = inputs
    if reading.status != "not_found":
        return reading_views(reading, source)
    refused = Shape(reading.outlines.reshape(-1, 4, 2), "rejected", closed=True)
    return [ImageView(ON_THE_PICTURE, source.image, shapes=(refused,), legend="The grid that was taken for no Sudoku.")]


SOLVE = Stage("solve", ("read", "cells", "rules", "outline", "source", "corrections"), solve, _views, SolveParams)
