"""Learning how a game's grids lie: on a printed page that the lessons share, or wherever they are found."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Gray, Image, Mask, Points, Rgb
from pipeline.core.geometry import cell_side, homography, mesh_from_lines, mesh_shape, scaling, transform
from pipeline.core.sentences import count_of
from pipeline.core.teaching import Block, Template
from pipeline.files.examples import LONGEST_PAGE
from pipeline.grid.marks import BLANK, UNTAUGHT_MARK, added_ink
from pipeline.grid.mesh import Grid
from pipeline.grid.page import TILE, Aligned, AlignParams, Page, align
from pipeline.vision.alignment import evenly_lit, ink_of
from pipeline.vision.crops import cut
from pipeline.vision.resemblance import looks_of
from pipeline.vision.sampling import gray_at, places_in, pyramid, resized, sample
from pipeline.vision.source import source

_PAPER_SIDE = 200  # pixels; the paper's edges are sought in a copy this long
_WIDEST_PRINT = np.ones((9, 9), np.uint8)
_PAPER_STEPS = 2, 3, 4, 6, 9, 13  # levels from one pixel of paper to the next
_LEAK = 0.1  # of the picture's edge
_LONG = 8  # rows
_PITCH = 20  # pixels for a cell, when rows are compared
_STEP_COST = 4  # of a row that lies a cell from the one before, in units of correlation
_CURVE_TERMS = 5
_SAME_PLACE = 0.35  # cells
_LEAST_PRINT = 12  # tiles around the grids. With fewer, one lesson's page can't be told from another.
_CORNERS = np.ix_([2, 3, -4, -3], [2, 3, -4, -3])  # of a crop
_DOUBLE_MARKS = 0.1  # of all marks, at most
_LEAST_MARK = 0.008  # of a black box
_MOST_HANDWRITING = 0.6  # of the print around the grids, in which two lessons of one form may differ
_RIM = 4  # pixels of a crop
_FAINTEST_LINE = 6  # levels
_SOLID = 0.6  # Filled cells whose corners have less of the blank ones' light are print, as in a crossword.


@dataclass(frozen=True, eq=False)
class Lesson:
    """A labelled picture, reduced to the size of a page."""

    image: Rgb
    grids: tuple[Grid, ...]
    tokens: tuple[Image, ...] = ()
    questions: tuple[str, ...] = ()  # for each grid "across" or "down", or nothing if its label does not say

    @classmethod
    def of(
        cls, image: Rgb, grids: Sequence[Grid], tokens: Sequence[Image] = (), questions: Sequence[str] = ()
    ) -> "Lesson":
        small = resized(pyramid(image), min(max(image.shape), 3 * LONGEST_PAGE // 2))
        shrinking = scaling(small.shape[1] / image.shape[1], small.shape[0] / image.shape[0])
        return cls(
            small, tuple(Grid(transform(shrinking, grid.mesh)) for grid in grids), tuple(tokens), tuple(questions)
        )

    def crops(self, number: int) -> Rgb:
        return _cut(self.image, self.grids[number].mesh)


def learn_template(game: str, lessons: Sequence[Lesson]) -> Template:
    """A page is kept if the other lessons lie on it, and also if it has several grids, since only one can be found."""
    is_marked = _holds_marks(lessons)
    if is_marked:
        lessons = [replace(one, grids=tuple(along_the_boxes(one.image, grid) for grid in one.grids)) for one in lessons]
    first = max(lessons, key=lambda lesson: len(lesson.grids))
    others = [lesson for lesson in lessons if lesson is not first]
    alike = [lesson for lesson in lessons if _shapes(lesson) == _shapes(first)]
    downs = [_runs_down(alike, number) for number in range(len(first.grids))]
    page = Page(_with_page(game, first, downs))

    has_several = len(first.grids) > 1
    mark = _usual_mark(page, first) if is_marked else None
    is_marked = mark is not None
    has_print = is_marked or page.printed_tiles.sum() >= _LEAST_PRINT
    params = AlignParams(other_print=_MOST_HANDWRITING) if is_marked else AlignParams()
    on_it = [one for lesson in others if has_print and (one := _laid_on(page, lesson, params))]
    is_shared = has_print and 2 * len(on_it) >= len(others)
    if not (is_shared or has_several):
        blocks = tuple(Block((one.grids[0].mesh + 0.5) / one.image.shape[1::-1]) for one in lessons)
        return Template(game, blocks, crossings=_has_crossings(first))
    is_sure = is_marked or has_several or bool(others)
    template = replace(page.template, page=_common_print(page, on_it))
    return replace(template, page_is_sure=is_sure, crossings=not is_sure and _has_crossings(first), mark=mark)


def _has_crossings(lesson: Lesson) -> bool:
    """Whether lines run through the middles of the blank cells, both ways, and not along their sides."""
    is_blank = lesson.tokens[0] == BLANK
    if not is_blank.any():
        return False
    usual = np.median(lesson.crops(0)[is_blank].mean(axis=-1), axis=0)
    unlike_paper = np.abs(usual - np.median(usual))
    rim = np.r_[:_RIM, -_RIM:0]  # A symbol does not reach it, and a line does.
    profiles = unlike_paper[rim].mean(axis=0), unlike_paper[:, rim].mean(axis=1)
    return all(profile[2 * _RIM : -2 * _RIM].max() > max(profile[rim].max(), _FAINTEST_LINE) for profile in profiles)


def describe_template(template: Template) -> str:
    """What learning decided, for the person who asked."""
    if template.page is None:
        return "The pictures share no printed page, so the grid will be found in each, and may have another size."
    grids = count_of(len(template.blocks), "grid")
    if template.page_is_sure:
        decided = f"Each picture will be aligned with the printed page, and its {grids} placed from there."
    else:
        decided = "A picture of the same printed page will be aligned with it. In any other, the grid will be found."
    return f"{decided} The file holds a picture of that page, with any name that is written on it."


def _shapes(lesson: Lesson) -> list[tuple[int, int]]:
    return [grid.shape for grid in lesson.grids]


def _cut(image: Image, mesh: Points) -> Rgb:
    """As (rows, columns, height, width, 3)."""
    crops = cut(pyramid(image), mesh)
    return crops.reshape(len(mesh) - 1, -1, *crops.shape[1:])


def along_the_boxes(image: Rgb, grid: Grid) -> Grid:
    """On curled paper, a long grid's middle strays from where its corners say. Its rows are alike, and show how far."""
    ink = ink_of(evenly_lit(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)))
    mesh = grid.mesh
    for picture in (ink, ink.T):
        if len(mesh) > _LONG:
            down, across = np.gradient(mesh, axis=(0, 1))
            strays = _strays_of_rows(np.ascontiguousarray(picture), mesh)
            mesh = mesh + strays[:, None, :1] * across + strays[:, None, 1:] * down
        mesh = mesh.swapaxes(0, 1)[..., ::-1]
    return Grid(mesh)


def _strays_of_rows(ink: Gray, mesh: Points) -> Points:
    """Across and down, in cells, for each line of a mesh. It is a smooth curve that is 0 at both ends."""
    rows, columns = mesh_shape(mesh)
    down, across = ((np.arange((count + 1) * _PITCH) + 0.5) / _PITCH - 0.5 for count in (rows, columns))
    straight = cv2.GaussianBlur(sample(pyramid(ink), mesh, down, across), (0, 0), 1)
    half = _PITCH // 2
    strips = [straight[row * _PITCH : (row + 2) * _PITCH] for row in range(rows)]
    usual = np.median([strip[half:-half, half:-half] for strip in strips[:2] + strips[-2:]], axis=0).astype(np.uint8)
    offsets = mesh_from_lines(*[np.arange(-half, half + 1) / _PITCH] * 2).reshape(-1, 2)
    strays = [np.zeros(2)]
    for strip in strips:
        fits = cv2.matchTemplate(strip, usual, cv2.TM_CCOEFF_NORMED).ravel()
        strays.append(offsets[(fits - _STEP_COST * ((offsets - strays[-1]) ** 2).sum(axis=1)).argmax()])
    powers = np.vander(np.linspace(0, 1, rows + 1), _CURVE_TERMS)
    terms = np.linalg.lstsq((powers[1:] + powers[:-1]) / 2, np.array(strays[1:]), rcond=None)[0]
    curve = powers @ terms
    anchored: Points = curve - np.linspace(curve[0], curve[-1], rows + 1)
    return anchored


def _holds_marks(lessons: Sequence[Lesson]) -> bool:
    """Whether every cell is blank or has the one mark, which leaves paper around it."""
    names = {token for lesson in lessons for tokens in lesson.tokens for token in tokens.flat}
    if BLANK not in names or len(names) > 2:
        return False
    lesson = lessons[0]
    corners = [lesson.crops(number).mean(axis=-1)[(..., *_CORNERS)] for number in range(len(lesson.grids))]
    light = np.concatenate([each.mean(axis=(2, 3)).ravel() for each in corners])
    is_blank = np.concatenate([tokens.ravel() == BLANK for tokens in lesson.tokens])
    if is_blank.all() or not is_blank.any():
        return True
    return bool(np.median(light[~is_blank]) > _SOLID * np.median(light[is_blank]))


def _runs_down(lessons: Sequence[Lesson], number: int) -> bool:
    """A question mostly has one mark. Failing that, its boxes differ in print, or are fewer than the questions."""
    if said := [way for lesson in lessons for way in lesson.questions[number : number + 1] if way]:
        return said[0] == "down"
    marks = [lesson.tokens[number] != BLANK for lesson in lessons]
    across, down = (sum((each.sum(axis=axis) - 1).clip(0).sum() for each in marks) for axis in (1, 0))
    if across != down and min(across, down) <= _DOUBLE_MARKS * np.sum(marks):
        return bool(down < across)
    rows, columns = marks[0].shape
    if min(rows, columns) > 2:
        looks = looks_of(np.concatenate(lessons[0].crops(number))).reshape(rows, columns, -1)
        in_rows, in_columns = (np.median((np.diff(looks, axis=axis) ** 2).sum(axis=-1)) for axis in (1, 0))
        if min(in_rows, in_columns) < max(in_rows, in_columns) / 2:
            return bool(in_rows < in_columns)
    return bool(columns > rows)


def _usual_mark(page: Page, lesson: Lesson) -> tuple[float, float] | None:
    """None if what the cells hold does not show as ink that was added, as on a dark screen."""
    inks = [added_ink(lesson.crops(number), page.blanks(block)) for number, block in enumerate(page.template.blocks)]
    measures = np.concatenate([np.column_stack([ink.area.ravel(), ink.darkness.ravel()]) for ink in inks])
    is_blank = np.concatenate([tokens.ravel() == BLANK for tokens in lesson.tokens])
    if is_blank.all():
        return UNTAUGHT_MARK
    area, darkness = np.median(measures[~is_blank], axis=0).clip(max=1).round(4).tolist()
    return (area, darkness) if area > _LEAST_MARK and darkness > _LEAST_MARK else None


def _laid_on(page: Page, lesson: Lesson, params: AlignParams) -> Aligned | None:
    """None unless that puts its grids where its label has them."""
    aligned = align(source(lesson.image), page, params)
    if not aligned.is_sure or [grid.shape for grid in aligned.grids] != _shapes(lesson):
        return None
    pairs = zip(aligned.grids, lesson.grids, strict=True)
    agree = all(np.abs(one.mesh - other.mesh).mean() < _SAME_PLACE * cell_side(other.mesh) for one, other in pairs)
    return aligned if agree else None


def _common_print(page: Page, others: Sequence[Aligned]) -> Gray:
    """Without the tiles in which another lesson differs. They hold handwriting, which is no sign of another form."""
    written = np.zeros_like(page.ink)
    for aligned in others:
        assert aligned.differing is not None
        tiles = np.kron(aligned.differing, np.ones((TILE, TILE), np.uint8))
        written[: tiles.shape[0], : tiles.shape[1]] |= tiles
    return np.maximum(page.picture, 255 * cv2.resize(written, page.picture.shape[::-1]))


def _with_page(game: str, lesson: Lesson, downs: Sequence[bool]) -> Template:
    """The lesson's paper, without the table that it lies on and without what its cells hold."""
    levels = pyramid(lesson.image)
    gray = cv2.cvtColor(lesson.image, cv2.COLOR_RGB2GRAY)
    paper = _paper(gray_at(levels, _PAPER_SIDE), lesson)
    lit = evenly_lit(gray)
    for grid, tokens, down in zip(lesson.grids, lesson.tokens, downs, strict=True):
        _paint_blank(lit, grid, tokens == BLANK, down)
    lit[paper == 0] = 255
    left, top, width, height = cv2.boundingRect(paper)
    page = resized((lit[top : top + height, left : left + width],), min(max(width, height), LONGEST_PAGE))
    blocks = [
        Block((grid.mesh + 0.5 - (left, top)) / (width, height), down)
        for grid, down in zip(lesson.grids, downs, strict=True)
    ]
    return Template(game, tuple(blocks), page)


def _paper(small: Gray, lesson: Lesson) -> Mask:
    """What can be reached from the grids without crossing an edge, once the print is closed over."""
    bare = cv2.morphologyEx(small, cv2.MORPH_CLOSE, _WIDEST_PRINT)
    factor = max(small.shape) / max(lesson.image.shape)
    middles = np.clip(
        [factor * grid.corners.mean(axis=0) for grid in lesson.grids], 0, np.subtract(bare.shape[::-1], 1)
    )
    regions = [_flooded(bare, middles, step) for step in _PAPER_STEPS]
    # The largest step crosses shadows. One that is too large runs out over the table, to the picture's edge.
    at_the_edge = [np.concatenate([each[0], each[-1], each[:, 0], each[:, -1]]).mean() for each in regions]
    region = regions[np.flatnonzero(np.array(at_the_edge) <= at_the_edge[0] + _LEAK)[-1]]
    inside = cv2.erode(region, np.ones((5, 5), np.uint8))
    points = [(np.argwhere(inside)[:, ::-1] + 0.5) / factor]
    points += [places_in(grid.mesh, *(np.array([-0.5, count + 0.5]) for count in grid.shape)) for grid in lesson.grids]
    paper = np.zeros(lesson.image.shape[:2], np.uint8)
    hull = cv2.convexHull(np.vstack([each.reshape(-1, 2) for each in points]).round().astype(np.int32))
    return cv2.fillConvexPoly(paper, hull, (255,))


def _flooded(gray: Gray, seeds: Points, step: int) -> Mask:
    reached = np.zeros(np.add(gray.shape, 2), np.uint8)
    for x, y in seeds.astype(int).tolist():
        cv2.floodFill(gray, reached, (x, y), (0,), (step,), (step,), 4 | cv2.FLOODFILL_MASK_ONLY)
    return reached[1:-1, 1:-1]


def _paint_blank(page: Gray, grid: Grid, is_blank: Bools, down: bool) -> None:
    """Paint each cell that holds something with the nearest blank one, of the same choice in another question."""
    if not is_blank.any():
        return
    costs = (is_blank.shape[1], 1) if down else (1, len(is_blank))
    blanks = np.argwhere(is_blank)
    outlines = grid.outlines
    original = page.copy()
    for position in np.argwhere(~is_blank):
        outline = outlines[tuple(position)]
        left, top, width, height = cv2.boundingRect(outline.clip(0, np.subtract(page.shape[::-1], 1)).astype(np.int32))
        donor = outlines[tuple(blanks[(np.abs(blanks - position) @ costs).argmin()])]
        matrix = homography(donor, outline - (left, top))
        moved = cv2.warpPerspective(original, matrix, (width, height), borderValue=(255,))
        cell = cv2.fillConvexPoly(np.zeros_like(moved), (outline - (left, top)).round().astype(np.int32), (1,))
        np.copyto(page[top : top + height, left : left + width], moved, where=cell > 0)
