"""The selected cell: what the model saw, and its best scores."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from inspector.panels.board.board_widget import blank_word, describe
from inspector.panels.painting.images import to_qimage
from inspector.session.session import Session
from inspector.window.widgets import plain_label
from pipeline.core.reading import Cell

_PATCH = 96


class ScoreBars(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="The model's input and its best scores")
        self.setFixedHeight(_PATCH + 22)
        self.cell: Cell | None = None
        self.blank = ""

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self.cell is None:
            return
        with QPainter(self) as painter:
            painter.drawImage(QRectF(0, 0, _PATCH, _PATCH), to_qimage(self.cell.patch))
            painter.drawText(QRectF(0, _PATCH, _PATCH, 20), Qt.AlignmentFlag.AlignCenter, "model's input")
            height, label = (
                min(self.height() / len(self.cell.scores), 24),
                self.fontMetrics().horizontalAdvance("100.0%") + 6,
            )
            right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            for index, (token, score) in enumerate(self.cell.scores):
                row = QRectF(_PATCH, index * height, self.width() - _PATCH, height)
                bar = row.adjusted(label + 6, 4, -label, -4)
                painter.drawText(
                    row.adjusted(0, 0, label - row.width(), 0),
                    right,
                    blank_word(token) if token == self.blank else token,
                )
                painter.drawText(row, right, f"{score:.1%}")
                painter.fillRect(bar, self.palette().mid())
                painter.fillRect(bar.adjusted(0, 0, (score - 1) * bar.width(), 0), self.palette().highlight())


class CellDetails(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.summary, self.bars = plain_label(), ScoreBars()
        layout = QVBoxLayout(self)
        layout.addWidget(self.summary)
        layout.addWidget(self.bars)
        layout.addStretch()
        session.ran.connect(self._refresh)
        session.selection.cell_changed.connect(self._refresh)

    def _refresh(self) -> None:
        reading, position = self._session.reading, self._session.selection.cell
        self.bars.cell = reading.cells[position] if reading and position else None
        if reading and position:
            self.bars.blank = reading.tokens[0]
            self.summary.setText(describe(position, reading.cells[position], reading.tokens[0]))
        else:
            self.summary.setText("Select a cell to see its scores. Type to correct it.")
        self.bars.update()
