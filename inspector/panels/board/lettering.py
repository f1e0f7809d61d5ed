"""Text that is as large as its place allows."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

_FONT_PER_HEIGHT = 0.66  # The size of a font whose text fills a rectangle's height,
_FONT_PER_CHARACTER_WIDTH = 1.15  # and of one whose text fills its width.
_SIGN_WIDTH = 0.3  # as shares of a cell's side
_SIGN_HEIGHT = 0.45
_LEAST_SIGN_SCALE = 28  # pixels. In a smaller cell, a sign is as large as in this one.
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip


def write(painter: QPainter, rect: QRectF, text: str, ink: QColor, *, bold: bool = False, italic: bool = False) -> None:
    by_height = _FONT_PER_HEIGHT * rect.height()
    by_width = _FONT_PER_CHARACTER_WIDTH * rect.width() / max(len(text), 1)
    font = painter.font()
    font.setPixelSize(max(round(min(by_height, by_width)), 1))
    font.setBold(bold)
    font.setItalic(italic)
    painter.setFont(font)
    painter.setPen(ink)
    painter.drawText(rect, _CENTRED, text)


def write_sign(painter: QPainter, cell: QRectF, sign: str, ink: QColor) -> None:
    """Draw a small sign, such as ! or ?, in a cell's top right corner."""
    scale = max(cell.width(), _LEAST_SIGN_SCALE)
    width = _SIGN_WIDTH * scale
    write(painter, QRectF(cell.right() - width, cell.top(), width, _SIGN_HEIGHT * scale), sign, ink, bold=True)
