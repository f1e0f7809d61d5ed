"""The classifier of single cells, which has seen many made-up skins."""

import numpy as np

from pipeline.core.arrays import Floats, Ints, Rgb
from pipeline.games.minesweeper.tokens import BLANK_INDEXES, HIDDEN, INDEX, TOKENS, ZERO
from pipeline.vision.networks import infer, softmax

SIDE = 24  # of a crop, in pixels
CLASSES = (*TOKENS, "other")
OTHER = CLASSES.index("other")  # for what no game would show

_BATCH = 512  # crops; it bounds the memory that a large board takes
_MIDDLE = slice(3, SIDE - 3)  # of a crop, without its tile's edges
_PLAIN = 3.0  # grey levels. A middle that varies less shows nothing.
_NOISE_BITS = 3  # Crops that differ only in this many low bits are copies.


def classify(crops: Rgb) -> Floats:
    """Each crop's chance of each class. Most cells of a screenshot are copies, and those are scored only once."""
    originals, copy_of = np.unique(_first_copies(crops), return_inverse=True)
    logits = []
    for start in range(0, len(originals), _BATCH):
        batch = crops[originals[start : start + _BATCH]]
        channels_first = batch.transpose(0, 3, 1, 2)
        logits.append(infer("mines", channels_first / np.float32(255)))
    return _with_plain_ones_blank(softmax(np.vstack(logits)), crops[originals])[copy_of]


def _with_plain_ones_blank(chances: Floats, crops: Rgb) -> Floats:
    """Alone, a white tile looks like glare. Only the survey can tell them apart, so here it counts as a blank."""
    is_plain = crops[:, _MIDDLE, _MIDDLE].std(axis=(1, 2)).max(axis=1) < _PLAIN
    moved = np.where(is_plain, chances[:, OTHER], 0)
    chances[:, OTHER] -= moved
    chances[:, BLANK_INDEXES] += moved[:, None] / len(BLANK_INDEXES)
    return chances


def _first_copies(crops: Rgb) -> Ints:
    """For each crop, the index of the first one that is the same."""
    first_with: dict[bytes, int] = {}
    firsts = []
    for index, crop in enumerate(crops):
        coarse = crop[1::2, 1::2] >> _NOISE_BITS
        firsts.append(first_with.setdefault(coarse.tobytes(), index))
    return np.array(firsts)


def symbols_of(classes: Ints) -> Ints:
    """The classes, with the two blank ones counted as one: alone, a blank cell may be hidden or opened."""
    return np.where(classes == INDEX[HIDDEN], INDEX[ZERO], classes)
