"""A grid that was taught: placing it as the lessons' were placed, and reading its cells by their examples."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from pipeline.core.arrays import Floats, Points, positions_where
from pipeline.core.board import USUAL_DOUBT
from pipeline.core.concerns import Advice
from pipeline.core.geometry import as_quad, clockwise, homography, mesh_cells, mesh_corners, mesh_shape, transform
from pipeline.core.parameters import Idle, Stamp, choice, file, slider, stamp_of
from pipeline.core.stage import Outcome
from pipeline.core.teaching import EXAMPLES_HELP, EXAMPLES_SETTING, Example, Template
from pipeline.core.views import GalleryView, Quantity, View
from pipeline.files.errors import InputError, blaming
from pipeline.files.examples import MOST_BLOCKS, MOST_LINES, examples_for, load_template
from pipeline.grid.cells import Cells
from pipeline.grid.finding import FoundGrid, GridParams, find_grid
from pipeline.grid.marks import BLANK, MARKED, added_ink, mark_chances, mark_strengths
from pipeline.grid.mesh import Grid
from pipeline.grid.page import NO_PAGE, NOT_THE_PAGE, Aligned, AlignParams, Page, PageGrid, align
from pipeline.grid.ruling import evened
from pipeline.grid.scores import CellScores
from pipeline.vision.crops import SIDE, cut
from pipeline.vision.resemblance import Judged, Ridge, evenly_exposed
from pipeline.vision.source import Source

_DOUBT_AT_THE_LIMIT = 0.15  # A cell that is just like no example is this likely to be anything,
_STEEPNESS = 12  # and that grows by this power of its strangeness.
_FEWEST_PIECES = 4  # Fewer do not show how near to their examples a board's pieces lie.
_BEYOND_MOST = 2.5  # A piece is strange at this many times the distance of three in four of them,
_CLOSEST_LIMIT = 0.2  # but never under this share of the usual limit.
_FAMILIAR = 0.5  # Bare paper beside a grid can be nearly as like an example as a poor cell is.
_MOST_OF_A_ROW = 0.5
_SOME_OF_A_ROW = 0.2
_GOES_ON = "The grid may be off by a row or a column: cells beyond it look like the examples. Place its corners."
_BY_HAND = "The learned page was not found, so this grid was placed from the corners of the first."
_NO_MARKS = Idle("read", lambda scores: not isinstance(scores, Marks), "no form with boxes to mark has been learned")
_NO_EXAMPLES = Idle("read", lambda scores: not isinstance(scores, Resembling), "no cell is read by its examples")


@dataclass(frozen=True, eq=False)
class Taught:
    """A file of examples, ready for use."""

    examples: tuple[Example, ...]
    template: Template

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        named = sorted({example.token for example in self.examples} - {BLANK})
        return BLANK, *(named or [MARKED])

    @cached_property
    def page(self) -> Page | None:
        return None if self.template.page is None else Page(self.template)

    @cached_property
    def ridge(self) -> Ridge:
        classes = np.array([self.tokens.index(example.token) for example in self.examples])
        return Ridge.fitted(np.stack([example.crop for example in self.examples]), classes, len(self.tokens))


@lru_cache(maxsize=2)
def load_taught(stamp: Stamp) -> Taught:
    """Raises InputError."""
    with blaming(f"The examples {stamp.path}"):
        template = load_template(stamp.path)
        examples = examples_for(template.game, (SIDE, SIDE, 3), None, stamp.path) if template else ()
        if template is None or not examples:
            raise InputError("They were learned for another game.")
    return Taught(examples, template)


def align_with_page(source: Source, examples: Stamp | None, params: AlignParams) -> Outcome[Aligned]:
    """Lay the picture over the page that was learned, if there is one, and check that its print agrees."""
    try:
        taught = load_taught(examples) if examples else None
    except InputError as error:
        return Outcome(
            Aligned(), failure=str(error), bad_setting=True, advice=[Advice("Show Examples", show=EXAMPLES_SETTING)]
        )
    if taught is None or taught.page is None:
        return Outcome(Aligned())
    aligned = align(source, taught.page, params)
    return Outcome(aligned, {"keypoints": aligned.keypoints})


@dataclass(frozen=True)
class PlaceParams(GridParams):
    block: int | None = slider(
        None, 1, MOST_BLOCKS, help="Reads only this one of a learned page's grids.", idle=NO_PAGE
    )


def place_grid(source: Source, aligned: Aligned, examples: Stamp | None, params: PlaceParams) -> Outcome[FoundGrid]:
    """Place the grid from the learned page, or find it by its lines, its tiles or its evenly spaced symbols."""
    if examples is None:
        return find_grid(source, params)
    taught = load_taught(examples)
    if not (taught.template.page_is_sure or aligned.is_sure):
        return _find_as_taught(source, taught, params)
    grids = _with_corners(aligned, params) if params.corners else aligned.grids
    if not grids:
        return Outcome(FoundGrid(None), failure=NOT_THE_PAGE, advice=[Advice("Show the Matches", show="align")])
    if (params.block or 1) > len(grids):
        return Outcome(FoundGrid(None), failure=f"The page has no grid {params.block}.", bad_setting=True)
    grid = grids[(params.block or 1) - 1]
    rows, columns = grid.shape
    corners = as_quad(grid.corners)
    blocks = [params.block] if params.block else range(1, len(grids) + 1)
    return Outcome(
        FoundGrid(grid),
        {"rows": rows, "columns": columns, "turn": params.turn or 0, "block": grid.number + 1, "corners": corners},
        place=corners,
        parts=[{"grid.block": block} for block in blocks],
    )


def _find_as_taught(source: Source, taught: Taught, params: GridParams) -> Outcome[FoundGrid]:
    """The examples check where the grid ends. Where the finder is in doubt, the size of all the lessons settles it."""
    template = taught.template
    outcome = find_grid(source, replace(params, crossings="yes") if template.crossings else params)
    grid = outcome.output.grid
    if grid is None or grid.by_hand or params.rows or params.columns:
        return outcome
    for _ in range(MOST_LINES if template.crossings else 0):  # Stones hide the lines that the finder follows.
        wider, familiar, _named = _beyond(grid, source, taught)
        if not (grows := familiar > _MOST_OF_A_ROW).any() or max(grid.shape) >= MOST_LINES:
            break
        top, bottom, left, right = (~grows).astype(int)
        grid = Grid(wider[top : len(wider) - bottom, left : wider.shape[1] - right])
    if len(template.blocks) > 1 and {mesh_shape(block.mesh) for block in template.blocks} == {grid.shape}:
        grid = replace(grid, doubt="")
    elif not grid.doubt and (_beyond(grid, source, taught)[2] > _SOME_OF_A_ROW).any():
        grid = replace(grid, doubt=_GOES_ON)
    corners = as_quad(grid.corners)
    chosen = {**outcome.chosen, "rows": grid.shape[0], "columns": grid.shape[1], "corners": corners}
    return replace(outcome, output=replace(outcome.output, grid=grid), chosen=chosen, place=corners)


def _beyond(grid: Grid, source: Source, taught: Taught) -> tuple[Points, Floats, Floats]:
    """The mesh with a ring of cells more. For each side, the shares that are like examples, and like symbols."""
    wider = evened(grid.mesh, 1)
    wider[1:-1, 1:-1] = grid.mesh
    rows, columns = mesh_shape(wider)
    crops = evenly_exposed(cut(source.levels, wider)).reshape(rows, columns, SIDE, SIDE, 3)
    in_picture = source.covers(mesh_cells(wider).mean(axis=2))
    familiar, named = [], []
    for side in (np.s_[0, 1:-1], np.s_[-1, 1:-1], np.s_[1:-1, 0], np.s_[1:-1, -1]):
        judged = taught.ridge.judge(crops[side])
        is_familiar = (judged.strangeness < _FAMILIAR) & (judged.chances.max(axis=1) > USUAL_DOUBT) & in_picture[side]
        familiar.append(is_familiar.mean())
        likeliest = judged.chances.argmax(axis=1)
        is_a_margin = np.ptp(likeliest) == 0  # It may have the colour of a tile.
        named.append(0 if is_a_margin else (is_familiar & (likeliest > 0)).mean())
    return wider, np.array(familiar), np.array(named)


def _with_corners(aligned: Aligned, params: GridParams) -> list[PageGrid]:
    """A person's corners are those of the nearest grid, or of the first if the page was not found."""
    assert aligned.page
    quad = np.roll(clockwise(np.array(params.corners)), (params.turn or 0) // 90, axis=0)
    meshes = aligned.page.meshes

    def moved(number: int, by: int, corners: Points) -> PageGrid:
        mesh = transform(homography(mesh_corners(meshes[by]), corners), meshes[number])
        doubt = "" if number == by else _BY_HAND
        return PageGrid(mesh, number == by, doubt, number=number, covered=np.zeros(mesh_shape(mesh), bool))

    if not aligned.grids:
        return [moved(number, 0, quad) for number in range(len(meshes))]
    ways = [(grid, np.roll(quad, turns, axis=0)) for grid in aligned.grids for turns in range(4)]
    nearest, corners = min(ways, key=lambda way: np.abs(way[0].corners - way[1]).sum())
    return [moved(grid.number, grid.number, corners) if grid is nearest else grid for grid in aligned.grids]


@dataclass(frozen=True)
class TaughtParams:
    examples: str = file(help=EXAMPLES_HELP)
    reach: float = slider(
        1.0, 0.3, 4.0, tuned=False, idle=_NO_EXAMPLES, help="How unlike its examples a cell may be, without a doubt."
    )
    least_mark: float = slider(
        0.42, 0.1, 0.9, idle=_NO_MARKS, help="A box with this share of the sheet's usual mark is marked."
    )
    questions: str | None = choice(
        None, ("across", "down"), general=True, idle=_NO_MARKS, help="Which way the boxes of one question run."
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class Marks(CellScores):
    """Of boxes that were compared with the blank page."""

    added: Floats
    strengths: Floats


@dataclass(frozen=True, eq=False, kw_only=True)
class Resembling(CellScores):
    """Of cells that were compared with examples."""

    strangeness: Floats


def read_taught(game: str, cells: Cells, params: TaughtParams) -> Outcome[CellScores | None]:
    """The align stage has loaded the file, and would have failed if that could not be done."""
    taught = load_taught(stamp_of(params.examples))
    if taught.template.game != game:
        failure = f"The examples {params.examples} were learned for the game {taught.template.game}."
        return Outcome(None, failure=failure, bad_setting=True)
    grid = cells.grid
    if isinstance(grid, PageGrid) and taught.page and taught.template.mark:
        block = taught.template.blocks[grid.number]
        ink = added_ink(cells.colour_crops, taught.page.blanks(block, cells.margin))
        strengths, too_heavy = mark_strengths(ink, taught.template.mark)
        questions = params.questions or ("down" if block.down else "across")
        outside = cells.as_grid(~cells.in_picture)
        covered = (grid.covered | ink.lacks_print) & ~outside
        marks = Marks.of(
            cells,
            taught.tokens[:2],
            mark_chances(strengths, too_heavy, params.least_mark),
            covered=covered,
            unseen=covered | outside,
            questions=questions,
            added=ink.patches,
            strengths=strengths,
        )
        return Outcome(marks, {"questions": questions})
    return Outcome(_by_examples(cells, grid, taught, params.reach))


def _by_examples(cells: Cells, grid: Grid, taught: Taught, reach: float) -> Resembling:
    crops = evenly_exposed(cells.crops)
    judged = taught.ridge.judge_twice(crops)
    strangeness = _beside_the_board(judged)
    unlike = _DOUBT_AT_THE_LIMIT * (strangeness[:, None] / reach).clip(max=2) ** _STEEPNESS
    chances = (judged.chances + unlike / len(taught.tokens)) / (1 + unlike)
    nearest = zip(positions_where(np.ones(grid.shape, bool)), judged.example, strict=True)
    return Resembling.of(
        cells,
        taught.tokens,
        chances,
        patches=cells.as_grid(crops),
        examples={position: taught.examples[index] for position, index in nearest},
        strangeness=cells.as_grid(strangeness),
    )


def _beside_the_board(judged: Judged) -> Floats:
    """Where most pieces are just like their examples, one that is only close may be a piece that no lesson had."""
    is_piece = judged.chances.argmax(axis=1) > 0
    if is_piece.sum() < _FEWEST_PIECES:
        return judged.strangeness
    limit = np.clip(_BEYOND_MOST * np.quantile(judged.strangeness[is_piece], 0.75), _CLOSEST_LIMIT, 1)
    return np.where(is_piece, judged.strangeness / limit, judged.strangeness)


def score_views(scores: CellScores | None, *_inputs: object) -> list[View]:
    if scores is None:
        return []
    legend = "What each cell was taken for, and its score. A dash is empty."
    if isinstance(scores, Resembling):
        strangeness = Quantity("distance from its examples", lambda: scores.strangeness, (0, 2), setting="read.reach")
        return [scores.gallery(legend, quantities=(strangeness,))]
    if not isinstance(scores, Marks):
        return [scores.gallery(legend)]
    strength = (Quantity("strength", lambda: scores.strengths, (0, 1.2), setting="read.least_mark"),)
    captions = tuple(f"{value:.2f}" for value in scores.strengths.flat)
    added = (255 * (1 - scores.added / max(scores.added.max(), 0.5))).astype(np.uint8)
    about = "The ink that the blank page has not. Under each box: its strength, where the usual mark has 1."
    return [
        scores.gallery(legend, quantities=strength),
        GalleryView("Added ink", added, captions, about, quantities=strength),
    ]
