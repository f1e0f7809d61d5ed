"""Colours with a meaning, in a light and a dark form."""

from typing import Literal, NamedTuple

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

Role = Literal["good", "doubt", "bad", "entry", "corrected", "muted"]


class _Forms(NamedTuple):
    """One colour, for each kind of theme."""

    light: str
    dark: str


_COLOURS: dict[Role, _Forms] = {
    "good": _Forms("#11783c", "#6fdc9a"),
    "doubt": _Forms("#a35f00", "#ffc14d"),
    "bad": _Forms("#c81e1e", "#ff8080"),
    "entry": _Forms("#1d55c4", "#8ab8ff"),
    "corrected": _Forms("#8325b8", "#d9a3ff"),
    "muted": _Forms("#5d636b", "#a9afb7"),
}
SELECTION = QColor("#ff2fd0")  # over pictures, in which it is rare
_MID_GREY = 128


def is_dark() -> bool:
    return QApplication.palette().color(QPalette.ColorRole.Base).lightness() < _MID_GREY


def colour(role: Role, alpha: int = 255) -> QColor:
    forms = _COLOURS[role]
    chosen = QColor(forms.dark if is_dark() else forms.light)
    chosen.setAlpha(alpha)
    return chosen
