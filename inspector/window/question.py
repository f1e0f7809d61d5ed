"""Asking before something is done that would lose work."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QMessageBox, QWidget

_LINES_SHOWN = 10  # More would not fit a small screen, and go under Show Details.


class Question(QMessageBox):
    """A box with Cancel, which Enter and Esc both choose, and a button for each answer. `open` shows it."""

    def __init__(
        self, parent: QWidget, question: str, lines: Sequence[str], answers: Mapping[str, Callable[[], Any]]
    ) -> None:
        super().__init__(QMessageBox.Icon.Warning, "Gridlens", "", parent=parent)
        self.setTextFormat(Qt.TextFormat.PlainText)
        shown = list(lines[:_LINES_SHOWN])
        if len(lines) > _LINES_SHOWN:
            shown.append(f"… and {len(lines) - _LINES_SHOWN} more, under Show Details.")
            self.setDetailedText("\n".join(lines))
        self.setText("\n".join([question, "", *shown]))
        self._answers: dict[QAbstractButton, Callable[[], Any]] = {
            self.addButton(text, QMessageBox.ButtonRole.AcceptRole): act for text, act in answers.items()
        }
        self.setDefaultButton(self.addButton(QMessageBox.StandardButton.Cancel))
        self.finished.connect(self._act)

    def _act(self) -> None:
        self.deleteLater()
        if act := self._answers.get(self.clickedButton()):
            act()
