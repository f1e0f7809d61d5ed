"""The cells stage: each cell's outline, and its crop cleaned for the classifier."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Image, Points, Rgb
from pipeline.core.geometry import mesh_cells, mesh_from_lines
from pipeline.core.parameters import slider
from pipeline.core.stage import Stage
from pipeline.core.views import GalleryView, ImageView, Shape, View
from pipeline.games.sudoku.stages.lines import Lines
from pipeline.games.sudoku.stages.projections import Layout
from pipeline.games.sudoku.stages.warp import Warp
from pipeline.vision.crops import MARGIN, Cleaned, clean, cut
from pipeline.vision.grid_lines import crossings_of, follow_lines, refine_mesh, tether_border
from pipeline.vision.source import Source

_ASTRAY = 0.1  # cells


@dataclass(frozen=True)
class CellsParams:
    reach: float = slider(0.4, 0.0, 0.5, unit="cells", help="How far a printed line is followed from straight.")
    margin: float = slider(MARGIN, -0.1, 0.3, unit="cells", help="How much is cut from each edge of a cell.")
    median: int = slider(1, 1, 7, odd=True, unit="px", help="Removes specks from the crops, which are 32 px wide.")
    smoothing: float = slider(0.0, 0.0, 2.0, unit="px", help="Blurs the crops, which hides heavy grain.")
    evenness: float = slider(0.5, 0.0, 1.0, help="How much faint cells are strengthened. More shows faint pencil.")
    least_ink: float = slider(0.1, 0.0, 1.0, help="A cell with less contrast than this share of a symbol's is empty.")


@dataclass(frozen=True, eq=False)
class Cells:
    mesh: Points  # in the source
    crops: Rgb
    cleaned: Cleaned
    inked: Floats
    hidden: Floats  # whether so much of the cell lies outside the picture that a symbol could too
    strained: bool = False  # A line strays as far as it can be followed, so it may have been lost.

    @property
    def size(self) -> int:
        return len(self.mesh) - 1

    def as_grid(self, patches: Image) -> Image:
        return patches.reshape(self.size, self.size, *patches.shape[1:])


def cells(layout: Layout, lines: Lines, warp: Warp, source: Source, params: CellsParams) -> Cells:
    """Follow the printed lines around each cell, cut it out, even its contrast and measure its ink."""
    flat = follow_lines(
        lines.horizontal.evidence, lines.vertical.evidence, layout.columns.peaks, layout.rows.peaks, params.reach
    )
    if lines.courses and len(lines.courses[0]) == len(flat) and params.reach:
        # Where a page is so crumpled that a line is lost, the finder's drawing shows where it went.
        drawn = crossings_of(*lines.courses)
        flat = np.where(np.abs(drawn - flat) > _ASTRAY * np.ptp(flat) / len(flat), drawn, flat)
    stray = (
        np.abs(flat - mesh_from_lines(layout.columns.peaks, layout.rows.peaks)).max() * (len(flat) - 1) / np.ptp(flat)
    )
    if stray > _ASTRAY:
        for _ in range(2):
            flat = refine_mesh(flat, lines.horizontal.strokes, lines.vertical.strokes, params.reach / 2)
        flat = tether_border(flat)
    strained = not lines.courses and stray > 0.8 * params.reach
    return replace(cut_cells(source, warp.frame.to_source(flat), params), strained=bool(strained))


def cut_cells(source: Source, mesh: Points, params: CellsParams) -> Cells:
    crops = cut(source.levels, mesh, params.margin)
    if params.median > 1 or params.smoothing:
        strip = cv2.medianBlur(crops.reshape(-1, *crops.shape[2:]), params.median)
        crops = cv2.GaussianBlur(strip, (0, 0), max(params.smoothing, 0.01)).reshape(crops.shape)
    cleaned = clean(crops, params.evenness)
    hidden = ~source.covers(mesh_cells(mesh).mean(axis=2)).ravel()
    return Cells(mesh, crops, cleaned, cleaned.ink >= params.least_ink, hidden)


def _views(output: Cells, _layout: Layout, _lines: Lines, warp: Warp, _source: Source) -> list[View]:
    flat = warp.frame.from_source(output.mesh)
    captions = tuple(f"{ink:.2f}" if kept else "" for ink, kept in zip(output.cleaned.ink, output.inked, strict=True))
    return [
        ImageView("Outlines", warp.gray, warp.frame, (Shape(np.vstack([flat, flat.swapaxes(0, 1)])),)),
        GalleryView("Crops", output.as_grid(output.crops), ("",) * len(captions)),
        GalleryView("Cleaned", output.as_grid(output.cleaned.patches), captions, "Under each crop: its ink."),
    ]


CELLS = Stage("cells", ("projections", "lines", "warp", "source"), cells, _views, CellsParams)
