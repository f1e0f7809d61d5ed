import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.training.generator.puzzles import make_puzzle
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.rules.units import BOXES
from pipeline.games.sudoku.solving.solver import Budget, solve_grid
from tests.boards import is_solution


def every_4x4():
    for three_rows in itertools.product(itertools.permutations(range(1, 5)), repeat=3):
        columns = list(zip(*three_rows, strict=True))
        if all(len(set(column)) == 3 for column in columns):
            last_row = [1 + 2 + 3 + 4 - sum(column) for column in columns]
            grid = tuple(itertools.chain(*three_rows, last_row))
            if is_solution(grid, grid, (2, 2)):
                yield grid


EVERY_4X4 = list(every_4x4())


def values(rows):
    return [int(token) if token != "." else 0 for row in rows for token in row]


@given(st.dictionaries(st.integers(0, 15), st.integers(1, 4), max_size=7), st.sampled_from(EVERY_4X4), st.booleans())
def test_verdicts_agree_with_a_list_of_every_4x4(givens, solution, keep_sound):
    assert len(EVERY_4X4) == 288
    grid = [0] * 16
    for cell, value in givens.items():
        grid[cell] = solution[cell] if keep_sound else value
    fitting = [full for full in EVERY_4X4 if is_solution(full, grid, (2, 2))]
    solved = solve_grid(grid, Rules.of_box((2, 2)))
    assert solved.verdict in {0: ("none", "conflict"), 1: ("unique",)}.get(len(fitting), ("several",))
    assert set(solved.solutions) <= set(fitting)
    assert len(set(solved.solutions)) == min(len(fitting), 2)


@pytest.mark.parametrize("name", ["2x2", "2x3", "3x2", "2x4", "3x3", "2x5", "3x4", "4x3", "4x4", "3x5", "5x5"])
def test_every_box_shape_is_solved(name):
    made = make_puzzle(2, BOXES[name], given=0.6 if name == "5x5" else 0.3)
    solved = solve_grid(values(made.givens), Rules.of_box(made.box))
    assert solved.verdict == "unique"
    assert is_solution(solved.solutions[0], values(made.givens), made.box)


def test_clashing_givens_are_named_without_a_search():
    solved = solve_grid([5, 0, 0, 5] + [0] * 77, Rules.of_box((3, 3)))
    assert (solved.verdict, solved.clashes, solved.steps) == ("conflict", (0, 3), 0)


def test_an_empty_grid_has_several_solutions():
    solved = solve_grid([0] * 256, Rules.of_box((4, 4)))
    assert solved.verdict == "several"
    assert all(is_solution(solution, [0] * 256, (4, 4)) for solution in solved.solutions)


def test_a_sparse_grid_with_no_solution_gets_a_verdict():
    grid = [0] * 81
    grid[0:6] = 1, 2, 3, 4, 5, 6
    grid[15] = 7
    assert solve_grid(grid, Rules.of_box((3, 3))).verdict == "none"


def test_the_search_stops_at_its_budget():
    assert solve_grid([0] * 81, Rules.of_box((3, 3)), Budget(steps=10)).verdict == "gave_up"
