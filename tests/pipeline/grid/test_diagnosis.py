from functools import cache

import cv2
import numpy as np
import pytest

from models.training.generator.camera import Shot
from models.training.generator.scene import plain_scene
from pipeline.core.runner import run
from pipeline.games.sudoku.game import SUDOKU
from tests.boards import PUZZLE, plain


@cache
def photo(**shot):
    return plain_scene(PUZZLE.sheet(), shot=Shot(**{"angle": 3, "noise": 2, "blur": 0.6} | shot)).image


def measured(image):
    return run(SUDOKU, np.clip(image, 0, 255).astype(np.uint8), until="measure")


def kinds(image):
    return [defect.kind for defect in measured(image).defects]


def off_a_monitor():
    """Its pixels show as fine, shallow stripes."""
    ys, xs = np.indices(photo().shape[:2])
    return photo() * (0.9 + 0.07 * np.sin((xs + 0.1 * ys) * 2 * np.pi / 3.3))[..., None]


@pytest.mark.parametrize(
    ("spoiled", "expected"),
    [
        (photo, []),
        (lambda: photo() * 0.3, ["dark"]),
        (lambda: 235 + photo() * 0.06, ["faded"]),
        (lambda: cv2.GaussianBlur(photo(), (0, 0), 3.5), ["blurred"]),
        (off_a_monitor, ["moire"]),
    ],
)
def test_a_defect_is_named_and_no_other(spoiled, expected):
    assert kinds(spoiled()) == expected


def test_small_sharp_print_is_neither_blurred_nor_striped():
    assert kinds(cv2.resize(plain(), None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)) == ["small"]


def test_a_grave_defect_goes_before_a_slight_one():
    assert kinds(cv2.GaussianBlur(photo(), (0, 0), 3.5) * 0.34) == ["blurred", "dark"]


def test_the_table_marks_only_what_is_unusual_and_gives_the_usual_range():
    table = measured(photo() * 0.3).step("measure").views()[0]
    (row,) = [row for row in table.rows if row.alarming]
    assert (row.texts[0], *row.texts[2:]) == ("Exposure", "90 or more", "! dark")
    assert table.legend.startswith("The picture is too dark. Add light.")


def test_the_verdict_does_not_say_that_a_dark_board_is_covered():
    image = photo().copy()
    middle = np.array(image.shape[:2]) // 2
    cv2.circle(image, middle[::-1].tolist(), 60, (220, 160, 130), -1)
    assert "uncover them" in run(SUDOKU, image).verdict
    verdict = run(SUDOKU, (image * 0.3).astype(np.uint8)).verdict
    assert "too dark" in verdict and "Too unclear to read, or covered" in verdict and "uncover" not in verdict


def test_a_wide_screen_of_text_has_no_defect():
    page = np.full((1440, 5120, 3), 255, np.uint8)
    words = np.random.default_rng(0).choice(list("aeinorst  "), (80, 700))
    for row, letters in enumerate(words):
        cv2.putText(page, "".join(letters), (0, 18 * row), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (0, 0, 0))
    assert kinds(page) == []
