"""The lattice stage: where the board is, whatever its skin.

Edges mark only the cells that have sides. Flat tiles, merged ones and those under a cover have none, so the block of
cells with edges is only where the segmentation begins.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from pipeline.core.arrays import Points, Quad, Rgb
from pipeline.core.concerns import Advice
from pipeline.core.geometry import (
    UNIT_SQUARE,
    ImageFrame,
    as_quad,
    clockwise,
    homography,
    mesh_corners,
    mesh_from_lines,
    mesh_shape,
    transform,
)
from pipeline.core.parameters import corners, slider
from pipeline.core.search import CLEAR_GRID
from pipeline.core.stage import Guess, Outcome, Stage, remembered
from pipeline.core.views import ImageView, QuadHandle, Quantity, Shape, View, unplaced_corners
from pipeline.games.minesweeper.edges import Edges
from pipeline.games.minesweeper.segmentation import PITCH, Segmentation, segment, straighten
from pipeline.vision.periodic.lattice import Lattice, likely_lattices, refitted
from pipeline.vision.periodic.pitches import Pitch
from pipeline.vision.periodic.rectangles import Rectangle, best_block
from pipeline.vision.sampling import pixel_centres, places_in
from pipeline.vision.source import Source

_MARGIN = 4  # places around a board that are segmented with it
_MOST_SEGMENTATIONS = 4  # The margin doubles each time that the board reaches into it.
_NEAR_THE_END = 2  # places from the end of a segmentation, at which it sees too little to say that the board stops
_IN_STEP = 0.08  # of a cell. If a new fit moves a board's sides by more, it is segmented again.
_EVEN_CHANCE = 0.5  # A place that is likelier to be the board's adds to a rectangle's gain, and any other takes away.
_COVERED_LOSS = 0.05  # One clear cell in a line outweighs ten covered ones.
_GAIN_STEPS = 100  # A rectangle's gains are whole numbers.

_SMALLEST_PITCH = 8.6  # pixels; the blocks of a JPEG repeat at 8
_SMALLEST_PITCH_IN_A_PHOTO = 11  # Smaller cells are too blurred to read.
_LARGEST_PITCH = 160
_FEWEST_CELLS = 3  # each way
_MOST_CELLS = 120
_MOST_CANDIDATES = 4
_LEAST_SHARE_OF_BEST = 0.02  # A lattice with less of the best one's score is not worth a guess.
_CLEAR_SUPPORT = 0.9  # A block whose cells have this much of their sides needs no second look as a photo.
_LEAST_ON_BOARD = 0.5  # the segmentation's mean chance that the cells are a Minesweeper's


@dataclass(frozen=True, eq=False)
class SegmentedBoard:
    """A board and the places around it."""

    mesh: Points  # of all the places, in the source
    image: Rgb  # as the model saw them
    segmentation: Segmentation
    board: Rectangle  # of the places. There is at least one more on every side.

    @property
    def board_mesh(self) -> Points:
        rows, columns = self.board
        return self.mesh[rows.start : rows.stop + 1, columns.start : columns.stop + 1]

    def frame(self, pitch: int) -> ImageFrame:
        """Of an image of all the places, with `pitch` pixels for each."""
        rows, columns = mesh_shape(self.mesh)
        own_corners = UNIT_SQUARE * (columns, rows) * pitch - 0.5
        return ImageFrame(homography(own_corners, mesh_corners(self.mesh)))


def _segment_around(mesh: Points, source: Source) -> SegmentedBoard:
    """Of a board whose mesh in the source is settled."""
    rows, columns = (np.arange(-_MARGIN, nodes + _MARGIN) for nodes in mesh.shape[:2])
    board = Rectangle(slice(_MARGIN, len(rows) - 1 - _MARGIN), slice(_MARGIN, len(columns) - 1 - _MARGIN))
    return _segmented(places_in(mesh, rows, columns), board, source)


def find_board(lattice: Lattice, edges: Edges, source: Source) -> SegmentedBoard:
    """The board that a lattice's block is a part of. If the segmentation sees none there, the block stands."""
    margin = _MARGIN
    for _ in range(_MOST_SEGMENTATIONS):
        area = lattice.block.widened(margin).within(lattice.places.widened(1))
        segmented = _segmented(edges.frame.to_source(lattice.mesh_of(area)), lattice.block.counted_from(area), source)
        found = _likeliest_block(segmented.segmentation)
        if found is None:
            break
        segmented = replace(segmented, board=found)

        before = replace(lattice, block=found.moved(area.rows.start, area.columns.start))
        lattice = refitted(edges.maps, before)
        surroundings = before.block.widened(_NEAR_THE_END).within(before.places)
        if surroundings.within(area) != surroundings:
            margin *= 2
        elif lattice.coincides_with(before, _IN_STEP):
            break
    return segmented


def _likeliest_block(places: Segmentation) -> Rectangle | None:
    """It leaves a rim of places. A line that is wholly covered is left out, unless the board goes on beyond it."""
    gains = places.on_board - _EVEN_CHANCE
    less_for_covers = gains * (1 - places.covered) ** 2 - _COVERED_LOSS * places.covered
    gains = np.where(gains > 0, less_for_covers, gains)
    block = best_block(np.round(_GAIN_STEPS * gains[1:-1, 1:-1]).astype(int))
    return block.rectangle.moved(1, 1) if block.gain else None


def _segmented(mesh: Points, board: Rectangle, source: Source) -> SegmentedBoard:
    image = straighten(source.levels, mesh)
    if source.covers(mesh).all():
        in_picture = np.ones(image.shape[:2], bool)
    else:
        rows, columns = pixel_centres(mesh, PITCH)
        in_picture = source.covers(places_in(mesh, rows, columns))
    return SegmentedBoard(mesh, image, segment(image, in_picture), board)


@dataclass(frozen=True)
class LatticeParams:
    """What counts as a cell, and what a person may pin."""

    pitch: float | None = slider(None, 6.0, 160.0, unit="px", help="The side of a cell. It is refined from here.")
    support: float = slider(
        0.6, 0.1, 1.0, help="How much of a cell's sides must be edge for it to count as a cell.", seen_in=("Board",)
    )
    candidate: int | None = slider(None, 1, _MOST_CANDIDATES, help="Which of the lattices found to read.")
    corners: Quad | None = corners(help="The board's corners. Drag them in the picture if they are wrong.")


@dataclass(frozen=True, eq=False)
class Minefield:
    """Where the board lies. If the stage fails, either may be missing."""

    segmented: SegmentedBoard | None
    lattice: Lattice | None  # in the edges' pixels
    by_hand: bool = False  # whether a person set its corners, and so vouches that it is a board


_likely_lattices = remembered(likely_lattices)


def lattice(edges: Edges, source: Source, params: LatticeParams) -> Outcome[Minefield]:
    """Find the pitch at which edges repeat, and the block of places at that pitch that is a board."""
    smallest = params.pitch or (_SMALLEST_PITCH_IN_A_PHOTO if edges.is_photo else _SMALLEST_PITCH)
    largest = params.pitch or _LARGEST_PITCH
    lattices = _likely_lattices(edges.maps, smallest, largest, params.support)
    number = params.candidate or 1
    if number > len(lattices):
        failure = "No board: no edges repeat."
        return Outcome(Minefield(None, None), guesses=_guesses([], edges), failure=failure)
    picked = lattices[number - 1]
    pitch = round(picked.pitch.across, 2)

    segmented = None
    if params.corners:
        quad = clockwise(edges.frame.from_source(np.array(params.corners)))
        mesh = edges.frame.to_source(_mesh_within(quad, picked.pitch))
    else:
        segmented = find_board(picked, edges, source)
        mesh = segmented.board_mesh
    guesses = _guesses(lattices, edges)
    is_clear = not edges.is_photo and picked.score > 0 and picked.support[picked.block].mean() > _CLEAR_SUPPORT
    signs = [CLEAR_GRID] if is_clear else []
    corners = as_quad(mesh_corners(mesh))
    seen = partial(Outcome, chosen={"pitch": pitch}, guesses=guesses, signs=signs, place=corners)
    if failure := _size_failure(mesh):
        return seen(Minefield(None, picked), failure=failure, advice=[read_it_anyway(mesh)])
    if segmented and segmented.segmentation.on_board[segmented.board].mean() < _LEAST_ON_BOARD:
        failure = "The grid is no Minesweeper: its squares are unlike any game's tiles."
        return seen(Minefield(segmented, picked), failure=failure)

    minefield = Minefield(segmented or _segment_around(mesh, source), picked, by_hand=bool(params.corners))
    return seen(minefield, chosen={"candidate": number, "pitch": pitch, "corners": corners})


def read_it_anyway(mesh: Points) -> Advice:
    """To place a board by hand is to vouch for it."""
    return Advice("Read It Anyway", {"lattice.corners": as_quad(mesh_corners(mesh))})


def _guesses(lattices: list[Lattice], edges: Edges) -> list[Guess]:
    """The runners-up that could be a board, and the picture taken the other way. All are needless once one is read."""
    guesses = []
    if not edges.is_askew:
        guesses.append(Guess("picture", {"edges.picture": "screenshot" if edges.is_photo else "photo"}))
    for number, other in enumerate(lattices[1:_MOST_CANDIDATES], start=2):
        if other.score >= _LEAST_SHARE_OF_BEST * lattices[0].score:
            guesses.append(Guess("lattice", {"lattice.candidate": number}))
    return guesses


def _mesh_within(quad: Points, pitch: Pitch) -> Points:
    """Divide a quad into cells of about this pitch."""
    top_left, top_right, _, bottom_left = quad
    columns = _cells_along(top_right - top_left, pitch.across)
    rows = _cells_along(bottom_left - top_left, pitch.down)
    unit_mesh = mesh_from_lines(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))
    return transform(homography(UNIT_SQUARE, quad), unit_mesh)


def _cells_along(side: Points, pitch: float) -> int:
    count = round(float(np.linalg.norm(side)) / pitch)
    too_many = _MOST_CELLS + 1  # enough to be refused, without building a vast mesh
    return min(max(count, 1), too_many)


def _size_failure(mesh: Points) -> str:
    """Why a mesh is too small or too large for a board; empty if it is neither."""
    rows, columns = mesh_shape(mesh)
    if min(rows, columns) >= _FEWEST_CELLS and max(rows, columns) <= _MOST_CELLS:
        return ""
    return (
        f"No board: the best block has {rows} by {columns} cells, and a board has {_FEWEST_CELLS} to {_MOST_CELLS} "
        "each way."
    )


def _views(minefield: Minefield, edges: Edges, source: Source) -> list[View]:
    segmented = minefield.segmented
    views: list[View] = [_board_view(segmented.board_mesh if segmented else None, source)]
    if minefield.lattice:
        views.append(_support_view(minefield.lattice, edges.frame))
    if segmented:
        views.append(_segmentation_view(segmented))
    return views


def _board_view(mesh: Points | None, source: Source) -> ImageView:
    lines: tuple[Shape, ...] = ()
    if mesh is None:
        quad = unplaced_corners(source.image)
    else:
        quad = mesh_corners(mesh)
        level_lines = mesh[:, [0, -1]]
        upright_lines = mesh[[0, -1]].swapaxes(0, 1)
        lines = (Shape(level_lines), Shape(upright_lines))
    found = "No board was found." if mesh is None else "The lines are an even lattice, and were not each measured."
    legend = f"{found} Drag the dots to place the board."
    return ImageView("Board", source.image, shapes=lines, handle=QuadHandle("lattice.corners", quad), legend=legend)


def _support_view(fitted: Lattice, edges_frame: ImageFrame) -> ImageView:
    rows, columns = fitted.support.shape
    own_corners = UNIT_SQUARE * (columns, rows) - 0.5
    to_edges = homography(own_corners, mesh_corners(mesh_from_lines(fitted.xs, fitted.ys)))
    image = (255 * fitted.support).astype(np.uint8)
    legend = "One pixel for each place on the lattice: how much of its sides is edge."
    support = Quantity("support", lambda: fitted.support, setting="lattice.support")
    return ImageView("Support", image, edges_frame.after(to_edges), legend=legend, quantities=(support,))


def _segmentation_view(segmented: SegmentedBoard) -> ImageView:
    image = (255 * segmented.segmentation.on_board).astype(np.uint8)
    legend = "One pixel for each place: the chance that it is the board's."
    chance = Quantity("chance", lambda: segmented.segmentation.on_board)
    return ImageView("Segmentation", image, segmented.frame(pitch=1), legend=legend, quantities=(chance,))


LATTICE = Stage("lattice", ("edges", "source"), lattice, _views, LatticeParams)
