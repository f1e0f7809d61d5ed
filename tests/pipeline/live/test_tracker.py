from dataclasses import replace

import cv2
import numpy as np
import pytest

from models.training.generator.camera import Shot
from models.training.generator.clips import film, hand_held, page_with
from models.training.generator.puzzles import make_puzzle
from models.training.generator.sheet import Sheet
from pipeline.live.tracker import Tracker
from tests.boards import PUZZLE

STILL = Shot((640, 480), 0.7, noise=4, blur=0.7)
EMPTY = np.full((480, 640, 3), 120, np.uint8)


def frames(made, shots):
    return [frame for frame, _ in film(*page_with(made.sheet()), shots)]


def solutions(tracker, images):
    return [(reading := tracker.feed(image).reading) and reading.board.solution for image in images]


def test_steady_then_gone_then_the_new_solution():
    tracker, other = Tracker(), make_puzzle(8)
    readings = [tracker.feed(frame).reading for frame in frames(PUZZLE, [STILL] * 20)][2:]
    assert all(reading.board.solution == PUZZLE.solution for reading in readings)
    assert np.std([reading.board.corners for reading in readings], axis=0).max() < 0.2
    assert solutions(tracker, [EMPTY] * 3) == [None] * 3
    assert set(shown := solutions(tracker, frames(other, [STILL] * 8))) == {None, other.solution}
    assert shown[-1]


def relabelled(made, swap):
    givens, solution = (
        tuple(tuple(swap.get(t, t) for t in row) for row in rows) for rows in (made.givens, made.solution)
    )
    return replace(made, givens=givens, solution=solution)


@pytest.mark.parametrize("other", [make_puzzle(9), relabelled(PUZZLE, {"3": "8", "8": "3"})], ids=["new", "look-alike"])
def test_a_puzzle_swapped_in_place_never_gets_the_old_solution(other):
    tracker = Tracker()
    assert solutions(tracker, frames(PUZZLE, [STILL] * 5))[-1] == PUZZLE.solution
    assert set(solutions(tracker, frames(other, [STILL] * 6))) == {None, other.solution}


@pytest.mark.parametrize(
    "made", [make_puzzle(1, (2, 2)), PUZZLE, make_puzzle(1, (4, 4), "from-0", 0.6)], ids=["4", "9", "16"]
)
def test_the_overlay_stays_on_a_turning_shaking_board_of_any_size(made):
    tracker = Tracker()
    shots = [
        replace(s, shake=6 * (i % 10 > 6))
        for i, s in enumerate(hand_held(replace(STILL, size=(800, 640)), 30, turn=50))
    ]
    for index, (frame, corners) in enumerate(film(*page_with(made.sheet()), shots)):
        reading = tracker.feed(frame).reading
        if index >= 3:
            assert reading.board.solution == made.solution
            assert np.abs(reading.board.corners - corners).max() < 5


def test_a_passing_finger_does_not_disturb_it():
    tracker, images = Tracker(), frames(PUZZLE, [STILL] * 40)
    for index, image in enumerate(images[4:]):
        cv2.line(image, (120 + 11 * index, 230), (200 + 11 * index, 520), (205, 160, 130), 60)
    assert set(solutions(tracker, images)[2:]) == {PUZZLE.solution}


def test_mirrored_frames_are_read_and_the_overlay_is_mirrored_with_the_page():
    tracker = Tracker()
    board = [tracker.feed(frame[:, ::-1].copy()) for frame in frames(PUZZLE, [STILL] * 4)][-1].reading.board
    assert board.solution == PUZZLE.solution
    assert board.corners[0][0] > board.corners[1][0]


def test_a_correction_stays_with_its_board_and_no_other():
    row, column = PUZZLE.blanks[0]
    clashing = next(token for token in PUZZLE.givens[row] if token != ".")
    sheet = Sheet(PUZZLE.sheet({(row, column): clashing}).cells, (3, 3))
    tracker, misprinted = Tracker(), [frame for frame, _ in film(*page_with(sheet), [STILL] * 4)]
    assert not any(solutions(tracker, misprinted))
    tracker.correct((row, column), token=".")
    assert solutions(tracker, misprinted)[-1] == PUZZLE.solution
    solutions(tracker, [EMPTY] * 8 + frames(make_puzzle(8), [STILL] * 6))
    assert not tracker.edits
    assert solutions(tracker, misprinted * 2)[-1] == PUZZLE.solution


def test_hints_say_what_is_in_the_way():
    assert Tracker().feed(EMPTY).hint == "Hold a puzzle up to the camera"
    assert Tracker().feed(EMPTY // 8).hint == "Add more light"
    tracker, few = Tracker(), replace(PUZZLE, givens=(*PUZZLE.givens[:5], *[(".",) * 9] * 4))
    assert [tracker.feed(frame).hint for frame in frames(few, [replace(STILL, fill=0.35)] * 2)][-1] == "Move closer"
