"""Skins: a game's cells with their names. They are examples, whether they were exported or learned from labels."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from pipeline.core.arrays import Bools, Floats, Rgb
from pipeline.core.teaching import Example
from pipeline.files.examples import examples_for
from pipeline.games.minesweeper.looks.classifier import SIDE
from pipeline.games.minesweeper.tokens import TOKENS
from pipeline.vision.likeness import TWINS, describe, distances

GAME = "minesweeper"
COPIES = 0.002  # the distance within which two crops are the same pixels, give or take 2 grey levels
_MOST_COMPARED = 1000  # crops. It bounds the work on a vast board.
_NEAREST_KEPT = 3  # examples for each look. A crop that is cut a little off may be nearest to the wrong one.


def load_skin(name: str) -> tuple[Example, ...]:
    """The examples in the file that a setting names, if it names one. Raises InputError."""
    return examples_for(GAME, (SIDE, SIDE, 3), TOKENS, Path(name)) if name else ()


def has_twin(crops: Rgb, others: Sequence[Rgb] | Rgb, within: float = TWINS) -> Bools:
    """For each crop, whether one of the others has nearly the same pixels."""
    if not len(crops) or not len(others):
        return np.zeros(len(crops), bool)
    twinned: Bools = _distances(crops, others[:_MOST_COMPARED]).min(axis=1) < within
    return twinned


def nearest_examples(looks: Rgb, examples: Sequence[Example]) -> list[Example]:
    """The few that are most like each look. A file may hold thousands, too many to match with every cell."""
    if not len(looks) or not examples:
        return []
    nearest_first = _distances(looks, [example.crop for example in examples]).argsort(axis=1, kind="stable")
    return [examples[index] for index in np.unique(nearest_first[:, :_NEAREST_KEPT])]


def _distances(crops: Rgb, others: Sequence[Rgb] | Rgb) -> Floats:
    return distances(describe(crops), describe(np.asarray(others)))
