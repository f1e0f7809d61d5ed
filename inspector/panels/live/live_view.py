"""The picture of live mode."""

from PySide6.QtCore import QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from inspector.jobs.live.tracking import LiveFrame
from inspector.panels.painting.drawing import Drawing
from inspector.session.selection import Selection
from pipeline.core.arrays import Points
from pipeline.core.geometry import cell_at
from pipeline.render.sheets import Sheet

_BACKDROP = QColor(24, 24, 26)
_BEHIND_THE_HINT = QColor(0, 0, 0, 190)
_AROUND_THE_HINT = QMarginsF(14, 7, 14, 7)
_BELOW_THE_HINT = 16  # pixels


class LiveView(QWidget):
    """The moving picture with its overlay, and a hint on what is in the way. A click selects a cell."""

    def __init__(self, selection: Selection) -> None:
        super().__init__(accessibleName="Live picture")
        self._selection = selection
        self.frame: LiveFrame | None = None
        self.hint = ""
        self._mirrored = False
        self._to_screen = QTransform()  # from the frame's pixels, as it was last painted

    def display(self, frame: LiveFrame | None, hint: str) -> None:
        self.frame = frame
        self.hint = hint
        self.update()

    def mirror(self, mirrored: bool) -> None:
        """The overlay is mirrored with the page, so its digits always match the printed ones."""
        self._mirrored = mirrored
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), _BACKDROP)
            if self.frame:
                self._paint_frame(painter, self.frame)
            if self.hint:
                self._paint_hint(painter)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        reading = self.frame.tracked.reading if self.frame else None
        if reading:
            to_frame, _ = self._to_screen.inverted()
            point = to_frame.map(event.position())
            self._selection.select(cell_at(reading.outlines, (point.x(), point.y())))

    def _paint_frame(self, painter: QPainter, frame: LiveFrame) -> None:
        drawing = Drawing(Sheet(frame.overlaid))
        self._to_screen = drawing.fitted(QRectF(self.rect()))
        if self._mirrored:
            left_for_right = QTransform(-1, 0, 0, 1, self.width(), 0)
            self._to_screen *= left_for_right
        painter.setWorldTransform(self._to_screen)
        drawing.paint(painter, self._selected_outline(frame))
        painter.resetTransform()

    def _selected_outline(self, frame: LiveFrame) -> Points | None:
        reading = frame.tracked.reading
        cell = self._selection.cell
        return reading.outlines[cell] if reading and cell is not None and cell in reading.cells else None

    def _paint_hint(self, painter: QPainter) -> None:
        box = QRectF(painter.fontMetrics().boundingRect(self.hint)).marginsAdded(_AROUND_THE_HINT)
        box.moveTo((self.width() - box.width()) / 2, self.height() - box.height() - _BELOW_THE_HINT)
        painter.fillRect(box, _BEHIND_THE_HINT)
        painter.setPen(QColor("white"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self.hint)
