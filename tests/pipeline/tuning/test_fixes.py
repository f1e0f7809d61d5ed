from dataclasses import replace

import numpy as np
import pytest

from pipeline.core.game import Retry
from pipeline.core.search import search
from pipeline.games.sudoku.game import SUDOKU
from pipeline.tuning.fixes import find_fixes
from tests.boards import PUZZLE, plain

SPOILING = {"source.retries": "off", "cells.least_ink": 1.0}


@pytest.fixture(autouse=True)
def few_tries(monkeypatch):
    monkeypatch.setattr("pipeline.tuning.fixes._MOST_TRIED", 5)


def test_only_what_helps_is_offered_and_it_reads_as_it_was_shown():
    fixes = find_fixes(search(SUDOKU, plain(), SPOILING).main, SPOILING)
    assert [fix.title for fix in fixes] == ["Reset Least ink in Cells", "Reset all settings"]
    for fix in fixes:
        assert search(SUDOKU, plain(), fix.settings).main.reading.board == fix.trace.reading.board
        assert fix.trace.reading.board.solution == PUZZLE.solution


def test_the_fixes_for_the_pictures_defect_are_tried_first():
    useless = [Retry("Blur it", {"blur.kernel": kernel}, when={"noisy"}) for kernel in range(5, 21, 2)]
    game = replace(
        SUDOKU, retries=(), fixes=(*useless, Retry("Stretch it", {"enhance.stretch": "yes"}, when={"faded"}))
    )
    trace = search(game, 235 + plain() // 30).main
    assert trace.reading is None
    assert [fix.title for fix in find_fixes(trace, {})] == ["Stretch it"]


def test_a_blank_has_no_fix():
    shares = []
    assert find_fixes(search(SUDOKU, np.full((60, 80, 3), 255, np.uint8)).main, {}, shares.append) == []
    assert shares == [0.2, 0.4, 0.6, 0.8, 1]
