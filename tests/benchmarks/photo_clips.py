"""Clips made from labelled photos, in which things go wrong as they do before a camera."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

import pipeline
from pipeline.core.arrays import Bools, Floats, Points, Rgb
from pipeline.core.board import Rows, label_rows
from pipeline.core.geometry import UNIT_SQUARE, homography, mesh_corners, mesh_of, transform
from pipeline.files.labels import read_cases
from pipeline.files.pictures import load_picture
from pipeline.live.frames import is_inside
from pipeline.registry import GAMES, examine
from pipeline.vision.sampling import places_in

SIZE = np.array([960, 540])
_MIDDLE = SIZE / 2
_CELL = 44  # pixels
_SIDE = 9 * _CELL
_PAGE_CELL = 56  # pixels, in a page, which is the photo cut down to its board
_PAGE_RIM = 0.6  # cells
_TABLE = (150, 125, 100)
_NOISE = 3  # levels
_SKINS = [(224, 172, 140), (198, 134, 100), (120, 80, 58)]
_SYMBOL_PLACES = (np.arange(9)[:, None] + [0.15, 0.5, 0.85]).ravel()  # A cell is seen if these places across it are.
_WASHED_OUT = 0.3  # With more glare than this, a place does not count as seen.


@dataclass(frozen=True, eq=False)
class Page:
    image: Rgb
    mesh: Points
    givens: Rows
    solution: Rows | None


@dataclass(frozen=True, eq=False)
class Shown:
    """The truth about one board in one frame."""

    page: Page
    mesh: Points
    seen: Bools


@dataclass(frozen=True, eq=False)
class ClipFrame:
    image: Rgb
    boards: list[Shown]


Clip = Callable[[Page, Page, np.random.Generator], Iterator[ClipFrame]]


def pages_in(folder: Path, rng: np.random.Generator) -> Iterator[Page]:
    """In a random order, the photos of a 9x9 that are read right as they are."""
    cases = [case for case in read_cases(folder) if len(case["boards"]) == 1]
    for index in rng.permutation(len(cases)):
        photo = load_picture(folder / cases[index]["file"]).pixels
        reading = examine(photo, [GAMES["sudoku"]], {}).main.reading
        givens = label_rows(cases[index]["boards"][0]["cells"])
        if reading and reading.status == "ok" and reading.shape == (9, 9) and reading.board.cells == givens:
            yield _page(photo, mesh_of(reading.outlines), givens)


def _page(photo: Rgb, mesh: Points, givens: Rows) -> Page:
    """The board keeps the photo's print, light and bend. It is only stood upright and brought to one size."""
    shrink = min(_PAGE_CELL / np.linalg.norm(mesh[4, 5] - mesh[4, 4]), 1)
    photo = cv2.resize(photo, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    matrix = homography(mesh_corners(mesh) * shrink, (UNIT_SQUARE * 9 + _PAGE_RIM) * _PAGE_CELL)
    side = round((9 + 2 * _PAGE_RIM) * _PAGE_CELL)
    image = cv2.warpPerspective(photo, matrix, (side, side), borderMode=cv2.BORDER_REPLICATE)
    return Page(image, transform(matrix, mesh * shrink), givens, _solution_of(givens))


def _solution_of(givens: Rows) -> Rows | None:
    solved = pipeline.solve("".join(token for row in givens for token in row))
    return label_rows(solved.solution) if solved.verdict == "unique" else None


def twin_of(page: Page, rng: np.random.Generator) -> Page:
    """The page with one given printed as another of its symbols. If that can leave a proper puzzle, it does."""
    places = [place for place in np.ndindex(9, 9) if page.givens[place[0]][place[1]] != "."]
    examples = {page.givens[row][column]: (row, column) for row, column in places}
    swaps = [(place, token) for place in places for token in examples if token != page.givens[place[0]][place[1]]]
    for index in rng.permutation(len(swaps)):
        place, token = swaps[index]
        rows = [list(row) for row in page.givens]
        rows[place[0]][place[1]] = token
        givens = label_rows(rows)
        if solution := _solution_of(givens):
            break
    return replace(page, image=_reprinted(page, place, examples[token]), givens=givens, solution=solution)


def _reprinted(page: Page, place: tuple[int, int], like: tuple[int, int]) -> Rgb:
    reach = round(0.4 * _PAGE_CELL)

    def middle_of(cell: tuple[int, int]) -> tuple[slice, slice]:
        x, y = places_in(page.mesh, np.array([cell[0] + 0.5]), np.array([cell[1] + 0.5]))[0, 0].round().astype(int)
        return np.s_[y - reach : y + reach, x - reach : x + reach]

    image = page.image.copy()
    patch = image[middle_of(like)]
    lighting = np.median(image[middle_of(place)], axis=(0, 1)) / np.median(patch, axis=(0, 1))
    image[middle_of(place)] = (patch * lighting).clip(0, 255)
    return image


class _Scene:
    """One frame in the making, with how much of each pixel is hidden."""

    def __init__(self, index: int, sway: Floats) -> None:
        self._image = np.full((SIZE[1], SIZE[0], 3), _TABLE, np.uint8)
        self._hidden = np.zeros(self._image.shape[:2], bool)
        self._pages: list[tuple[Page, Points]] = []
        self._sway = 0.015 * _SIDE * np.sin(index / 6 + sway)  # Each corner wanders by itself, as in a hand.

    def lay(self, page: Page, middle: Points) -> "_Scene":
        matrix = homography(mesh_corners(page.mesh), middle + (UNIT_SQUARE - 0.5) * _SIDE + self._sway)
        cv2.warpPerspective(page.image, matrix, SIZE.tolist(), self._image, borderMode=cv2.BORDER_TRANSPARENT)
        self._pages.append((page, transform(matrix, page.mesh)))
        return self

    def hand(self, tip: Points, skin: tuple[int, int, int]) -> "_Scene":
        """Two fingers that reach up from below."""
        shape = np.zeros(self._hidden.shape, np.uint8)
        for finger in (tip, tip + np.array([1.2, 0.6]) * _CELL):
            root = finger + np.array([0.5, 2]) * _SIDE
            cv2.line(shape, finger.astype(int).tolist(), root.astype(int).tolist(), 255, round(1.3 * _CELL))
        shadow = cv2.blur(np.roll(shape, (6, 6), (0, 1)), (15, 15)).astype(np.float32) / 255
        roundness = cv2.blur(shape, (_CELL // 2, _CELL // 2)).astype(np.float32) / 255
        self._blend(np.zeros_like(self._image), 0.3 * shadow)
        colours = cv2.merge([cv2.convertScaleAbs(roundness, alpha=0.4 * level, beta=0.6 * level) for level in skin])
        self._blend(colours, cv2.blur(shape, (3, 3)).astype(np.float32) / 255)
        self._hidden |= shape > 0
        return self

    def glare(self, middle: Points) -> "_Scene":
        across, down = (np.exp(-((np.arange(SIZE[i]) - middle[i]) ** 2) / (2 * _CELL**2)) for i in (0, 1))
        shine = (1.6 * np.outer(down, across)).clip(0, 1).astype(np.float32)
        self._blend(np.full_like(self._image, 255), shine)
        self._hidden |= shine > _WASHED_OUT
        return self

    def _blend(self, above: Rgb, share: Floats) -> None:
        self._image = cv2.blendLinear(self._image, above, 1 - share, share)

    def expose(self, rng: np.random.Generator) -> ClipFrame:
        grain = rng.integers(0, 2 * _NOISE + 1, self._image.shape, np.uint8)
        boards = [Shown(page, mesh, self._seen(mesh)) for page, mesh in self._pages]
        return ClipFrame(cv2.add(self._image, grain), boards)

    def _seen(self, mesh: Points) -> Bools:
        points = places_in(mesh, _SYMBOL_PLACES, _SYMBOL_PLACES)
        x, y = np.moveaxis(points.clip(0, SIZE - 1).astype(int), -1, 0)
        seen = is_inside(points, self._image) & ~self._hidden[y, x]
        return seen.reshape(9, 3, 9, 3).all(axis=(1, 3))


def _scenes(count: int, rng: np.random.Generator) -> Iterator[tuple[float, _Scene]]:
    """Empty scenes, each with how far through the clip it is, from 0 to 1."""
    sway = rng.uniform(0, 2 * np.pi, (4, 2))
    for index in range(count):
        yield index / (count - 1), _Scene(index, sway)


def _skin(rng: np.random.Generator) -> tuple[int, int, int]:
    return _SKINS[rng.integers(len(_SKINS))]


def _towards_an_edge(rng: np.random.Generator) -> Points:
    """The move that takes the board's middle to one of the frame's edges."""
    return _MIDDLE * [(1, 0), (-1, 0), (0, 1), (0, -1)][rng.integers(4)]


def sliding_out_and_back(page: Page, _other: Page, rng: np.random.Generator) -> Iterator[ClipFrame]:
    out = _towards_an_edge(rng) * rng.uniform(0.9, 1.6)
    for time, scene in _scenes(60, rng):
        yield scene.lay(page, _MIDDLE + out * np.sin(np.pi * min(1.2 * time, 1)) ** 2).expose(rng)


def cut_off_at_first(page: Page, _other: Page, rng: np.random.Generator) -> Iterator[ClipFrame]:
    out = _towards_an_edge(rng)
    for time, scene in _scenes(45, rng):
        yield scene.lay(page, _MIDDLE + out * max(1 - 1.4 * time, 0)).expose(rng)


def hand_from_the_start(page: Page, _other: Page, rng: np.random.Generator) -> Iterator[ClipFrame]:
    tip = _MIDDLE + rng.uniform(-0.35, 0.1, 2) * _SIDE
    skin = _skin(rng)
    for time, scene in _scenes(45, rng):
        withdrawn = np.array([0.5, 2]) * _SIDE * max(time - 0.3, 0)
        yield scene.lay(page, _MIDDLE).hand(tip + withdrawn, skin).expose(rng)


def sweeping_hand(page: Page, _other: Page, rng: np.random.Generator) -> Iterator[ClipFrame]:
    """The board is never whole."""
    skin = _skin(rng)
    height = rng.uniform(-0.5, -0.2)
    for time, scene in _scenes(45, rng):
        tip = _MIDDLE + np.array([-0.15 - 0.35 * np.cos(2 * np.pi * time), height]) * _SIDE
        yield scene.lay(page, _MIDDLE).hand(tip, skin).expose(rng)


def moving_glare(page: Page, _other: Page, rng: np.random.Generator) -> Iterator[ClipFrame]:
    """The board is never whole."""
    start = rng.uniform(0, 2 * np.pi)
    for time, scene in _scenes(45, rng):
        angle = start + 2 * np.pi * time
        spot = _MIDDLE + 0.3 * _SIDE * np.array([np.cos(angle), np.sin(angle)])
        yield scene.lay(page, _MIDDLE).glare(spot).expose(rng)


def twin_puzzle(page: Page, _other: Page, rng: np.random.Generator) -> Iterator[ClipFrame]:
    twin = twin_of(page, rng)
    for time, scene in _scenes(24, rng):
        yield scene.lay(page if time < 0.4 else twin, _MIDDLE).expose(rng)


def two_boards(page: Page, other: Page, rng: np.random.Generator) -> Iterator[ClipFrame]:
    """The second slides in beside the first."""
    apart = np.array([SIZE[0] / 4, 0])
    for time, scene in _scenes(40, rng):
        still_out = 2 * apart * max(1 - 1.6 * time, 0)
        yield scene.lay(page, _MIDDLE - apart).lay(other, _MIDDLE + apart + still_out).expose(rng)


CLIPS: tuple[Clip, ...] = (
    sliding_out_and_back,
    cut_off_at_first,
    hand_from_the_start,
    sweeping_hand,
    moving_glare,
    twin_puzzle,
    two_boards,
)
