"""Where a grid may be: a cell to grow one from, a frame to divide, or symbols that stand in rows and columns.

All is in the pixels of the picture that is searched.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Ints, Mask, Points, Rgb
from pipeline.core.geometry import UNIT_SQUARE, area, board_frame, homography, mesh_from_lines, transform
from pipeline.grid.cell_lattice import lattice_around
from pipeline.grid.ruling import find_lines
from pipeline.vision.contours import enclosing_quad, large_contours
from pipeline.vision.periodic.rectangles import best_unbroken_block

_ABOVE_GRAIN = 3  # An edge is at least this many times as steep as the median pixel.
_BOLD = 5  # times as steep as the faintest edge
_EDGE_WIDTH = 2.5  # pixels that an edge takes from the cell on either side

_STROKE_STEP = 3  # pixels
_SHORTEST_STROKE = 0.17  # of the picture's long side

_MOST_SHAPES = 1500  # The largest are kept.
_FOUR_SIDED = 0.87  # the share of its quad that a cell or a frame fills. A disc has 0.79.
_NARROWEST = 0.12  # a cell's shortest side, as a share of its longest
_ALIKE = 0.2  # Neighbours differ in size by less than this share.

_LEAST_FRAME = 0.02  # of the picture's area
_MOST_FRAMES = 4
_FRAME_SIDE = 480  # pixels at least, straightened
_FRAME_SCALE = 0.7  # A large one is reduced no further, or a thin line could be missed.
_FRAME_MARGIN = 8
_SHORTEST_IN_FRAME = 29  # pixels: a cell's side, on boards that are small enough to do with few lines
_LINE_SLACK = 6  # pixels
_MOST_IN_FRAME = 30  # cells each way
_WHOLE_LINE = 0.7  # of the frame's side

_MOST_SYMBOL_SEEDS = 4
_IN_STEP = 0.2  # of the distance between symbols. One that is further from its place is a stray.
_ROUND = 0.62, 0.88  # the share of its box that a bubble fills
_FEWEST_SYMBOLS = 12
_LEAST_FILLED = 0.7  # the share of a block's places that hold one symbol, and nothing else


def edge_masks(image: Rgb, contrast: float) -> tuple[Mask, Mask]:
    """All edges, and the bold ones. The first close the cells of a faint grid, and the second leave out texture."""
    steps = cv2.morphologyEx(cv2.GaussianBlur(image, (0, 0), 0.8), cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    red, green, blue = cv2.split(steps)
    steepness = cv2.max(cv2.max(red, green), blue)
    least = max(contrast, _ABOVE_GRAIN * float(np.quantile(steepness[::4, ::4], 0.3)))
    return cv2.inRange(steepness, least, 255), cv2.inRange(steepness, min(_BOLD * least, 60), 255)


def long_strokes(edges: Mask) -> Mask:
    """The long straight edges alone, drawn whole. They close a cell that a hand-drawn mark cuts through."""
    small = cv2.blur(edges, (_STROKE_STEP, _STROKE_STEP))[::_STROKE_STEP, ::_STROKE_STEP]
    length = int(_SHORTEST_STROKE * max(small.shape))
    strokes = np.zeros_like(edges)
    found = cv2.HoughLinesP(small // 128, 1, np.pi / 180, length // 2, minLineLength=length, maxLineGap=_STROKE_STEP)
    if found is not None:
        cv2.polylines(strokes, list(found.reshape(-1, 2, 2) * _STROKE_STEP), False, 255, 2 * _STROKE_STEP)
    return strokes


def cell_quads(edges: Mask, smallest: float) -> Points:
    """The four-sided gaps between edges, as (cells, 4, 2). Large, whole ones among many of their size come first."""
    gaps = cv2.morphologyEx(255 - edges, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    quads, fills = _quads(large_contours(gaps, max(smallest - 2 * _EDGE_WIDTH, 3) ** 2, _MOST_SHAPES))
    if not len(quads):
        return quads
    centres = quads.mean(axis=1)
    sides = np.linalg.norm(quads - np.roll(quads, 1, axis=1), axis=2)
    sizes = np.sqrt(sides[:, 0] * sides[:, 1])
    is_near = _distances(centres) < 2.5 * sides.max(axis=1)[:, None]
    neighbours = (is_near & (np.abs(sizes / sizes[:, None] - 1) < _ALIKE / 2)).sum(axis=1)
    for turn in (1, -1):  # Each corner moves out along both of its sides.
        outwards = quads - np.roll(quads, turn, axis=1)
        quads = quads + _EDGE_WIDTH * outwards / np.linalg.norm(outwards, axis=2, keepdims=True)
    return quads[np.argsort(-neighbours * sizes * fills**4, kind="stable")]


def _quads(contours: list[Points]) -> tuple[Points, Floats]:
    """The quads around those contours that are four-sided, and the share of each that its contour fills."""
    quads, fills = [], []
    for contour in contours:
        quad = enclosing_quad(contour)
        sides = np.linalg.norm(quad - np.roll(quad, 1, axis=0), axis=1)
        if area(cv2.convexHull(contour)) >= _FOUR_SIDED * area(quad) and sides.min() > _NARROWEST * sides.max():
            quads.append(quad)
            fills.append(area(contour) / area(quad))
    return np.array(quads).reshape(-1, 4, 2), np.array(fills)


def _distances(points: Points) -> Floats:
    xs, ys = points.astype(np.float32).T
    distances: Floats = np.hypot(xs - xs[:, None], ys - ys[:, None])
    return distances


def frames(image: Rgb, masks: tuple[Mask, Mask]) -> list[Points]:
    """The large four-sided outlines and panels, and the picture's own edge, to which a diagram may be cropped."""
    height, width = masks[0].shape
    found = [UNIT_SQUARE * (width, height) - 0.5]
    gray = cv2.blur(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), (_LINE_SLACK, _LINE_SLACK))
    light = cv2.threshold(gray, 0, 255, cv2.THRESH_OTSU)[1]
    for mask in (*masks, 255 - masks[1], light, 255 - light):
        for quad in _quads(large_contours(mask, _LEAST_FRAME * mask.size, _MOST_FRAMES))[0]:
            if all(np.abs(quad - other).max() > 2 * _LINE_SLACK for other in found):
                found.append(quad)
    return found


def divisions(image: Rgb, frame: Points, contrast: float) -> Iterator[Points]:
    """A frame's meshes: that of equal cells which suits its lines best, and that of its whole lines, as in a table."""
    sides = np.maximum(np.linalg.norm(frame[[1, 3]] - frame[0], axis=1) * _FRAME_SCALE, _FRAME_SIDE).round()
    matrix = homography(frame, _FRAME_MARGIN + UNIT_SQUARE * sides)
    size = (sides + 2 * _FRAME_MARGIN).astype(int).tolist()
    straight = cv2.warpPerspective(image, matrix, size, borderMode=cv2.BORDER_REPLICATE)
    masks = find_lines(straight, _SHORTEST_IN_FRAME, contrast, roughness=0)
    profiles = [(cv2.dilate(mask, np.ones((3, 1), np.uint8)) > 0).mean(axis=1) for mask in masks]
    even = [_even_lines(profile) for profile in profiles]
    whole = [_whole_lines(profile) for profile in profiles]
    is_same = [len(lines) for lines in even] == [len(lines) for lines in whole]
    for ys, xs in (whole,) if is_same else (even, whole):
        if min(len(ys), len(xs)) > 2:
            yield board_frame(frame).to_source((mesh_from_lines(xs, ys) - _FRAME_MARGIN) / sides)


def _even_lines(profile: Floats) -> Floats:
    """The lines that stand out most from the places between them. A thick frame puts the first and last further in."""
    strength = np.sqrt(profile)  # A line that is there in part counts nearly as much as a whole one.
    best = np.empty(0)
    best_score = 0.0
    insets = _FRAME_MARGIN + np.arange(0, 3 * _LINE_SLACK, 3)
    starts, ends = (each.reshape(-1, 1) for each in np.meshgrid(insets, len(profile) - insets))
    for count in range(2, _MOST_IN_FRAME + 1):
        lines = starts + (ends - starts) * np.linspace(0, 1, count + 1)
        on_lines = strength[lines[:, 1:-1].round().astype(int)]
        scores = (on_lines.mean(axis=1) - on_lines.std(axis=1) / 2 - strength.mean()) * np.sqrt(count - 1)
        if scores.max() > best_score:
            best, best_score = lines[scores.argmax()], scores.max()
    return best


def _whole_lines(profile: Floats) -> Floats:
    """The middles of the runs that are nearly all line, with the frame where it has none."""
    is_line = profile >= _WHOLE_LINE
    is_line[[_FRAME_MARGIN, -_FRAME_MARGIN]] = True
    places = np.flatnonzero(is_line)
    runs = np.split(places, np.flatnonzero(np.diff(places) > _LINE_SLACK) + 1)
    return np.array([run.mean() for run in runs])


def symbol_meshes(edges: Mask, smallest: float) -> Iterator[tuple[Points, Points, Floats]]:
    """Each block of evenly spaced symbols: its mesh, their centres, and which places in and around it have one."""
    of_symbols, of_gaps = (cv2.connectedComponentsWithStats(mask)[2] for mask in (edges, 255 - edges))
    fills = of_gaps[:, 4] / np.maximum(of_gaps[:, 2] * of_gaps[:, 3], 1)
    yield from _meshes_of(of_symbols, smallest, min(edges.shape) / 3)
    # Bubbles that touch are one shape, but the gaps inside them are not.
    yield from _meshes_of(of_gaps[(fills > _ROUND[0]) & (fills < _ROUND[1])], smallest, min(edges.shape) / 3)


def _meshes_of(boxes: Ints, smallest: float, largest: float) -> Iterator[tuple[Points, Points, Floats]]:
    """`boxes` are OpenCV's statistics of connected parts."""
    sizes = boxes[:, 2:4].max(axis=1)
    wanted = np.flatnonzero((sizes >= smallest * 0.7) & (sizes < largest))
    wanted = wanted[np.argsort(-sizes[wanted], kind="stable")[:_MOST_SHAPES]]
    if len(wanted) < _FEWEST_SYMBOLS:
        return
    centres = boxes[wanted, :2] + (boxes[wanted, 2:4] - 1) / 2
    sizes = sizes[wanted]
    axes, errors = _local_axes(centres, sizes)
    merits = np.where(errors < _IN_STEP, np.sqrt(np.abs(np.linalg.det(axes))) * (_IN_STEP - errors), 0)
    for _ in range(_MOST_SYMBOL_SEEDS):
        seed = int(merits.argmax())
        if not merits[seed]:
            return
        alike = np.flatnonzero((sizes > sizes[seed] / 2) & (sizes < sizes[seed] * 2))
        quads = centres[alike, None] + 0.95 * (UNIT_SQUARE - 0.5) @ axes[seed]
        lattice = lattice_around(quads, int(np.searchsorted(alike, seed)))
        merits[seed] = 0
        merits[(centres[:, None] == lattice.centres).all(axis=2).any(axis=1)] = 0
        if block := _filled_block(lattice.matrix, lattice.counts, centres[alike]):
            yield block


def _local_axes(centres: Points, sizes: Floats) -> tuple[Floats, Floats]:
    """Each symbol's steps to its neighbours across and down, and how far the other neighbours are out of step."""
    distances = _distances(centres)
    distances[np.abs(np.log(sizes / sizes[:, None])) > np.log(2)] = np.inf
    nearest = np.argsort(distances, axis=1)[:, 1 : min(len(centres), 17)]
    steps = centres[nearest] - centres[:, None]
    lengths = np.maximum(np.linalg.norm(steps, axis=2), 1)
    each = np.arange(len(centres))
    first = steps[:, 0]
    cosines = np.abs((steps * first[:, None]).sum(axis=2)) / lengths / lengths[:, :1]
    second = steps[each, (cosines < 0.45).argmax(axis=1)]
    is_level = (np.abs(first[:, 0]) > np.abs(first[:, 1]))[:, None]
    across, down = np.where(is_level, first, second), np.where(is_level, second, first)
    axes = np.stack([across * np.sign(across[:, :1]), down * np.sign(down[:, 1:])], axis=1)
    around = (mesh_from_lines(np.arange(-1, 2), np.arange(-1, 2)).reshape(-1, 2))[[0, 1, 2, 3, 5, 6, 7, 8]]
    in_steps = steps @ np.linalg.pinv(axes)
    errors = np.linalg.norm(in_steps[:, :, None] - around, axis=3).min(axis=1).mean(axis=1)
    return axes, errors


def _filled_block(matrix: Floats, counts: tuple[int, int], centres: Points) -> tuple[Points, Points, Floats] | None:
    """The largest block of a lattice whose places each hold one symbol. Text beside it is out of step."""
    columns, rows = counts
    places = transform(np.linalg.pinv(matrix), centres) + 1  # with a margin of one cell
    in_step = np.abs(places % 1 - 0.5).max(axis=1) < _IN_STEP
    bins = np.arange(rows + 3), np.arange(columns + 3)
    held, strays = (np.histogramdd(places[which, ::-1], bins)[0] for which in (in_step, ~in_step))
    filled = (held > 0) & (strays == 0)
    down, across = best_unbroken_block(np.where(filled[1:-1, 1:-1], 1, -1)).rectangle
    around = filled[down.start : down.stop + 2, across.start : across.stop + 2]
    block = around[1:-1, 1:-1]
    if min(block.shape) < 3 or block.sum() < max(_FEWEST_SYMBOLS, _LEAST_FILLED * block.size):
        return None
    lines = mesh_from_lines(np.arange(across.start, across.stop + 1), np.arange(down.start, down.stop + 1))
    return transform(matrix, lines), centres[in_step], around.astype(float)
