"""Answer sheets, surveys and Go diagrams, drawn and photographed, for the samples and the tests of teaching."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import cv2
import numpy as np

from models.training.beacon.tables import wood
from models.training.generator.camera import Shot, expose
from models.training.generator.paint import smooth_noise
from pipeline.core.arrays import Bools, Image, Points, Rgb
from pipeline.core.geometry import UNIT_SQUARE, homography, mesh_from_lines, transform
from resources.lettering import BOLD, write

Stroke = Literal["fill", "cross", "tick"]

_PAGE = 1000, 1400  # width and height
_PAPER = 246, 244, 238
_PRINT = 40, 40, 44
_WORDS = "the staff room was clean quiet food price would come again service friendly quick easy to find our visit"
_CURL_ROUNDS = 6  # to find where the curl has moved a point

PEN = 30, 40, 120
PENCIL = 105, 105, 110
PHOTO = Shot((1200, 1600), fill=0.8, angle=4, tilt=0.1, bend=0.004, shadow=0.2, blur=0.7, noise=3, quality=85)
SCAN = Shot(_PAGE, fill=1, angle=0.4, blur=0.5, noise=1)


@dataclass(frozen=True)
class Block:
    """A grid on a page, in the page's pixels."""

    left: int
    top: int
    rows: int
    columns: int
    width: int  # of a cell
    height: int

    @property
    def corners(self) -> Points:
        size = self.columns * self.width, self.rows * self.height
        corners: Points = UNIT_SQUARE * size + (self.left, self.top)
        return corners

    def middle(self, row: float, column: float) -> tuple[int, int]:
        return round(self.left + (column + 0.5) * self.width), round(self.top + (row + 0.5) * self.height)


@dataclass(frozen=True, eq=False)
class Page:
    """A picture, with the corners and the tokens of its grids."""

    image: Rgb
    corners: Sequence[Points]
    tokens: Sequence[Image]

    @property
    def cells(self) -> list[tuple[tuple[str, ...], ...]]:
        return [tuple(map(tuple, tokens.tolist())) for tokens in self.tokens]

    @property
    def labels(self) -> list[dict[str, Any]]:
        boards = zip(self.cells, self.corners, strict=True)
        return [{"cells": list(map(" ".join, rows)), "corners": quad.round(1).tolist()} for rows, quad in boards]

    def shot(self, shot: Shot, seed: int = 0) -> Self:
        """As it lies on a table. `fill` is here its share of the picture's height."""
        rng = np.random.default_rng(seed)
        size = np.array(self.image.shape[1::-1])
        turn = cv2.getRotationMatrix2D((0, 0), shot.angle, shot.fill * shot.size[1] / size[1])[:, :2]
        slanted = (UNIT_SQUARE - 0.5) * size * (1 + shot.tilt * rng.uniform(-0.5, 0.5, (4, 2)))
        to_picture = homography(UNIT_SQUARE * size, slanted @ turn.T + np.add(shot.shift, 0.5) * shot.size)
        curl = np.dstack([smooth_noise(rng, shot.size, knots=3) for _ in "xy"]) * shot.bend * shot.size[1]
        pixels = mesh_from_lines(np.arange(shot.size[0]), np.arange(shot.size[1]))
        on_page = transform(np.linalg.inv(to_picture), pixels + curl).astype(np.float32)
        picture = wood(shot.size, rng)
        cv2.remap(self.image, on_page[..., 0], on_page[..., 1], cv2.INTER_LINEAR, picture, cv2.BORDER_TRANSPARENT)
        flat = corners = transform(to_picture, np.array(self.corners))
        for _ in range(_CURL_ROUNDS):
            xs, ys = np.moveaxis(corners.clip(0, np.subtract(shot.size, 1)).astype(int), -1, 0)
            corners = flat - curl[ys, xs]
        return replace(self, image=expose(picture, shot, rng), corners=list(corners))


@dataclass(frozen=True, eq=False)
class Form:
    """A printed page that nobody has filled in."""

    image: Rgb
    blocks: Sequence[Block]

    def answers(self, seed: int, down: bool = False) -> list[Bools]:
        """One box in each row, or with `down` in each column."""
        rng = np.random.default_rng(seed)
        shapes = [(block.columns, block.rows) if down else (block.rows, block.columns) for block in self.blocks]
        chosen = [np.eye(boxes, dtype=bool)[rng.integers(boxes, size=questions)] for questions, boxes in shapes]
        return [marks.T if down else marks for marks in chosen]

    def filled(
        self,
        answers: Sequence[Bools],
        stroke: Stroke = "fill",
        ink: tuple[int, int, int] = PEN,
        faint: Mapping[tuple[int, int, int], float] = {},
        seed: int = 0,
    ) -> Page:
        """`faint` gives the pressure in some boxes, by block, row and column, whether or not they are answers."""
        rng = np.random.default_rng(seed)
        written = np.zeros(self.image.shape[:2], np.uint8)
        pressures = {(n, r, c): rng.uniform(0.85, 1) for n, marks in enumerate(answers) for r, c in np.argwhere(marks)}
        for (number, row, column), pressure in {**pressures, **faint}.items():
            block = self.blocks[number]
            radius = 0.33 * min(block.width, block.height) * rng.uniform(0.85, 1.1)
            middle = block.middle(row, column) + rng.normal(0, radius / 10, 2)
            for path in _paths(stroke, rng):
                points = (middle + radius * (path + rng.normal(0, 0.07, path.shape))).round().astype(np.int32)
                width = round(radius / 3) if stroke == "fill" else 3
                cv2.polylines(written, [points], False, 255 * pressure, width, cv2.LINE_AA)
        cover = (written / 255 * rng.uniform(0.8, 1, written.shape))[..., None]
        image = (self.image * (1 - cover * (1 - np.array(ink) / 255))).astype(np.uint8)
        return Page(image, [block.corners for block in self.blocks], [np.where(marks, "X", ".") for marks in answers])


def _paths(stroke: Stroke, rng: np.random.Generator) -> list[Points]:
    """Within a box that reaches from -1 to 1."""
    if stroke == "cross":
        return [np.array([(-1, -1), (0, 0), (1, 1)]), np.array([(1, -1), (0, 0), (-1, 1)])]
    if stroke == "tick":
        return [np.array([(-0.8, 0), (-0.2, 0.8), (0.3, -0.2), (1.1, -1.1)])]
    turns = np.linspace(0, 7 * np.pi, 40) + rng.uniform(0, 2 * np.pi)
    return [np.column_stack([np.cos(turns), np.sin(turns)]) * np.linspace(0.9, 0, 40)[:, None]]


def _headed(title: str, rng: np.random.Generator) -> Rgb:
    page = np.full((*_PAGE[::-1], 3), _PAPER, np.uint8)
    write(page, title, (90, 130), _PRINT, 52, BOLD)
    write(page, _sentence(rng, 10), (90, 185), _PRINT, 24)
    write(page, "Name ____________________     Date _________", (90, 260), _PRINT, 28)
    write(page, _sentence(rng, 11), (90, 1320), _PRINT, 22)
    return page


def _sentence(rng: np.random.Generator, words: int) -> str:
    return " ".join(rng.choice(_WORDS.split(), words)).capitalize()


def answer_sheet(title: str = "Geography quiz", blocks: int = 2, rows: int = 10, boxes: int = 4, seed: int = 0) -> Form:
    """Numbered rows of lettered bubbles."""
    page = _headed(title, np.random.default_rng(seed))
    room = 840 // blocks
    side = min(72, 900 // rows, room // (boxes + 2))
    placed = [Block(90 + side + room * number, 350, rows, boxes, side, side) for number in range(blocks)]
    for number, block in enumerate(placed):
        for row in range(rows):
            write(page, f"{number * rows + row + 1}", block.middle(row + 0.15, -1.3), _PRINT, side * 2 // 5, BOLD)
            for column in range(boxes):
                cv2.circle(page, block.middle(row, column), side * 7 // 20, _PRINT, 1 + side // 50, cv2.LINE_AA)
                write(page, chr(ord("A") + column), block.middle(row + 0.13, column - 0.12), _PRINT, side * 7 // 20)
    return Form(page, placed)


def survey(title: str = "How was your stay?", rows: int = 12, boxes: int = 5, seed: int = 0) -> Form:
    """A ruled table, with a question at the left of each row."""
    rng = np.random.default_rng(seed)
    page = _headed(title, rng)
    block = Block(530, 400, rows, boxes, 390 // boxes, min(60, 840 // rows))
    for row in range(-1, rows + 1):
        right, y = block.middle(row - 0.5, boxes - 0.5)
        cv2.line(page, (80, y), (right, y), _PRINT, 2)
    for x in (80, *(block.middle(0, column - 0.5)[0] for column in range(boxes + 1))):
        cv2.line(page, (x, block.top - block.height), (x, block.top + rows * block.height), _PRINT, 2)
    for row in range(rows):
        write(page, f"{_sentence(rng, 5)}?", (92, block.middle(row + 0.15, 0)[1]), _PRINT, 21)
    for column in range(boxes):
        write(page, f"{column + 1}", block.middle(-0.85, column - 0.1), _PRINT, 26, BOLD)
    return Form(page, [block])


def go_diagram(seed: int, rows: int = 9, columns: int = 9) -> Page:
    """Stones on the crossings of lines: B is black, and W is white."""
    rng = np.random.default_rng(seed)
    side = 56
    page = np.full((side * (rows + 4), side * (columns + 3), 3), _PAPER, np.uint8)
    block = Block(side * 3 // 2, side * 2, rows, columns, side, side)
    write(page, f"Problem {seed + 1}", (side * 2, side * 3 // 2), _PRINT, 40, BOLD)
    for row in range(rows):
        cv2.line(page, block.middle(row, 0), block.middle(row, columns - 1), _PRINT, 2)
    for column in range(columns):
        cv2.line(page, block.middle(0, column), block.middle(rows - 1, column), _PRINT, 2)
    tokens = rng.choice([".", "B", "W"], (rows, columns), p=(0.76, 0.12, 0.12))
    for row, column in np.argwhere(tokens != "."):
        colour = _PRINT if tokens[row, column] == "B" else _PAPER
        cv2.circle(page, block.middle(row, column), side // 2 - 2, colour, cv2.FILLED, cv2.LINE_AA)
        cv2.circle(page, block.middle(row, column), side // 2 - 2, _PRINT, 2, cv2.LINE_AA)
    return Page(page, [block.corners], [tokens])
