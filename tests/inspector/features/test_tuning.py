import json
from html.parser import HTMLParser

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox, QScrollBar

import pipeline
from pipeline.core.board import label_rows
from pipeline.core.views import TableView
from tests.boards import PUZZLE, plain
from tests.folders import labelled_folder, write_cases
from tests.inspector.mouse import LEFT, on_canvas, pixels_of


def test_the_strip_marks_where_the_picture_still_reads(qtbot, window, monkeypatch):
    with monkeypatch.context() as for_this_once:
        for_this_once.setattr("inspector.features.tuning.settings.QUIET_MS", 0)
        window.session.selection.show_stage("cells")
    strip = window.features.tuning.settings.controls["cells.least_ink"].strip
    qtbot.waitUntil(lambda: bool(strip.marks) and None not in strip.marks.values())
    assert (strip.marks[0], strip.marks[0.5], strip.marks[1]) == ("reads", "reads", "fails")
    window.session.editor.set("cells.least_ink", 0.2)
    window.settle()
    assert strip.marks and not window.features.tuning.settings.controls["cells.margin"].strip.marks


def test_a_sweep_shows_a_series_and_a_click_takes_one(qtbot, window):
    window.features.tuning.settings.controls["blur.kernel"].sweep.click()
    qtbot.waitUntil(lambda: not window.jobs.running)
    tiles = window.features.tuning.sweep.tiles
    assert not any(tiles.item(row).icon().isNull() for row in range(tiles.count()))
    qtbot.mouseClick(tiles.viewport(), LEFT, pos=tiles.visualItemRect(tiles.item(7)).center())
    assert window.session.editor.now.settings == {"blur.kernel": 21}


def test_compare_wipes_between_two_runs_and_names_what_changed(window):
    window.session.selection.show_stage("solve")
    window.menus.actions["compare"].trigger()
    window.session.correct(PUZZLE.blanks[0], token=PUZZLE.solution[PUZZLE.blanks[0][0]][PUZZLE.blanks[0][1]])
    window.settle()
    assert "first differ at solve. 1 cell changed" in window.features.stages.pane.comparison.text()
    window.session.selection.show_stage("blur")
    window.session.editor.set("blur.kernel", 21)
    window.settle()
    assert "first differ at blur" in window.features.stages.pane.comparison.text()
    canvas = window.features.stages.pane.canvas
    darkest = []
    for wipe in (600, 40):
        canvas.wipe.setValue(wipe)
        corner = on_canvas(canvas, (150, 150))
        far = on_canvas(canvas, (450, 450))
        darkest.append(pixels_of(canvas.viewport())[corner.y() : far.y(), corner.x() : far.x()].min())
    assert darkest[0] + 30 < darkest[1]


def test_a_cell_is_traced_from_the_photo_to_the_models_input(window):
    window.use("trace")
    window.session.selection.select((0, 0))
    patches = window.features.stages.pane.strip.trace.patches
    assert list(patches) == [
        "source",
        "enhance",
        "blur",
        "threshold",
        "outline",
        "warp",
        "lines",
        "projections",
        "cells",
        "visibility",
        "read",
        "rules",
        "input",
    ]
    assert np.corrcoef(patches["source"][..., 1].ravel(), patches["warp"].ravel())[0, 1] > 0.95
    assert np.array_equal(patches["input"], window.session.reading.cells[0, 0].patch)


def test_a_folder_is_read_confirmed_and_tests_every_change(qtbot, open_window, tmp_path):
    path = tmp_path / "set"
    cases = labelled_folder(path)
    write_cases(path, [cases[1] | {"licence": "ours", "boards": [cases[1]["boards"][0] | {"marks": []}]}])
    (path / "10.png").write_text("broken")
    window = open_window(path)
    folder = window.features.folder
    actions = window.menus.actions

    def finish():
        window.settle()
        qtbot.waitUntil(lambda: not folder.lane.busy)

    finish()
    assert [entry.state for entry in folder.bar.model.entries] == ["○ ok", "✓ confirmed", "○ ok", "✗ error"]
    assert folder.bar.summary.text() == "1 needs a look. 1 of 4 confirmed, 1 of those read right."
    folder.bar.outcome.setCurrentText("Need a look (1)")
    assert [folder.bar.strip.isRowHidden(row) for row in range(4)] == [True, True, True, False]
    folder.bar.outcome.setCurrentIndex(0)
    for name in ("0.png", "1.png"):
        assert window.session.subject.name == name
        actions["confirm"].trigger()  # It goes on to the next.
        finish()
    assert window.session.subject.name == "2.png"
    kept, added = map(json.loads, (path / "truth.jsonl").read_text().splitlines())
    assert (added, kept["licence"], kept["boards"][0]["marks"]) == (cases[0], "ours", [])

    window.session.editor.set("cells.least_ink", 1.0)
    qtbot.waitUntil(lambda: folder.bar.change.text() == "mended 0, broke 2")
    folder.bar.change.click()
    window.settle()
    assert (window.session.subject.name, window.session.editor.now.settings) == ("0.png", {"cells.least_ink": 1.0})
    actions["reset_settings"].trigger()
    qtbot.waitUntil(lambda: folder.bar.change.text() == "mended 2, broke 0")


def test_a_folder_of_2000_can_be_cancelled(open_window, picture):
    for index in range(1999):
        picture.with_name(f"{index}.png").hardlink_to(picture)
    folder = open_window(picture.parent).features.folder
    folder.bar.cancel.click()
    assert (folder.bar.model.rowCount(), folder.lane.busy, folder.bar.cancel.text()) == (
        2000,
        False,
        "Resume",
    )


def test_auto_tune_is_one_undo_step(qtbot, window):
    window.session.editor.set("cells.least_ink", 1.0)
    window.settle()
    assert window.session.reading is None or window.session.reading.status == "check"
    window.menus.actions["tune_picture"].trigger()
    qtbot.waitUntil(lambda: not window.jobs.running)
    window.settle()
    assert window.session.reading.board.cells == PUZZLE.givens
    assert "Least ink in Cells 1.0 →" in window.desk.notice.label.text()
    assert 0.2 < window.session.editor.now.settings["cells.least_ink"] < 0.7  # the middle of what works
    window.session.editor.document.undo()
    assert window.session.editor.now.settings == {"cells.least_ink": 1.0}


def test_a_preset_gives_the_library_exactly_the_windows_result(window, answer_dialogs, picture, tmp_path):
    for key, value in {"cells.margin": 0.2, "threshold.method": "learned"}.items():
        window.session.editor.set(key, value)
    window.settle()
    answer_dialogs(tmp_path / "preset.json")
    window.menus.actions["save_preset"].trigger()
    assert pipeline.read(picture, preset=tmp_path / "preset.json").boards[0] == window.session.reading.board
    assert pipeline.read(picture).boards[0] != window.session.reading.board
    for action in ("reset_settings", "load_preset"):
        window.menus.actions[action].trigger()
    assert window.session.editor.now.settings["cells.margin"] == pytest.approx(0.2)


def test_the_report_is_self_contained_and_a_name_stays_text(window, answer_dialogs, tmp_path):
    window.session.open_image(plain(), "<script>alert(1)</script>.jpg")
    window.settle()
    answer_dialogs(tmp_path / "report.html")
    window.menus.actions["report"].trigger()
    tags = []
    texts = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    parser.feed((tmp_path / "report.html").read_text())
    sources = [attributes["src"] for _, attributes in tags if "src" in attributes]
    views = [view for stage_views in window.session.shown.views.values() for view in stage_views]
    tables = [view for view in views if isinstance(view, TableView)]
    assert len(sources) == len(views) - len(tables)
    assert all(table.title in " ".join(texts) for table in tables)
    assert all(source.startswith("data:image/") for source in sources) and "script" not in dict(tags)
    assert {"<script>alert(1)</script>.jpg", "threshold.offset", "onnxruntime", "row 9, col 9"} <= set(texts)


def test_every_control_has_an_accessible_name_and_no_shortcut_is_taken_twice(qtbot, window):
    qtbot.waitUntil(lambda: "solve.doubt" in window.features.tuning.settings.sliders())  # They are made stage by stage.
    editors = [
        w
        for kind in (QAbstractSlider, QAbstractSpinBox, QComboBox, QAbstractItemView)
        for w in window.findChildren(kind)
    ]
    ours = [w for w in editors if not isinstance(w, QScrollBar) and w.window().windowType() != Qt.WindowType.Popup]
    assert len(ours) > 40 and [w for w in ours if not w.accessibleName()] == []
    keys = [key.toString() for action in window.menus.actions.values() for key in action.shortcuts()]
    assert len(keys) == len(set(keys))


def test_confirm_waits_for_a_correction_that_is_not_on_screen_yet(qtbot, window, picture):
    row, column = PUZZLE.blanks[0]
    window.session.correct((row, column), token=PUZZLE.solution[row][column])
    window.menus.actions["confirm"].trigger()
    qtbot.waitUntil(lambda: window.session.labels.case_of(picture) is not None)
    cells = label_rows(window.session.labels.case_of(picture)["boards"][0]["cells"])
    assert cells[row][column] == PUZZLE.solution[row][column]
