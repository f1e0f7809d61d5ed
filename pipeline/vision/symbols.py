"""The symbol classifier: what a cleaned crop shows, how it was written and which way up it lies."""

import string
from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray
from pipeline.vision.crops import INK_RANGE, PAPER
from pipeline.vision.networks import infer, sigmoid, softmax

EMPTY = "."  # Also a smudge, an erased symbol or pencil marks.
_NUMBERS = tuple(str(number) for number in range(26))  # The largest board runs from 0 to 24, or from 1 to 25.
SYMBOLS = (EMPTY, *_NUMBERS, *string.ascii_uppercase)
TURNS = 4
POSES = 2 * TURNS  # Quarter turns counter-clockwise; then the same turns, mirrored left to right afterwards.

# The layout of the model's output.
SYMBOL_LOGITS = slice(0, len(SYMBOLS))
POSE_LOGITS = slice(len(SYMBOLS), len(SYMBOLS) + POSES)
HANDWRITTEN_LOGIT = len(SYMBOLS) + POSES
LOWER_CASE_LOGIT = HANDWRITTEN_LOGIT + 1
OUTPUTS = LOWER_CASE_LOGIT + 1

_BLANK_LOGIT = 16.0  # For a crop with too little ink to be worth showing to the model.


@dataclass(frozen=True, eq=False)
class Scores:
    """The classifier's probabilities, with a row for each crop."""

    symbols: Floats  # a column for each of SYMBOLS
    poses: Floats  # a column for each of the POSES, upright first
    handwritten: Floats
    lower_case: Floats


def model_input(patches: Gray) -> Floats:
    """Cleaned crops with paper at 0 and full ink at 1."""
    return (patches.astype(np.float32) - PAPER) / INK_RANGE


def classify(patches: Gray, inked: Bools) -> Scores:
    """Score the crops where `inked` is true, in one batch. The rest count as empty."""
    logits = np.zeros((len(patches), OUTPUTS))
    logits[:, SYMBOLS.index(EMPTY)] = _BLANK_LOGIT
    if inked.any():
        logits[inked] = infer("symbols", model_input(patches[inked]))
    return Scores(
        symbols=softmax(logits[:, SYMBOL_LOGITS]),
        poses=softmax(logits[:, POSE_LOGITS]),
        handwritten=sigmoid(logits[:, HANDWRITTEN_LOGIT]),
        lower_case=sigmoid(logits[:, LOWER_CASE_LOGIT]),
    )
