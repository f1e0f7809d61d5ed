import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import pipeline
from models.training.generator.puzzles import make_puzzle
from models.training.generator.scene import plain_scene
from models.training.generator.style import Style
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import spell
from pipeline.games.sudoku.text.writers import WRITERS
from tests.boards import PUZZLE
from tests.inspector.mouse import button_for, click_cell, items_of

(ROW, COLUMN), OTHER = PUZZLE.blanks[:2]
CELL = 9 * ROW + COLUMN


def paste(window, rows, box=(3, 3)):
    QApplication.clipboard().setText(WRITERS["txt"](rows, Rules.of_box(box)))
    window.menus.actions["paste"].trigger()
    window.settle()


def test_a_read_puzzle_is_played_to_the_end_with_hints_alone(qtbot, window):
    window.menus.actions["play"].trigger()
    page = window.features.playing.page
    for press in range(3 * len(PUZZLE.blanks)):
        qtbot.keyClick(page.board, Qt.Key.Key_I, Qt.KeyboardModifier.ControlModifier)
        window.settle()
        if press == 0:
            assert page.message.text().startswith("Look at")
        if press == 1:
            assert "can go only at" in page.message.text()
    assert "Finished" in page.message.text()
    assert spell(window.features.playing.moves.now.grid, window.features.playing.moves.now.alphabet) == PUZZLE.solution


def test_entries_marks_check_reveal_and_undo(qtbot, window):
    actions = window.menus.actions
    playing = window.features.playing
    board = window.features.playing.page.board
    actions["play"].trigger()
    click_cell(qtbot, board, (ROW, COLUMN))
    qtbot.keyClicks(board, next(token for token in PUZZLE.givens[ROW] if token != "."))
    assert CELL in board.wrong
    actions["warn"].trigger()
    assert not board.wrong
    actions["check"].trigger()
    assert board.wrong == (CELL,)
    actions["reveal_cell"].trigger()
    assert playing.moves.now.grid[CELL] == playing.moves.now.solution[CELL]
    for _ in range(2):
        actions["undo"].trigger()
    actions["pencil"].trigger()
    qtbot.mouseClick(playing.page.keypad.keys["4"], Qt.MouseButton.LeftButton)
    assert (playing.moves.now.grid[CELL], playing.moves.now.marks[CELL]) == (0, 1 << 4)
    actions["reveal_all"].trigger()
    assert playing.moves.now.finished


def test_two_digit_marks_at_a_large_size(qtbot, window):
    made = make_puzzle(1, (4, 4), given=0.6)
    paste(window, made.givens, made.box)
    for name in ("play", "pencil"):
        window.menus.actions[name].trigger()
    click_cell(qtbot, window.features.playing.page.board, made.blanks[0])
    qtbot.keyClicks(window.features.playing.page.board, "12")
    assert set(window.features.playing.moves.now.marks) == {0, 1 << 12}


def test_what_was_written_is_carried_over_and_progress_survives_a_crash(qtbot, open_window):
    window = open_window(plain_scene(PUZZLE.sheet({OTHER: PUZZLE.solution[OTHER[0]][OTHER[1]]}), Style()).image)
    window.menus.actions["play"].trigger()
    play = window.features.playing.moves.now
    assert [divmod(cell, 9) for cell in range(81) if play.grid[cell] != play.givens[cell]] == [OTHER]
    click_cell(qtbot, window.features.playing.page.board, (ROW, COLUMN))
    qtbot.keyClicks(window.features.playing.page.board, "5")
    after_the_crash = open_window()
    after_the_crash.menus.actions["resume_game"].trigger()
    assert after_the_crash.features.playing.moves.now == window.features.playing.moves.now != play


def test_by_a_setting_the_solution_is_never_shown(open_window, picture):
    open_window().menus.actions["greet_play"].trigger()
    window = open_window(picture)
    assert window.features.playing.page.board.isVisible()
    window.menus.actions["inspect"].trigger()
    window.settle()
    assert not any(cell.answer for cell in window.session.reading.cells.values())
    (overlay,) = window.session.shown.views["solve"]
    assert pipeline.read(overlay.image).boards[0].cells == PUZZLE.givens
    assert not any(window.menus.actions[name].isEnabled() for name in ("copy_solution", "save_solved", "report"))
    assert list(items_of(window, "export")) == ["Puzzle…"]


def test_the_search_can_be_stepped_scrubbed_and_played(qtbot, window):
    window.session.selection.show_stage("solve")
    window.features.stages.pane.tabs.setCurrentIndex(1)
    replay = window.features.stages.pane.replay
    replay.step.click()
    assert len(replay.board.placed) == 1 and "needs" in replay.sentence.text()
    replay.slider.setValue(replay.slider.maximum() - 1)
    replay.play.click()
    qtbot.waitUntil(lambda: "One solution" in replay.sentence.text() and not replay.play.isChecked())


def test_several_solutions_show_where_they_differ_and_none_shows_the_givens_to_blame(window):
    paste(window, tuple(tuple("." if token in "12" else token for token in row) for row in PUZZLE.solution))
    rivals = window.session.reading.style.rivals
    assert len(window.session.shown.views["solve"][0].shapes) == len(rivals) >= 4
    assert all(sorted(tokens) == ["1", "2"] for tokens in rivals.values())
    paste(window, (tuple("123456..."), tuple("......7.."), *[tuple("." * 9)] * 7))
    assert "The 7 marked givens" in window.session.shown.views["solve"][0].legend


def test_typing_into_a_blank_board(qtbot, window):
    made = make_puzzle(2, (2, 2))
    sizes = items_of(window, "blank")  # Older versions of PySide drop a menu with the last reference to its action.
    sizes["4x4"].menu().actions()[0].trigger()
    window.settle()
    for row, tokens in enumerate(made.givens):
        for column, token in enumerate(tokens):
            click_cell(qtbot, window.features.correcting.board, (row, column))
            qtbot.keyClicks(window.features.correcting.board, token)
    window.settle()
    assert window.session.reading.board.solution == made.solution


@pytest.mark.parametrize("suffix", ["pdf", "png", "csv", "sdk"])
def test_an_exported_puzzle_or_solution_opens_again(window, answer_dialogs, tmp_path, suffix):
    for index, rows in enumerate((PUZZLE.givens, PUZZLE.solution)):
        answer_dialogs(tmp_path / f"{index}.{suffix}")
        list(items_of(window, "export").values())[index].trigger()
        window.features.open_path(tmp_path / f"{index}.{suffix}")
        window.settle()
        assert (window.session.subject.name, window.session.reading.board.cells) == (f"{index}.{suffix}", rows)


def test_play_is_offered_before_the_solution_and_the_time_is_kept_with_the_game(qtbot, open_window, monkeypatch):
    now = [0]
    monkeypatch.setattr("inspector.games.sudoku.play_page.monotonic", lambda: now[0])
    window = open_window()
    actions, bar, page = window.menus.actions, window.features.playing.hidden, window.features.playing.page
    actions["greet_hidden"].trigger()

    def shows_answers():
        window.settle()
        return any(cell.answer for cell in window.session.reading.cells.values())

    paste(window, make_puzzle(2, (2, 2)).givens, (2, 2))
    qtbot.waitUntil(lambda: bar.label.text().startswith("Difficulty: easy."))
    assert not shows_answers()
    bar.offers.buttons["Show the Solution"].click()
    assert shows_answers() and not bar.isVisible()
    paste(window, make_puzzle(3, (2, 2)).givens, (2, 2))
    assert not shows_answers()

    window.use("play")
    qtbot.waitUntil(lambda: page.difficulty.text() == "Easy")
    now[0] += 65
    actions["break"].trigger()
    now[0] += 500
    assert (page.clock.text(), page.board.isVisible(), bar.isVisible()) == ("1:05", False, False)
    actions["break"].trigger()
    now[0] += 5
    actions["inspect"].trigger()
    now[0] += 500
    actions["resume_game"].trigger()
    now[0] += 1
    actions["reveal_all"].trigger()
    now[0] += 500
    assert page.clock.seconds == 71


def test_a_game_is_left_by_the_switch_and_undo_is_then_the_pictures_again(window):
    window.session.correct(OTHER, token=".")
    window.settle()
    window.use("play", "fill_marks")
    button_for(window, "solve").click()
    assert window.features.correcting.picture.isVisible() and not window.menus.actions["play"].isChecked()
    window.use("undo", "play")
    assert not window.session.editor.now.corrections and any(window.features.playing.moves.now.marks)
