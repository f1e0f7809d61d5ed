"""The projections stage: the board's size and box shape."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Points
from pipeline.core.parameters import choice, slider
from pipeline.core.search import CLEAR_GRID, OWN_GRID
from pipeline.core.stage import Guess, Outcome, Stage
from pipeline.core.views import Deferred, ImageView, LazyViews, Profile, ProjectionView, Shape, Tone
from pipeline.games.sudoku.rules.units import BOXES, GRID_SIZES, Box, box_name, boxes_of, size_of
from pipeline.games.sudoku.stages.box_lines import LineWeights, between_boxes
from pipeline.grid.lines import Lines
from pipeline.grid.projections import Layout, Projected, counting_view
from pipeline.grid.warp import END, SIDE, SPAN, START, Warp

_BAR_REACH = 2  # pixels to either side of a line, in the plot of its weight

_BAND = 0.18  # How far to either side of a line its ink is summed, in cells,
_NARROWEST_BAND = 2  # and at least in pixels.
_SAMPLE_STEP = 4  # pixels along a line; more samples would not move the median
_MOST_OF_A_LINE = 0.6  # With less of it in the picture, its median is not its own.
_NEARLY_AS_GOOD = 0.7  # Another size is offered if it has this share of the best one's score.
_MOST_BOXES = 5  # A grid with no more rows may be only the heavy lines of a larger one,
_WORTH_A_TRY = 0.2  # so this score is then enough.
_MOST_LINES_LOST = 2  # A line or two are lost where a page curls into its spine.
_EVEN_WEIGHTS = 1.3  # The lines of a part of a Sudoku differ in weight by more than this factor.


def box_view(warp: Warp, ys: Floats, xs: Floats, weights: LineWeights, box: Box, title: str) -> ProjectionView:
    """`ys` and `xs` are those of the inner lines."""
    box_rows, box_columns = box
    box_ys = ys[between_boxes(len(ys), box_rows)]
    box_xs = xs[between_boxes(len(xs), box_columns)]
    tone: Tone = "chosen" if weights.show(box) else "added"
    box_lines = Shape(np.vstack([_level_lines(box_ys), _level_lines(box_xs)[..., ::-1]]), tone)
    horizontal = np.nan_to_num(weights.horizontal)
    vertical = np.nan_to_num(weights.vertical)
    heaviest = max(horizontal.max(), vertical.max(), 1)
    return ProjectionView(
        title,
        ImageView(title, warp.gray, warp.frame, (box_lines,)),
        rows=Profile(_bars(ys, horizontal / heaviest), box_ys),
        columns=Profile(_bars(xs, vertical / heaviest), box_xs),
        measure="weight",
        summary=_describe_boxes(weights, box),
        legend="Bars: the weight of each inner line in view. Dots and lines: between the boxes; dotted if assumed.",
    )


def _describe_boxes(weights: LineWeights, box: Box) -> str:
    shapes = sorted(boxes_of(box[0] * box[1]), key=weights.match, reverse=True)
    matches = ", ".join(f"{box_name(shape)} {weights.match(shape):z.2f}" for shape in shapes)
    verdict = "stand out" if weights.show(box) else "do not stand out"
    return f"The lines between boxes of {box_name(box)} {verdict}. Match with the weights, out of 2: {matches}."


def _level_lines(ys: Floats) -> Points:
    return np.array([[(START, y), (END, y)] for y in ys]).reshape(-1, 2, 2)


def _bars(places: Floats, heights: Floats) -> Floats:
    profile = np.zeros(SIDE)
    for place, height in zip(places.round().astype(int), heights, strict=True):
        profile[place - _BAR_REACH : place + _BAR_REACH + 1] = height
    return profile


@dataclass(frozen=True)
class ProjectionsParams:
    threshold: float = slider(0.35, 0.05, 1.0, help="The share of a row or column that must be ink to be a line.")
    size: int | None = choice(None, GRID_SIZES, help="Cells in a row. Lines that are missing are assumed.")
    box: str | None = choice(None, tuple(BOXES), help="A box's rows and columns. It sets the size too.")


@dataclass(frozen=True, eq=False)
class BoxLayout(Layout):
    """Also how its cells make boxes."""

    box: Box | None  # None for a size that only a jigsaw has
    boxed: bool  # whether the lines themselves show those boxes
    weights: LineWeights


def projections(lines: Lines, warp: Warp, params: ProjectionsParams) -> Outcome[BoxLayout]:
    """Binarize with Otsu's threshold and sum each row and column: the peaks are the grid's lines."""
    projected = Projected.of(lines, params.threshold)
    set_size = size_of(BOXES[params.box]) if params.box else params.size or warp.size
    known_size = set_size or (lines.curves.shape[0] if lines.curves else None)
    fits = projected.fits([known_size]) if known_size else projected.fits()
    even = fits.best([known_size] if known_size else GRID_SIZES)
    plain = Layout.of(projected, even, shape_is_set=bool(known_size))
    size, columns = even.shape
    weights = LineWeights(
        horizontal=_weigh_lines(lines.horizontal.weight, warp.known, plain.ys),
        vertical=_weigh_lines(lines.vertical.weight, warp.known.T, plain.xs),
    )
    boxes = sorted(boxes_of(size), key=weights.match, reverse=True) if size == columns else []
    box = BOXES[params.box] if params.box else next(iter(boxes), None)
    layout = BoxLayout(**vars(plain), box=box, boxed=box is not None and weights.show(box), weights=weights)
    has_even_lines = all(way.max() <= _EVEN_WEIGHTS * np.median(way) for way in (weights.horizontal, weights.vertical))
    signs = [CLEAR_GRID] if (layout.boxed or has_even_lines) and projected.is_clear(even.shape) else []
    signs += [OWN_GRID] if layout.boxed else []
    if size != columns:
        return Outcome(layout, failure=f"The {size}x{columns} grid is no Sudoku, since it is not square.", signs=signs)

    guesses = []
    if layout.lines_lost:
        are_few = layout.boxed and layout.lines_lost <= _MOST_LINES_LOST
        guesses.append(Guess("lost lines" if are_few else "faint lines", {"projections.size": size}))
    least_score = _WORTH_A_TRY if size <= _MOST_BOXES else _NEARLY_AS_GOOD * even.score
    if not known_size and fits.of(other := fits.squares(GRID_SIZES)[1], other).score > least_score:
        guesses.append(Guess("size", {"projections.size": other}))
    if layout.lines_lost:
        return Outcome(layout, guesses=guesses, failure=layout.failure)
    if box is None:
        return Outcome(layout, {"size": size}, guesses, signs=signs)
    return Outcome(layout, {"size": size, "box": box_name(box)}, guesses, signs=signs)


def _weigh_lines(weight: Gray, known: Bools, ys: Floats) -> Floats:
    """How heavy each inner horizontal line is. The median along it ignores the symbols beside it."""
    reach = max(_NARROWEST_BAND, round(_BAND * SPAN / (len(ys) - 1)))
    rows = ys[1:-1].round().astype(int)[:, None] + np.arange(-reach, reach + 1)
    bands = weight[rows, START:END:_SAMPLE_STEP]  # line, row, sample
    in_picture = known[rows[:, reach], START:END].mean(axis=1) > _MOST_OF_A_LINE
    return np.where(in_picture, np.median(bands.sum(axis=1), axis=1), np.nan)


def _views(layout: BoxLayout, lines: Lines, warp: Warp) -> LazyViews:
    counting = counting_view(layout, lines, warp)
    ys = layout.rows.peaks[1:-1]
    xs = layout.columns.peaks[1:-1]
    all_lines_found = len(ys) == len(xs) == len(layout.weights.horizontal)
    if not (layout.box and all_lines_found):
        return LazyViews([counting])
    return LazyViews([counting, Deferred("Box lines", partial(box_view, warp, ys, xs, layout.weights, layout.box))])


PROJECTIONS = Stage("projections", ("lines", "warp"), projections, _views, ProjectionsParams)
