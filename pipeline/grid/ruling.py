"""Fitting a mesh to the lines or the edges between cells, and growing it for as far as they go on.

The picture is straightened by the mesh first, so that every cell has one size. A line is then an edge that is longer
than any symbol's. A *rung* is the side between two neighbours in a row: a row is there if its rungs are.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Mask, Points, Rgb
from pipeline.core.geometry import mesh_from_lines, mesh_shape, transform
from pipeline.grid.mesh import follow_lines
from pipeline.vision.sampling import places_in, sample
from pipeline.vision.source import Source

MOST_CELLS = 100  # each way
PITCH = 28  # pixels for a straightened cell
SEEN = 0.7  # A side is seen if a line runs along this share of it.

_SHORTEST_LINE = 19  # pixels
_ALONG = 7  # pixels. Blurring along a line joins its dots, and makes hatching an even grey.
_WIDEST_LINE = 7  # pixels between the two edges of a heavy line, or of the gap between tiles
_ABOVE_GRAIN = 3  # A line's contrast is at least this many times that of the median pixel.
_REACH = 0.3  # cells. A line is followed this far from where it was expected.
_WITHIN_SIDE = np.linspace(0.12, 0.88, 10)  # where a side is measured: clear of the corners, which may be round
_MOST_RUNGS = 0.55  # With this share of its rungs, a row is there.
_FEW_RUNGS = 0.15  # With no more, it is not.
_OF_THE_USUAL = 0.33  # Nor is one with less than this share of the rungs that the other rows have.
_CLOSED = 0.35  # the share of its far line that shows a row to end there
_SHORT_RUNGS = 0.5  # of a cell. The strokes of a game of noughts and crosses reach this far beyond its middle.
_AS_EXPECTED = 0.12  # cells. A lone cell belongs to the grid if it ends this near to where it should.
_MOST_ROUNDS = 40
_STIFFEST = 6  # A line of more cells bends less in each, or it would find its way along any text.
_ROUGHNESS = 1.5  # A line's step is at least this share of the steps along it. The edge of a row of text has less.
_UNSEEN_COST = 0.4  # what a side that is not seen takes from the evidence, where one that is seen adds 1


@dataclass(frozen=True, eq=False)
class Ruling:
    """A mesh with a margin of cells around the grid, and how much of each side has a line along it, from 0 to 1."""

    nodes: Points  # (rows + 1, columns + 1, 2), in the source
    level: Floats  # (rows + 1, columns)
    upright: Floats  # (rows, columns + 1)
    moved: Floats  # (rows + 1, columns + 1): how far each node lay from where it was expected, in cells
    top: int  # the grid's first and last lines
    bottom: int
    left: int
    right: int

    @property
    def mesh(self) -> Points:
        return self.nodes[self.top : self.bottom + 1, self.left : self.right + 1]

    @property
    def sides(self) -> tuple[Floats, Floats]:
        """The grid's level and upright sides, each as (lines, sides along it)."""
        level = self.level[self.top : self.bottom + 1, self.left : self.right]
        return level, self.upright[self.top : self.bottom, self.left : self.right + 1].T

    def turned(self) -> "Ruling":
        """A quarter turn clockwise, which brings its left side to the top."""
        nodes, upright, level, moved = (
            np.rot90(array, -1) for array in (self.nodes, self.level, self.upright, self.moved)
        )
        rows = len(self.upright)
        return Ruling(nodes, level, upright, moved, self.left, self.right, rows - self.bottom, rows - self.top)

    def rungs(self, row: int) -> Floats:
        """Those of a row, counted from the grid's first: -1 is the one above it."""
        return self.upright[self.top + row, self.left : self.right + 1]

    def line(self, line: int) -> Floats:
        """The sides along a level line, counted likewise."""
        return self.level[self.top + line, self.left : self.right]


def fit(mesh: Points, source: Source, contrast: float, margin: int = 1) -> Ruling:
    """Move a mesh onto the lines near it, and measure them. They have a step of at least `contrast` grey levels."""
    expected = _extended(mesh, margin)
    down, across = (np.arange(nodes * PITCH) / PITCH - 0.5 for nodes in expected.shape[:2])
    straight = sample(source.levels, expected, down, across)
    level, upright = line_masks(straight, _SHORTEST_LINE, contrast)
    ys, xs = ((np.arange(nodes) + 0.5) * PITCH for nodes in expected.shape[:2])
    followed = follow_lines(level, upright, xs, ys, _REACH, min(_STIFFEST, max(mesh_shape(mesh))))

    shift = (followed - mesh_from_lines(xs, ys)) / PITCH
    cell_down, cell_across = np.gradient(expected, axis=(0, 1))
    nodes = expected + shift[..., :1] * cell_across + shift[..., 1:] * cell_down
    level_sides = _coverage(level, followed, nodes, source)
    upright_sides = _coverage(upright, followed.swapaxes(0, 1)[..., ::-1], nodes.swapaxes(0, 1), source).T
    rows, columns = mesh_shape(mesh)
    moved = np.abs(shift).max(axis=-1)
    return Ruling(nodes, level_sides, upright_sides, moved, margin, margin + rows, margin, margin + columns)


def line_masks(straight: Rgb, length: int, contrast: float) -> tuple[Mask, Mask]:
    """The level lines of a straightened picture, and transposed the upright ones."""
    level, upright = (_level_edges(image, length) for image in (straight, cv2.transpose(straight)))
    least = max(contrast, _ABOVE_GRAIN * float(np.median(level[::5, ::5])))
    level, upright = (cv2.inRange(edges, least, 255) for edges in (level, upright))
    across = np.ones((_WIDEST_LINE, 1), np.uint8)
    return cv2.morphologyEx(level, cv2.MORPH_CLOSE, across), cv2.morphologyEx(upright, cv2.MORPH_CLOSE, across)


def _level_edges(image: Rgb, length: int) -> Gray:
    """The step, in any colour, that goes on with one sign for `length` pixels."""
    smooth = cv2.copyMakeBorder(cv2.blur(image, (_ALONG, 1)), 1, 1, 0, 0, cv2.BORDER_REPLICATE)
    edges = []
    for one, other in ((smooth[2:], smooth[:-2]), (smooth[:-2], smooth[2:])):
        red, green, blue = cv2.split(cv2.subtract(one, other))
        steps = cv2.dilate(cv2.max(cv2.max(red, green), blue), np.ones((2, 1), np.uint8))  # A line may waver.
        edges.append(cv2.morphologyEx(steps, cv2.MORPH_OPEN, np.ones((1, length), np.uint8)))
    steps = cv2.max(*edges)
    gray = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)
    roughness = cv2.blur(cv2.morphologyEx(gray, cv2.MORPH_GRADIENT, np.ones((1, 2), np.uint8)), (_ALONG, 3))
    roughness = cv2.morphologyEx(roughness, cv2.MORPH_OPEN, np.ones((1, _ALONG + 4), np.uint8))  # A crossing is none.
    return cv2.subtract(steps, cv2.convertScaleAbs(roughness, alpha=_ROUGHNESS))


def _coverage(lines: Mask, followed: Points, nodes: Points, source: Source) -> Floats:
    """The share of each level side that is on a line, and in the picture."""
    rows, columns = mesh_shape(followed)
    down = np.arange(rows + 1.0)
    across = (np.arange(columns)[:, None] + _WITHIN_SIDE).ravel()
    is_on_line = sample((cv2.dilate(lines, np.ones((3, 1), np.uint8)),), followed, down, across) > 0
    is_on_line &= source.covers(places_in(nodes, down, across))
    shares: Floats = is_on_line.reshape(rows + 1, columns, -1).mean(axis=2)
    return shares


def evened(mesh: Points, margin: int = 0) -> Points:
    """The mesh of equal cells, in perspective, that is nearest to this one, with more cells around it."""
    rows, columns = mesh_shape(mesh)
    lattice = mesh_from_lines(np.arange(columns + 1.0), np.arange(rows + 1.0))
    matrix = cv2.findHomography(lattice.reshape(-1, 2), mesh.reshape(-1, 2))[0]
    wider = mesh_from_lines(np.arange(-margin, columns + margin + 1.0), np.arange(-margin, rows + margin + 1.0))
    return transform(np.eye(3) if matrix is None else matrix, wider)


def _extended(mesh: Points, margin: int) -> Points:
    """The margin carries on the mesh's perspective, and the bend of its outer lines."""
    even = evened(mesh, margin)
    bend = mesh - even[margin:-margin, margin:-margin]
    extended: Points = even + np.pad(bend, ((margin, margin), (margin, margin), (0, 0)), mode="edge")
    return extended


def grow(mesh: Points, source: Source, contrast: float, open_rows: bool) -> Ruling:
    """Add rows and columns for as long as they are ruled. With `open_rows`, the outer ones need no border."""
    for _ in range(_MOST_ROUNDS):
        ruling = fit(mesh, source, contrast, margin=min(1 + min(mesh_shape(mesh)) // 4, 3))
        grown = ruling
        for _ in range(4):
            while grown.top and _is_closed_row(grown):
                grown = replace(grown, top=grown.top - 1)
            grown = grown.turned()
        if grown.mesh.shape == mesh.shape or max(mesh_shape(grown.mesh)) > MOST_CELLS:
            break
        mesh = grown.mesh
    return _with_open_rows(ruling, source, contrast) if open_rows else ruling


def _is_closed_row(ruling: Ruling) -> bool:
    """Whether the row above is one. Where most cells are left out, as in a sparse crossword, one whole cell tells."""
    if (ruling.rungs(-1) >= SEEN).mean() >= _MOST_RUNGS and (ruling.line(-1) >= SEEN).mean() >= _CLOSED:
        return True
    in_place = ruling.moved[ruling.top - 1, ruling.left : ruling.right + 1] <= _AS_EXPECTED
    rungs = (ruling.rungs(-1) == 1) & in_place
    return bool((rungs[:-1] & rungs[1:] & (ruling.line(-1) == 1) & (ruling.line(0) == 1)).any())


def _with_open_rows(ruling: Ruling, source: Source, contrast: float) -> Ruling:
    least = _SHORT_RUNGS if max(mesh_shape(ruling.mesh)) <= 3 else SEEN
    are_open = []
    for _ in range(4):
        rungs = ruling.rungs(-1)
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
        shares = (ruling.sides[1][1:-1] >= SEEN).mean(axis=0)
        has_rungs = shares >= _OF_THE_USUAL * np.quantile(shares, 0.75)
        ruling = replace(ruling, top=ruling.top + int(has_rungs.argmax()))
        ruling = ruling.turned()
    return ruling


def ruled_length(ruling: Ruling) -> float:
    """The evidence for a grid: the length of its inner sides that are seen, in pixels, less for lines that are not."""
    inner = [sides[1:-1] >= SEEN for sides in ruling.sides]
    if not all(seen.size for seen in inner):
        return 0.0
    lines_seen = np.prod([(seen.mean(axis=axis) > _FEW_RUNGS).mean() for seen in inner for axis in (0, 1)])
    evidence = 0.0
    for sides, lines in zip(ruling.sides, (ruling.mesh, ruling.mesh.swapaxes(0, 1)), strict=True):
        lengths = np.linalg.norm(np.diff(lines, axis=1), axis=2)
        lengths[[0, -1]] /= 2  # A border tells less.
        evidence += (lengths * np.where(sides >= SEEN, 1, -_UNSEEN_COST)).sum()
    return float(max(evidence, 0) * lines_seen**2)
