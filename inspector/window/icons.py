"""Icons, by their names in Material Design Icons 6, such as "printer-outline". `qta-browser` shows them as mdi6."""

from functools import cache

import qtawesome
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPalette, QPixmap, QPixmapCache
from PySide6.QtWidgets import QApplication

from inspector.window.theme import Role, colour

_PREFIX = "mdi6"
_FONT_FILE = "materialdesignicons6-webfont"


@cache
def icon(name: str, role: Role | None = None) -> QIcon:
    """An icon in the text's colour, or in a role's. It follows a change of theme."""
    if name not in _fonts().charmap[_PREFIX]:
        raise KeyError(f"There is no icon called {name!r}.")
    return QIcon(_Engine(name, role))


def glyph(name: str, size: QSize, ink: QColor) -> QPixmap:
    """An icon as a picture of this size in device pixels."""
    key = f"{name} {size.width()} {size.height()} {ink.rgba()}"
    picture = QPixmap()
    if not QPixmapCache.find(key, picture):
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.setFont(_fonts().font(_PREFIX, max(min(size.width(), size.height()), 1)))
            painter.setPen(ink)
            painter.drawText(picture.rect(), Qt.AlignmentFlag.AlignCenter, _fonts().charmap[_PREFIX][name])
        QPixmapCache.insert(key, picture)
    return picture


@cache
def _fonts() -> qtawesome.IconicFont:
    """Only the one font: `qtawesome.icon` would load all twelve at the start, and fix each icon's colour for good."""
    _, files = qtawesome.get_fonts_info()
    font = next(name for name in files if name.startswith(_FONT_FILE))
    charmap = font.replace(_FONT_FILE, f"{_FONT_FILE}-charmap").replace(".ttf", ".json")
    return qtawesome.IconicFont((_PREFIX, font, charmap))


class _Engine(QIconEngine):
    """Looks up the colour each time that the icon is drawn."""

    def __init__(self, name: str, role: Role | None) -> None:
        super().__init__()
        self._name = name
        self._role = role

    def clone(self) -> QIconEngine:
        return _Engine(self._name, self._role)

    def pixmap(self, size: QSize, mode: QIcon.Mode, _state: QIcon.State) -> QPixmap:
        return glyph(self._name, size, self._ink(mode))

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        size = rect.size() * painter.device().devicePixelRatioF()
        painter.drawPixmap(rect, self.pixmap(size, mode, state), QRect(QPoint(), size))

    def _ink(self, mode: QIcon.Mode) -> QColor:
        palette = QApplication.palette()
        if mode == QIcon.Mode.Disabled:
            return palette.color(QPalette.ColorGroup.Disabled, QPalette.ColorRole.Text)
        if mode == QIcon.Mode.Selected:
            return palette.highlightedText().color()
        return colour(self._role) if self._role else palette.text().color()
