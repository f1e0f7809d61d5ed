"""For the read stage: the alphabet that a board is written in, and each cell's chances of its symbols."""

import string

import numpy as np

from pipeline.core.arrays import Floats, Ints
from pipeline.games.sudoku.rules.units import Alphabet, usual_alphabets
from pipeline.games.sudoku.solving.player import CLEAR_SYMBOL
from pipeline.grid.cells import Cells
from pipeline.grid.classifier import seems_filled
from pipeline.vision.crops import at_full_contrast
from pipeline.vision.symbols import EMPTY, SYMBOLS, Scores, classify

_WORD = "word"  # any letters, as in a puzzle that spells a word
# The rarer an alphabet, the better it must fit: by this much, in log likelihood. A word can be made to fit any letters.
ALPHABET_COSTS = {"numbers": 0, "from-1": 0.1, "from-0": 0.2, "letters": 2, "numbers-from-0": 3, _WORD: 25}
_CLOSE_CALL = 1.0  # in log likelihood
_MISREAD = 1e-3  # The chance left to a cell that fits an alphabet not at all, so that one cell can't rule it out.
_LEGIBLE = 0.4  # A symbol is legible if one of the alphabet has more than this chance.

_TWO_DIGITS = tuple(symbol for symbol in SYMBOLS if len(symbol) == 2)
_STRAY_SHARE = 0.02  # What is read as a symbol outside the alphabet could, this faintly, be any one inside it.
_LEAST_CHANCE = 1e-12  # Keeps logarithms finite.


_SURELY = 0.99
_MARK_INK = 0.4  # of a symbol's. A blank cell with more holds pencil marks.
_USUALLY_MARKED = 0.08  # of a board's cells. The classifier's scores are taken to allow for so many.
_MOST_READINESS = 3  # More would hide a faint entry among the marks.

_FEWEST_ENTRIES = 4  # It takes this many handwritten symbols to show how faint the pencil is.
_GHOSTLY = 0.33  # A symbol with under this share of the usual ink may be a ghost.
_GHOST_STEEPNESS = 6  # Its chance then falls with this power of its ink,
_FAINTEST_GHOST = 0.3  # down to that at this share of the limit, so that the rules may still call on it.
_GHOST_DOUBT = 0.01  # The classifier sees one cell, so it can't be surer than this that a faint symbol is no ghost.
_FAINTEST_PENCIL = 0.03  # of the print's ink; a few grey levels
_DISTINCT = 3.5  # A stroke stands this many times as far from the paper as the grain does.


def alphabets_for(scores: Scores, size: int) -> dict[str, Alphabet]:
    """The alphabets that a board may have, by name."""
    return {**usual_alphabets(size), _WORD: _commonest_letters(scores, size)}


def likeliest_alphabet(scores: Scores, alphabets: dict[str, Alphabet]) -> tuple[str, tuple[str, ...]]:
    """The name of the one that explains the cells best, and the further symbols of those that do so about as well."""
    costs = alphabet_costs(scores, alphabets)
    name = min(costs, key=costs.__getitem__)
    if len(alphabets[name]) < len(string.digits):  # So small a board hardly ever counts from 0.
        return name, ()
    rivals = [alphabets[rival] for rival, cost in costs.items() if cost < costs[name] + _CLOSE_CALL]
    return name, tuple(sorted({symbol for rival in rivals for symbol in rival} - set(alphabets[name])))


def alphabet_costs(scores: Scores, alphabets: dict[str, Alphabet]) -> dict[str, float]:
    """Each one's negative log likelihood."""
    costs = {}
    for name, alphabet in alphabets.items():
        explained = _scores_of(scores, alphabet).sum(axis=1)
        costs[name] = ALPHABET_COSTS[name] - float(np.log(explained + _MISREAD).sum())
    return costs


def _commonest_letters(scores: Scores, size: int) -> Alphabet:
    letters = tuple(string.ascii_uppercase)
    totals = _scores_of(scores, letters)[:, 1:].sum(axis=0)
    commonest = np.argsort(-totals)[:size]
    return tuple(sorted(letters[index] for index in commonest))


def in_the_boards_case(alphabet: Alphabet, scores: Scores) -> Alphabet:
    """The alphabet in lower case, if the board's letters mostly are."""
    is_letter = np.array([token.isalpha() for token in (EMPTY, *alphabet)])
    holds_a_letter = is_letter[_scores_of(scores, alphabet).argmax(axis=1)]
    if holds_a_letter.any() and scores.lower_case[holds_a_letter].mean() > 0.5:
        return tuple(symbol.lower() for symbol in alphabet)
    return alphabet


def legible_share(scores: Scores, alphabet: Alphabet) -> float:
    """The share of the board's symbols that belong to the alphabet and are clear."""
    filled = seems_filled(scores)
    if not filled.any():
        return 0.0
    best = _scores_of(scores, alphabet)[filled, 1:].max(axis=1)
    return float((best > _LEGIBLE).mean())


def cell_chances(scores: Scores, alphabet: Alphabet, cells: Cells) -> Floats:
    """Each cell's chance of being blank, and then of each symbol of the alphabet. A row sums to 1."""
    chances = _scores_of(scores, alphabet)
    chances[:, 0] += stray_pairs(scores, alphabet)
    # In many fonts l and I are the same stroke. The board's case says which it is.
    _move_chance(chances, alphabet, "i", "l", share=1 - scores.lower_case)
    _move_chance(chances, alphabet, "L", "I", share=scores.lower_case)

    outside_alphabet = np.maximum(1 - chances.sum(axis=1, keepdims=True), 0)
    chances += _STRAY_SHARE * outside_alphabet / cells.size
    chances += _LEAST_CHANCE
    chances[:, 0] *= _readiness_for_marks(scores, cells)
    solidity = _solidity(scores, cells)
    chances[:, 0] += _GHOST_DOUBT * (1 - solidity)
    chances[:, 1:] *= solidity[:, None]
    chances /= chances.sum(axis=1, keepdims=True)
    return chances


def faint_values(scores: Scores, chances: Floats, alphabet: Alphabet, cells: Cells) -> Ints:
    """For each cell that was left blank for its faintness alone, the value that its mark clearly is. Else 0."""
    is_blank = chances.argmax(axis=1) == 0
    ink = cells.cleaned.ink
    as_seen = _scores_of(scores, alphabet)
    too_faint = np.flatnonzero(is_blank & (ink > _FAINTEST_PENCIL) & (ink < _GHOSTLY) & ~seems_filled(scores))
    patches, distinctness = at_full_contrast(cells.cleaned.patches[too_faint])
    as_seen[too_faint] = _scores_of(classify(patches, distinctness > _DISTINCT), alphabet)
    return np.where(is_blank & (as_seen.max(axis=1) > CLEAR_SYMBOL), as_seen.argmax(axis=1), 0)


def stray_pairs(scores: Scores, alphabet: Alphabet) -> Floats:
    """Each cell's chance of two digits side by side, where the alphabet has no such symbol."""
    if any(len(symbol) > 1 for symbol in alphabet):
        return np.zeros(len(scores.symbols))
    pairs: Floats = _scores_of(scores, _TWO_DIGITS)[:, 1:].sum(axis=1)
    return pairs


def _scores_of(scores: Scores, alphabet: Alphabet) -> Floats:
    """A copy of the classifier's columns for the blank and for these symbols."""
    columns = [SYMBOLS.index(token.upper()) for token in (EMPTY, *alphabet)]
    return scores.symbols[:, columns]


def _move_chance(chances: Floats, alphabet: Alphabet, seen: str, meant: str, share: Floats) -> None:
    """Give a share of each cell's chance of one symbol to another, if the alphabet has both."""
    if seen in alphabet and meant in alphabet:
        seen_value = alphabet.index(seen) + 1
        meant_value = alphabet.index(meant) + 1
        moved = chances[:, seen_value] * share
        chances[:, meant_value] += moved
        chances[:, seen_value] -= moved


def _readiness_for_marks(scores: Scores, cells: Cells) -> float:
    """From 1 up. Where many cells surely hold only pencil marks, an unclear one more likely does too."""
    is_surely_blank = scores.symbols[:, SYMBOLS.index(EMPTY)] > _SURELY
    marked = cells.inked & is_surely_blank & (cells.cleaned.ink > _MARK_INK)
    return float(np.clip(marked.mean() / _USUALLY_MARKED, 1, _MOST_READINESS))


def _solidity(scores: Scores, cells: Cells) -> Floats:
    """From 0 to 1. A symbol far fainter than a board's other handwriting, or its print, is erased or shows through."""
    ink = cells.cleaned.ink
    entries = seems_filled(scores) & (scores.handwritten > 0.5)
    usual_ink = 1.0  # that of print
    if entries.sum() >= _FEWEST_ENTRIES:
        usual_ink = min(float(np.median(ink[entries])), usual_ink)
    limit = max(_GHOSTLY * usual_ink, 1e-6)
    solidity: Floats = np.clip(ink / limit, _FAINTEST_GHOST, 1) ** _GHOST_STEEPNESS
    return solidity
