"""The causes of Minesweeper's repairs."""

import numpy as np

from pipeline import Board, Cell, Reading
from pipeline.core.account import account_of
from pipeline.core.findings import Findings
from pipeline.core.runner import Trace
from pipeline.core.stage import Outcome, Step
from pipeline.games.minesweeper.game import MINESWEEPER
from pipeline.games.minesweeper.rules import TOKENS


def repairs_of(rows, repaired, first_read):
    tokens = tuple(tuple(row) for row in rows)
    cells = {
        position: Cell(token, 1, ((first_read, 0.6), (token, 0.4)), np.zeros(1))
        for position, token in np.ndenumerate(np.array(tokens, object))
    }
    board = Board(tokens, (), (), tuple(repaired), ((0, 0), (1, 0), (1, 1), (0, 1)))
    reading = Reading(board, cells, np.zeros(1), "ok", "", TOKENS)
    solve = Step(MINESWEEPER.stages[-1], (), None, Outcome(reading), ms=0)
    trace = Trace(MINESWEEPER, np.zeros(1), {}, (), (solve,))
    return dict(account_of(Findings((trace,)), trace, reading))["Repairs"]


def test_a_number_that_would_lack_its_mine_is_named():
    (entry,) = repairs_of(["00000", "01110", "01e10", "01110", "00000"], [(2, 2)], first_read="0")
    assert entry.heading == "Row 3, col 3: e (40.0%) in place of 0 (60.0%)"
    assert "counts the mines" in entry.detail and "row 2, col 3" in entry.detail
    assert entry.cells == ((2, 2), (1, 2), (2, 1), (2, 3))


def test_a_zero_beside_a_hidden_cell_is_named_and_many_like_repairs_are_counted():
    *listed, rest = repairs_of(["eeeee", "eeeee"], [(0, column) for column in range(5)], first_read="0")
    assert len(listed) == 3 and all("around a zero" in entry.detail for entry in listed)
    assert (rest.heading, rest.cells) == ("2 more cells: e in place of 0", ((0, 3), (0, 4)))
