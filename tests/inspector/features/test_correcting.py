"""Correcting a board with the mouse alone, and what is said of its cells."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt

from inspector.panels.board.board_state import board_state
from inspector.panels.board.cell_words import describe_cell
from inspector.state.runs import compute
from inspector.state.snapshot import Snapshot
from tests.boards import PUZZLE, misprinted
from tests.inspector.mouse import LEFT, click_cell, pixels_of

GIVEN = next(position for position in np.ndindex(9, 9) if position not in PUZZLE.blanks)


@pytest.fixture
def window(open_window, picture):
    """With the guesses ruled out that a doubtful board would set off, which take long and are not tested here."""
    return open_window(picture, Snapshot("sudoku", {"threshold.method": "dark", "warp.turn": 0}))


def test_the_keypad_mends_a_cell_which_shows_at_once_under_a_busy_sign(qtbot, window, gate, monkeypatch):
    image, (row, column) = misprinted()
    window.session.loader.open_image(image, "misprinted")
    window.settle()
    board, details = window.result.board, window.details
    assert window.result.banner.mood == "check" and window.result.legend.entries[0].words == "breaks a rule"
    size = board.size()

    click_cell(qtbot, board, (row, column))
    assert details.keypad.isVisible() and list(details.bars.patches) == ["picture", "as read"]
    before = pixels_of(board)
    monkeypatch.setattr("inspector.session.runner.compute", gate.behind(compute))
    right = PUZZLE.givens[row][column]
    qtbot.mouseClick(details.keypad.keys[right], LEFT)
    assert window.session.reading.cells[row, column].token != right
    assert f": {right} (corrected by you)" in details.summary.text() and details.keypad.keys[right].isChecked()
    assert not np.array_equal(pixels_of(board), before)
    qtbot.waitUntil(lambda: window.result.banner.mood == "busy")
    assert board.size() == size

    gate.set()
    window.settle()
    assert window.session.reading.board.solution == PUZZLE.solution
    assert window.result.banner.mood == "ok"
    assert [entry.words for entry in window.result.legend.entries] == ["corrected", "a given", "an answer"]
    assert window.result.legend.entries[0].sample.face.text == right


def test_a_score_bar_given_and_entry_forget_and_redo(qtbot, window):
    board, details = window.result.board, window.details

    def cell_after_a_click_on(widget, **where):
        qtbot.mouseClick(widget, LEFT, **where)
        window.settle()
        return window.session.reading.cells[GIVEN]

    click_cell(qtbot, board, GIVEN)
    (first, _), *others = details.bars.scores
    runner_up = next(token for token, _ in others if token != ".")
    on_its_bar = details.bars.rect_of(runner_up).center().toPoint()
    assert cell_after_a_click_on(details.bars, pos=on_its_bar).token == runner_up
    assert details.given.isChecked()
    assert cell_after_a_click_on(details.entry).entry and not details.given.isChecked()
    assert cell_after_a_click_on(details.entry).entry and details.entry.isChecked()
    assert not cell_after_a_click_on(details.given).entry
    assert cell_after_a_click_on(details.forget).token == first

    qtbot.keyClick(board, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert window.session.editor.now.corrections
    qtbot.keyClick(board, Qt.Key.Key_Y, Qt.KeyboardModifier.ControlModifier)
    assert not window.session.editor.now.corrections


def test_enter_accepts_doubtful_cells_one_after_another_and_no_other(qtbot, window):
    board = window.result.board
    click_cell(qtbot, board, GIVEN)
    qtbot.keyClick(board, Qt.Key.Key_Return)
    assert not window.session.editor.now.corrections

    window.session.editor.set("solve.doubt", 1.0)
    window.settle()
    first, second, third, *_ = window.session.reading.board.doubtful
    click_cell(qtbot, board, first)
    qtbot.keyClick(board, Qt.Key.Key_Return)
    qtbot.mouseClick(window.details.accept, LEFT)
    assert window.session.selection.cell == third
    window.settle()
    reading = window.session.reading
    assert {first, second}.isdisjoint(reading.board.doubtful) and reading.board.cells == PUZZLE.givens


def test_a_cell_with_too_little_ink_shows_no_input_and_no_scores(qtbot, window):
    row, column = PUZZLE.blanks[0]
    click_cell(qtbot, window.result.board, (row, column))
    bars = window.details.bars
    assert (list(bars.patches), bars.scores) == (["picture"], ()) and "too little ink" in bars.instead
    assert "%" not in window.details.summary.text() and "input" not in window.pane.trace.patches
    assert window.session.shown.views["read"][0].captions[9 * row + column] == "no ink"

    window.session.editor.set("cells.least_ink", 0.0)
    window.settle()
    assert bars.scores[0][0] == "." and "input" in window.pane.trace.patches


def test_a_sureness_that_differs_from_the_cells_own_score_says_why(window):
    state = board_state(window.session)
    cell = state.reading.cells[GIVEN]
    assert describe_cell(state, GIVEN).endswith("% sure).")
    state.reading.cells[GIVEN] = replace(cell, scores=((cell.token, 0.6), (".", 0.4)), confidence=0.99)
    assert describe_cell(state, GIVEN).endswith("(99.0% sure, given the whole board).")


def test_the_keypad_marks_a_symbol_but_not_an_empty_cell(qtbot, window):
    def marked():
        return [token for token, key in window.details.keypad.keys.items() if key.isChecked()]

    click_cell(qtbot, window.result.board, GIVEN)
    assert marked() == [window.session.reading.cells[GIVEN].token]
    click_cell(qtbot, window.result.board, PUZZLE.blanks[0])
    assert marked() == []
