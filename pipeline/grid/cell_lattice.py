"""Finding grids by their cells and not by their outline, which works where a grid is cut off or partly covered.

Each square gap between lines is a cell. Starting from one, a perspective is fitted to the cells nearby, and
then to those that it predicts next, until no more fit.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Ints, Mask, Points
from pipeline.core.geometry import UNIT_SQUARE, area, homography, transform
from pipeline.vision.contours import enclosing_quad

_SMALLEST_CELL = 7  # pixels across
_LARGEST_CELL = 0.3  # of the mask's shorter side, since a board has at least four cells each way
_MOST_CELLS = 1500
_LEAST_FILL = 0.85  # of the quad around it, for a gap to be a cell
_LEAST_SOLIDITY = 0.5  # of its hull: a symbol that touches a line takes a bite out of its cell
_NARROWEST = 0.45  # a cell's shortest side, as a share of its longest
_MOST_SEEDS = 8
_FEWEST_CELLS = 10
_SLACK = 0.27  # how far from its place a cell's centre may lie, in cells
_AREAS = 0.5, 1.25  # of a gap, as a share of its place: the lines take the rest
_CELLS_FOR_A_PERSPECTIVE = 12
_SPREAD_FOR_A_PERSPECTIVE = 3  # cells, each way
_MOST_ROUNDS = 25  # Each adds a ring of cells.
_FEWEST_IN_A_LINE = 0.3  # An outer row with less than this share of the fullest row's cells is something beside it.


@dataclass(frozen=True, eq=False)
class CellLattice:
    """The cells of one grid that are in view. The cell at (column, row) spans from there to one more each way."""

    matrix: Floats  # from the lattice to the mask's pixels
    places: Ints  # (cells, 2), as (column, row), from 0
    centres: Points  # where each was found

    @property
    def counts(self) -> tuple[int, int]:
        """The columns and rows that it spans."""
        columns, rows = self.places.max(axis=0) + 1
        return int(columns), int(rows)


def find_lattices(lines: Mask, in_view: Mask) -> list[CellLattice]:
    """The grids in a mask of lines, those with the largest cells first. Only cells wholly `in_view` count."""
    quads = _cell_quads(lines, in_view)
    untried = np.ones(len(quads), bool)
    lattices = []
    for _ in range(_MOST_SEEDS):
        if untried.sum() < _FEWEST_CELLS:
            break
        seed = _seed_among(quads, untried)
        matrix, members = _grow(quads, seed)
        if (members & untried).sum() >= _FEWEST_CELLS:
            lattices.append(_trimmed(matrix, quads[members].mean(axis=1)))
        untried &= ~members
        untried[seed] = False
    return lattices


def lattice_around(quads: Points, seed: int) -> CellLattice:
    """The lattice that one of these cells lies on."""
    matrix, members = _grow(quads, seed)
    return _trimmed(matrix, quads[members].mean(axis=1))


def _cell_quads(lines: Mask, in_view: Mask) -> Points:
    """The four-sided gaps between lines, as (cells, 4, 2)."""
    gaps = cv2.subtract(in_view, lines)
    rim = cv2.subtract(in_view, cv2.erode(in_view, np.ones((3, 3), np.uint8), borderValue=(0,)))
    _, labels, boxes, _ = cv2.connectedComponentsWithStats(gaps, connectivity=4)
    sides = boxes[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]]
    wanted = (sides.min(axis=1) >= _SMALLEST_CELL) & (sides.max(axis=1) <= _LARGEST_CELL * max(lines.shape))
    wanted &= boxes[:, cv2.CC_STAT_AREA] >= _SMALLEST_CELL**2
    wanted[labels[rim > 0]] = False  # These are cut off.
    wanted[0] = False  # the lines themselves

    quads = []
    for label in np.flatnonzero(wanted)[:_MOST_CELLS].tolist():
        left, top, width, height, _ = boxes[label].tolist()
        gap = (labels[top : top + height, left : left + width] == label).astype(np.uint8)
        (contour, *_), _ = cv2.findContours(gap, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        if (quad := _filled_quad(contour.reshape(-1, 2))) is not None:
            quads.append(quad + np.array([left, top]))
    found = np.array(quads).reshape(-1, 4, 2)
    lengths = np.linalg.norm(found - np.roll(found, 1, axis=1), axis=2)
    squares: Points = found[lengths.min(axis=1) >= _NARROWEST * lengths.max(axis=1)]
    return squares


def _filled_quad(contour: Points) -> Points | None:
    """The quad around a contour, if the contour about fills it."""
    hull_area = area(cv2.convexHull(contour))
    if area(contour) < _LEAST_SOLIDITY * hull_area or not hull_area:
        return None
    quad = enclosing_quad(contour)
    return quad if hull_area >= _LEAST_FILL * area(quad) else None


def _areas(quads: Points) -> Floats:
    """Half the cross product of each quad's diagonals."""
    one = quads[:, 2] - quads[:, 0]
    other = quads[:, 3] - quads[:, 1]
    areas: Floats = np.abs(one[:, 0] * other[:, 1] - one[:, 1] * other[:, 0]) / 2
    return areas


def _seed_among(quads: Points, untried: Bools) -> int:
    """The cell whose neighbours of its own size cover the most ground."""
    indexes = np.flatnonzero(untried)
    centres = quads[indexes].mean(axis=1)
    sides = np.sqrt(_areas(quads[indexes]))[:, None]
    near = np.linalg.norm(centres[:, None] - centres, axis=-1) < 2 * sides
    alike = np.abs(sides.T / sides - 1) < _SLACK / 2
    neighbours = (near & alike).sum(axis=1) - 1
    return int(indexes[(neighbours * sides.ravel()).argmax()])


def _grow(quads: Points, seed: int) -> tuple[Floats, Bools]:
    """The mapping from the lattice to pixels, and which cells lie on it."""
    centres = quads.mean(axis=1)
    matrix = _matrix_of_one_cell(quads[seed])
    members = np.arange(len(quads)) == seed
    for round_number in range(_MOST_ROUNDS):
        on_lattice = transform(np.linalg.pinv(matrix), quads)
        places = np.floor(on_lattice.mean(axis=1))
        off_centre = np.linalg.norm(on_lattice.mean(axis=1) - places - 0.5, axis=1)
        areas = _areas(on_lattice)
        # The first guess is poor: it leaves out the width of the lines.
        slack = _SLACK if round_number else 1.5 * _SLACK
        fits = (off_centre < slack) & (areas > _AREAS[0]) & (areas < _AREAS[1])
        newcomers = np.flatnonzero(fits & ~members)
        grown = members.copy()
        grown[newcomers] = np.abs(places[newcomers, None] - places[members]).max(axis=2).min(axis=1) <= 1
        if round_number and np.array_equal(grown, members):
            break
        members = grown
        fitted = _fit(places[members] + 0.5, centres[members])
        matrix = matrix if fitted is None else fitted
    return matrix, members


def _matrix_of_one_cell(quad: Points) -> Floats:
    """The parallelogram nearest to a cell. One cell is too small to show a perspective."""
    across = (quad[1] - quad[0] + quad[2] - quad[3]) / 2
    down = (quad[3] - quad[0] + quad[2] - quad[1]) / 2
    line_width = 3  # pixels, roughly
    axes = np.array([axis * (1 + line_width / np.linalg.norm(axis)) for axis in (across, down)])
    return homography(UNIT_SQUARE, quad.mean(axis=0) + (UNIT_SQUARE - 0.5) @ axes)


def _fit(places: Points, centres: Points) -> Floats | None:
    """A perspective if the cells are spread enough to show one, or else an affine mapping; None if they are in line."""
    if len(places) >= _CELLS_FOR_A_PERSPECTIVE and np.ptp(places, axis=0).min() >= _SPREAD_FOR_A_PERSPECTIVE:
        return cv2.findHomography(places, centres)[0]
    affine, _, rank, _ = np.linalg.lstsq(np.column_stack([places, np.ones(len(places))]), centres)
    return np.vstack([affine.T, [0, 0, 1]]) if rank == 3 else None


def _trimmed(matrix: Floats, centres: Points) -> CellLattice:
    """The lattice without stray cells around it, and with its first row and column at 0."""
    places = np.floor(transform(np.linalg.pinv(matrix), centres)).astype(int)
    kept = np.ones(len(places), bool)
    for along in places.T:
        counts = np.bincount(along - along.min())
        full = along.min() + np.flatnonzero(counts >= _FEWEST_IN_A_LINE * counts.max())
        kept &= (along >= full[0]) & (along <= full[-1])
    left, top = places[kept].min(axis=0)
    shift = np.array([[1, 0, left], [0, 1, top], [0, 0, 1]])
    return CellLattice(matrix @ shift, places[kept] - (left, top), centres[kept])
