"""The visibility stage: which cells are covered, washed out or outside the picture."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Points, Rgb
from pipeline.core.geometry import UNIT_SQUARE, ImageFrame, homography, mesh_corners
from pipeline.core.parameters import slider
from pipeline.core.stage import Stage
from pipeline.core.views import GalleryView, ImageView, Quantity, View
from pipeline.grid.cells import Cells
from pipeline.grid.visibility import Sides, Visibility, sides_at_the_edge
from pipeline.render.painting import hatching
from pipeline.vision.covers import PARTS, PITCH, RIM, blot_darkness, find_covers, flat_patches, positions, straighten
from pipeline.vision.sampling import places_in
from pipeline.vision.source import Source

_SYMBOL_ZONE = np.array([0.2, 1, 1, 0.2])  # How much each of the PARTS across a cell counts: a symbol is in the middle.
_CLEARLY_BLANK = 0.97  # A partly hidden cell is empty only if the classifier is this sure,
_BLANK_ALLOWANCE = 0.4  # and less than this share of `wholly` is hidden: a small symbol fits under little.
_SYMBOL_IS_THERE = 0.8
# Bold ink that is no symbol is itself a sign of a cover. It counts as one where the model has, over the cell's middle,
# this share of the certainty that it needs alone. Dense pencil marks reach two thirds of that.
_SUSPICION = 0.23
_TOUCHED = 0.02  # of a cell's middle
_BOLD = 0.5  # of a symbol's ink. Smudges and what shows through have less.
_BOLDER_SYMBOLS = 0.85  # a quantile
_INK_ON_PAPER = 0.5  # A cell with less than this share of its neighbours' light is inked over,
_BLACK_ON_A_SCREEN = 0.25  # or on a screen with less than this.
_LIGHT_PAPER = 90
_AT_THE_EDGE = 0.9  # cells. With more of the picture beyond a side, another row there would have been found.


@dataclass(frozen=True)
class VisibilityParams:
    certainty: float = slider(
        0.65,
        0.05,
        1.0,
        tuned=False,
        help="How sure the model must be that something is a cover.",
        seen_in=("Hidden cells", "Shares"),
    )
    partly: float = slider(
        0.1,
        0.0,
        1.0,
        tuned=False,
        help="With this share of its middle hidden, a cell is seen only if it is legible.",
        seen_in=("Hidden cells", "Shares"),
    )
    wholly: float = slider(
        0.6, 0.0, 1.0, tuned=False, help="With more of its middle hidden, a cell is unseen.", seen_in=("Hidden cells",)
    )
    blot: float = slider(
        0.35,
        0.0,
        1.0,
        tuned=False,
        help="A solid patch that is this much darker than its paper hides its cell.",
        seen_in=("Hidden cells", "Shares"),
    )


@dataclass(frozen=True, eq=False)
class Hidden:
    """How much of each cell can't be seen. The shares have one entry for each cell, row by row."""

    board: Rgb  # straightened, as the model saw it
    cover_chances: Floats  # the model's output
    covered: Floats  # the share of a cell's middle that is under something
    outside: Floats  # and that is beyond the picture's edge
    open_sides: Sides
    params: VisibilityParams
    bold: Bools | bool = False  # whether it has ink enough for a symbol
    inked_over: Bools | bool = False  # Unless a symbol shows in it, ink or a thing fills it.

    @property
    def shares(self) -> Floats:
        shares: Floats = self.covered + self.outside
        return shares

    @property
    def partly(self) -> Bools:
        return self.shares > self.params.partly

    @property
    def wholly(self) -> Bools:
        return self.shares > self.params.wholly

    @property
    def touched(self) -> Bools:
        """Where a cover or the picture's edge shows in a cell's crop."""
        return self.partly | (self.covered > _TOUCHED)

    @property
    def suspected(self) -> Bools:
        """Where the model leans toward a cover, without being sure."""
        return _of_each_middle(self.cover_chances) > _SUSPICION * self.params.certainty

    def unseen(self, blank_chances: Floats) -> Bools:
        """A partly hidden cell is seen if the classifier finds a symbol in it, or is sure that there is none."""
        has_symbol = 1 - blank_chances >= _SYMBOL_IS_THERE
        is_blank = (blank_chances >= _CLEARLY_BLANK) & (self.shares <= _BLANK_ALLOWANCE * self.params.wholly)
        holds_a_thing = (self.suspected | self.touched) & self.bold & ~has_symbol  # A faint symbol is lost beside it.
        unseen: Bools = self.wholly | (self.touched & ~has_symbol & ~is_blank) | holds_a_thing
        return unseen | (self.inked_over & ~has_symbol)

    def visibility(self, unseen: Bools) -> Visibility:
        """These cells, each under its cause."""
        size = len(self.cover_chances) // PARTS
        is_outside = self.outside > self.covered
        covered = (unseen & ~is_outside).reshape(size, size)
        outside = (unseen & is_outside).reshape(size, size)
        return Visibility(covered, outside, self.open_sides)


def visibility(cells: Cells, source: Source, params: VisibilityParams) -> Hidden:
    """Find what lies on the board or washes it out, and what is beyond the picture's edge."""
    mesh = cells.mesh
    size = cells.size
    board = straighten(source.levels, mesh)
    known = _in_the_picture(mesh, source)
    rim = round(RIM * PITCH)
    beyond = (~known[rim:-rim, rim:-rim]).astype(np.float32)
    outside = cv2.resize(beyond, (size * PARTS, size * PARTS), interpolation=cv2.INTER_AREA)
    chances = find_covers(board, known)
    is_blot = cells.as_grid(_solid_beyond_the_print(cells) > params.blot)
    blotted = is_blot.repeat(PARTS, axis=0).repeat(PARTS, axis=1)
    under_a_thing = np.where(chances > params.certainty, chances, 0)
    covered = np.maximum(under_a_thing, blotted) * (1 - outside)
    open_sides = sides_at_the_edge(mesh, source, _AT_THE_EDGE)
    shares = _of_each_middle(covered), _of_each_middle(outside)
    filled = _inked_over(cells) | flat_patches(cells.as_grid(cells.crops), cells.cleaned).ravel()
    return Hidden(board, chances, *shares, open_sides, params, cells.cleaned.ink > _BOLD, filled)


def _solid_beyond_the_print(cells: Cells) -> Floats:
    """Blur makes bold print solid too, so a blot must be darker than the board's bolder symbols are."""
    darkness = blot_darkness(cells.crops)
    of_symbols = darkness[cells.cleaned.ink > _BOLD]
    usual = np.quantile(of_symbols, _BOLDER_SYMBOLS) if len(of_symbols) >= cells.size else 0
    return darkness - max(float(usual), 0)


def _inked_over(cells: Cells) -> Bools:
    """The cells that are dark right up to their rim. On a screen that may be a highlight, unless it is nearly black."""
    paper = cells.as_grid(cells.cleaned.paper_colour.mean(axis=1))
    around = cv2.medianBlur(paper.astype(np.uint8), 5)
    most_light = _BLACK_ON_A_SCREEN if cells.cleaned.is_screenshot else _INK_ON_PAPER
    inked_over: Bools = (paper < most_light * around) & (around > _LIGHT_PAPER)
    return inked_over.ravel()


def _in_the_picture(mesh: Points, source: Source) -> Bools:
    """For each pixel of the straightened board. Mostly all are, which a few of them show."""
    pixels = positions(len(mesh) - 1, PITCH)
    few = np.linspace(pixels[0], pixels[-1], len(mesh))
    if source.covers(places_in(mesh, few, few)).all():
        return np.ones((len(pixels), len(pixels)), bool)
    return source.covers(places_in(mesh, pixels, pixels))


def _of_each_middle(parts: Floats) -> Floats:
    size = len(parts) // PARTS
    weights = _SYMBOL_ZONE / _SYMBOL_ZONE.sum()
    shares: Floats = np.einsum("aibj,i,j->ab", parts.reshape(size, PARTS, size, PARTS), weights, weights).ravel()
    return shares


def _views(hidden: Hidden, cells: Cells, _source: Source) -> list[View]:
    corners = mesh_corners(cells.mesh)
    square = UNIT_SQUARE * cells.size
    board_frame = ImageFrame(homography((square + RIM) * PITCH - 0.5, corners))
    chance_frame = ImageFrame(homography(square * PARTS - 0.5, corners))
    outlines = board_frame.from_source(cells.grid.outlines).reshape(-1, 4, 2)
    shapes = (
        hatching(outlines[hidden.wholly], "rejected"),
        hatching(outlines[(hidden.partly | hidden.inked_over) & ~hidden.wholly], "added"),
    )
    legend = "Dashed: unseen. Dotted: partly hidden or filled by a patch, and seen only if it is legible."
    chances = (255 * hidden.cover_chances).astype(np.uint8)
    captions = tuple(
        f"{share:.0%}" if partly else "" for share, partly in zip(hidden.shares, hidden.partly, strict=True)
    )
    certainty = Quantity("certainty", lambda: hidden.cover_chances, setting="visibility.certainty")
    share = Quantity("hidden", lambda: cells.as_grid(hidden.shares), setting="visibility.wholly")
    covers_legend = "The model's certainty that something hides the page."
    shares_legend = "Under each crop: how much of its middle is hidden."
    return [
        ImageView("Hidden cells", hidden.board, board_frame, shapes, legend=legend),
        ImageView("Covers found", chances, chance_frame, legend=covers_legend, quantities=(certainty,)),
        GalleryView("Shares", cells.as_grid(cells.crops), captions, shares_legend, quantities=(share,)),
    ]


VISIBILITY = Stage("visibility", ("cells", "enhance"), visibility, _views, VisibilityParams)
