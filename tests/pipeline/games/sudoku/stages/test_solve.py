"""When the solve stage refuses a grid, and what it makes of corrections."""

from dataclasses import replace

import numpy as np
import pytest

from models.training.generator.puzzles import make_puzzle
from pipeline.core.corrections import Correction
from pipeline.core.runner import run
from pipeline.core.stage import Outcome
from pipeline.games.sudoku.game import SUDOKU
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.stages.read import Symbols
from pipeline.games.sudoku.stages.solve import SolveParams, reading_views, solve
from pipeline.games.sudoku.stages.variants.printed import PrintedRules
from pipeline.vision.source import source
from tests.boards import PUZZLE, plain
from tests.pipeline.games.sudoku.stages.made_up import PITCH, cells_of


@pytest.fixture(scope="module")
def solved():
    """A function that runs the solve stage on made-up symbols."""
    trace = run(SUDOKU, plain(), until="outline")

    def solved(symbols, cells=None, box=(3, 3), boxed=True, by_hand=False, corrections=()):
        printed = PrintedRules(Rules.of_box(box), boxed)
        symbols = replace(symbols, grid=replace(symbols.grid, by_hand=by_hand))
        cells = cells or cells_of(len(symbols.alphabet))
        reading = solve(symbols, cells, printed, trace.output("outline"), None, corrections, SolveParams()).output
        return Outcome(reading, failure=reading.message if reading.status == "not_found" else "")

    return solved


def symbols_of(rows, first=None, **changes):
    """Certain print. With `first`, only that many of the symbols are kept."""
    size = len(rows)
    values = np.array([0 if token == "." else int(token) for row in rows for token in row])
    if first is not None:
        values[np.flatnonzero(values)[first:]] = 0
    alphabet = tuple(str(value) for value in range(1, size + 1))
    cells = cells_of(size)
    hidden = {name: np.zeros((size, size), bool) for name in ("covered", "outside", "unseen")}
    symbols = Symbols.of(cells, (".", *alphabet), np.eye(size + 1)[values], **hidden)
    return replace(symbols, **changes)


def correction_at(row, column, size=9, **said):
    return Correction((PITCH * (column + 0.5), PITCH * (row + 0.5)), (size, size), **said)


def test_a_grid_that_is_mostly_cut_off_is_refused(solved):
    symbols = symbols_of(PUZZLE.givens)
    symbols.outside[:6] = symbols.unseen[:6] = True
    assert "too much of it lies outside" in solved(symbols).failure


def test_a_wrong_correction_is_blamed_and_no_given_is_changed_to_suit_it(solved):
    row, column = PUZZLE.blanks[0]
    other = next(other for other, token in enumerate(PUZZLE.givens[row]) if token != ".")
    symbols = symbols_of(PUZZLE.givens)
    symbols.chances[row, other] = 0.9 * symbols.chances[row, other] + 0.1 * np.eye(10)[0]
    board = solved(symbols, corrections=[correction_at(row, column, token=PUZZLE.givens[row][other])]).output.board
    assert (board.repaired, board.solution) == ((), None)
    assert (board.concerns[0].cells, "what you typed" in board.concerns[0].message) == (((row, column),), True)


def test_an_unclear_entry_is_doubted_and_not_blamed_on_the_player(solved):
    row, column = PUZZLE.blanks[0]
    wrong = int(PUZZLE.solution[row][column]) % 9 + 1
    symbols = symbols_of(PUZZLE.givens)
    symbols.entry[row, column] = 0.999
    symbols.chances[row, column] = np.eye(10)[wrong] * 0.7 + np.eye(10)[wrong % 9 + 1] * 0.3
    board = solved(symbols).output.board
    assert (board.mistakes, board.doubtful) == ((), ((row, column),))


def test_a_lone_entry_that_is_likelier_misread_than_wrong_is_not_blamed(solved):
    row, column = PUZZLE.blanks[0]
    right = int(PUZZLE.solution[row][column])
    symbols = symbols_of(PUZZLE.givens)
    symbols.entry[row, column] = 0.999
    symbols.chances[row, column] = np.eye(10)[right % 9 + 1] * 0.955 + 0.0045
    board = solved(symbols).output.board
    assert (board.cells[row][column], board.mistakes, board.doubtful) == (str(right % 9 + 1), (), ((row, column),))


def test_an_inked_blank_on_a_board_that_is_otherwise_full_is_doubted(solved):
    row, column = PUZZLE.blanks[0]
    symbols = symbols_of(PUZZLE.solution, entry=np.where(np.ravel(PUZZLE.givens) == ".", 0.999, 0))
    symbols.chances[row, column] = np.eye(10)[0] * 0.999 + 0.0001
    cells = cells_of()
    assert solved(symbols, cells).output.board.doubtful == ((row, column),)
    cells.cleaned.ink[9 * row + column] = 0.05
    assert solved(symbols, cells).output.status == "ok"


def test_an_illegible_grid_is_refused(solved):
    assert "only 50% of its symbols are legible" in solved(symbols_of(PUZZLE.givens, legible=0.5)).failure


def test_a_refusal_blames_the_turn_if_the_symbols_are_not_upright(solved):
    assert "not upright" in solved(symbols_of(PUZZLE.givens, legible=0.5, upright=False)).failure


def test_a_grid_without_box_lines_needs_more_symbols(solved):
    assert "it holds 7 symbols" in solved(symbols_of(PUZZLE.givens, first=7)).failure
    assert not solved(symbols_of(PUZZLE.givens, first=12)).failure
    assert "it holds 12 symbols" in solved(symbols_of(PUZZLE.givens, first=12), boxed=False).failure


def test_a_grid_without_box_lines_may_have_fewer_clashes(solved):
    rows = [("1",) * 9, ("2",) * 9, *PUZZLE.solution[2:]]
    assert not solved(symbols_of(rows)).failure
    assert "of its symbols clash" in solved(symbols_of(rows), boxed=False).failure


def test_a_small_table_needs_box_lines_or_one_solution(solved):
    made = make_puzzle(1, (2, 3))
    open_ended = symbols_of(made.solution, first=12)
    assert "neither box lines nor one solution" in solved(open_ended, box=(2, 3), boxed=False).failure
    assert not solved(open_ended, box=(2, 3)).failure
    assert not solved(symbols_of(made.givens), box=(2, 3), boxed=False).failure


def test_a_grid_that_a_person_placed_or_corrected_is_not_refused(solved):
    illegible = symbols_of(PUZZLE.givens, legible=0.5)
    assert not solved(illegible, by_hand=True).failure
    assert not solved(illegible, corrections=[correction_at(0, 0, given=True)]).failure
    assert solved(illegible, corrections=[correction_at(20, 0, given=True)]).failure
    assert solved(illegible, corrections=[correction_at(0, 0, size=6, given=True)]).failure


def test_a_symbol_that_is_typed_into_a_blank_is_a_given(solved):
    row, column = PUZZLE.blanks[0]
    symbols = symbols_of(PUZZLE.givens)
    symbols.entry[row, column] = 0.9
    typed = correction_at(row, column, token=PUZZLE.solution[row][column])
    assert solved(symbols, corrections=[typed]).output.board.givens[row][column] == typed.token


def test_a_puzzle_that_is_surely_all_handwriting_is_still_solved(solved):
    assert solved(symbols_of(PUZZLE.givens, entry=np.ones(81))).output.board.solution == PUZZLE.solution


def test_a_large_grid_needs_more_symbols(solved):
    rows = make_puzzle(1, (4, 4), given=1).solution
    assert "it holds 18 symbols" in solved(symbols_of(rows, first=18), box=(4, 4)).failure


def test_a_nine_by_nine_needs_neither_box_lines_nor_one_solution(solved):
    assert solved(symbols_of(PUZZLE.givens, first=20), boxed=False).output.board.verdict == "several"


def test_the_cells_where_solutions_differ_are_labelled_only_if_they_are_few(solved):
    reading = solved(symbols_of(PUZZLE.givens)).output

    def labels(count):
        rivals = dict.fromkeys(PUZZLE.blanks[:count], ("1", "2"))
        views = reading_views(replace(reading, style=replace(reading.style, rivals=rivals)), source(plain()))
        return {shape.label for shape in views[0].shapes}

    assert (labels(4), labels(30)) == ({"1 or 2"}, {""})


def test_a_glimpsed_symbol_is_seen_only_if_the_rules_can_settle_it(solved):
    row, column = next((row, column) for row, column in np.ndindex(9, 9) if PUZZLE.givens[row][column] != ".")
    given = int(PUZZLE.givens[row][column])

    def board_with(symbols):
        symbols.covered[row, column] = True
        symbols.chances[row, column] = 0.6 * np.eye(10)[given] + 0.4 * np.eye(10)[given % 9 + 1]
        return solved(symbols).output.board

    settled = board_with(symbols_of(PUZZLE.givens))
    assert (settled.cells, settled.unseen) == (PUZZLE.givens, ())
    sparse = symbols_of(PUZZLE.givens, first=12)
    sparse.unseen[8, 8] = True
    unsettled = board_with(sparse)
    assert (unsettled.cells[row][column], unsettled.unseen) == (".", ((row, column), (8, 8)))
