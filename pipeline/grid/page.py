"""The align stage: laying the picture over a learned page, placing its grids from there, and checking them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Points, Rgb
from pipeline.core.geometry import ImageFrame, area, cell_side, mesh_corners, mesh_shape, scaling, transform
from pipeline.core.parameters import Idle, choice, slider
from pipeline.core.teaching import Block, Template
from pipeline.core.views import Deferred, ImageView, LazyViews, Shape, View
from pipeline.grid.mesh import Grid
from pipeline.vision import alignment
from pipeline.vision.alignment import FINDERS, FLOW_LEVELS, Finder, Keypoints, PageMap
from pipeline.vision.crops import MARGIN, cut
from pipeline.vision.sampling import gray_at, pyramid, resized, sample
from pipeline.vision.source import Source

_PAGE_SHARE = 0.8  # of a picture's long side, as a rule
_CELL = 14  # pixels for a cell's side when page and picture are compared,
_SIDES = 700, 1200  # as far as these limits of the page's long side allow
_INK_SIDES = 350, 2400  # The picture's is then within these.
_SOFTNESS = 1.0  # pixels of blur, which make a sharp page and a soft picture alike
_AROUND = 2  # cells of a grid's surroundings, whose numbers and headings tell its rows apart
_PITCH = 12  # pixels for a cell when a grid is checked
_LEAST_LEAD = 0.1  # of a grid's place over that one cell further. It is 1 in a copy of the page, and -1 if it is off.
_LEAST_PRINT = 6  # a mean level of ink. Under it, a cell or a tile is bare paper.
_FAINTEST = 0.1  # print, beside the page's
_COVERED = 0.35  # A cell in which less of its print is found is covered.
_MOST_COVERED = 0.25  # of a grid's cells. With more, it is not where it was placed.
_MOST_ASTRAY = 0.04
# In pixels. Print that fits better after one of these is astray.
_NUDGES = (0, 3), (0, -3), (3, 0), (-3, 0), (0, 6), (6, 0), (6, 6)
_END = (2 * _AROUND + 4) * _PITCH  # Paper that curls can be right at one end of a grid, and off by a row at the other.
_ENDS = np.s_[:_END], np.s_[-_END:], np.s_[:, :_END], np.s_[:, -_END:]
_BORDER = np.ones((11, 11), np.uint8)  # A grid's own frame lies this near it, and is alike on any page.
TILE = 28  # pixels
_DETAIL = 1.5  # pixels. Any two lines of text are alike in what is coarser.
_ALIKE = 0.45  # the correlation of a tile with the page's
_LEAST_TILES = 6

NOT_THE_PAGE = "The learned page was not found. It may be another form, or be too small or blurred in this picture."
_OTHER_PRINT = "Its print differs from the learned page's, so it may be another form."
_MISPLACED = "The grid does not lie as on the learned page, and may be off by a row or a column."
NO_PAGE = Idle("align", lambda aligned: aligned.page is None, "no page has been learned")


@dataclass(frozen=True)
class AlignParams:
    keypoints: str | None = choice(
        None,
        tuple(FINDERS),
        general=True,
        idle=NO_PAGE,
        help="How the learned page is sought. Each is tried until one fits.",
    )
    ratio: float = slider(
        0.8, 0.5, 0.95, idle=NO_PAGE, help="A match counts if its distance is under this share of the next best."
    )
    other_print: float = slider(
        0.2,
        0.0,
        1.0,
        tuned=False,
        idle=NO_PAGE,
        help="If more of the print around the grids differs, it may be another form.",
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class PageGrid(Grid):
    """One of a learned page's grids, in a picture."""

    number: int  # from 0
    covered: Bools  # the cells whose print is missing


@dataclass(frozen=True, eq=False)
class Page:
    """A template's page, with what is worked out once for all pictures."""

    template: Template
    _keypoints: dict[Finder, Keypoints] = field(default_factory=dict)

    @property
    def picture(self) -> Gray:
        assert self.template.page is not None
        return self.template.page

    def mesh_of(self, block: Block, image: Gray) -> Points:
        """In any copy of the page."""
        mesh: Points = block.mesh * image.shape[::-1] - 0.5
        return mesh

    def blanks(self, block: Block, margin: float = MARGIN) -> Gray:
        """A grid's cells as they are printed."""
        crops = cut(self._levels, self.mesh_of(block, self.picture), margin)[..., 0]
        return crops.reshape(*mesh_shape(block.mesh), *crops.shape[1:])

    @cached_property
    def _levels(self) -> tuple[Rgb, ...]:
        return pyramid(cv2.cvtColor(self.picture, cv2.COLOR_GRAY2RGB))

    @cached_property
    def ink(self) -> Gray:
        """At the size at which it is compared."""
        smallest = min(cell_side(self.mesh_of(block, self.picture)) for block in self.template.blocks)
        side = int(np.clip(max(self.picture.shape) * _CELL / smallest, *_SIDES))
        return _soft(alignment.ink_of(resized((self.picture,), side)))

    @cached_property
    def meshes(self) -> list[Points]:
        return [self.mesh_of(block, self.ink) for block in self.template.blocks]

    @cached_property
    def followed(self) -> Points:
        return alignment.points_to_follow(self.ink)

    @cached_property
    def printed_tiles(self) -> Bools:
        """Those with print of their own, outside the grids."""
        grids = np.zeros_like(self.ink)
        for mesh in self.meshes:
            cv2.fillConvexPoly(grids, mesh_corners(mesh).round().astype(np.int32), (1,))
        is_printed: Bools = _in_tiles(self.ink).std(axis=-1) > 2 * _LEAST_PRINT
        is_printed &= ~_in_tiles(cv2.dilate(grids, _BORDER)).any(axis=-1)
        return is_printed

    def keypoints(self, finder: Finder) -> Keypoints:
        if finder not in self._keypoints:
            side = round(_PAGE_SHARE * finder.size)
            ink = alignment.ink_of(resized((self.picture,), side))
            found = alignment.find_keypoints(ink, finder, side / max(self.ink.shape))
            self._keypoints[finder] = alignment.distinctive(found, finder.most_of_a_page)
        return self._keypoints[finder]


@dataclass(frozen=True, eq=False)
class Aligned:
    """How a picture lies over the learned page. Without `grids`, there is none or it was not found."""

    page: Page | None = None
    keypoints: str = ""
    matches: Points = field(default_factory=lambda: np.empty((0, 2, 2)))  # each on the page's ink and in the source
    agreeing: Bools = field(default_factory=lambda: np.empty(0, bool))
    page_map: PageMap | None = None
    flat: Gray | None = None  # the picture's ink in the page's place
    differing: Bools | None = None  # the tiles that hold other print
    other_print: float = 0  # their share
    grids: tuple[PageGrid, ...] = ()

    @property
    def misplaced(self) -> int:
        return sum(_MISPLACED in grid.doubt for grid in self.grids)

    @property
    def is_sure(self) -> bool:
        return bool(self.grids) and not any(grid.doubt for grid in self.grids)


def align(source: Source, page: Page, params: AlignParams) -> Aligned:
    """The first way of seeking the page that leaves no doubt, or else the best."""
    tried = []
    for aligned in _attempts(source, page, params):
        if aligned.is_sure:
            return aligned
        tried.append(aligned)
    return max(tried, key=lambda one: (bool(one.grids), -one.misplaced, -one.other_print, one.agreeing.sum()))


def _attempts(source: Source, page: Page, params: AlignParams) -> Iterator[Aligned]:
    long_side = max(source.image.shape)
    height, width = page.ink.shape
    for name in [params.keypoints] if params.keypoints else FINDERS:
        finder = FINDERS[name]
        found = alignment.find_keypoints(_ink_at(source, finder.size), finder, finder.size / long_side)
        matches = alignment.match(page.keypoints(finder), found, params.ratio)
        rough, agreeing = alignment.map_through(matches, (width, height))
        matched = Aligned(page, name, matches, agreeing)
        yield matched
        if rough is None:
            continue
        # The ink is taken again at the page's own scale, so that their strokes are alike.
        first = mesh_corners(page.meshes[0])
        side = int(np.clip(long_side * np.sqrt(area(first) / max(area(rough.to_picture(first)), 1)), *_INK_SIDES))
        ink = _soft(_ink_at(source, side))
        for levels in FLOW_LEVELS:
            page_map = alignment.refined(rough, page.ink, page.followed, ink, side / long_side, levels)
            flat = alignment.as_strong_as(page.ink, page_map.laid_flat(ink, side / long_side))
            yield _checked(replace(matched, page_map=page_map, flat=flat), source, params.other_print)


def _checked(aligned: Aligned, source: Source, most_other_print: float) -> Aligned:
    page, page_map, flat = aligned.page, aligned.page_map, aligned.flat
    assert page
    assert page_map
    assert flat is not None
    grids = [_placed(number, page, page_map, flat, source) for number in range(len(page.meshes))]
    differing, other_print = _other_print(page, flat)
    if other_print > most_other_print:
        is_nothing_like_it = all(grid.doubt for grid in grids)
        grids = (
            [] if is_nothing_like_it else [replace(one, doubt=f"{_OTHER_PRINT} {one.doubt}".strip()) for one in grids]
        )
    return replace(aligned, differing=differing, other_print=other_print, grids=tuple(grids))


def _ink_at(source: Source, side: int) -> Gray:
    return alignment.ink_of(alignment.evenly_lit(gray_at(source.levels, side)))


def _soft(ink: Gray) -> Gray:
    return cv2.GaussianBlur(ink, (0, 0), _SOFTNESS)


def _placed(number: int, page: Page, page_map: PageMap, flat: Gray, source: Source) -> PageGrid:
    """A grid in the picture, with what a comparison of its print with the page's says of it."""
    mesh = page.meshes[number]
    grid = Grid(page_map.to_picture(mesh))
    down, across = ((np.arange((count + 2 * _AROUND) * _PITCH) + 0.5) / _PITCH - _AROUND for count in grid.shape)
    printed, seen = (sample((ink,), mesh, down, across).astype(np.float32) for ink in (page.ink, flat))
    seen = np.minimum(seen, alignment.limits_of(printed))
    inside = np.s_[_AROUND:-_AROUND, _AROUND:-_AROUND]
    missing = _print_found(printed, seen) < _COVERED
    in_picture = source.covers(grid.outlines.mean(axis=2))
    covered = missing[inside] & in_picture
    astray = _astray(printed, seen)[inside] & in_picture & ~covered
    missing[inside] &= ~in_picture
    printed[np.kron(missing, np.ones((_PITCH, _PITCH), bool))] = 0  # What is hidden beside the grid says nothing.
    is_there = covered.sum() <= _MOST_COVERED * in_picture.sum() and astray.sum() <= _MOST_ASTRAY * in_picture.sum()
    lead = min(_lead(printed[part], seen[part]) for part in _ENDS)
    is_placed = is_there and lead >= _LEAST_LEAD
    return PageGrid(grid.mesh, doubt="" if is_placed else _MISPLACED, number=number, covered=covered & is_placed)


def _print_found(printed: Floats, seen: Floats) -> Floats:
    """For each cell, the share of its print that the picture has. Marks only add ink, and so change nothing."""
    strength = max(float((seen * printed).sum() / max((printed**2).sum(), 1)), _FAINTEST)
    found = np.minimum(printed, cv2.dilate(seen, np.ones((3, 3), np.uint8)) / min(strength, 1))
    expected = _in_tiles(printed, _PITCH).mean(axis=-1)
    return np.where(expected < _LEAST_PRINT, 1, _in_tiles(found, _PITCH).mean(axis=-1) / np.maximum(expected, 1))


def _astray(printed: Floats, seen: Floats) -> Bools:
    """The cells around which the print would fit better if it were nudged."""

    def fit(step: tuple[int, int]) -> Floats:
        return np.asarray(cv2.blur(_in_tiles(printed * np.roll(seen, step, (0, 1)), _PITCH).mean(axis=-1), (3, 3)))

    nudged = [fit(step) for step in _NUDGES]
    is_better: Bools = np.max(nudged, axis=0) > 1.05 * fit((0, 0))
    return is_better


def _lead(printed: Floats, seen: Floats) -> float:
    """How much better the picture fits the page than the page moved by a cell, where those two differ."""

    def moved(image: Floats, down: int, across: int) -> Floats:
        part = np.roll(image, (down * _PITCH, across * _PITCH), (0, 1))[_PITCH:-_PITCH, _PITCH:-_PITCH]
        return np.ravel(part - part.mean())

    here = moved(printed, 0, 0)
    picture = moved(seen, 0, 0)
    strength = max(float(picture @ here / max(here @ here, 1)), _FAINTEST)
    leads = []
    for step in ((0, 1), (0, -1), (1, 0), (-1, 0)):
        there = moved(printed, *step)
        difference = here - there
        leads.append(2 * (picture / strength - (here + there) / 2) @ difference / max(difference @ difference, 1))
    return float(min(leads))


def _other_print(page: Page, flat: Gray) -> tuple[Bools, float]:
    """The tiles in which both have print, and not the same. One that is hidden or cut off says nothing."""
    details = (ink - cv2.GaussianBlur(ink.astype(np.float32), (0, 0), _DETAIL) for ink in (page.ink, flat))
    printed, seen = map(_in_tiles, details)
    spreads = printed.std(axis=-1), seen.std(axis=-1)
    compared = page.printed_tiles & (spreads[1] > spreads[0] / 3)
    correlation = (printed * seen).mean(axis=-1) / np.maximum(spreads[0] * spreads[1], 1)
    differing = compared & (correlation < _ALIKE)
    is_bare = compared.sum() < min(_LEAST_TILES, page.printed_tiles.sum() // 2)
    return differing, 1.0 if is_bare else float(differing.sum() / max(compared.sum(), 1))


def _in_tiles(image: Gray, side: int = TILE) -> Floats:
    """As (rows, columns, pixels)."""
    rows, columns = image.shape[0] // side, image.shape[1] // side
    tiles = image[: rows * side, : columns * side].reshape(rows, side, columns, side).swapaxes(1, 2)
    return tiles.reshape(rows, columns, side * side).astype(np.float32)


def align_views(aligned: Aligned, source: Source, _examples: object) -> LazyViews:
    if aligned.page is None:
        legend = "No page has been learned, so there is nothing to align."
        return LazyViews([ImageView("Picture", source.gray, source.frame, legend=legend)])
    views: list[View | Deferred] = [Deferred("Matches", lambda title: _matches_view(title, aligned, source))]
    if aligned.flat is not None:
        views.append(Deferred("Over the page", lambda title: _overlay_view(title, aligned)))
    return LazyViews(views)


def _matches_view(title: str, aligned: Aligned, source: Source) -> View:
    """The picture, and the page to its right."""
    assert aligned.page
    gray = gray_at(source.levels, FINDERS["quick"].size)
    frame = source.frame_of(gray)
    factor = len(gray) / len(aligned.page.ink)
    width = max(round(factor * aligned.page.ink.shape[1]), 1)
    both = np.hstack([gray, cv2.resize(aligned.page.picture, (width, len(gray)), interpolation=cv2.INTER_AREA)])
    on_page = transform(scaling(factor, factor), aligned.matches[:, 0]) + np.array([gray.shape[1], 0])
    lines = np.stack([frame.from_source(aligned.matches[:, 1]), on_page], axis=1)
    crosses = lines[~aligned.agreeing].reshape(-1, 1, 1, 2) + np.array([[(-2, -2), (2, 2)], [(-2, 2), (2, -2)]])
    shapes = Shape(crosses.reshape(-1, 2, 2), "rejected"), Shape(lines[aligned.agreeing])
    legend = (
        f"Lines join the {aligned.agreeing.sum()} matches that agree on where the page lies. "
        f"Crosses are the {(~aligned.agreeing).sum()} that do not."
    )
    return ImageView(title, both, frame, shapes, legend=legend)


def _overlay_view(title: str, aligned: Aligned) -> View:
    assert aligned.page
    assert aligned.page_map
    assert aligned.flat is not None
    assert aligned.differing is not None
    ink = aligned.page.ink
    both = 255 - np.dstack([aligned.flat, np.maximum(ink, aligned.flat) // 2 + np.minimum(ink, aligned.flat) // 2, ink])
    tiles = (np.argwhere(aligned.differing)[:, None, ::-1] + np.array([(0, 0), (1, 0), (1, 1), (0, 1)])) * TILE
    grids = np.array([mesh_corners(mesh) for mesh in aligned.page.meshes])
    shapes = Shape(grids, closed=True), Shape(tiles.astype(float), "rejected", closed=True)
    legend = (
        "Black is in both, orange only on the page, and blue only in the picture. "
        f"The small squares hold other print: {aligned.other_print:.0%} of that around the grids."
    )
    return ImageView(title, both, ImageFrame(aligned.page_map.matrix), shapes, legend=legend)
