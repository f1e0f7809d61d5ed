"""The runs that a search spares itself once a board is settled."""

import weakref
from dataclasses import replace

import numpy as np
import pytest

from pipeline import Game, Outcome, Stage
from pipeline.core.concerns import Defect
from pipeline.core.corrections import Correction
from pipeline.core.game import Retry
from pipeline.core.search import NEIGHBOUR, NO_BOARD, search
from pipeline.core.stage import Guess, remembered
from tests.pipeline.core.test_attempts import IMAGE, Params, board

HERE = board()
REFUSED_THERE = board("other_game", left=50)


ANYWHERE = Retry("Another way", "way", when={"always"})


def looking_at(*places, retry=ANYWHERE, defects=()):
    """Its ways find these boards, and the first offers the others. Also the ways that it read."""
    read_ways = []

    def look(_image, params):
        way = params.way or 0
        guesses = [Guess("way", {"look.way": other}) for other in range(1, len(places))]
        return Outcome(way, guesses=guesses, signs=["always"], place=places[way].board.corners)

    def read(way, _corrections, _params):
        read_ways.append(way)
        return places[way]

    stages = (
        Stage("look", ("image",), look, lambda *_: [], Params),
        Stage("read", ("look", "corrections"), read, lambda *_: [], Params),
    )
    retries = (retry, Retry("Read it again", {"read.way": 1}, when={NO_BOARD, NEIGHBOUR}))
    return Game("looking", stages, several=True, retries=retries, diagnose=lambda _outputs: defects), read_ways


def test_a_settled_board_is_not_read_again_but_a_larger_one_around_it_is():
    game, read_ways = looking_at(HERE, HERE, board(side=44))
    findings = search(game, IMAGE)
    assert read_ways == [0, 2]
    assert findings.attempts[1].fate.startswith("Stopped after the look stage")


def test_a_doubtful_board_is_read_again():
    game, read_ways = looking_at(board("doubtful"), HERE)
    assert (search(game, IMAGE).main.status, read_ways) == ("ok", [0, 1])


def test_a_refused_grid_gets_no_more_guesses_beside_a_settled_board():
    game, read_ways = looking_at(HERE, REFUSED_THERE)
    search(game, IMAGE)
    assert read_ways == [0, 1]
    game, read_ways = looking_at(board("doubtful"), REFUSED_THERE)
    search(game, IMAGE)
    assert read_ways == [0, 1, 1]


def test_a_wrong_correction_does_not_make_a_poor_reading_the_better_one():
    game, _ = looking_at(board("wrong_correction"), board("doubtful", side=44))
    assert search(game, IMAGE).main.reading.board.concerns[0].kind == "wrong_correction"


@pytest.mark.parametrize(
    ("first", "when", "runs"),
    [
        (board("doubtful"), "doubtful", 2),
        (board("doubtful"), "layout", 1),
        (board("doubtful"), "dark", 2),
        (board("mistake"), "dark", 1),
    ],
)
def test_a_retry_is_made_for_its_own_symptoms_and_for_defects_only_with_trouble(first, when, runs):
    game, _ = looking_at(first, HERE, retry=Retry("", "way", when={when}), defects=[Defect("dark", "")])
    assert len(search(game, IMAGE).attempts) == runs


def test_retries_can_be_turned_off():
    findings = search(looking_at(board("doubtful"), HERE)[0], IMAGE, {"source.retries": "off"})
    assert (len(findings.attempts), findings.ending) == (1, "Retries are off.")


def test_corrections_are_made_after_the_search_and_only_on_what_it_kept():
    game, read_ways = looking_at(board("doubtful"), HERE)
    correction = Correction((20, 20), (1, 1), "x")
    assert search(game, IMAGE, corrections=[correction]).main.corrections == (correction,)
    assert read_ways == [0, 1, 1]


def test_a_retry_is_made_only_so_often():
    poor = [board("doubtful", confidence=0.5 + way / 100) for way in range(6)]
    game, read_ways = looking_at(*poor, retry=Retry("", "way", when={"doubtful"}, tries=3))
    search(game, IMAGE)
    assert read_ways == [0, 1, 2, 3]


def test_a_retry_is_not_made_for_what_follows_from_another_defect():
    retry = Retry("", "way", when={"noisy"}, unless={"dark"})
    for kinds, runs in (["noisy"], 2), (["dark", "noisy"], 1):
        game, _ = looking_at(board("doubtful"), HERE, retry=retry, defects=[Defect(kind, "") for kind in kinds])
        assert len(search(game, IMAGE).attempts) == runs


@pytest.mark.parametrize(("defects", "runs"), [([], 2), ([Defect("moire", "")], 3)])
def test_two_looks_that_refuse_a_grid_alike_end_the_search_unless_the_picture_is_poor(defects, runs):
    looks = board("other_game"), board("other_game", side=40.5), HERE
    game, _ = looking_at(*looks, defects=defects)
    game = replace(game, retries=(Retry("", "way", when={NO_BOARD}),))
    assert len(search(game, IMAGE).attempts) == runs


def test_a_neighbour_that_the_picture_cuts_off_is_read_only_once():
    neighbour = board("outside", left=50)
    game, read_ways = looking_at(HERE, neighbour)
    search(replace(game, retries=(ANYWHERE, Retry("", {"read.way": 1}, when={"outside"}))), IMAGE)
    assert read_ways == [0, 1]


def test_candidates_are_found_once_for_each_input_and_forgotten_with_it():
    class Ink:
        pass

    calls = []
    find = remembered(lambda _ink, limit: calls.append(limit) or np.zeros(1))
    ink = Ink()
    found = weakref.ref(find(ink, 1))
    assert find(ink, 1) is found()
    del ink
    assert found() is None
    other = Ink()
    find(other, 1), find(other, 2)
    assert calls == [1, 1, 2]
