"""The grid stage."""

import cv2
import numpy as np
import pytest

import pipeline
from pipeline.core.views import ImageView
from pipeline.grid.finding import GRID, GridParams, find_grid
from pipeline.vision.source import source
from tests.drawn_grids import drawn_go, drawn_grid, photographed
from tests.pipeline.grid.test_own_grid_games import digits, drawn


def found(picture, **params):
    return find_grid(source(picture), GridParams(**params)).output


def ruled(lines, size=(640, 640)):
    """Each line is x, y, x, y."""
    return cv2.polylines(np.full((*size, 3), 255, np.uint8), list(np.reshape(lines, (-1, 2, 2))), False, (0, 0, 0), 3)


def hatched_board():
    ys, xs = np.indices((448, 448))
    is_ink = ((ys // 56 + xs // 56) % 2 == 1) & ((xs + ys) % 8 < 3)
    return np.repeat(np.where(is_ink, 0, 255).astype(np.uint8)[..., None], 3, axis=2)


@pytest.mark.parametrize(("seed", "photo"), [(0, False), (1, True), (2, False)])
def test_the_crossings_of_a_go_board_are_found_under_its_stones(seed, photo):
    picture, stones = drawn_go(seed, photo)
    grid = found(picture, crossings="yes").grid
    assert grid.shape == stones.shape
    xs, ys = grid.outlines.mean(axis=2).round().astype(int).transpose(2, 0, 1)
    assert picture[ys, xs][stones == "B"].max() < 40


def test_a_hatched_board_with_no_lines_is_found_cropped_and_on_a_desk():
    assert found(hatched_board()).grid.shape == (8, 8)
    page = cv2.copyMakeBorder(hatched_board(), 3, 3, 3, 3, cv2.BORDER_CONSTANT)
    page = cv2.copyMakeBorder(page, 60, 60, 60, 60, cv2.BORDER_CONSTANT, value=(255, 255, 255))
    assert found(photographed(page, np.random.default_rng(0))).grid.shape == (8, 8)


def test_four_strokes_are_a_game_of_noughts_and_crosses():
    strokes = [[240, 90, 255, 540], [400, 100, 390, 550], [90, 250, 550, 235], [100, 390, 540, 405]]
    grid = found(ruled(strokes)).grid
    assert (grid.shape, grid.doubt) == ((3, 3), "")


def test_a_frame_with_only_the_walls_of_cages_is_divided_by_them():
    frame = [[0, 0, 4, 0], [4, 0, 4, 4], [0, 4, 4, 4], [0, 0, 0, 4]]
    walls = [[0, 1, 2, 1], [1, 2, 4, 2], [0, 3, 3, 3], [1, 1, 1, 3], [2, 0, 2, 2], [3, 0, 3, 1], [3, 2, 3, 4]]
    assert found(ruled(80 + 120 * np.array(frame + walls))).grid.shape == (4, 4)


def test_bubbles_that_touch_are_counted():
    picture = ruled([])
    for row, column in np.ndindex(14, 5):
        cv2.circle(picture, (200 + 30 * column, 100 + 30 * row), 14, (0, 0, 0), 2, cv2.LINE_AA)
    assert found(picture).grid.shape == (14, 5)


def test_a_sparse_crossword_is_found_whole():
    picture = np.full((640, 640, 3), 255, np.uint8)
    for row, column in [(3, n) for n in range(9)] + [(n, 2) for n in range(7)] + [(n, 6) for n in range(2, 8)]:
        cv2.rectangle(picture, (60 + 56 * column, 60 + 56 * row, 57, 57), (0, 0, 0), 2)
    assert found(picture).grid.shape == (8, 9)


def test_a_grid_that_the_picture_cuts_is_a_concern_until_its_size_is_set():
    picture = drawn(digits(6, 8))[:, : 60 + 56 * 6 + 28].copy()
    result = pipeline.read(picture, game="grid")
    assert (result.status, result.boards[0].concerns[0].kind) == ("check", "layout")
    assert "beyond the right" in result.message
    assert pipeline.read(picture, game="grid", settings={"grid.rows": 6, "grid.columns": 6}).status == "ok"


def test_a_size_that_the_picture_does_not_bear_out_is_a_concern():
    grid = found(drawn(digits(6, 8)), rows=7).grid
    assert grid.shape == (7, 8)
    assert grid.doubt.startswith("The grid looks 6x8")


def test_the_cells_between_placed_corners_are_counted():
    grid = found(drawn(digits(6, 8)), corners=((116, 60), (396, 60), (396, 284), (116, 284))).grid
    assert (grid.shape, grid.by_hand) == ((4, 5), True)


def test_a_table_keeps_its_columns_when_its_corners_are_placed():
    xs = [50, 300, 380, 460, 540]
    picture = ruled([[x, 100, x, 400] for x in xs] + [[50, y, 540, y] for y in range(100, 401, 60)])
    for params in ({}, {"corners": ((50, 100), (540, 100), (540, 400), (50, 400))}):
        assert found(picture, **params).grid.mesh[2, :, 0] == pytest.approx(xs, abs=6)


def test_the_second_grid_of_a_page_can_be_chosen():
    picture = np.hstack([drawn(digits(6, 8)), drawn(digits(6, 4))])
    shapes = [candidate.shape for candidate in found(picture).search.candidates]
    assert shapes[0] == (6, 8)
    assert found(picture, candidate=shapes.index((6, 4)) + 1).grid.shape == (6, 4)
    assert found(picture, rows=6, columns=4).grid.corners[0] == pytest.approx((628, 60), abs=4)


def test_the_evidence_tells_a_side_that_was_measured_from_one_that_is_assumed():
    picture = drawn([["."] * 6] * 6)
    picture[120:170, 170:175] = 255
    views = {view.title: view for view in GRID.views(found(picture), source(picture))}
    assert isinstance(views["Evidence"], ImageView)
    measured, assumed = views["Evidence"].shapes
    assert (len(measured.paths), assumed.tone) == (2 * 6 * 7 - 1, "added")
    assert assumed.paths[0] == pytest.approx(np.array([[172, 116], [172, 172]]), abs=4)


@pytest.mark.parametrize("kind", ["blank", "noise", "text", "strip", "dot"])
def test_a_picture_with_no_grid_has_none(kind):
    picture = {
        "blank": np.full((400, 500, 3), 200, np.uint8),
        "noise": np.random.default_rng(0).integers(0, 256, (400, 500, 3), np.uint8),
        "text": drawn_grid("binary", 2)[0][:, -180:].copy(),
        "strip": np.zeros((1, 3000, 3), np.uint8),
        "dot": np.zeros((1, 1, 3), np.uint8),
    }[kind]
    assert found(picture).grid is None
