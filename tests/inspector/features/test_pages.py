"""Several boards and pages: choosing among them, and printing and exporting them."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtPrintSupport import QPrintDialog

import pipeline
from inspector.state.board import verdict_of
from inspector.state.snapshot import Snapshot
from models.training.generator.puzzles import make_puzzle
from pipeline.files.pictures import count_pages, load_picture
from tests.boards import PUZZLE
from tests.inspector.mouse import LEFT, button_for, items_of, lay_out
from tests.inspector.questions import answer
from tests.pipeline.games.sudoku.test_reading import page_of

PUZZLES = [make_puzzle(seed, (2, 3)) for seed in (3, 4, 5, 6)]
SHORT_SEARCH = Snapshot("sudoku", {"threshold.method": "dark", "enhance.unshake": "no"})
# In reading order. The second stands a little higher than the first, and the third is the largest.
THREE = page_of(
    (PUZZLES[0].sheet(), (60, 60), 52), (PUZZLES[1].sheet(), (700, 40), 52), (PUZZLES[2].sheet(), (60, 480), 55)
)


@pytest.fixture
def book(tmp_path):
    """Three boards, a page without any, and one more."""
    pages = [THREE, page_of(), page_of((PUZZLES[3].sheet(), (300, 200), 70))]
    first, *others = map(Image.fromarray, pages)
    first.save(tmp_path / "book.pdf", save_all=True, append_images=others, quality=95)
    return tmp_path / "book.pdf"


@pytest.fixture
def printed(tmp_path, monkeypatch):
    """The file that the print dialog chooses."""
    path = tmp_path / "out.pdf"
    monkeypatch.setenv("CUPS_SERVER", str(tmp_path / "none"))  # No real printer is to be found.
    monkeypatch.setattr(QPrintDialog, "exec", lambda dialog: not dialog.printer().setOutputFileName(str(path)))
    return path


def finish(qtbot, window):
    qtbot.waitUntil(lambda: not window.jobs.running)


def board_on(path, page):
    return pipeline.read(load_picture(path, page).pixels, game="sudoku").boards[0].cells


@pytest.mark.parametrize("turns", [0, 1])
def test_boards_are_numbered_in_reading_order_and_chosen_without_a_new_search(qtbot, open_window, turns):
    window = open_window(np.rot90(THREE, turns).copy(), SHORT_SEARCH)
    session, tabs = window.session, window.features.pages.boards
    findings = session.shown.findings
    assert [trace.reading.board.cells for trace in session.shown.boards] == [made.givens for made in PUZZLES[:3]]
    assert window.features.rescue.banner.label.text() == "Board 1 of 3: Solved."

    lay_out(window)
    qtbot.mouseClick(tabs, LEFT, pos=tabs.tabRect(2).center())
    window.settle()
    assert (session.reading.board.cells, session.shown.findings) == (PUZZLES[2].givens, findings)
    window.use("next_board")
    assert (session.reading.board.cells, tabs.currentIndex()) == (PUZZLES[0].givens, 0)

    unread = tuple(trace.reading.board.corners for trace in findings.traces)
    shown = replace(session.shown, findings=replace(findings, unread=unread))
    assert verdict_of(shown).count("not read") == 1


def test_pages_are_turned_from_the_strip_and_all_are_printed_with_their_corrections(qtbot, open_window, book, printed):
    window = open_window(book, SHORT_SEARCH)
    strip = window.features.pages
    assert (strip.page.text(), button_for(window, "previous_page").isEnabled()) == ("Page 1 of 3", False)
    strip.page.setValue(3)
    window.settle()
    assert (window.session.reading.board.cells, strip.boards.isVisible()) == (PUZZLES[3].givens, False)
    window.session.correct(
        PUZZLES[3].blanks[0],
        token=next(token for token in PUZZLES[3].givens[PUZZLES[3].blanks[0][0]] if token != "."),
        given=True,
    )
    for _ in range(2):
        button_for(window, "previous_page").click()
        window.settle()
    assert window.session.subject.page == 1

    window.use("print")
    answer(window, "All 3 Pages")
    finish(qtbot, window)
    assert [board_on(printed, page) for page in (1, 3)] == [PUZZLES[0].solution, PUZZLES[2].solution]
    assert count_pages(printed) == 4
    words = window.desk.notice.label.text()
    assert "page 2 of 3 (no board)" in words and "page 3 of 3 (needs a look)" in words


def test_all_boards_are_exported_and_a_hidden_solution_is_not_printed(
    qtbot, open_window, answer_dialogs, tmp_path, printed
):
    def export(name):
        answer_dialogs(tmp_path / name)
        items_of(window, "export")["Solution…"].trigger()
        answer(window, "All 3 Boards")
        finish(qtbot, window)

    window = open_window(THREE, SHORT_SEARCH)
    export("all.pdf")
    assert (count_pages(tmp_path / "all.pdf"), board_on(tmp_path / "all.pdf", 2)) == (3, PUZZLES[1].solution)
    export("all.txt")
    assert pipeline.solve((tmp_path / "all 3.txt").read_text()).solution == PUZZLES[2].solution
    (tmp_path / "all 1.txt").write_text("mine")
    export("all.txt")
    assert "all 1.txt exists" in window.desk.notice.label.text() and (tmp_path / "all 1.txt").read_text() == "mine"

    window.use("greet_hidden", "print")
    answer(window, "All 3 Boards")
    finish(qtbot, window)
    assert board_on(printed, 2) == PUZZLES[1].givens


def test_printing_to_a_full_disk_says_so_and_keeps_the_old_file(qtbot, window, printed):
    resource = pytest.importorskip("resource")
    printed.write_text("the old one")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        window.use("print")
        finish(qtbot, window)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert window.desk.notice.label.text().startswith("Could not print") and not window.status.remark.text()
    assert printed.read_text() == "the old one"

    window.desk.notice.offers.buttons["Retry"].click()
    finish(qtbot, window)
    assert board_on(printed, 1) == PUZZLE.solution
