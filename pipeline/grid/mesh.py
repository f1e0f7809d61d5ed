"""A grid's mesh, and bending a straight one so that it follows the printed lines of a page that is not flat.

In each cell that it passes, a line may be offset from straight. It gains by the evidence at that offset, and pays for
straying and for wobbling from one cell to the next. The Viterbi algorithm finds the offsets that gain most.

Images of vertical lines are passed transposed, so that one routine serves both directions.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Ints, Points
from pipeline.core.geometry import board_frame, mesh_cells, mesh_corners, mesh_from_lines, mesh_shape
from pipeline.vision.sampling import sample

# A clear line gains 1 in each cell. The costs are for a distance of one cell, and go by its square.
_WOBBLE_COST = 7.0  # for a step from one cell to the next
_COST_FROM_STRAIGHT = 0.8  # in the first pass
_COST_FROM_NEIGHBOURS = 5.0  # in the second, which brings back a line that went after a symbol

_BLUR_KERNEL = (1, 7)  # Evidence is blurred across the lines, so that the middle of a thick one gains most.
_BLUR_SIGMA = 1.5
_REFINING_PITCH = 40  # pixels for a cell when a mesh is refined
_OUTER_SLACK = 0.15  # How much an outer cell may differ from the next one in, as a share of that.


@dataclass(frozen=True, eq=False)
class Grid:
    """Where a board's cells lie. Nothing that comes after cares how it was found."""

    mesh: Points  # its (rows + 1, columns + 1) nodes, in the source
    by_hand: bool = False  # whether a person placed it
    doubt: str = ""  # a sentence on why it may be off by a row or a column

    @property
    def shape(self) -> tuple[int, int]:
        return mesh_shape(self.mesh)

    @property
    def corners(self) -> Points:
        return mesh_corners(self.mesh)

    @property
    def outlines(self) -> Points:
        return mesh_cells(self.mesh)


def even_mesh(corners: Points, rows: int, columns: int) -> Points:
    """A quad divided evenly, in perspective."""
    return board_frame(corners).to_source(mesh_from_lines(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1)))


def follow_lines(
    horizontal: Gray, vertical: Gray, xs: Floats, ys: Floats, reach: float, stiffness: float = 1
) -> Points:
    """The mesh that follows the evidence for lines, up to `reach` cells from the straight ones at `xs` and `ys`."""
    node_xs = _follow(vertical, xs, ys, reach, stiffness).T
    node_ys = _follow(horizontal, ys, xs, reach, stiffness)
    return np.stack([node_xs, node_ys], axis=-1)


def refine_mesh(mesh: Points, horizontal: Gray, vertical: Gray, reach: float) -> Points:
    """Straighten the evidence by the mesh and follow the lines again, which catches the slopes that it missed."""
    # With half a cell around the board.
    rows, columns = (np.arange(nodes * _REFINING_PITCH) / _REFINING_PITCH - 0.5 for nodes in mesh.shape[:2])
    transposed_mesh = mesh.swapaxes(0, 1)[..., ::-1]
    straight_horizontal = sample((horizontal,), mesh, rows, columns)
    straight_vertical = sample((vertical,), transposed_mesh, columns, rows)

    ys, xs = ((np.arange(nodes) + 0.5) * _REFINING_PITCH for nodes in mesh.shape[:2])
    followed = follow_lines(straight_horizontal, straight_vertical, xs, ys, reach)
    shift = (followed - mesh_from_lines(xs, ys)) / _REFINING_PITCH  # in cells
    cell_down, cell_across = np.gradient(mesh, axis=(0, 1))
    refined: Points = mesh + shift[..., :1] * cell_across + shift[..., 1:] * cell_down
    return refined


def tether_border(mesh: Points) -> Points:
    """Keep the border in step with the lines inside it. An absent one would wander off to any ink nearby."""
    mesh = mesh.copy()
    ys = mesh[:, :, 1]
    xs = mesh[:, :, 0].T
    for lines in (ys, ys[::-1], xs, xs[::-1]):  # Views of the mesh, each from another side inwards.
        outer_cells = lines[1] - lines[0]
        next_cells = lines[2] - lines[1]
        ratios = outer_cells / np.where(next_cells == 0, 1, next_cells)
        usual = np.median(ratios)  # A page that curls squeezes the whole row alike.
        lines[0] = lines[1] - next_cells * np.clip(ratios, usual - _OUTER_SLACK, usual + _OUTER_SLACK)
    return mesh


def _follow(evidence: Gray, ys: Floats, xs: Floats, reach: float, stiffness: float) -> Floats:
    """The height of each horizontal line where it crosses each vertical one, as (horizontal, vertical)."""
    pitch = (ys[-1] - ys[0]) / (len(ys) - 1)
    furthest = int(reach * pitch)
    offsets = np.arange(-furthest, furthest + 1)
    straight = ys.round().astype(int)

    coverage = _coverage(evidence, xs)
    rows = np.clip(straight[:, None] + offsets, 0, len(coverage) - 1)
    gain = coverage[rows].swapaxes(1, 2)  # line, cell, offset

    def best_offsets(expected: Floats, cost: float) -> Ints:
        distance = (offsets - expected[..., None]) / pitch
        return offsets[_best_paths(gain - cost * distance**2, stiffness**0.5 * offsets / pitch)]

    first_pass = best_offsets(np.zeros(gain.shape[:2]), _COST_FROM_STRAIGHT)
    second_pass = best_offsets(_median_of_neighbours(first_pass), _COST_FROM_NEIGHBOURS)
    heights: Floats = straight[:, None] + _at_nodes(second_pass)
    return heights


def _coverage(evidence: Gray, xs: Floats) -> Floats:
    """How much of each row of pixels is line within each column of cells, from 0 to 1, as (y, cell)."""
    bounds = xs.round().astype(int)
    sums = np.add.reduceat(evidence, bounds, axis=1, dtype=np.uint32)[:, :-1]
    widths = np.maximum(np.diff(bounds), 1)
    shares: Floats = (sums / (255 * widths)).astype(np.float32)
    return cv2.GaussianBlur(shares, _BLUR_KERNEL, _BLUR_SIGMA)


def _median_of_neighbours(offsets: Ints) -> Ints:
    """The median of each line's offsets and those of the lines on either side. A border has one side, taken twice."""
    padded = np.vstack([offsets[1], offsets, offsets[-2]])
    medians: Ints = np.sort([padded[:-2], offsets, padded[2:]], axis=0)[1]
    return medians


def _at_nodes(offsets: Ints) -> Floats:
    """Each line's offset at each node: the mean of its offsets in the cells on either side."""
    first = offsets[:, :1]
    second = offsets[:, 1:2]
    last = offsets[:, -1:]
    second_last = offsets[:, -2:-1]
    # Beyond each end, a line carries on at half its last slope.
    before = first + (first - second) / 2
    after = last + (last - second_last) / 2
    padded = np.hstack([before, offsets, after])
    means: Floats = (padded[:, :-1] + padded[:, 1:]) / 2
    return means


def _best_paths(gain: Floats, offsets: Floats) -> Ints:
    """Viterbi, for all lines at once: the index of the offset in each cell that gains most without wobbling."""
    gain = gain.astype(np.float32)
    wobble = (_WOBBLE_COST * (offsets[:, None] - offsets) ** 2).astype(np.float32)  # from one offset to another

    # Forwards: the most that a line can have gained when it comes to each cell at each offset.
    totals = [gain[:, 0]]
    for cell in range(1, gain.shape[1]):
        on_arrival = (totals[-1].T.copy()[:, :, None] - wobble[:, None]).max(axis=0)
        totals.append(on_arrival + gain[:, cell])

    # Backwards: from the best end, the offset that led to each.
    path = [totals[-1].argmax(axis=1)]
    for total in reversed(totals[:-1]):
        path.append((total - wobble[path[-1]]).argmax(axis=1))
    return np.stack(path[::-1], axis=1)
