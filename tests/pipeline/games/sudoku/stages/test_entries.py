"""Telling entries from givens, on a board whose first 30 cells are givens and whose next 10 are entries."""

import numpy as np
import pytest

from pipeline.games.sudoku.stages.entries import beside_covers, by_symmetry, entry_chances
from pipeline.vision.crops import PAPER
from tests.pipeline.games.sudoku.stages.made_up import cells_of

GIVENS = slice(0, 30)
ENTRIES = slice(30, 40)
FILLED = np.arange(81) < 40
TYPED = np.zeros(81)  # The classifier sees no handwriting.
BLUE = (40, 60, 170)


def taken_for_entries(handwritten, cleaned):
    return np.flatnonzero(FILLED & (entry_chances(handwritten, FILLED.astype(int), cleaned) > 0.5)).tolist()


def screenshot():
    cleaned = cells_of().cleaned
    cleaned.patches[FILLED, 8:24, 14:18] = 224
    return cleaned


def photo():
    cleaned = screenshot()
    cleaned.paper_colour[::2] -= 1
    return cleaned


@pytest.mark.parametrize("difference", ["ink", "place"])
def test_neat_handwriting_and_smudged_print_go_with_the_symbols_that_they_resemble(difference):
    cleaned = photo()
    if difference == "ink":
        cleaned.ink_colour[ENTRIES] = BLUE
    else:
        cleaned.patches[ENTRIES] = np.roll(cleaned.patches[ENTRIES], 3, axis=1)
    handwritten = np.full(81, 0.01)
    handwritten[ENTRIES] = 0.99
    handwritten[0] = 0.8
    handwritten[30] = 0.2
    assert taken_for_entries(handwritten, cleaned) == list(range(30, 40))


def test_clear_handwriting_is_an_entry_even_in_the_ink_and_place_of_print():
    cleaned = photo()
    cleaned.ink_colour[31:40] = BLUE
    cleaned.patches[31:40] = np.roll(cleaned.patches[31:40], 3, axis=1)
    handwritten = np.full(81, 0.01)
    handwritten[ENTRIES] = 0.9999
    assert taken_for_entries(handwritten, cleaned) == list(range(30, 40))


@pytest.mark.parametrize(("picture", "expected"), [(screenshot, list(range(30, 40))), (photo, [])])
def test_grey_symbols_are_entries_in_a_screenshot_but_may_be_glare_in_a_photo(picture, expected):
    cleaned = picture()
    cleaned.ink_colour[ENTRIES] = 140
    assert taken_for_entries(TYPED, cleaned) == expected


def test_of_two_common_greys_the_bolder_is_the_givens():
    cleaned = screenshot()
    cleaned.ink_colour[:20] = 140
    assert taken_for_entries(TYPED, cleaned) == list(range(20))


def test_a_colour_that_is_too_rare_for_a_puzzle_is_not_the_givens():
    cleaned = screenshot()
    cleaned.ink_colour[GIVENS] = BLUE
    assert taken_for_entries(TYPED, cleaned) == list(range(30, 40))


def test_print_with_fringes_of_colour_is_all_givens():
    cleaned = photo()
    cleaned.ink_colour[FILLED] = 60
    cleaned.ink_colour[FILLED, 0] += np.linspace(-45, 45, 40)
    assert taken_for_entries(TYPED, cleaned) == []


def test_a_symbol_of_another_shape_than_its_printed_twins_is_an_entry():
    cleaned = photo()
    cleaned.patches[FILLED] = PAPER
    for row in range(8, 24):
        left = 10 + int(abs(row - 15.5))
        cleaned.patches[FILLED, row, left : left + 5] = 224
    cleaned.patches[ENTRIES] = cleaned.patches[ENTRIES, :, ::-1]  # A > has the ink, weight and place of a <.
    handwritten = np.full(81, 0.01)
    handwritten[ENTRIES] = 0.99
    handwritten[30] = 0.2
    symbols = FILLED.astype(int)
    symbols[20:31] = 2
    assert entry_chances(handwritten, symbols, cleaned)[30] > 0.9


def test_a_single_neat_entry_is_told_by_being_unlike_all_the_print():
    cleaned = photo()
    cleaned.ink_colour[30] = 150
    cleaned.patches[30] = np.roll(cleaned.patches[30], (3, 2), axis=(0, 1))
    handwritten = np.full(81, 0.01)
    handwritten[0] = 0.7
    handwritten[30] = 0.2
    assert taken_for_entries(handwritten, cleaned) == [30]


def test_print_in_the_sun_is_not_a_reversed_symbol_on_a_page_in_shadow():
    cleaned = photo()
    cleaned.paper_colour[10:] -= 180
    cleaned.ink_colour[:10] = 60
    assert entry_chances(TYPED, FILLED.astype(int), cleaned)[:10].max() < 0.01


def test_a_symbol_beside_a_cover_is_print_unless_the_board_has_entries():
    filled = np.ones(3, bool)
    touched = np.array([True, False, False])
    assert beside_covers(np.array([0.9, 0, 0]), filled, touched)[0] < 0.5
    assert beside_covers(np.array([0.9, 0.9, 0]), filled, touched)[0] == 0.9


def test_entries_that_are_alike_do_not_vouch_for_each_other_as_print():
    cleaned = photo()
    cleaned.patches[30:33, 4:28, 14:18] = 224  # taller than the print
    handwritten = np.full(81, 0.001)
    handwritten[30:33] = 0.06
    symbols = np.where(np.arange(81) < 30, 1, 0)
    symbols[30:33] = 7
    assert np.flatnonzero((symbols > 0) & (entry_chances(handwritten, symbols, cleaned) > 0.5)).tolist() == [30, 31, 32]


def test_a_given_with_a_stray_mark_beside_it_stays_a_given():
    cleaned = photo()
    cleaned.patches[ENTRIES] = np.roll(cleaned.patches[ENTRIES, :, :], 5, axis=1).swapaxes(1, 2)
    cleaned.patches[0, 24:30, 6:10] = 224
    handwritten = np.full(81, 0.01)
    handwritten[ENTRIES] = 0.99
    handwritten[0] = 0.12
    assert entry_chances(handwritten, FILLED.astype(int), cleaned)[0] < 0.05


@pytest.mark.parametrize(("shift", "expected"), [(0, [0.03, 0.96]), (1, [0.48, 0.48])], ids=["symmetric", "not"])
def test_in_a_symmetric_puzzle_the_cell_opposite_tells_a_given_from_an_entry(shift, expected):
    filled = np.zeros(81, bool)
    filled[0:40:3] = filled[80 - shift : 40 : -3] = filled[1] = True
    chances = np.zeros(81)
    chances[:2] = 0.48
    assert by_symmetry(chances, filled, np.zeros(81, bool))[:2] == pytest.approx(expected, abs=0.01)


def test_the_one_entry_that_looks_handwritten_goes_with_the_typed_ones_of_its_colour():
    cleaned = screenshot()
    cleaned.ink_colour[17:40] = BLUE
    handwritten = np.full(81, 0.01)
    handwritten[30] = 0.7
    assert taken_for_entries(handwritten, cleaned) == list(range(17, 40))
