"""How alike two crops look. A crop becomes a descriptor, and crops that look alike have descriptors close together."""

import numpy as np

from pipeline.core.arrays import Floats, Image
from pipeline.vision.networks import infer
from pipeline.vision.symbols import model_input

# Distances. Two symbols that have nothing in common are about 0.6 apart.
TWINS = 0.06  # Within this, two crops show the same symbol in the same type, 99 times in 100.

_FEATURES = 1  # the classifier's second output
_BATCH = 512  # crops; it bounds the memory
_COLOUR_SCALE = 35  # grey levels. This makes colour crops twins if their pixels differ by about 12.


def describe(crops: Image) -> Floats:
    """A row for each crop, of which there must be at least one.

    Cleaned grey crops are described by what the symbol classifier sees in them before its last layer. That hardly
    changes with size, place or blur, and also tells apart symbols that it was never taught. Colour crops come from
    screens, where the pixels themselves repeat.
    """
    if crops.ndim == 4:
        pixels = crops.reshape(len(crops), -1).astype(np.float32)
        scaled: Floats = pixels / np.float32(_COLOUR_SCALE * np.sqrt(pixels.shape[1]))
        return scaled
    batches = [crops[start : start + _BATCH] for start in range(0, len(crops), _BATCH)]
    features = np.vstack([infer("symbols", model_input(batch), _FEATURES) for batch in batches])
    units: Floats = features / np.maximum(np.linalg.norm(features, axis=1, keepdims=True), 1e-6)
    return units


def distances(descriptors: Floats, others: Floats) -> Floats:
    """From each descriptor to each of the others: half the squared length, which for unit vectors is 1 - cosine."""
    squares = (descriptors**2).sum(axis=1)[:, None] + (others**2).sum(axis=1)
    halved: Floats = np.maximum(squares / 2 - descriptors @ others.T, 0)
    return halved
