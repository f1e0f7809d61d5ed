"""A mark is judged beside the board's own symbols."""

import cv2
import numpy as np
import pytest

import pipeline
from models.training.generator.puzzles import make_puzzle
from models.training.generator.scene import plain_scene
from pipeline.core.geometry import mesh_cells
from pipeline.games.sudoku.stages.entries import entry_chances
from pipeline.games.sudoku.stages.own_print import beside_its_kind, stray_things, written_twice
from pipeline.vision.crops import clean
from tests.boards import PUZZLE

PRINT = "123456789" * 3
MARK = len(PRINT)  # the cell that is judged
NO_ENTRIES = np.zeros(81)


def board_with(text, scale=0.8, level=20):
    """Sure print, and one mark in the same type."""
    crops = np.full((81, 32, 32, 3), 220, np.uint8)
    for cell, written in enumerate([*PRINT, text]):
        size, ink = (scale, level) if cell == MARK else (0.8, 20)
        (width, height), _ = cv2.getTextSize(written, cv2.FONT_HERSHEY_SIMPLEX, size, 1)
        origin = 16 - width // 2, 16 + height // 2 - 2
        cv2.putText(crops[cell], written, origin, cv2.FONT_HERSHEY_SIMPLEX, size, (ink,) * 3, 1, cv2.LINE_AA)
    return clean(crops)


def chances_with(mark):
    chances = np.eye(10)[[*map(int, PRINT), *[0] * (81 - MARK)]] + 1e-6
    chances[MARK] = 1e-6
    chances[MARK, list(mark)] = list(mark.values())
    return chances


def judged(mark, cleaned):
    return beside_its_kind(chances_with(mark), NO_ENTRIES, NO_ENTRIES, cleaned)[MARK]


def test_a_small_digit_is_a_note_however_sure_the_classifier_is():
    assert judged({5: 1}, board_with("5"))[5] > 0.99
    assert judged({5: 1}, board_with("5", scale=0.35))[0] > 0.99


def test_a_symbol_is_what_its_twins_are():
    assert judged({1: 0.6, 7: 0.4}, board_with("7"))[7] > 0.9


def test_a_faint_mark_that_is_no_one_symbol_is_a_smudge():
    anything = {0: 0.3} | dict.fromkeys(range(1, 8), 0.1)
    assert judged(anything, board_with("%", level=190))[0] > 0.8
    assert judged(anything, board_with("%"))[0] < 0.5


@pytest.mark.parametrize(("scale", "expected"), [(0.72, [MARK]), (0.35, [])])
def test_two_digits_as_tall_as_the_print_are_an_entry_written_again(scale, expected):
    two_digits = np.eye(81)[MARK]
    twice = written_twice(two_digits, chances_with({0: 1}), NO_ENTRIES, board_with("47", scale))
    assert np.flatnonzero(twice).tolist() == expected


def test_an_illegible_mark_is_a_thing_on_the_page_only_where_nobody_has_written():
    chances = chances_with({1: 0.5, 7: 0.3, 0: 0.2})
    entry = np.eye(81)[MARK]
    assert np.flatnonzero(stray_things(chances, entry)).tolist() == [MARK]
    assert not stray_things(chances, entry + np.eye(81)[0]).any()


BLANKS = [(row, column) for row, column in np.ndindex(9, 9) if PUZZLE.givens[row][column] == "."]


def page_with(marks):
    """The puzzle, and in some blanks a text of some darkness."""
    scene = plain_scene(PUZZLE.sheet())
    page = scene.image.astype(float)
    for position, (text, darkness) in marks.items():
        stamp = cv2.putText(np.zeros((40, 40), np.uint8), text, (10, 32), cv2.FONT_HERSHEY_SIMPLEX, 1.2, 255, 1)
        x, y = mesh_cells(scene.meshes[0]).mean(axis=2)[position].round().astype(int) - 20
        page[y : y + 40, x : x + 40] *= 1 - darkness * stamp[..., None] / 255
    return pipeline.read(page.astype(np.uint8), game="sudoku").boards[0]


def answer_at(position, shift=0):
    return str((int(PUZZLE.solution[position[0]][position[1]]) - 1 + shift) % 9 + 1)


def test_an_eight_that_shows_through_is_no_entry():
    front, back = (plain_scene(made.sheet()).image for made in (PUZZLE, make_puzzle(2, given=0.7)))
    page = front * (0.7 + 0.3 * back[:, ::-1] / back.max())
    board = pipeline.read(page.astype(np.uint8), game="sudoku").boards[0]
    assert (board.cells, board.mistakes) == (PUZZLE.givens, ())


def test_an_entry_that_may_be_erased_is_doubted_and_not_blamed():
    board = page_with({BLANKS[0]: (answer_at(BLANKS[0], shift=1), 0.3)})
    assert (board.mistakes, board.doubtful) == ((), (BLANKS[0],))


def test_a_very_faint_mark_that_is_the_solutions_symbol_is_doubted():
    assert page_with({BLANKS[0]: (answer_at(BLANKS[0]), 0.095)}).doubtful == (BLANKS[0],)


@pytest.mark.parametrize(("of_the_rest", "level", "is_sure"), [(0.2, 20, False), (0.2, 120, True), (0.001, 20, True)])
def test_no_entry_is_sure_if_the_rest_is_a_neat_hand_in_the_same_ink(of_the_rest, level, is_sure):
    symbols = chances_with({5: 1}).argmax(axis=1)
    handwritten = np.where(np.arange(81) % 3, 0.001, of_the_rest)
    handwritten[MARK] = 0.99999
    assert (entry_chances(handwritten, symbols, board_with("5", level=level))[MARK] > 0.9) == is_sure


@pytest.mark.parametrize(("paper", "is_sure"), [((0, 130, 150), True), ((0, 190, 220), False)])
def test_a_photo_gives_no_sure_entry_by_its_colour_where_the_light_differs(paper, is_sure):
    crops = np.random.default_rng(0).integers(0, 9, (81, 1, 1, 1)) + np.full((81, 32, 32, 3), (0, 130, 150))
    crops[:MARK, 8:24, 14:18] = 140, 60, 30
    crops[MARK] = paper
    crops[MARK, 8:24, 14:18] = 240, 90, 40
    chance = entry_chances(NO_ENTRIES, chances_with({5: 1}).argmax(axis=1), clean(crops.astype(np.uint8)))[MARK]
    assert chance > 0.5
    assert (chance > 0.9) == is_sure


@pytest.mark.parametrize(("width", "is_sure"), [(1, False), (4, True)])
def test_one_pale_hairline_on_a_screen_is_no_sure_entry(width, is_sure):
    crops = np.full((81, 32, 32, 3), 255, np.uint8)
    crops[:MARK, 8:24, 14 : 14 + width] = 0
    crops[MARK, 8:24, 14 : 14 + width] = 130
    chance = entry_chances(NO_ENTRIES, chances_with({5: 1}).argmax(axis=1), clean(crops))[MARK]
    assert chance > 0.5
    assert (chance > 0.9) == is_sure
