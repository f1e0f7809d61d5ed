"""Training samples as arrays, made alike from generated scenes and from real photos."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import cv2
import numpy as np

from models.training.generator.board import Sheet
from pipeline.core.arrays import Gray, Ints, Points, Rgb
from pipeline.vision.crops import MARGIN, clean, cut
from pipeline.vision.finder import PAD, even_contrast
from pipeline.vision.symbols import EMPTY, SYMBOLS

UNKNOWN = -1
Cells = tuple[Gray, Ints]  # patches, and for each its symbol, whether handwritten, and whether lower-case
_LIKE_THEIR_CAPITALS = set("cosuvwxz")
_SUBPIXEL = 4


def cell_samples(
    levels: tuple[Rgb, ...], mesh: Points, sheet: Sheet, typed: bool | None, rng: np.random.Generator | None
) -> Cells:
    """Cut a board as the pipeline does; with `rng`, a little off. `typed` is None if the entries are not labelled."""
    margin, evenness = MARGIN, 0.5
    if rng:
        pitch = np.linalg.norm(mesh[1, 1] - mesh[0, 0]) / np.sqrt(2)
        mesh = mesh + pitch * rng.choice([0.01, 0.025, 0.06]) * (rng.normal(size=mesh.shape) + rng.normal(size=2))
        margin, evenness = MARGIN + rng.normal(0, 0.022), rng.normal(0.5, 0.07)
    labels = []
    for row, tokens in enumerate(sheet.cells):
        for column, token in enumerate(tokens):
            by_hand = UNKNOWN if typed is None or token == EMPTY else (row, column) in sheet.entries and not typed
            case = token.islower() if token.isalpha() and token.lower() not in _LIKE_THEIR_CAPITALS else UNKNOWN
            labels.append((SYMBOLS.index(token.upper()), by_hand, case))
    return clean(cut(levels, mesh, margin), evenness).patches, np.array(labels, np.int8)


def save_cells(path: Path, batches: Iterable[Cells]) -> None:
    patches, labels = zip(*batches, strict=True)
    np.savez(path, patches=np.concatenate(patches), labels=np.concatenate(labels))


def finder_sample(gray: Gray, meshes: Sequence[Points], boxes: Sequence[tuple[int, int]]) -> tuple[Gray, Gray]:
    """The finder's input, with 128 for zero, and its three targets at half size."""
    gray = gray[: gray.shape[0] // 2 * 2, : gray.shape[1] // 2 * 2]
    evened = np.pad((even_contrast(gray) * 127 + 128.5).astype(np.uint8), PAD, constant_values=128)
    lines, box_lines, inside = targets = np.zeros((3, *evened.shape), np.uint8)
    for mesh, box in zip(meshes, boxes, strict=True):
        nodes = (np.clip(mesh + PAD, -4000, 4000) * 2**_SUBPIXEL).round().astype(np.int32)
        for paths, period in ((nodes, box[0]), (nodes.swapaxes(0, 1), box[1])):
            for target, step in ((lines, 1), (box_lines, period)):
                cv2.polylines(target, list(paths[::step].copy()), False, 255, 2, cv2.LINE_AA, _SUBPIXEL)
        border = np.vstack([nodes[0], nodes[:, -1], nodes[-1, ::-1], nodes[::-1, 0]])
        cv2.fillPoly(inside, [border], 255, cv2.LINE_8, _SUBPIXEL)
    halves = [cv2.resize(target, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) for target in targets]
    return evened, np.stack(halves)


def save_scenes(path: Path, samples: Iterable[tuple[Gray, Gray]]) -> None:
    arrays = [array for sample in samples for array in sample]
    np.savez(path, *arrays)


def load_scenes(path: Path) -> list[tuple[Gray, Gray]]:
    arrays = list(np.load(path).values())
    return list(zip(arrays[::2], arrays[1::2], strict=True))
