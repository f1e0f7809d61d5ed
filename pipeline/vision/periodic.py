"""Finding an upright lattice of square cells from a screenshot's periodic edges."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Ints

_WINDOWS = 128, 256, 640  # Edges are judged in windows, so that the rest of a desktop does not drown a small board.
_LEAST_REGULAR = 0.03
_FAINT = 60.0  # The variance of a profile that holds nothing.
_MOST_TRIES, _TRIES_IN_ONE_PLACE = 8, 2
_DRIFT = 0.03  # A first estimate of the pitch is within this share of the truth.
_BARE = -0.4  # the mean gain of a row in which under a third of the places are cells
_LEAST_SEED = 6  # cells that must show where the edges repeat
_MOST_CUTS = 5  # A window has few frames. What still falls apart after this many cuts is a photo's grain.
_SIDE_SLACK = 0.14  # How far from a cell's boundary its edge may lie, in cells: tiles can have gaps between them.


@dataclass(frozen=True, eq=False)
class Lattice:
    """Lines over the whole picture, and the block of cells that has edges along them."""

    xs: Floats
    ys: Floats
    support: Floats  # for every cell between the lines, from 0 to 1
    rows: slice
    columns: slice
    score: float

    @property
    def pitch(self) -> float:
        return float(self.xs[1] - self.xs[0])


def upright_edges(gray: Gray, contrast: float, length: int) -> Gray:
    """Sharp, straight, upright edges. Column x holds the edge between pixels x - 1 and x."""
    strength = np.zeros_like(gray)
    for sign in (0.5, -0.5):  # Two rows at a time, so that a dotted line counts too.
        sharp, soft = (
            cv2.filter2D(gray, -1, sign * np.array([step, step], np.float32)) for step in ([-1, 1], [-1, 0, 0, 1])
        )
        step = cv2.max(sharp, cv2.min(soft, cv2.add(sharp, sharp)))  # Scaling spreads a step over several pixels.
        strength = cv2.max(strength, cv2.morphologyEx(step, cv2.MORPH_OPEN, np.ones((length, 1), np.uint8)))
    narrow = cv2.morphologyEx(strength, cv2.MORPH_TOPHAT, np.ones((1, 13), np.uint8))  # A shading is no edge.
    echo = cv2.dilate(narrow, np.ones((1, 5), np.uint8)) // 5 + 1  # Scaling and JPEG leave ripples beside an edge.
    return cv2.convertScaleAbs(cv2.subtract(narrow, echo), alpha=255 / contrast)


def likely_lattices(across: Gray, down: Gray, smallest: float, largest: float, least_support: float) -> list[Lattice]:
    """The best first. `down` holds the level edges, transposed."""
    pitches = np.geomspace(smallest, max(largest, smallest), 500 if largest > smallest else 1)
    hunches = sorted((hunch for side in _WINDOWS for hunch in _hunches(across, down, pitches, side)), reverse=True)
    tried: list[tuple[float, slice, slice]] = []
    fits = []
    for score, pitch, x, y in hunches:
        if len(tried) == _MOST_TRIES or score < 0.12 * hunches[0][0]:
            break
        here = [p for p, rows, columns in tried if rows.start <= y < rows.stop and columns.start <= x < columns.stop]
        if len(here) < _TRIES_IN_ONE_PLACE and all(abs(pitch / p - 1) > _DRIFT for p in here):
            rows, columns = _busy_region(across, down, pitch, (x, y))
            tried.append((pitch, _widened(rows), _widened(columns)))
            fit = _fit(across, down, rows, columns, pitch, least_support)
            if fit and fit.score:  # Again, on the block alone: a window's frame pulls the lines out of step.
                rows, columns = (_pixels(*pair) for pair in ((fit.ys, fit.rows), (fit.xs, fit.columns)))
                fit = _fit(across, down, rows, columns, fit.pitch, least_support) or fit
                fits.append(replace(fit, score=fit.score * score**2))  # A table of figures is large, but less regular.
    return sorted(fits, key=lambda fit: -fit.score)


def _widened(pixels: slice) -> slice:
    return slice(pixels.start - _WINDOWS[0] // 2, pixels.stop + _WINDOWS[0] // 2)


def _pixels(lines: Floats, cells: slice) -> slice:
    """From the middle of a block's first cell to that of its last."""
    half = (lines[1] - lines[0]) / 2 * (1 if cells.stop - cells.start > 3 else -0.3)
    return slice(max(round(lines[cells.start] + half), 0), round(lines[cells.stop] - half))


def _cells(lines: Floats, pixels: slice) -> slice:
    """The cells that these pixels touch, and one more on each side."""
    first, last = np.searchsorted(lines, (pixels.start, pixels.stop)).tolist()
    return slice(max(first - 2, 0), last + 1)


def _hunches(across: Gray, down: Gray, pitches: Floats, side: int) -> list[tuple[float, float, int, int]]:
    """For each window of this side: how regularly its edges repeat both ways, at what pitch, and its centre."""
    pitches = pitches[pitches <= min(side, *across.shape) / 3]
    if not len(pitches):
        return []
    tops, lefts = (
        np.linspace(0, max(n - side, 0), max(2 * n // side - 1, 1) + (n > side)).astype(int) for n in across.shape
    )
    regular = _regularity(across, tops, lefts, side, pitches)
    regular *= _regularity(down, lefts, tops, side, pitches).swapaxes(0, 1)
    height, width = (min(side, n) for n in across.shape)
    best = regular.argmax(axis=2)
    peaked = (best > 0) | (len(pitches) == 1)  # Grain is most like itself at the shortest step, whatever that is.
    return [
        (
            float(regular[i, j, best[i, j]]),
            float(pitches[best[i, j]]),
            int(lefts[j]) + width // 2,
            int(tops[i]) + height // 2,
        )
        for i, j in np.argwhere(peaked & (regular.max(axis=2) > _LEAST_REGULAR)).tolist()
    ]


def _regularity(edges: Gray, tops: Floats, lefts: Floats, side: int, pitches: Floats) -> Floats:
    """For each window and pitch, how like itself the column profile is after one step and after two."""
    bands = np.vstack([cv2.reduce(edges[top : top + side], 0, cv2.REDUCE_AVG, dtype=cv2.CV_32F) for top in tops])
    bands = cv2.GaussianBlur(bands, (7, 1), 1.0)
    windows = bands[:, lefts[:, None] + np.arange(min(side, edges.shape[1]))]
    echo = np.fft.irfft(np.abs(np.fft.rfft(windows - windows.mean(axis=2, keepdims=True), 2 * side)) ** 2)
    echo = np.maximum(echo, 0) / (echo[..., :1] + _FAINT * side)

    def at(lags: Floats) -> Floats:
        below = lags.astype(int)
        between: Floats = echo[..., below] + (echo[..., below + 1] - echo[..., below]) * (lags - below)
        return between

    regularity: Floats = np.sqrt(at(pitches) * at(2 * pitches))
    return regularity


def _fit(across: Gray, down: Gray, rows: slice, columns: slice, pitch: float, least_support: float) -> Lattice | None:
    xs = _lines(across[rows, columns].mean(axis=0), columns.start, across.shape[1], pitch)
    ys = _lines(down[columns, rows].mean(axis=0), rows.start, across.shape[0], pitch)
    if min(len(xs), len(ys)) < 3:
        return None
    upright, level = _side_support(across, xs, ys), _side_support(down, ys, xs).T
    # Three sides make a cell, since some skins draw only two lines for each.
    support = np.sort([upright[:, :-1], upright[:, 1:], level[:-1], level[1:]], axis=0)[1]
    gains = np.where(support >= least_support, 1, -1)
    if _richest_block(gains[_cells(ys, rows), _cells(xs, columns)])[0] < _LEAST_SEED:
        return None  # Searching the whole picture is slow, and a photo offers many false starts.
    total, block_rows, block_columns = _unbroken_block(gains)
    # Twice the true pitch also fits, with a quarter of the cells.
    return Lattice(xs, ys, support, block_rows, block_columns, total * pitch**0.8)


def _busy_region(across: Gray, down: Gray, pitch: float, near: tuple[int, int]) -> tuple[slice, slice]:
    """Roughly how far around a place the edges repeat at this pitch in both directions."""
    step, densities = round(pitch), []
    for edges in (across, down):
        rows = np.ascontiguousarray(edges[::4])
        repeated = np.zeros_like(rows)
        repeated[:, step:] = cv2.min(rows[:, step:], cv2.dilate(rows[:, :-step], np.ones((1, 3), np.uint8)))
        densities.append(cv2.blur(repeated, (2 * step, step // 2 + 1))[:, ::4])
    both = np.minimum(densities[0], densities[1].T)
    enough = min(0.3 * both.max(), 0.5 * 255 / pitch)  # One thin line a cell will do, however dense some text is.
    _, labels, boxes, _ = cv2.connectedComponentsWithStats((both >= enough).astype(np.uint8))
    busy = np.argwhere(labels)
    nearest = busy[np.abs(4 * busy - near[::-1]).sum(axis=1).argmin()]
    left, top, width, height = (4 * boxes[labels[tuple(nearest)], :4]).tolist()
    return slice(max(top - step, 0), top + height), slice(max(left - step, 0), left + width)


def _lines(cover: Floats, start: int, length: int, pitch: float) -> Floats:
    """The boundaries of all whole cells along the picture, in step with the peaks of `cover`."""
    weights = np.clip(cover - np.median(cover), 0, 100) ** 2
    places = start + np.arange(len(cover)) - 0.5
    pitches = pitch * np.linspace(1 - _DRIFT, 1 + _DRIFT, 1 + 2 * int(np.clip(len(cover) / 8, 12, 160)))
    waves = np.exp((2j * np.pi * places / pitches[:, None]).astype(np.complex64))
    sums = [(waves**harmonic) @ (weights - weights.mean()) for harmonic in (1, 2)]
    best = (np.abs(sums) ** 2).sum(axis=0).argmax()
    lines = pitches[best] * (np.angle(sums[0][best]) / (2 * np.pi) + np.arange(-1, length / pitches[best] + 2))
    whole: Floats = lines[(lines > -0.5 - 0.2 * pitch) & (lines < length - 0.5 + 0.2 * pitch)]
    return whole


def _side_support(edges: Gray, lines: Floats, crossings: Floats) -> Floats:
    """For each row of cells and each upright line, the share of that side which has an edge."""
    pitch = lines[1] - lines[0]
    ends = (crossings[:-1, None] + np.array([0.15, 0.85]) * pitch).round().astype(int).clip(0, len(edges) - 1)
    means = (
        np.vstack([cv2.reduce(edges[top : end + 1], 0, cv2.REDUCE_AVG, dtype=cv2.CV_32F) for top, end in ends]) / 255
    )
    nearby = cv2.dilate(means, np.ones((1, 2 * round(_SIDE_SLACK * pitch) + 1), np.uint8))
    support: Floats = nearby[:, (lines + 0.5).round().astype(int).clip(0, edges.shape[1] - 1)]
    support[:, (lines < 1) | (lines > edges.shape[1] - 2)] = 1  # The picture's own edge
    return support


def _unbroken_block(gains: Ints) -> tuple[float, slice, slice]:
    """The richest block that no bare row or column crosses, as a frame does between a board and its counters."""
    for _ in range(_MOST_CUTS):
        total, rows, columns = _richest_block(gains)
        block = gains[rows, columns]
        bare_rows, bare_columns = (block.sum(axis=axis) < _BARE * block.shape[axis] for axis in (1, 0))
        if not (bare_rows.any() or bare_columns.any()):
            return total, rows, columns
        block[bare_rows] = block[:, bare_columns] = -gains.size
    return 0, slice(0, 0), slice(0, 0)


def _richest_block(gains: Ints) -> tuple[float, slice, slice]:
    """The rectangle with the highest sum."""
    best = (0.0, slice(0, 0), slice(0, 0))
    sums = np.pad(gains.cumsum(axis=0).cumsum(axis=1), ((1, 0), (1, 0))).astype(np.int32)
    for top in np.flatnonzero((gains > 0).any(axis=1)).tolist():
        running = sums[top + 1 :] - sums[top]
        totals = running - np.minimum.accumulate(running, axis=1)
        height, right = divmod(int(totals.argmax()), totals.shape[1])
        if totals[height, right] > best[0]:
            left = int(running[height, : right + 1].argmin())
            best = float(totals[height, right]), slice(top, top + height + 1), slice(left, right)
    return best
