"""Givens are told from entries in whole pictures, however an app or a player sets them apart."""

from dataclasses import replace

import pytest

import pipeline
from models.training.generator.camera import Shot
from models.training.generator.puzzles import make_puzzle
from models.training.generator.scene import plain_scene
from models.training.generator.style import Plates, Style

PUZZLE = make_puzzle(3)
APP = Style(screen=True, paper=(255, 255, 255))
ONE_INK = replace(APP, entry_ink=APP.ink)
DARK = Style(screen=True, paper=(25, 25, 25), ink=(200, 160, 90), entry_ink=(200, 160, 90), box_ink=(160, 160, 160))
PHOTO = Shot(angle=4, tilt=0.1, shadow=0.3, blur=0.8, noise=3)


def givens_read(style, entry_count, shot=None):
    sheet = PUZZLE.sheet({(row, column): PUZZLE.solution[row][column] for row, column in PUZZLE.blanks[:entry_count]})
    [board] = pipeline.read(plain_scene(sheet, style, shot).image, game="sudoku").boards
    assert board.cells == sheet.cells
    return board.givens


@pytest.mark.parametrize("entry_count", [4, 30])
@pytest.mark.parametrize("style", [ONE_INK, DARK], ids=["light", "dark"])
def test_thin_type_in_the_colour_of_the_givens_is_an_entry(style, entry_count):
    assert givens_read(replace(style, weight=0.055, entry_weight=-0.01), entry_count) == PUZZLE.givens


@pytest.mark.parametrize("side", [0.68, 0.9], ids=["small discs", "large discs"])
@pytest.mark.parametrize("entry_count", [0, 12])
def test_a_given_that_is_highlighted_in_reverse_stays_a_given(side, entry_count):
    style = replace(APP, height=0.4, plates=Plates(side, reversed_symbols=("3",)))
    assert givens_read(style, entry_count) == PUZZLE.givens


def test_where_all_givens_are_reversed_the_other_symbols_are_entries():
    style = replace(ONE_INK, plates=Plates(0.9, reversed_symbols=tuple("123456789")))
    assert givens_read(style, entry_count=20) == PUZZLE.givens


@pytest.mark.parametrize("entry_count", [2, 12])
def test_red_pen_is_an_entry(entry_count):
    assert givens_read(Style(entry_ink=(200, 70, 80)), entry_count, PHOTO) == PUZZLE.givens
