"""The strip under a slider that marks where this picture still reads."""

from itertools import pairwise

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from inspector.window.theme import colour

_INSET = 7  # about half a slider's handle


class RangeStrip(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Working range")
        self.setToolTip("Solid: this picture reads correctly at that value. Hatched: it does not.")
        self.setFixedHeight(7)
        self.marks: dict[float, bool | None] = {}  # by the share of the slider's length; None is still to come

    def display(self, marks: dict[float, bool | None]) -> None:
        self.marks = marks
        working = [f"{share:.0%}" for share, right in sorted(marks.items()) if right]
        self.setAccessibleDescription(f"Reads correctly at {', '.join(working)} of the slider" if working else "")
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        shares, length = sorted(self.marks), self.width() - 2 * _INSET
        bounds = [0, *((a + b) / 2 for a, b in pairwise(shares)), 1]
        with QPainter(self) as painter:
            for share, start, end in zip(shares, bounds, bounds[1:], strict=False):
                if (right := self.marks[share]) is not None:
                    brush = QBrush(colour("good")) if right else QBrush(colour("bad"), Qt.BrushStyle.BDiagPattern)
                    part = QRectF(_INSET + start * length, 0, (end - start) * length + 0.5, 4 if right else 7)
                    painter.fillRect(part, colour("bad", 50))
                    painter.fillRect(part, brush)
