"""The runs that a search spares itself once a board is settled."""

from pipeline import Game, Outcome, Stage
from pipeline.core.search import search
from pipeline.core.stage import Guess
from tests.pipeline.core.test_attempts import IMAGE, Params, board

HERE = board()
THERE = board(left=50)


def looking_at(*places, guesses):
    """Its ways find these boards. The last stage refuses one that is given in a list. Also the ways that it read."""
    read_ways = []

    def look(_image, params):
        way = params.way or 0
        [reading] = places[way] if isinstance(places[way], list) else [places[way]]
        return Outcome(way, guesses=guesses if way == 0 else (), place=reading.board.corners)

    def read(way, params):
        read_ways.append(way)
        if isinstance(places[way], list):
            return Outcome(None, guesses=[Guess({"read.way": 1}, 1, at=(70, 20))], failure="It is a crossword.")
        return places[way]

    stages = (
        Stage("look", ("image",), look, lambda *_: [], Params),
        Stage("read", ("look",), read, lambda *_: [], Params),
    )
    return Game("looking", stages, several=True), read_ways


def ways(*numbers):
    return [Guess({"look.way": number}, number) for number in numbers]


def test_a_settled_board_is_not_read_again_but_a_larger_one_around_it_is():
    game, read_ways = looking_at(HERE, HERE, board(side=44), guesses=ways(1, 2))
    findings = search(game, IMAGE)
    assert read_ways == [0, 2]
    assert findings.attempts[1].fate.startswith("Stopped after the look stage")


def test_a_doubtful_board_is_read_again():
    game, read_ways = looking_at(board("doubtful"), HERE, guesses=ways(1))
    assert (search(game, IMAGE).main.status, read_ways) == ("ok", [0, 1])


def test_a_refused_grid_gets_no_more_guesses_beside_a_settled_board():
    game, read_ways = looking_at(HERE, [THERE], guesses=ways(1))
    search(game, IMAGE)
    assert read_ways == [0, 1]
    game, read_ways = looking_at(board("doubtful"), [THERE], guesses=ways(1))
    search(game, IMAGE)
    assert read_ways == [0, 1, 1]


def test_a_wrong_correction_does_not_make_a_poor_reading_the_better_one():
    game, _ = looking_at(board("wrong_correction"), board("doubtful", side=44), guesses=ways(1))
    assert search(game, IMAGE).main.reading.board.concerns[0].kind == "wrong_correction"


def test_a_board_that_looks_too_covered_to_answer_is_sought_at_other_scales():
    covered = board("covered", "unsure_answer", confidence=0.9)
    game, _ = looking_at(covered, HERE, guesses=[Guess({"look.way": 1}, 2.5, at=(20, 20))])
    assert search(game, IMAGE).main.status == "ok"
