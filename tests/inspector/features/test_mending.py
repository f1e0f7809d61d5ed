"""From a poor picture to its answer: the verdict's cause, Find a Fix, retries, and placing a curled page."""

import numpy as np
import pytest

import pipeline
from inspector.state import runs
from inspector.state.snapshot import Snapshot
from models.training.generator.camera import Shot
from models.training.generator.scene import plain_scene
from pipeline.core.geometry import BEND_NODES, as_quad
from pipeline.files.assets import SAMPLES
from tests.boards import PUZZLE, plain
from tests.inspector.mouse import LEFT, drag, lay_out, on_canvas

RETRIES_OFF = Snapshot("sudoku", {"source.retries": "off"})


def banner(window):
    return window.features.rescue.banner


def test_a_retry_shows_in_its_slider_and_in_why_and_without_retries_find_a_fix_mends_it(
    qtbot, open_window, monkeypatch
):
    window = open_window(SAMPLES / "speckled.jpg")
    panel = window.features.tuning.settings
    assert panel.controls["enhance.median"].number.text() == "auto: 3 px"
    assert panel.groups["enhance"].note.text() == "A retry chose Median."
    why = " ".join(entry.detail for section in window.session.shown.account for entry in section.entries)
    assert 'From the retry "Remove the specks".' in why and "full of specks" in why
    solution = window.session.reading.board.solution
    assert not window.menus.actions["find_fix"].isEnabled()

    window.use("retries")
    assert len(window.session.shown.findings.attempts) <= 3  # one for each game
    assert banner(window).label.text().startswith("The picture is full of specks.")
    assert banner(window).label.text().endswith("Retries are off.")

    monkeypatch.setattr("pipeline.tuning.fixes._MOST_TRIED", 2)
    qtbot.mouseClick(banner(window).offers.buttons["Find a Fix"], LEFT)
    dialog = window.features.rescue.fixes
    qtbot.waitUntil(dialog.isVisible)
    assert dialog.buttons[0].text() == "Reset Retries in Source"
    qtbot.mouseClick(dialog.buttons[0], LEFT)
    window.settle()
    assert (window.session.reading.board.solution, dialog.isVisible()) == (solution, False)
    window.use("undo")
    assert window.session.editor.now.settings == RETRIES_OFF.settings


def test_find_a_fix_says_so_if_nothing_helps(qtbot, open_window, monkeypatch):
    monkeypatch.setattr("pipeline.tuning.fixes._MOST_TRIED", 1)
    window = open_window(np.full((60, 80, 3), 255, np.uint8), RETRIES_OFF)
    qtbot.mouseClick(window.features.rescue.remedies.buttons["Find a Fix"], LEFT)
    qtbot.waitUntil(window.desk.notice.isVisible)
    assert "None of the likely settings" in window.desk.notice.label.text()


def test_a_moved_slider_pins_its_method_in_the_same_step(window):
    window.features.tuning.settings.controls["threshold.offset"].number.setValue(40)
    assert window.session.editor.now.settings == {"threshold.offset": 40, "threshold.method": "dark"}
    window.use("undo")
    assert window.session.editor.now.settings == {}


def test_moving_one_setting_of_a_retry_keeps_its_others(open_window):
    window = open_window(235 + plain() // 30, Snapshot("sudoku"))
    assert window.session.shown.guessed["enhance.stretch"] == "yes"
    window.session.editor.set("enhance.smoothing", 0.3)
    assert window.session.editor.now.settings == {"enhance.stretch": "yes", "enhance.smoothing": 0.3}


def test_a_correction_starts_no_search_and_moves_no_cell(window, monkeypatch):
    before = window.session.shown
    monkeypatch.setattr(runs, "examine", None)
    for position in [at for at, cell in before.reading.cells.items() if cell.token != "."][:12]:
        window.session.correct(position, token=".")
    window.settle()
    assert window.session.reading.board.verdict == "several"
    assert window.session.shown.trace.step("read") is before.trace.step("read")


def test_the_stages_show_before_the_search_ends_but_no_board_does(open_window):
    window = open_window(None, Snapshot("sudoku"))
    session = window.session
    seen = []
    session.ran.connect(lambda: seen.append((session.shown, session.current, banner(window).mood)))
    window.features.open_path(SAMPLES / "speckled.jpg")
    window.settle()
    (first, current, mood), *_ = seen
    assert (first.trace.settings, len(first.views)) == ({}, len(first.trace.game.stages))
    assert (first.reading, current, mood) == (None, None, "busy")
    assert banner(window).mood == "ok"


def test_a_refused_grid_is_shown_and_can_be_read_anyway(qtbot, open_window):

    clashing = type(PUZZLE.sheet())(
        tuple(tuple("." if token == "." else "5" for token in row) for row in PUZZLE.givens), (3, 3)
    )
    window = open_window(plain_scene(clashing).image, RETRIES_OFF)
    window.use("solve")
    assert [shape.tone for shape in window.features.view.shapes] == ["rejected"]
    qtbot.mouseClick(window.features.rescue.remedies.buttons["Read It Anyway"], LEFT)
    window.settle()
    assert window.session.reading.board.cells == clashing.cells


@pytest.fixture(scope="module")
def curled():
    return plain_scene(PUZZLE.sheet(), shot=Shot(angle=3, bend=0.06))


def placing(window):
    window.use("place")
    lay_out(window.features.rescue.dialog)
    return window.features.rescue.dialog.canvas


def test_a_nudged_corner_keeps_the_bend(qtbot, open_window, curled):
    window = open_window(curled.image, Snapshot("sudoku"))
    bend = np.array(window.session.shown.trace.value("outline.bend"))
    assert np.abs(bend).max() > 0.02
    canvas = placing(window)
    corner = canvas.corners.places[0]
    drag(qtbot, canvas.viewport(), on_canvas(canvas, corner), on_canvas(canvas, corner - 8))
    window.settle()
    assert window.session.editor.now.settings["outline.bend"] == pytest.approx(bend, abs=1e-3)
    assert window.session.reading.board.solution == PUZZLE.solution


def test_a_curled_page_is_placed_by_its_small_handles_and_each_drag_is_undone(qtbot, open_window, curled):
    thirds = curled.meshes[0][::3, ::3]
    flat = {"outline.corners": as_quad(thirds[[0, 0, 3, 3], [0, 3, 3, 0]]), "outline.bend": ((0.0, 0.0),) * 16}
    window = open_window(curled.image, RETRIES_OFF.with_settings(flat))
    canvas = placing(window)
    node = max(np.ndindex(BEND_NODES.shape[:2]), key=lambda at: np.hypot(*(canvas.corners.place_of(at) - thirds[at])))
    drag(qtbot, canvas.viewport(), on_canvas(canvas, canvas.corners.place_of(node)), on_canvas(canvas, thirds[node]))
    window.settle()
    frame = window.session.shown.trace.output("outline").chosen.frame
    assert frame.to_source(BEND_NODES)[node] == pytest.approx(thirds[node], abs=2)
    assert window.session.saved.load()[0].settings == window.session.editor.now.settings
    window.use("undo")
    assert window.session.editor.now.settings["outline.bend"] == flat["outline.bend"]


def test_the_settings_from_inspect_give_the_same_reading(curled):
    inspection = pipeline.inspect(curled.image)
    settings = {key: value for stage in inspection.stages.values() for key, value in stage.settings.items()}
    assert pipeline.read(curled.image, settings=settings).boards == inspection.result.boards


def test_a_drag_that_changes_nothing_reads_no_cell_again(window):
    read = window.session.shown.trace.step("read")
    window.session.selection.show_stage("lines")
    window.session.editor.drag_to("lines.ideal", 0.3)
    window.settle()
    assert window.session.shown.trace.value("lines.ideal") == 0.3
    assert window.session.shown.trace.step("read") is read
