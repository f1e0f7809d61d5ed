"""Givens are told from entries in whole pictures, however an app or a player sets them apart."""

from dataclasses import replace

import numpy as np
import pytest

import pipeline
from inspector.state.board import BoardState, describe_cell
from models.training.generator.camera import Shot
from models.training.generator.puzzles import make_puzzle
from models.training.generator.scene import plain_scene
from models.training.generator.style import Plates, Style
from pipeline.core.corrections import Correction
from pipeline.core.geometry import mesh_cells
from pipeline.core.search import search
from pipeline.games.sudoku.game import SUDOKU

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


def test_a_symbol_that_may_be_of_either_kind_is_a_concern_until_a_person_says_which():
    entries = {at: PUZZLE.solution[at[0]][at[1]] for at in PUZZLE.blanks[:12]}
    sheet = PUZZLE.sheet(entries)
    scene = plain_scene(sheet, replace(APP, plates=Plates(0.9, reversed_symbols=("3",))))
    reversed_cells = {at for at in np.ndindex(9, 9) if PUZZLE.givens[at[0]][at[1]] == "3"}
    reading = search(SUDOKU, scene.image).main.reading
    board = reading.board
    assert describe_cell(BoardState(reading, {}, {}), min(reversed_cells)).endswith("It could be a given or an entry.")
    assert [(concern.kind, set(concern.cells)) for concern in board.concerns] == [("given_or_entry", reversed_cells)]
    assert (board.solution, set(board.in_doubt), board.doubtful) == (PUZZLE.solution, reversed_cells, ())

    centres = mesh_cells(scene.meshes[0]).mean(axis=2)
    said = [Correction(tuple(centres[at]), (9, 9), given=True) for at in reversed_cells]
    board = search(SUDOKU, scene.image, corrections=said).main.reading.board
    assert (board.concerns, board.givens) == ((), PUZZLE.givens)


@pytest.mark.parametrize("grey", [236, 242])
@pytest.mark.parametrize(("is_right", "status"), [(True, "check"), (False, "ok")], ids=["pencil", "next sheet"])
def test_marks_under_the_least_ink_are_doubtful_if_they_spell_the_solution(grey, is_right, status):
    right = {at: PUZZLE.solution[at[0]][at[1]] for at in PUZZLE.blanks[:6]}
    marks = right if is_right else {at: str(int(token) % 9 + 1) for at, token in right.items()}
    style = replace(APP, entry_ink=(grey,) * 3)
    result = pipeline.read(plain_scene(PUZZLE.sheet(marks), style).image, game="sudoku")
    assert (result.status, set(result.boards[0].doubtful)) == (status, set(marks) if is_right else set())
