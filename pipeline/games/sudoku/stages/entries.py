"""Telling a player's entries from the printed givens."""

import numpy as np

from pipeline.core.arrays import Floats, Gray
from pipeline.vision.crops import PAPER, Cleaned
from pipeline.vision.networks import sigmoid

_TO_TONES = np.array([[1, -1, 0], [-0.5, -0.5, 1], [0.3, 0.59, 0.11]]).T  # red-green, blue-yellow, lightness
_LEAST_SPREAD = np.array([0.02, 0.02, 0.05, 0.35, 0.35, 0.6])  # of the three tones and the three placings
_SAME_COLOUR = 32.0  # Inks nearer than this, in tones, are one colour.
_FEWEST_GIVENS = 0.19  # of the cells; a proper 9x9 has at least 17
_SUREST_BY_COLOUR = 0.95  # An app may also colour a given, to highlight it.


def entry_chances(handwritten: Floats, filled: Floats, cleaned: Cleaned) -> Floats:
    """For each cell, the chance that a symbol in it is a player's."""
    by_hand = filled & (handwritten > 0.5)
    if by_hand.sum() >= 4 and (filled & ~by_hand).sum() >= 4:
        return _by_pen(handwritten, filled, cleaned)
    return np.maximum(handwritten, _by_colour(filled & ~by_hand, cleaned))


def _by_pen(handwritten: Floats, filled: Floats, cleaned: Cleaned) -> Floats:
    """The classifier sees one cell at a time. But all print shares one ink, size and place in its cell."""
    absorbed = np.log((cleaned.paper_colour + 20) / (np.maximum(cleaned.ink_colour, 0) + 20))
    traits = np.hstack([absorbed @ _TO_TONES, _placing(cleaned.patches)])
    fits = []
    for group in (filled & (handwritten > 0.5), filled & (handwritten <= 0.5)):
        middle = np.median(traits[group], axis=0)
        spread = 1.5 * np.median(np.abs(traits[group] - middle), axis=0) + _LEAST_SPREAD
        # Heavy tails, since shadow and glare shift single cells a long way.
        fits.append(-(2.5 * np.log1p(((traits - middle) / spread) ** 2 / 4) + np.log(spread)).sum(axis=1))
    clipped = np.clip(handwritten, 1e-5, 1 - 1e-5)
    return sigmoid(np.log(clipped / (1 - clipped)) + np.clip(fits[0] - fits[1], -6, 6))


def _placing(patches: Gray) -> Floats:
    """Each symbol's top, bottom and middle, in pixels."""
    inner = patches[:, 2:-2, 4:-4].astype(np.float32) - PAPER
    ink = np.maximum(inner - 0.4 * inner[:, 4:-4, 2:-2].max(axis=(1, 2), keepdims=True), 0) + 1e-6
    down, across = (ink.sum(axis=axis) / ink.sum(axis=(1, 2))[:, None] for axis in (2, 1))
    top, bottom = (np.minimum(ends.cumsum(axis=1) / 0.06, 1).sum(axis=1) for ends in (down, down[:, ::-1]))
    return np.column_stack([top, bottom, across @ np.arange(across.shape[1])])


def _by_colour(typed: Floats, cleaned: Cleaned) -> Floats:
    """In an app, the givens are the plainest of the common colours."""
    chances = np.zeros(len(typed))
    papers = cleaned.paper_colour
    flat = (np.abs(papers[1:] - papers[:-1]).max(axis=1) == 0).mean() > 0.4
    # In a photo, lightness says more about the light than about the ink.
    tones = (cleaned.ink_colour[typed] @ _TO_TONES) * (1, 1, 0.45 if flat else 0)
    alike = np.linalg.norm(tones[:, None] - tones, axis=-1) < _SAME_COLOUR
    common = alike.sum(axis=1) >= _FEWEST_GIVENS * len(typed)
    if not common.any():
        return chances
    contrast = np.abs((cleaned.ink_colour - papers)[typed] @ _TO_TONES[:, 2])
    plainness = 0.3 * flat * contrast - np.linalg.norm(tones[:, :2], axis=1)
    givens = alike[np.where(common, alike @ plainness / alike.sum(axis=1), -np.inf).argmax()]
    distance = np.linalg.norm(tones - np.median(tones[givens], axis=0), axis=1)
    limit = max(_SAME_COLOUR, 4 * float(np.median(distance[givens])))
    chances[typed] = _SUREST_BY_COLOUR * sigmoid(12 * (distance / limit - 1.15))
    return chances
