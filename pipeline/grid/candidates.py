"""The grids that a picture may show, each with its evidence and with what speaks against it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from pipeline.core.arrays import Floats, Mask, Points, Rgb
from pipeline.core.geometry import ImageFrame, area, cell_side, centre, contains, mesh_corners, mesh_shape
from pipeline.core.sentences import join_words
from pipeline.grid.proposals import cell_quads, divisions, edge_masks, frames, long_strokes, symbol_meshes
from pipeline.grid.ruling import SEEN, Ruling, evened, fit, grow, ruled_length, trim
from pipeline.grid.visibility import Sides, side_views, sides_at_the_edge
from pipeline.vision.sampling import rectify, resized
from pipeline.vision.source import Source

UNEVEN = 1.4  # A table's column is this many times as wide as the next, or its columns are taken to be alike.

_SIZE = 1000  # pixels: the long side of the copy in which grids are proposed. They are measured in the picture itself.
_PART_SIZE = 700
_SIDES = ("top", "left", "bottom", "right")  # as they come to the top, turn by turn
_MOST_SEEDS = 6  # of each mask of edges
_SAME_SIZE = 1.5  # A seed within this factor of a grid's cells, and inside it, would only grow that grid again.
_STRAIGHT = 0.08  # cells. A mesh whose nodes are mostly this near to an even one is that one, measured with noise.
_STRAIGHT_BORDER = 0.14
_ALONG_A_LINE = 0.1  # cells. A picture that ends this near to a ruled grid shows nothing of a further row,
_BETWEEN_SYMBOLS = 0.25  # or this near to one with no lines.
_ROOM = 0.4  # With this much more at the opposite side, it was not cropped to the grid.
_FEWEST_FOR_INSIDE = 4  # cells each way, for the inner lines alone to show the perspective
_SOME = 0.3  # Between this share of a row's evidence
_MOST = 0.6  # and this, it may or may not be a row.
_STUB = 0.25  # Rungs that go on for this share of a cell are no mere overshoot.
_BORDER = 0.45  # of a side. A chequered board on white has a border along its dark cells only.
_WEAK = 0.45  # A line is weak with this share of the usual one's sides, or less if that has gaps too.
_UNEVEN_SHARE = 0.85  # of its evidence is left to an uneven mesh, which can take any row of symbols for a line
_SMALLEST_GRID = 10  # of the smallest cells across. Grain makes smaller ones.
_FEW = 0.2
_FEWEST_CELLS = 9
_FINER_RIVAL = 0.3  # Faint lines between heavy ones add little.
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
    for mask in (masks[1], masks[0], long_strokes(masks[1])):
        seeds = frame.to_source(cell_quads(mask, smallest))
        tried = 0
        for seed in seeds:
            if tried < _MOST_SEEDS and not any(_would_grow_again(seed, other) for other in found):
                ruling = grow(seed[[[0, 1], [3, 2]]], source, contrast, crossings)
                found.append(_ruled(ruling, "a cell", source, crossings))
                tried += 1
    for outline in frames(image, masks):
        for mesh in divisions(image, outline, contrast):
            ruling = trim(fit(frame.to_source(mesh), source, contrast, crossings))
            if _has_border(ruling, source) and not (crossings and _is_oblong(ruling.mesh)):
                found.append(_ruled(ruling, "a frame", source, crossings))
    if not crossings:
        for mesh, symbols, filled in symbol_meshes(masks[1], smallest):
            found.append(_spaced(frame.to_source(mesh), frame.to_source(symbols), filled, source))
    least_area = (_SMALLEST_GRID * smallest) ** 2
    found = [one for one in found if one.evidence and area(frame.from_source(mesh_corners(one.mesh))) > least_area]
    return Search(frame, masks, tuple(_ranked(found)))


def _has_border(ruling: Ruling, source: Source) -> bool:
    """Whether each side has a line along it, or the picture's edge."""
    level, upright = ruling.seen
    lines = np.array([sides.mean() for sides in (level[0], level[-1], upright[0], upright[-1])])
    return bool(((lines >= _BORDER) | sides_at_the_edge(ruling.mesh, source, _STUB)).all())


def _would_grow_again(seed: Points, grid: Candidate) -> bool:
    return grid.holds(seed) and area(seed) * _SAME_SIZE**2 > cell_side(grid.mesh) ** 2


def _ruled(ruling: Ruling, found_from: str, source: Source, crossings: bool) -> Candidate:
    mesh = _if_even(ruling.mesh)
    if mesh is None:
        mesh = ruling.mesh if crossings else _to_the_ends_of_its_lines(ruling)
    evidence = ruled_length(ruling) * (_UNEVEN_SHARE if _is_uneven(ruling.mesh) else 1)
    doubt = next(_doubts(ruling, source, crossings), "") if evidence else ""
    return Candidate(mesh, found_from, evidence, doubt, ruling)


def _if_even(mesh: Points) -> Points | None:
    """The even mesh that this one is, but for noise. A border is less exact, being heavy or beside other things."""
    border = int(min(mesh_shape(mesh)) >= _FEWEST_FOR_INSIDE)
    even = evened(mesh[border : len(mesh) - border, border : mesh.shape[1] - border], border)
    apart = np.linalg.norm(mesh - even, axis=-1) / cell_side(mesh)
    borders = [np.quantile(lines[0], 0.8) for lines in side_views(apart)]
    inside = apart[1:-1, 1:-1] if border else apart
    return even if np.quantile(inside, 0.8) < _STRAIGHT and max(borders) < _STRAIGHT_BORDER else None


def _is_oblong(mesh: Points) -> bool:
    """Crossings stand equally far apart both ways, as far as a slant allows."""
    height, width = (np.linalg.norm(np.diff(mesh, axis=axis), axis=2).mean() for axis in (0, 1))
    return _is_uneven(mesh) or bool(max(height / width, width / height) > UNEVEN)


def _is_uneven(mesh: Points) -> bool:
    steps = (np.linalg.norm(np.diff(nodes, axis=0), axis=2).mean(axis=1) for nodes in (mesh, mesh.swapaxes(0, 1)))
    return any((np.abs(np.diff(np.log(each))) > np.log(UNEVEN)).any() for each in steps)


def _to_the_ends_of_its_lines(ruling: Ruling) -> Points:
    """A grid that is drawn by hand with no border has outer cells as deep as its strokes are long."""
    mesh = ruling.mesh.copy()
    for _ in _SIDES:
        if not _has_top_border(ruling):
            mesh[0] += (mesh[0] - mesh[1]) * min(ruling.rungs_above[1:-1].sum() / len(mesh[0, 1:]), _BORDER)
        mesh = np.rot90(mesh, -1)
        ruling = ruling.turned()
    return mesh


def _has_top_border(ruling: Ruling) -> bool:
    return bool((ruling.line(0) >= SEEN).mean() >= _BORDER)


def _doubts(ruling: Ruling, source: Source, crossings: bool) -> Iterator[str]:
    for side in _SIDES:
        beyond = ruling.rungs_above
        if not crossings and np.median(beyond) >= (_STUB if _has_top_border(ruling) else SEEN):
            yield f"its lines go on beyond the {side}"
        if (beyond[1:-1] >= SEEN).sum() >= _SOME * len(beyond) and (ruling.line(-1) >= SEEN).mean() >= _SOME:
            yield f"there may be more cells at the {side}"
        ruling = ruling.turned()
    if not crossings and (cut := _cut_off(ruling.mesh, source, _ALONG_A_LINE)):
        yield cut
    if ruling.missed:
        yield "a line runs through its cells"
    if np.prod(mesh_shape(ruling.mesh)) < _FEWEST_CELLS:
        yield "so few cells may be chance"
    for seen, line, row in zip(ruling.seen, ("level", "upright"), ("column", "row"), strict=True):
        for shares, what in ((seen[1:-1].mean(axis=1), f"one {line} line"), (seen[1:-1].mean(axis=0), f"one {row}")):
            if shares.min() <= _WEAK * np.median(shares) ** 2:
                yield f"little shows of {what}"


def _cut_off(mesh: Points, source: Source, margin: float) -> str:
    """A picture that was cropped to its grid ends alike at opposite sides."""
    ends = sides_at_the_edge(mesh, source, margin)
    top, bottom, left, right = sides_at_the_edge(mesh, source, margin + _ROOM)
    is_cut = Sides(ends.top and not bottom, ends.bottom and not top, ends.left and not right, ends.right and not left)
    return f"the picture ends at its {join_words(is_cut.names)}" if any(is_cut) else ""


def _spaced(mesh: Points, symbols: Points, filled: Floats, source: Source) -> Candidate:
    """`filled` has a margin of one place."""
    doubt = _cut_off(mesh, source, _BETWEEN_SYMBOLS)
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
        if not is_repeat:
            kept.append(one)
    return [replace(one, doubt=one.doubt or _rivalry(one, kept)) for one in kept]


def _rivalry(one: Candidate, others: list[Candidate]) -> str:
    """Another way to divide the same place, which is nearly as good. A part of the grid is none."""
    nodes = one.mesh.reshape(-1, 2)
    for other in others:
        least = _FINER_RIVAL if cell_side(other.mesh) < cell_side(one.mesh) else _RIVAL
        if other.evidence > least * one.evidence and one.holds(mesh_corners(other.mesh)):
            some_nodes = np.vstack([other.mesh[1], other.mesh[:, 1]])
            apart = np.linalg.norm(some_nodes[:, None] - nodes, axis=2).min(axis=1)
            if (apart > _STUB * cell_side(one.mesh)).mean() > _FEW:
                return "it could also be {}x{}".format(*other.shape)
    return ""
