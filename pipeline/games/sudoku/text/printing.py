"""A clean drawing of a board, and the files that a board can be saved as."""

import io
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from pipeline.core.arrays import Gray, Points
from pipeline.core.board import Rows
from pipeline.core.geometry import mesh_from_lines
from pipeline.files.atomic import write_atomically
from pipeline.files.errors import InputError
from pipeline.games.sudoku.rules.alphabets import BLANK
from pipeline.games.sudoku.rules.units import Box
from pipeline.games.sudoku.text.writers import WRITERS
from pipeline.render.exports import save_picture

SUFFIXES = (".pdf", ".png", *(f".{form}" for form in WRITERS))
_DPI, _A4, _PRINTED = 300, (2480, 3508), 2100  # The board also fits US Letter.


def draw_board(rows: Rows, givens: Rows, box: Box, side: int) -> tuple[Gray, Points]:
    """Black on white with the givens in bold, and the mesh."""
    size = len(rows)
    cell = round(0.94 * side / size)
    lines = (side - cell * size) // 2 + cell * np.arange(size + 1)
    page, face = np.full((side, side), 255, np.uint8), cv2.FontFace("sans")
    for canvas, period in ((page, box[0]), (page.T, box[1])):
        for index, line in enumerate(lines):
            half = max(side // (300 if index % period == 0 else 1400), 1)
            canvas[line - half : line + half, lines[0] - half : lines[-1] + half] = 0
    height = round(cell * (0.66 if all(len(token) == 1 for row in rows for token in row) else 0.54))
    for row, column in np.ndindex(size, size):
        if (token := rows[row][column]) != BLANK:
            weight = 400 if givens[row][column] == BLANK else 600
            width = cv2.getTextSize((0, 0), token, (0, 0), face, height, weight)[2]
            origin = int(lines[column] + (cell - width) / 2), int(lines[row] + cell / 2 + 0.37 * height)
            cv2.putText(page, token, origin, 0 if weight > 400 else 80, face, height, weight)
    return page, mesh_from_lines(lines, lines) - 0.5


def save_board(rows: Rows, givens: Rows, box: Box, path: Path) -> None:
    """In the form that the name's suffix asks for."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"Its name must end in one of {', '.join(SUFFIXES)}.")
    if suffix[1:] in WRITERS:
        write_atomically(path, WRITERS[suffix[1:]](rows, box) + "\n")
    elif suffix == ".png":
        save_picture(path, draw_board(rows, givens, box, _PRINTED)[0])
    else:
        page, buffer = Image.new("L", _A4, 255), io.BytesIO()
        page.paste(Image.fromarray(draw_board(rows, givens, box, _PRINTED)[0]), ((_A4[0] - _PRINTED) // 2, 420))
        page.save(buffer, "PDF", resolution=_DPI, quality=95, title="Sudoku")
        write_atomically(path, buffer.getvalue())
