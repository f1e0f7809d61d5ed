"""The game `grid`, untaught."""

import cv2
import numpy as np
import pytest

import pipeline
from pipeline.games.any_grid.game import offer_grid
from tests.drawn_grids import KINDS, drawn_grid
from tests.pipeline.grid.test_own_grid_games import digits, drawn

BLANK = [["."] * 5] * 4


def read(picture, **settings):
    return pipeline.read(picture, game="grid", settings={f"read.{name}": value for name, value in settings.items()})


def middle(row, column):
    return 88 + 56 * column, 88 + 56 * row


def crossed(picture, row, column, level=0):
    x, y = middle(row, column)
    for slope in (1, -1):
        cv2.line(picture, (x - 15, y - 15 * slope), (x + 15, y + 15 * slope), (level,) * 3, 3, cv2.LINE_AA)
    return picture


def test_it_reads_a_grid_that_auto_leaves_alone():
    picture = drawn(digits(6, 8))
    assert read(picture).boards[0].cells == digits(6, 8)
    assert pipeline.read(picture).status == "not_found"


@pytest.mark.parametrize("photo", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_of_grid_is_read(kind, photo):
    picture, cells = drawn_grid(kind, int(photo), photo)
    assert read(picture).boards[0].cells == cells


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_the_symbols_stand_it_upright(turns):
    picture, cells = drawn_grid("word_search", 0)
    assert read(np.rot90(picture, turns).copy()).boards[0].cells == cells


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_noughts_and_ones_stand_it_upright(turns):
    picture, cells = drawn_grid("binary", 1)
    assert read(np.rot90(picture, turns).copy()).boards[0].cells == cells


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_symbols_that_lie_turned_are_doubtful_if_they_are_too_few_to_turn_it(turns):
    cells = [list(row) for row in BLANK]
    cells[0][1] = cells[2][2] = "4"
    picture = np.rot90(drawn(cells), turns).copy()
    result = read(picture)
    assert (result.status, len(result.boards[0].doubtful)) == ("check", 2)
    turned = pipeline.read(picture, game="grid", settings={"grid.turn": 90 * turns})
    assert (turned.status, turned.boards[0].cells) == ("ok", tuple(map(tuple, cells)))


def test_a_grid_that_the_picture_cuts_along_a_line_is_a_concern_unless_it_was_cropped_to_it():
    picture = drawn(digits(6, 8))
    top, cut = 60, 60 + 4 * 56
    assert "the picture ends at its bottom" in read(picture[: cut + 1]).message
    cropped = read(picture[top - 1 : cut + 1])
    assert (cropped.status, cropped.boards[0].cells) == ("ok", digits(6, 8)[:4])


def test_the_grain_of_black_cells_is_no_writing():
    picture, cells = drawn_grid("nonogram", 109, photo=True)
    assert read(picture).boards[0].cells == cells


def test_crosses_turn_no_table():
    picture, cells = drawn_grid("crosses", 21, photo=True)
    assert read(picture).boards[0].cells == cells


def test_a_faint_cross_is_doubtful_beside_clear_ones():
    picture = crossed(crossed(crossed(drawn(BLANK), 0, 1), 1, 3), 2, 2, level=185)
    board = read(picture).boards[0]
    assert np.argwhere(np.equal(board.cells, "X")).tolist() == [[0, 1], [1, 3], [2, 2]]
    assert board.doubtful == ((2, 2),)
    assert read(picture, faint=0.1).status == "ok"


@pytest.mark.parametrize(("level", "token", "status"), [(0, "#", "ok"), (185, ".", "check"), (235, ".", "ok")])
def test_a_cell_is_filled_doubtful_or_only_tinted_by_its_shade(level, token, status):
    picture = drawn(BLANK)
    picture[118:171, 118:171] = level
    result = read(picture)
    assert (result.boards[0].cells[1][1], result.status) == (token, status)


def test_symbols_on_a_few_black_cells_make_no_dark_theme():
    picture = drawn(BLANK)
    for place in range(4):
        cv2.rectangle(picture, (60 + 56 * place, 60 + 56 * place, 56, 56), (0, 0, 0), -1)
    for place in range(3):
        crossed(picture, place, place, level=255)
    assert read(picture).boards[0].cells[2:] == (tuple("..X.."), tuple("...#."))


def test_a_blot_is_a_filled_cell():
    picture = cv2.circle(drawn(BLANK), middle(2, 1), 14, (30, 30, 90), -1, cv2.LINE_AA)
    result = read(picture)
    assert (np.argwhere(np.equal(result.boards[0].cells, "#")).tolist(), result.status) == ([[2, 1]], "ok")


def test_noughts_are_letters_beside_crosses_unless_the_alphabet_is_set():
    picture = crossed(drawn([list("0.0"), list("..0"), list("...")]), 1, 1)
    assert read(picture).boards[0].cells[1] == (".", "X", "O")
    assert read(picture, alphabet="numbers").boards[0].cells[1] == (".", "X", "0")
    assert read(picture, alphabet="marks").boards[0].cells[1] == (".", "X", "X")


def test_a_letter_among_numbers_is_doubtful():
    cells = [list(row) for row in digits(5, 5)]
    cells[2][2] = "."
    x, y = middle(2, 2)
    board = read(cv2.putText(drawn(cells), "K", (x - 11, y + 13), 0, 1.3, (0, 0, 0), 2)).boards[0]
    assert (board.cells[2][2], board.doubtful) == ("K", ((2, 2),))


def test_a_grid_is_offered_by_its_size_and_text_is_not():
    picture = drawn(digits(8, 6))
    assert (offer_grid(picture).title, offer_grid(picture).game) == ("Read It as an 8x6 Grid", "grid")
    page, _ = drawn_grid("binary", 0)
    assert offer_grid(page[:, -180:].copy()) is None
