"""The symbol classifier: what a cleaned crop shows, how it was written and which way up it lies."""

import string
from dataclasses import dataclass

import numpy as np

from pipeline.core.arrays import Floats, Gray
from pipeline.vision.crops import INK_RANGE, PAPER
from pipeline.vision.networks import infer, sigmoid, softmax

EMPTY = "."  # Also a smudge, an erased symbol or pencil marks.
SYMBOLS = (EMPTY, *map(str, range(26)), *string.ascii_uppercase)
POSES = 8  # Quarter turns counter-clockwise; then the same turns, mirrored left to right afterwards.

# The layout of the model's output.
SYMBOL_LOGITS = slice(0, len(SYMBOLS))
POSE_LOGITS = slice(len(SYMBOLS), len(SYMBOLS) + POSES)
HANDWRITTEN_LOGIT = len(SYMBOLS) + POSES
LOWER_CASE_LOGIT = HANDWRITTEN_LOGIT + 1
OUTPUTS = LOWER_CASE_LOGIT + 1
_BLANK_LOGIT = 16.0  # For a crop with too little ink to be worth showing to the model.


@dataclass(frozen=True, eq=False)
class Scores:
    """Probabilities, with a row for each crop."""

    symbols: Floats
    poses: Floats
    handwritten: Floats
    lower_case: Floats


def model_input(patches: Gray) -> Floats:
    return (patches.astype(np.float32) - PAPER) / INK_RANGE


def classify(patches: Gray, inked: Floats) -> Scores:
    """Score the crops where `inked` is true, in one batch. The rest count as empty."""
    logits = np.zeros((len(patches), OUTPUTS))
    logits[:, 0] = _BLANK_LOGIT
    if inked.any():
        logits[inked] = infer("symbols", model_input(patches[inked]))
    return Scores(
        softmax(logits[:, SYMBOL_LOGITS]),
        softmax(logits[:, POSE_LOGITS]),
        sigmoid(logits[:, HANDWRITTEN_LOGIT]),
        sigmoid(logits[:, LOWER_CASE_LOGIT]),
    )
