"""Samples for the symbol classifier, made alike from generated scenes and from real photos, and their files."""

from collections.abc import Iterable
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

import numpy as np

from models.training.generator.sheet import Sheet
from pipeline.core.arrays import Gray, Ints, Points, Rgb
from pipeline.vision.crops import MARGIN, clean, cut
from pipeline.vision.symbols import EMPTY, SYMBOLS

# The columns of a cell's label.
SYMBOL = 0  # an index into SYMBOLS
HANDWRITTEN = 1  # NO or YES
LOWER_CASE = 2  # NO or YES

NO = 0
YES = 1
UNKNOWN = -1  # in any column. Nothing is learned from it.
EMPTY_SYMBOL = SYMBOLS.index(EMPTY)

_LIKE_THEIR_CAPITALS = set("cosuvwxz")
_USUAL_EVENNESS = 0.5  # with which the pipeline cleans its crops


class Cells(NamedTuple):
    """Cleaned crops, with a row of labels for each."""

    patches: Gray
    labels: Ints


class Entries(Enum):
    """How a player filled a board in."""

    TYPED = auto()
    BY_HAND = auto()
    UNLABELLED = auto()  # There is handwriting, but the labels do not say in which cells.


def cell_samples(
    levels: tuple[Rgb, ...], mesh: Points, sheet: Sheet, entries: Entries, rng: np.random.Generator | None
) -> Cells:
    """Cut a board from a picture's pyramid as the pipeline does; with `rng`, a little off."""
    margin = MARGIN
    evenness = _USUAL_EVENNESS
    if rng is not None:
        mesh = _misplaced(mesh, rng)
        margin += rng.normal(0, 0.022)
        evenness += rng.normal(0, 0.07)
    patches = clean(cut(levels, mesh, margin), evenness).patches
    return Cells(patches, _labels(sheet, entries))


def join_cells(batches: Iterable[Cells]) -> Cells:
    patches, labels = zip(*batches, strict=True)
    return Cells(np.concatenate(patches), np.concatenate(labels))


def save_cells(path: Path, batches: Iterable[Cells]) -> None:
    cells = join_cells(batches)
    np.savez(path, patches=cells.patches, labels=cells.labels)


def load_cells(path: Path) -> Cells:
    """The labels are widened to the type that PyTorch's losses take."""
    arrays = np.load(path)
    return Cells(arrays["patches"], arrays["labels"].astype(np.int64))


def _misplaced(mesh: Points, rng: np.random.Generator) -> Points:
    """A mesh with errors like the pipeline's: in each node, and in all of them together."""
    pitch = np.linalg.norm(mesh[1, 1] - mesh[0, 0]) / np.sqrt(2)
    spread = pitch * rng.choice([0.01, 0.025, 0.06])
    own_errors = rng.normal(size=mesh.shape)
    shared_error = rng.normal(size=2)
    misplaced: Points = mesh + spread * (own_errors + shared_error)
    return misplaced


def _labels(sheet: Sheet, entries: Entries) -> Ints:
    labels = []
    for row, tokens in enumerate(sheet.cells):
        for column, token in enumerate(tokens):
            is_entry = (row, column) in sheet.entries
            symbol = SYMBOLS.index(token.upper())
            labels.append((symbol, _handwritten_label(token, is_entry, entries), _lower_case_label(token)))
    return np.array(labels, np.int8)


def _handwritten_label(token: str, is_entry: bool, entries: Entries) -> int:
    if token == EMPTY or entries is Entries.UNLABELLED:
        return UNKNOWN
    return YES if is_entry and entries is Entries.BY_HAND else NO


def _lower_case_label(token: str) -> int:
    if not token.isalpha() or token.lower() in _LIKE_THEIR_CAPITALS:
        return UNKNOWN
    return YES if token.islower() else NO
