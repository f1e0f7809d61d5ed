import numpy as np
import pytest

from pipeline.games.sudoku.solving.decide import decide
from tests.boards import PUZZLE

GIVENS, SOLUTION = (
    [int(t) if t != "." else 0 for row in rows for t in row] for rows in (PUZZLE.givens, PUZZLE.solution)
)
FIRST, SECOND = np.flatnonzero(GIVENS)[:2]
BLANK = GIVENS.index(0)
WRONG = SOLUTION[BLANK] % 9 + 1


def decided(changes, entries=()):
    chances, entry = np.eye(10)[GIVENS] + 1e-9, np.zeros(81)
    for cell, scores in changes.items():
        chances[cell] = [scores.get(value, 1e-9) for value in range(10)]
    entry[list(entries)] = 0.999
    return decide(chances, entry, (3, 3), plausible=0.002)


def test_a_clash_is_mended_by_a_plausible_runner_up():
    decision = decided({FIRST: {GIVENS[SECOND]: 0.7, GIVENS[FIRST]: 0.3}})
    assert (decision.values, decision.solution) == (tuple(GIVENS), tuple(SOLUTION))
    assert decision.confidence[FIRST] > 0.99


def test_a_smudge_read_as_a_symbol_becomes_empty():
    assert decided({BLANK: {WRONG: 0.8, 0: 0.2}}).values == tuple(GIVENS)


def test_a_repair_on_thin_evidence_stays_doubtful():
    decision = decided({FIRST: {GIVENS[SECOND]: 0.997, GIVENS[FIRST]: 0.003}})
    assert decision.values == tuple(GIVENS)
    assert decision.confidence[FIRST] < 0.9


def test_a_clear_reading_is_never_overruled():
    decision = decided({FIRST: {GIVENS[SECOND]: 1}})
    assert (decision.values[FIRST], decision.solved.verdict) == (GIVENS[SECOND], "conflict")


def test_one_solution_does_not_make_an_unsure_cell_sure():
    assert decided({BLANK: {0: 0.6, SOLUTION[BLANK]: 0.4}}).confidence[BLANK] == pytest.approx(0.6, abs=0.01)


def test_a_players_mistake_is_reported_as_written():
    decision = decided({BLANK: {WRONG: 0.999, SOLUTION[BLANK]: 0.001}}, entries=[BLANK])
    assert (decision.values[BLANK], decision.mistakes, decision.givens) == (WRONG, [BLANK], tuple(GIVENS))


def test_a_puzzle_written_wholly_by_hand_is_its_own_givens():
    assert decided({}, entries=range(81)).givens == tuple(GIVENS)
