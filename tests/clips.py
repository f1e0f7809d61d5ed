"""Frames for the tracker that cost little to make: a board is photographed once, and then moved and covered."""

from functools import cache

import cv2
import numpy as np

from models.training.generator.camera import Shot
from models.training.generator.clips import film, page_with
from pipeline.core.geometry import UNIT_SQUARE, homography, transform
from pipeline.live.tracker import Tracker
from pipeline.registry import GAMES
from tests.boards import PUZZLE

STILL = Shot((640, 480), 0.7, blur=0.7)
TABLE = 110
EMPTY = np.full((480, 640, 3), TABLE, np.uint8)
_SKIN = (205, 160, 130)
_GRAINS = np.random.default_rng(0).integers(0, 7, (3, *EMPTY.shape), np.uint8)


def photo_of(sheet):
    return next(film(*page_with(sheet), [STILL]))


@cache
def photo():
    return photo_of(PUZZLE.sheet())


def filmed(images):
    """With grain, so that no frame repeats the one before."""
    return [cv2.add(image, _GRAINS[index % len(_GRAINS)]) for index, image in enumerate(images)]


def frames(made, count):
    return filmed([(photo() if made is PUZZLE else photo_of(made.sheet())).image] * count)


def moved(image, right):
    return cv2.warpAffine(image, np.float32([[1, 0, right], [0, 1, 0]]), (640, 480), borderValue=(TABLE,) * 3)


def at(row, column):
    """The pixel at a place on the board, in cells from its top left corner."""
    return transform(homography(UNIT_SQUARE * 9, photo().corners), np.array([column, row])).round().astype(int).tolist()


def with_finger(image, column, width=70):
    """It lies along that column, from the board's top to the picture's bottom."""
    return cv2.line(image.copy(), at(0.5, column), at(14, column + 0.5), _SKIN, width, cv2.LINE_AA)


def sudoku_tracker(**options):
    return Tracker([GAMES["sudoku"]], **options)


def solutions(tracker, images):
    return [(reading := tracker.feed(image).reading) and reading.board.solution for image in images]
