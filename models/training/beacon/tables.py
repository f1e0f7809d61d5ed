"""Photos of drawn tiles on a table, with the place of each tile."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from models.training.beacon.artwork import SIDE, Inks, draw_tile
from models.training.generator.camera import Shot, expose
from models.training.generator.clutter import texture
from models.training.generator.paint import Colour, pick, smooth_noise
from models.training.generator.pose import Pose, pose_for
from pipeline.core.arrays import Points, Position, Rgb, positions_where
from pipeline.core.geometry import UNIT_SQUARE, mesh_cells, transform
from pipeline.games.beacon.rules import BUOY, LIGHTHOUSE, NO_TILE, PLAIN, TURNS, Tokens

OAK = (158, 112, 70)

_GAP = 3  # pixels that are left free around a tile, so that tiles can lie a little out of line
_EDGE_SHADE = 0.6  # The cut edge of a tile is darker than its face.

# What a random game is like.
_KIND_WEIGHTS = {PLAIN: 5, BUOY: 3, LIGHTHOUSE: 2}
_TURNED_SHARE = 0.03
_MOST_ACROSS = 6  # tiles
_STEPS = ((0, 1), (1, 0), (0, -1), (-1, 0))


@dataclass(frozen=True, eq=False)
class Table:
    """A photo of a game, and what it shows."""

    image: Rgb
    tokens: Tokens
    pose: Pose  # of the page on which the tiles were drawn

    def to_picture(self, places: Points) -> Points:
        """Places are (x, y) in tiles, from the board's top left corner."""
        return transform(self.pose.matrix, np.asarray(places) * SIDE)

    def tokens_on(self, mesh: Points) -> Tokens:
        """The right token for each cell of a mesh in the photo, whichever way up that lies."""
        nodes = transform(np.linalg.inv(self.pose.matrix), mesh) / SIDE
        middles = mesh_cells(nodes).mean(axis=2)
        surrounded = np.pad(self.tokens, 1, constant_values=NO_TILE)
        columns = np.clip(np.floor(middles[..., 0]).astype(int) + 1, 0, surrounded.shape[1] - 1)
        rows = np.clip(np.floor(middles[..., 1]).astype(int) + 1, 0, surrounded.shape[0] - 1)
        tokens: Tokens = surrounded[rows, columns]

        x, y = np.median(np.diff(nodes, axis=1), axis=(0, 1))  # which way the mesh's rows run
        mesh_turns = round(np.arctan2(y, x) / (np.pi / 2))
        for position in positions_where(tokens != NO_TILE):
            token = tokens[position]
            tokens[position] = token[0] + TURNS[(TURNS.index(token[1:]) - mesh_turns) % len(TURNS)]
        return tokens


def wood(size: tuple[int, int], rng: np.random.Generator, colour: Colour = OAK) -> Rgb:
    """A table top, whose grain is noise that is stretched far more along it than across."""
    _, height = size
    grain = cv2.resize(rng.normal(size=(height // 3, 7)), size, interpolation=cv2.INTER_CUBIC)
    shade = 1 + 0.07 * grain + 0.1 * smooth_noise(rng, size, knots=5)
    return np.clip(shade[..., None] * colour, 0, 255).astype(np.uint8)


def table_with(rows: Sequence[str], shot: Shot, seed: int = 0, land: float = 0.3, top: Rgb | None = None) -> Table:
    """`rows` hold the board's tokens, and `land` is as for a tile. The table's `top` is of oak, unless one is given."""
    rng = np.random.default_rng(seed)
    tokens = np.array([row.split() for row in rows], "<U2")
    table = _laid_out(tokens, Inks(), land, wood(shot.size, rng) if top is None else top, shot, rng)
    return replace(table, image=expose(table.image, shot, rng))


def random_table(rng: np.random.Generator) -> Table:
    """Any game on any table, in any light, sharp or blurred, and at times cut off by the picture's edge."""
    tokens = _random_tokens(rng)
    shot = _random_shot(max(tokens.shape), rng)
    table = _laid_out(tokens, _random_inks(rng), rng.uniform(0.15, 0.5), _random_top(shot.size, rng), shot, rng)
    warmth = rng.normal(0.05, 0.1)
    in_coloured_light = cv2.transform(table.image, np.diag(np.exp([warmth, 0, -1.5 * warmth])))
    return replace(table, image=expose(in_coloured_light, shot, rng))


def _laid_out(tokens: Tokens, inks: Inks, land: float, top: Rgb, shot: Shot, rng: np.random.Generator) -> Table:
    """The table as the camera faces it, in even light."""
    rows, columns = tokens.shape
    page = np.zeros((rows * SIDE, columns * SIDE, 4), np.uint8)  # It is transparent where there is no tile.
    for row, column in np.argwhere(tokens != NO_TILE):
        tile = draw_tile(tokens[row, column], inks, land, rng)[1 : 1 - _GAP, 1 : 1 - _GAP].copy()
        tile[[0, -1]] = _EDGE_SHADE * tile[[0, -1]]
        tile[:, [0, -1]] = _EDGE_SHADE * tile[:, [0, -1]]
        y, x = np.array([row, column]) * SIDE + rng.integers(0, _GAP, 2)
        page[y : y + len(tile), x : x + len(tile)] = cv2.cvtColor(tile, cv2.COLOR_RGB2RGBA)

    middle = np.array([columns, rows]) * SIDE / 2
    pose = pose_for(middle + (UNIT_SQUARE - 0.5) * max(rows, columns) * SIDE, shot, rng)
    tiles = pose.project(page, np.zeros((*top.shape[:2], 4), np.uint8))
    uncovered = cv2.multiply(top, cv2.merge([255 - tiles[..., 3]] * 3), scale=1 / 255)
    return Table(cv2.add(uncovered, cv2.cvtColor(tiles, cv2.COLOR_RGBA2RGB)), tokens, pose)


def _random_tokens(rng: np.random.Generator) -> Tokens:
    """Each tile is laid beside an earlier one, as in the game."""
    across = int(rng.integers(3, _MOST_ACROSS + 1))
    count = max(rng.uniform(0.4, 0.8) * across**2, 5)
    laid: list[Position] = [(across // 2, across // 2)]
    while len(laid) < count:
        row, column = np.add(laid[rng.integers(len(laid))], _STEPS[rng.integers(len(_STEPS))]).tolist()
        if (row, column) not in laid and 0 <= row < across and 0 <= column < across:
            laid.append((row, column))

    positions = np.array(laid) - np.min(laid, axis=0)
    tokens = np.full(positions.max(axis=0) + 1, NO_TILE, "<U2")
    for row, column in positions:
        turn = rng.choice(TURNS[1:]) if rng.random() < _TURNED_SHARE else ""
        tokens[row, column] = pick(_KIND_WEIGHTS, rng) + turn
    return tokens


def _random_inks(rng: np.random.Generator) -> Inks:
    """As printed in another run, and as another camera shows them: paler or deeper, and a little off in hue."""
    varied = []
    for colour in np.array(Inks()):
        grey = colour.mean()
        deepened = grey + (colour - grey) * rng.uniform(0.65, 1.15)
        varied.append(np.clip(deepened * rng.uniform(0.85, 1.05) + rng.normal(0, 3, 3), 0, 255))
    blue, white, black, red = varied
    brownness = rng.uniform(0, 10)
    return Inks(blue, white, black + brownness * np.array([2, 0.5, 0]), red)


def _random_top(size: tuple[int, int], rng: np.random.Generator) -> Rgb:
    kind = pick({"wood": 5, "white": 1, "blue": 1, "cloth": 3}, rng)
    if kind == "wood":
        return wood(size, rng, np.multiply(OAK, rng.uniform(0.4, 1.4)) + rng.normal(0, 8, 3))
    if kind == "white":
        return np.full((size[1], size[0], 3), rng.uniform(200, 245) + rng.normal(0, 3, 3), np.uint8)
    if kind == "blue":
        return wood(size, rng, np.multiply(Inks().blue, rng.uniform(0.5, 1.1)) + rng.normal(0, 12, 3))
    return texture(rng, size)


def _random_shot(across: int, rng: np.random.Generator) -> Shot:
    pitch = rng.uniform(90, 170)  # pixels
    fill = rng.uniform(0.6, 1.05)
    height = round(across * pitch / fill)
    exposure = rng.uniform(0.35, 1.05)
    is_held_straight = rng.random() < 0.7
    # Most faults take two draws: the worst that they may be in this shot, and how much of that they are.
    return Shot(
        (height * 4 // 3, height),
        fill,
        angle=90 * rng.integers(4) + (rng.normal(0, 4) if is_held_straight else rng.uniform(-45, 45)),
        tilt=rng.choice([0.05, 0.15, 0.3]) * rng.random(),
        shift=(rng.normal(0, 0.06), rng.normal(0, 0.06)),
        shadow=rng.choice([0.2, 0.4, 0.65]) * rng.random(),
        glare=rng.choice([0, 0, 0.8]) * rng.random(),
        exposure=exposure,
        blur=pitch * rng.choice([0.005, 0.008, 0.014]) * rng.uniform(0.4, 1),
        shake=pitch * rng.choice([0, 0, 0, 0.1]) * rng.random(),
        noise=exposure * rng.choice([2, 4, 8]) * rng.random(),
        quality=int(rng.integers(55, 96)),
    )
