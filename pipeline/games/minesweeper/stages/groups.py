"""The cells and groups stages: each cell's crop, and the cells that look alike."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Ints, Points, Rgb
from pipeline.core.parameters import slider
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import GalleryView, View
from pipeline.games.minesweeper.stages.lattice import Minefield
from pipeline.games.minesweeper.tokens import CLASSES, SIDE
from pipeline.vision.crops import cut
from pipeline.vision.networks import infer, softmax
from pipeline.vision.source import Source

MOST_GROUPS = 48
_BATCH = 512
_MOST_FOREIGN = 0.15  # A grid with a greater share of cells that no game would show is something else.
_COMPARED_AT = 8  # pixels; at this size a fractional zoom no longer tells equal cells apart


@dataclass(frozen=True, eq=False)
class Cells:
    mesh: Points
    crops: Rgb  # row by row
    chances: Floats  # of each of the classifier's classes

    @property
    def shape(self) -> tuple[int, int]:
        return self.mesh.shape[0] - 1, self.mesh.shape[1] - 1


def cells(field: Minefield, source: Source) -> Outcome[Cells]:
    """Cut out every cell and score it with a classifier that has seen many made-up skins."""
    assert field.mesh is not None
    crops = cut(source.levels, field.mesh, margin=0, side=SIDE)
    seen: dict[bytes, int] = {}  # Most cells of a screenshot are copies of one another.
    first = np.array([seen.setdefault((crop[1::2, 1::2] >> 3).tobytes(), index) for index, crop in enumerate(crops)])
    distinct, copy_of = np.unique(first, return_inverse=True)
    batches = (crops[distinct[start : start + _BATCH]] for start in range(0, len(distinct), _BATCH))
    logits = np.vstack([infer("mines", batch.transpose(0, 3, 1, 2) / np.float32(255)) for batch in batches])
    output = Cells(field.mesh, crops, softmax(logits)[copy_of])
    foreign = float((output.chances.argmax(axis=1) == len(CLASSES) - 1).mean())
    if foreign > _MOST_FOREIGN and not field.by_hand:
        failure = f"The grid is no Minesweeper: {foreign:.0%} of its cells are unlike any. Drag its corners to read it."
        return Outcome(output, failure=failure)
    return Outcome(output)


@dataclass(frozen=True)
class GroupsParams:
    tolerance: float = slider(9.0, 1.0, 60.0, help="Cells that differ by fewer grey levels than this look alike.")


@dataclass(frozen=True, eq=False)
class Groups:
    of_cell: Ints
    looks: Rgb  # each group's mean crop


def groups(cut_out: Cells, params: GroupsParams) -> Groups:
    """Group the cells that look alike, and cut a template for each group from the screenshot itself."""
    count = len(cut_out.crops)
    small = cv2.resize(
        cut_out.crops.reshape(-1, SIDE, 3), (_COMPARED_AT, _COMPARED_AT * count), interpolation=cv2.INTER_AREA
    )
    vectors = small.reshape(count, -1).astype(np.float32)
    # A small digit is a few pixels, so cells with different symbols are kept apart however alike they are.
    symbols = np.maximum(cut_out.chances.argmax(axis=1), 1)  # The first two classes are both blank.
    of_cell, distance, leader = np.zeros(count, int), np.full(count, np.inf), 0
    for group in range(MOST_GROUPS):
        apart = np.sqrt(((vectors - vectors[leader]) ** 2).mean(axis=1)) + 255 * (symbols != symbols[leader])
        of_cell[apart < distance], distance = group, np.minimum(apart, distance)
        if distance[leader := int(distance.argmax())] <= params.tolerance:
            break
    looks = [cut_out.crops[of_cell == group][:200].mean(axis=0) for group in range(of_cell.max() + 1)]
    return Groups(of_cell, np.round(looks).astype(np.uint8))


def _cell_views(cut_out: Cells, _field: Minefield, _source: Source) -> list[View]:
    best = zip(cut_out.chances.argmax(axis=1).tolist(), cut_out.chances.max(axis=1).tolist(), strict=True)
    captions = tuple(f"{CLASSES[index]} {chance:.0%}" for index, chance in best)
    return [GalleryView("Crops", cut_out.crops.reshape(*cut_out.shape, SIDE, SIDE, 3), captions)]


def _group_views(grouped: Groups, cut_out: Cells) -> list[View]:
    patches = grouped.looks[grouped.of_cell].reshape(*cut_out.shape, SIDE, SIDE, 3)
    captions = tuple(map(str, (grouped.of_cell + 1).tolist()))
    return [GalleryView("Groups", patches, captions, f"Each cell as its group's mean. There are {len(grouped.looks)}.")]


CELLS = Stage("cells", ("lattice", "source"), cells, _cell_views)
GROUPS = Stage("groups", ("cells",), groups, _group_views, GroupsParams)
