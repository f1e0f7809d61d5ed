"""What a search remembers, on a game that reads whatever its script says."""

import gc
import weakref
from dataclasses import dataclass

import numpy as np
import pytest

from pipeline import Board, Cell, Game, Outcome, Stage, slider
from pipeline.core.concerns import Concern
from pipeline.core.game import Retry
from pipeline.core.geometry import UNIT_SQUARE, as_quad
from pipeline.core.search import search
from pipeline.core.stage import Guess
from pipeline.core.trust import Precedence, Quality, conclude, why_behind
from pipeline.registry import examine, repeat

IMAGE = np.zeros((100, 100, 3), np.uint8)


@dataclass(frozen=True)
class Params:
    way: int | None = slider(None, 0, 30, help="")


def board(*kinds, confidence=1.0, left=0, side=40):
    outline = UNIT_SQUARE * side + (left, 0)
    concerns = tuple(Concern(kind, (), f"It has {kind}.") for kind in kinds)
    found = Board((("x",),), ((confidence,),), (), (), as_quad(outline), concerns=concerns)
    return conclude(found, {(0, 0): Cell("x", confidence, (), IMAGE)}, outline[None, None], ("x",), "")


def scripted(*readings, name="scripted", several=True, made=None):
    """Its attempts give these readings in turn. None is a failure."""

    def look(_copy, params):
        scratch = np.zeros(1)
        if made is not None:
            made.append(weakref.ref(scratch))
        guesses = [Guess("way", {"look.way": way}, reason="A hunch.") for way in range(1, len(readings))]
        reading = readings[params.way or 0]
        return Outcome(
            (scratch, reading), guesses=guesses, failure="" if reading else "Nothing there.", signs=["always"]
        )

    stages = (
        Stage("copy", ("image",), np.copy, lambda *_: []),
        Stage("look", ("copy",), look, lambda *_: [], Params),
        Stage("read", ("look",), lambda looked: looked[1], lambda *_: []),
    )
    return Game(
        name, stages, several=several, retries=(Retry("Another way", "way", when={"always"}, tries=len(readings)),)
    )


def fates(findings):
    return [attempt.fate for attempt in findings.attempts]


def test_each_attempt_says_why_it_was_tried_and_why_it_lost():
    game = scripted(
        None, board("layout"), board("doubtful"), board("broken_rule"), board(), board(confidence=0.9), board()
    )
    findings = search(game, IMAGE)
    assert fates(findings) == [
        "Failed at the look stage.",
        "Lost to attempt 3: the picture does not bear out its layout.",
        "Lost to attempt 5: it has doubtful cells.",
        "Lost to attempt 3: it breaks a rule, or settles no answer.",
        "Kept as the best reading.",
        "Lost to attempt 5: its cells are less sure, at 90.000% on average against 100.000%.",
        "Lost to attempt 5: it is no better, and came later.",
    ]
    kept = findings.attempt_behind(findings.main)
    assert [attempt for attempt in findings.attempts if attempt.kept] == [kept]
    assert (kept.guesses, kept.status) == ({"look.way": 4}, "ok")
    assert kept.origin == "Another way, after attempt 1. A hunch."


def test_other_boards_say_why_they_are_not_the_main_one():
    findings = search(scripted(board(side=10), board(left=20), board("layout", left=70, side=20)), IMAGE)
    assert fates(findings)[:2] == [
        "Kept as board 2. It is not the main board: it is smaller.",
        "Kept as the main board.",
    ]
    assert fates(findings)[2].startswith("Left out")
    assert [findings.attempt_behind(trace).number for trace in findings.traces] == [2, 1]


def test_a_settled_reading_ends_the_search_for_a_single_board():
    findings = search(scripted(board("layout"), board(), board(), several=False), IMAGE)
    assert [attempt.kept for attempt in findings.attempts] == [False, True]
    assert "does not bear out" in fates(findings)[0]


def test_a_search_says_if_it_ran_out_of_runs():
    assert "used up" in search(scripted(None, None, None), IMAGE, most_runs=2).ending
    findings = search(scripted(None, None), IMAGE, most_runs=2)
    assert "No retry was left" in findings.ending
    assert not findings.attempt_behind(findings.main).kept


def test_a_stage_that_attempts_share_is_timed_once():
    findings = search(scripted(None, board()), IMAGE)
    _copy, *own = findings.main.steps
    assert findings.attempts[1].ms == sum(step.ms for step in own)
    assert findings.ms == findings.attempts[0].ms + findings.attempts[1].ms


def test_the_outputs_of_a_lost_attempt_are_freed():
    made = []
    findings = search(scripted(board("layout"), None, board(), made=made), IMAGE)
    gc.collect()
    assert [reference() is not None for reference in made] == [attempt.kept for attempt in findings.attempts]


def test_the_attempts_of_every_game_are_kept_and_can_be_repeated():
    games = [scripted(None, board("layout"), name="first"), scripted(board(), name="second")]
    findings = examine(IMAGE, games, {})
    assert [(attempt.game, attempt.kept) for attempt in findings.attempts] == [
        ("first", False),
        ("first", False),
        ("second", True),
    ]
    assert fates(findings)[1].startswith("Lost to Second")
    for attempt in findings.attempts:
        assert repeat(attempt, games, {}, findings.main, ()).message == attempt.message


@pytest.mark.parametrize("rank", [Quality, Precedence])
def test_every_field_that_ranks_has_a_reason_of_its_own(rank):
    best = rank(*[1] * len(rank._fields))
    worse = [best._replace(**{name: 0}) for name in rank._fields]
    assert len({why_behind(one, best) for one in worse} - {""}) == len(worse)
    assert not any(why_behind(best, one) for one in worse)
