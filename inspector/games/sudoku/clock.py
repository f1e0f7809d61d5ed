"""The time that a game has taken."""

from time import monotonic

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QLabel

_TICK_MS = 250  # so that no second is seen to be skipped


class Clock(QLabel):
    """It runs while it is told to and is on screen, and so not while the window is minimized."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Time played")
        self._counted = 0.0  # seconds, up to `_since`
        self._since: float | None = None  # when it last began to run; None while it stands
        self._wanted = False
        self._on_screen = False
        self._ticks = QTimer(self, interval=_TICK_MS)
        self._ticks.timeout.connect(self._display)

    @property
    def seconds(self) -> int:
        return int(self._exact_seconds())

    def set_to(self, seconds: int) -> None:
        self._counted = seconds
        self._since = None
        self._update()

    def run(self, wanted: bool) -> None:
        self._wanted = wanted
        self._update()

    def showEvent(self, _event: QShowEvent) -> None:
        self._on_screen = True
        self._update()

    def hideEvent(self, _event: QHideEvent) -> None:
        self._on_screen = False
        self._update()

    def _exact_seconds(self) -> float:
        return self._counted if self._since is None else self._counted + monotonic() - self._since

    def _update(self) -> None:
        self._counted = self._exact_seconds()
        if self._wanted and self._on_screen:
            self._since = monotonic()
            self._ticks.start()
        else:
            self._since = None
            self._ticks.stop()
        self._display()

    def _display(self) -> None:
        minutes, seconds = divmod(self.seconds, 60)
        hours, minutes = divmod(minutes, 60)
        self.setText(f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}")
