"""What the projections stage shows: the lines that were counted, and the evidence for the box shape."""

import numpy as np

from pipeline.core.arrays import Floats, Points
from pipeline.core.sentences import count_of
from pipeline.core.views import ImageView, Profile, ProjectionView, Shape
from pipeline.games.sudoku.rules.units import Box, box_name, boxes_of
from pipeline.games.sudoku.stages.box_lines import LineWeights, between_boxes
from pipeline.games.sudoku.stages.warp import END, SIDE, START, Warp

_BAR_REACH = 2  # pixels to either side of a line, in the plot of its weight


def counting_view(picture: ImageView, rows: Profile, columns: Profile, threshold: float) -> ProjectionView:
    counted = rows.count_runs(threshold), columns.count_runs(threshold)
    used = len(rows.peaks), len(columns.peaks)
    summary = f"Over the threshold: {count_of(counted[0], 'horizontal line')} and {counted[1]} vertical."
    if used != counted:
        summary += f" In an even grid: {used[0]} and {used[1]}."
    legend = "Dots: the grid's lines. At the foot of each plot: its profile, binarized. Drag either threshold."
    return ProjectionView(
        "Projections",
        picture,
        rows,
        columns,
        measure="share of ink",
        summary=summary,
        legend=legend,
        threshold=threshold,
        setting="projections.threshold",
    )


def box_view(warp: Warp, ys: Floats, xs: Floats, weights: LineWeights, box: Box, title: str) -> ProjectionView:
    """`ys` and `xs` are those of the inner lines."""
    box_rows, box_columns = box
    box_ys = ys[between_boxes(len(ys), box_rows)]
    box_xs = xs[between_boxes(len(xs), box_columns)]
    box_lines = Shape(np.vstack([_level_lines(box_ys), _level_lines(box_xs)[..., ::-1]]))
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
        legend="Bars: each inner line's weight, as a share of the heaviest. Dots and solid lines: between the boxes.",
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
