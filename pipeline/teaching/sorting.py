"""Before anything is taught: proposing a picture's grid, and sorting their cells into groups for a person to name."""

from collections.abc import Sequence

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Ints, Points, Rgb
from pipeline.core.geometry import as_quad, board_frame
from pipeline.files.examples import MOST_LINES
from pipeline.grid.finding import GridParams, find_grid
from pipeline.grid.mesh import Grid
from pipeline.teaching.template import Lesson, along_the_boxes
from pipeline.vision.crops import SIDE
from pipeline.vision.resemblance import evenly_exposed
from pipeline.vision.sampling import rectify
from pipeline.vision.source import source

_SIDE = 800  # pixels, of the square in which cells are counted
_FINER = 16  # steps of a period in each pixel
_SLACK = np.linspace(-0.25, 0.25, 21)  # periods by which a person's dots may be off
_SOFTNESS = 2  # pixels
_FULL_CONTRAST = 20  # levels. More counts no more, so that marks do not outweigh faint boxes.
_NEARLY_BEST = 0.65
_FAINTEST_MARK = 0.04  # of black, on average
_ROUNDS = 8
_UNMARKED = 0.3  # of the boxes, at least


def propose_grid(image: Rgb, crossings: bool) -> Grid | None:
    return find_grid(source(image), GridParams(crossings="yes" if crossings else "no")).output.grid


def count_cells(image: Rgb, dots: Points, in_middles: bool) -> tuple[int, int] | None:
    """The rows and columns between a grid's corners, or the middles of its corner cells, if they can be told."""
    picture = source(image)
    if not in_middles:
        grid = find_grid(picture, GridParams(corners=as_quad(dots))).output.grid
        return grid.shape if grid else None
    frame = board_frame(dots).after(np.diag([1 / _SIDE, 1 / _SIDE, 1]))
    gray = cv2.cvtColor(rectify(picture.levels, frame, _SIDE), cv2.COLOR_RGB2GRAY).astype(np.float32)
    detail = np.tanh((gray - cv2.blur(gray, (_SIDE // 8,) * 2)) / _FULL_CONTRAST)
    return _periods_down(detail) + 1, _periods_down(detail.T) + 1


def _periods_down(image: Floats) -> int:
    """The most at which both it and its edges repeat. Crosses mislead the one, and letters in rings the other."""
    counts = np.arange(2, MOST_LINES)
    edges = np.gradient(cv2.GaussianBlur(image, (0, 0), _SOFTNESS), axis=0)
    leads = np.pad(np.minimum(_repeats(image - image.mean(axis=0), counts), _repeats(edges, counts)), 1)
    is_peak = (leads[1:-1] >= np.maximum(leads[:-2], leads[2:])) & (leads[1:-1] > _NEARLY_BEST * leads.max())
    return int(counts[is_peak].max(initial=1))


def _repeats(image: Floats, counts: Ints) -> Floats:
    """For each count of periods, how much more it is like itself one period on than half a period on. The most is 1."""
    power = (np.abs(np.fft.rfft(image, 2 * len(image), axis=0)) ** 2).sum(axis=1)
    steps = _FINER * len(image)
    likeness = np.fft.irfft(power, 2 * steps)[:steps] / np.arange(steps, 0, -1)
    whole = likeness[(steps / (counts[:, None] + _SLACK)).astype(int)].max(axis=1)
    leads: Floats = whole - likeness[steps // (2 * counts)].clip(0)
    return leads / (np.abs(leads.max()) or 1)


def crops_of(image: Rgb, grids: Sequence[Grid], are_boxes: bool) -> list[Rgb]:
    """Each grid's, as (rows, columns, height, width, 3)."""
    lesson = Lesson.of(image, grids)
    if are_boxes:
        lesson = Lesson(lesson.image, tuple(along_the_boxes(lesson.image, grid) for grid in lesson.grids))
    return [evenly_exposed(lesson.crops(number)) for number in range(len(grids))]


def guess_marks(crops: Sequence[Rgb]) -> tuple[Bools, Floats]:
    """For all the grids' cells in turn: whether each seems marked, and how clearly it is one or the other."""
    darkness = [_darkness(each).ravel() for each in crops]
    strengths = np.concatenate([each - np.quantile(each, _UNMARKED) for each in darkness])
    limit = strengths.max() / 2
    for _ in range(_ROUNDS):  # Ridler and Calvard's threshold
        above = strengths > limit
        limit = (strengths[above].mean() + strengths[~above].mean()) / 2 if 0 < above.mean() < 1 else limit
    limit = max(limit, _FAINTEST_MARK)
    return strengths > limit, np.abs(strengths - limit)


def _darkness(crops: Rgb) -> Floats:
    """Of each box's middle. There is no blank page yet, and a grid that was placed by hand is a little off."""
    gray = crops.mean(axis=-1)
    lit = gray / np.quantile(gray, 0.9, axis=(2, 3), keepdims=True).clip(1)
    bell = np.sin(np.pi * (np.arange(SIDE) + 0.5) / SIDE) ** 2
    darkness: Floats = (1 - lit.clip(0, 1)) @ bell @ bell / bell.sum() ** 2
    return darkness
