"""Fitting a mesh to the lines or the edges between cells, and growing it for as far as they go on.

The picture is straightened by the mesh first, so that every cell has one size. A line is then an edge that is longer
than any symbol's. A *rung* is the side between two neighbours in a row: a row is there if its rungs are.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Points, Rgb
from pipeline.core.geometry import mesh_from_lines, mesh_shape, transform
from pipeline.grid.mesh import follow_lines
from pipeline.vision.sampling import in_every_cell, places_in, sample
from pipeline.vision.source import Source

MOST_CELLS = 100  # each way
PITCH = 28  # pixels for a straightened cell
SEEN = 0.85  # A side is seen if a line runs along this share of it.

_SHORTEST_LINE = 19  # pixels
_ALONG = 7  # pixels. Blurring along a line joins its dots, and makes hatching an even grey.
_THICKENED = 1  # pixels, downwards, since a line may waver
_MUCH_BOLDER = 3  # Beside an edge that is this many times as bold,
_BESIDE_BOLDER = 170  # another has this level in place of 255.
_WIDEST_LINE = 7  # pixels between the two edges of a heavy line, or of the gap between tiles
_ABOVE_GRAIN = 3  # A line's contrast is at least this many times that of the median pixel.
_REACH = 0.3  # cells. A line is followed this far from where it was expected.
_WITHIN_SIDE = np.linspace(0.12, 0.88, 10)  # where a side is measured: clear of the corners, which may be round
_WITHIN_ROW = np.linspace(0.3, 0.7, 7)
_WHOLE = 0.93  # of a line
_MISSED_COST = 0.7  # what is left of the evidence for each line that a mesh misses
_GAP_COST = 0.3  # and for each row that no line crosses, as between two grids
_MOST_RUNGS = 0.55  # With this share of its rungs, a row is there.
_FEW_RUNGS = 0.15  # With no more, it is not.
_OF_THE_USUAL = 0.33  # Nor is one with less than this share of the rungs that the other rows have.
_CLOSED = 0.35  # the share of its far line that shows a row to end there
_SHORT_RUNGS = 0.5  # of a cell. The strokes of a game of noughts and crosses reach this far beyond its middle.
_AS_EXPECTED = 0.12  # cells. A lone cell belongs to the grid if it ends this near to where it should.
_STONE_EDGE = 40  # Canny's upper threshold
_STONE_VOTES = 14  # of the pixels around a stone
_STONE_RADII = 11, 15  # pixels
_WIDEST = 4  # A cell is taken to be at most this many times as wide as high.
_MOST_ROUNDS = 40
_STIFFEST = 6  # A line of more cells bends less in each, or it would find its way along any text.
_ROUGHNESS = 1.5  # A line's step is at least this share of the steps along it. The edge of a row of text has less.
_BLACK = 0.35  # of a light cell's level
_UNSEEN_COST = 0.4  # what a side that is not seen takes from the evidence, where one that is seen adds 1


@dataclass(frozen=True, eq=False)
class Ruling:
    """A mesh with a margin of cells around the grid, and at which points of each side there is a line."""

    nodes: Points  # (rows + 1, columns + 1, 2), in the source
    level: Bools  # (rows + 1, columns, points), from left to right
    upright: Bools  # (rows, columns + 1, points), from top to bottom
    moved: Floats  # (rows + 1, columns + 1): how far each node lay from where it was expected, in cells
    dark: Bools  # (rows, columns)
    top: int  # the grid's first and last lines
    bottom: int
    left: int
    right: int
    missed: int  # how many whole lines run through the cells of the mesh that was fitted

    @property
    def mesh(self) -> Points:
        return self.nodes[self.top : self.bottom + 1, self.left : self.right + 1]

    @property
    def seen(self) -> tuple[Bools, Bools]:
        """Whether the grid's level and upright sides are, each as (lines, sides along it)."""
        level = self.level[self.top : self.bottom + 1, self.left : self.right]
        upright = self.upright[self.top : self.bottom, self.left : self.right + 1]
        return level.mean(axis=2) >= SEEN, upright.mean(axis=2).T >= SEEN

    @property
    def seen_or_hidden(self) -> tuple[Bools, Bools]:
        """Likewise. No line can show between two black cells."""
        dark = self.dark[self.top : self.bottom, self.left : self.right]
        level, upright = (np.pad(cells[1:] & cells[:-1], ((1, 1), (0, 0))) for cells in (dark, dark.T))
        return self.seen[0] | level, self.seen[1] | upright

    def turned(self) -> "Ruling":
        """A quarter turn clockwise, which brings its left side to the top."""
        arrays = self.nodes, self.upright[..., ::-1], self.level, self.moved, self.dark
        nodes, level, upright, moved, dark = (np.rot90(array, -1) for array in arrays)
        rows = len(self.upright)
        lines = self.left, self.right, rows - self.bottom, rows - self.top
        return Ruling(nodes, level, upright, moved, dark, *lines, self.missed)

    @property
    def rungs_above(self) -> Floats:
        """How far each upright line goes on unbroken into the row above. Text that stands there is not joined to it."""
        upwards = self.upright[self.top - 1, self.left : self.right + 1, ::-1]
        shares: Floats = upwards.cumprod(axis=1).mean(axis=1)
        return shares

    def line(self, line: int) -> Floats:
        """The share of each side of a level line that is seen. The grid's first is 0, and -1 the one above that."""
        shares: Floats = self.level[self.top + line, self.left : self.right].mean(axis=1)
        return shares


def fit(mesh: Points, source: Source, contrast: float, crossings: bool = False, margin: int = 1) -> Ruling:
    """Move a mesh onto the lines near it, and measure them. They have a step of at least `contrast` grey levels."""
    expected = _extended(mesh, margin)
    height, width = (np.linalg.norm(np.diff(expected, axis=axis), axis=2).max() for axis in (0, 1))
    wideness = int(np.clip(round(width / max(height, 1)), 1, _WIDEST))
    straight = _straightened(expected, source, wideness)
    level, upright = find_lines(straight, _SHORTEST_LINE, contrast, wideness=wideness)
    if crossings:
        level, upright = _under_stones(straight, level, upright)
    ys, xs = ((np.arange(nodes) + 0.5) * PITCH for nodes in expected.shape[:2])
    followed = follow_lines(level, upright, xs, ys, _REACH, min(_STIFFEST, *mesh_shape(mesh)))

    shift = (followed - _THICKENED / 2 - mesh_from_lines(xs, ys)) / PITCH
    cell_down, cell_across = np.gradient(expected, axis=(0, 1))
    nodes = expected + shift[..., :1] * cell_across + shift[..., 1:] * cell_down
    level_sides = _coverage(level, followed, nodes, source)
    upright_sides = _coverage(upright, followed.swapaxes(0, 1)[..., ::-1], nodes.swapaxes(0, 1), source).swapaxes(0, 1)
    inside = followed[margin:-margin, margin:-margin]
    missed = _missed_lines(level, inside) + _missed_lines(upright, inside.swapaxes(0, 1)[..., ::-1])
    rows, columns = mesh_shape(mesh)
    middles = cv2.dilate(straight, np.ones((PITCH // 2, PITCH // 2), np.uint8))[PITCH::PITCH, PITCH::PITCH].max(axis=2)
    dark = middles < _BLACK * np.quantile(middles[margin:-margin, margin:-margin], 0.75)
    moved = np.abs(shift).max(axis=-1)
    return Ruling(
        nodes, level_sides, upright_sides, moved, dark, margin, margin + rows, margin, margin + columns, missed
    )


def _straightened(mesh: Points, source: Source, finer: int) -> Rgb:
    """With half a cell around the mesh. Wide cells are sampled more finely at first, or a thin line could be missed."""
    rows, columns = PITCH * np.array(mesh.shape[:2])
    across = (np.arange(columns * finer) - (finer - 1) / 2) / (PITCH * finer) - 0.5
    straight = sample(source.levels, mesh, np.arange(rows) / PITCH - 0.5, across)
    return cv2.resize(straight, (columns, rows), interpolation=cv2.INTER_AREA)


def find_lines(
    straight: Rgb, length: int, contrast: float, roughness: float = _ROUGHNESS, wideness: int = 1
) -> tuple[Gray, Gray]:
    """The level lines of a straightened picture, and transposed the upright ones."""
    level = _level_edges(straight, length, roughness, max(_ALONG // wideness, 3))
    upright = _level_edges(cv2.transpose(straight), length, roughness, _ALONG)
    least = max(contrast, _ABOVE_GRAIN * float(np.median(level[::5, ::5])))
    return _as_lines(level, least, _WIDEST_LINE), _as_lines(upright, least, max(_WIDEST_LINE // wideness, 3))


def _as_lines(edges: Gray, least: float, widest: int) -> Gray:
    """Edges that lie side by side are one line. It is brightest between the boldest, which is where it is followed."""
    across = np.ones((widest, 1), np.uint8)
    mask = cv2.inRange(edges, least, 255)
    boldest_nearby = cv2.dilate(edges, np.ones((2 * widest + 1, 1), np.uint8))
    boldest = cv2.min(mask, cv2.compare(edges, boldest_nearby // _MUCH_BOLDER, cv2.CMP_GE))
    whole, core = (cv2.morphologyEx(each, cv2.MORPH_CLOSE, across) for each in (mask, boldest))
    return cv2.max(np.minimum(whole, _BESIDE_BOLDER), core)


def _under_stones(straight: Rgb, level: Gray, upright: Gray) -> tuple[Gray, Gray]:
    """A stone hides the lines that cross under it, and so stands for them."""
    gray = cv2.GaussianBlur(cv2.cvtColor(straight, cv2.COLOR_RGB2GRAY), (0, 0), 1)
    found = cv2.HoughCircles(gray, cv2.HOUGH_GRADIENT, 1, 0.7 * PITCH, None, _STONE_EDGE, _STONE_VOTES, *_STONE_RADII)
    for x, y, _ in [] if found is None else found.reshape(-1, 3).round().astype(int).tolist():
        for lines, (along, across) in ((level, (x, y)), (upright, (y, x))):
            cv2.line(lines, (along - PITCH // 2, across), (along + PITCH // 2, across), 255, 4)
    return level, upright


def _level_edges(image: Rgb, length: int, roughness: float, blur: int) -> Gray:
    """The step, in any colour, that goes on with one sign for `length` pixels."""
    smooth = cv2.copyMakeBorder(cv2.blur(image, (blur, 1)), 1, 1, 0, 0, cv2.BORDER_REPLICATE)
    edges = []
    for one, other in ((smooth[2:], smooth[:-2]), (smooth[:-2], smooth[2:])):
        red, green, blue = cv2.split(cv2.subtract(one, other))
        steps = cv2.dilate(cv2.max(cv2.max(red, green), blue), np.ones((1 + _THICKENED, 1), np.uint8))
        edges.append(cv2.morphologyEx(steps, cv2.MORPH_OPEN, np.ones((1, length), np.uint8)))
    steps = cv2.max(*edges)
    gray = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    along = cv2.blur(cv2.morphologyEx(gray, cv2.MORPH_GRADIENT, np.ones((1, 2), np.uint8)), (_ALONG, 3))
    along = cv2.morphologyEx(along, cv2.MORPH_OPEN, np.ones((1, _ALONG + 4), np.uint8))  # A crossing is none.
    return cv2.subtract(steps, cv2.convertScaleAbs(along, alpha=roughness))


def _coverage(lines: Gray, followed: Points, nodes: Points, source: Source) -> Bools:
    """Which points of each level side are on a line, and in the picture."""
    rows, columns = mesh_shape(followed)
    down = np.arange(rows + 1.0)
    across = (np.arange(columns)[:, None] + _WITHIN_SIDE).ravel()
    is_on_line = sample((cv2.dilate(lines, np.ones((3, 1), np.uint8)),), followed, down, across) > 0
    is_on_line &= source.covers(places_in(nodes, down, across))
    return is_on_line.reshape(rows + 1, columns, -1)


def _missed_lines(lines: Gray, followed: Points) -> int:
    """How many rows have a level line all through them."""
    rows, columns = mesh_shape(followed)
    down, _ = in_every_cell(followed, _WITHIN_ROW)
    is_on_line = sample((lines,), followed, down, np.linspace(0, columns, 10 * columns)) > 0
    return int((is_on_line.mean(axis=1) > _WHOLE).reshape(rows, -1).any(axis=1).sum())


def evened(mesh: Points, margin: int = 0) -> Points:
    """The mesh of equal cells, in perspective, that is nearest to this one, with more cells around it."""
    rows, columns = mesh_shape(mesh)
    lattice = mesh_from_lines(np.arange(columns + 1.0), np.arange(rows + 1.0))
    matrix = cv2.findHomography(lattice.reshape(-1, 2), mesh.reshape(-1, 2))[0]
    wider = mesh_from_lines(np.arange(-margin, columns + margin + 1.0), np.arange(-margin, rows + margin + 1.0))
    return transform(np.eye(3) if matrix is None else matrix, wider)


def _extended(mesh: Points, margin: int) -> Points:
    """The margin carries on the mesh's perspective, and the bend of its outer lines."""
    if min(mesh_shape(mesh)) < 3:  # So few cells show none.
        return places_in(mesh, *(np.arange(-margin, nodes + margin) for nodes in mesh.shape[:2]))
    even = evened(mesh, margin)
    bend = mesh - even[margin:-margin, margin:-margin]
    extended: Points = even + np.pad(bend, ((margin, margin), (margin, margin), (0, 0)), mode="edge")
    return extended


def grow(mesh: Points, source: Source, contrast: float, crossings: bool) -> Ruling:
    """Add rows and columns for as long as they are ruled. Without `crossings`, the outer ones need no border."""
    for _ in range(_MOST_ROUNDS):
        ruling = fit(mesh, source, contrast, crossings, margin=min(1 + min(mesh_shape(mesh)) // 4, 3))
        grown = ruling
        for _ in range(4):
            while grown.top and _has_a_row_above(grown, crossings):
                grown = replace(grown, top=grown.top - 1)
            grown = grown.turned()
        if grown.mesh.shape == mesh.shape or max(mesh_shape(grown.mesh)) > MOST_CELLS:
            break
        mesh = grown.mesh
    return ruling if crossings else _with_open_rows(ruling, source, contrast)


def _has_a_row_above(ruling: Ruling, crossings: bool) -> bool:
    if crossings:  # The stones on a board's last line reach towards its edge, which is no line.
        return _is_ruled_row(ruling) and bool(np.median(ruling.moved[ruling.top - 1]) <= _AS_EXPECTED * 1.5)
    return _is_ruled_row(ruling) or _has_a_lone_cell(ruling)


def _is_ruled_row(ruling: Ruling) -> bool:
    """Whether the row above has most of its rungs, and a line at which they end."""
    return bool((ruling.rungs_above >= SEEN).mean() >= _MOST_RUNGS and (ruling.line(-1) >= SEEN).mean() >= _CLOSED)


def _has_a_lone_cell(ruling: Ruling) -> bool:
    """Whether the row above has one whole cell. In a sparse crossword, that may be all."""
    in_place = ruling.moved[ruling.top - 1, ruling.left : ruling.right + 1] <= _AS_EXPECTED
    rungs = (ruling.rungs_above == 1) & in_place
    return bool((rungs[:-1] & rungs[1:] & (ruling.line(-1) == 1) & (ruling.line(0) == 1)).any())


def _with_open_rows(ruling: Ruling, source: Source, contrast: float) -> Ruling:
    least = _SHORT_RUNGS if max(mesh_shape(ruling.mesh)) <= 3 else SEEN
    are_open = []
    for _ in range(4):
        rungs = ruling.rungs_above
        are_open.append((rungs >= least).mean() >= _MOST_RUNGS or rungs.mean() >= SEEN)
        ruling = ruling.turned()
    for is_open in are_open:
        ruling = replace(ruling, top=ruling.top - is_open).turned()
    return fit(ruling.mesh, source, contrast) if any(are_open) else ruling


def trim(ruling: Ruling) -> Ruling:
    """Leave out the outer rows and columns that have no rungs, such as the space within a frame."""
    for _ in range(8):  # Twice around, since a margin at one side lends rungs to the next.
        if min(mesh_shape(ruling.mesh)) < 2:
            break
        shares = ruling.seen[1][1:-1].mean(axis=0)
        has_rungs = shares >= _OF_THE_USUAL * np.quantile(shares, 0.75)
        ruling = replace(ruling, top=ruling.top + int(has_rungs.argmax()))
        ruling = ruling.turned()
    return ruling


def ruled_length(ruling: Ruling) -> float:
    """The evidence for a grid: the length of its sides that are seen, in pixels, less for what it lacks or misses."""
    if min(mesh_shape(ruling.mesh)) < 2:
        return 0.0
    lengths = []
    wholeness = _MISSED_COST**ruling.missed
    both_ways = ruling.mesh, ruling.mesh.swapaxes(0, 1)
    for seen, may_be, lines in zip(ruling.seen, ruling.seen_or_hidden, both_ways, strict=True):
        has_borders = seen[[0, -1]].mean() > _FEW_RUNGS
        weights = np.linalg.norm(np.diff(lines, axis=1), axis=2)
        weights[[0, -1]] *= has_borders / 2  # A border tells less, and a grid may have none.
        lengths.append(max((weights * (seen - _UNSEEN_COST * ~may_be)).sum(), 0))
        wholeness *= np.mean([seen, may_be], axis=0)[slice(None) if has_borders else slice(1, -1)].mean()
        wholeness *= _GAP_COST ** (~may_be.any(axis=0)).sum()
        for axis in (0, 1):
            wholeness *= (may_be[1:-1].mean(axis=axis) > _FEW_RUNGS).mean() ** 2
    return float(2 * np.sqrt(np.prod(lengths)) * wholeness)  # Lines one way are no grid.
