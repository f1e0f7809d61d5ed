"""What the model saw of a cell, and its best scores."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from inspector.panels.board.cell_words import name_token
from inspector.panels.painting.images import to_qimage
from pipeline.core.reading import Cell

# In pixels.
_PATCH_SIDE = 96
_CAPTION_HEIGHT = 20
_MOST_ROW_HEIGHT = 24
_GAP = 6  # between a bar and the text at its ends
_BAR_INSET = 4  # above and below it
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class ScoreBars(QWidget):
    """The patch on the left, and beside it a bar for each token."""

    def __init__(self) -> None:
        super().__init__(accessibleName="The model's input and its best scores")
        self.setFixedHeight(_PATCH_SIDE + _CAPTION_HEIGHT + 2)
        self.cell: Cell | None = None
        self._blank = ""

    def display(self, cell: Cell | None, blank: str = "") -> None:
        self.cell = cell
        self._blank = blank
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self.cell is None:
            return
        with QPainter(self) as painter:
            painter.drawImage(QRectF(0, 0, _PATCH_SIDE, _PATCH_SIDE), to_qimage(self.cell.patch))
            caption = QRectF(0, _PATCH_SIDE, _PATCH_SIDE, _CAPTION_HEIGHT)
            painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, "model's input")
            height = min(self.height() / len(self.cell.scores), _MOST_ROW_HEIGHT)
            for index, (token, score) in enumerate(self.cell.scores):
                row = QRectF(_PATCH_SIDE, index * height, self.width() - _PATCH_SIDE, height)
                self._paint_score(painter, row, token, score)

    def _paint_score(self, painter: QPainter, row: QRectF, token: str, score: float) -> None:
        text_width = self.fontMetrics().horizontalAdvance("100.0%") + _GAP
        left_end = QRectF(row.x(), row.y(), text_width, row.height())
        painter.drawText(left_end, _RIGHT, name_token(token, self._blank))
        painter.drawText(row, _RIGHT, f"{score:.1%}")
        bar = row.adjusted(text_width + _GAP, _BAR_INSET, -text_width, -_BAR_INSET)
        filled = QRectF(bar.x(), bar.y(), score * bar.width(), bar.height())
        painter.fillRect(bar, self.palette().mid())
        painter.fillRect(filled, self.palette().highlight())
