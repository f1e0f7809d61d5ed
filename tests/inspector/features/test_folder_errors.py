from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF, Qt

from inspector.state.snapshot import Snapshot
from models.training.generator.puzzles import make_puzzle
from models.training.generator.scene import plain_scene
from pipeline.core.board import label_lines
from tests.folders import write_cases
from tests.inspector.mouse import LEFT, lay_out, pixels_of

PUZZLES = {f"{seed}.png": make_puzzle(seed, (2, 3)) for seed in (3, 4)}


class InThisProcess(ThreadPoolExecutor):
    """Spares the start of a process, which another test of the folder covers."""

    _processes = None


@pytest.fixture
def folder(tmp_path):
    """The label of the second picture lacks its 5s."""
    cases = []
    for name, made in PUZZLES.items():
        Image.fromarray(plain_scene(made.sheet()).image).save(tmp_path / name, compress_level=1)
        cases.append({"file": name, "boards": [{"cells": label_lines(made.givens)}]})
    label = cases[1]["boards"][0]
    label["cells"] = [row.replace("5", ".") for row in label["cells"]]
    write_cases(tmp_path, cases)
    return tmp_path


def test_a_misread_cell_is_found_from_the_folder_and_a_sweep_scores_every_value(
    qtbot, open_window, folder, monkeypatch
):
    monkeypatch.setattr("inspector.jobs.service.process_pool", lambda *_, **__: InThisProcess(1))
    fives = [tuple(position) for position in np.argwhere(np.array(PUZZLES["4.png"].givens) == "5").tolist()]
    window = open_window(folder, Snapshot("sudoku", {"threshold.method": "dark"}))  # a short search
    bar = window.features.folder.bar
    qtbot.waitUntil(lambda: not window.features.folder.lane.busy)
    for outcome, hidden in (("Misread (1)", [True, False]), ("Right (1)", [False, True])):
        bar.outcome.setCurrentText(outcome)
        assert [bar.strip.isRowHidden(row) for row in range(2)] == hidden

    assert bar.tabs.tabText(1) == f"Cells to Check ({len(fives)})"
    bar.tabs.setCurrentIndex(1)
    groups, crops = bar.errors.groups, bar.errors.crops
    assert groups.item(1).text() == f"empty read as 5  ({len(fives)})"
    groups.setCurrentRow(1)
    lay_out(crops)
    second = bar.errors.model.index(1)
    assert not second.data(Qt.ItemDataRole.DecorationRole).isNull()
    qtbot.mouseClick(crops.viewport(), LEFT, pos=crops.visualRect(second).center())
    window.settle()
    assert (window.session.subject.name, window.session.selection.cell) == ("4.png", fives[1])
    assert window.height() == 700  # which fits a screen of 1366x768
    board = window.features.correcting.board
    assert window.features.rescue.banner.label.text().startswith(f"It differs from its label in {len(fives)} cells.")
    assert (window.features.rescue.banner.mood, board.state.labelled) == ("check", dict.fromkeys(fives, "."))
    assert (
        ": 5 (" in window.features.correcting.details.summary.text()
        and "Its label says empty." in window.features.correcting.details.summary.text()
    )
    marked = pixels_of(board)
    window.menus.actions["remove_label"].trigger()
    assert (window.features.rescue.banner.label.text(), board.state.labelled) == ("Solved.", {})
    assert not np.array_equal(pixels_of(board), marked)
    window.menus.actions["undo"].trigger()

    monkeypatch.setattr("inspector.features.tuning.sweep._VALUES", 2)
    window.features.tuning.sweep.sweep("warp.turn")
    window.features.tuning.sweep.tabs.setCurrentIndex(1)
    sweep = window.features.tuning.sweep.of_folder
    qtbot.waitUntil(lambda: not window.jobs.running)
    assert [values.tolist() for values in sweep.plot.right.getData()] == [[0, 90], [1, 0]]
    assert sweep.rows.item(0).text() == "0:  1 of 2 right, 1 silently wrong"
    lay_out(sweep.plot)
    near_zero = sweep.plot.mapFromScene(sweep.plot.getViewBox().mapViewToScene(QPointF(20, 1)))
    qtbot.mouseClick(sweep.plot.viewport(), LEFT, pos=near_zero)
    assert window.session.folder.settings.preset.settings == {"threshold.method": "dark", "warp.turn": 0}
