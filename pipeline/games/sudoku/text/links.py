"""Links that carry a whole puzzle, as the common sites make them. None is ever followed."""

import json
import math
import re
import string
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import Any
from urllib.parse import unquote

from pipeline.core.board import Rows
from pipeline.files.text import MOST_TEXT_BYTES
from pipeline.games.sudoku.rules.candidates import unit_sum
from pipeline.games.sudoku.rules.rules import Cage, Rules, RulesError
from pipeline.games.sudoku.rules.units import BLANK, LARGEST, SMALLEST, boxes_of
from pipeline.games.sudoku.text.forms import FORMS, Written, cages_of, joined_areas, read_solo, values_of

_SITES = r"sudokupad\.app | crackingthecryptic\.com | f-puzzles\.com | sudokuwiki\.org | puzz\.link | pzv\.jp"
_BARE = r"fpuzzles(?=N4I) | (?=[A-Z]9B[0-9a-z]{162})"  # what the sites also hand out with no address
LINK = rf"""(?: https?:// | \b(?: www\. | (?:{_SITES})/ | {_BARE} ) ) [^\s"<>()\[\]]+"""  # a verbose pattern
_END_OF_SENTENCE = ".,;:!?'*"
_CELLS = 81  # of the only size that most links know
_CLASSIC = Rules.of_box((3, 3))
_PLAIN_CELLS = re.compile(r"(?<![\w.-])[0-9._-]{81}(?![\w.-])")
_VARIANT_NAME = re.compile("jigsaw|killer|windoku|diagonal|colou?r_?sudoku|sudoku-?x|x-?sudoku", re.IGNORECASE)
_DAMAGED = "The link is damaged or cut short."

Group = tuple[int | None, Sequence[int]]  # cells whose values differ, and their sum if it is given


class ShortLinkError(RulesError):
    """The link only names a puzzle that its site keeps."""


def read_link(link: str) -> Written | None:
    """None if it has nothing to do with a puzzle. Raises RulesError if it has, but can't be used."""
    link = unquote(link)
    try:
        for read in (_read_sudokuwiki, _read_fpuzzles_site, _read_sudokupad, _read_puzzlink, _read_solo_page):
            if written := read(link):
                return written
    except RulesError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError):
        raise RulesError(_DAMAGED) from None
    cells = _PLAIN_CELLS.search(link)
    if cells and (variant := _VARIANT_NAME.search(link)):
        raise RulesError(f"The link names a variant ({variant[0]}), whose rules are not in it.")
    return Written(tuple(cells[0]), (_CLASSIC,)) if cells else None


def _written(values: Iterable[object], *rules: Rules) -> Written:
    tokens = tuple(str(value) if value else BLANK for value in values)
    if len(tokens) != rules[0].size ** 2 or not all(re.fullmatch(r"\.|[0-9A-Za-z]|[0-9]{2}", one) for one in tokens):
        raise RulesError(_DAMAGED)
    return Written(tokens, rules)


def _unknown_rule(name: str) -> RulesError:
    return RulesError(f"The puzzle in the link has a rule that Gridlens does not know: {name[:80]}.")


def _short_link() -> RulesError:
    return ShortLinkError(
        "The link has only a short id, and Gridlens makes no network connection. "
        "Export a long link from the site, or paste a screenshot."
    )


def _check_size(rows: int, columns: int) -> int:
    if rows != columns or not SMALLEST <= rows <= LARGEST:
        raise RulesError(f"The link holds a grid of {rows}x{columns}, which is no Sudoku.")
    return rows


# SudokuWiki's bd= is 81 digits; or 162, two in base 32 for each cell's candidates with a last bit that marks a clue;
# or, of a killer, the cages and then a comma. Its version B begins with a letter for the kind, 9 and B, and has a
# number in base 36 for each cell. From its lowest bit that holds: the content (1 to 9 a clue, 10 to 18 an entry, or
# candidates), a cage's sum, the cage's colour and the region, as far as the kind has them.
_VERSION_B = re.compile(r"(?:^|\bbd=)([A-Z])([0-9GP])B([0-9a-z]{32,})", re.IGNORECASE)
_BOARD = re.compile(r"\bbd=(?:([0-9a-v]{162}|[1-9]{81}),)?([0-9a-v]{162}|[0-9._-]{81})(?![\w.-])", re.IGNORECASE)
_REGION_MAP = re.compile(r"\bjigmap=([0-9]{81})")
_WIDTH_OF_KIND = {"S": 2, "X": 2, "W": 2, "J": 3, "L": 4, "M": 5}  # in characters a cell
_CONTENT_BITS = 10
_SUM_BITS = 6
_COLOUR_BITS = 3
_COLOURS = 5
_ALL_CANDIDATES = 529  # a blank's content
_PAGES: dict[tuple[str, ...], tuple[str, str]] = {  # by the variants: the page and the kind
    ("diagonal",): ("SudokuX.aspx", "X"),
    ("windoku",): ("Windoku.aspx", "W"),
    ("jigsaw",): ("Jigsaw.aspx", "J"),
    ("killer",): ("KillerSudoku.aspx", "L"),
}


def _read_sudokuwiki(link: str) -> Written | None:
    if (packed := _VERSION_B.search(link)) and not _BOARD.search(link):
        return _read_version_b(packed[1].upper(), packed[2], packed[3])
    board = _BOARD.search(link)
    if board is None:
        if re.search(r"sudokuwiki\.org.*\bbd=", link):
            raise RulesError(_DAMAGED)
        return None
    cages, cells = board.groups()
    regions = _REGION_MAP.search(link)
    rules = Rules.of_regions(regions[1]) if regions else _CLASSIC
    variant = _VARIANT_NAME.search(link)
    name = variant[0].lower() if variant else ""
    if "x" in name:
        rules = rules.with_diagonals()
    elif name == "windoku":
        rules = rules.with_windows()
    elif (name and not cages and not regions) or ("shape=" in link and not regions):
        raise RulesError(f"The link names a variant ({name or 'jigsaw'}), whose rules are not in it.")

    if cages and len(cages) == _CELLS:  # a colour for each cell, and then its sum in two digits
        return _written([0] * _CELLS, rules.with_cages(_coloured_cages(cages, _numbers(cells, 2, 10))))
    if cages:
        sums, colours = zip(*(divmod(number, 1 << _COLOUR_BITS) for number in _numbers(cages, 2, 32)), strict=True)
        rules = rules.with_cages(_coloured_cages(colours, sums))
    if len(cells) == _CELLS:
        return _written([cell.isdigit() and int(cell) for cell in cells], rules)
    numbers = _numbers(cells, 2, 32)
    settled = [(number >> 1).bit_length() * ((number >> 1).bit_count() == 1) for number in numbers]
    clues = [value * (number & 1) for value, number in zip(settled, numbers, strict=True)]
    return _written(clues if any(clues) or cages else settled, rules)


def _read_version_b(kind: str, size: str, cells: str) -> Written:
    if kind not in _WIDTH_OF_KIND or size != "9":
        raise RulesError(f"Gridlens does not know SudokuWiki's kind of puzzle {kind}{size}.")
    above, contents = _split_bits(_numbers(cells, _WIDTH_OF_KIND[kind], 36), _CONTENT_BITS)
    cages = []
    if kind in "LM":
        above, sums = _split_bits(above, _SUM_BITS)
        above, colours = _split_bits(above, _COLOUR_BITS)
        cages = _coloured_cages(colours, sums)
    rules = Rules.of_regions(above) if kind in "JM" else _CLASSIC
    rules = rules.with_diagonals() if kind == "X" else rules.with_windows() if kind == "W" else rules
    clues = [content * (content <= 9) for content in contents]
    entries = [(content - 9) * (9 < content <= 18) for content in contents]
    return _written(clues if any(clues) or cages else entries, rules.with_cages(cages))


def _numbers(text: str, width: int, base: int) -> list[int]:
    if len(text) != width * _CELLS:
        raise RulesError(_DAMAGED)
    return [int(text[start : start + width], base) for start in range(0, len(text), width)]


def _split_bits(numbers: Sequence[int], bits: int) -> tuple[list[int], list[int]]:
    return [number >> bits for number in numbers], [number & (1 << bits) - 1 for number in numbers]


def _coloured_cages(colours: Sequence[object], sums: Sequence[int]) -> list[Cage]:
    """Cells of one colour that touch are one cage."""
    return cages_of(
        joined_areas([(one, other) for one, other in _touching() if colours[one] == colours[other]], 9), sums
    )


def _touching() -> list[tuple[int, int]]:
    return [(cell, cell + 1) for cell in range(_CELLS) if cell % 9 < 8] + [(cell, cell + 9) for cell in range(72)]


def sudokuwiki_link(rows: Rows, rules: Rules) -> str | None:
    """None if the site can't take the puzzle."""
    values = values_of(rows)
    if values is None or rules.size != 9 or (rules.variants and rules.variants not in _PAGES):
        return None
    if not rules.variants:
        return f"https://www.sudokuwiki.org/sudoku.htm?bd={''.join(map(str, values))}"
    page, kind = _PAGES[rules.variants]
    above = list(rules.region_of) if kind == "J" else [0] * _CELLS
    colour_at: dict[int, int] = {}
    for cage in rules.cages:
        beside = {colour_at.get(cell) for pair in _touching() if set(pair) & set(cage.cells) for cell in pair}
        colour = next((colour for colour in range(_COLOURS) if colour not in beside), 0)
        for cell in cage.cells:
            colour_at[cell] = colour
            above[cell] = colour << _SUM_BITS | cage.sum * (cell == cage.cells[0])
    numbers = [high << _CONTENT_BITS | (value or _ALL_CANDIDATES) for high, value in zip(above, values, strict=True)]
    digits = string.digits + string.ascii_lowercase
    places = range(_WIDTH_OF_KIND[kind])[::-1]
    cells = "".join(digits[number // 36**place % 36] for number in numbers for place in places)
    return _if_it_holds(f"https://www.sudokuwiki.org/{page}?bd={kind}9B{cells}", rules)


def _if_it_holds(link: str, rules: Rules) -> str | None:
    """Colours can't show a cage that is in pieces, nor a cell that is in none."""
    try:
        written = read_link(link)
    except RulesError:
        return None
    return link if written and written.rules == (rules,) else None


# f-puzzles packs JSON with lz-string. SudokuPad takes that after "fpuzzles", its own JSON after "scl", and a classic's
# digits after "scf". Its own JSON has only drawings, so any but the diagonals and windoku's shading is an unknown rule.
_FPUZZLES_SITE = re.compile(r"f-puzzles\.com/\?(?:.*&)?(load|id)=([^&#]*)")
_SUDOKUPAD = re.compile(
    r"(?:^|(?:sudokupad\.app|sudokupad\.svencodes\.com|crackingthecryptic\.com(?=/sudoku/|/webapp/))/"
    r"(?:sudoku/|webapp/)?(?:\w*\?(?:.*&)?puzzleid=)?)(fpuzzles|fpuz|scl|ctc|scf|(?<=[/=]))([^?&#]+)"
)
_LONGEST_ID = 20  # characters
_NO_RULE_IN_FPUZZLES = {"size", "grid", "title", "author", "ruleset", "solution", "metadata", "highlightConflicts"}
_NO_RULE_IN_FPUZZLES |= {"disabledlogic", "truecandidatesoptions"}  # settings of its solver
_NO_RULE_IN_SCL = {"id", "cellSize", "cells", "regions", "metadata", "metaData", "settings", "videos", "duration"}
_NO_RULE_IN_SCL |= {"title", "author", "rules", "solution", "source"}
_SHORT_KEYS = {
    **{"ce": "cells", "v": "value", "re": "regions", "ca": "cages", "l": "lines", "wp": "wayPoints", "a": "arrows"},
    **{"u": "underlays", "o": "overlays", "ct": "center", "w": "width", "h": "height", "te": "text", "t": "title"},
    **{"cs": "cellSize", "vd": "videos", "d": "duration"},
}
_SHORTENED = re.compile(
    r"""'(?P<text> (?: [^'\\] | \\. )* )'
    | (?<=[,{]) (?P<key> \w+ ) (?=:)
    | (?<=:) (?P<word> [tf] | \#[0F] | [0-9a-fA-F]{6} ) (?=[,}\]])
    | (?P<nothing> (?<=[,\[]) (?=[,\]]) )""",
    re.VERBOSE,
)
_REMARK = re.compile(r"[^: ]+:")  # A cage whose value begins so holds a title or the like.
_SCF_DIGITS = string.digits + string.ascii_uppercase + string.ascii_lowercase  # a digit, plus ten for each blank after


def _read_fpuzzles_site(link: str) -> Written | None:
    found = _FPUZZLES_SITE.search(link)
    if found and found[1] == "id":
        raise _short_link()
    return _of_fpuzzles(json.loads(_unpacked(found[2]))) if found else None


def _read_sudokupad(link: str) -> Written | None:
    found = _SUDOKUPAD.search(link)
    if found is None:
        return None
    kind, data = found.groups()
    if not kind or (kind != "scf" and len(data) <= _LONGEST_ID):
        raise _short_link()
    if kind == "scf":
        return _of_scf(data.rstrip(_END_OF_SENTENCE))
    text = _unpacked(data)
    if kind.startswith("fpuz"):
        return _of_fpuzzles(json.loads(text))
    return _of_scl(json.loads(text if '"' in text else _SHORTENED.sub(_lengthened, text), object_hook=_with_long_keys))


def _of_fpuzzles(puzzle: Mapping[str, Any]) -> Written:
    size = _check_size(len(puzzle["grid"]), len(puzzle["grid"][0]))
    cells = [cell for row in puzzle["grid"] for cell in row]
    known = {*_NO_RULE_IN_FPUZZLES, "diagonal+", "diagonal-", "killercage", "extraregion"}
    if all(_REMARK.match(str(cage.get("value"))) for cage in puzzle.get("cage") or ()):
        known.add("cage")
    _refuse_others(puzzle, known)
    if any(cell.get("givenPencilMarks") or cell.get("region", 0) is None for cell in cells):
        raise _unknown_rule("given pencil marks, or a cell in no region")

    def listed(part: Mapping[str, Any]) -> list[int]:
        places = [re.findall(r"\d+", name) for name in part["cells"]]
        return [_cell_at(int(row) - 1, int(column) - 1, size) for row, column in places]

    usual = Rules.of_box(boxes_of(size)[0]).region_of if boxes_of(size) else [cell // size for cell in range(size**2)]
    regions = [int(cell.get("region", number)) for cell, number in zip(cells, usual, strict=True)]
    groups: list[Group] = [(_sum_of(cage), listed(cage)) for cage in puzzle.get("killercage") or ()]
    groups += [(None, listed(region)) for region in puzzle.get("extraregion") or ()]
    falling, rising = _diagonals(size)
    groups += [(None, line) for key, line in (("diagonal-", falling), ("diagonal+", rising)) if puzzle.get(key)]
    shaded = {index for index, cell in enumerate(cells) if cell.get("c")}
    return _written([cell.get("given") and cell.get("value") for cell in cells], *_rules_with(regions, groups, shaded))


def _of_scl(puzzle: Mapping[str, Any]) -> Written:
    size = _check_size(len(puzzle["cells"]), len(puzzle["cells"][0]))
    _refuse_others(puzzle, {*_NO_RULE_IN_SCL, "cages", "lines", "underlays"})
    flags = {key: value for key, value in puzzle.get("metadata", {}).items() if key.startswith("anti")}
    _refuse_others(flags, set())

    def listed(places: Iterable[Sequence[int]]) -> list[int]:
        return [_cell_at(row, column, size) for row, column in places]

    region_of = {cell: number for number, places in enumerate(puzzle.get("regions", ())) for cell in listed(places)}
    if len(region_of) < size * size:
        raise _unknown_rule("a cell in no region")
    groups: list[Group] = []
    for cage in puzzle.get("cages", ()):
        if cage.get("cells") and not _REMARK.match(str(cage.get("value"))):
            if cage.get("unique") is False:
                raise _unknown_rule("a cage whose symbols may repeat")
            groups.append((_sum_of(cage), listed(cage["cells"])))
    corners = ([[0, 0], [size, size]], [[0, size], [size, 0]])
    for line in puzzle.get("lines", ()):
        if sorted(line["wayPoints"]) not in corners:
            raise _unknown_rule("lines that are no diagonals")
        groups.append((None, _diagonals(size)[corners.index(sorted(line["wayPoints"]))]))
    shaded = {
        cell
        for shape, cell in product(puzzle.get("underlays", ()), range(size * size))
        if abs(cell // size + 0.5 - shape["center"][0]) < shape["height"] / 2
        and abs(cell % size + 0.5 - shape["center"][1]) < shape["width"] / 2
    }
    possible = _rules_with([region_of[cell] for cell in range(size * size)], groups, shaded)
    if puzzle.get("underlays") and "windoku" not in possible[-1].variants:
        raise _unknown_rule("shading or shapes")
    return _written(
        [cell.get("given", True) and cell.get("value") for row in puzzle["cells"] for cell in row], *possible
    )


def _of_scf(data: str) -> Written:
    """After the cells come x for diagonals and w for windows."""
    values: list[int] = []
    characters = iter(data)
    while len(values) < _CELLS:
        blanks, value = divmod(_SCF_DIGITS.index(next(characters, "?")), 10)
        values += [value, *[0] * blanks]
    letters = set(characters)
    if letters - set("xw"):
        raise _unknown_rule(min(letters - set("xw")))
    rules = _CLASSIC.with_diagonals() if "x" in letters else _CLASSIC
    return _written(values[:_CELLS], rules.with_windows() if "w" in letters else rules)


def _lengthened(match: re.Match[str]) -> str:
    """SudokuPad shortens JSON: single quotes, bare keys and colours, t and f, and nothing for {}."""
    if match["text"] is not None:
        return '"' + match["text"].replace("\\'", "'") + '"'
    if match["nothing"] is not None:
        return "{}"
    return {"t": "true", "f": "false"}.get(match["word"], f'"{match[0]}"')


def _with_long_keys(part: dict[str, Any]) -> dict[str, Any]:
    return {_SHORT_KEYS.get(key, key): value for key, value in part.items()}


def _refuse_others(puzzle: Mapping[str, Any], known: set[str]) -> None:
    if others := [key for key, value in puzzle.items() if value and key not in known]:
        raise _unknown_rule(", ".join(others))


def _cell_at(row: int, column: int, size: int) -> int:
    if not (0 <= row < size and 0 <= column < size):
        raise _unknown_rule("a clue outside the grid")
    return row * size + column


def _sum_of(cage: Mapping[str, Any]) -> int | None:
    value = str(cage.get("value") or cage.get("sum") or "").strip()
    if value and not value.isdecimal():
        raise _unknown_rule(f"a cage with the clue {value}")
    return int(value) if value else None


def _diagonals(size: int) -> list[tuple[int, ...]]:
    """The falling one, and the rising one."""
    return [unit.cells for unit in Rules.of_unknown_regions(size).with_diagonals().units_of_kind("diagonal")]


def _rules_with(regions: Sequence[int], groups: Sequence[Group], shaded: set[int]) -> list[Rules]:
    """Shaded windows may be only ornament, so then there are two."""
    rules = Rules.of_regions(regions)
    size = rules.size
    windows = rules.with_windows().units_of_kind("window") if math.isqrt(size) ** 2 == size else []
    whole = {frozenset(cells) for total, cells in groups if len(cells) == size and total in (None, unit_sum(size))}
    if whole.issuperset(map(frozenset, _diagonals(size))):
        rules = rules.with_diagonals()
    if windows and whole.issuperset(frozenset(window.cells) for window in windows):
        rules = rules.with_windows()
    extra_units = {frozenset(unit.cells) for unit in rules.units_of_kind("diagonal", "window")}
    units = set(map(frozenset, rules.unit_cells))
    cages = []
    for total, cells in groups:
        if frozenset(cells) in (units if total is None else extra_units & whole):  # It says nothing new.
            continue
        if total is None:
            raise _unknown_rule("one diagonal, an extra region or a cage with no sum")
        cages.append(Cage(total, tuple(cells)))
    rules = rules.with_cages(cages)
    is_shaded_as_windoku = windows and shaded == {cell for window in windows for cell in window.cells}
    return [rules, rules.with_windows()] if is_shaded_as_windoku else [rules]


def sudokupad_link(rows: Rows, rules: Rules) -> str | None:
    """In the form of f-puzzles, which can say what the rules are. None unless the symbols are numbers from 1."""
    values = values_of(rows)
    if values is None:
        return None
    size = rules.size

    def named(cells: Iterable[int]) -> list[str]:
        return [f"R{cell // size + 1}C{cell % size + 1}" for cell in cells]

    cells: list[dict[str, Any]] = [{"value": value, "given": True} if value else {} for value in values]
    if [rules.box] != boxes_of(size)[:1]:
        cells = [cell | {"region": region} for cell, region in zip(cells, rules.region_of, strict=True)]
    parts = {
        "size": size,
        "grid": [cells[start : start + size] for start in range(0, size * size, size)],
        "diagonal+": "diagonal" in rules.variants,
        "diagonal-": "diagonal" in rules.variants,
        "extraregion": [{"cells": named(window.cells)} for window in rules.units_of_kind("window")],
        "killercage": [{"cells": named(cage.cells), "value": str(cage.sum)} for cage in rules.cages],
    }
    text = json.dumps({key: value for key, value in parts.items() if value}, separators=(",", ":"))
    return _if_it_holds(f"https://sudokupad.app/fpuzzles{_packed(text)}", rules)


# lz-string is LZW with codes that widen as its dictionary grows, each written from its lowest bit, six bits to a
# character of base64. The first three codes say that 8 or 16 bits of a new character follow, or that the text ends.
_BASE64 = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
_NEW_CHARACTER_BITS = (8, 16)
_END = 2


def _unpacked(packed: str) -> str:
    """A few thousand characters can stand for many millions, so it stops at the limit for text."""
    characters = packed.rstrip(_END_OF_SENTENCE + "=\\").translate(str.maketrans(" -", "++"))
    bits: Iterator[str] = iter("".join(f"{_BASE64.index(character):06b}" for character in characters))

    def take(count: int) -> int:
        taken = "".join(islice(bits, count))
        if len(taken) < count:
            raise RulesError(_DAMAGED)
        return int(taken[::-1], 2)

    phrases = [""] * (_END + 1)
    parts: list[str] = []
    length = 0
    while (code := take((len(phrases) - (not parts)).bit_length())) != _END:
        if code < _END:
            phrases.append(chr(take(_NEW_CHARACTER_BITS[code])))
            code = len(phrases) - 1
        phrase = parts[-1] + parts[-1][0] if code == len(phrases) else phrases[code]
        if parts:
            phrases.append(parts[-1] + phrase[0])
        parts.append(phrase)
        length += len(phrase)
        if length > MOST_TEXT_BYTES:
            raise RulesError(f"The link unpacks to more than the limit of {MOST_TEXT_BYTES // 10**6} MB.")
    return "".join(parts)


def _packed(text: str) -> str:
    """Of ASCII text."""
    code_of: dict[str, int] = {}
    bits = []

    def put(number: int, count: int) -> None:
        bits.append(f"{number:0{count}b}"[::-1])

    start = 0
    previous = ""
    while start < len(text):
        width = (len(code_of) + _END + bool(previous)).bit_length()
        first = text[start]
        is_new = first not in code_of
        for learned in [first] * is_new + [previous + first] * bool(previous):
            code_of[learned] = len(code_of) + _END + 1
        end = start + 1
        while not is_new and end < len(text) and text[start : end + 1] in code_of:
            end += 1
        previous = text[start:end]
        put(0 if is_new else code_of[previous], width)
        if is_new:
            put(ord(first), _NEW_CHARACTER_BITS[0])
        start = end
    put(_END, (len(code_of) + _END + 1).bit_length())
    joined = "".join(bits) + "0"
    packed = "".join(_BASE64[int(joined[at : at + 6].ljust(6, "0"), 2)] for at in range(0, len(joined), 6))
    return packed + "=" * (-len(packed) % 4)


# puzz.link has the kind, the columns, the rows and the cells: a number in hexadecimal, after a dash if it has two
# digits; g to z for 1 to 20 blanks; or a dot for a clue that is not told. "v:" before the size says that rules differ.
_PUZZLINK = re.compile(r"(?:puzz\.link|pzv\.jp|pzp[\w.]+)/p[\w.]*\?([a-z\d]+)\w*/(v:[^/]*/)?(\d+)/(\d+)/(.*)")
_PUZZLINK_CELLS = re.compile(r"-(..)|([0-9a-f])|([g-z])|\.")


def _read_puzzlink(link: str) -> Written | None:
    found = _PUZZLINK.search(link)
    if found is None:
        return None
    kind, other_rules, columns, rows, data = found.groups()
    if kind != "sudoku" or other_rules:
        raise _unknown_rule("one of its setter's own" if other_rules else kind)
    size = _check_size(int(rows), int(columns))
    values = []
    for long, short, run in _PUZZLINK_CELLS.findall(data.rstrip(_END_OF_SENTENCE + "/")):
        values += [0] * (ord(run) - ord("f")) if run else [int(long or short or "0", 16)]
    return _written(values, Rules.of_box(boxes_of(size)[0]))


def _read_solo_page(link: str) -> Written | None:
    _, is_solo, game_id = link.partition("solo.html#")
    if not is_solo:
        return None
    written = read_solo(game_id.rstrip(_END_OF_SENTENCE))
    if written is None:
        raise RulesError(_DAMAGED)
    return written


# What a puzzle can be copied as, by the names for people. Each gives None if it can't hold the puzzle with its rules.
COPY_FORMS: dict[str, Callable[[Rows, Rules], str | None]] = {
    **{name: form.write for name, form in FORMS.items()},
    "SudokuWiki Link": sudokuwiki_link,
    "SudokuPad Link": sudokupad_link,
}
