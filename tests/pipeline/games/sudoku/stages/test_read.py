"""The read stage's rules, on made-up scores."""

import numpy as np
import pytest

from pipeline.games.sudoku.rules.units import usual_alphabets
from pipeline.games.sudoku.stages.chances import alphabets_for, cell_chances, likeliest_alphabet
from pipeline.grid.pose import vote_on_pose
from tests.pipeline.games.sudoku.stages.made_up import cells_of, scores_of

DIGITS = tuple("123456789")
LETTERS = usual_alphabets(16)["letters"]


def first_token(scores, alphabet, cells):
    return (".", *alphabet)[cell_chances(scores, alphabet, cells)[0].argmax()]


def test_a_capital_i_on_a_lower_case_board_is_an_l():
    lower_case = tuple(letter.lower() for letter in LETTERS)
    scores = scores_of("I", size=16)
    assert first_token(scores, lower_case, cells_of(16)) == "l"
    scores.lower_case[0] = 1
    assert first_token(scores, lower_case, cells_of(16)) == "i"


def test_a_small_l_on_an_upper_case_board_is_an_i():
    scores = scores_of("L", size=16)
    assert first_token(scores, LETTERS, cells_of(16)) == "L"
    scores.lower_case[0] = 1
    assert first_token(scores, LETTERS, cells_of(16)) == "I"


def test_two_digits_in_a_cell_of_a_nine_by_nine_are_pencil_marks():
    assert cell_chances(scores_of(["12"]), DIGITS, cells_of())[0, 0] == pytest.approx(1)


def test_a_symbol_that_is_mostly_outside_the_alphabet_is_in_doubt():
    scores = scores_of("S")
    scores.symbols[0] = 0.99 * scores.symbols[0] + 0.01 * scores_of("5").symbols[0]
    chances = cell_chances(scores, DIGITS, cells_of())[0]
    assert chances.argmax() == 5
    assert chances.max() < 0.5


def test_a_faint_symbol_is_a_ghost_unless_the_handwriting_is_all_as_faint():
    scores = scores_of("51234")
    scores.symbols[0] = 0.9 * scores.symbols[0] + 0.1 * scores_of(".").symbols[0]
    cells = cells_of()
    cells.cleaned.ink[:5] = 0.15
    assert first_token(scores, DIGITS, cells) == "."
    scores.handwritten[:5] = 1
    assert first_token(scores, DIGITS, cells) == "5"


def test_a_board_that_spells_a_word_gets_its_own_letters():
    scores = scores_of("WORKPLACE" * 3)
    alphabets = alphabets_for(scores, 9)
    assert alphabets[likeliest_alphabet(scores, alphabets)[0]] == tuple(sorted("WORKPLACE"))


def test_one_misread_letter_does_not_make_a_word():
    scores = scores_of("ABCDEFGH" * 3 + "X")
    assert likeliest_alphabet(scores, alphabets_for(scores, 9)) == ("letters", ())


def test_a_board_is_not_taken_for_mirrored_on_slight_evidence():
    scores = scores_of("8" * 20)
    scores.poses[:, 0] = 0.48
    scores.poses[:, 4] = 0.52
    assert vote_on_pose(scores, cells_of(), turn_is_set=False).upright


def test_unread_marks_vote_on_the_pose_only_while_the_turn_is_open():
    scores = scores_of("12")
    scores.poses[2:] = np.roll(scores.poses[2:], 1, axis=1)
    assert vote_on_pose(scores, cells_of(), turn_is_set=False).winner == 1
    assert vote_on_pose(scores, cells_of(), turn_is_set=True).upright
