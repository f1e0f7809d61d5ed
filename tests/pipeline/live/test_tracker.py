from concurrent.futures import Future
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

import pipeline
from inspector.state.snapshot import CellChange, Snapshot
from models.training.generator.clips import film, hand_held, page_with
from models.training.generator.puzzles import make_puzzle
from models.training.generator.sheet import Sheet
from pipeline.live import scout
from pipeline.live.hints import FOR_A_FILE
from pipeline.live.tracker import Tracker
from pipeline.registry import GAMES
from tests.boards import PUZZLE
from tests.clips import EMPTY, STILL, filmed, frames, moved, photo, photo_of, solutions, sudoku_tracker, with_finger
from tests.own_games import LIGHTS_SOURCE, defined_by
from tests.pipeline.games.minesweeper.test_minesweeper import ROWS, classic

OTHER = make_puzzle(8)


class HeldExecutor:
    """Makes a search only when it is told to."""

    def __init__(self):
        self.waiting = []

    def submit(self, *job):
        self.waiting.append((Future(), job))
        return self.waiting[-1][0]

    def finish(self):
        while self.waiting:
            future, (work, *arguments) = self.waiting.pop()
            future.set_result(work(*arguments))


@pytest.fixture
def searches(monkeypatch):
    """The pictures that were searched."""
    searched = []
    examine = scout.examine
    monkeypatch.setattr(scout, "examine", lambda image, *a, **k: searched.append(image) or examine(image, *a, **k))
    return searched


def typed(board, position, token):
    return CellChange(position, token).applied_to(Snapshot(), board.at_its_fixed_place(), board.game.name).corrections


def test_steady_then_gone_then_the_new_solution(searches):
    tracker = sudoku_tracker()
    readings = [tracker.feed(frame).reading for frame in frames(PUZZLE, 20)]
    assert all(reading.board.solution == PUZZLE.solution for reading in readings)
    assert np.std([reading.board.corners for reading in readings], axis=0).max() < 0.2
    assert len(searches) == 1
    assert solutions(tracker, [EMPTY] * 3) == [None] * 3
    assert solutions(tracker, frames(OTHER, 2)) == [OTHER.solution] * 2


def relabelled(made, swap):
    givens, solution = (
        tuple(tuple(swap.get(t, t) for t in row) for row in rows) for rows in (made.givens, made.solution)
    )
    return replace(made, givens=givens, solution=solution)


@pytest.mark.parametrize("other", [OTHER, relabelled(PUZZLE, {"3": "8", "8": "3"})], ids=["new", "look-alike"])
def test_a_puzzle_swapped_in_place_never_gets_the_old_solution(other):
    tracker = sudoku_tracker()
    assert solutions(tracker, frames(PUZZLE, 2))[-1] == PUZZLE.solution
    assert solutions(tracker, frames(other, 2)) == [other.solution] * 2


@cache
def with_a_3_as_8():
    row, column = next(place for place in np.ndindex(9, 9) if PUZZLE.givens[place[0]][place[1]] == "3")
    return photo_of(Sheet(PUZZLE.sheet({(row, column): "8"}).cells, (3, 3))).image


@pytest.mark.parametrize("contrast", [1, 0.15])
def test_one_other_given_drops_the_solution_without_waiting_for_a_search(contrast):
    first, twin = (
        cv2.addWeighted(image, contrast, EMPTY, 1 - contrast, 0) for image in (photo().image, with_a_3_as_8())
    )
    executor = HeldExecutor()
    tracker = sudoku_tracker(executor=executor)
    tracker.feed(first)
    executor.finish()
    assert solutions(tracker, filmed([first] * 2)) == [PUZZLE.solution] * 2
    assert solutions(tracker, filmed([twin] * 3))[1:] == [None, None]


def test_what_was_seen_outlasts_a_frame_in_which_the_board_is_lost():
    covered = with_finger(photo().image, 1.5, width=110)
    shown = solutions(sudoku_tracker(), filmed([moved(photo().image, -120), moved(covered, 120)]))
    assert shown == [PUZZLE.solution] * 2


def test_a_board_that_moves_far_during_a_slow_search_is_caught_up_with():
    executor = HeldExecutor()
    tracker = sudoku_tracker(executor=executor)
    images = [moved(photo().image, right) for right in range(-130, 131, 10)]
    assert not any(solutions(tracker, images))
    executor.finish()
    board = tracker.feed(images[-1]).reading.board
    assert board.solution == PUZZLE.solution
    assert np.abs(board.corners - photo().corners - (130, 0)).max() < 3


def test_one_odd_frame_does_not_drop_the_solution():
    images = filmed([photo().image, with_a_3_as_8(), photo().image, photo().image])
    assert set(solutions(sudoku_tracker(), images)) == {PUZZLE.solution}


@pytest.mark.parametrize(
    "made", [make_puzzle(1, (2, 2)), PUZZLE, make_puzzle(1, (4, 4), "from-0", 0.6)], ids=["4", "9", "16"]
)
def test_the_overlay_stays_on_a_turning_shaking_board_of_any_size(made):
    tracker = sudoku_tracker()
    swaying = hand_held(replace(STILL, size=(800, 640), noise=4), 20, turn=50)
    shots = [replace(shot, shake=6 * (index % 10 > 6)) for index, shot in enumerate(swaying)]
    for frame, corners in film(*page_with(made.sheet()), shots):
        reading = tracker.feed(frame).reading
        assert reading.board.solution == made.solution
        assert np.abs(reading.board.corners - corners).max() < 5


def test_a_passing_finger_does_not_take_the_solution_away():
    images = [photo().image, *(with_finger(photo().image, column) for column in np.linspace(0, 9, 12))]
    assert set(solutions(sudoku_tracker(), filmed(images))) == {PUZZLE.solution}


def test_a_board_that_is_never_whole_is_read_and_waiting_alone_gives_nothing():
    left, right = (with_finger(photo().image, column, width=110) for column in (1.5, 7.5))
    assert [pipeline.read(image, game="sudoku").boards[0].solution for image in (left, right)] == [None, None]
    tracker = sudoku_tracker()
    assert not any(solutions(tracker, filmed([left] * 7)))
    assert tracker.feed(left).hint == "Uncover the board"
    assert solutions(tracker, filmed([right] * 2))[-1] == PUZZLE.solution


def test_a_board_that_slides_half_out_of_view_keeps_its_size_and_solution():
    images = [moved(photo().image, 40 * min(step, 16 - step)) for step in range(17)]
    assert set(solutions(sudoku_tracker(), filmed(images))) == {PUZZLE.solution}


def test_a_board_that_starts_cut_off_gets_its_solution_as_it_comes_into_view():
    shown = solutions(sudoku_tracker(), filmed([moved(photo().image, right) for right in range(300, 120, -30)]))
    assert (shown[0], shown[-1], len(set(shown))) == (None, PUZZLE.solution, 2)


def test_what_a_player_writes_is_read_without_a_search(searches):
    row, column = PUZZLE.blanks[0]
    token = PUZZLE.solution[row][column]
    tracker = sudoku_tracker()
    images = filmed([photo().image, *[photo_of(PUZZLE.sheet({(row, column): token})).image] * 2])
    board = [tracker.feed(image) for image in images][-1].reading.board
    assert (board.cells[row][column], board.solution, len(searches)) == (token, PUZZLE.solution, 1)


def test_a_second_board_that_comes_into_view_is_found_and_has_corrections_of_its_own():
    first = frames(PUZZLE, 10)
    second = [EMPTY, *frames(OTHER, 9)]
    images = [np.hstack([left[:, 100:540], right[:, 100:540]]) for left, right in zip(first, second, strict=True)]
    tracker = sudoku_tracker()
    boards = {board.reading.board.solution: board for board in [tracker.feed(image) for image in images][-1].boards}
    assert set(boards) == {PUZZLE.solution, OTHER.solution}
    row, column = OTHER.blanks[0]
    tracker.correct(typed(boards[OTHER.solution], (row, column), OTHER.solution[row][column]))
    origins = {b.reading.board.solution: b.reading.cells[row, column].origin for b in tracker.feed(images[-2]).boards}
    assert origins == {PUZZLE.solution: "read", OTHER.solution: "corrected"}


def test_mirrored_frames_are_read_and_the_overlay_is_mirrored_with_the_page():
    tracker = sudoku_tracker()
    board = [tracker.feed(frame[:, ::-1].copy()) for frame in frames(PUZZLE, 3)][-1].reading.board
    assert board.solution == PUZZLE.solution
    assert board.corners[0][0] > board.corners[1][0]


def test_a_correction_stays_with_its_board_and_no_other_until_it_is_taken_back():
    row, column = PUZZLE.blanks[0]
    clashing = next(token for token in PUZZLE.givens[row] if token != ".")
    misprinted = filmed([photo_of(Sheet(PUZZLE.sheet({(row, column): clashing}).cells, (3, 3))).image] * 2)
    tracker = sudoku_tracker()
    [board] = tracker.feed(misprinted[1]).boards
    assert board.reading.board.solution is None
    tracker.correct(typed(board, (row, column), "."))
    assert solutions(tracker, misprinted) == [PUZZLE.solution] * 2
    solutions(tracker, [EMPTY] * 6)
    assert tracker.feed(frames(OTHER, 1)[0]).reading.cells[row, column].origin == "read"
    assert solutions(tracker, misprinted)[-1] == PUZZLE.solution
    tracker.correct(())
    assert solutions(tracker, misprinted) == [None, None]


def test_minesweepers_advice_goes_at_a_move_and_comes_back_with_the_next_search():
    executor = HeldExecutor()
    tracker = Tracker([GAMES["minesweeper"]], executor=executor)

    def settled(image):
        tracker.feed(image)
        executor.finish()
        return tracker.feed(image).boards[0]

    before = settled(classic())
    row, column = next(mine for mine in before.reading.board.mines if ROWS[mine[0]][mine[1]] == "e")
    rows = [list(line) for line in ROWS]
    rows[row][column] = "b"
    meanwhile = tracker.feed(classic(rows))
    assert meanwhile.hint and not meanwhile.reading.board.has_answer()
    after = settled(classic(rows))
    assert (after.number, after.reading.board.cells[row][column]) == (before.number, "b")
    assert after.reading.board.safe == before.reading.board.safe != ()


def lights_out():
    return defined_by(LIGHTS_SOURCE)["LIGHTS"]


def test_a_doubtful_board_of_another_game_does_not_keep_a_sudoku_from_being_found():
    tracker = Tracker([GAMES["sudoku"], lights_out()])
    half_lit = EMPTY.copy()
    half_lit[:50] = 255
    assert [(board.game.name, board.reading.status) for board in tracker.feed(half_lit).boards] == [("lights", "check")]
    assert [board.game.name for board in tracker.feed(photo().image).boards] == ["sudoku"]


def test_a_users_game_of_plain_cells_is_read_again_only_when_it_changes(searches):
    tracker = Tracker([lights_out()])
    lamps = np.zeros((5, 5, 3), np.uint8)
    messages = []
    for lamp in ((0, 0), (2, 3)):
        lamps[lamp] = 240
        images = filmed([cv2.resize(lamps, (640, 480), interpolation=cv2.INTER_NEAREST)] * 3)
        messages += [tracker.feed(image).reading.message for image in images]
    assert messages == ["1 lamps are on."] * 3 + ["2 lamps are on."] * 3
    assert len(searches) == 2


def test_a_picture_that_stands_still_is_not_searched_over_and_over(searches):
    solutions(sudoku_tracker(), [EMPTY] * 20)
    assert len(searches) == 2  # once briefly, and once in full


def test_hints_say_what_is_in_the_way_in_words_that_suit_the_source():
    assert sudoku_tracker().feed(EMPTY).hint == "Hold a puzzle up to the camera"
    assert sudoku_tracker(wording=FOR_A_FILE).feed(EMPTY).hint == "No board is in view"
    assert sudoku_tracker().feed(EMPTY // 8).hint == "Add more light"
    assert "gone.json" in sudoku_tracker(settings={"read.examples": "gone.json"}).feed(photo().image).hint
    few = replace(PUZZLE, givens=(*PUZZLE.givens[:5], *[(".",) * 9] * 4))
    far_off = next(film(*page_with(few.sheet()), [replace(STILL, fill=0.35)])).image
    assert sudoku_tracker().feed(far_off).hint == "Move closer"


def test_a_hint_names_the_pictures_defect():
    few = replace(PUZZLE, givens=(*PUZZLE.givens[:5], *[(".",) * 9] * 4))
    dim = next(film(*page_with(few.sheet()), [STILL])).image // 4
    assert sudoku_tracker().feed(dim).hint == "The picture is too dark. Add light"
    assert sudoku_tracker(wording=FOR_A_FILE).feed(dim).hint == "The picture is too dark"
