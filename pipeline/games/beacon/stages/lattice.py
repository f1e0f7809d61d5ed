"""The lattice stage: the tiles' places, in perspective, with the usual direction of their arrows up."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Ints, Points
from pipeline.core.geometry import cell_at, mesh_cells, mesh_from_lines, transform
from pipeline.core.parameters import choice, slider
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import ImageView, Shape, View
from pipeline.games.beacon.stages.arrows import ARROW_SHARE, HEIGHT, Arrows, template
from pipeline.games.beacon.stages.water import Balanced, Water
from pipeline.vision.colour import hsv_mask
from pipeline.vision.crops import cut
from pipeline.vision.matching import Peaks, squares
from pipeline.vision.source import Source

# Where the arrow lies from its tile's centre, in tiles, when it points up, right, down and left.
ARROW_PLACES = 0.378 * np.array([(1, -1), (1, 1), (-1, 1), (-1, -1)])
_PITCH = HEIGHT / ARROW_SHARE
_PITCHES = _PITCH * np.geomspace(0.8, 1.25, 6)
_SEEDS = 3
_FEWEST_ARROWS = 2
_MOST_TILES = 24  # each way
_ARTWORK = 0.6  # A place with this share of water and land holds a tile, even if its arrow can't be made out.
_LEAST_DETAIL = 0.03  # The share of even a plain tile that is waves and birds. A blue or white table has none.
CLEAR_ARROW = 0.73  # At a closer look, rocks and roofs stay under this response.
_LEAST_CONTRAST = 0.4
_REACHING = 1.9  # While the lattice is still growing, the slack is this much wider.


@dataclass(frozen=True)
class LatticeParams:
    slack: float = slider(0.11, 0.02, 0.3, unit="tiles", help="How far from its place an arrow may lie.")
    turn: int | None = choice(None, (0, 90, 180, 270), unit="°", help="Turns the board clockwise, to stand it upright.")


@dataclass(frozen=True, eq=False)
class Tiling:
    """The arrays have the board's shape."""

    mesh: Points  # in the source
    present: Ints
    arrows: Floats  # the best response at each of a place's four corners, by direction
    artwork: Floats  # the share of a place that is water or land
    stray: Points  # arrows that fit no place, in the source
    lost: int  # how many clear ones lie on no tile
    tied: bool


def lattice(
    arrows: Arrows, water: Water, balanced: Balanced, _source: Source, params: LatticeParams
) -> Outcome[Tiling | None]:
    """Grow a lattice from the clearest arrows. One that lies at no tile's corner is a rock or a roof."""
    peaks = arrows.peaks
    fits = [
        _grow(peaks, seed, pitch, params.slack) for seed in range(min(_SEEDS, len(peaks.scores))) for pitch in _PITCHES
    ]
    matrix, used = max(fits, key=lambda fit: (peaks.scores[fit[1]] ** 4).sum())
    places = (transform(np.linalg.pinv(matrix), peaks.places[used]) - ARROW_PLACES[peaks.kinds[used]]).round()
    if used.sum() < _FEWEST_ARROWS or np.ptp(places, axis=0).max() > _MOST_TILES:
        return Outcome(None, failure="No board: the arrows lie on no lattice. Raise the lattice's slack.")
    flat = mesh_from_lines(
        *(np.arange(low - 1.5, high + 2) for low, high in zip(places.min(0), places.max(0), strict=True))
    )
    mesh = arrows.frame.to_source(transform(matrix, flat))
    blue, artwork = _artwork(water, balanced, balanced.frame.from_source(mesh))
    responses = _corner_responses(arrows, matrix, flat[:-1, :-1] + 0.5, params.slack, artwork > _ARTWORK / 3)
    present = _largest_group((artwork > _ARTWORK) | (responses.max(axis=2) >= CLEAR_ARROW))
    if present.sum() < _FEWEST_ARROWS or blue[present].mean() < _ARTWORK / 4:
        return Outcome(None, failure="No board: the arrows do not lie on tiles with water. Check the water's mask.")

    votes = np.bincount(responses.argmax(axis=2)[present], minlength=4)
    turns = -int(votes.argmax()) % 4 if params.turn is None else params.turn // 90
    rows, columns = (np.flatnonzero(present.any(axis=axis)) for axis in (1, 0))

    clear = peaks.scores >= np.median(peaks.scores[used])
    off_board = [
        cell_at(mesh_cells(mesh)[present][None], (x, y)) is None for x, y in arrows.frame.to_source(peaks.places[clear])
    ]

    def upright(array: Floats, more: int = 0) -> Floats:
        return np.rot90(array[rows[0] : rows[-1] + 1 + more, columns[0] : columns[-1] + 1 + more], -turns).copy()

    tiling = Tiling(
        mesh=upright(mesh, more=1),
        present=upright(present),
        arrows=np.roll(upright(responses), turns, axis=2),
        artwork=upright(artwork),
        stray=arrows.frame.to_source(peaks.places[~used]),
        lost=sum(off_board),
        tied=params.turn is None and (votes == votes.max()).sum() > 1,
    )
    return Outcome(tiling, {"turn": 90 * turns})


def _grow(peaks: Peaks, seed: int, pitch: float, slack: float) -> tuple[Floats, Ints]:
    """The matrix from tiles to pixels, and which arrows it explains. It reaches a little further each round."""
    offsets = ARROW_PLACES[peaks.kinds]
    matrix = np.diag([pitch, pitch, 1])
    matrix[:2, 2] = peaks.places[seed] - pitch * offsets[seed]
    for reach in (1.5, 1.5, 2.5, 2.5, 3.5, 5, 7, 10, _MOST_TILES, np.inf):
        tiles = transform(np.linalg.pinv(matrix), peaks.places) - offsets
        used = np.linalg.norm(tiles - tiles.round(), axis=1) < (slack * _REACHING if reach < _MOST_TILES else slack)
        used &= np.linalg.norm(tiles, axis=1) < reach
        # A tile has one arrow, and the peaks come strongest first.
        indexes = np.flatnonzero(used)
        used = np.isin(np.arange(len(used)), indexes[np.unique(tiles.round()[used] @ (1, 1j), return_index=True)[1]])
        fitted = _fit(tiles.round()[used], offsets[used], peaks.places[used])
        matrix = matrix if fitted is None else fitted
    return matrix, used


def _fit(tiles: Points, offsets: Points, seen: Points) -> Floats | None:
    """As free a mapping as the tiles' spread can pin down."""
    if len(tiles) < 2:
        return None
    ideal = tiles + offsets
    breadth = np.linalg.svd(tiles - tiles.mean(axis=0), compute_uv=False)[-1]
    if len(ideal) >= 6 and breadth > 1.4:
        return cv2.findHomography(ideal, seen)[0]
    if len(ideal) >= 4 and breadth > 0.9:
        return np.vstack([np.linalg.lstsq(np.column_stack([ideal, np.ones(len(ideal))]), seen)[0].T, [0, 0, 1]])
    gain, shift = np.polyfit(ideal @ (1, 1j), seen @ (1, 1j), 1)
    return np.array([[gain.real, -gain.imag, shift.real], [gain.imag, gain.real, shift.imag], [0, 0, 1]])


def _corner_responses(arrows: Arrows, matrix: Floats, centres: Points, slack: float, wanted: Ints) -> Floats:
    """A closer look at the wanted places, which ignores whatever coast or rock lies beyond the arrow's halo."""
    side, best = 2 * round(slack * _PITCH * 0.8) + len(template(0)), np.zeros((*centres.shape[:2], 4))
    pixels = np.clip(transform(matrix, centres[:, :, None] + ARROW_PLACES), -1e4, 1e4).round()
    for row, column, turn in np.argwhere(wanted[..., None].repeat(4, axis=2)).tolist():
        near = cv2.getRectSubPix(arrows.gray, (side, side), pixels[row, column, turn].tolist()).astype(np.float32)
        if np.ptp(near) > _LEAST_CONTRAST * near.max():
            look = template(90 * turn)
            within = cv2.morphologyEx(
                (np.abs(look) > 0.3).astype(np.float32), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)
            )
            response = cv2.matchTemplate(near, look, cv2.TM_CCOEFF_NORMED, mask=within)
            best[row, column, turn] = np.nan_to_num(response, posinf=0).max()
    return best


def _artwork(water: Water, balanced: Balanced, mesh: Points) -> tuple[Floats, Floats]:
    """For each place, its share of water, and its share of water and land if anything is drawn on them."""
    gray = cv2.cvtColor(balanced.image, cv2.COLOR_RGB2GRAY)
    land = cv2.dilate(hsv_mask(balanced.image, (0, 360), (0, 20), (68, 100)), np.ones((5, 5), np.uint8))
    detail = cv2.inRange(
        cv2.morphologyEx(gray, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)), np.array(35), np.array(255)
    )
    layers = np.pad(cv2.merge([water.opened, np.maximum(water.opened, land), detail]), ((1, 1), (1, 1), (0, 0)))
    shares = cut((layers,), mesh + 1, margin=0.1).mean(axis=(1, 2)).reshape(len(mesh) - 1, -1, 3) / 255
    return shares[..., 0], shares[..., 1] * np.minimum(shares[..., 2] / _LEAST_DETAIL, 1)


def _largest_group(present: Ints) -> Ints:
    """Tiles are laid side by side, so one that touches no other is not in play."""
    _, labels = cv2.connectedComponents(present.astype(np.uint8), connectivity=8)
    largest: Ints = present & (labels == np.bincount(labels[present], minlength=1).argmax())
    return largest


def _views(tiling: Tiling | None, _arrows: Arrows, _water: Water, _balanced: Balanced, source: Source) -> list[View]:
    if tiling is None:
        return []
    quads = mesh_cells(tiling.mesh)
    side = float(np.linalg.norm(quads[0, 0, 1] - quads[0, 0, 0]))
    shapes = (
        Shape(quads[~tiling.present], "added", closed=True),
        Shape(quads[tiling.present], closed=True),
        Shape(squares(tiling.stray, side / 6), "rejected", closed=True),
    )
    legend = "Solid: tiles. Dotted: holes. Dashed: matches at no tile's corner."
    return [ImageView("Lattice", source.image, shapes=shapes, legend=legend)]


LATTICE = Stage("lattice", ("arrows", "water", "balance", "source"), lattice, _views, LatticeParams)
