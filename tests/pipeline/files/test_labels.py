"""Each game says how its board is labelled and compared."""

from dataclasses import dataclass, replace

import pytest

import pipeline
from pipeline.files.assets import SAMPLES
from pipeline.files.labels import read_cases
from pipeline.tuning.evaluation import judge
from tests.folders import confirm


@pytest.mark.parametrize(
    ("sample", "keys", "spoilt"),
    [
        ("started-by-hand.jpg", ["cells", "givens", "box"], {"solution": None}),
        ("newspaper.jpg", ["cells", "box"], {"box": (1, 9)}),
        ("beacon-patrol.jpg", ["cells", "score"], {"score": 8}),
        ("minesweeper.png", ["cells"], {"cells": (("e",),)}),
    ],
)
def test_a_confirmed_board_is_right_and_a_spoilt_one_is_not(tmp_path, sample, keys, spoilt):
    result = pipeline.read(SAMPLES / sample)
    confirm(tmp_path / sample, result.boards[0])
    (case,) = read_cases(tmp_path)
    assert list(case["boards"][0]) == keys
    assert judge(case, result).right
    assert not judge(case, replace(result, boards=(replace(result.boards[0], **spoilt),))).right


def test_confirming_again_drops_what_no_longer_holds(tmp_path):
    board = pipeline.read(SAMPLES / "started-by-hand.jpg").boards[0]
    assert confirm(tmp_path / "a.jpg", replace(board, solution=None))["tags"] == ["not-unique"]
    case = confirm(tmp_path / "a.jpg", replace(board, givens=board.cells))
    assert (case["tags"], list(case["boards"][0])) == ([], ["cells", "box"])


def test_a_field_of_a_users_board_is_compared_if_the_label_has_it():
    @dataclass(frozen=True)
    class Scored(pipeline.Board):
        score: int

    board = Scored((("X", "."),), ((1.0, 1.0),), (), (), (), 3)
    labels = [{"cells": ["x ."], "score": 3}, {"cells": ["x ."], "score": 4}, {"cells": ["x x"], "ignore": [[0, 1]]}]
    assert [board.agrees_with(label, []) for label in labels] == [True, False, True]
