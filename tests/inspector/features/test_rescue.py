from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QDialogButtonBox

from inspector.state.runs import compute
from inspector.state.snapshot import Snapshot
from inspector.ui.corners import POWER
from models.training.generator.scene import plain_scene
from pipeline.core.geometry import as_quad
from pipeline.files.assets import SAMPLES
from pipeline.vision.colour import GREY
from resources.forms import answer_sheet
from tests.boards import PUZZLE
from tests.inspector.mouse import LEFT, drag, lay_out, on_canvas, pixels_of
from tests.pipeline.grid.test_own_grid_games import digits, drawn


def offers(window):
    return window.features.rescue.banner.offers.buttons


@pytest.fixture
def move_corners(qtbot, monkeypatch):
    """Drags corners to places, by index. The boards half way are not read, since searching in vain is slow."""

    def move(window, places):
        canvas = window.features.rescue.dialog.canvas
        requests = []
        with monkeypatch.context() as patch:
            patch.setattr(window.session.runner, "run", requests.append)
            for index, place in places.items():
                start = on_canvas(canvas, canvas.corners.places[index])
                drag(qtbot, canvas.viewport(), start, on_canvas(canvas, place))
        if requests:
            window.session.runner.run(requests[-1])
        window.settle()

    return move


def test_a_board_that_was_not_found_is_rescued_with_the_mouse(qtbot, window, move_corners):
    corners = np.array(window.session.reading.board.corners)
    assert not window.features.rescue.no_board.isVisible()
    assert not offers(window)
    pinned = {"outline.least_grid": 1.0, "threshold.method": "dark", "enhance.unshake": "no", "enhance.channel": GREY}
    editor = window.session.editor
    editor.edit(Snapshot("sudoku", pinned))
    window.settle()

    *_, named = window.features.rescue.banner.label.text().partition("You have set ")
    assert named == "Channel in Enhance, Unshake in Enhance, Method in Threshold and Least grid in Outline."
    assert not offers(window)  # No setting is advised that has not been tried.
    qtbot.mouseClick(window.features.rescue.remedies.buttons["See Where It Failed: Outline"], LEFT)
    assert window.features.stages.pane.view.title == "Candidates"

    qtbot.mouseClick(window.features.rescue.remedies.buttons["Place Board"], LEFT)
    dialog = window.features.rescue.dialog
    lay_out(dialog)
    move_corners(window, dict(enumerate(corners)))
    assert dialog.banner.mood == "ok"
    qtbot.mouseClick(dialog.finish, LEFT)
    assert not dialog.isVisible()
    assert window.session.reading.board.solution == PUZZLE.solution
    assert not window.features.rescue.no_board.isVisible()


def test_a_dot_stays_where_it_is_dropped_while_the_outline_is_dented(qtbot, window, move_corners):
    corners = np.array(window.session.reading.board.corners)
    middle = corners.mean(axis=0)
    window.session.editor.edit(Snapshot("sudoku", {"outline.corners": as_quad(middle + (corners - middle) / 3)}))
    window.settle()
    window.menus.actions["place"].trigger()
    dialog = window.features.rescue.dialog
    lay_out(dialog)
    move_corners(window, {0: corners[0], 1: corners[1]})
    move_corners(window, {3: middle + (corners[1] - middle) / 4})
    assert dialog.canvas.corners.places[3] == pytest.approx(middle + (corners[1] - middle) / 4, abs=3)
    assert "dented" in dialog.banner.label.text() and not dialog.finish.isEnabled()
    move_corners(window, {2: corners[2], 3: corners[3]})
    assert dialog.banner.mood == "ok" and dialog.finish.isEnabled()


def test_a_late_stages_failure_first_says_that_there_is_no_board_and_one_remedy_stands_out(window):
    window.session.editor.edit(Snapshot("sudoku", {"read.model": "missing.onnx"}))
    window.settle()
    assert window.features.rescue.banner.label.text().startswith("No board was read. ")
    assert [text for text, each in window.features.rescue.remedies.buttons.items() if each.font().bold()] == [
        "Find a Fix"
    ]


def test_a_layout_in_doubt_leads_to_place_board_where_the_lists_mend_it(qtbot, window):
    window.session.editor.edit(Snapshot("sudoku", {"projections.size": 10}))
    window.settle()
    qtbot.mouseClick(offers(window)["Place Board"], LEFT)
    dialog = window.features.rescue.dialog
    assert len(dialog.canvas.corners.grid.lines) == 18
    sizes = dialog.overrides.lists["projections.size"]
    sizes.activated.emit(sizes.findData(9))
    window.settle()
    assert (len(dialog.canvas.corners.grid.lines), dialog.banner.mood, offers(window)) == (16, "ok", {})


def test_the_grid_and_the_magnifier_follow_a_corner_before_any_run_and_cancel_puts_it_back(
    qtbot, window, gate, monkeypatch
):
    window.menus.actions["place"].trigger()
    dialog = window.features.rescue.dialog
    canvas = dialog.canvas
    lay_out(dialog)
    monkeypatch.setattr("inspector.session.runner.compute", gate.behind(compute))
    top_left, top_right, *_ = canvas.corners.places
    target = top_left + np.array([6, 6])
    qtbot.mouseMove(canvas.viewport(), on_canvas(canvas, top_left))
    qtbot.mousePress(canvas.viewport(), LEFT, pos=on_canvas(canvas, top_left))
    for place in (top_left + 30, target):
        qtbot.mouseMove(canvas.viewport(), on_canvas(canvas, place))

    lines = canvas.corners.grid.lines
    assert len(lines) == 16
    assert lines[8, 0] == pytest.approx(target + (top_right - target) / 9, abs=2.5)
    pixels = pixels_of(canvas.viewport()).copy()
    to_the_border = on_canvas(canvas, top_left) - on_canvas(canvas, canvas.corners.places[0])
    lens = canvas.corners.magnifier.middle.toPoint()
    border = lens + POWER * to_the_border
    around_the_border = pixels[border.y() - POWER : border.y() + POWER, border.x() - POWER : border.x() + POWER]
    assert around_the_border.min() < 100
    assert pixels[lens.y(), lens.x()].min() > 200

    qtbot.mouseRelease(canvas.viewport(), LEFT, pos=on_canvas(canvas, target))
    assert not canvas.corners.magnifier.isVisible()
    assert "outline.corners" in window.session.editor.now.settings
    qtbot.mouseClick(dialog.answers.button(QDialogButtonBox.StandardButton.Cancel), LEFT)
    assert window.session.editor.now.settings == {}


def test_a_minesweeper_is_placed_too_and_can_be_found_again(qtbot, open_window, move_corners):
    window = open_window()
    window.session.open_file(SAMPLES / "minesweeper.png", lambda _: Snapshot("minesweeper"))
    window.settle()
    rows, columns = window.session.reading.shape
    outlines = window.session.reading.outlines
    window.menus.actions["place"].trigger()
    dialog = window.features.rescue.dialog
    lay_out(dialog)
    assert dialog.games.currentText() == "Minesweeper"
    move_corners(window, {1: outlines[0, -2, 1], 2: outlines[-1, -2, 2]})
    assert window.session.reading.shape == (rows, columns - 1)
    assert len(dialog.canvas.corners.grid.lines) == (rows - 1) + (columns - 2)
    qtbot.mouseClick(dialog.automatic, LEFT)
    window.settle()
    assert window.session.reading.shape == (rows, columns)


def test_the_empty_panel_offers_the_other_games_and_a_game_without_corners_is_not_placed(qtbot, open_window):
    window = open_window(np.full((60, 80, 3), 255, np.uint8))
    qtbot.mouseClick(window.features.rescue.remedies.buttons["Read It as Beacon"], LEFT)
    window.settle()
    assert "Place Board" not in window.features.rescue.remedies.buttons
    assert not window.menus.actions["place"].isEnabled()
    qtbot.mouseClick(offers(window)["Show Water"], LEFT)
    assert window.features.stages.pane.eyedropper.isVisible()


def test_where_the_print_alone_has_several_solutions_the_entries_can_be_counted(qtbot, open_window):
    givens = np.array(PUZZLE.givens)
    entries = {position: givens[position] for position in np.ndindex(2, 9) if givens[position] != "."}
    givens[:2] = "."
    sheet = replace(PUZZLE, givens=tuple(map(tuple, givens.tolist()))).sheet(entries)
    window = open_window(plain_scene(sheet).image, Snapshot("sudoku", {"threshold.method": "dark"}))
    assert window.session.reading.board.solution is None
    qtbot.mouseClick(offers(window)["Count the Entries as Givens"], LEFT)
    window.settle()
    assert (window.session.reading.board.solution, offers(window)) == (PUZZLE.solution, {})


def test_a_grid_of_no_game_is_read_from_the_banner(qtbot, open_window):
    window = open_window(drawn(digits(6, 8)))
    qtbot.mouseClick(offers(window)["Read It as a 6x8 Grid"], LEFT)
    window.settle()
    assert (window.session.reading.board.cells, offers(window)) == (digits(6, 8), {})


def test_a_form_that_is_in_doubt_untaught_leads_to_teaching(qtbot, open_window):
    sheet = answer_sheet()
    window = open_window(sheet.filled(sheet.answers(0)).image, Snapshot("grid"))
    assert window.session.reading.board.doubtful
    qtbot.mouseClick(offers(window)["Teach It as a Form or Diagram"], LEFT)
    assert window.features.learning.dialog.isVisible()


def test_a_typing_mistake_is_not_blamed_on_the_boards_place(window):
    window.session.correct(
        PUZZLE.blanks[0], token=next(token for token in PUZZLE.givens[PUZZLE.blanks[0][0]] if token != ".")
    )
    window.settle()
    assert "what you typed" in window.features.rescue.banner.label.text()
    assert not offers(window)
