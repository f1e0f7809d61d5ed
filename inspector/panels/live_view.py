"""The moving picture with its overlay and hint."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from inspector.jobs.live.tracking import LiveFrame
from inspector.panels.painting.drawing import Drawing, Mipmap
from inspector.session.session import Session
from pipeline.core.geometry import cell_at
from pipeline.render.sheets import Sheet


class LiveView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(accessibleName="Live picture")
        self._session = session
        self.frame: LiveFrame | None = None
        self.hint = ""
        self.mirrored = False
        self._transform = QTransform()

    def display(self, frame: LiveFrame | None, hint: str) -> None:
        self.frame, self.hint = frame, hint
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(24, 24, 26))
            if self.frame:
                # The overlay is mirrored with the page, so its digits always match the printed ones.
                flip = QTransform(-1, 0, 0, 1, self.width(), 0) if self.mirrored else QTransform()
                drawing = Drawing(Sheet(self.frame.overlaid), Mipmap(self.frame.overlaid))
                self._transform = drawing.fitted(QRectF(self.rect())) * flip
                reading, cell = self.frame.tracked.reading, self._session.selection.cell
                painter.setWorldTransform(self._transform)
                drawing.paint(painter, reading.outlines[cell] if reading and cell and cell in reading.cells else None)
                painter.resetTransform()
            if self.hint:
                box = QRectF(painter.fontMetrics().boundingRect(self.hint)).adjusted(-14, -7, 14, 7)
                box.moveTo((self.width() - box.width()) / 2, self.height() - box.height() - 16)
                painter.fillRect(box, QColor(0, 0, 0, 190))
                painter.setPen(QColor("white"))
                painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self.hint)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.frame and (reading := self.frame.tracked.reading):
            point = self._transform.inverted()[0].map(event.position())
            self._session.selection.select(cell_at(reading.outlines, (point.x(), point.y())))
