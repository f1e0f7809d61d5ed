"""Colours with a meaning, in a light and a dark form."""

from typing import Literal

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

Role = Literal["good", "doubt", "bad", "entry", "corrected", "muted"]
_COLOURS: dict[Role, tuple[str, str]] = {
    "good": ("#11783c", "#6fdc9a"),
    "doubt": ("#a35f00", "#ffc14d"),
    "bad": ("#c81e1e", "#ff8080"),
    "entry": ("#1d55c4", "#8ab8ff"),
    "corrected": ("#8325b8", "#d9a3ff"),
    "muted": ("#5d636b", "#a9afb7"),
}
SELECTION = QColor("#ff2fd0")  # over pictures, in which it is rare


def is_dark() -> bool:
    return QApplication.palette().color(QPalette.ColorRole.Base).lightness() < 128


def colour(role: Role, alpha: int = 255) -> QColor:
    chosen = QColor(_COLOURS[role][is_dark()])
    chosen.setAlpha(alpha)
    return chosen
