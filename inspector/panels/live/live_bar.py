"""The bar under the window in live mode."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QSlider, QToolBar

from inspector.state.frame_rate import FrameRate
from inspector.window.widgets import ignore_wheel

_FIGURES_MS = 250  # Figures that changed with every frame could not be read.
_WIDEST_FIGURES = "  00 frames/s, delay 000 ms "


class LiveBar(QToolBar):
    """Buttons, a scrubber for a file, and the frame rate. It is hidden until `begin`."""

    def __init__(self, actions: Sequence[QAction]) -> None:
        super().__init__("Live", toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.frame_rate = FrameRate()
        self.scrubber = QSlider(Qt.Orientation.Horizontal)
        self.scrubber.setAccessibleName("Position in the video")
        ignore_wheel(self.scrubber)
        self.figures = QLabel()
        self.figures.setMinimumWidth(self.figures.fontMetrics().horizontalAdvance(_WIDEST_FIGURES))
        self.addActions(actions)
        self._scrubber_place = self.addWidget(self.scrubber)  # In a toolbar, it is this that hides a widget.
        self.addWidget(self.figures)
        self._timer = QTimer(self, interval=_FIGURES_MS)
        self._timer.timeout.connect(self._show_figures)
        self.hide()

    def begin(self, with_scrubber: bool) -> None:
        self.frame_rate.clear()
        self._scrubber_place.setVisible(with_scrubber)
        self._timer.start()
        self.show()

    def end(self) -> None:
        self._timer.stop()
        self.hide()

    def show_position(self, index: int, length: int) -> None:
        """Move the scrubber without that counting as a seek, unless the user is holding it."""
        if not self.scrubber.isSliderDown():
            with QSignalBlocker(self.scrubber):
                self.scrubber.setMaximum(max(length - 1, 0))
                self.scrubber.setValue(index)

    def _show_figures(self) -> None:
        rate = self.frame_rate
        if rate.known:
            self.figures.setText(f"  {rate.per_second:.0f} frames/s, delay {rate.delay_ms:.0f} ms")
