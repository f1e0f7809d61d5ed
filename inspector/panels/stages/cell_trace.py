"""One strip with the selected cell's patch at every stage."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from inspector.panels.painting.drawing import to_qimage
from inspector.session.session import Session
from pipeline.core.arrays import Image
from pipeline.render.cell_patches import trace_cell

_SIDE = 64


class CellTrace(QWidget):
    """It keeps its place while no cell is selected, so that a click does not move the picture."""

    def __init__(self, session: Session) -> None:
        super().__init__(accessibleName="The selected cell at every stage")
        self.setFixedHeight(_SIDE + self.fontMetrics().height() + 4)
        self._session = session
        self.patches: dict[str, Image] = {}
        session.ran.connect(self._refresh)
        session.selection.cell_changed.connect(self._refresh)

    def _refresh(self) -> None:
        shown, cell = self._session.shown, self._session.selection.cell
        self.patches = trace_cell(shown.views, shown.reading, cell) if shown and shown.reading and cell else {}
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self.patches:
                painter.setPen(self.palette().placeholderText().color())
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter, "Click a cell to trace it through the stages."
                )
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for index, (stage, patch) in enumerate(self.patches.items()):
                width = self.width() / len(self.patches)
                side = min(_SIDE, width - 4)
                painter.drawImage(QRectF((index + 0.5) * width - side / 2, 2, side, side), to_qimage(patch))
                name = painter.fontMetrics().elidedText(stage, Qt.TextElideMode.ElideRight, int(width))
                painter.drawText(QRectF(index * width, side + 3, width, 30), Qt.AlignmentFlag.AlignHCenter, name)
