"""From a folder of forms to a table with the mouse alone, and naming the groups of a diagram."""

import csv

import cv2
import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication

from inspector.features.teaching.naming import NamingPage
from inspector.state.snapshot import Snapshot
from pipeline.files.labels import read_cases
from resources.forms import answer_sheet, go_diagram
from tests.inspector.mouse import LEFT, button_for, drag, items_of, lay_out, on_canvas
from tests.pipeline.teaching.test_grids import taught

SHEET = answer_sheet()
ANSWERS = [SHEET.answers(seed) for seed in range(3)]
FAINT = (1, *np.argwhere(~ANSWERS[2][1])[4].tolist())  # its grid, row and column


def letters(answers):
    return ["".join(np.array(list("ABCD"))[row]) for block in answers for row in block]


def pages():
    faint = [{}, {}, {FAINT: 0.5}]
    return [Image.fromarray(SHEET.filled(one, faint=more).image) for one, more in zip(ANSWERS, faint, strict=True)]


def until_idle(qtbot, window):
    window.settle()
    qtbot.waitUntil(lambda: not window.jobs.running)
    window.settle()


def begin(qtbot, window):
    qtbot.mouseClick(button_for(window, "teach"), LEFT)
    dialog = window.features.learning.dialog
    lay_out(dialog)
    return dialog


def place_blocks(qtbot, dialog, scale):
    grids = dialog.grids
    for block in SHEET.blocks:
        if grids.drafts:
            qtbot.mouseClick(grids.add, LEFT)
        for row, column in ((0, 0), (0, 3), (9, 0), (9, 3)):
            qtbot.mouseClick(
                grids.canvas.viewport(),
                LEFT,
                pos=on_canvas(grids.canvas, np.multiply(block.middle(row, column), scale)),
            )
        qtbot.waitUntil(lambda: not grids.lane.busy)
    qtbot.mouseClick(dialog.next, LEFT)
    lay_out(dialog)


def click_item(qtbot, cells, row):
    qtbot.mouseClick(cells.viewport(), LEFT, pos=cells.visualItemRect(cells.item(row)).center())
    QApplication.processEvents()


@pytest.mark.parametrize("kind", ["folder", "pdf"])
def test_from_sheets_to_a_table_with_the_mouse(qtbot, open_window, answer_dialogs, tmp_path, kind):
    (folder := tmp_path / "class").mkdir()
    first, *more = pages()
    if kind == "pdf":
        first.save(folder / "all.pdf", save_all=True, append_images=more, resolution=120)
    else:
        for number, page in enumerate([first, *more]):
            page.save(folder / f"{number}.jpg", quality=90)
    window = open_window(folder / "all.pdf" if kind == "pdf" else folder, Snapshot("grid"))
    scale = window.session.subject.image.shape[1] / first.width
    dialog = begin(qtbot, window)
    place_blocks(qtbot, dialog, scale)
    assert [len(group.members) for group in dialog.naming.groups] == [20, 60]
    assert "a picture of this page" in dialog.privacy.text()
    answer_dialogs(tmp_path / "quiz.json")
    qtbot.mouseClick(dialog.learn, LEFT)
    until_idle(qtbot, window)
    assert [letter for trace in window.session.shown.boards for letter in trace.reading.board.chosen] == letters(
        ANSWERS[0]
    )

    lay_out(window)
    qtbot.mouseClick(window.desk.notice.offers.buttons["Next to Check"], LEFT)
    until_idle(qtbot, window)
    shown = window.session.shown
    assert (shown.boards.index(shown.trace), *window.session.selection.cell) == FAINT
    window.session.correct(FAINT[1:], token="X")
    window.use("next_to_check")
    until_idle(qtbot, window)
    assert "That was the last one to check." in window.desk.notice.label.text()
    window.use("previous_page" if kind == "pdf" else "previous_picture")
    assert window.session.shown.trace.status == "ok"

    answer_dialogs(tmp_path / "out.csv")
    items_of(window, "export")["Table of All Sheets…"].trigger()
    until_idle(qtbot, window)
    corrected = [block.copy() for block in ANSWERS[2]]
    corrected[FAINT[0]][FAINT[1:]] = True
    _header, *lines = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [line[2:-1] for line in lines] == [["ok", *letters(one)] for one in (*ANSWERS[:2], corrected)]
    assert [line[1] for line in lines] == list("123" if kind == "pdf" else "111")
    assert (window.desk.notice.label.text(), window.desk.notice.mood) == (
        "Saved 3 sheets to out.csv. None needs a look.",
        "ok",
    )
    window.desk.notice.say("Could not save it.")
    assert window.desk.notice.mood == "check"


def test_a_diagram_takes_a_name_for_each_group(qtbot, open_window, tmp_path):
    page = go_diagram(0, 7, 7)
    Image.fromarray(page.image).save(tmp_path / "go.png")
    window = open_window(tmp_path / "go.png", Snapshot("grid"))
    dialog = begin(qtbot, window)
    grids = dialog.grids
    grids.kinds.setCurrentText("Stones on crossings")
    grids.kinds.activated.emit(grids.kinds.currentIndex())
    qtbot.waitUntil(lambda: bool(grids.drafts))
    corner = grids.drafts[0].dots[0]
    start = on_canvas(grids.canvas, corner)
    drag(qtbot, grids.canvas.viewport(), start, on_canvas(grids.canvas, corner + 4))
    assert 1 < np.abs(grids.drafts[0].dots[0] - corner).max() < 8
    qtbot.mouseClick(dialog.next, LEFT)
    lay_out(dialog)

    naming = dialog.naming
    truth = page.tokens[0].ravel()
    assert len(naming.groups) < 20
    assert not dialog.confirm.isEnabled()
    click_item(qtbot, naming.lists[0], 1)
    naming.menu.actions()[-1].trigger()
    naming.menu.close()
    assert len(naming.groups[1].members) == 1
    for group, box in zip(naming.groups, naming.names, strict=True):
        qtbot.keyClicks(box, {".": "empty", "B": "k", "W": "=white stone"}[truth[group.members[0]]])
    qtbot.mouseClick(dialog.confirm, LEFT)
    [case] = read_cases(tmp_path)
    assert case["boards"][0]["cells"] == [
        row.replace("B", "k").replace("W", "=whitestone") for row in page.labels[0]["cells"]
    ]


def test_a_second_lesson_begins_from_the_reading(qtbot, open_window, tmp_path):
    examples = taught(tmp_path, [go_diagram(0, 7, 7), go_diagram(1, 7, 7)])
    page = go_diagram(3, 7, 7)
    cv2.circle(page.image, page.corners[0].mean(axis=0).astype(int).tolist(), 26, (200, 40, 40), cv2.FILLED)
    window = open_window(page.image, Snapshot("grid", {"read.examples": str(examples)}))
    dialog = begin(qtbot, window)
    qtbot.mouseClick(dialog.next, LEFT)
    expected = page.tokens[0].copy()
    expected[3, 3] = ""
    assert dialog.naming.tokens == expected.ravel().tolist()


def test_a_groups_name_stands_level_with_its_cells_in_a_tall_window(qtbot):
    page = NamingPage()
    qtbot.addWidget(page)
    page.resize(1200, 700)
    page.begin([np.full((2, 3, 32, 32, 3), 200, np.uint8)], are_boxes=True, read=list("X....."))
    page.show()
    lay_out(page)
    assert [name.y() for name in page.names] == [cells.y() for cells in page.lists]
