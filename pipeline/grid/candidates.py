"""The grids that a picture may show, each with its evidence and with what speaks against it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pipeline.core.arrays import Floats, Mask, Points, Rgb
from pipeline.core.geometry import ImageFrame, area, cell_side, centre, contains, mesh_corners, mesh_shape
from pipeline.grid.proposals import cell_quads, divisions, edge_masks, frames, symbol_meshes
from pipeline.grid.ruling import SEEN, Ruling, evened, fit, grow, ruled_length, trim
from pipeline.grid.visibility import sides_at_the_edge
from pipeline.vision.sampling import rectify, resized
from pipeline.vision.source import Source

_SIZE = 1000  # pixels: the long side of the copy in which grids are proposed. They are measured in the picture itself.
_PART_SIZE = 700
_SIDES = ("top", "left", "bottom", "right")  # as they come to the top, turn by turn
_MOST_SEEDS = 6  # of each mask of edges
_SAME_SIZE = 1.5  # A seed within this factor of a grid's cells, and inside it, would only grow that grid again.
_STRAIGHT = 0.06  # cells. A mesh whose nodes are mostly this near to an even one is that one, measured with noise.
_SOME = 0.3  # Between this share of a row's evidence
_MOST = 0.6  # and this, it may or may not be a row.
_STUB = 0.25  # Rungs that go on for this share of a cell are no mere overshoot.
_BORDER = 0.45  # of a side. A chequered board on white has a border along its dark cells only.
_RIVAL = 0.85  # Another shape in the same place leaves doubt, if it has this share of the evidence.


@dataclass(frozen=True, eq=False)
class Candidate:
    """A grid that may be the one."""

    mesh: Points  # in the source
    found_from: str
    evidence: float  # the length of the lines, or of the rows of symbols, that bear it out, in pixels
    doubt: str = ""  # a clause on why it may be off by a row or a column
    ruling: Ruling | None = None
    symbols: Points | None = None

    @property
    def shape(self) -> tuple[int, int]:
        return mesh_shape(self.mesh)

    @property
    def share_seen(self) -> float:
        return float(np.mean([(sides >= SEEN).mean() for sides in self.ruling.sides])) if self.ruling else 1.0

    def holds(self, quad: Points) -> bool:
        return contains(mesh_corners(self.mesh), centre(quad))


@dataclass(frozen=True, eq=False)
class Search:
    """What was looked at, and what was found there."""

    frame: ImageFrame  # of the masks
    edges: tuple[Mask, Mask]
    candidates: tuple[Candidate, ...]  # the best first


def search_picture(source: Source, contrast: float, smallest: float, crossings: bool = False) -> Search:
    """`smallest` is a cell's side as a share of the picture's. With `crossings`, a mesh ends at its outermost lines."""
    image = resized(source.levels, _SIZE)
    return _search(source, image, source.frame_of(image), contrast, smallest * _SIZE, crossings)


def search_within(source: Source, square: ImageFrame, contrast: float, smallest: float) -> Search:
    """Look in the part of the picture that is this frame's unit square."""
    frame = square.after(np.diag([1 / _PART_SIZE, 1 / _PART_SIZE, 1]))
    image = rectify(source.levels, frame, _PART_SIZE)
    return _search(source, image, frame, contrast, smallest * _PART_SIZE, crossings=False)


def _search(source: Source, image: Rgb, frame: ImageFrame, contrast: float, smallest: float, crossings: bool) -> Search:
    masks = edge_masks(image, contrast)
    found: list[Candidate] = []
    for mask in masks[::-1]:
        seeds = frame.to_source(cell_quads(mask, smallest))
        tried = 0
        for seed in seeds:
            if tried < _MOST_SEEDS and not any(_would_grow_again(seed, other) for other in found):
                ruling = grow(seed[[[0, 1], [3, 2]]], source, contrast, open_rows=not crossings)
                found.append(_ruled(ruling, "a cell", source, crossings))
                tried += 1
    for outline in frames(masks):
        for mesh in divisions(image, outline, contrast):
            ruling = trim(fit(frame.to_source(mesh), source, contrast))
            if _has_border(ruling, source):
                found.append(_ruled(ruling, "a frame", source, crossings))
    if not crossings:
        for mesh, symbols, filled in symbol_meshes(masks[1], smallest):
            found.append(_spaced(frame.to_source(mesh), frame.to_source(symbols), filled))
    return Search(frame, masks, tuple(_ranked(found)))


def _has_border(ruling: Ruling, source: Source) -> bool:
    """Whether each side has a line along it, or the picture's edge."""
    level, upright = ruling.sides
    lines = np.array([(sides >= SEEN).mean() for sides in (level[0], level[-1], upright[0], upright[-1])])
    return bool(((lines >= _BORDER) | sides_at_the_edge(ruling.mesh, source, _STUB)).all())


def _would_grow_again(seed: Points, grid: Candidate) -> bool:
    return grid.holds(seed) and area(seed) * _SAME_SIZE**2 > cell_side(grid.mesh) ** 2


def _ruled(ruling: Ruling, found_from: str, source: Source, crossings: bool) -> Candidate:
    mesh = ruling.mesh
    even = evened(mesh)
    if np.quantile(np.linalg.norm(mesh - even, axis=-1), 0.8) < _STRAIGHT * cell_side(mesh):
        mesh = even
    doubt = next(_doubts(ruling, source, crossings), "")
    return Candidate(mesh, found_from, ruled_length(ruling), doubt, ruling)


def _doubts(ruling: Ruling, source: Source, crossings: bool) -> Iterator[str]:
    for side in _SIDES:
        beyond = ruling.rungs(-1)
        if not crossings and np.median(beyond) >= _STUB:
            yield f"its lines go on beyond the {side}"
        if (beyond[1:-1] >= SEEN).sum() >= _SOME * len(beyond) and (ruling.line(-1) >= SEEN).mean() >= _SOME:
            yield f"there may be more cells at the {side}"
        ruling = ruling.turned()


def _spaced(mesh: Points, symbols: Points, filled: Floats) -> Candidate:
    """`filled` has a margin of one place."""
    doubt = ""
    for turns, side in enumerate(_SIDES):
        beyond, outer = np.rot90(filled, -turns)[:2, 1:-1].mean(axis=1)
        if beyond >= _SOME or outer <= _MOST:
            doubt = f"it is not clear where its symbols end at the {side}"
    return Candidate(mesh, "symbols", float(filled[1:-1, 1:-1].sum() * cell_side(mesh)), doubt, symbols=symbols)


def _ranked(found: list[Candidate]) -> list[Candidate]:
    """The best first, and each shape once in each place."""
    kept: list[Candidate] = []
    for one in sorted(found, key=lambda one: -one.evidence):
        is_repeat = any(other.shape == one.shape and other.holds(mesh_corners(one.mesh)) for other in kept)
        if one.evidence and not is_repeat:
            kept.append(one)
    return [replace(one, doubt=one.doubt or _rivalry(one, kept)) for one in kept]


def _rivalry(one: Candidate, others: list[Candidate]) -> str:
    """A part of a grid is no rival of the whole, unless it is all that is clearly ruled."""
    for other in others:
        is_close = other is not one and other.evidence > _RIVAL * one.evidence
        if is_close and one.holds(mesh_corners(other.mesh)) and other.share_seen >= one.share_seen:
            return "it could also be {}x{}".format(*other.shape)
    return ""
