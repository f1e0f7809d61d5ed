"""Finding a grid's lines in a straightened board: how many there are, and how each one runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Ints, Mask, Points
from pipeline.core.geometry import mesh_from_lines
from pipeline.vision.sampling import sample

# A page that curls away squeezes the cells at one end. These are the amounts tried.
_SQUEEZES = np.linspace(-0.26, 0.26, 27)
_SQUEEZE_COST = 0.25
_LINE_SLACK = 0.11  # How far a line may lie from its place, in cells.
_CELL_MIDDLE = 0.22  # How far from a cell's centre no line may lie, in cells.
_SCANS, _LEAST_AGREEING = 72, 0.18
_BORDER_SLACK = 0.045  # of the side
_UNEVENNESS = 2.6  # The widest cell of a scan is at most this many times its narrowest.
_FINE = 40  # pixels for a cell when a mesh is refined
_WAVY = 0.55  # A line that waves on a crumpled page may reach only this much of its profile.
_OUTER_SLACK = 0.15  # How much an outer cell may differ from the next one in, as a share of that.
_WOBBLE_COST = 7.0  # Per square cell of a line's step from one cell to the next; a clear line earns 1 a cell.
_STRAY_COSTS = (0.8, 5.0)  # Likewise for its distance from straight, and then from its neighbours' course.


@dataclass(frozen=True, eq=False)
class Comb:
    """Evenly spaced lines fitted to a pair of profiles."""

    size: int  # cells each way
    score: float  # 1 if every inner line is there and nothing lies between them
    xs: Floats
    ys: Floats


def fit_combs(columns: Floats, rows: Floats, sizes: Sequence[int], start: float, end: float) -> list[Comb]:
    """A comb from `start` to `end` for each size, best first. The profiles run from 0 to 1.

    Each way may have several, from strips of the board. They are fitted apart, which lets the lines wave.
    """
    both = np.vstack([columns, rows]).astype(np.float32)
    places, reaches, lines, middles = _teeth(tuple(sizes), start, end, both.shape[1])
    spread = [cv2.dilate(both, np.ones((1, 2 * reach + 1), np.uint8)) for reach in reaches]
    table = np.hstack([*spread, np.zeros((len(both), 1), np.float32)]).T.copy()
    on_lines, counts = table.take(lines, axis=0), np.array(sizes)[:, None, None]  # tooth, size, squeeze, profile
    fit = on_lines.sum(axis=0) / (counts - 1) - table.take(middles, axis=0).sum(axis=0) / counts
    fit = fit / np.maximum(on_lines.max(axis=0), _WAVY) - _SQUEEZE_COST * np.abs(_SQUEEZES)[:, None]
    scores = fit.max(axis=1).reshape(len(sizes), 2, -1).mean(axis=2).min(axis=1).tolist()
    best = fit.argmax(axis=1).reshape(len(sizes), 2, -1)
    combs = (Comb(sizes[i], scores[i], *(places[i][best[i]].sum(axis=1) / best.shape[2])) for i in range(len(sizes)))
    return sorted(combs, key=lambda comb: -comb.score)


@cache
def _teeth(sizes: tuple[int, ...], start: float, end: float, length: int) -> tuple[list[Floats], list[int], Ints, Ints]:
    """Where each size's lines lie under each squeeze; the reaches by which the profiles are spread; and, in those
    spread profiles laid end to end, the pixels of the inner lines and of the cells' centres. -1 stands for none."""
    wanted = [[round(reach * (end - start) / size) for reach in (_LINE_SLACK, _CELL_MIDDLE)] for size in sizes]
    reaches, places = sorted({reach for pair in wanted for reach in pair}), []
    lines, middles = np.full((2, max(sizes), len(sizes), len(_SQUEEZES)), -1)
    for index, (size, (near, between)) in enumerate(zip(sizes, wanted, strict=True)):
        even = np.linspace(0, 1, 2 * size + 1)
        squeezed = start + (end - start) * (even + _SQUEEZES[:, None] * even * (1 - even))
        places.append(squeezed[:, ::2])
        lines[: size - 1, index] = squeezed[:, 2:-1:2].T.round() + length * reaches.index(near)
        middles[:size, index] = squeezed[:, 1::2].T.round() + length * reaches.index(between)
    return places, reaches, lines, middles


def count_lines(level: Mask, upright: Mask, sizes: Sequence[int], start: float, end: float) -> tuple[Floats, ...]:
    """On a clean drawing of a grid, however crumpled: the course of each level and each upright line, or nothing.

    A course is a line's height at every column. `upright` is transposed, so that its lines lie level too.
    """
    courses = tuple(_count(mask, start, end) for mask in (level, upright))
    return courses if len(courses[0]) == len(courses[1]) and len(courses[0]) - 1 in sizes else ()


def _count(mask: Mask, start: float, end: float) -> Floats:
    """Most scans down a grid cross the same number of lines, and the first crossing is the first line."""
    columns, slack = np.linspace(start, end, _SCANS + 2)[1:-1].round().astype(int), _BORDER_SLACK * (end - start)
    steps = np.diff(np.pad(mask[:, columns] > 0, ((1, 1), (0, 0))).astype(np.int8), axis=0).T
    scans = []
    for column, step in zip(columns, steps, strict=True):
        tops, bottoms = np.flatnonzero(step > 0), np.flatnonzero(step < 0)
        within = (bottoms > start - slack) & (tops < end + slack)
        middles, widths = (tops + bottoms - 1)[within] / 2, (bottoms - tops)[within]
        gaps = np.diff(middles)
        even = len(gaps) > 1 and gaps.sum() > end - start - 2 * slack and gaps.max() < _UNEVENNESS * gaps.min()
        if even and widths.max() <= 2 * np.median(widths) + 1:  # A wide run is a stretch of an upright line.
            scans.append((column, middles))
    usual = np.bincount([len(middles) for _, middles in scans], minlength=1).argmax()
    agreeing = [scan for scan in scans if len(scan[1]) == usual]
    if len(agreeing) < _LEAST_AGREEING * _SCANS:
        return np.empty((0, mask.shape[1]))
    xs, heights = zip(*agreeing, strict=True)
    steady = np.median([heights[:1] + heights[:-1], heights, heights[1:] + heights[-1:]], axis=0)
    return np.array([np.interp(np.arange(mask.shape[1]), xs, line) for line in steady.T])


def crossings_of(level: Floats, upright: Floats) -> Points:
    """The mesh where the courses of level and upright lines meet."""
    rows, columns = np.indices((len(level), len(upright)))
    xs = upright.mean(axis=1)[columns]
    for _ in range(3):
        ys = level[rows, xs.round().astype(int)]
        xs = upright[columns, ys.round().astype(int)]
    return np.stack([xs, ys], axis=-1)


def follow_lines(horizontal: Gray, vertical: Gray, xs: Floats, ys: Floats, reach: float) -> Points:
    """The mesh that follows the evidence for lines, up to `reach` cells from the straight ones.

    `vertical` is transposed, so that its lines lie level too.
    """
    return np.stack([_follow(vertical, xs, ys, reach).T, _follow(horizontal, ys, xs, reach)], axis=-1)


def refine_mesh(mesh: Points, horizontal: Gray, vertical: Gray, reach: float) -> Points:
    """Straighten the evidence by the mesh and follow the lines again, which catches the slopes that it missed."""
    size = len(mesh) - 1
    places, lines = np.arange((size + 1) * _FINE) / _FINE - 0.5, (np.arange(size + 1) + 0.5) * _FINE
    level, upright = (
        sample((horizontal,), mesh, places, places),
        sample((vertical,), mesh.swapaxes(0, 1)[..., ::-1], places, places),
    )
    shift = (follow_lines(level, upright, lines, lines, reach) - mesh_from_lines(lines, lines)) / _FINE
    down, across = np.gradient(mesh, axis=(0, 1))
    refined: Points = mesh + shift[..., :1] * across + shift[..., 1:] * down
    return refined


def tether_border(mesh: Points) -> Points:
    """Keep the border on the course of the lines inside it. An absent one would wander off to any ink nearby."""
    mesh = mesh.copy()
    for heights in (mesh[:, :, 1], mesh[::-1, :, 1], mesh[:, :, 0].T, mesh[:, ::-1, 0].T):
        inner = heights[2] - heights[1]
        ratios = (heights[1] - heights[0]) / np.where(inner == 0, 1, inner)
        usual = np.median(ratios)  # A page that curls squeezes the whole row alike.
        heights[0] = heights[1] - inner * np.clip(ratios, usual - _OUTER_SLACK, usual + _OUTER_SLACK)
    return mesh


def _follow(evidence: Gray, lines: Floats, crossings: Floats, reach: float) -> Floats:
    """The height of each roughly level line at each crossing."""
    pitch = (lines[-1] - lines[0]) / (len(lines) - 1)
    offsets = np.arange(-int(reach * pitch), int(reach * pitch) + 1)
    bounds = crossings.round().astype(int)
    sums = np.add.reduceat(evidence, bounds, axis=1, dtype=np.float32)[:, :-1]
    strips = cv2.GaussianBlur(sums / (255 * np.maximum(np.diff(bounds), 1)).astype(np.float32), (1, 7), 1.5)
    base = lines.round().astype(int)
    gain = strips[np.clip(base[:, None] + offsets, 0, len(strips) - 1)].swapaxes(1, 2)  # line, cell, offset
    expected = np.zeros(gain.shape[:2])
    for cost in _STRAY_COSTS:
        stray = offsets[_best_paths(gain - cost * ((offsets - expected[..., None]) / pitch) ** 2, offsets / pitch)]
        beside = np.vstack([stray[1:2], stray, stray[-2:-1]])
        expected = np.sort([beside[:-2], beside[1:-1], beside[2:]], axis=0)[1]
    padded = np.hstack([1.5 * stray[:, :1] - 0.5 * stray[:, 1:2], stray, 1.5 * stray[:, -1:] - 0.5 * stray[:, -2:-1]])
    heights: Floats = base[:, None] + (padded[:, :-1] + padded[:, 1:]) / 2
    return heights


def _best_paths(gain: Floats, offsets: Floats) -> Ints:
    """Viterbi, for all lines at once: the offset in each cell that gains most without wobbling."""
    wobble = (_WOBBLE_COST * (offsets[:, None] - offsets) ** 2).astype(np.float32)
    totals = [gain[:, 0].astype(np.float32)]
    for cell in range(1, gain.shape[1]):
        totals.append((totals[-1][:, :, None] - wobble).max(axis=1) + gain[:, cell].astype(np.float32))
    path = [totals.pop().argmax(axis=1)]
    while totals:
        path.append((totals.pop() - wobble[path[-1]]).argmax(axis=1))
    return np.stack(path[::-1], axis=1)
