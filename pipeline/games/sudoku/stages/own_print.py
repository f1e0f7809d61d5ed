"""For the read stage: a board is its own reference.

The classifier sees one cell at a time. But a board's printed symbols share a font, a size and an ink, and so do a
player's entries. A mark that is unlike them is a note or a doubt, however sure the classifier is.
"""

import numpy as np

from pipeline.core.arrays import Bools, Floats
from pipeline.games.sudoku.solving.player import LIKELY
from pipeline.games.sudoku.stages.symbol_traits import extents, shape_likeness
from pipeline.vision.crops import Cleaned
from pipeline.vision.networks import sigmoid

_SURE = 0.97  # A symbol that is read this surely shows what its kind looks like.
_FEWEST_TO_COMPARE = 3
_USUAL_QUANTILE = 0.6  # of their heights. Some of the sure symbols may be notes.
_MAYBE_BY_HAND = 0.2  # An entry that the classifier gives less chance of that was typed.
_ILLEGIBLE = 0.6
_FAINT = 0.5  # A mark with under this share of the print's ink,
_NO_SYMBOL = 0.2  # that has under this chance of being any one symbol, is a smudge.
_GHOSTLY = 0.4  # of the print's ink
_SAME_INK = 0.2  # Marks whose ink differs by less than this share are equally faint.
_MANY_GHOSTS = 6
_MAYBE_A_GHOST = 0.85  # What has the print's own type may be a given in glare, so it is left in doubt.
_ERASED = 0.4  # of the ink of the player's usual entry
_MOSTLY = 0.8
_UNSURE = 0.998  # A board with no cell under this is not worth comparing shapes on.

# By its height, as a share of the print's or of the player's.
_NOTE_HEIGHT = 0.6  # Under this share of the print's, a mark is a note.
_NOTE_HEIGHT_BY_HAND = 0.5  # Writing varies more, so where a player has written, it must be under this share of that,
_SMALLER_THAN_PRINT = 0.8  # and under this of the print's.
_SMALL_HAND = 8  # So many small symbols in the middle of their cells are no notes, but the way that a player writes.
_PERHAPS_AN_ENTRY = 0.2  # the chance that one of fewer is
_ASIDE = 0.13  # of a cell
_IN_A_CORNER = 0.25
_HEIGHT_BLUR = 0.012  # The odds change by a factor of e with this much.
_LIKE_THE_PRINT = 0.12  # A symbol whose height and ink are within this share of the print's,
_NO_NOTE = 0.05  # is so much less likely a note or a smudge.

# By its shape.
_TWIN_SPREAD = 2.5  # The same printed symbol may differ by this many times the board's usual mismatch of twins.
_LEAST_MISMATCH = 0.01  # Grain alone takes this much from the likeness of two printed symbols.
_LEAST_SUPPORT = 0.03


def beside_its_kind(chances: Floats, entry: Floats, handwritten: Floats, cleaned: Cleaned) -> Floats:
    """Each cell's chances, with the blank first, once it has been compared with the board's sure symbols."""
    is_sure = chances[:, 1:].max(axis=1) > _SURE
    is_printed = entry <= LIKELY
    if (is_sure & is_printed).sum() < _FEWEST_TO_COMPARE:
        return chances
    weighed = chances.copy()
    has_twin = np.zeros_like(is_sure)
    if chances.max(axis=1).min() < _UNSURE:
        support, has_twin = _support_of_twins(chances, is_sure & is_printed, cleaned)
        weighed[is_printed, 1:] *= support[is_printed]
        weighed[:, 1:] *= (chances[:, 1:].sum(axis=1) / weighed[:, 1:].sum(axis=1))[:, None]
    by_hand = ~is_printed & (handwritten > _MAYBE_BY_HAND)
    note, like_print = _by_size(is_sure & is_printed, is_sure & by_hand, by_hand, cleaned)
    weighed[(like_print | has_twin) & (chances[:, 0] < LIKELY), 0] *= _NO_NOTE
    if not (is_sure & ~is_printed).any():  # Nobody has written on it.
        is_smudge = (cleaned.ink < _FAINT) & (chances[:, 1:].max(axis=1) < _NO_SYMBOL)
        weighed[is_smudge, 1:] *= _NO_NOTE
    weighed /= weighed.sum(axis=1, keepdims=True)
    note = np.maximum(note, shows_through(chances, handwritten, cleaned.ink) * np.where(is_printed, _MAYBE_A_GHOST, 1))
    weighed *= 1 - note[:, None]
    weighed[:, 0] += note
    return weighed


def shows_through(chances: Floats, handwritten: Floats, ink: Floats) -> Bools:
    """Print from the back of the page is mostly no symbol, but a mirrored 8 is one. It is as faint as the rest."""
    is_symbol = chances.argmax(axis=1) > 0
    as_faint = np.abs(ink[:, None] - ink[~is_symbol]) < _SAME_INK * ink[:, None]
    faint_blanks = as_faint.sum(axis=1)
    is_faint = is_symbol & (ink < _GHOSTLY)
    ghosts: Bools = is_faint & (handwritten < LIKELY) & (faint_blanks >= max(_MANY_GHOSTS, 2 * is_faint.sum()))
    return ghosts


def may_be_erased(is_entry: Bools, ink: Floats) -> Bools:
    """The entries that are far fainter than the player's others, or with few of those than the print."""
    usual = np.median(ink[is_entry]) if is_entry.sum() > _FEWEST_TO_COMPARE else 1
    erased: Bools = is_entry & (ink < _ERASED * usual)
    return erased


def stray_things(chances: Floats, entry: Floats) -> Bools:
    """On a clear board that nobody has written on, a mark that is neither print nor legible lies on the page."""
    is_symbol = chances.argmax(axis=1) > 0
    unlike_print = is_symbol & (entry > LIKELY)
    clearness = chances.max(axis=1)
    is_stray = unlike_print & (clearness < _ILLEGIBLE)
    is_clear_board = (clearness[is_symbol] > _SURE).sum() > _MOSTLY * is_symbol.sum()
    stray: Bools = is_stray & is_clear_board & np.array_equal(is_stray, unlike_print)
    return stray


def written_twice(two_digits: Floats, chances: Floats, entry: Floats, cleaned: Cleaned) -> Bools:
    """Two digits side by side are pencil marks, unless they are as tall as the print. Then one replaces the other."""
    is_printed = (chances[:, 1:].max(axis=1) > _SURE) & (entry <= LIKELY)
    is_pair = two_digits > LIKELY
    if not (is_pair.any() and is_printed.any()):
        return np.zeros_like(is_pair)
    heights, _ = extents(cleaned.patches)
    twice: Bools = is_pair & (heights > _SMALLER_THAN_PRINT * np.quantile(heights[is_printed], _USUAL_QUANTILE))
    return twice


def _by_size(printed: Bools, written: Bools, by_hand: Bools, cleaned: Cleaned) -> tuple[Floats, Bools]:
    """Each cell's chance of holding only a note, and whether its mark has the height and the ink of the print."""
    heights, offsets = extents(cleaned.patches)
    of_print = heights / np.quantile(heights[printed], _USUAL_QUANTILE)
    note = _under(_NOTE_HEIGHT, of_print) * np.where(by_hand, 1 - _PERHAPS_AN_ENTRY, 1)
    in_full = written & (of_print > _NOTE_HEIGHT)
    if in_full.sum() >= _FEWEST_TO_COMPARE or (written & (offsets < _ASIDE)).sum() >= _SMALL_HAND:
        of_hand = heights / np.quantile(heights[written], _USUAL_QUANTILE)
        note = np.where(by_hand, _under(_NOTE_HEIGHT_BY_HAND, of_hand) * _under(_SMALLER_THAN_PRINT, of_print), note)
    ink = cleaned.ink / np.median(cleaned.ink[printed])
    like_print = (
        (np.abs(of_print - 1) < _LIKE_THE_PRINT) & (np.abs(ink - 1) < _LIKE_THE_PRINT) & (offsets < _IN_A_CORNER)
    )
    return note, like_print


def _under(limit: float, heights: Floats) -> Floats:
    return sigmoid((limit - heights) / _HEIGHT_BLUR)


def _support_of_twins(chances: Floats, models: Bools, cleaned: Cleaned) -> tuple[Floats, Bools]:
    """A printed symbol is no 7 if it differs from the board's sure 7s.

    Returns the support, up to 1, for each cell and symbol, and whether a cell is just like a sure one of its symbol.
    """
    symbols = chances[:, 1:].argmax(axis=1)
    mismatch = 1 - shape_likeness(cleaned.patches) + _LEAST_MISMATCH
    np.fill_diagonal(mismatch, np.inf)
    nearest = np.full(chances[:, 1:].shape, np.inf)
    for symbol in np.unique(symbols[models]):
        nearest[:, symbol] = mismatch[:, models & (symbols == symbol)].min(axis=1)
    of_twins = nearest[models, symbols[models]]
    if np.isfinite(of_twins).sum() < _FEWEST_TO_COMPARE:
        return np.ones_like(nearest), np.zeros_like(models)
    usual = np.median(of_twins[np.isfinite(of_twins)])
    support = np.clip((_TWIN_SPREAD * usual / nearest) ** 2, _LEAST_SUPPORT, 1)
    return np.where(np.isfinite(nearest), support, 1), support[np.arange(len(symbols)), symbols] == 1
