"""The forms in which apps, forums and spreadsheets hand out a puzzle, and the texts that can be taken in two ways."""

import contextlib
import re
from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pipeline
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.text.links import COPY_FORMS
from pipeline.games.sudoku.text.parse import parse
from pipeline.games.sudoku.text.writers import as_grid
from tests.boards import PUZZLE


def line_of(rows):
    return "".join(token for row in rows for token in row)


def rows_in(line, width=9):
    return [line[start : start + width] for start in range(0, len(line), width)]


def table(rows, separator=","):
    return "\n".join(separator.join(row).replace(".", "") for row in rows)


def spaced(line):
    """With spaces for blanks, after an editor has trimmed the lines."""
    return "\n".join(row.replace(".", " ").rstrip() for row in line.split("\n"))


def read(text):
    return ["".join(str(value or ".") for value in puzzle.grid) for puzzle in parse(text)]


def opensudoku(*games):
    listed = "".join(f'<game created="1" data="{data}" note="a &amp; b"/>' for data in games)
    return f'<?xml version="1.0"?>\n<opensudoku version="2"><folder name="A & B">{listed}</folder></opensudoku>'


LINE = line_of(PUZZLE.givens)
SOLUTION = line_of(PUZZLE.solution)
ZEROS = LINE.replace(".", "0")
ROWS = rows_in(LINE)
GRID = "\n".join(ROWS)
BOXED = as_grid(PUZZLE.givens, (3, 3))
CSV = table(ROWS)
OTHER = LINE.translate(str.maketrans("123456789", "234567891"))
TABLE_OF_FOUR = "1,,,\n,,2,\n,3,,\n,,,4"
EMPTY_ROW = "," * 8
COUNTING = ",".join("123456789")
# Its first row is blank. So is its first column, once it is transposed.
HOLLOW = "...........6815...7429...1.17.392.8...95....16..74....9.....2..42..5........3465."
HOLLOW_ROWS = rows_in(HOLLOW)
TRANSPOSED = line_of(zip(*HOLLOW_ROWS, strict=True))

# Only what its row rules out is struck out, so that no blank is left with one candidate.
MARKS = [token if token != "." else "".join(sorted(set("123456789") - set(row))) for row in ROWS for token in row]
IN_PLACES = ["".join(digit if digit in cell else "." for digit in "123456789") for cell in MARKS]
# A player has entered a wrong 9 in every blank.
PLAYED = "version: 3&#10;" + "".join("9|0|1|" if token == "." else f"{token}|0|0|" for token in LINE)
DESCRIPTION = COPY_FORMS["Solo Game ID"](PUZZLE.givens, Rules.of_box((3, 3))).removeprefix("3x3:")
SOLO_FIELDS = {"SAVEFILE": "Puzzles", "GAME": "Solo", "PARAMS": "2x2", "CPARAMS": "3x3db", "DESC": DESCRIPTION}
SOLO_SAVE = "".join(f"{key:8}:{len(value)}:{value}\n" for key, value in SOLO_FIELDS.items()) + "MOVE    :6:R3,0,9\n"

FORMS = {
    "a link": f"https://example.org/sudoku.htm?bd={ZEROS}",
    "a link in a sentence": f"Try [this one](http://example.org/play/{LINE}/?level=3), and enjoy",
    "a link's fragment": f"www.example.org/#s={quote(ZEROS + ',hard')}",
    "a grid of candidates": as_grid(rows_in(MARKS), (3, 3)),
    "candidates with stars, in a table": table(rows_in([f"*{cell}" for cell in MARKS]), "\t"),
    "candidates and a player's entries": " ".join(cell if len(cell) == 1 else "u9" for cell in MARKS),
    "729 candidates": "".join(IN_PLACES),
    "729 candidates in nine lines": "\n".join(rows_in("".join(IN_PLACES).replace(".", "0"), 81)),
    "spaces in a line": LINE.replace(".", " "),
    "spaces in a trimmed line": LINE.replace(".", " ").strip(),
    "spaces in rows": f"Monday\n\n{spaced(GRID)}\n",
    "spaces between bars": spaced(BOXED),
    "spaces in Markdown": spaced("\n".join(f"| {' | '.join(row)} |" for row in ROWS)),
    "dots between rows": ".".join(rows_in(ZEROS)),
    "slashes after rows, and a name": "Monday " + "/".join(ROWS) + "/",
    "a tag after the last row": f"{GRID} [hard]",
    "a rating after the first row": GRID.replace("\n", " ED=7.1/1.2\n", 1),
    "a label before each row": "\n".join(f"Row {number}: {row}" for number, row in enumerate(ROWS, start=1)),
    "a date and a word, as long as a row": f"12.1.2024 edition\n{GRID}",
    "a tag after rows in one line": " ".join(ROWS) + " (hard)",
    "a tag above": f"[hard]\n{GRID}",
    "a forum's markup": f"[code]{GRID}[/code]",
    "a mail's quoting": re.sub("(?m)^", "> ", BOXED),
    "Simple Sudoku's moves": f"{BOXED}\n\nI021\nI046\nI137\nI148\nE05005",
    "Persian digits": "\u200f" + GRID.translate(str.maketrans("123456789", "۱۲۳۴۵۶۷۸۹")),
    "Devanagari digits": ZEROS.translate(str.maketrans("0123456789", "०१२३४५६७८९")),
    "Chinese numerals": GRID.translate(str.maketrans(".123456789", "〇一二三四五六七八九")),
    "a date as long as a 10x10's row": f"2024-01-02\n{GRID}",
    "a date as long as a row": f"12.1.2024\n{GRID}",
    "a date and a time": f"02/01/2024 10:30\n{GRID}",
    "a title with a dot": f"No. 123\n{GRID}",
    "a number above": f"12.\n{GRID}",
    "a program's word for nothing": str([[None if token == "." else int(token) for token in row] for row in ROWS]),
    "R's word for nothing": "\n".join(",".join(row).replace(".", "NA") for row in ROWS),
    "a UUID before it": f"550e8400-e29b-41d4-a716-446655440000,{ZEROS}",
    "a game of it after it": f"{LINE},{SOLUTION[:9]}{LINE[9:]},{SOLUTION}",
    "a total of a list": f"name,puzzle\nfirst,{ZEROS}\nTotal,{int(ZEROS):081}",
    "totals of a grid": f"{CSV}\nTotal,3,12,7,9,21,4,8,9",
    "a heading and a blank row": f"{COUNTING}\n{EMPTY_ROW}\n{CSV}",
    "numbered rows and columns": f"0,{COUNTING}\n" + table([str(n), *row] for n, row in enumerate(ROWS, start=1)),
    "a title with many numbers": f"Puzzle,12,24,1,2\n{CSV}",
    "named rows": table([f"Row {n}", *row] for n, row in enumerate(ROWS, start=1)),
    "a blank row and column after it": table([*(row + "." for row in ROWS), "." * 10]),
    "OpenSudoku's collection": opensudoku(ZEROS),
    "OpenSudoku's game": opensudoku(PLAYED),
    "OpenSudoku's newer export": opensudoku(PLAYED).replace(" data=", " cells_data="),
    "rules as long as a 21x21's row": BOXED.replace("------+-------+------", "-------|-------|-------"),
    "rules of spaced dashes": BOXED.replace("------+-------+------", "- " * 12),
    "rules as long as a puzzle": f"{'-' * 81}\n{GRID}\n{'_' * 36}",
    "a sentence as long as a 4x4": f"so here you have it.\n{GRID}",
    "HoDoKu's library line": f":0000:x:{LINE.replace('.', '+9', 3)}:196::",
    "HoDoKu's marks of a step": re.sub(r"\b(\d)(\d+)", r"#\1-\2", as_grid(rows_in(MARKS), (3, 3))).replace("\n", " |\n")
    + " |",
    "Solo's saved game": SOLO_SAVE,
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_puzzle(form):
    assert read(FORMS[form]) == [LINE]


@pytest.mark.parametrize("text", [opensudoku(ZEROS, OTHER), f'["{LINE}", "{OTHER}"]'])
def test_no_puzzle_of_a_line_is_dropped(text):
    assert read(text) == [LINE, OTHER]


def test_a_grid_with_labelled_rows_is_not_taken_for_the_headings_of_another():
    assert read(f"{GRID}\n{FORMS['a label before each row']}") == [LINE, LINE]


def test_of_a_long_text_only_the_lines_near_a_puzzle_are_looked_at(monkeypatch):
    looked_at = []
    monkeypatch.setattr("pipeline.games.sudoku.text.parse.read_line", looked_at.append)
    prose = "It's 10:30, and the well-known café has 12 chairs.\n\nword\n" * 2000
    assert read(f"{prose}{FORMS['a tag after the last row']}\n{prose}Monday {OTHER}\n{prose}") == [LINE, OTHER]
    assert len(looked_at) < 20


def test_two_tables_with_headings_are_not_one_of_twice_the_size():
    assert read(f"A,B,C,D,E,F,G,H,I\n{CSV}\n" * 2) == [LINE, LINE]


BLANK_EDGES = {
    "a spacer below": (table([*HOLLOW_ROWS, "." * 9]), HOLLOW),
    "a spacer above": (table(["." * 9, *reversed(HOLLOW_ROWS)]), line_of(reversed(HOLLOW_ROWS))),
    "a heading above": (f"{COUNTING}\n{table(reversed(HOLLOW_ROWS))}", line_of(reversed(HOLLOW_ROWS))),
    "spacers between boxes": (
        "\n".join(table(HOLLOW_ROWS[at : at + 3]) + f"\n{EMPTY_ROW}" for at in (0, 3, 6)),
        HOLLOW,
    ),
    "a row that was not saved": (table(HOLLOW_ROWS[1:]), HOLLOW),
    "a margin on the right": (table(row + "." for row in rows_in(TRANSPOSED)), TRANSPOSED),
    "a column that was not saved": (table(row[1:] for row in rows_in(TRANSPOSED)), TRANSPOSED),
    "spaces for blanks": (spaced("\n".join(HOLLOW_ROWS)) + "\n\n", HOLLOW),
}


@pytest.mark.parametrize("case", BLANK_EDGES)
def test_the_rules_decide_which_blank_edge_belongs_to_the_grid(case):
    text, line = BLANK_EDGES[case]
    assert read(text) == [line]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (",,,\n3,,,\n,,,1\n4,,,2\n,,,", "can be read in 2 ways"),
        (table(ROWS[:3] + ROWS[4:]), "8 rows with symbols and 9 columns"),
        (table(rows_in(ZEROS)).replace("0", "#REF!", 1), "Line 1 holds '#REF!'"),
        (f"first,{LINE},,\n{TABLE_OF_FOUR}", "Line 2 has 1 cell,"),
        (table([*ROWS, ROWS[0]]), "10 rows with symbols and 9 columns"),
        (f"{LINE}\nThe second puzzle in the big book of them,{LINE[1:]}", "Line 2 has 80 cells"),
        (f"first,{LINE}\nsecond,5.30800E+80", "rounded the puzzle in line 2"),
        (f"https://example.org/Jigsaw.aspx?shape=3&bd={ZEROS}", "names a variant"),
        (opensudoku(ZEROS, ZEROS[1:]), "game at line 2"),
        (opensudoku(ZEROS, ZEROS)[:200], "is missing"),
        (SOLO_SAVE.replace("Solo", "Keen"), "saved game of Keen"),
        (BOXED.replace(".", "12", 1), "has 10 cells|1 row of 10"),
    ],
)
def test_what_the_rules_cannot_decide_is_named(text, words):
    with pytest.raises(pipeline.InputError, match=words):
        parse(text)


def test_candidates_count_only_where_the_givens_leave_several_solutions():
    blank = LINE.index(".")
    slip = "".join(digit for digit in "123456789" if digit != SOLUTION[blank])
    assert pipeline.solve(" ".join([*MARKS[:blank], slip, *MARKS[blank + 1 :]])).solution == PUZZLE.solution
    sukaku = [token if token == "9" else f"{token}9" for token in SOLUTION]
    assert pipeline.solve(" ".join(sukaku)).solution == PUZZLE.solution


PIECES = st.sampled_from([*"0129AXxu.-_|,;:\t\n\"' é²۵[]<>#=\0", "\n\n", ",,", "NA", "<![", "&#", "Total", "http://"])


@settings(max_examples=150)
@given(st.sampled_from([*FORMS.values(), CSV]), st.floats(0, 1), st.integers(0, 12), st.lists(PIECES, max_size=4))
def test_any_damage_gives_whole_puzzles_or_a_refusal(text, share, cut, pieces):
    at = int(share * len(text))
    with contextlib.suppress(pipeline.InputError):
        for puzzle in parse(text[:at] + "".join(pieces) + text[at + cut :]):
            assert len(puzzle.grid) == len(puzzle.alphabet) ** 2 == puzzle.rules.size**2
