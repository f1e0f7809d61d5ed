import pytest

from pipeline.games.sudoku.rules.rules import Cage, Rules, RulesError

CLASSIC = Rules.of_box((3, 3))
FIVE = "AAABB" "AABBB" "CCCDD" "CECDD" "EEEED"  # fmt: skip


def test_the_same_rules_are_equal_however_they_were_put_together():
    cages = [Cage(3, (1, 0)), Cage(17, (79, 80))]
    one = CLASSIC.with_diagonals().with_windows().with_cages(cages)
    other = CLASSIC.with_cages(reversed(cages)).with_windows().with_diagonals().with_diagonals()
    assert len({one, other}) == 1
    assert one.variants == ("diagonal", "killer", "windoku")
    assert Rules.of_regions(FIVE) == Rules.of_regions([-ord(letter) for letter in FIVE])


def test_regions_that_are_boxes_make_a_classic():
    rules = Rules.of_regions("zzyy" * 2 + "aabb" * 2)
    assert (rules, rules.box, rules.variants) == (Rules.of_box((2, 2)), (2, 2), ())


def test_a_jigsaw_may_have_a_size_that_has_no_boxes():
    rules = Rules.of_regions(FIVE)
    assert (rules.size, rules.box, rules.variants) == (5, None, ("jigsaw",))
    assert rules.region_of == tuple("ABCDE".index(letter) for letter in FIVE)


def test_the_windows_lie_one_cell_from_the_edge_and_from_each_other():
    windows = CLASSIC.with_windows().units_of_kind("window")
    assert [(window.cells[0], window.cells[-1]) for window in windows] == [(10, 30), (14, 34), (46, 66), (50, 70)]


def test_diagonals_and_cages_add_peers():
    rules = CLASSIC.with_diagonals().with_cages([Cage(10, (2, 3, 12))])
    assert set(rules.peers[0]) - set(CLASSIC.peers[0]) == {30, 40, 50, 60, 70, 80}
    assert set(rules.peers[2]) - set(CLASSIC.peers[2]) == {12}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Rules.of_regions("B" + FIVE[1:]), "region at row 1, col 1 has 6 cells, and not 5"),
        (lambda: Rules.of_regions("ABC" * 3), "4 to 12"),
        (lambda: Rules.of_box((2, 3)).with_windows(), "no windows"),
        (lambda: CLASSIC.with_cages([Cage(3, (0, 1)), Cage(4, (1, 2))]), "col 2 is in two cages"),
        (lambda: CLASSIC.with_cages([Cage(3, (80, 81))]), "does not lie on the board"),
        (lambda: CLASSIC.with_cages([Cage(50, tuple(range(10)))]), "10 cells"),
    ],
)
def test_what_makes_no_sudoku_is_refused_with_its_reason(make, message):
    with pytest.raises(RulesError, match=message):
        make()
