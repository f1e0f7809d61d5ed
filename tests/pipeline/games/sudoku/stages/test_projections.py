"""The board's size and box shape, where its lines leave them in doubt."""

import numpy as np
import pytest

import pipeline
from models.training.generator.board import draw_board
from models.training.generator.puzzles import make_puzzle
from models.training.generator.style import Style
from pipeline.core.runner import run
from pipeline.games.sudoku.game import SUDOKU
from pipeline.games.sudoku.stages.box_lines import LineWeights
from tests.boards import PUZZLE

PITCH = 50
MARGIN = 60
PAPER = Style().paper
EVEN_LINES = {"box_width": 0.025, "border_width": 0.025, "box_ink": Style().line_ink}
AS_PRINTED = {"threshold.method": "dark", "lines.ideal": 1}  # Neither the finder nor the ideal grid adds a line.


def page_with(made=PUZZLE, without_lines=(), **style):
    """A flat page. The vertical lines with these numbers are rubbed out."""
    side = PITCH * len(made.givens)
    page = np.full((side + 2 * MARGIN, side + 2 * MARGIN, 3), PAPER, np.uint8)
    draw_board(page, (MARGIN, MARGIN), made.sheet(), Style(cell=PITCH, **style), np.random.default_rng(0))
    rub_out(page, without_lines)
    return page


def rub_out(page, vertical_lines):
    for line in vertical_lines:
        x = MARGIN + PITCH * line
        page[:, x - 2 : x + 3] = page[:, x - 3 : x - 2]


def read(page, settings):
    return pipeline.read(page, game="sudoku", settings=settings)


def sizes_offered(page):
    guesses = run(SUDOKU, page, AS_PRINTED).step("projections").outcome.guesses
    return [guess.settings.get("projections.size") for guess in guesses if guess.kind == "lost lines"]


@pytest.mark.parametrize("lost", [[1], [1, 7]])
def test_a_line_or_two_that_are_lost_are_assumed(lost):
    page = page_with(without_lines=lost)
    assert f"Found {10 - len(lost)} vertical lines; 9x9 needs 10" in run(SUDOKU, page, AS_PRINTED).failure
    assert [board.cells for board in read(page, AS_PRINTED).boards] == [PUZZLE.givens]


def test_lines_are_not_assumed_if_many_are_lost_or_the_grid_has_no_boxes():
    assert 9 not in sizes_offered(page_with(without_lines=[1, 4, 7]))
    assert 9 not in sizes_offered(page_with(without_lines=[1], **EVEN_LINES))


def test_the_ideal_grid_adds_a_lost_line():
    assert run(SUDOKU, page_with(without_lines=[1])).reading.board.cells == PUZZLE.givens


def test_each_box_shape_is_tried_where_the_lines_show_none():
    for box in ((2, 3), (3, 2)):
        made = make_puzzle(3, box, given=0.5)
        board = read(page_with(made, **EVEN_LINES), {"threshold.method": "dark"}).boards[0]
        assert (board.box, board.solution) == (box, made.solution)


def test_the_next_best_size_is_tried():
    made = make_puzzle(3, (2, 4), given=0.5)
    page = page_with(made, without_lines=[1, 3, 5, 7])
    rub_out(page.swapaxes(0, 1), [1, 3, 5, 7])
    assert run(SUDOKU, page, AS_PRINTED).value("projections.size") == 4
    assert [board.cells for board in read(page, AS_PRINTED).boards] == [made.givens]


@pytest.mark.parametrize(
    ("weights", "boxed"),
    [
        ([100, 100, 200, 100, 100, 200, 100, 100], True),
        ([100, 100, 108, 100, 100, 108, 100, 100], False),
        ([1, 1, 2, 1, 1, 2, 1, 1], False),
        ([250, 100, 200, 100, 100, 200, 100, 250], False),
    ],
    ids=["clear", "barely heavier", "all faint", "others heavier"],
)
def test_box_lines_must_stand_out(weights, boxed):
    assert LineWeights(np.array(weights), np.array(weights)).show((3, 3)) == boxed


def test_a_slight_but_regular_difference_counts_for_less_than_a_clear_one():
    slight = np.array([100, 100, 101, 100, 100])
    clear = np.array([100, 110, 200, 90, 100])
    weights = LineWeights(horizontal=slight, vertical=clear)
    assert weights.match((2, 3)) > weights.match((3, 2)) + 0.5


def test_a_line_that_was_drawn_in_looks_assumed_in_every_view():
    trace = run(SUDOKU, page_with(without_lines=[1]))
    counting = trace.step("projections").views()[0]
    (assumed,) = counting.columns.assumed.round().astype(int)
    assert counting.columns.values[assumed] < 0.1 < 0.9 < counting.columns.repaired[assumed]
    repaired = trace.step("lines").views()[2].image
    assert np.median(repaired[:, assumed]) < 100 < np.median(repaired[:, round(counting.columns.peaks[2])])
    _seen, dotted = trace.step("cells").views()[0].shapes
    assert (dotted.tone, len(dotted.paths)) == ("added", 9)
    assert dotted.paths[..., 0] == pytest.approx(assumed, abs=8)


def test_boxes_that_no_heavy_lines_show_are_dotted():
    trace = run(SUDOKU, page_with(**EVEN_LINES))
    assert trace.step("projections").views()[1].picture.shapes[0].tone == "added"
    assert trace.step("rules").views()[0].shapes[0].tone == "added"
