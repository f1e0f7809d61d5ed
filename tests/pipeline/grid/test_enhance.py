import cv2
import numpy as np
import pytest

import pipeline
from models.training.generator.camera import Shot
from models.training.generator.scene import plain_scene
from models.training.generator.style import Style
from pipeline.core.runner import run
from pipeline.core.search import search
from pipeline.games.sudoku.game import SUDOKU
from pipeline.grid.cells import CellsParams, cut_cells, is_shaken
from pipeline.grid.mesh import Grid
from pipeline.vision.restoring import find_streak
from tests.boards import PUZZLE, plain

PHOTO = plain_scene(PUZZLE.sheet(), shot=Shot(angle=3, noise=2, blur=0.6)).image


def shaken(step):
    streak = cv2.line(np.zeros((31, 31)), np.subtract(15, step).tolist(), np.add(15, step).tolist(), 1)
    return cv2.filter2D(PHOTO, -1, streak / streak.sum())


@pytest.mark.parametrize("step", [(8, 0), (5, -6)])
def test_a_streak_is_measured_and_undone(step):
    streak = find_streak(cv2.cvtColor(shaken(step), cv2.COLOR_RGB2GRAY))
    assert min(np.abs(way * streak - 2 * np.array(step)).max() for way in (1, -1)) < 1.5
    trace = search(SUDOKU, shaken(step)).main
    assert (trace.value("enhance.unshake"), trace.reading.board.solution) == ("yes", PUZZLE.solution)


def test_moire_is_not_taken_for_shake():
    scene = plain_scene(PUZZLE.sheet(), shot=Shot(angle=3, noise=2, blur=1.5))
    ys, xs = np.indices(scene.image.shape[:2])
    light = 0.75 + 0.25 * np.sin((0.8 * xs + 0.6 * ys) * 2 * np.pi / 4.3)
    striped = ((scene.image * 0.5 + 100) * light[..., None]).astype(np.uint8)
    enhanced = run(SUDOKU, striped, until="enhance").output("enhance")
    assert not is_shaken(cut_cells(enhanced, Grid(scene.meshes[0]), CellsParams()), enhanced)


def test_a_shaken_picture_gives_no_answer_until_it_is_dealt_with():
    reading = run(SUDOKU, shaken((4, -5)), {"threshold.method": "learned"}).reading
    assert (reading.board.solution, "The picture is shaken" in reading.message) == (None, True)


def test_a_sharp_picture_is_left_as_it_is():
    trace = run(SUDOKU, plain(), until="enhance")
    assert trace.output("enhance").levels is trace.output("source").levels


def test_unshaking_a_picture_with_no_streak_says_so():
    assert "No streak" in run(SUDOKU, np.zeros_like(plain()), {"enhance.unshake": "yes"}).failure


def test_red_print_on_green_is_read_though_it_is_flat_in_grey():
    red = (225, 60, 50)
    image = plain_scene(PUZZLE.sheet(), Style(paper=(40, 150, 75), ink=red, line_ink=red, box_ink=red)).image
    assert pipeline.read(image).boards[0].cells == PUZZLE.givens
    assert pipeline.read(image, settings={"enhance.channel": "red"}).boards[0].cells == PUZZLE.givens


@pytest.mark.parametrize("setting", ["enhance.contrast", "enhance.sharpen"])
def test_contrast_and_sharpening_steepen_the_edges_that_later_stages_see(setting):
    dull = cv2.GaussianBlur(plain() // 6 + 100, (0, 0), 2)

    def steepest(settings):
        return np.abs(np.diff(run(SUDOKU, dull, settings, until="blur").output("blur").astype(int))).max()

    assert steepest({setting: 4}) > 1.5 * steepest({})


def test_a_shake_that_hides_the_grid_is_looked_for():
    findings = search(SUDOKU, shaken((11, 0)))
    assert findings.main.reading.board.solution == PUZZLE.solution
    assert findings.attempt_behind(findings.main).origin.startswith("Look for a shake")
