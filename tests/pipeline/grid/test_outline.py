"""Which shapes the outline stage accepts, and where else it has the search look."""

import cv2
import numpy as np
import pytest

import pipeline
from models.training.generator.board import draw_board
from models.training.generator.puzzles import make_puzzle
from models.training.generator.scene import plain_scene
from models.training.generator.style import Style
from pipeline.core.geometry import ImageFrame, mesh_corners
from pipeline.core.runner import run
from pipeline.games.sudoku.game import SUDOKU
from pipeline.games.sudoku.rules.units import GRID_SIZES
from pipeline.games.sudoku.stages.outline import outline
from pipeline.grid.outline import OutlineParams, find_candidates
from pipeline.grid.threshold import DARK, LEARNED, Ink
from pipeline.vision.source import source
from tests.boards import PUZZLE, plain


def blank():
    return np.zeros((640, 640), np.uint8)


def draw_grid(mask, left, top, width, height):
    for step in np.linspace(0, 1, 10):
        x = round(left + step * width)
        y = round(top + step * height)
        cv2.line(mask, (x, top), (x, top + height), 255, 2)
        cv2.line(mask, (left, y), (left + width, y), 255, 2)
    return mask


def candidates_in(mask, method=DARK, cores=None):
    return find_candidates(Ink(method, mask, mask, mask, ImageFrame(), cores), None, OutlineParams(), GRID_SIZES)


def rejections(mask):
    return [candidate.rejection for candidate in candidates_in(mask)]


def test_a_long_narrow_table_is_no_board():
    assert rejections(draw_grid(blank(), 20, 20, 560, 70)) == ["too far from square"]


def test_a_round_shape_is_no_board():
    assert rejections(cv2.circle(blank(), (300, 300), 200, 255, 3)) == ["not four-sided"]


def test_a_tiny_grid_is_a_board_only_if_no_large_one_is_beside_it():
    tiny = draw_grid(blank(), 520, 20, 90, 90)
    assert rejections(tiny) == [""]
    assert rejections(draw_grid(tiny, 20, 20, 450, 450)) == ["", "small beside another"]


def test_a_core_that_is_the_same_as_its_region_is_judged_once():
    grid = draw_grid(blank(), 20, 20, 450, 450)
    assert len(candidates_in(grid, LEARNED, cores=grid)) == 1


def test_lines_that_the_finder_drew_count_even_where_they_are_uneven():
    mask = blank()
    for place in (20, 35, 90, 110, 200, 215, 330, 345, 420, 470):
        cv2.line(mask, (place, 20), (place, 470), 255, 4)
        cv2.line(mask, (20, place), (470, place), 255, 4)
    assert candidates_in(mask, LEARNED)[0].grid_score > candidates_in(mask, DARK)[0].grid_score + 0.05


def test_corners_placed_by_hand_get_the_finder_where_no_lines_show():
    scene = plain_scene(PUZZLE.sheet(), Style(line_width=0, border_width=0))
    settings = {"outline.corners": mesh_corners(scene.meshes[0]), "lines.length": 99, "lines.contrast": 50}
    settings["lines.thickness"] = 3
    assert pipeline.read(scene.image, game="sudoku", settings=settings).boards[0].cells == PUZZLE.givens


@pytest.mark.parametrize(("margin", "looks_everywhere"), [(0, False), (400, True)])
def test_the_finder_looks_for_a_second_board_only_if_there_is_room_for_one(margin, looks_everywhere):
    image = np.pad(plain(), ((0, margin), (0, margin), (0, 0)), constant_values=240)
    assert ("room_for_more" in run(SUDOKU, image, until="outline").signs) == looks_everywhere


@pytest.mark.parametrize(("left", "gets_a_closer_look"), [(400, True), (100, False)])
def test_a_shape_without_a_grid_gets_a_closer_look_unless_it_is_part_of_a_board(left, gets_a_closer_look):
    grid = draw_grid(blank(), 20, 20, 300, 300)
    shape = cv2.rectangle(blank(), (left, 100), (left + 80, 180), 255, cv2.FILLED)
    ink = Ink(LEARNED, grid, grid, grid, ImageFrame(), cores=shape)
    guesses = outline(ink, source(plain()), OutlineParams(least_grid=0.9)).guesses
    assert ({"threshold.finder_size": 704} in [guess.settings for guess in guesses]) == gets_a_closer_look


def assert_reads_page(made, style, shape):
    page = np.full((*shape, 3), style.paper, np.uint8)
    draw_board(page, (40, 40), made.sheet(), style, np.random.default_rng(0))
    assert [board.cells for board in pipeline.read(page, game="sudoku").boards] == [made.givens]


def test_small_faint_cells_are_found_by_a_closer_look():
    faint = (215, 215, 215)
    style = Style(cell=20, line_ink=faint, box_ink=faint)
    assert_reads_page(make_puzzle(7, (4, 4), "from-1", given=0.5), style, (900, 1300))


def test_huge_cells_with_broad_faint_lines_are_found_by_a_wider_look():
    faint = (225, 225, 225)
    style = Style(cell=140, line_width=0.16, box_width=0.16, border_width=0.16, line_ink=faint, box_ink=faint)
    assert_reads_page(make_puzzle(3, (2, 2), given=0.6), style, (640, 640))


def test_light_lines_that_are_too_fine_for_the_finder_are_found_by_their_own_threshold():
    white = (240, 240, 240)
    style = Style(cell=20, paper=(30, 30, 30), ink=white, line_ink=white, box_ink=white)
    assert_reads_page(PUZZLE, style, (1200, 1600))


def test_a_cut_off_outline_gives_way_to_an_inferred_one_unless_a_setting_says_no():
    scene = plain_scene(make_puzzle(1).sheet())
    cut_off = scene.image[:, : round(scene.meshes[0][0, 7, 0] + 10)]

    def candidates(complete):
        settings = {"threshold.method": "learned", "threshold.complete": complete}
        return run(SUDOKU, cut_off, settings, until="outline").output("outline").candidates

    assert [candidate.size for candidate in candidates("yes") if candidate.size] == [9]
    assert not any(candidate.size or "cut off" in candidate.rejection for candidate in candidates("no"))
