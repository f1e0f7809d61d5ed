"""The rivals in Sudoku's decisions, and the causes of its repairs."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from pipeline.core.runner import run
from pipeline.games.sudoku.game import SUDOKU
from pipeline.games.sudoku.reasons import explain_repair
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.solving.solver import solve_grid
from pipeline.render.raster import rasterize
from pipeline.render.sheets import flatten
from tests.boards import PUZZLE, plain
from tests.pipeline.grid.test_enhance import shaken

RULES = Rules.of_box((3, 3))
GIVENS = [0 if token == "." else int(token) for row in PUZZLE.givens for token in row]
SOLUTION = [int(token) for row in PUZZLE.solution for token in row]


@cache
def plain_run():
    return run(SUDOKU, plain())


def table_of(trace, stage, title):
    views = trace.step(stage).views()
    return views[views.titles.index(title)]


def test_the_chosen_rival_is_the_runs_own_value_and_every_table_can_be_drawn():
    trace = plain_run()
    for step in trace.steps:
        for contest in step.contests:
            table = table_of(trace, step.stage.name, contest.title)
            assert rasterize(flatten(table)).max() > 200
            chosen = [row.settings for row in table.rows if row.chosen]
            assert chosen == ([{key: trace.value(key) for key in contest.settings}] if contest.settings else [])
            assert not contest.settings or table.rows[0].chosen


def test_a_pinned_size_is_shown_beside_the_better_one():
    trace = run(SUDOKU, plain(), {"projections.size": 6}, plain_run(), until="projections")
    sizes = table_of(trace, "projections", "Size")
    assert (sizes.rows[0].texts[0], sizes.rows[0].chosen, "fixed the size" in sizes.legend) == ("9x9", False, True)
    assert {row.texts[0] for row in table_of(trace, "projections", "Box shape").rows} == {"2x3", "3x2"}


def test_a_size_that_only_a_jigsaw_has_is_listed_and_has_no_box():
    trace = run(SUDOKU, plain(), {"projections.size": 7}, plain_run(), until="projections")
    assert [row.texts[0] for row in table_of(trace, "projections", "Size").rows if row.chosen] == ["7x7"]
    boxes = table_of(trace, "projections", "Box shape")
    assert boxes.rows == () and rasterize(flatten(boxes)).size


@pytest.mark.parametrize(("turn", "mirror"), [(0, "no"), (90, "no"), (90, "yes"), (270, "yes")])
def test_the_best_pose_is_the_same_from_whichever_it_is_seen(turn, mirror):
    sideways = np.rot90(plain()).copy()
    trace = run(SUDOKU, sideways, {"warp.turn": turn, "warp.mirror": mirror}, until="read")
    rows = table_of(trace, "read", "Turn and mirror").rows
    assert rows[0].settings == {"warp.turn": 90, "warp.mirror": "no"}
    assert [row.texts[:2] for row in rows if row.chosen] == [(f"{turn}°", mirror)]


def test_light_lines_score_best_on_a_negative():
    trace = run(SUDOKU, 255 - plain(), until="threshold")
    scores = {row.texts[0]: float(row.texts[2]) for row in table_of(trace, "threshold", "Polarity").rows}
    assert scores["light"] > 3 * scores["dark"]


def test_a_streak_is_given_with_its_length_and_direction():
    trace = run(SUDOKU, shaken((6, -6)), until="enhance")
    assert "18 px, at 45°" in table_of(trace, "enhance", "Shake").rows[1].texts[1]  # 13 pixels along a diagonal


def repaired(cell, read_as, entry=False):
    """The cause, when the classifier has the truth as its runner-up."""
    step = plain_run().steps[-1]
    symbols, *others = step.inputs
    chances = symbols.by_cell
    chances[cell] = 1e-9
    chances[cell, [read_as, SOLUTION[cell]]] = 0.6, 0.4
    entries = np.where(np.arange(81) == cell, float(entry), symbols.entry.ravel()).reshape(9, 9)
    reading = step.stage.compute(
        replace(symbols, chances=chances.reshape(9, 9, -1), entry=entries), *others, step.params
    ).output
    assert reading.board.repaired == (divmod(cell, 9),)
    return explain_repair(reading, divmod(cell, 9))


def changed(cell, value):
    return [value if index == cell else given for index, given in enumerate(GIVENS)]


def first_change(verdict, values):
    changes = ((cell, value) for cell in np.flatnonzero(GIVENS).tolist() for value in values)
    return next(change for change in changes if solve_grid(changed(*change), RULES).verdict == verdict)


def test_a_clash_names_its_unit_and_the_other_cell():
    one, other = [cell for cell in range(9) if GIVENS[cell]][:2]
    cause = repaired(one, GIVENS[other])
    assert cause.sentence == f"No symbol repeats in row 1, which has its {GIVENS[other]} at row 1, col {other + 1}."
    assert cause.cells == ((0, other),)


def test_a_reading_with_no_solution_names_givens_that_suffice_for_that():
    cell, value = first_change("none", range(1, 10))
    cause = repaired(cell, value)
    named = {cell, *(9 * row + column for row, column in cause.cells)}
    only_those = [given if index in named else 0 for index, given in enumerate(changed(cell, value))]
    assert "has none" in cause.sentence and len(named) < np.count_nonzero(GIVENS)
    assert solve_grid(only_those, RULES).verdict == "none"


def test_an_unclear_entry_is_owed_to_the_solution():
    cell, value = next(
        (cell, value)
        for cell in range(81)
        for value in range(1, 10)
        if not GIVENS[cell] and solve_grid(changed(cell, value), RULES).verdict == "none"
    )
    assert "unclear entry" in repaired(cell, value, entry=True).sentence
