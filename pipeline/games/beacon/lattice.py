"""The lattice stage: the tiles' places, in perspective, with the usual direction of their arrows up.

In the tiles' own coordinates, every tile's centre is a pair of whole numbers, and its arrow lies at a known offset. The
fit starts from one arrow and a guess at the tiles' size. It takes in the arrows nearby that fall on the lattice, fits
the mapping to them again, and reaches a little further. So the error of the first guess never builds up to a whole
tile. Several starts are tried, and the one that explains the most wins.
"""

from dataclasses import dataclass
from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Ints, Mask, Points
from pipeline.core.geometry import mesh_cells, mesh_from_lines, transform
from pipeline.core.parameters import choice, slider
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import ImageView, Shape, View
from pipeline.games.beacon.arrows import (
    ARROW_PLACES,
    DIRECTIONS,
    TEMPLATE_SIDE,
    TILE_SIDE,
    Arrows,
    template,
    template_mask,
)
from pipeline.games.beacon.water import Balanced, Water
from pipeline.vision.crops import cut
from pipeline.vision.matching import Peaks, squares
from pipeline.vision.source import Source

MOST_TILES = 24  # each way

# The starts: each of the strongest few arrows, with each of these sizes. An arrow's height gives only a rough one.
_SEEDS = 3
_PITCHES = TILE_SIDE * np.geomspace(0.8, 1.25, 6)
_SCORE_POWER = 4  # A few clear arrows count for more than many faint ones.

# How far from the seed each round reaches, in tiles.
_GROWING_REACHES = (1.5, 1.5, 2.5, 2.5, 3.5, 5, 7, 10)
_FINAL_REACHES = (MOST_TILES, np.inf)
_GROWING_SLACK = 1.9  # While the lattice is still growing, the slack is this much wider.

# What it takes to pin down each kind of mapping. The breadth of two tiles in each of two rows is 1.
_ARROWS_FOR_SIMILARITY = 2
_ARROWS_FOR_AFFINE = 4
_BREADTH_FOR_AFFINE = 0.9
_ARROWS_FOR_PERSPECTIVE = 6
_BREADTH_FOR_PERSPECTIVE = 1.4

CLEAR_ARROW = 0.73  # At a closer look, rocks and roofs stay under this response.

_MARGIN = 0.1  # of a place is left out at each side, where a neighbour may reach in

_SHARE_OF_SLACK = 0.8  # The closer look is a square. With this much of the slack, it covers about the same area.
_LEAST_CONTRAST = 0.4  # of its lightest pixel; with less there is no ink, and noise alone could correlate
_FARTHEST_PIXEL = 1e4  # Near the horizon, a homography gives coordinates that are too large to sample at.

FEWEST_TILES = 2
_PLACES_AROUND = 3  # the arrows that were found. Tiles may lie there whose arrows are blurred or covered.
_WATER_WORTH_A_LOOK = 0.02  # A place with this share of water is searched for an arrow.
_LEAST_WATER = 0.15  # of the tiles' area; white paper with marks on it has less
_SHARP_ARROW = 0.86  # The response that most arrows reach in a sharp photo.
_MARKS_PER_TILE = 6  # The mark of a stray arrow is this many times narrower than a tile.


class Fit(NamedTuple):
    """A lattice, and the peaks that are arrows on it."""

    to_pixels: Floats  # the homography from tiles
    inliers: Bools  # for each peak


def fit_lattice(peaks: Peaks, slack: float) -> Fit:
    """There must be a peak. An inlier lies within `slack` tiles of an arrow's place."""
    fits = []
    for seed in range(min(_SEEDS, len(peaks))):
        for pitch in _PITCHES:
            fits.append(_grow(peaks, seed, pitch, slack))
    return max(fits, key=lambda fit: (peaks.scores[fit.inliers] ** _SCORE_POWER).sum())


def tile_centres(peaks: Peaks, to_pixels: Floats) -> Points:
    """For each peak, the centre of the tile whose arrow it would be. On the lattice, these are whole numbers."""
    centres: Points = transform(np.linalg.pinv(to_pixels), peaks.places) - ARROW_PLACES[peaks.kinds]
    return centres


def _grow(peaks: Peaks, seed: int, pitch: float, slack: float) -> Fit:
    """The lattice that starts square, with the seed's tile at (0, 0)."""
    x, y = peaks.places[seed] - pitch * ARROW_PLACES[peaks.kinds[seed]]
    to_pixels = np.array([[pitch, 0, x], [0, pitch, y], [0, 0, 1]])
    for reach in _GROWING_REACHES:
        to_pixels, inliers = _refit(peaks, to_pixels, reach, slack * _GROWING_SLACK)
    for reach in _FINAL_REACHES:
        to_pixels, inliers = _refit(peaks, to_pixels, reach, slack)
    return Fit(to_pixels, inliers)


def _refit(peaks: Peaks, to_pixels: Floats, reach: float, slack: float) -> Fit:
    """One round: find the arrows within reach that lie on the lattice, and fit it to them."""
    centres = tile_centres(peaks, to_pixels)
    tiles = centres.round()
    on_lattice = np.linalg.norm(centres - tiles, axis=1) < slack
    within_reach = np.linalg.norm(centres, axis=1) < reach
    inliers = strongest_on_each_tile(tiles, on_lattice & within_reach)
    better = _fit_mapping(tiles[inliers], ARROW_PLACES[peaks.kinds[inliers]], peaks.places[inliers])
    return Fit(to_pixels if better is None else better, inliers)


def strongest_on_each_tile(tiles: Points, candidates: Bools) -> Bools:
    """A tile has one arrow. Peaks come strongest first, so that is its first candidate."""
    first_on: dict[tuple[float, float], int] = {}
    for index in np.flatnonzero(candidates).tolist():
        x, y = tiles[index]
        first_on.setdefault((x, y), index)
    strongest = np.zeros_like(candidates)
    strongest[list(first_on.values())] = True
    return strongest


def _fit_mapping(tiles: Points, offsets: Points, pixels: Points) -> Floats | None:
    """As free a mapping from arrows to pixels as the tiles' spread can pin down; None if there are too few."""
    if len(tiles) < _ARROWS_FOR_SIMILARITY:
        return None
    arrows = tiles + offsets
    breadth = _breadth(tiles)
    if len(tiles) >= _ARROWS_FOR_PERSPECTIVE and breadth > _BREADTH_FOR_PERSPECTIVE:
        perspective, _ = cv2.findHomography(arrows, pixels)
        return perspective
    if len(tiles) >= _ARROWS_FOR_AFFINE and breadth > _BREADTH_FOR_AFFINE:
        return _fit_affine(arrows, pixels)
    return _fit_similarity(arrows, pixels)


def _breadth(points: Points) -> float:
    """Their spread in the direction in which it is least; 0 if they lie in a line."""
    spreads = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    return float(spreads[-1])


def _fit_affine(start: Points, end: Points) -> Floats:
    homogeneous = np.column_stack([start, np.ones(len(start))])
    solution, *_ = np.linalg.lstsq(homogeneous, end)
    return np.vstack([solution.T, [0, 0, 1]])


def _fit_similarity(start: Points, end: Points) -> Floats:
    """A turn, a scaling and a shift. With points as complex numbers, that is `factor * z + shift`: a straight line."""
    factor, shift = np.polyfit(_as_complex(start), _as_complex(end), deg=1)
    return np.array([[factor.real, -factor.imag, shift.real], [factor.imag, factor.real, shift.imag], [0, 0, 1]])


def _as_complex(points: Points) -> Floats:
    return points[:, 0] + 1j * points[:, 1]


def water_shares(water: Mask, mesh: Points) -> Floats:
    """How much of each place is water. The mesh is in the mask's pixels."""
    # Sampling repeats an image's rim beyond it. With an empty rim, what lies outside the picture is empty too.
    layers = cv2.cvtColor(np.pad(water, 1), cv2.COLOR_GRAY2RGB)
    crops = cut((layers,), mesh + 1, margin=_MARGIN)
    shares: Floats = crops[..., 0].mean(axis=(1, 2)) / 255
    return shares.reshape(len(mesh) - 1, -1)


def corner_responses(gray: Gray, corners: Points, wanted: Bools, slack: float) -> Floats:
    """A closer look for an arrow at each corner of the wanted places. The others get a response of 0.

    `corners` is (rows, columns, directions, 2): where in `gray` an arrow of each direction would lie.
    """
    side = TEMPLATE_SIDE + 2 * round(slack * TILE_SIDE * _SHARE_OF_SLACK)
    pixels = np.clip(corners, -_FARTHEST_PIXEL, _FARTHEST_PIXEL).round()
    responses = np.zeros(corners.shape[:3])
    for row, column in np.argwhere(wanted):
        for turns, centre in enumerate(pixels[row, column].tolist()):
            patch = cv2.getRectSubPix(gray, (side, side), centre).astype(np.float32)
            responses[row, column, turns] = _arrow_response(patch, 90 * turns)
    return responses


def _arrow_response(patch: Floats, degrees: float) -> float:
    """The best match in a patch. It ignores whatever coast or rock lies beyond the arrow's halo."""
    if np.ptp(patch) <= _LEAST_CONTRAST * patch.max():
        return 0
    response = cv2.matchTemplate(patch, template(degrees), cv2.TM_CCOEFF_NORMED, mask=template_mask(degrees))
    return float(np.nan_to_num(response, posinf=0).max())  # A flat part of the patch divides by 0.


@dataclass(frozen=True)
class LatticeParams:
    """How neatly the tiles must lie, and which way is up."""

    slack: float = slider(0.11, 0.02, 0.3, unit="tiles", help="How far from its place an arrow may lie.")
    turn: int | None = choice(None, (0, 90, 180, 270), unit="°", help="Turns the board clockwise, to stand it upright.")


@dataclass(frozen=True, eq=False)
class Tiling:
    """The places on and around the board, upright, and the arrows at each."""

    mesh: Points  # in the source
    arrows: Floats  # (rows, columns, directions): the best response at each corner of a place
    strays: Points  # the matches that lie at no tile's corner, in the source
    clear_matches: Points  # those that are as clear as the board's typical arrow, wherever they lie
    tied: bool  # whether two directions are the commonest

    @property
    def has_arrow(self) -> Bools:
        return _has_arrow(self.arrows)

    @property
    def blur(self) -> float:
        """From 0 if the usual arrow matches as a sharp one does, to 1 if it barely counts as an arrow."""
        usual = float(np.median(self.arrows.max(axis=2)[self.has_arrow]))
        return max(_SHARP_ARROW - usual, 0) / (_SHARP_ARROW - CLEAR_ARROW)


def lattice(
    arrows: Arrows, water: Water, balanced: Balanced, source: Source, params: LatticeParams
) -> Outcome[Tiling | None]:
    """Grow a lattice from the clearest arrows. One that lies at no tile's corner is a rock or a roof."""
    peaks = arrows.peaks
    fit = fit_lattice(peaks, params.slack)
    tiles = tile_centres(peaks, fit.to_pixels)[fit.inliers].round()
    if len(tiles) < FEWEST_TILES or np.ptp(tiles, axis=0).max() > MOST_TILES:
        return Outcome(None, failure="No board: the arrows lie on no lattice.")

    mesh_in_tiles = _mesh_around(tiles)
    mesh = arrows.frame.to_source(transform(fit.to_pixels, mesh_in_tiles))
    in_view = _part_in_view(mesh, source)
    mesh_in_tiles = mesh_in_tiles[in_view]
    mesh = mesh[in_view]
    shares = water_shares(water.opened, balanced.frame.from_source(mesh))
    corners = transform(fit.to_pixels, _arrow_places(mesh_in_tiles))
    responses = corner_responses(arrows.gray, corners, shares > _WATER_WORTH_A_LOOK, params.slack)
    has_arrow = _has_arrow(responses)
    if not has_arrow.any() or shares[has_arrow].mean() < _LEAST_WATER:
        return Outcome(None, failure="No board: the arrows do not lie on tiles with water.")

    commonest = _commonest_directions(responses[has_arrow])
    turns = -int(commonest[0]) % len(DIRECTIONS) if params.turn is None else params.turn // 90
    is_clear = peaks.scores >= np.median(peaks.scores[fit.inliers])
    tiling = Tiling(
        mesh=np.rot90(mesh, -turns).copy(),
        arrows=np.roll(np.rot90(responses, -turns), turns, axis=2),  # Each arrow's direction turns with the board.
        strays=arrows.frame.to_source(peaks.places[~fit.inliers]),
        clear_matches=arrows.frame.to_source(peaks.places[is_clear]),
        tied=params.turn is None and len(commonest) > 1,
    )
    return Outcome(tiling, {"turn": 90 * turns})


def _mesh_around(tiles: Points) -> Points:
    """The mesh of these tiles and of the places around them."""
    left, top = tiles.min(axis=0) - _PLACES_AROUND
    right, bottom = tiles.max(axis=0) + _PLACES_AROUND
    # Tiles are centred on whole numbers, so the lines lie half a tile from them.
    xs = np.arange(left, right + 2) - 0.5
    ys = np.arange(top, bottom + 2) - 0.5
    return mesh_from_lines(xs, ys)


def _part_in_view(mesh: Points, source: Source) -> tuple[slice, slice]:
    """The rows and columns of a mesh without those that lie wholly beyond the picture."""
    seen = np.argwhere(source.covers(mesh))
    if not len(seen):
        return slice(None), slice(None)
    top, left = np.maximum(seen.min(axis=0) - 1, 0)
    bottom, right = seen.max(axis=0) + 1
    return slice(top, bottom + 1), slice(left, right + 1)


def _arrow_places(mesh_in_tiles: Points) -> Points:
    """Where an arrow of each direction would lie in each place, as (rows, columns, directions, 2)."""
    centres = mesh_in_tiles[:-1, :-1] + 0.5
    places: Points = centres[:, :, None] + ARROW_PLACES
    return places


def _has_arrow(responses: Floats) -> Bools:
    has_arrow: Bools = responses.max(axis=2) >= CLEAR_ARROW
    return has_arrow


def _commonest_directions(responses: Floats) -> Ints:
    """The direction in which most of these arrows point; several if there is a tie."""
    votes = np.bincount(responses.argmax(axis=1))
    return np.flatnonzero(votes == votes.max())


def _views(tiling: Tiling | None, _arrows: Arrows, _water: Water, _balanced: Balanced, source: Source) -> list[View]:
    if tiling is None:
        return []
    quads = mesh_cells(tiling.mesh)
    with_arrow = quads[tiling.has_arrow]
    in_picture = source.covers(quads).all(axis=2)
    tile_side = float(np.linalg.norm(with_arrow[0, 1] - with_arrow[0, 0]))
    shapes = (
        Shape(quads[in_picture & ~tiling.has_arrow], "added", closed=True),
        Shape(with_arrow, closed=True),
        Shape(squares(tiling.strays, tile_side / _MARKS_PER_TILE), "rejected", closed=True),
    )
    legend = "Solid: places with an arrow. Dotted: places inferred from those. Dashed: matches at no tile's corner."
    return [ImageView("Lattice", source.image, shapes=shapes, legend=legend)]


LATTICE = Stage("lattice", ("arrows", "water", "balance", "source"), lattice, _views, LatticeParams)
