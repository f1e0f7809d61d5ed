"""Noticing that a camera has gone silent."""

from PySide6.QtCore import QObject, QTimer, Signal

SILENCE_MS = 4000  # Some cameras take two or three seconds to wake.


class Watchdog(QObject):
    """Says when nothing has been heard for too long, and when that ends."""

    stalled = Signal()
    recovered = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._is_watching = False
        self._is_stalled = False
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._stall)

    def start(self) -> None:
        self._is_watching = True
        self._is_stalled = False
        self._timer.start(SILENCE_MS)

    def stop(self) -> None:
        self._is_watching = False
        self._timer.stop()

    def heard(self) -> None:
        """Note a sign of life. If it is watching, the silence counts from now."""
        if self._is_stalled:
            self._is_stalled = False
            self.recovered.emit()
        if self._is_watching:
            self._timer.start(SILENCE_MS)

    def _stall(self) -> None:
        self._is_stalled = True
        self.stalled.emit()
