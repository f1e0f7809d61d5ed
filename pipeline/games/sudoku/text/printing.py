"""The files that a board can be saved as: a page to print, a picture, or text."""

import io
from pathlib import Path

from PIL import Image

from pipeline.core.arrays import Gray
from pipeline.core.board import Rows
from pipeline.files.atomic import write_atomically
from pipeline.files.errors import InputError
from pipeline.games.sudoku.rules.rules import Rules
from pipeline.games.sudoku.text.drawing import draw_board
from pipeline.games.sudoku.text.writers import writers_for
from pipeline.render.exports import save_picture

_DPI = 300
_A4_WIDTH = 2480  # pixels
_A4_HEIGHT = 3508
_BOARD_SIDE = 2100  # It also fits US Letter.
_TOP_MARGIN = 420
_JPEG_QUALITY = 95  # Pillow stores a grey page as a JPEG, and less would fringe the lines.


def suffixes_for(rules: Rules) -> tuple[str, ...]:
    return ".pdf", ".png", *(f".{form}" for form in writers_for(rules))


def draw_for_paper(rows: Rows, givens: Rows, rules: Rules) -> Gray:
    drawing, _ = draw_board(rows, givens, rules, _BOARD_SIDE)
    return drawing


def save_board(rows: Rows, givens: Rows, rules: Rules, path: Path) -> None:
    """Write a board in the form that the name's suffix asks for."""
    suffix = path.suffix.lower()
    if suffix not in suffixes_for(rules):
        raise InputError(f"Its name must end in one of {', '.join(suffixes_for(rules))}.")
    as_text = writers_for(rules).get(suffix.removeprefix("."))
    if as_text:
        write_atomically(path, as_text(rows, rules) + "\n")
        return
    drawing = draw_for_paper(rows, givens, rules)
    if suffix == ".png":
        save_picture(path, drawing)
    else:
        write_atomically(path, _as_pdf(drawing))


def _as_pdf(drawing: Gray) -> bytes:
    page = Image.new("L", (_A4_WIDTH, _A4_HEIGHT), "white")
    left_margin = (_A4_WIDTH - _BOARD_SIDE) // 2
    page.paste(Image.fromarray(drawing), (left_margin, _TOP_MARGIN))
    buffer = io.BytesIO()
    page.save(buffer, "PDF", resolution=_DPI, quality=_JPEG_QUALITY, title="Sudoku")
    return buffer.getvalue()
