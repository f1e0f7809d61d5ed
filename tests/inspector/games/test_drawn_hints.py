import threading
from dataclasses import replace

import numpy as np
import pytest

from inspector.ui.theme import colour
from pipeline.games.sudoku.play.hints import Entry
from pipeline.games.sudoku.play.state import Play
from pipeline.games.sudoku.play.techniques import next_hint
from tests.boards import PUZZLE
from tests.inspector.mouse import button_for, click_cell, pixels_of

FIVE = 1 << 5


def on_an_empty_board(window, ruled_out):
    """Play, with a hint explained."""
    window.use("play")
    moves = window.features.playing.moves
    empty = (0,) * 81
    moves.history.edit(replace(moves.now, givens=empty, grid=empty, ruled_out=tuple(map(ruled_out, range(81)))))
    window.use("hint", "hint")
    return window.features.playing.page


def marked(board, look):
    return sorted(mark for mark in board.marks if board.marks[mark] == look)


def has_line_in(board, position):
    rect = board.rect_of(position).toRect()
    pixels = pixels_of(board)[rect.top() : rect.bottom(), rect.left() : rect.right()].astype(int)
    return (np.abs(pixels - colour("corrected").getRgb()[:3]).max(axis=-1) < 30).any()


def test_a_hidden_single_rings_the_symbols_that_block_every_other_blank(window):
    window.use("play", "hint")
    board = window.features.playing.page.board
    grid = window.features.playing.moves.now.grid
    hint = board.hint
    assert hint.blockers and not has_line_in(board, divmod(hint.blockers[0].cell, 9))
    window.use("hint")
    assert all(has_line_in(board, divmod(cell, 9)) for cell, _ in hint.blockers)
    blocked = {cell for blocker in hint.blockers for cell in board.blocked_by(blocker)}
    assert blocked == {cell for cell in hint.region if not grid[cell]} - {hint.write.cell}


def test_a_pair_shows_its_candidates_though_nothing_is_pencilled_in(window):
    page = on_an_empty_board(window, lambda cell: 0b1111111000 if cell in (0, 8) else 0)
    assert page.message.text().startswith("Naked pair: ")
    assert marked(page.board, "right") == [(0, 1), (0, 2), (8, 1), (8, 2)]
    assert marked(page.board, "ruled out") == [(cell, value) for cell in range(1, 8) for value in (1, 2)]
    assert page.board.marks[Entry(40, 9)] == "plain"


@pytest.mark.parametrize("theme", ["light_theme", "dark_theme"])
def test_a_chain_is_followed_link_by_link(window, theme):
    window.use(theme)
    places = (0, 6, 36, 43)  # of the 5 in rows 1 and 5
    page = on_an_empty_board(window, lambda cell: FIVE if cell // 9 in (0, 4) and cell not in places else 0)
    board = page.board
    between = (0, 3), (2, 0), (4, 3)

    def drawn():
        """Each arrow bows to one side or the other."""
        return [any(has_line_in(board, (row + down, column)) for down in (0, 1)) for row, column in between]

    assert page.message.text().startswith("Skyscraper: ") and "\n3. In row" in page.message.text()
    assert drawn() == [True] * 3 and marked(board, "ruled out") == [(16, 5), (25, 5), (33, 5), (51, 5)]
    button_for(window, "next_link").click()
    assert "Link 1 of 3. In row" in page.message.text() and sum(drawn()) == 1
    assert [len(marked(board, look)) for look in ("wrong", "right", "ruled out")] == [1, 1, 0]
    window.use("next_link", "next_link")
    assert not window.menus.actions["next_link"].isEnabled() and len(marked(board, "ruled out")) == 4
    window.use("hint")
    assert window.features.playing.moves.now.ruled_out[16] == FIVE
    assert not window.menus.actions["previous_link"].isEnabled() and not any(drawn())


def test_a_revealed_cell_names_no_technique(window, monkeypatch):
    monkeypatch.setattr("pipeline.games.sudoku.play.techniques._LADDER", ())
    window.use("play", "hint", "hint")
    assert window.features.playing.page.message.text().startswith("Row ")


def test_the_window_goes_on_while_a_hint_is_sought_and_a_move_drops_it(qtbot, window, gate, monkeypatch):
    window.use("play")
    playing = window.features.playing
    threads = []

    def hint(play):
        threads.append(threading.current_thread())
        gate.wait()
        return next_hint(play.grid, play.solution, play.ruled_out, play.rules, play.alphabet)

    qtbot.waitUntil(lambda: bool(playing.page.difficulty.text()))
    monkeypatch.setattr(Play, "hint", hint)
    window.menus.actions["hint"].trigger()
    qtbot.waitUntil(lambda: bool(threads))
    assert threads != [threading.main_thread()] and playing.page.message.text().startswith("Looking for")
    click_cell(qtbot, playing.page.board, PUZZLE.blanks[0])
    window.menus.actions["reveal_cell"].trigger()
    gate.set()
    qtbot.waitUntil(lambda: not playing._hinting.unfinished)
    assert playing.page.board.hint is None and playing.page.message.text().endswith("cells to go.")


def test_the_selected_digit_is_lit_in_the_marks_until_another_is_chosen(qtbot, window):
    window.use("play", "fill_marks")
    page = window.features.playing.page
    play = window.features.playing.moves.now

    def marks_of(value):
        return [(cell, value) for cell in range(81) if play.marks[cell] >> value & 1]

    given = next(cell for cell in range(81) if play.givens[cell] and marks_of(play.givens[cell]))
    value = play.givens[given]
    for position in (divmod(given, 9), PUZZLE.blanks[0]):
        click_cell(qtbot, page.board, position)
        assert marked(page.board, "lit") == marks_of(value) and page.keypad.keys[str(value)].isChecked()
    click_cell(qtbot, page.board, divmod(given, 9))
    other = value % 9 + 1
    qtbot.keyClicks(page.board, str(other))
    assert marked(page.board, "lit") == marks_of(other) and window.features.playing.moves.now == play
