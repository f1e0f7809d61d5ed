"""One strip with the selected cell's patch at every stage."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from inspector.panels.painting.images import to_qimage
from inspector.session.session import Session
from pipeline.core.arrays import Image
from pipeline.render.cell_patches import trace_cell

# In pixels.
_SIDE = 72
_MARGIN = 2  # round a patch


class CellTrace(QWidget):
    """A row of patches: the selected cell at every stage.

    It keeps its place while no cell is selected, so that a click does not move the picture.
    """

    def __init__(self, session: Session) -> None:
        super().__init__(accessibleName="The selected cell at every stage")
        self._session = session
        self.patches: dict[str, Image] = {}  # by stage
        session.ran.connect(self._refresh)
        session.selection.cell_changed.connect(self._refresh)

    def _refresh(self) -> None:
        shown = self._session.shown
        cell = self._session.selection.cell
        if shown and shown.reading and cell is not None:
            built = {stage: views.built() for stage, views in shown.views.items()}
            self.patches = trace_cell(built, shown.reading, cell)
        else:
            self.patches = {}
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.patches:
                self._paint_patches(painter)
            else:
                invitation = "Click a cell to trace it through the stages."
                painter.setPen(self.palette().placeholderText().color())
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, invitation)

    def _paint_patches(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        width = self.width() / len(self.patches)
        side = min(_SIDE, width - 2 * _MARGIN)
        for index, (stage, patch) in enumerate(self.patches.items()):
            middle = (index + 0.5) * width
            painter.drawImage(QRectF(middle - side / 2, _MARGIN, side, side), to_qimage(patch))
            name = painter.fontMetrics().elidedText(stage, Qt.TextElideMode.ElideRight, int(width))
            under_the_patch = QRectF(index * width, _MARGIN + side + 1, width, self.height())
            painter.drawText(under_the_patch, Qt.AlignmentFlag.AlignHCenter, name)
