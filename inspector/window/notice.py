"""The bar at the top of the window that says what went wrong."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QHBoxLayout

from inspector.window.widgets import button, plain_label


class Notice(QFrame):
    """A message that stays until it is dismissed, and does not block the window."""

    def __init__(self) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self.setStyleSheet("Notice { background: rgba(255, 180, 0, 60); }")
        self.label = plain_label()
        self.retry = button("Retry", self._try_again)
        self._again: Callable[[], None] | None = None
        layout = QHBoxLayout(self)
        layout.setContentsMargins(8, 3, 4, 3)
        layout.addWidget(self.label, stretch=1)
        layout.addWidget(self.retry)
        layout.addWidget(button("Dismiss", self.hide))
        self.hide()

    def say(self, text: str, again: Callable[[], None] | None = None) -> None:
        """Show a message. With `again`, offer to retry."""
        self._again = again
        self.label.setText(text)
        self.retry.setVisible(again is not None)
        self.setVisible(bool(text))

    def clear(self) -> None:
        self.say("")

    def _try_again(self) -> None:
        if self._again:
            self._again()
