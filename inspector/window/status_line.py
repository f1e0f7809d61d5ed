"""The line at the bottom of the window."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QStatusBar

from inspector.state.runs import Shown

_MESSAGE_MS = 6000


class StatusLine(QStatusBar):
    """Passing messages, the pixel under the pointer, and how long the whole reading took."""

    def __init__(self) -> None:
        super().__init__()
        self.readout = QLabel(textFormat=Qt.TextFormat.PlainText)
        self._time = QLabel(textFormat=Qt.TextFormat.PlainText)
        self.addPermanentWidget(self.readout)
        self.addPermanentWidget(self._time)

    def tell(self, text: str) -> None:
        """A passing word that something was done."""
        self.showMessage(text, _MESSAGE_MS)

    def show_time(self, shown: Shown) -> None:
        attempts = len(shown.findings.attempts) if shown.findings else 1
        spent_on = f" in {attempts} attempts" if attempts > 1 else ""
        self._time.setText(f"    {shown.trace.game.name.capitalize()}, {shown.ms:.0f} ms{spent_on}")
