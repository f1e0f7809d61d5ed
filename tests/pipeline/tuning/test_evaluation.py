from pipeline.core.board import Board
from pipeline.reader import Result
from pipeline.tuning.evaluation import judge, summarize


def test_only_cells_that_are_compared_are_listed_and_a_missed_board_confuses_nothing():
    read = Board((("e", "1"), ("2", "3")), (), (), (), ())
    labels = [{"cells": ["7 7", "7 7"]}, {"cells": ["b 1", "2 4"], "ignore": [[1, 1]]}]
    judgement = judge({"file": "a", "boards": labels}, Result("a", "", "ok", "", 0, (read,)))
    assert summarize([judgement]).differences == (
        {"file": "a", "board": 0, "cell": (0, 0), "labelled": "b", "read": "e"},
    )
    assert (judgement.cells, judgement.wrong_cells) == (8, 5)
