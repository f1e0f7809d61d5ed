"""Boards that are cut off, covered or shaken: what was not seen is unknown, and no answer rests on it."""

import cv2
import numpy as np
import pytest

import pipeline
from models.training.generator import covers, things
from models.training.generator.board import draw_board
from models.training.generator.camera import Shot
from models.training.generator.puzzles import make_puzzle
from models.training.generator.scene import plain_scene
from models.training.generator.sheet import Sheet
from models.training.generator.style import Style
from pipeline.core.corrections import Correction
from pipeline.core.geometry import centre, mesh_cells
from pipeline.core.search import search
from pipeline.games.sudoku.game import SUDOKU
from pipeline.vision.covers import blot_darkness
from tests.boards import PUZZLE
from tests.pipeline.games.sudoku.test_reading import page_of

SCENE = plain_scene(PUZZLE.sheet(), shot=Shot(angle=2, tilt=0.08, noise=2, blur=0.6))
CENTRES = mesh_cells(SCENE.meshes[0]).mean(axis=2)
PITCH = 57
MINIMAL = make_puzzle(3, given=0)


def read(image):
    return pipeline.read(image, game="sudoku")


def assert_true_where_seen(board, made=PUZZLE):
    expected = [
        tuple("." if (row, column) in board.unseen else token for column, token in enumerate(tokens))
        for row, tokens in enumerate(made.givens)
    ]
    assert (list(board.cells), board.box) == (expected, made.box)
    assert board.solution in (None, made.solution)


def without_top_rows(made, rows):
    scene = plain_scene(made.sheet())
    return scene.image[round(scene.meshes[0][rows, 0, 1]) :]


@pytest.mark.parametrize(
    ("made", "rows", "words"),
    [
        (PUZZLE, 1, "The top row is outside the picture."),
        (PUZZLE, 2, "The top 2 rows are outside the picture."),
        (make_puzzle(1, (2, 3)), 1, "The top row is outside the picture."),
        (make_puzzle(1, (3, 4), given=0.6), 2, "The top 2 rows are outside the picture."),
    ],
)
def test_a_board_that_is_cut_off_keeps_its_size_and_says_what_is_missing(made, rows, words):
    result = read(without_top_rows(made, rows))
    assert_true_where_seen(result.boards[0], made)
    assert result.boards[0].unseen == tuple(np.ndindex(rows, len(made.givens)))
    assert (result.status, words in result.message) == ("check", True)


def test_a_nine_by_nine_cut_down_to_eight_each_way_is_no_eight_by_eight():
    right, bottom = plain_scene(PUZZLE.sheet()).meshes[0][8, 8].round().astype(int)
    result = read(plain_scene(PUZZLE.sheet()).image[: bottom + 2, : right + 2])
    assert_true_where_seen(result.boards[0])
    assert "The bottom row and the right column are outside" in result.message


def test_a_slanting_edge_through_the_last_column():
    board = read(SCENE.image[:, : round(CENTRES[4, 8, 0] - 8)]).boards[0]
    assert_true_where_seen(board)
    assert {column for _, column in board.unseen} == {8}


def test_what_was_seen_is_solved_if_it_has_one_solution_and_not_otherwise():
    rich = make_puzzle(2, given=0.75)
    assert read(without_top_rows(rich, 1)).boards[0].solution == rich.solution
    board = read(without_top_rows(MINIMAL, 1)).boards[0]
    assert (board.solution, board.repaired) == (None, ())


def test_typing_in_the_unseen_cells_settles_them():
    image = without_top_rows(MINIMAL, 1)
    first = search(SUDOKU, image).main.reading
    typed = [
        Correction(centre(first.outlines[cell]), (9, 9), MINIMAL.givens[0][cell[1]]) for cell in first.board.unseen
    ]
    reading = search(SUDOKU, image, corrections=typed).main.reading
    assert (reading.status, reading.board.unseen, reading.board.solution) == ("ok", (), MINIMAL.solution)


@pytest.mark.parametrize("draw", [things.finger, things.disc, things.note, things.dialog, things.tear])
def test_a_covered_cell_is_unseen(draw):
    rng = np.random.default_rng(1)
    image, hidden = covers.lay(SCENE.image, draw((640, 640), CENTRES[1, 1], PITCH, rng), PITCH, rng)
    xs, ys = CENTRES.round().astype(int).transpose(2, 0, 1)
    wholly_hidden = set(map(tuple, np.argwhere(cv2.blur(hidden, (41, 41))[ys, xs] > 0.9).tolist()))
    result = read(image)
    assert_true_where_seen(result.boards[0])
    assert set(result.boards[0].unseen) >= wholly_hidden != set()
    assert "covered: uncover" in result.message


def test_a_pen_that_the_pictures_edge_cuts_short_is_a_cover():
    made = make_puzzle(1, (2, 2), given=0.5)
    scene = plain_scene(made.sheet())
    (left, top), (right, bottom) = scene.meshes[0][[0, -1], [0, -1]].round().astype(int)
    image = cv2.resize(scene.image[top:bottom, left:right], (240, 240), interpolation=cv2.INTER_AREA)
    cv2.line(image, (30, 30), (-170, 50), (200, 30, 30), 18, cv2.LINE_AA)
    assert read(image).boards[0].unseen == ((0, 0),)


def test_glare_is_a_cover():
    ys, xs = np.indices((640, 640))
    shine = np.clip(1.6 * np.exp(-(np.hypot(xs - CENTRES[1, 1, 0], ys - CENTRES[1, 1, 1]) ** 2) / 8000), 0, 1)[
        ..., None
    ]
    board = read((SCENE.image * (1 - shine) + 255 * shine).astype(np.uint8)).boards[0]
    assert_true_where_seen(board)
    assert (1, 1) in board.unseen


@pytest.mark.parametrize("cell", [PUZZLE.blanks[20], (1, 1)], ids=["blank", "given"])
def test_a_pointer_is_no_symbol(cell):
    rng = np.random.default_rng(2)
    image, _ = covers.lay(SCENE.image, things.pointer((640, 640), CENTRES[cell] - 12, PITCH, rng), PITCH, rng)
    assert_true_where_seen(read(image).boards[0])


@pytest.mark.parametrize("ink", [(35, 35, 40), (30, 50, 150), (170, 30, 30)], ids=["black", "blue", "red"])
@pytest.mark.parametrize(("shape", "angle"), [((0.6, 0.6), 0), ((0.9, 0.45), 100), ((1.4, 0.5), 45)])
def test_a_blot_of_ink_is_neither_empty_nor_a_symbol(ink, shape, angle):
    image = SCENE.image.copy()
    cv2.ellipse(image, (tuple(CENTRES[1, 1]), tuple(PITCH * np.array(shape)), angle), ink, cv2.FILLED)
    result = read(image)
    assert (result.status, result.boards[0].unseen) == ("check", ((1, 1),))
    assert_true_where_seen(result.boards[0])


def test_the_disc_with_which_an_app_marks_an_empty_cell_is_no_blot():
    image = SCENE.image.copy()
    cv2.ellipse(image, (tuple(CENTRES[PUZZLE.blanks[20]]), (0.9 * PITCH, 0.9 * PITCH), 0), (30, 90, 200), cv2.FILLED)
    result = read(image)
    assert (result.status, result.boards[0].cells) == ("ok", PUZZLE.givens)


@pytest.mark.parametrize("colour", [(255, 235, 80), (255, 130, 170), (165, 165, 165)], ids=["yellow", "pink", "grey"])
@pytest.mark.parametrize("shot", [None, Shot(angle=2, noise=5, shadow=0.3, blur=0.6)], ids=["screenshot", "photo"])
def test_a_sticker_within_one_cell_hides_it(colour, shot):
    scene = plain_scene(PUZZLE.sheet(), shot=shot)
    at = next(at for at in np.ndindex(9, 9) if at not in PUZZLE.blanks and min(at) > 2)
    outline = mesh_cells(scene.meshes[0])[at]
    side = 0.72 * np.linalg.norm(outline[0] - outline[1])
    corners = cv2.boxPoints((tuple(outline.mean(axis=0)), (side, side), 15))
    result = read(cv2.fillConvexPoly(scene.image.copy(), corners.round().astype(int), colour))
    assert (result.status, result.boards[0].unseen) == ("check", (at,))
    assert_true_where_seen(result.boards[0])


@pytest.mark.parametrize(("taped", "status"), [((), "ok"), (((0, 1),), "check")])
def test_a_gap_in_a_symmetric_puzzle_is_doubtful(taped, status):
    line = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
    rows = [list(line[start : start + 9]) for start in range(0, 81, 9)]
    for row, column in taped:
        rows[row][column] = "."
    result = read(plain_scene(Sheet(tuple(map(tuple, rows)), (3, 3))).image)
    assert (result.status, result.boards[0].doubtful, result.boards[0].verdict) == (status, taped, "unique")


def test_a_symbol_that_the_board_shows_nowhere_is_a_concern_until_the_alphabet_is_set():
    made = make_puzzle(1, (4, 4), "from-0", given=0.8)
    rows = tuple(tuple(token.replace("0", ".") for token in row) for row in made.givens)
    image = plain_scene(Sheet(rows, made.box)).image
    assert read(image).message == "Solved. It shows no G, so that may stand for 0. Set the alphabet."
    result = pipeline.read(image, game="sudoku", settings={"read.alphabet": "from-0"})
    assert (result.status, result.boards[0].solution) == ("ok", made.solution)


def test_a_round_sticker_in_the_very_middle_of_a_cell_is_no_highlight():
    scene = plain_scene(PUZZLE.sheet())
    at = next(at for at in np.ndindex(9, 9) if at not in PUZZLE.blanks and min(at) > 2)
    outline = mesh_cells(scene.meshes[0])[at]
    side = 0.72 * np.linalg.norm(outline[0] - outline[1])
    image = cv2.ellipse(scene.image.copy(), (tuple(outline.mean(axis=0)), (side, side), 0), (255, 235, 80), cv2.FILLED)
    assert read(image).boards[0].unseen == (at,)


def test_dark_tiles_with_light_gaps_are_no_blots():
    crops = np.full((16, 32, 32, 3), 230, np.uint8)
    crops[:, 6:-6, 6:-6] = 40
    assert blot_darkness(crops).max() == 0


@pytest.mark.parametrize("seed", range(5))
def test_a_shadow_a_stain_or_a_crease_is_no_cover(seed):
    result = read(covers.disguise(SCENE.image, CENTRES[3, 5], PITCH, np.random.default_rng(seed)))
    assert (result.status, result.boards[0].cells) == ("ok", PUZZLE.givens)


def test_a_cut_off_puzzle_stays_the_main_board_beside_a_small_printed_solution():
    page = page_of((PUZZLE.sheet(), (40, 200), 66), (Sheet(make_puzzle(7).solution, (3, 3)), (760, 60), 34))
    result = read(page[: 200 + 8 * 66])
    assert_true_where_seen(result.boards[0])
    assert result.status == "check"


def test_the_warning_names_a_second_puzzle_with_concerns():
    other = make_puzzle(7)
    row, column = other.blanks[0]
    clashing = Sheet(other.sheet({(row, column): max(other.givens[row])}).cells, (3, 3))
    result = read(page_of((PUZZLE.sheet(), (40, 40), 60), (clashing, (700, 300), 50)))
    assert (result.status, result.warning.startswith("Board 2 needs a look.")) == ("ok", True)


def test_the_warning_names_a_second_puzzle_that_was_not_read():
    page = page_of((PUZZLE.sheet(), (40, 40), 60))
    draw_board(page, (800, 420), make_puzzle(7).sheet(), Style(cell=48, ink=Style().paper), np.random.default_rng(0))
    result = read(page)
    assert (len(result.boards), "bottom right, was seen but not read" in result.warning) == (1, True)
    assert read(page_of((PUZZLE.sheet(), (40, 40), 60))).warning is None
