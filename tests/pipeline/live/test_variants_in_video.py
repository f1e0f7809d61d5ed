import cv2
import numpy as np

from models.training.generator.variant_puzzles import make_variant
from tests.clips import solutions, sudoku_tracker
from tests.variants import BOXES, JIGSAW, KILLER, jigsaw, killer, scene_of


def test_a_jigsaw_keeps_its_regions_under_a_finger():
    image = jigsaw().image
    tracker = sudoku_tracker()
    regions = tracker.feed(image).reading.board.regions
    for x in (250, 350, 450):
        board = tracker.feed(cv2.line(image.copy(), (x, 200), (x + 30, 800), (205, 160, 130), 90)).reading.board
        assert (board.regions, board.solution) == (regions, JIGSAW.solution)


def test_a_killer_swapped_for_another_loses_its_solution_though_it_has_no_given_to_dispute():
    other = make_variant(seed=4, rules=BOXES, given=0, killer=True)
    assert (np.array(KILLER.givens) == ".").all()
    swapped = scene_of(other.sheet()).image
    shown = solutions(sudoku_tracker(), [killer().image, swapped, swapped, swapped])
    assert (shown[0], shown[-1]) == (KILLER.solution, other.solution)
