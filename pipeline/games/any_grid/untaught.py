"""Reading a grid's cells with no examples: as empty, filled, a number, a capital letter or another mark."""

import string
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats
from pipeline.core.parameters import choice, slider
from pipeline.core.stage import Guess, Outcome
from pipeline.games.any_grid.glyphs import CellContent, Glyph, contents_of
from pipeline.grid.cells import Cells
from pipeline.grid.scores import CellScores
from pipeline.vision.crops import SIDE, clean
from pipeline.vision.symbols import EMPTY, SYMBOLS, Scores, classify

FILLED = "#"
MARK = "X"
NUMBERS, LETTERS, MARKS = "numbers", "letters", "marks"
_ALPHABETS = {NUMBERS: SYMBOLS[1:27], LETTERS: tuple(string.ascii_uppercase), MARKS: ()}
_LOOK_ALIKES = {"O": "0", "0": "O", "I": "1", "1": "I"}  # A board has only one of each two.

_IN_DOUBT = 0.6  # the most chance that is given to what needs a look
_SURE = 0.9
_STRAY = 0.5  # what is left of the chance of a symbol that is not in the board's alphabet
_UNLIKELY = 1e-4
_BELIEVED = 0.25, 0.75  # Between these chances, the classifier's word for a figure or an alteration comes to count.
_SURELY_FILLED = 1.1  # times the limit
_FEWEST_VOTERS = 6  # on which way is up
_FEWEST_KINDS = 2  # of symbol. A form's ticks may all look like a 7 on its side.
_MOST_VOTERS = 40
_UPRIGHT = 0.93  # their mean chance of it
_CLEARLY = 0.07
_FAINTEST = 0.05  # contrast. Grain has this much.
_LEAST_USUAL = 0.25  # contrast. On a board with no symbols, smudges do not set the standard.
_UNSEEN_INK = 0.17  # of the contrast of the board's usual glyph. What has less shows through from the back.
_MOST_DIGITS = 6
_LOWEST = 0.7  # of the height of the board's usual glyph. A lower one may be a sign or a speck.
_SHADED = 0.72  # of the limit for a filled cell. From here, a bare cell may be meant as filled.
_DARK = 90  # grey levels
_NEUTRAL = 0.2  # Paper has less saturation.

Chances = dict[str, float]


@dataclass(frozen=True)
class UntaughtParams:
    alphabet: str | None = choice(None, tuple(_ALPHABETS), help="Untaught: which symbols the board has.")
    filled: float = slider(0.33, 0.1, 0.9, help="Untaught: a cell that differs this much from the paper is filled.")
    faint: float = slider(0.45, 0.0, 1.0, help="Untaught: a mark with less of the usual one's contrast is doubtful.")


def read_untaught(cells: Cells, params: UntaughtParams) -> Outcome[CellScores]:
    """Read each cell as empty, filled, a mark or a symbol, with one alphabet for the board."""
    assert cells.source
    contents = list(contents_of(cells.source, cells.mesh, _FAINTEST))
    contrasts = np.array([content.contrast * bool(content.glyphs) for content in contents])
    inks = contrasts / max(np.quantile(contrasts[contrasts > 0], 0.75) if contrasts.any() else 0, _LEAST_USUAL)
    written = inks > _UNSEEN_INK
    glyphs = [list(content.glyphs) if is_written else [] for content, is_written in zip(contents, written, strict=True)]
    every_glyph = [glyph for own in glyphs for glyph in own]
    scores = _scores(every_glyph)
    alphabet = params.alphabet or _likeliest_alphabet(scores)
    of_glyphs = _read_glyphs(glyphs, scores, alphabet)
    turn, is_settled = _turn_to_upright(every_glyph, scores)
    of_crops = _symbol_chances(classify(cells.cleaned.patches, cells.inked), alphabet, may_be_empty=True)
    usual_height = np.median([glyph.height for glyph in every_glyph] or [0])
    shades = _shades(contents, inks > _IN_DOUBT, cells.grid.shape) / params.filled

    read = []
    for cell, own in enumerate(glyphs):
        if own and (shades[cell] < 1 or inks[cell] >= params.faint):
            chances = {FILLED: 1.0} if own[0].is_solid else _joined(of_glyphs[cell])
            is_clear = inks[cell] >= params.faint and min(glyph.height for glyph in own) > _LOWEST * usual_height
        else:
            chances = {FILLED if shades[cell] >= 1 else EMPTY: 1.0}
            is_clear = not _SHADED < shades[cell] < _SURELY_FILLED
        is_only_border = not contents[cell].contrast and _likeliest(of_crops[cell]) == MARK  # if that is heavy
        if contents[cell].is_square and not (FILLED in chances or is_only_border):
            chances = _with_second_opinion(chances, of_crops[cell])
        is_clear &= not (turn and own)
        read.append(chances if is_clear else {token: _IN_DOUBT * chance for token, chance in chances.items()})
    guesses = (
        [Guess("pose", {"grid.turn": turn}, reason="The symbols voted for this turn.")] if turn and is_settled else []
    )
    return Outcome(_as_scores(cells, read, alphabet), {"alphabet": alphabet}, guesses)


def _read_glyphs(glyphs: Sequence[Sequence[Glyph]], scores: Scores, alphabet: str) -> list[list[Chances]]:
    """The chances of each cell's glyphs. Among numbers, digits that touch are parted."""
    whole = iter(_symbol_chances(scores, alphabet))
    read: list[list[Chances]] = [[] for _ in glyphs]
    for of_cell, own in zip(read, glyphs, strict=True):
        for glyph, chances in zip(own, whole, strict=False):
            digits = glyph.as_digits() if alphabet == NUMBERS and chances[MARK] < _IN_DOUBT else []
            of_cell += _symbol_chances(_scores(digits), alphabet) if len(digits) > 1 else [chances]
    return read


def _scores(glyphs: Sequence[Glyph], turns: int = 0) -> Scores:
    crops = np.array([glyph.crop(turns) for glyph in glyphs], np.uint8).reshape(-1, SIDE, SIDE, 3)
    scores = classify(clean(crops, evenness=1).patches if glyphs else crops[..., 0], np.ones(len(glyphs), bool))
    # The classifier allows for a small l, but the letters here are capitals.
    small_ls = scores.symbols[:, SYMBOLS.index("L")] * [glyph.is_a_bar for glyph in glyphs]
    scores.symbols[:, SYMBOLS.index("L")] -= small_ls
    scores.symbols[:, SYMBOLS.index("I")] += small_ls
    return scores


def _likeliest_alphabet(scores: Scores) -> str:
    """By the symbols that only one of them has. Noughts and ones are numbers, but noughts and crosses are letters."""
    clear = (scores.symbols.max(axis=1) > _IN_DOUBT) & (scores.figure < _IN_DOUBT)
    seen = Counter(SYMBOLS[index] for index in scores.symbols[clear].argmax(axis=1))
    telling = Counter({token: count for token, count in seen.items() if token not in (*_LOOK_ALIKES, MARK)})
    numbers, letters = (sum(telling[token] for token in _ALPHABETS[name]) for name in (NUMBERS, LETTERS))
    if letters > numbers:
        return LETTERS
    if numbers or seen["1"] + seen["I"]:
        return NUMBERS
    return LETTERS if seen["0"] + seen["O"] or scores.symbols[:, SYMBOLS.index("O")].sum() > 0.5 else MARKS


def _turn_to_upright(glyphs: Sequence[Glyph], scores: Scores) -> tuple[int, bool]:
    """In degrees clockwise, and whether the symbols settle that.

    It is 0 unless they look clearly more upright so, which crosses and noughts don't.
    """
    is_crosslike = scores.figure + scores.symbols[:, SYMBOLS.index(MARK)] > 1 - _IN_DOUBT
    voters = np.flatnonzero(~is_crosslike)[:_MOST_VOTERS]
    if not len(voters) or (as_it_lies := scores.poses[voters, 0].mean()) > _UPRIGHT:
        return 0, True
    ways = [_scores([glyphs[voter] for voter in voters], turns) for turns in (1, 2, 3)]
    # What is no clear symbol, or one of two that look alike, has no way up.
    clearness = [np.sort(way.symbols[:, 1:])[:, -2:].sum(axis=1) * (1 - way.figure) for way in ways]
    upright = [(way.poses[:, 0] * clear).mean() for way, clear in zip(ways, clearness, strict=True)]
    *_, second, best = np.argsort(upright).tolist()
    if upright[best] <= max(_UPRIGHT, as_it_lies + _CLEARLY):
        return 0, True
    is_writing = len(voters) >= _FEWEST_VOTERS and len(np.unique(ways[best].symbols.argmax(axis=1))) >= _FEWEST_KINDS
    return 90 * (1 + best), is_writing and upright[best] > upright[second] + _CLEARLY


def _symbol_chances(scores: Scores, alphabet: str, may_be_empty: bool = False) -> list[Chances]:
    """They add up to less than 1 for a symbol that is of another alphabet, or is struck out."""
    tokens = _ALPHABETS[alphabet]
    names = [_LOOK_ALIKES[symbol] if _LOOK_ALIKES.get(symbol) in tokens else symbol for symbol in SYMBOLS]
    names = [name if name == EMPTY or alphabet != MARKS else MARK for name in names]
    weights = np.array([1 if name in (*tokens, MARK, EMPTY) else _STRAY for name in names])
    symbols = scores.symbols.copy()
    if not may_be_empty:
        symbols[:, 1:] /= symbols[:, 1:].sum(axis=1, keepdims=True) + 1e-30
        symbols[:, 0] = 0
    figures, altered = (np.interp(chance, _BELIEVED, (0, 1)) for chance in (scores.figure, scores.altered))
    read = []
    for row, figure, is_altered in zip(symbols * weights, figures, altered, strict=True):
        chances: Chances = defaultdict(float, {MARK: figure})
        for index in np.flatnonzero(row > _UNLIKELY):
            is_symbol = names[index] not in (EMPTY, MARK)
            chances[names[index]] += row[index] * (1 - figure) * (1 - _IN_DOUBT * is_altered * is_symbol)
        read.append(chances)
    return read


def _likeliest(chances: Chances) -> str:
    return max(chances, key=chances.__getitem__)


def _joined(of_glyphs: Sequence[Chances]) -> Chances:
    """Digits side by side are a number. Several glyphs of any other kind are a mark that needs a look."""
    if len(of_glyphs) == 1:
        return of_glyphs[0]
    number = "".join(map(_likeliest, of_glyphs))
    if not number.isdigit() or len(number) > _MOST_DIGITS:
        return {MARK: _STRAY}
    return {number: float(np.prod([max(chances.values()) for chances in of_glyphs]))}


def _with_second_opinion(of_glyphs: Chances, of_crop: Chances) -> Chances:
    """The classifier copes better with a whole cell's handwriting and notes, but knows no number above 25."""
    token, other = _likeliest(of_glyphs), _likeliest(of_crop)
    if token == other:
        return max(of_glyphs, of_crop, key=lambda chances: chances[token])
    if of_glyphs[token] > _SURE and (token not in SYMBOLS or of_crop[other] < (_IN_DOUBT if token == EMPTY else _SURE)):
        return of_glyphs
    return {each: 0.45 * of_glyphs.get(each, 0) + 0.55 * of_crop.get(each, 0) for each in (token, other)}


def _shades(contents: Sequence[CellContent], written: Bools, shape: tuple[int, int]) -> Floats:
    """How far each cell's ground is from the paper around it, from 0 to about 1."""
    grounds = np.array([content.ground for content in contents], np.float32)
    levels = grounds.mean(axis=1)
    # In a dark theme, most cells are dark, and so are those with symbols.
    if np.median(levels) < _DARK and np.median(levels[written] if written.any() else levels.max()) < _DARK:
        grounds = 255 - grounds
        levels = 255 - levels
    paper = np.median(grounds[levels >= np.quantile(levels, 0.8)], axis=0)
    # Shadow falls on neighbours alike, so each cell is compared with the lightest of those.
    around = cv2.dilate(levels.reshape(shape), np.ones((3, 3), np.uint8)).ravel()
    light = np.clip(around / (paper.mean() + 1), 0.6, 1)[:, None]
    shades: Floats = np.linalg.norm(grounds - light * paper, axis=1) / np.linalg.norm(light * paper + 1, axis=1)
    is_coloured = np.ptp(grounds, axis=1) > _NEUTRAL * grounds.max(axis=1)
    if is_coloured.mean() > 0.6:  # Where nearly all has a colour, as in Queens, only what is dark is filled.
        return np.where(levels < _DARK, shades, 0)
    if written.any():  # A tint on which symbols stand is paper too.
        is_tint = np.linalg.norm(grounds[:, None] - grounds[written][:200], axis=2).min(axis=1) < 15
        shades[is_tint & (shades < 0.5)] = 0
    return shades


def _as_scores(cells: Cells, read: Sequence[Chances], alphabet: str) -> CellScores:
    """What a cell's chances lack to make 1 is spread over all tokens."""
    others = sorted({_likeliest(chances) for chances in read} - {MARK, FILLED}, key=lambda token: (len(token), token))
    tokens = list(dict.fromkeys([EMPTY, *_ALPHABETS[alphabet], *others, MARK, FILLED]))
    chances = np.array([[of_cell.get(token, 0) for token in tokens] for of_cell in read])
    chances += (1 - chances.sum(axis=1, keepdims=True)).clip(0) / len(tokens)
    return CellScores.of(cells, tokens, chances / chances.sum(axis=1, keepdims=True))
