"""The projections stage: the board's size and box shape."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Mask
from pipeline.core.geometry import centre
from pipeline.core.parameters import choice, slider
from pipeline.core.sentences import count_of
from pipeline.core.stage import Guess, Outcome, Stage
from pipeline.core.views import ImageView, Profile, ProjectionView, View
from pipeline.games.sudoku.rules.units import BOXES, SIZES, Box, box_name, boxes_of
from pipeline.games.sudoku.stages.lines import Lines, profile
from pipeline.games.sudoku.stages.warp import END, START, Warp
from pipeline.vision.grid_lines import fit_combs

_PEAK_REACH = 0.25  # How far from its even place a peak may lie, in cells.
_WORTH_A_TRY = 0.2  # The least comb score of a size that is tried as well.
_HEAVIER = 0.08  # Box lines differ from the others by at least this share of the usual weight.


@dataclass(frozen=True)
class ProjectionsParams:
    threshold: float = slider(0.35, 0.05, 1.0, help="The share of a row or column that must be ink to be a line.")
    size: int | None = choice(None, SIZES, help="Cells in a row. Lines that are missing are assumed.")
    box: str | None = choice(None, tuple(BOXES), help="A box's rows and columns. It sets the size too.")


@dataclass(frozen=True, eq=False)
class Layout:
    binary: Mask
    rows: Profile
    columns: Profile
    threshold: float
    box: Box
    boxed: bool  # whether the lines themselves show those boxes


def projections(lines: Lines, warp: Warp, params: ProjectionsParams) -> Outcome[Layout]:
    """Binarize with Otsu's threshold and sum each row and column: the peaks are the grid's lines."""
    both = np.vstack([lines.horizontal.repaired, lines.vertical.repaired])
    level, upright = np.vsplit(cv2.threshold(both, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1], 2)
    rows, columns = profile(level), profile(upright)
    box = BOXES[params.box] if params.box else None
    told = box[0] * box[1] if box else params.size
    counted = [len(lines.courses[0]) - 1] if lines.courses else SIZES
    across, down = (np.where(values >= params.threshold, values, 0) for values in (columns, rows))
    comb, *others = fit_combs(across, down, [told] if told else counted, START, END)
    (ys, seen_ys), (xs, seen_xs) = _peaks(rows, comb.ys, params.threshold), _peaks(columns, comb.xs, params.threshold)

    weights = _weights(lines.horizontal.weight, ys), _weights(lines.vertical.weight, xs)
    shapes = sorted(boxes_of(comb.size), key=lambda shape: -sum(map(_likeness, weights, shape)))
    box = box or shapes[0]
    boxed = all(_stands_out(*pair) for pair in zip(weights, box, strict=True))
    complete = bool(told) or bool(seen_ys.all() and seen_xs.all())
    if not complete:
        ys, xs = ys[seen_ys], xs[seen_xs]
    layout = Layout(np.maximum(level, upright.T), Profile(rows, ys), Profile(columns, xs), params.threshold, box, boxed)

    here = centre(warp.frame.to_source(np.array([[START, START], [END, END]])))
    guesses = [Guess({"projections.size": o.size}, 3.2 - o.score, here) for o in others[:2] if o.score > _WORTH_A_TRY]
    if not complete:
        if boxed and len(xs) + len(ys) >= 2 * comb.size:  # A line or two are lost where a page curls into its spine.
            guesses.append(Guess({"projections.size": comb.size}, 1.5, here))
        count, way = min((len(xs), "vertical"), (len(ys), "horizontal"))
        failure = (
            f"Found {count_of(count, f'{way} line')}; {comb.size}x{comb.size} needs {comb.size + 1}. "
            "Lower the projections' threshold, or set the size."
        )
        return Outcome(layout, guesses=guesses, failure=failure)
    guesses += [Guess({"projections.box": box_name(s)}, 1.5 if boxed else 0.3, here) for s in shapes[1:3]]
    return Outcome(layout, {"size": comb.size, "box": box_name(box)}, guesses)


def _peaks(values: Floats, even: Floats, threshold: float) -> tuple[Floats, Floats]:
    """The middle of the peak near each even place, and whether there is one."""
    reach = max(1, round(_PEAK_REACH * (END - START) / (len(even) - 1)))
    near = np.clip(even.round().astype(int)[:, None] + np.arange(-reach, reach + 1), 0, len(values) - 1)
    heights = values[near]
    seen = heights.max(axis=1) >= threshold
    top = heights >= 0.8 * heights.max(axis=1, keepdims=True)
    return np.where(seen, (near * top).sum(axis=1) / top.sum(axis=1), even), seen


def _weights(weight: Gray, places: Floats) -> Floats:
    """How heavy each inner line is. The median along it ignores the symbols beside it."""
    reach = max(2, round(0.18 * (END - START) / (len(places) - 1)))
    bands = weight[places[1:-1].round().astype(int)[:, None] + np.arange(-reach, reach + 1), START:END:4]
    medians: Floats = np.median(bands.sum(axis=1), axis=1)
    return medians


def _on_boxes(weights: Floats, period: int) -> Floats:
    return np.asarray(np.arange(1, len(weights) + 1) % period == 0)


def _likeness(weights: Floats, period: int) -> float:
    """How well the weights match heavy lines at this period, from -1 to 1."""
    pattern = _on_boxes(weights, period)
    spread = (weights.std() + 0.02 * weights.mean() + 1e-6) * pattern.std()
    return float(((weights - weights.mean()) * pattern).mean() / spread)


def _stands_out(weights: Floats, period: int) -> bool:
    pattern = _on_boxes(weights, period)
    gap = weights[pattern].mean() - weights[~pattern].mean()
    return bool(gap > _HEAVIER * weights.mean() + 1) and _likeness(weights, period) > 0.6


def _views(layout: Layout, _lines: Lines, warp: Warp) -> list[View]:
    picture = ImageView("Binarized", layout.binary, warp.frame)
    return [
        ProjectionView("Projections", picture, layout.rows, layout.columns, layout.threshold, "projections.threshold")
    ]


PROJECTIONS = Stage("projections", ("lines", "warp"), projections, _views, ProjectionsParams)
