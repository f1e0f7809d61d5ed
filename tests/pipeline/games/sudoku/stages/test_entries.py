"""Telling entries from givens, on a board whose first 30 cells are givens and whose next 10 are entries."""

import numpy as np
import pytest

from pipeline.games.sudoku.stages.entries import entry_chances
from tests.pipeline.games.sudoku.stages.made_up import cells_of

GIVENS = slice(0, 30)
ENTRIES = slice(30, 40)
FILLED = np.arange(81) < 40
TYPED = np.zeros(81)  # The classifier sees no handwriting.
BLUE = (40, 60, 170)


def taken_for_entries(handwritten, cleaned):
    return np.flatnonzero(FILLED & (entry_chances(handwritten, FILLED, cleaned) > 0.5)).tolist()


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
