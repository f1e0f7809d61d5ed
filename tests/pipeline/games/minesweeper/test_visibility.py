"""What is covered or cut off is unseen, and advice holds whatever it hides."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

import pipeline
from models.training.generator.mine_skins import Skin
from models.training.generator.mine_tiles import highlighted
from models.training.generator.minefields import draw_minefield
from pipeline.core.corrections import Correction
from pipeline.core.geometry import centre
from pipeline.games.minesweeper.classic import classic_cell
from pipeline.games.minesweeper.covers import VisibilityParams, visibility
from pipeline.games.minesweeper.skins import load_skin
from tests.pipeline.games.minesweeper.test_minesweeper import MINED, ROWS, classic, corners_of, trace_of

FRAME = 40
PITCH = 16
TOKENS = np.array([list(row) for row in ROWS])


def board_picture():
    """In a sunken frame."""
    image = classic(frame=FRAME)
    left, top = at(0, 0)
    right, bottom = at(*TOKENS.shape)
    image[top - 3 : bottom + 3, right : right + 3] = image[bottom : bottom + 3, left - 3 : right] = 255
    image[top - 3 : top, left - 3 : right] = image[top:bottom, left - 3 : left] = 128
    return image


def at(row, column):
    """The pixel at a fractional row and column."""
    return round(FRAME + PITCH * column), round(FRAME + PITCH * row)


def thumb(image):
    cv2.line(image, at(13, 5), at(6, 6), (205, 150, 120), 44, cv2.LINE_AA)
    return 7, 5


def dialog(image):
    cv2.rectangle(image, at(2.6, 3.4), at(6.4, 11.5), (240, 240, 240), cv2.FILLED)
    cv2.rectangle(image, at(2.6, 3.4), at(3.6, 11.5), (20, 60, 160), cv2.FILLED)
    cv2.putText(image, "Quit game?", at(5.2, 4.5), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (0, 0, 0))
    return 4, 7


def title_bar(image):
    cv2.rectangle(image, at(3.7, -2), at(5.2, 16), (200, 30, 30), cv2.FILLED)
    cv2.putText(image, "Notes - 1 of 2", at(4.8, 0), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (255, 255, 255))
    return 4, 7


def pointer(image):
    arrow = np.array([(0, 0), (0, 16), (4, 13), (7, 19), (9, 18), (7, 12), (12, 12)]) + at(4.05, 6.25)
    cv2.fillPoly(image, [arrow], (255, 255, 255))
    cv2.polylines(image, [arrow], True, (0, 0, 0))
    return 4, 6


def glare(image):
    ys, xs = np.indices(image.shape[:2])
    x, y = at(4.5, 6.5)
    shine = (1.6 * np.exp(-((xs - x) ** 2 + (ys - y) ** 2) / 900)).clip(0, 1)[..., None]
    image[:] = image * (1 - shine) + 255 * shine
    return 4, 6


def read(image, **settings):
    return pipeline.read(image, game="minesweeper", settings=settings)


def mines_at(positions, board, origin=(0, 0)):
    """Whether there truly is a mine at each position of a board that was read in a crop with this origin."""
    left, top = np.round((np.add(board.corners[0], origin) - FRAME) / PITCH).astype(int)
    return [MINED[top + row, left + column] for row, column in positions]


def assert_sound(board, origin=(0, 0)):
    assert not any(mines_at(board.safe, board, origin))
    assert all(mines_at(board.mines, board, origin))


@pytest.mark.parametrize("cover", [thumb, dialog, title_bar, pointer, glare])
def test_covered_cells_are_unseen_and_the_rest_is_read_and_advised_on(cover):
    image = board_picture()
    under_it = cover(image)
    result = read(image)
    board = result.boards[0]
    assert result.status == "check" and "covered: uncover" in result.message
    assert under_it in board.unseen and len(board.unseen) < TOKENS.size / 3
    for row, column in np.ndindex(TOKENS.shape):
        if (row, column) in board.unseen:
            assert (board.cells[row][column], board.chances[row][column]) == ("e", None)
        elif (row, column) not in board.doubtful:
            assert board.cells[row][column] == TOKENS[row, column]
    assert set(board.unseen).isdisjoint([*board.repaired, *board.doubtful, *board.safe, *board.mines])
    assert board.safe or board.mines
    assert_sound(board)


@pytest.mark.parametrize("depth", [0.6, 1.7, 2.4, 3.6])
def test_a_window_over_a_whole_side_is_not_taken_for_the_frame(depth):
    image = board_picture()
    cv2.rectangle(image, (0, 0), at(depth, 99), (40, 90, 170), cv2.FILLED)
    result = read(image)
    assert result.status == "check"
    assert_sound(result.boards[0])


@pytest.mark.parametrize("colour", [(40, 90, 170), (192, 192, 192)])
@pytest.mark.parametrize(("corner", "side"), [((2, 99), "top"), ((99, 2), "left")])
def test_a_window_that_ends_on_a_line_between_cells_is_not_taken_for_the_frame(corner, side, colour):
    image = board_picture()
    right, bottom = at(*corner)
    image[:bottom, :right] = colour
    result = read(image)
    assert f"may go on at its {side}" in result.message
    assert_sound(result.boards[0])


def test_a_bar_beside_a_board_that_spans_the_picture_may_lie_on_it():
    image = board_picture()[:, FRAME:-FRAME]
    image[: at(3, 0)[1]] = (40, 90, 170)
    trace = trace_of(image)
    assert all(trace.output("name").visibility.open_sides)
    assert_sound(trace.reading.board, (FRAME, 0))


@pytest.mark.parametrize("cut", [1.3, 2.5, 3.7])
def test_a_crop_through_cells_is_a_proper_board_with_open_sides(cut):
    left, top = at(cut, cut)
    trace = trace_of(board_picture()[top:, left:])
    open_sides = trace.output("name").visibility.open_sides
    assert (open_sides.top, open_sides.left, open_sides.right) == (True, True, False)
    assert trace.reading.board.unseen == ()
    assert trace.reading.status == ("check" if open_sides.bottom else "ok")  # Few rows suggest that more are hidden.
    assert_sound(trace.reading.board, (left, top))


def test_a_person_can_say_that_the_sides_are_closed_or_open():
    flush = classic(frame=0)
    assert "Check the count" in read(flush, **{"name.edges": "closed", "solve.mines": 1}).message
    assert read(board_picture(), **{"name.edges": "open", "solve.mines": 1}).status == "ok"


def test_cells_beyond_the_picture_are_outside():
    result = read(board_picture()[:, : at(0, 12)[0]], **{"lattice.corners": corners_of(ROWS, FRAME)})
    assert "The right 2 columns are outside the picture" in result.message
    assert_sound(result.boards[0])


def test_typing_in_an_unseen_cell_settles_it_and_teaches_nothing(tmp_path):
    image = board_picture()
    dialog(image)
    first = trace_of(image).reading

    def typed(positions):
        corrections = [Correction(centre(first.outlines[place]), first.shape, TOKENS[place]) for place in positions]
        return trace_of(image, corrections=corrections).reading

    for position in first.board.unseen[::7]:
        one = typed([position])
        assert set(first.board.unseen) - set(one.board.unseen) == {position}
        assert [place for place, cell in one.cells.items() if cell.token != first.cells[place].token] in (
            [],
            [position],
        )
    whole = typed([*first.board.unseen, *first.board.doubtful])
    assert (whole.status, str(whole.board).split()) == ("ok", ROWS)
    whole.forms.exports[0].write(tmp_path / "skin.json")
    assert all(example.crop.mean() < 215 for example in load_skin(tmp_path / "skin.json"))  # The dialog is lighter.


def test_the_thresholds_can_be_tuned():
    image = board_picture()
    thumb(image)
    assert not read(image, **{"visibility.partly": 1, "visibility.wholly": 1}).boards[0].unseen
    assert trace_of(board_picture(), {"visibility.beyond": 0}).value("name.edges") == "open"


@pytest.mark.parametrize(
    ("share", "marked", "unseen"),
    [
        pytest.param(0.5, np.s_[:0], False, id="a copy"),
        pytest.param(0.9, np.s_[:0], True, id="a cover in the tiles' colour"),
        pytest.param(0.2, np.s_[-9:], True, id="no copy"),
    ],
)
def test_a_suspected_cell_is_seen_if_it_has_the_pixels_of_a_clear_one(share, marked, unseen):
    trace = trace_of(board_picture())
    cells = trace.output("cells")
    crops = cells.crops.copy()
    crops[0][marked] = 255
    covered = np.zeros(TOKENS.shape)
    covered[0, 0] = share
    suspected = replace(cells, crops=crops, segmentation=replace(cells.segmentation, covered=covered))
    others = [trace.output(stage) for stage in ("read", "lattice", "source")]
    assert visibility(suspected, *others, VisibilityParams()).visibility.unseen[0, 0] == unseen


def test_a_pressed_or_highlighted_cell_is_no_cover():
    pressed = board_picture()
    x, y = at(*np.argwhere(TOKENS == "e")[-20])
    pressed[y : y + PITCH, x : x + PITCH] = classic_cell("0")
    flat = draw_minefield(ROWS, Skin(), 24)
    for seed, (row, column) in enumerate([(1, 1), (4, 6), (8, 11), (6, 2)]):
        cell = flat[24 * row :, 24 * column :][:24, :24]
        cell[:] = highlighted(cell, np.random.default_rng(seed))
    for image in (pressed, flat):
        board = read(image).boards[0]
        assert not board.unseen
        assert board.safe and not any(MINED[position] for position in board.safe)


def test_no_advice_rests_on_a_doubtful_cell():
    image = board_picture()
    assert read(image).boards[0].safe
    noisy = (image + np.random.default_rng(0).normal(0, 4, image.shape)).clip(0, 255).astype(np.uint8)
    board = read(noisy, **{"match.threshold": 1}).boards[0]
    assert len(board.doubtful) == TOKENS.size
    assert (board.safe, board.mines) == ((), ())


@pytest.mark.parametrize(("every", "is_advised"), [(8, True), (3, False)])
def test_where_many_numbers_are_doubtful_the_others_give_no_advice(every, is_advised):
    trace = trace_of(board_picture())
    named = trace.output("name")
    confidence = named.confidence.copy()
    confidence[tuple(np.argwhere(np.isin(TOKENS, list("12345678")))[::every].T)] = 0.6
    step = trace.step("solve")
    reading = step.stage.compute(replace(named, confidence=confidence), *step.inputs[1:], step.params).output
    assert (bool(reading.board.safe), "too many numbers are unclear" in reading.message) == (is_advised, not is_advised)


def test_cells_that_are_smaller_than_the_limit_get_no_advice():
    result = read(cv2.resize(board_picture(), None, fx=11 / PITCH, fy=11 / PITCH, interpolation=cv2.INTER_AREA))
    assert "cells of 11 px are too small" in result.message
    assert (result.boards[0].safe, result.boards[0].mines) == ((), ())
