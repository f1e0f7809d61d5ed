import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QWheelEvent
from PySide6.QtWidgets import QApplication

import pipeline
from inspector.state.runs import compute
from inspector.ui.drawing import to_qimage
from models.training.generator.puzzles import make_puzzle
from models.training.generator.scene import plain_scene
from pipeline.files.assets import SAMPLE
from pipeline.grid import classifier
from tests.boards import PUZZLE, misprinted, plain
from tests.inspector.mouse import LEFT, click_cell, drag, items_of, lay_out, on_canvas, pixels_of
from tests.pipeline.games.sudoku.test_reading import page_of


def test_every_view_of_every_stage_is_shown(window):
    for stage, views in window.session.shown.views.items():
        window.session.selection.show_stage(stage)
        for index in range(len(views)):
            window.features.stages.pane.tabs.setCurrentIndex(index)
            window.settle()
            assert window.features.stages.pane.view is views[index]
            assert pixels_of(window.features.stages.pane).std() > 10


def test_a_slider_changes_the_threshold_image_throughout_a_drag_and_undoes_in_one_step(window):
    window.session.selection.show_stage("threshold")
    slider = window.features.tuning.settings.controls["threshold.offset"].slider
    seen = [window.features.stages.pane.view.image]
    slider.setSliderDown(True)
    for position in (0, 20, 39):
        slider.setValue(position)
        window.settle()
        assert not np.array_equal(window.features.stages.pane.view.image, seen[-1])
        seen.append(window.features.stages.pane.view.image)
    slider.setSliderDown(False)
    window.settle()
    assert window.session.shown.trace.value("threshold.offset") == 39
    window.menus.actions["undo"].trigger()
    window.settle()
    assert np.array_equal(window.features.stages.pane.view.image, seen[0])
    assert not window.menus.actions["undo"].isEnabled()


def test_the_stage_on_screen_follows_a_drag_before_the_later_stages_have_run(qtbot, window, gate, monkeypatch):
    window.session.selection.show_stage("threshold")
    before = window.features.stages.pane.view.image
    monkeypatch.setattr(classifier, "classify", gate.behind(classifier.classify))
    slider = window.features.tuning.settings.controls["threshold.offset"].slider
    slider.setSliderDown(True)
    slider.setValue(slider.value() + 4)
    qtbot.waitUntil(lambda: not np.array_equal(window.features.stages.pane.view.image, before))
    early = window.features.stages.pane.view.image
    still_running = window.session.busy
    gate.set()
    window.settle()
    assert still_running
    assert np.array_equal(window.features.stages.pane.view.image, early)


def test_a_value_can_be_typed_and_reset(qtbot, window):
    control = window.features.tuning.settings.controls["blur.kernel"]
    control.number.selectAll()
    qtbot.keyClicks(control.number, "9\r")
    window.settle()
    assert window.session.shown.trace.value("blur.kernel") == 9
    qtbot.mouseClick(control.reset, LEFT)
    assert (control.number.value(), window.session.editor.now.settings) == (3, {})


def test_the_wheel_edits_nothing(window):
    control = window.features.tuning.settings.controls["blur.kernel"]
    for widget in (control.slider, control.number, window.features.rescue.overrides.lists["warp.turn"]):
        wheel = QWheelEvent(QPointF(5, 5), QPointF(5, 5), QPoint(), QPoint(0, -120), Qt.MouseButton.NoButton,
                            Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase, False)  # fmt: skip
        QApplication.sendEvent(widget, wheel)
    assert window.session.editor.now.settings == {}


def test_one_keystroke_mends_a_clash_and_undo_restores_it(qtbot, open_window):
    image, (row, column) = misprinted()
    window = open_window(image)
    assert "clashes" in window.session.reading.cells[row, column].problem
    for _ in range(4):
        if window.session.selection.cell != (row, column):
            qtbot.keyClick(window.features.correcting.board, Qt.Key.Key_Tab)
    qtbot.keyClicks(window.features.correcting.board, PUZZLE.givens[row][column])
    window.settle()
    assert window.session.reading.board.solution == PUZZLE.solution
    assert "corrected by you" in window.features.correcting.details.summary.text()
    qtbot.keyClick(window.features.correcting.board, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    window.settle()
    assert window.session.reading.board.verdict == "conflict"


def test_arrows_move_delete_clears_and_two_digits_are_one_step(qtbot, open_window):
    window = open_window(plain_scene(make_puzzle(1, (3, 4), given=0.6).sheet()).image)
    board = window.features.correcting.board
    click_cell(qtbot, board, (1, 1))
    qtbot.keyClick(board, Qt.Key.Key_Right)
    qtbot.keyClicks(board, "12")
    assert [c.token for c in window.session.editor.now.corrections] == ["12"]
    qtbot.keyClick(board, Qt.Key.Key_Delete)
    window.settle()
    assert window.session.reading.cells[1, 2].token == "."
    for _ in range(2):
        window.session.editor.document.undo()
    assert not window.session.editor.document.can_undo


def test_corrections_come_back_with_the_picture_and_an_undo_holds(open_window, picture):
    window = open_window(picture)
    window.session.correct((0, 0), token="7")
    window.session.editor.set("projections.size", 9)
    window.session.correct((8, 8), token="1")
    window.session.editor.document.undo()
    again = open_window(picture.rename(picture.with_name("moved.png"))).session
    assert [position for position, cell in again.reading.cells.items() if cell.origin == "corrected"] == [(0, 0)]
    assert again.editor.now.settings == {"projections.size": 9}


def test_a_correction_follows_its_cell_through_a_turn_and_is_set_aside_at_another_size(window):
    window.session.correct((0, 1), token=".")
    window.menus.actions["turn"].trigger()
    window.settle()
    assert window.session.reading.cells[1, 8].origin == "corrected"
    window.session.editor.set("outline.corners", window.session.reading.board.corners)
    window.session.editor.set("projections.size", 6)
    window.settle()
    assert "Set aside" in window.features.rescue.banner.label.text()
    assert len(window.session.editor.now.corrections) == 1


def test_a_given_can_be_switched_to_an_entry(window):
    position = next(p for p, cell in window.session.reading.cells.items() if cell.token != ".")
    window.session.selection.select(position)
    window.menus.actions["switch_given"].trigger()
    window.settle()
    assert window.session.reading.cells[position].entry
    assert window.session.reading.board.givens[position[0]][position[1]] == "."


def test_dragging_a_corner_places_the_outline(qtbot, window):
    window.session.selection.show_stage("outline")
    canvas = window.features.stages.pane.canvas
    corner = window.features.stages.pane.view.handle.corners[0]
    lay_out(canvas)
    drag(qtbot, canvas.viewport(), on_canvas(canvas, corner), on_canvas(canvas, corner - 20))
    window.settle()
    assert window.session.editor.now.settings["outline.corners"][0] == pytest.approx(corner - 20, abs=3)
    window.session.editor.document.undo()
    assert not window.session.editor.document.can_undo


def test_corners_can_be_typed_too(qtbot, window):
    text = window.features.tuning.settings.controls["outline.corners"].text
    for typed in ("1,2,3", "60,60, 580,60, 580,580, 60,580"):
        text.selectAll()
        qtbot.keyClicks(text, typed + "\r")
    assert "must be the four corners" in window.desk.notice.label.text()
    assert window.session.editor.now.settings["outline.corners"][2] == (580, 580)


def test_dragging_the_plots_line_sets_the_threshold(qtbot, window):
    window.session.selection.show_stage("projections")
    canvas = window.features.stages.pane.projections
    lay_out(canvas)
    start, end = (canvas.mapFromScene(canvas.columns.box.mapViewToScene(QPointF(190, y))) for y in (0.35, 0.8))
    drag(qtbot, canvas.viewport(), start, end)
    window.settle()
    assert window.session.shown.trace.value("projections.threshold") == pytest.approx(0.8, abs=0.02)
    peak = window.features.stages.pane.view.columns.peaks[3]
    in_plot = canvas.columns.box.mapViewToScene(QPointF(peak, 0)).x()
    assert in_plot == pytest.approx(canvas.box.mapViewToScene(QPointF(peak, 0)).x(), abs=2)


def test_a_click_on_any_stage_selects_the_cell_that_is_highlighted_there(qtbot, window):
    for index, stage in enumerate(("source", "threshold", "warp", "read", "solve")):
        window.session.selection.show_stage(stage)
        canvas = window.features.stages.pane.canvas
        position = (index, 7 - index)
        outline = canvas.item.drawing.sheet.outline_of(position, window.session.reading.outlines)
        qtbot.mouseClick(canvas.viewport(), LEFT, pos=on_canvas(canvas, outline.mean(axis=0)))
        assert window.session.selection.cell == position
        assert np.allclose(canvas.item.highlight, outline)
        assert window.features.correcting.details.bars.cell.scores[0][0] == PUZZLE.givens[index][7 - index]


def test_a_click_switches_between_boards(qtbot, open_window):
    other = make_puzzle(7)
    window = open_window(page_of((PUZZLE.sheet(), (40, 40), 60), (other.sheet(), (700, 300), 50)))
    window.session.selection.show_stage("source")
    qtbot.mouseClick(
        window.features.stages.pane.canvas.viewport(),
        LEFT,
        pos=on_canvas(window.features.stages.pane.canvas, (900, 500)),
    )
    window.settle()
    assert window.session.reading.board.cells == other.givens


def test_zoom_survives_a_rerun_and_a_change_of_stage(window):
    window.session.selection.show_stage("source")
    window.features.zoom.magnify(4)
    region = window.features.stages.pane.canvas.box.viewRect()
    window.session.editor.set("blur.kernel", 7)
    window.settle()
    for stage in ("warp", "source"):
        window.session.selection.show_stage(stage)
    assert window.features.stages.pane.canvas.box.viewRect().getRect() == pytest.approx(region.getRect(), abs=1)


def test_a_picture_keeps_its_colour_and_its_way_up_and_the_readout_names_the_pixel(qtbot, open_window):
    letter = np.full((101, 333, 3), 255, np.uint8)
    letter[:, :40] = letter[:20] = letter[45:60, :200] = 200, 0, 0
    window = open_window(letter)
    window.session.selection.show_stage("source")
    canvas = window.features.stages.pane.canvas
    for point, colour in (((300, 10), (200, 0, 0)), ((300, 90), (255, 255, 255)), ((20, 90), (200, 0, 0))):
        place = on_canvas(canvas, point)
        assert tuple(pixels_of(canvas.viewport())[place.y(), place.x()]) == colour
    qtbot.mouseMove(canvas.viewport(), on_canvas(canvas, (300.1, 10.1)))
    qtbot.waitUntil(lambda: window.status.readout.text() == "x 300, y 10    red 200, green 0, blue 0")


def test_thin_lines_survive_being_zoomed_out(open_window):
    mask = np.zeros((4000, 4000, 3), np.uint8)
    mask[:, 101::311] = 255
    window = open_window(mask)
    window.session.selection.show_stage("source")
    canvas = window.features.stages.pane.canvas
    lay_out(window)
    row = pixels_of(canvas.viewport())[canvas.height() // 2, :, 0]
    assert all(row[x - 2 : x + 3].max() > 8 for x in (on_canvas(canvas, (x, 0)).x() for x in range(101, 4000, 311)))


def test_a_failed_stage_leaves_the_earlier_ones_and_says_what_to_try(window):
    window.session.editor.set("outline.least_grid", 1.0)
    window.settle()
    assert list(window.session.shown.views) == ["source", "enhance", "blur", "threshold", "outline"]
    verdict = window.features.rescue.banner.label.text()
    assert verdict == "No board: no outline has a grid inside. You have set Least grid in Outline."
    assert "Place Board" in window.features.rescue.remedies.buttons
    window.use("next_stage")
    assert "failed" in window.features.stages.list.item(5).text()


def test_a_broken_file_keeps_the_open_picture_and_its_name_stays_text(window, tmp_path):
    (tmp_path / "<b>a.jpg").write_text("hello")
    window.features.open_path(tmp_path / "<b>a.jpg")
    window.settle()
    assert window.desk.notice.label.text().startswith("Could not open <b>a.jpg.")
    assert window.desk.notice.label.textFormat() == Qt.TextFormat.PlainText
    assert window.session.reading.board.cells == PUZZLE.givens


def test_paste_drop_and_recent_files(open_window, picture):
    window = open_window()
    QApplication.clipboard().setImage(to_qimage(plain()[:, :637]).copy())
    window.menus.actions["paste"].trigger()
    window.settle()
    assert np.array_equal(window.session.subject.image, plain()[:, :637])
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(picture)])
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier))
    window.settle()
    later = open_window()
    items_of(later, "recent")[str(picture)].trigger()
    later.settle()
    assert later.session.subject.path == picture


def test_copy_and_save(window, answer_dialogs, picture, tmp_path):
    window.menus.actions["copy_puzzle"].trigger()
    assert pipeline.solve(QApplication.clipboard().text()).solution == PUZZLE.solution
    answer_dialogs(tmp_path / "solved.png")
    window.menus.actions["save_solved"].trigger()
    assert pipeline.read(tmp_path / "solved.png").boards[0].cells == PUZZLE.solution
    window.session.selection.show_stage("warp")
    answer_dialogs(tmp_path / "view")
    window.menus.actions["save_view"].trigger()
    assert pipeline.read(tmp_path / "view.png").boards[0].cells == PUZZLE.givens
    answer_dialogs(picture)
    window.menus.actions["save_solved"].trigger()
    assert "not overwritten" in window.desk.notice.label.text()
    assert np.array_equal(Image.open(picture), plain())


def test_the_selection_keeps_its_place_in_the_picture_through_a_turn(window):
    window.session.editor.set("outline.corners", window.session.reading.board.corners)  # Sideways, it may be refused.
    window.settle()
    window.session.selection.select((0, 1))
    window.menus.actions["turn"].trigger()
    window.settle()
    assert window.session.selection.cell == (1, 8)


def test_what_is_said_of_a_cell_adds_up_and_can_be_forgotten(window):
    window.session.selection.select((0, 0))
    window.session.correct((0, 0), token="7")
    window.session.correct((0, 0), given=False)
    (correction,) = window.session.editor.now.corrections
    assert (correction.token, correction.given) == ("7", False)
    window.menus.actions["forget"].trigger()
    assert window.session.editor.now.corrections == ()


def test_a_run_that_ends_after_another_picture_was_opened_is_not_shown(qtbot, window, gate, monkeypatch):
    names = []
    window.session.ran.connect(lambda: names.append(window.session.shown.subject.name))
    monkeypatch.setattr("inspector.session.runner.compute", gate.behind(compute))
    window.session.editor.set("blur.kernel", 7)
    window.session.open_image(plain()[:, :637].copy(), "other")
    qtbot.waitUntil(lambda: window.session.subject.name == "other")
    gate.set()
    window.settle()
    assert names == ["other"]


def test_the_keys_pan_the_picture_and_fit_takes_it_back(qtbot, window):
    window.session.selection.show_stage("source")
    canvas = window.features.stages.pane.canvas
    lay_out(canvas)
    whole = canvas.box.viewRect()
    qtbot.keyClick(canvas, Qt.Key.Key_Right)
    assert canvas.box.viewRect().x() == pytest.approx(whole.x() + whole.width() / 10)
    window.menus.actions["fit"].trigger()
    assert canvas.box.viewRect().getRect() == pytest.approx(whole.getRect())


def test_a_name_without_a_suffix_never_replaces_a_file_unasked(window, answer_dialogs, tmp_path):
    (tmp_path / "kept.png").write_text("mine")
    answer_dialogs(tmp_path / "kept")
    window.menus.actions["save_solved"].trigger()
    assert "Type its whole name" in window.desk.notice.label.text()
    assert (tmp_path / "kept.png").read_text() == "mine"


def test_a_sample_is_neither_confirmed_nor_listed_as_recent(open_window):
    window = open_window(SAMPLE)
    assert not window.menus.actions["confirm"].isEnabled()
    assert not window.menus.actions["recent"].isEnabled()


def test_unseen_cells_are_hatched_visited_by_tab_and_settled_by_typing(qtbot, open_window):
    window = open_window(plain()[122:])
    board = window.features.correcting.board
    assert "The top row is outside the picture" in window.features.rescue.banner.label.text()
    hatched, clear = (board.rect_of(cell).adjusted(3, 3, -3, -3).toRect() for cell in ((0, 3), (2, 1)))
    inked = [(pixels_of(board)[r.top() : r.bottom(), r.left() : r.right()] < 230).mean() for r in (hatched, clear)]
    assert inked[0] > 0.03 > inked[1]
    for token in PUZZLE.givens[0]:
        qtbot.keyClick(board, Qt.Key.Key_Tab)
        qtbot.keyClicks(board, token)
        window.settle()
    assert (window.session.reading.status, window.session.reading.board.cells) == ("ok", PUZZLE.givens)


def test_what_is_typed_into_the_board_before_is_not_saved_with_the_next_picture(qtbot, window, gate, monkeypatch):
    monkeypatch.setattr("inspector.session.runner.compute", gate.behind(compute))
    window.session.open_image(plain()[:, :637].copy(), "next")
    qtbot.waitUntil(lambda: window.session.subject.name == "next")
    click_cell(qtbot, window.features.correcting.board, (0, 0))
    qtbot.keyClicks(window.features.correcting.board, "7")
    gate.set()
    window.settle()
    assert window.session.editor.now.corrections == ()
    assert not window.session.editor.saved.path.exists()
