"""How two runs differ, and one cell's way through the stages."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

import cv2
import numpy as np

from pipeline.core.arrays import Image, Points, Position
from pipeline.core.geometry import UNIT_SQUARE, cell_at, centre, homography
from pipeline.core.reading import Reading
from pipeline.core.runner import Trace
from pipeline.core.views import GalleryView, ImageView, ProjectionView, View

_PATCH, _AROUND = 96, 0.12  # pixels; and how much of the neighbours shows, in cells


def first_difference(one: Trace, other: Trace) -> str | None:
    """The first stage whose output differs."""
    if one.game is not other.game:
        return one.steps[0].stage.name
    pairs = zip(one.steps, other.steps, strict=False)
    differing = (
        a for a, b in pairs if a.outcome.failure != b.outcome.failure or not _same(a.outcome.output, b.outcome.output)
    )
    return next((step.stage.name for step in differing), None)


def changed_cells(before: Reading, after: Reading) -> dict[Position, str]:
    """For each cell of `after` that was read otherwise, what lay at that place before."""
    changed = {}
    for position, cell in after.cells.items():
        place = centre(after.outlines[position])
        same_spot = position in before.cells and np.allclose(
            before.outlines[position], after.outlines[position], atol=2
        )
        was = position if same_spot else cell_at(before.outlines, place)
        if (token := before.cells[was].token if was else "") != cell.token:
            changed[position] = token
    return changed


def _same(a: Any, b: Any) -> bool:
    if a is b:
        return True
    if isinstance(a, Reading) and isinstance(b, Reading):
        return a.board == b.board
    if isinstance(a, np.ndarray):
        return np.array_equal(a, b)
    if is_dataclass(a) and type(a) is type(b):
        return all(_same(getattr(a, field.name), getattr(b, field.name)) for field in fields(a))
    if isinstance(a, tuple) and isinstance(b, tuple):
        return len(a) == len(b) and all(map(_same, a, b))
    return bool(a == b)


def trace_cell(views: Mapping[str, Sequence[View]], reading: Reading, position: Position) -> dict[str, Image]:
    """A cell's patch in every stage up to the last, and then as the classifier saw it."""
    patches = {}
    for stage, shown in list(views.items())[:-1]:
        galleries = [
            view for view in shown if isinstance(view, GalleryView) and view.patches.shape[:2] == reading.shape
        ]
        view = shown[0].picture if shown and isinstance(shown[0], ProjectionView) else shown[0] if shown else None
        if galleries:
            patches[stage] = galleries[0].patches[position]
        elif isinstance(view, ImageView):
            patches[stage] = _patch(view.image, view.frame.from_source(reading.outlines[position]))
    return patches | {"input": reading.cells[position].patch}


def _patch(image: Image, quad: Points) -> Image:
    side = int(np.clip(np.linalg.norm(quad[1] - quad[0]), _PATCH, 4 * _PATCH))
    square = (_AROUND + UNIT_SQUARE) / (1 + 2 * _AROUND) * side - 0.5
    straight = cv2.warpPerspective(image, homography(quad, square), (side, side))
    return cv2.resize(straight, (_PATCH, _PATCH), interpolation=cv2.INTER_AREA)
