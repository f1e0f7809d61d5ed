"""Links give their puzzle with its rules, or the reason why not."""

import contextlib
import json
import string
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pipeline
from pipeline.games.sudoku.rules.rules import Cage, Rules
from pipeline.games.sudoku.rules.units import spell
from pipeline.games.sudoku.text.links import COPY_FORMS, _packed, _unpacked
from pipeline.games.sudoku.text.parse import holds_puzzle, parse
from tests.boards import PUZZLE
from tests.variant_puzzles import KINDS, make_variant

CLASSIC = Rules.of_box((3, 3))
GIVENS = tuple(0 if token == "." else int(token) for row in PUZZLE.givens for token in row)
DIGITS = "".join(map(str, GIVENS))
BLANK = GIVENS.index(0)  # A player has entered a 9 there.
WIKI = "https://www.sudokuwiki.org/"
JIGSAW, WINDOKU = make_variant("9j"), make_variant("9w")
SMALL = (1, 0, 0, 0, 0, 0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 4)
SMALL_SCL = (
    "{id:'it\\'s, a:t',ce:[[{v:1},,,],[,,{v:2},],[,{v:3},,],[,,,{v:4}]],"
    "re:[[[0,0],[0,1],[1,0],[1,1]],[[0,2],[0,3],[1,2],[1,3]],[[2,0],[2,1],[3,0],[3,1]],[[2,2],[2,3],[3,2],[3,3]]],"
    "ca:[{v:'title: A'},{ce:[[0,0],[0,1]],v:3,unique:t}]%s}"
)
DIAGONALS = ",l:[{c:34BBE6,wp:[[0,0],[4,4]]},{c:#0,wp:[[4,0],[0,4]]}]"


def in_base(numbers, base, width):
    digits = string.digits + string.ascii_lowercase
    return "".join(digits[number // base**place % base] for number in numbers for place in reversed(range(width)))


def fpuzzles(givens=GIVENS, cell=lambda index: {}, **more):
    cells = [({"value": value, "given": True} if value else {}) | cell(index) for index, value in enumerate(givens)]
    return _packed(json.dumps({"size": 9, "grid": [cells[at : at + 9] for at in range(0, 81, 9)], **more}))


def read(text):
    (puzzle,) = parse(text)
    return puzzle.grid, puzzle.rules


PLAYED = fpuzzles(cell=lambda index: {"value": 9} if index == BLANK else {}, title="A", antiknight=False)
OLD_PACKED = in_base(
    [1 << value | 1 if value else 512 if at == BLANK else 1022 for at, value in enumerate(GIVENS)], 32, 2
)
VERSION_B = "S9B" + in_base([value or (18 if at == BLANK else 529) for at, value in enumerate(GIVENS)], 36, 2)
CLASSICS = {
    "SudokuWiki's old packing": f"{WIKI}sudoku.htm?bd={OLD_PACKED}",
    "SudokuWiki's version B": f"See {WIKI}sudoku.htm?bd={VERSION_B}.",
    "the same with no address": VERSION_B,
    "f-puzzles": f"https://www.f-puzzles.com/?load={quote(PLAYED, safe='')}",
    "SudokuPad, with a setting": f"https://sudokupad.app/fpuzzles{PLAYED}?setting-nogrid=0",
    "its old address, in Markdown": "[{0}]({0})".format(f"https://app.crackingthecryptic.com/sudoku/fpuz{PLAYED}"),
    "its parameter": f"sudokupad.app/scf?puzzleid=fpuzzles{PLAYED}",
    "its digits": f"https://sudokupad.app/scf{DIGITS}",
    "puzz.link": f"https://puzz.link/p?sudoku/9/9/{DIGITS.replace('000', 'i').replace('0', 'g')}",
    "Solo's page": "https://example.org/puzzles/js/solo.html#"
    + quote(COPY_FORMS["Solo Game ID"](PUZZLE.givens, CLASSIC)),
    "a short link beside a puzzle": f"From https://sudokupad.app/abc123\n{DIGITS}",
}


@pytest.mark.parametrize("name", CLASSICS)
def test_each_link_gives_the_givens_alone(name):
    assert read(CLASSICS[name]) == (GIVENS, CLASSIC)


@pytest.mark.parametrize("kind", [*KINDS, "12j", "12x"])
def test_a_copied_link_is_read_back_with_its_rules(kind):
    made = make_variant(kind)
    assert read(COPY_FORMS["SudokuPad Link"](made.rows, made.rules)) == (made.givens, made.rules)
    link = COPY_FORMS["SudokuWiki Link"](made.rows, made.rules)
    assert (link is not None) == (kind in ("9x", "9w", "9j", "9k"))
    assert link is None or read(link) == (made.givens, made.rules)


def test_no_link_is_offered_that_would_change_the_puzzle():
    letters = spell(GIVENS, tuple("ABCDEFGHI"))
    assert COPY_FORMS["SudokuPad Link"](letters, CLASSIC) is COPY_FORMS["SudokuWiki Link"](letters, CLASSIC) is None
    assert COPY_FORMS["SudokuWiki Link"](PUZZLE.givens, CLASSIC.with_cages([Cage(9, (0, 2))])) is None
    assert COPY_FORMS["SudokuWiki Link"](PUZZLE.givens, CLASSIC) == f"{WIKI}sudoku.htm?bd={DIGITS}"


def test_the_other_ways_in_which_links_hold_rules():
    regions = "".join(str(region + 1) for region in JIGSAW.rules.region_of)
    assert read(f"{WIKI}Jigsaw.aspx?shape=33&bd={DIGITS}&jigmap={regions}")[1] == JIGSAW.rules
    assert read(f"{WIKI}SudokuX.aspx?bd={DIGITS}")[1] == CLASSIC.with_diagonals()
    assert read(f"https://sudokupad.app/scf{DIGITS}xw")[1] == CLASSIC.with_diagonals().with_windows()
    assert read(f"https://sudokupad.app/scf{'o' * 13}K")[0] == (0,) * 81
    assert read("https://puzz.link/p?sudoku/16/16/-10f" + "z" * 12 + "t")[0][:3] == (16, 15, 0)

    starts = range(0, 81, 9)
    halves = CLASSIC.with_cages(
        [(20, range(at, at + 4)) for at in starts] + [(25, range(at + 4, at + 9)) for at in starts]
    )
    colours = "".join(str(1 + (cell % 9 > 3) + 2 * (cell // 9 % 2)) for cell in range(81))
    assert read(f"{WIKI}KillerSudoku.aspx?bd={colours},{'200000002500000000' * 9}")[1] == halves


def test_sudokupads_own_form_gives_cages_and_diagonals():
    rules = Rules.of_box((2, 2)).with_cages([Cage(3, (0, 1))])
    assert read(f"https://sudokupad.app/scl{_packed(SMALL_SCL % '')}") == (SMALL, rules)
    assert read(f"https://sudokupad.app/ctc{_packed(SMALL_SCL % DIAGONALS)}") == (SMALL, rules.with_diagonals())


def test_shaded_windows_are_rules_only_if_the_puzzle_needs_them():
    windows = {cell for window in WINDOKU.rules.units_of_kind("window") for cell in window.cells}
    for givens, rules in ((WINDOKU.givens, WINDOKU.rules), (GIVENS, CLASSIC)):
        shaded = fpuzzles(givens, cell=lambda index: {"c": "#CCC"} if index in windows else {})
        assert read(f"https://f-puzzles.com/?load={shaded}")[1] == rules


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ("https://sudokupad.app/abc123xyz", "only a short id"),
        ("https://sudokupad.app/someone/a-puzzle-with-a-long-name", "only a short id"),
        ("https://f-puzzles.com/?id=yabc123", "only a short id"),
        (f"https://f-puzzles.com/?load={fpuzzles(thermometer=[{'lines': []}])}", "does not know: thermometer"),
        (f"https://f-puzzles.com/?load={fpuzzles(**{'diagonal+': True})}", "does not know: one diagonal"),
        (f"https://f-puzzles.com/?load={fpuzzles(killercage=[{'cells': ['R1C1']}])}", "cage with no sum"),
        (f"https://sudokupad.app/scl{_packed(SMALL_SCL % ',o:[{te:1}]')}", "does not know: overlays"),
        (f"https://sudokupad.app/scl{_packed(SMALL_SCL % ',l:[{wp:[[1,1],[2,2]]}]')}", "no diagonals"),
        (f"https://sudokupad.app/fpuzzles{PLAYED[:-20]}", "cut short"),
        (f"{WIKI}sudoku.htm?bd={VERSION_B[:-2]}", "cut short"),
        (f"{WIKI}Jigsaw.aspx?shape=3&bd={DIGITS}", "rules are not in it"),
        (f"{WIKI}Str8ts.htm?bd=T{VERSION_B[1:]}", "kind of puzzle T9"),
        ("https://puzz.link/p?kakuro/9/9/abc", "does not know: kakuro"),
        ("https://puzz.link/p?sudoku/v:/4/4/v", "setter's own"),
        ("https://example.org/solo.html#3x3db%234711", "random seed"),
    ],
    ids=lambda value: value[-24:],
)
def test_a_link_that_cannot_be_used_is_refused_with_the_reason(link, words):
    with pytest.raises(pipeline.InputError, match=words):
        parse(link)
    assert holds_puzzle(link)  # so that pasting it gives that reason


def test_unpacking_stops_at_the_limit_for_text(monkeypatch):
    monkeypatch.setattr("pipeline.games.sudoku.text.links.MOST_TEXT_BYTES", 10_000)
    with pytest.raises(pipeline.InputError, match="unpacks to more than the limit"):
        parse(f"https://f-puzzles.com/?load={_packed(' ' * 10_001)}")


def test_text_is_packed_as_lz_string_does():
    text = '{"size":3,"grid":[[{},{},{}],[{},{},{}],[{},{},{}]]}'
    packed = "N4IgzglgXgpiBcBmANCA5gJwgEwQbT2AF9ljSiBdZQks4qm88iiooA=="
    assert (_packed(text), _unpacked(packed)) == (packed, text)


@settings(max_examples=150)
@given(st.sampled_from([*CLASSICS.values()]), st.floats(0, 1), st.text("09azAZ/+=&?%.,-", max_size=3))
def test_a_damaged_link_gives_a_sound_puzzle_or_a_message(link, share, junk):
    at = int(share * len(link))
    with contextlib.suppress(pipeline.InputError):
        for puzzle in parse(link[:at] + junk + link[at + 1 :]):
            assert len(puzzle.grid) == puzzle.rules.size**2 == len(puzzle.alphabet) ** 2
