"""For the read stage: telling a player's entries from the printed givens."""

import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray
from pipeline.vision.crops import PAPER, Cleaned
from pipeline.vision.networks import sigmoid

# A colour's tones are how red or green it is, how blue or yellow, and how light.
_LIGHTNESS = np.array([0.3, 0.59, 0.11])
_TO_TONES = np.array([[1, -1, 0], [-0.5, -0.5, 1], _LIGHTNESS]).T

# On paper, each symbol is compared with the board's print and with its handwriting.
_FEWEST_TO_COMPARE = 4  # Fewer symbols of one kind say little about what that kind is like.
_BLACK_LEVEL = 20  # grey levels; keeps ratios to black ink finite
_DEVIATION_TO_SPREAD = 1.5  # A normal distribution's sigma is about this many median deviations.
_LEAST_SPREAD = np.array([0.02, 0.02, 0.05, 0.35, 0.35, 0.6])  # of each trait; even print varies this much
_DEGREES_OF_FREEDOM = 4  # of Student's t. Heavy tails, since shadow and glare shift single cells a long way.
_LEAST_DOUBT = 1e-5  # The classifier is never taken to be surer than this,
_MOST_LOG_ODDS = 6  # and the traits add at most this, so they can't overrule it where it is that sure.
_STROKE_LEVEL = 0.4  # Only ink above this share of a symbol's strongest counts towards its place.
_EDGE_SHARE = 0.06  # A symbol's top and bottom are where this share of its ink lies beyond, which ignores specks.

# In an app, entries are typed, and only their colour differs.
_FLAT_SHARE = 0.4  # In a screenshot, more of the cells than this have exactly the paper of the one before.
_LIGHTNESS_WEIGHT = 0.45  # against hue, in a screenshot. Thin strokes make lightness the less reliable.
_CONTRAST_WEIGHT = 0.3  # against greyness, in how plain an ink looks in a screenshot
_SAME_COLOUR = 32.0  # Inks nearer than this, in tones, are one colour.
_SCATTER_OF_GIVENS = 4  # Or nearer than this many times the givens' usual distance from their own colour.
_EVEN_ODDS = 1.15  # An ink this many times that far from the givens' is as likely an entry as not,
_STEEPNESS = 12  # and the odds change quickly around there.
_FEWEST_GIVENS = 0.19  # of the cells; a proper 9x9 has at least 17
_SUREST_BY_COLOUR = 0.95  # An app may also colour a given, to highlight it.


def entry_chances(handwritten: Floats, filled: Bools, cleaned: Cleaned) -> Floats:
    """For each cell, the chance that a symbol in it is a player's. `handwritten` is the classifier's own view."""
    by_hand = filled & (handwritten > 0.5)
    printed = filled & ~by_hand
    if min(by_hand.sum(), printed.sum()) >= _FEWEST_TO_COMPARE:
        return _by_likeness(handwritten, by_hand, printed, cleaned)
    return np.maximum(handwritten, _by_colour(printed, cleaned))


def _by_likeness(handwritten: Floats, by_hand: Bools, printed: Bools, cleaned: Cleaned) -> Floats:
    """The classifier sees one cell at a time. But all print shares one ink, size and place in its cell."""
    traits = np.hstack([_absorbed_tones(cleaned), _places(cleaned.patches)])
    evidence = _log_likelihood(traits, traits[by_hand]) - _log_likelihood(traits, traits[printed])
    prior = np.clip(handwritten, _LEAST_DOUBT, 1 - _LEAST_DOUBT)
    return sigmoid(np.log(prior / (1 - prior)) + np.clip(evidence, -_MOST_LOG_ODDS, _MOST_LOG_ODDS))


def _absorbed_tones(cleaned: Cleaned) -> Floats:
    """What each cell's ink takes from its paper's light, which is the same in sun and in shadow."""
    paper = cleaned.paper_colour + _BLACK_LEVEL
    ink = np.maximum(cleaned.ink_colour, 0) + _BLACK_LEVEL
    tones: Floats = np.log(paper / ink) @ _TO_TONES
    return tones


def _places(patches: Gray) -> Floats:
    """Each symbol's top, bottom and middle, in pixels from a side of its crop."""
    inner = patches[:, 2:-2, 4:-4].astype(np.float32) - PAPER  # clear of the grid's lines
    strongest = inner[:, 4:-4, 2:-2].max(axis=(1, 2), keepdims=True)  # in the centre
    ink = np.maximum(inner - _STROKE_LEVEL * strongest, 0) + 1e-6
    total = ink.sum(axis=(1, 2))[:, None]
    row_shares = ink.sum(axis=2) / total
    column_shares = ink.sum(axis=1) / total
    top = _rows_from_first_ink(row_shares)
    bottom = _rows_from_first_ink(row_shares[:, ::-1])
    middle = column_shares @ np.arange(column_shares.shape[1])
    return np.column_stack([top, bottom, middle])


def _rows_from_first_ink(row_shares: Floats) -> Floats:
    """How many rows are left where each symbol starts, to a fraction of one."""
    started = np.minimum(row_shares.cumsum(axis=1) / _EDGE_SHARE, 1)
    rows: Floats = started.sum(axis=1)
    return rows


def _log_likelihood(traits: Floats, examples: Floats) -> Floats:
    """Of each row of traits, under a Student's t that is fitted to the examples."""
    middle = np.median(examples, axis=0)
    spread = _DEVIATION_TO_SPREAD * np.median(np.abs(examples - middle), axis=0) + _LEAST_SPREAD
    squared_distance = ((traits - middle) / spread) ** 2
    surprise = (_DEGREES_OF_FREEDOM + 1) / 2 * np.log1p(squared_distance / _DEGREES_OF_FREEDOM) + np.log(spread)
    log_likelihood: Floats = -surprise.sum(axis=1)
    return log_likelihood


def _by_colour(typed: Bools, cleaned: Cleaned) -> Floats:
    """In an app, the givens are the plainest of the common colours, and a symbol of another colour is an entry."""
    tones = cleaned.ink_colour[typed] @ _TO_TONES
    plainness = -np.linalg.norm(tones[:, :2], axis=1)  # Grey is plain.
    if _is_screenshot(cleaned.paper_colour):
        tones[:, 2] *= _LIGHTNESS_WEIGHT
        contrast = np.abs((cleaned.ink_colour - cleaned.paper_colour)[typed] @ _LIGHTNESS)
        plainness += _CONTRAST_WEIGHT * contrast
    else:
        tones[:, 2] = 0  # In a photo, lightness says more about the light than about the ink.

    chances = np.zeros(len(typed))
    givens = _plainest_common_colour(tones, plainness, least_count=_FEWEST_GIVENS * len(typed))
    if givens is not None:
        distance = np.linalg.norm(tones - np.median(tones[givens], axis=0), axis=1)
        limit = max(_SAME_COLOUR, _SCATTER_OF_GIVENS * float(np.median(distance[givens])))
        chances[typed] = _SUREST_BY_COLOUR * sigmoid(_STEEPNESS * (distance / limit - _EVEN_ODDS))
    return chances


def _is_screenshot(paper_colours: Floats) -> bool:
    same_as_before = (paper_colours[1:] == paper_colours[:-1]).all(axis=1)
    return bool(same_as_before.mean() > _FLAT_SHARE)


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
