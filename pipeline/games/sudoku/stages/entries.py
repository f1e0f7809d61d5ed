"""For the read stage: telling a player's entries from the printed givens."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Ints
from pipeline.games.sudoku.solving.player import LIKELY
from pipeline.games.sudoku.stages.symbol_traits import (
    LIGHTNESS,
    TO_TONES,
    absorbed_tones,
    extents,
    places,
    shape_likeness,
    shows_symbol,
    stroke_widths,
)
from pipeline.vision.crops import Cleaned
from pipeline.vision.networks import sigmoid

# On paper, each symbol is compared with the board's print and with its handwriting.
_FEWEST_TO_COMPARE = 4  # Fewer symbols of one kind say little about what that kind is like.
_UNKNOWN_HAND = 2.5  # With fewer, handwriting is only taken to vary this many times as much as the print.
_MAYBE_BY_HAND = 0.05  # A board on which the classifier gives no symbol this chance is not worth comparing.
_DEVIATION_TO_SPREAD = 1.5  # A normal distribution's sigma is about this many median deviations.
_LEAST_SPREAD = np.array([0.02, 0.02, 0.05, 0.35, 0.35, 0.6, 0.04, 0.012])  # of each trait; even print varies this much
_LEAST_MISMATCH = 0.01  # Grain alone takes this much from the likeness of two printed symbols.
_LEAST_MISMATCH_SPREAD = 0.1  # of its logarithm
_DEGREES_OF_FREEDOM = 4  # of Student's t. Heavy tails, since shadow and glare shift single cells a long way.
_ROUNDS = 3  # More change nothing.
_LEAST_DOUBT = 1e-5  # The classifier is never taken to be surer than this,
_MOST_LOG_ODDS = 6  # and the traits add at most this, so they can't overrule it where it is that sure,
_MOST_BESIDE_A_HAND = 14  # unless the board shows what its player's writing is like.

_SEEMS_PRINTED = 0.15  # A symbol that the classifier gives less chance of a hand is matched with its printed twins.
_MOST_TWINS = 3
_FROM_NEAT_TO_PRINTED = 0.9, 0.95  # One entry in a hundred matches print by the first, and none by the second.

_IN_BETWEEN = 0.1  # If the classifier is this unsure of the kind of most symbols, the font may look like writing,
_MOST_IN_BETWEEN = 0.85  # and none is an entry with more than this chance.

_SAME_PEN = np.array([0.05, 0.05, 0.2, 0.1])  # in the three tones, and in the logarithm of the stroke's width

_ONLY_ENTRY = 0.1  # the chance that a cell which a cover touches holds a board's only entry

_SURE_OF_KIND = 0.06  # A symbol with less chance of being the other kind is a witness to the pattern of the givens.
_FEWEST_WITNESSES = 12
_SYMMETRIC = 0.8  # of them have a given opposite. By chance, about a third do.
_ODDS_BY_SYMMETRY = 30  # No more, since a symmetric puzzle may have a given added, or lost under tape.

_MOST_IN_LIKE_GLARE = 0.2  # of the cells
_LIGHT_PAPER = 128
_LIGHTNESS_WEIGHT = 0.45  # against hue, in a screenshot. Thin strokes make lightness the less reliable.
_CONTRAST_WEIGHT = 0.3  # against greyness, in how plain an ink looks in a screenshot
_SAME_COLOUR = 32.0  # Inks nearer than this, in tones, are one colour.
_SCATTER_OF_GIVENS = 4  # Or nearer than this many times the givens' usual distance from their own colour.
_EVEN_ODDS = 1.15  # An ink this many times that far from the givens' is as likely an entry as not,
_STEEPNESS = 12  # and the odds change quickly around there.
_FEWEST_GIVENS = 0.19  # of the cells; a proper 9x9 has at least 17
_OTHER_LIGHT = 0.12  # Paper that differs by this share from the givens' is lit differently.
_SUREST = 0.95  # An app may also restyle a given, to highlight it.

_PLATE_WIDTH = 2.0  # A "stroke" this many times as wide as the usual one is a disc or a square behind the symbol.
_BOLDEST_STROKE = 4.5  # pixels. Bold type beside thin is no plate.
_REVERSED_ENTRY = 0.25  # The chance for a reversed symbol: likelier a given, but the rules may say otherwise.

_HAIRLINE = 1.6  # pixels. Thinner strokes are paler or not by how they fall on the pixels,
_FEW_ENTRIES = 0.15  # which makes up to this share of the symbols look like entries.
_THIN = 0.8  # A symbol with under this share of the weight of its heaviest twin is in thinner type.
_FEWEST_THIN = 2  # One alone may be a faulty crop.
_LEAST_WEIGHT_GAP = 1.2  # between the usual weights of bold and thin type, as a ratio


class _Fit(NamedTuple):
    """What one kind of symbol is like on a board, trait by trait."""

    middle: Floats
    spread: Floats


@dataclass(frozen=True, eq=False)
class _Kinds:
    """Which of a board's symbols are taken for handwriting, and which for print."""

    by_hand: Bools
    printed: Bools

    @classmethod
    def of(cls, filled: Bools, chances: Floats) -> Self:
        return cls(filled & (chances > LIKELY), filled & (chances <= LIKELY))


def entry_chances(handwritten: Floats, symbols: Ints, cleaned: Cleaned) -> Floats:
    """For each cell, the chance that a symbol in it is a player's.

    `handwritten` is the classifier's own view. `symbols` numbers what it read, with 0 for an empty cell.
    """
    filled = symbols > 0
    chances = handwritten
    if (handwritten[filled] > _MAYBE_BY_HAND).any():
        chances = _by_likeness(handwritten, symbols, cleaned)
        is_in_between = np.median(np.minimum(handwritten, 1 - handwritten)[filled]) > _IN_BETWEEN
        if is_in_between or _is_one_neat_hand(handwritten, _Kinds.of(filled, chances), cleaned):
            chances = np.minimum(chances, _MOST_IN_BETWEEN)
    kinds = _Kinds.of(filled, handwritten)
    if _are_enough(kinds.by_hand) and _are_enough(kinds.printed):
        return chances
    may_be_typed = kinds.printed | (chances <= LIKELY)  # Whatever passes for print must have its colour too.
    return np.maximum(chances, typed_entry_chances(np.where(may_be_typed, symbols, 0), cleaned))


def _is_one_neat_hand(handwritten: Floats, kinds: _Kinds, cleaned: Cleaned) -> bool:
    """Whether much of what passes for print looks a little like writing, and the rest is by the same pen."""
    if not (kinds.by_hand.any() and kinds.printed.any()) or np.quantile(handwritten[kinds.printed], 0.75) < _IN_BETWEEN:
        return False
    traits = np.column_stack([absorbed_tones(cleaned), np.log(stroke_widths(cleaned.patches))])
    difference = np.median(traits[kinds.by_hand], axis=0) - np.median(traits[kinds.printed], axis=0)
    return bool((np.abs(difference) < _SAME_PEN).all())


def beside_covers(chances: Floats, filled: Bools, touched: Bools) -> Floats:
    """A cover's edge makes print look irregular. On a board with no other entry, such a symbol is print too."""
    if (chances[filled & ~touched] > LIKELY).any():
        return chances
    return np.where(touched, np.minimum(chances, _ONLY_ENTRY), chances)


def by_symmetry(chances: Floats, filled: Bools, unseen: Bools) -> Floats:
    """Many setters place the givens so that a half turn leaves their pattern as it is.

    On such a board, a symbol of unsure kind is likely a given exactly if the cell opposite is.
    """
    no_given = np.where(filled, chances, 1)
    is_sure = ~unseen & (np.minimum(no_given, 1 - no_given) < _SURE_OF_KIND)
    is_given = no_given <= LIKELY
    witnesses = is_sure & is_sure[::-1] & is_given
    if witnesses.sum() < _FEWEST_WITNESSES or is_given[::-1][witnesses].mean() < _SYMMETRIC:
        return chances
    odds = np.where(is_given[::-1], 1 / _ODDS_BY_SYMMETRY, _ODDS_BY_SYMMETRY)
    weighed = odds * chances / (odds * chances + 1 - chances)
    return np.where(is_sure[::-1] & filled, weighed, chances)


def _are_enough(cells: Bools) -> bool:
    return bool(cells.sum() >= _FEWEST_TO_COMPARE)


def _by_likeness(handwritten: Floats, symbols: Ints, cleaned: Cleaned) -> Floats:
    """The classifier sees one cell at a time. But all print shares one ink, weight, size and place in its cell.

    What each kind is like is learned from the cells that seem to be of it, and that is repeated with the new verdicts.
    """
    stroke_width = np.log(stroke_widths(cleaned.patches))
    height, _ = extents(cleaned.patches)
    traits = np.column_stack([absorbed_tones(cleaned), places(cleaned.patches), stroke_width, height])
    likeness = shape_likeness(cleaned.patches)
    prior = np.clip(handwritten, _LEAST_DOUBT, 1 - _LEAST_DOUBT)
    prior_log_odds = np.log(prior / (1 - prior))

    chances = handwritten
    for _ in range(_ROUNDS):
        kinds = _Kinds.of(symbols > 0, chances)
        if not _are_enough(kinds.printed):
            break
        by_traits = _log_odds(traits, kinds, _LEAST_SPREAD)
        models = kinds.printed & (by_traits < 0)  # A player's 7s are like each other too.
        evidence = by_traits + _log_odds_by_twins(likeness, symbols, _Kinds(kinds.by_hand, models))
        most = _MOST_BESIDE_A_HAND if _are_enough(kinds.by_hand) else _MOST_LOG_ODDS
        chances = sigmoid(prior_log_odds + np.clip(evidence, -_MOST_LOG_ODDS, most))
    return _unless_marked_print(chances, handwritten, symbols, cleaned.patches)


def _unless_marked_print(chances: Floats, handwritten: Floats, symbols: Ints, patches: Gray) -> Floats:
    """A stray mark or a shadow's edge spoils a given's traits. But all strokes of its printed twins are still there."""
    chances = chances.copy()
    is_sure_print = chances < _SURE_OF_KIND
    for cell in np.flatnonzero((symbols > 0) & ~is_sure_print & (handwritten < _SEEMS_PRINTED)):
        twins = patches[is_sure_print & (symbols == symbols[cell])][:_MOST_TWINS]
        match = max((shows_symbol(patches[cell], twin) for twin in twins), default=0)
        chances[cell] *= np.interp(match, _FROM_NEAT_TO_PRINTED, (1, 0))
    return chances


def _log_odds_by_twins(likeness: Floats, symbols: Ints, kinds: _Kinds) -> Floats:
    """Two printed 7s are the same shape, and a written one is like neither."""
    is_printed_twin = (symbols[:, None] == symbols) & kinds.printed
    np.fill_diagonal(is_printed_twin, False)
    has_twin = is_printed_twin.any(axis=1)
    with_twins = _Kinds(kinds.by_hand & has_twin, kinds.printed & has_twin)
    if not _are_enough(with_twins.printed):
        return np.zeros(len(symbols))
    best_likeness = np.where(is_printed_twin, likeness, 0).max(axis=1)
    mismatch = np.log(1 - best_likeness + _LEAST_MISMATCH)
    return np.where(has_twin, _log_odds(mismatch[:, None], with_twins, _LEAST_MISMATCH_SPREAD), 0)


def _log_odds(traits: Floats, kinds: _Kinds, least_spread: Floats | float) -> Floats:
    """For each row of traits, how much better it fits the handwriting than the print."""
    like_print = _fit(traits[kinds.printed], least_spread)
    if _are_enough(kinds.by_hand):
        like_handwriting = _fit(traits[kinds.by_hand], least_spread)
    else:
        like_handwriting = _Fit(like_print.middle, _UNKNOWN_HAND * like_print.spread)
    return _log_likelihood(traits, like_handwriting) - _log_likelihood(traits, like_print)


def _fit(examples: Floats, least_spread: Floats | float) -> _Fit:
    middle = np.median(examples, axis=0)
    spread = _DEVIATION_TO_SPREAD * np.median(np.abs(examples - middle), axis=0) + least_spread
    return _Fit(middle, spread)


def _log_likelihood(traits: Floats, fit: _Fit) -> Floats:
    """Of each row of traits, under a Student's t."""
    squared_distance = ((traits - fit.middle) / fit.spread) ** 2
    surprise = (_DEGREES_OF_FREEDOM + 1) / 2 * np.log1p(squared_distance / _DEGREES_OF_FREEDOM) + np.log(fit.spread)
    log_likelihood: Floats = -surprise.sum(axis=1)
    return log_likelihood


def typed_entry_chances(symbols: Ints, cleaned: Cleaned) -> Floats:
    """For each cell, the chance that its symbol is an entry. `symbols` numbers the typed ones, and is 0 elsewhere."""
    typed = symbols > 0
    if not typed.any():
        return np.zeros(len(symbols))
    widths = stroke_widths(cleaned.patches)
    is_reversed = _reversed(typed, widths, cleaned)
    plain = typed & ~is_reversed
    least_givens = _FEWEST_GIVENS * len(symbols) - is_reversed.sum()
    if least_givens <= 0:  # So many are no highlight, but the app's way of showing its givens.
        return np.where(plain, _SUREST, 0)

    chances = _by_colour(plain, cleaned, least_givens)
    chances[is_reversed] = _REVERSED_ENTRY
    if cleaned.is_screenshot:  # In a photo, focus and glare change a stroke's weight too.
        like_givens = plain & (chances < LIKELY) & ~_in_glare(cleaned)
        chances[_in_thin_type(np.where(like_givens, symbols, 0), widths, cleaned, least_givens)] = _SUREST
        is_grey = np.ptp(cleaned.ink_colour, axis=1) < _SAME_COLOUR
        if np.median(widths[typed]) < _HAIRLINE and (chances > LIKELY).sum() < _FEW_ENTRIES * typed.sum():
            chances[is_grey] = np.minimum(chances[is_grey], _MOST_IN_BETWEEN)
    elif (like_givens := plain & (chances < LIKELY)).any():  # Shadow or a highlight shifts an ink's colour too.
        page = np.median(cleaned.paper_colour[like_givens], axis=0)
        in_other_light = np.linalg.norm(cleaned.paper_colour - page, axis=1) > _OTHER_LIGHT * np.linalg.norm(page)
        chances[in_other_light] = np.minimum(chances[in_other_light], _MOST_IN_BETWEEN)
    return chances


def _reversed(typed: Bools, widths: Floats, cleaned: Cleaned) -> Bools:
    """The symbols that have about the page's colour, on a highlight that has not.

    Their colour says nothing. On a small plate it is the plate that was measured as ink.
    """
    page = np.median(cleaned.paper_colour, axis=0)
    ink_from_page = np.linalg.norm(cleaned.ink_colour - page, axis=1)
    paper_from_page = np.linalg.norm(cleaned.paper_colour - page, axis=1)
    is_light_on_dark = (cleaned.ink_colour - cleaned.paper_colour) @ LIGHTNESS > 0
    plainest_cell = np.where(typed, paper_from_page, np.inf).argmin()
    is_opposite = is_light_on_dark != is_light_on_dark[plainest_cell]  # A shadow alone never does this.
    is_negative = is_opposite & (ink_from_page < paper_from_page)
    is_plate = widths > max(_PLATE_WIDTH * np.median(widths[typed]), _BOLDEST_STROKE)
    is_reversed: Bools = typed & (is_negative | is_plate)
    return is_reversed


def _in_thin_type(symbols: Ints, widths: Floats, cleaned: Cleaned, least_givens: float) -> Bools:
    """The symbols that are thinner than the givens, on a board that has two weights of type.

    An 8 measures heavier than a 7, so each symbol is first compared with its twins, which in one face are the same.
    Those that have twins of the other weight show what the two weights are, and the rest go with the nearer.
    """
    typed = symbols > 0
    none = np.zeros_like(typed)
    if not typed.any():
        return none
    usual_ink = np.median(cleaned.ink_colour[typed], axis=0)
    full_contrast = np.maximum(np.linalg.norm(usual_ink - cleaned.paper_colour, axis=1), 1)
    coverage = np.linalg.norm(cleaned.ink_colour - cleaned.paper_colour, axis=1) / full_contrast
    weight = coverage * widths  # Blur spreads a stroke and makes it paler, but leaves this.

    are_twins = typed & (symbols[:, None] == symbols)
    heaviest_twin = np.where(are_twins, weight, 0).max(axis=1)
    thin = typed & (weight < _THIN * heaviest_twin)
    if thin.sum() < _FEWEST_THIN:
        return none
    has_both_weights = (are_twins & thin).any(axis=1)
    thin_weight = np.median(weight[thin])
    bold_weight = np.median(weight[has_both_weights & ~thin])
    thin |= typed & ~has_both_weights & (heaviest_twin < np.sqrt(thin_weight * bold_weight))
    is_plausible = bold_weight > _LEAST_WEIGHT_GAP * thin_weight and (typed & ~thin).sum() >= least_givens
    return thin if is_plausible else none


def _by_colour(typed: Bools, cleaned: Cleaned, least_givens: float) -> Floats:
    """In an app, the givens are the plainest of the common colours, and a symbol of another colour is an entry."""
    tones = _as_on_the_page(cleaned)[typed] @ TO_TONES
    plainness = -np.linalg.norm(tones[:, :2], axis=1)  # Grey is plain.
    if cleaned.is_screenshot:
        tones[:, 2] = _LIGHTNESS_WEIGHT * np.where(_in_glare(cleaned)[typed], np.median(tones[:, 2]), tones[:, 2])
        contrast = np.abs((cleaned.ink_colour - cleaned.paper_colour)[typed] @ LIGHTNESS)
        plainness += _CONTRAST_WEIGHT * contrast
    else:
        tones[:, 2] = 0  # In a photo, lightness says more about the light than about the ink.

    chances = np.zeros(len(typed))
    givens = _plainest_common_colour(tones, plainness, least_givens)
    if givens is not None:
        of_givens = np.median(tones[givens], axis=0)
        hue_as_seen = (cleaned.ink_colour[typed] @ TO_TONES)[:, :2]
        as_seen = np.column_stack([hue_as_seen, tones[:, 2]])
        distance = np.linalg.norm([tones - of_givens, as_seen - of_givens], axis=2).min(axis=0)
        limit = max(_SAME_COLOUR, _SCATTER_OF_GIVENS * float(np.median(distance[givens])))
        chances[typed] = _SUREST * sigmoid(_STEEPNESS * (distance / limit - _EVEN_ODDS))
    return chances


def _as_on_the_page(cleaned: Cleaned) -> Floats:
    """Each ink's colour. A thin stroke lets its cell's tint through, which is taken out as far as it does."""
    page = np.median(cleaned.paper_colour, axis=0)
    ink = cleaned.ink_colour @ LIGHTNESS
    paper = cleaned.paper_colour @ LIGHTNESS
    shines_through = np.where(ink < paper, ink / np.maximum(paper, 1), (255 - ink) / np.maximum(255 - paper, 1))
    colours: Floats = cleaned.ink_colour + shines_through[:, None] * (page - cleaned.paper_colour)
    return colours


def _in_glare(cleaned: Cleaned) -> Bools:
    """An app has a few colours for its cells. Glare makes each cell's paper a little lighter, by another amount."""
    paper = cleaned.paper_colour
    is_shared = (paper[:, None] == paper).all(axis=-1).sum(axis=1) > _MOST_IN_LIKE_GLARE * len(paper)
    lighter_by = paper - np.median(paper, axis=0)
    in_glare: Bools = ~is_shared & (lighter_by >= 0).all(axis=1) & (np.median(paper) > _LIGHT_PAPER)
    return in_glare


def _plainest_common_colour(tones: Floats, plainness: Floats, least_count: float) -> Bools | None:
    """Which symbols have it; None if no colour is that common."""
    alike = np.linalg.norm(tones[:, None] - tones, axis=-1) < _SAME_COLOUR  # for each pair of symbols
    counts = alike.sum(axis=1)
    common = counts >= least_count
    if not common.any():
        return None
    mean_plainness = alike @ plainness / counts
    plainest = np.where(common, mean_plainness, -np.inf).argmax()
    return np.asarray(alike[plainest])
