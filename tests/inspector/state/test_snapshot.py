from inspector.state.snapshot import Snapshot


def test_tuning_is_carried_to_another_picture_but_what_mends_one_picture_stays_with_it():
    here = Snapshot(settings={"blur.kernel": 7, "warp.turn": 90})
    there = Snapshot("sudoku", {"cells.median": 3, "projections.size": 6}, focus=(1, 2))
    assert here.carried_to(there) == Snapshot("sudoku", {"blur.kernel": 7, "projections.size": 6}, focus=(1, 2))


def test_the_command_line_overrules_only_what_it_names():
    saved = Snapshot("sudoku", {"blur.kernel": 7, "cells.median": 3})
    overruled = saved.overruled_by(Snapshot(settings={"blur.kernel": 5}))
    assert overruled == Snapshot("sudoku", {"blur.kernel": 5, "cells.median": 3})
    assert saved.overruled_by(Snapshot("beacon")).game == "beacon"
