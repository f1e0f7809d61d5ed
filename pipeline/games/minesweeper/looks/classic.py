"""The built-in templates: our own drawing of the grey, bevelled skin that most versions share."""

from functools import cache

import cv2
import numpy as np

from pipeline.core.arrays import Mask, Rgb
from pipeline.games.minesweeper.tokens import FLAG, HIDDEN, MINE, QUESTION, UNOPENED, WRONG_FLAG

CELL = 16
NUMBER_COLOURS = {
    "1": (0, 0, 255), "2": (0, 128, 0), "3": (255, 0, 0), "4": (0, 0, 128),
    "5": (128, 0, 0), "6": (0, 128, 128), "7": (0, 0, 0), "8": (128, 128, 128),
}  # fmt: skip
_FACE, _LIGHT, _SHADE = 192, 255, 128
# Pen strokes on a 10 by 10 grid, as points "xy". The pen is three pixels wide and two high.
_STROKES = {
    "1": "22 40 48|28 58", "2": "01 10 60 71 72 54 25 07 08 78", "3": "00 60 71 73 64 34|64 75 77 68 08",
    "4": "20 04 74|60 68", "5": "70 00 04 64 75 77 68 08", "6": "60 10 01 07 18 68 77 75 64 04",
    "7": "00 70 73 48", "8": "14 03 01 10 60 71 73 64 14 05 07 18 68 77 75 64", "?": "11 20 50 61 62 44 45|48 48",
}  # fmt: skip


def blocky(symbol: str) -> Mask:
    """A number or question mark in heavy pixels, on a whole cell."""
    mask = np.zeros((CELL, CELL), np.uint8)
    for stroke in _STROKES[symbol].split("|"):
        cv2.polylines(mask, [np.array([(int(p[0]) + 4, int(p[1]) + 3) for p in stroke.split()])], False, 255)
    return cv2.dilate(mask, np.ones((2, 3), np.uint8))


@cache
def classic_cell(token: str) -> Rgb:
    cell = np.full((CELL, CELL, 3), _FACE, np.uint8)
    if token in UNOPENED:
        rows, columns = np.indices((CELL, CELL))
        rim = np.minimum(np.minimum(rows, columns), CELL - 1 - np.maximum(rows, columns)) < 2
        cell[rim & (rows + columns < CELL - 1)], cell[rim & (rows + columns >= CELL)] = _LIGHT, _SHADE
    else:
        cell[0] = cell[:, 0] = _SHADE
    if token == FLAG:
        cv2.fillPoly(cell, [np.array([(8, 3), (8, 7), (4, 5)])], (255, 0, 0))
        cell[8:10, 8] = cell[10, 6:10] = cell[11:13, 4:12] = 0
    elif token in (MINE, WRONG_FLAG):
        cv2.circle(cell, (8, 8), 4, (0, 0, 0), -1)
        for start, end in (((2, 8), (14, 8)), ((8, 2), (8, 14)), ((4, 4), (12, 12)), ((4, 12), (12, 4))):
            cv2.line(cell, start, end, (0, 0, 0))
        cell[6:8, 6:8] = _LIGHT
        if token == WRONG_FLAG:
            cv2.polylines(cell, [np.array([(2, 3), (13, 14)]), np.array([(13, 3), (2, 14)])], False, (255, 0, 0), 2)
    elif token not in (HIDDEN, "0"):
        cell[blocky(token) > 0] = (0, 0, 0) if token == QUESTION else NUMBER_COLOURS[token]
    cell.flags.writeable = False
    return cell
