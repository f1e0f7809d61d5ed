"""The window takes every text that the command line does, from a file or from the clipboard."""

import cv2
import pytest
from PySide6.QtCore import QMimeData, QUrl
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from inspector.state.snapshot import Snapshot
from inspector.state.store import saved_work
from tests import odd_files as odd
from tests.boards import PUZZLE
from tests.inspector.mouse import items_of

ZEROS = "".join(token for row in PUZZLE.givens for token in row).replace(".", "0")
CELLS = "1\t\t\t\n\t\t2\t\n\t3\t\t\n\t\t\t4\n"


def paste(window, text, *, picture=False, link=False):
    data = QMimeData()
    data.setText(text)
    if picture:
        image = QImage(8, 8, QImage.Format.Format_RGB32)
        image.fill(0)
        data.setImageData(image)
    if link:
        data.setUrls([QUrl(text)])
    QApplication.clipboard().setMimeData(data)
    window.menus.actions["paste"].trigger()
    window.settle()
    QApplication.clipboard().clear()
    return window.session.subject


def test_a_files_content_says_whether_it_is_text(open_window, tmp_path):
    window = open_window()
    files = {
        "a.opensudoku": f'<opensudoku><game data="{ZEROS}"/></opensudoku>'.encode(),
        "solo.sav": b"SAVEFILE:7:Puzzles\nGAME    :4:Solo\nCPARAMS :3:2x2\nDESC    :7:1e2b3e4\n",
        "no suffix": CELLS.encode("utf-16"),
        "picture.txt": odd.encoded("PNG"),
    }
    opened = {}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
        window.features.open_path(tmp_path / name)
        window.settle()
        opened[window.session.subject.name] = window.session.picture is not None
    assert opened == {"a.opensudoku": False, "solo.sav": False, "no suffix": False, "picture.txt": True}


def test_pasted_text_that_holds_a_puzzle_goes_before_a_picture_or_a_link(open_window):
    window = open_window()
    assert paste(window, "A caption", picture=True).name == "Pasted picture"
    small = paste(window, CELLS, picture=True)
    assert (small.name, small.key) == ("the pasted text", "1d91333b7fcbafd4989e6151cba642cc")
    paste(window, f"https://example.org/?bd={ZEROS}", link=True)
    assert window.session.reading.board.solution == PUZZLE.solution
    assert "one candidate" in paste(window, " ".join(["1", *["1234"] * 15])).warning


@pytest.mark.skipif(cv2.__version__.startswith("5.0"), reason="Version 0.1.0 needed the fonts of OpenCV 5.1.")
def test_work_on_a_typed_puzzle_is_found_under_the_name_that_its_drawing_gave_it(open_window):
    work = Snapshot("sudoku")
    saved_work("cf75e59b942b006a3d62860cd2b98c4d-1-4").save(work)  # as version 0.1.0 named it
    window = open_window()
    paste(window, CELLS)
    assert window.session.editor.now == work


@pytest.mark.parametrize(("site", "host"), [("SudokuWiki", "sudokuwiki.org"), ("SudokuPad", "sudokupad.app")])
def test_a_puzzle_is_copied_as_a_link_that_opens_again(window, site, host):
    items_of(window, "copy_as")[f"{site} Link"].trigger()
    link = QApplication.clipboard().text()
    assert QUrl(link.strip()).host().endswith(host)
    assert paste(window, link).name == "the pasted text"
    assert window.session.reading.board.givens == PUZZLE.givens
