from dataclasses import replace

from pipeline.core.board import Board, label_rows
from pipeline.tuning.relabelling import relabel

ONE, OTHER = ["1 .", ". 2"], [". 3", "4 ."]


def board(rows):
    return Board(label_rows(rows), (), (), (), ())


def case(*labels, **keys):
    return {"file": "a.jpg", "boards": [{"cells": rows} for rows in labels], **keys}


def test_boards_that_are_read_in_another_order_than_labelled_change_nothing():
    old = case(ONE, OTHER, labels="Ann")
    new = relabel("a.jpg", old, [board(OTHER), board(ONE)])
    assert (new.case, new.changes) == (old, ())


def test_a_board_replaces_its_own_label_and_one_that_was_not_read_stays():
    new = relabel("a.jpg", case(ONE, OTHER), [board([". 3", "1 ."])])
    assert (new.case, new.changes) == (case(ONE, [". 3", "1 ."]), ("Row 2, col 1: 4 becomes 1",))


def test_a_board_of_another_size_replaces_a_label_and_one_more_is_added():
    new = relabel("a.jpg", case(["1"]), [board(ONE), board(OTHER)])
    assert new.case == case(ONE, OTHER)
    assert new.changes == ("Board 1 is 2x2, and replaces a label of 1x1.", "Board 2 is added.")


def test_the_credit_says_once_that_the_label_was_changed():
    once = relabel("a.jpg", case(ONE, labels="Ann"), [board(OTHER)]).case
    twice = relabel("a.jpg", once, [board(ONE)]).case
    assert once["labels"] == twice["labels"] == "changed in Gridlens; before that: Ann"


def test_an_unseen_cell_is_ignored_until_it_is_known():
    covered = relabel("a.jpg", None, [replace(board([". .", ". 2"]), unseen=((0, 0),))]).case
    assert covered["boards"][0]["ignore"] == [[0, 0]]
    assert relabel("a.jpg", covered, [board(ONE)]).case == case(ONE)
