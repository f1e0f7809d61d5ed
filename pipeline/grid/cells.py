"""The cells stage: each cell's outline, and its crop cleaned for the classifier."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Gray, Image, Points, Rgb
from pipeline.core.geometry import cell_side, mesh_from_lines
from pipeline.core.parameters import slider
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import GalleryView, ImageView, Quantity, Shape, View
from pipeline.grid.diagonals import has_diagonal_lines, without_diagonal_lines
from pipeline.grid.enhance import Enhanced
from pipeline.grid.lines import Lines
from pipeline.grid.mesh import Grid, follow_lines, refine_mesh, tether_border
from pipeline.grid.projections import Layout
from pipeline.grid.visibility import side_views
from pipeline.grid.warp import Warp
from pipeline.vision.crops import MARGIN, Cleaned, clean, cut
from pipeline.vision.restoring import are_striped, seem_streaked
from pipeline.vision.source import Source

_ACROSS_A_LINE = np.ones((5, 1), np.uint8)
_FAINTEST_LINE = 64  # of 255
_ASTRAY = 0.1  # cells. A node that is off by less than this spoils no crop.
_REFINEMENTS = 2  # of a mesh that bends; each looks half as far as the first search did
_NEARLY_OUT_OF_REACH = 0.8  # A line that strays by this share of the reach may in truth stray further.
_SMALLEST_STREAKED = 16  # pixels. A smaller cell is enlarged so much that its symbol always looks soft.
_BOLD = 0.6  # A cell with this much ink holds a symbol.
_NARROW = 0.8  # An outer cell under this share of the next one in is cut off,
_AT_THE_EDGE = 0.15  # if the picture ends within this many cells of it.
_USUAL_INK = 0, 1.5  # The boldest symbols have more than the usual one's 1.
_LEAST_SIGMA = 0.01  # OpenCV refuses a blur of 0, and this one changes nothing.

_CLEANED = ("Cleaned",)  # the titles of views
_CROPS = ("Cleaned", "Crops")


@dataclass(frozen=True)
class CropParams:
    margin: float = slider(
        MARGIN, -0.1, 0.3, unit="cells", help="How much is cut from each edge of a cell.", seen_in=_CROPS
    )
    median: int = slider(
        1, 1, 7, odd=True, unit="px", help="Removes specks from the crops, which are 32 px wide.", seen_in=_CROPS
    )
    smoothing: float = slider(
        0.0, 0.0, 2.0, unit="px", help="Blurs the crops, which hides heavy grain.", seen_in=_CROPS
    )
    evenness: float = slider(
        0.5, 0.0, 1.0, help="How much faint cells are strengthened. More shows faint pencil.", seen_in=_CLEANED
    )
    least_ink: float = slider(
        0.1, 0.0, 1.0, help="A cell with less contrast than this share of a symbol's is empty.", seen_in=_CLEANED
    )


@dataclass(frozen=True)
class CellsParams(CropParams):
    reach: float = slider(
        0.4, 0.0, 0.5, unit="cells", help="How far a printed line is followed from straight.", seen_in=("Outlines",)
    )


@dataclass(frozen=True, eq=False)
class Cells:
    """A board cut into its cells. Beside the grid, each array has one entry for each cell, row by row."""

    grid: Grid
    crops: Rgb
    cleaned: Cleaned
    inked: Bools  # whether it has enough ink to be shown to the classifier
    in_picture: Bools  # whether its middle is
    line_may_be_lost: bool = False  # A line strays about as far as it can be followed.
    shaken: bool = False  # Its symbols are streaked, so that one can pass for another.
    diagonal_lines: bool = False  # A line is printed along each diagonal.
    margin: float = MARGIN  # that was cut from each edge of a cell
    source: Source | None = None  # from which they were cut, for a reader that needs a closer look

    @property
    def mesh(self) -> Points:
        return self.grid.mesh

    @property
    def size(self) -> int:
        """Its rows, which on a square board are also its columns."""
        return self.grid.shape[0]

    @property
    def colour_crops(self) -> Rgb:
        """As (rows, columns, height, width, 3)."""
        return self.as_grid(self.crops)

    def as_grid(self, per_cell: Image) -> Image:
        """An array with an entry for each cell, with rows and columns as its first axes."""
        return per_cell.reshape(*self.grid.shape, *per_cell.shape[1:])


def cells(layout: Layout, lines: Lines, warp: Warp, source: Enhanced, params: CellsParams) -> Outcome[Cells]:
    """Follow the printed lines around each cell, cut it out, even its contrast and measure its ink."""
    xs = layout.columns.peaks
    ys = layout.rows.peaks
    mesh = follow_lines(lines.horizontal.evidence, lines.vertical.evidence, xs, ys, params.reach)
    pitches = np.array([np.ptp(xs) / (len(xs) - 1), np.ptp(ys) / (len(ys) - 1)])
    if lines.curves and lines.curves.shape == layout.shape and params.reach:
        drawn = lines.curves.crossings()  # Where a page is so crumpled that a line is lost, they show where it went.
        mesh = np.where(np.abs(drawn - mesh) > _ASTRAY * pitches, drawn, mesh)

    furthest_stray = (np.abs(mesh - mesh_from_lines(xs, ys)) / pitches).max()  # in cells
    if furthest_stray > _ASTRAY:
        for _ in range(_REFINEMENTS):
            mesh = refine_mesh(mesh, lines.horizontal.strokes, lines.vertical.strokes, params.reach / 2)
        mesh = tether_border(mesh)

    grid = Grid(_with_cut_rows_whole(warp.frame.to_source(mesh), source), warp.outlines.by_hand)
    output = cut_cells(source, grid, params)
    line_may_be_lost = lines.curves is None and bool(furthest_stray > _NEARLY_OUT_OF_REACH * params.reach)
    signs = {"shaken": is_shaken(output, source), "stray_line": line_may_be_lost}
    output = replace(output, shaken=signs["shaken"], line_may_be_lost=line_may_be_lost)
    return Outcome(output, signs=[sign for sign, shows in signs.items() if shows])


def is_shaken(cut_out: Cells, source: Enhanced) -> bool:
    """A quick look at the symbols comes first, since measuring the picture's streak takes time."""
    if cell_side(cut_out.mesh) < _SMALLEST_STREAKED:
        return False
    patches = cut_out.cleaned.patches
    return seem_streaked(patches[cut_out.cleaned.ink > _BOLD]) and not are_striped(patches) and source.is_shaken()


def _with_cut_rows_whole(mesh: Points, source: Source) -> Points:
    """Where the picture's edge stands in for the border, the outer cells are too narrow. Give them their full depth."""
    mesh = mesh.copy()
    for lines in side_views(mesh):
        outer = lines[0] - lines[1]
        inner = lines[1] - lines[2]
        is_narrow = np.linalg.norm(outer, axis=1) < _NARROW * np.linalg.norm(inner, axis=1)
        is_cut = is_narrow & ~source.covers(lines[0] + _AT_THE_EDGE * inner)
        lines[0, is_cut] = (lines[1] + inner)[is_cut]
    return mesh


def cut_cells(source: Source, grid: Grid, params: CropParams) -> Cells:
    crops = cut(source.levels, grid.mesh, params.margin)
    if params.median > 1 or params.smoothing:
        crops = _denoised(crops, params)
    cleaned = clean(crops, params.evenness)
    rows, columns = grid.shape
    diagonal_lines = rows == columns and has_diagonal_lines(crops, rows)
    if diagonal_lines:
        cleaned = clean(without_diagonal_lines(crops, cleaned, rows), params.evenness)
    in_picture = source.covers(grid.outlines.mean(axis=2)).ravel()
    inked = cleaned.ink >= params.least_ink
    return Cells(
        grid, crops, cleaned, inked, in_picture, diagonal_lines=diagonal_lines, margin=params.margin, source=source
    )


def _denoised(crops: Rgb, params: CropParams) -> Rgb:
    strip = crops.reshape(-1, *crops.shape[2:])  # one under the other, so that one call filters them all
    strip = cv2.medianBlur(strip, params.median)
    strip = cv2.GaussianBlur(strip, (0, 0), max(params.smoothing, _LEAST_SIGMA))
    return strip.reshape(crops.shape)


def _views(output: Cells, _layout: Layout, lines: Lines, warp: Warp, _source: Source) -> list[View]:
    mesh = warp.frame.from_source(output.mesh)
    level, level_seen = _sides(mesh, lines.horizontal.evidence)
    upright, upright_seen = _sides(mesh.swapaxes(0, 1)[..., ::-1], lines.vertical.evidence)
    sides = np.vstack([level, upright[..., ::-1]])
    seen = np.concatenate([level_seen, upright_seen])
    shapes = Shape(sides[seen]), Shape(sides[~seen], "added")
    legend = "Solid: it follows a line that was found. Dotted: no line shows there, so its place is assumed."
    return [ImageView("Outlines", warp.gray, warp.frame, shapes, legend=legend), *crop_views(output)]


def _sides(mesh: Points, evidence: Gray) -> tuple[Points, Bools]:
    """The ends of the cells' level sides, and whether the evidence has a line at the middle of each."""
    ends = np.stack([mesh[:, :-1], mesh[:, 1:]], axis=2).reshape(-1, 2, 2)
    xs, ys = ends.mean(axis=1).round().astype(int).clip(0, len(evidence) - 1).T
    return ends, cv2.dilate(evidence, _ACROSS_A_LINE)[ys, xs] > _FAINTEST_LINE


def crop_views(output: Cells, *_inputs: object) -> list[View]:
    captions = tuple(f"{ink:.2f}" if inked else "" for ink, inked in zip(output.cleaned.ink, output.inked, strict=True))
    ink = Quantity("ink", lambda: output.as_grid(output.cleaned.ink), _USUAL_INK, setting="cells.least_ink")
    patches = output.as_grid(output.cleaned.patches)
    return [
        GalleryView("Crops", output.as_grid(output.crops), ("",) * len(captions), quantities=(ink,)),
        GalleryView(
            "Cleaned", patches, captions, "Under each crop that has enough to be read: its ink.", quantities=(ink,)
        ),
    ]


CELLS = Stage("cells", ("projections", "lines", "warp", "enhance"), cells, _views, CellsParams)
