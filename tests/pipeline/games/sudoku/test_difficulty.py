import pytest

from pipeline.games.sudoku.play.difficulty import difficulty_of
from pipeline.games.sudoku.play.state import Play
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.solving.solver import FOR_TEXT, solve_grid

PUZZLES = {
    "Easy": "000000900070293000002600050004507600000410070000009180000006010009000300050700060",
    "Medium": "300000004080400037000009050105690000000000406900007200050006000700820000000005079",
    "Hard": "000370020065400070000000800100000000000700350020906000082040000000000060007002041",
    "Very hard": "157000000000306000000000900000002007000019000642000008084500010900000630000000040",
}


@pytest.mark.parametrize("name", PUZZLES)
def test_a_puzzle_is_as_hard_as_its_hardest_step_however_much_is_filled_in(name):
    givens = tuple(map(int, PUZZLES[name]))
    rules = Rules.of_box((3, 3))
    (solution,) = solve_grid(givens, rules, FOR_TEXT).solutions
    finished = Play(rules, tuple("123456789"), givens, solution, solution, (0,) * 81, (0,) * 81)
    assert difficulty_of(finished).name == name
