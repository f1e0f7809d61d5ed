"""The account of a reading, in the window, the report and the terminal."""

import json
from html import escape

import numpy as np
from PIL import Image

from inspector.cli import main
from pipeline.files.assets import SAMPLES
from pipeline.games.sudoku.stages import read
from tests.boards import PUZZLE, plain
from tests.inspector.mouse import LEFT

SIDEWAYS = np.rot90(plain()).copy()


def click(qtbot, window, heading):
    why = window.features.why.list
    item = why.item(next(index for index, row in enumerate(why.rows) if row.entry.heading.startswith(heading)))
    text = item.text()
    why.scrollToItem(item)
    qtbot.mouseClick(why.viewport(), LEFT, pos=why.visualItemRect(item).center())
    window.settle()
    return text


def test_a_sideways_board_is_explained_and_its_attempts_can_be_seen_and_pinned(qtbot, open_window):
    window = open_window(SIDEWAYS)
    session = window.session
    result = session.shown
    window.menus.actions["why"].trigger()
    assert result.ms > result.trace.ms
    assert f"{result.ms:.0f} ms in {len(result.findings.attempts)} attempts" in window.status.time.text()

    in_short = click(qtbot, window, "Turn in Warp")
    assert in_short == "Turn in Warp: 90°\nWithout it, in attempt 1: The symbols are not upright."
    assert window.features.stages.pane.view.title == "Turn and mirror"

    assert "not upright" in click(qtbot, window, "Attempt 1: the first look")
    assert (
        window.features.why.notice.isVisible() and "Failed at the read stage" in window.features.why.notice.label.text()
    )
    assert (session.reading, session.shown.trace.value("warp.turn")) == (None, 0)
    click(qtbot, window, "Turn and mirror")
    assert window.frame.tabs.currentWidget() is window.features.why.tab
    assert window.features.stages.pane.view.rows[0].texts == ("90°", "no", "0.0")

    assert "voted for this pose" in click(qtbot, window, "Attempt 2: Turn in Warp set to 90")
    assert session.shown.trace is result.trace and not window.features.why.notice.isVisible()
    assert not session.editor.document.can_undo

    click(qtbot, window, "Attempt 1")
    window.menus.actions["pin_attempt"].trigger()
    window.settle()
    assert session.editor.now.settings["warp.turn"] == 0 and not session.shown.visiting

    qtbot.mouseClick(window.features.stages.pane.table.pins[0], LEFT)
    window.settle()
    assert session.editor.now.settings["warp.turn"] == 90
    assert session.reading.board.solution == PUZZLE.solution
    assert window.features.stages.pane.table.pins[0].text() == "Unpin"


def test_a_repair_has_the_same_account_everywhere(qtbot, open_window, picture, answer_dialogs, monkeypatch, capsys):
    one, other = [column for column, token in enumerate(PUZZLE.givens[0]) if token != "."][:2]
    as_classified = read.beside_its_kind

    def misreading(*arguments):
        chances = as_classified(*arguments)
        chances[one] = 1e-9
        chances[one, [int(PUZZLE.givens[0][one]), int(PUZZLE.givens[0][other])]] = 0.3, 0.7
        return chances

    monkeypatch.setattr(read, "beside_its_kind", misreading)
    window = open_window(picture)
    window.menus.actions["why"].trigger()
    heading, cause = click(qtbot, window, f"Row 1, col {one + 1}").splitlines()
    assert f"{PUZZLE.givens[0][one]} (30.0%) in place of {PUZZLE.givens[0][other]} (70.0%)" in heading
    assert "in row 1" in cause and f"col {other + 1}" in cause
    window.frame.tabs.setCurrentWidget(window.features.correcting.details)
    assert window.session.selection.cell == (0, one) and cause in window.features.correcting.details.summary.text()

    answer_dialogs(picture.with_suffix(".html"))
    window.menus.actions["report"].trigger()
    report = picture.with_suffix(".html").read_text()
    main(["read", str(picture), "--explain"])
    explained = " ".join(capsys.readouterr().out.split())
    for words in (heading, cause, "Attempt 1: the first look", "Box shape: 3x3", "Its lines stand out"):
        assert escape(words) in report and words in explained


def test_with_json_the_explanation_goes_to_standard_error(tmp_path, capsys):
    Image.new("L", (80, 60), 255).save(tmp_path / "blank.png")
    main(["read", str(tmp_path / "blank.png"), str(tmp_path / "none.png"), "--explain", "--json"])
    printed = capsys.readouterr()
    assert [json.loads(line)["status"] for line in printed.out.splitlines()] == ["not_found", "error"]
    assert "Sudoku, attempt 1" in printed.err and "Minesweeper, attempt 1" in printed.err


def test_why_leads_from_the_solve_view_to_its_tab(window):
    window.menus.actions["solve"].trigger()
    window.menus.actions["why"].trigger()
    assert window.features.why.list.isVisible()


def test_the_attempts_of_the_game_that_was_found_come_first(open_window):
    window = open_window(SAMPLES / "beacon-patrol.jpg")
    window.use("why")
    games = [row.entry.attempt.game for row in window.features.why.list.rows if row.entry.attempt]
    assert games[0] == "beacon" and "sudoku" in games


def fail(*_):
    raise KeyError("other")


def test_a_reading_that_cannot_be_explained_is_shown_all_the_same(window, monkeypatch):
    monkeypatch.setattr("inspector.state.runs.account_of", fail)
    window.session.open_image(plain()[:, :637].copy(), "next")
    window.settle()
    assert (window.session.shown.subject.name, window.features.rescue.banner.label.text()) == ("next", "Solved.")
    window.use("why")
    assert "KeyError: 'other'" in window.features.why.list.item(1).text()


def test_a_run_that_crashes_ends_the_wait_and_shows_its_own_picture(qtbot, window, monkeypatch):
    monkeypatch.setattr("inspector.state.runs.examine", fail)
    with qtbot.captureExceptions() as raised:
        window.session.open_image(plain()[:, :637].copy(), "next")
        window.settle()
    assert [kind for kind, *_ in raised] == [KeyError]
    assert (window.session.shown.subject.name, window.features.rescue.banner.mood) == ("next", "failed")
    assert "KeyError: 'other'" in window.features.rescue.banner.label.text()
    assert not window.menus.actions["place"].isEnabled()
