"""The lattice stage: the tiles' places, in perspective, with the usual direction of their arrows up."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Ints, Points
from pipeline.core.geometry import cell_at, mesh_cells, mesh_from_lines, transform
from pipeline.core.parameters import choice, slider
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import ImageView, Shape, View
from pipeline.games.beacon.finding.arrow import ARROW_PLACES, DIRECTIONS
from pipeline.games.beacon.finding.evidence import CLEAR_ARROW, corner_responses, measure_artwork
from pipeline.games.beacon.finding.fitting import MOST_TILES, Fit, fit_lattice, tile_centres
from pipeline.games.beacon.stages.arrows import Arrows
from pipeline.games.beacon.stages.balance import Balanced
from pipeline.games.beacon.stages.water import Water
from pipeline.vision.matching import squares
from pipeline.vision.source import Source

_FEWEST_TILES = 2
_ARTWORK_OF_A_TILE = 0.6  # A place with this share of water and land holds a tile, even if its arrow can't be made out.
_ARTWORK_WORTH_A_LOOK = 0.2  # With this share, it does if a closer look finds an arrow.
_LEAST_WATER = 0.15  # of the tiles' area; white paper with marks on it has less
_MARKS_PER_TILE = 6  # The mark of a stray arrow is this many times narrower than a tile.


@dataclass(frozen=True)
class LatticeParams:
    """How neatly the tiles must lie, and which way is up."""

    slack: float = slider(0.11, 0.02, 0.3, unit="tiles", help="How far from its place an arrow may lie.")
    turn: int | None = choice(None, (0, 90, 180, 270), unit="°", help="Turns the board clockwise, to stand it upright.")


@dataclass(frozen=True, eq=False)
class Places:
    """The places of a lattice, and the evidence at each. The arrays start with its shape."""

    mesh: Points  # in the source
    present: Bools  # whether there is a tile
    arrows: Floats  # the best response at each of the four corners, by direction
    artwork: Floats  # the share that is water or land


@dataclass(frozen=True, eq=False)
class Tiling:
    """The board, upright, and what does not fit it."""

    places: Places
    strays: Points  # the matches that lie at no tile's corner, in the source
    arrows_off_board: int  # how many clear ones lie on no tile at all
    tied: bool  # whether two directions are the commonest


def lattice(
    arrows: Arrows, water: Water, balanced: Balanced, _source: Source, params: LatticeParams
) -> Outcome[Tiling | None]:
    """Grow a lattice from the clearest arrows. One that lies at no tile's corner is a rock or a roof."""
    fit = fit_lattice(arrows.peaks, params.slack)
    tiles = tile_centres(arrows.peaks, fit.to_pixels)[fit.inliers].round()
    if len(tiles) < _FEWEST_TILES or np.ptp(tiles, axis=0).max() > MOST_TILES:
        return Outcome(None, failure="No board: the arrows lie on no lattice. Raise the lattice's slack.")

    mesh_in_tiles = _mesh_around(tiles)
    mesh = arrows.frame.to_source(transform(fit.to_pixels, mesh_in_tiles))
    artwork = measure_artwork(balanced.image, water.opened, balanced.frame.from_source(mesh))
    corners = transform(fit.to_pixels, _arrow_places(mesh_in_tiles))
    responses = corner_responses(arrows.gray, corners, artwork.drawn > _ARTWORK_WORTH_A_LOOK, params.slack)
    has_arrow = responses.max(axis=2) >= CLEAR_ARROW
    present = _largest_group(has_arrow | (artwork.drawn > _ARTWORK_OF_A_TILE))
    if present.sum() < _FEWEST_TILES or artwork.water[present].mean() < _LEAST_WATER:
        return Outcome(None, failure="No board: the arrows do not lie on tiles with water. Check the water's mask.")

    places = Places(mesh, present, responses, artwork.drawn)
    commonest = _commonest_directions(places)
    turns = -int(commonest[0]) % len(DIRECTIONS) if params.turn is None else params.turn // 90
    tiling = Tiling(
        places=_turned(_trimmed(places), turns),
        strays=arrows.frame.to_source(arrows.peaks.places[~fit.inliers]),
        arrows_off_board=_count_off_board(arrows, fit, places),
        tied=params.turn is None and len(commonest) > 1,
    )
    return Outcome(tiling, {"turn": 90 * turns})


def _mesh_around(tiles: Points) -> Points:
    """The mesh of these tiles, with one more place on every side for tiles whose arrows were missed."""
    left, top = tiles.min(axis=0) - 1
    right, bottom = tiles.max(axis=0) + 1
    # Tiles are centred on whole numbers, so the lines lie half a tile from them.
    xs = np.arange(left, right + 2) - 0.5
    ys = np.arange(top, bottom + 2) - 0.5
    return mesh_from_lines(xs, ys)


def _arrow_places(mesh_in_tiles: Points) -> Points:
    """Where an arrow of each direction would lie in each place, as (rows, columns, directions, 2)."""
    centres = mesh_in_tiles[:-1, :-1] + 0.5
    places: Points = centres[:, :, None] + ARROW_PLACES
    return places


def _largest_group(present: Bools) -> Bools:
    """Tiles are laid side by side, so one that touches no other is not in play."""
    _, labels = cv2.connectedComponents(present.astype(np.uint8), connectivity=8)
    sizes = np.bincount(labels[present], minlength=1)
    largest: Bools = present & (labels == sizes.argmax())
    return largest


def _commonest_directions(places: Places) -> Ints:
    """The direction in which most arrows point; several if there is a tie."""
    directions = places.arrows.argmax(axis=2)[places.present]
    votes = np.bincount(directions)
    return np.flatnonzero(votes == votes.max())


def _count_off_board(arrows: Arrows, fit: Fit, places: Places) -> int:
    """How many matches lie on no tile, though they are as clear as the board's typical arrow."""
    peaks = arrows.peaks
    clear = peaks.scores >= np.median(peaks.scores[fit.inliers])
    row_of_tiles = mesh_cells(places.mesh)[places.present][None]
    points = arrows.frame.to_source(peaks.places[clear])
    return sum(cell_at(row_of_tiles, (x, y)) is None for x, y in points)


def _trimmed(places: Places) -> Places:
    """Without the empty rows and columns around the tiles."""
    tiles = np.argwhere(places.present)
    top, left = tiles.min(axis=0)
    bottom, right = tiles.max(axis=0) + 1
    return Places(
        mesh=places.mesh[top : bottom + 1, left : right + 1],
        present=places.present[top:bottom, left:right],
        arrows=places.arrows[top:bottom, left:right],
        artwork=places.artwork[top:bottom, left:right],
    )


def _turned(places: Places, turns: int) -> Places:
    """Turned clockwise by so many quarters. Each arrow's direction turns with it."""
    return Places(
        mesh=np.rot90(places.mesh, -turns).copy(),
        present=np.rot90(places.present, -turns).copy(),
        arrows=np.roll(np.rot90(places.arrows, -turns).copy(), turns, axis=2),
        artwork=np.rot90(places.artwork, -turns).copy(),
    )


def _views(tiling: Tiling | None, _arrows: Arrows, _water: Water, _balanced: Balanced, source: Source) -> list[View]:
    if tiling is None:
        return []
    places = tiling.places
    quads = mesh_cells(places.mesh)
    tile_side = float(np.linalg.norm(places.mesh[0, 1] - places.mesh[0, 0]))
    shapes = (
        Shape(quads[~places.present], "added", closed=True),
        Shape(quads[places.present], closed=True),
        Shape(squares(tiling.strays, tile_side / _MARKS_PER_TILE), "rejected", closed=True),
    )
    legend = "Solid: tiles. Dotted: holes. Dashed: matches at no tile's corner."
    return [ImageView("Lattice", source.image, shapes=shapes, legend=legend)]


LATTICE = Stage("lattice", ("arrows", "water", "balance", "source"), lattice, _views, LatticeParams)
