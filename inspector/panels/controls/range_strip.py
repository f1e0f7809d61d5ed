"""The strip under a slider."""

from itertools import pairwise

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from inspector.window.theme import colour

# In pixels.
_HEIGHT = 7
_SOLID_HEIGHT = 4
_INSET = 7  # about half a slider's handle
_OVERLAP = 0.5  # of neighbouring parts, so that no seam shows
_TINT_ALPHA = 50


class RangeStrip(QWidget):
    """Marks where the picture still reads. Each value that was tried reaches halfway to its neighbours."""

    def __init__(self) -> None:
        super().__init__(accessibleName="Working range")
        self.setToolTip("Solid: this picture reads correctly at that value. Hatched: it does not.")
        self.setFixedHeight(_HEIGHT)
        self.marks: dict[float, bool | None] = {}  # by the share of the slider's length; None is still to come

    def display(self, marks: dict[float, bool | None]) -> None:
        self.marks = marks
        working = [f"{share:.0%}" for share in sorted(marks) if marks[share]]
        self.setAccessibleDescription(f"Reads correctly at {', '.join(working)} of the slider" if working else "")
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if not self.marks:
            return
        shares = sorted(self.marks)
        halfways = [(left + right) / 2 for left, right in pairwise(shares)]
        reaches = pairwise([0, *halfways, 1])
        with QPainter(self) as painter:
            for share, (start, end) in zip(shares, reaches, strict=True):
                works = self.marks[share]
                if works is not None:
                    self._paint_part(painter, start, end, works)

    def _paint_part(self, painter: QPainter, start: float, end: float, works: bool) -> None:
        length = self.width() - 2 * _INSET
        part = QRectF(_INSET + start * length, 0, (end - start) * length + _OVERLAP, _HEIGHT)
        if works:
            part.setHeight(_SOLID_HEIGHT)
            painter.fillRect(part, colour("good"))
        else:
            painter.fillRect(part, colour("bad", _TINT_ALPHA))
            painter.fillRect(part, QBrush(colour("bad"), Qt.BrushStyle.BDiagPattern))
