"""Choosing the light theme, the dark one, or whichever the system has."""

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtWidgets import QApplication, QWidget

from inspector.window.palettes import DARK, LIGHT, Scheme, palette_of, style_sheet_of

SYSTEM = "system"
_ASKED_OF_QT = {SYSTEM: Qt.ColorScheme.Unknown, "light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
THEMES = tuple(_ASKED_OF_QT)
_PREFERENCE = "theme"


class ThemeChoice(QObject):
    """Dresses a window in the theme that was chosen last. Make it before the widgets, which are then styled once."""

    def __init__(self, window: QWidget, preferences: QSettings) -> None:
        super().__init__(window)
        self._window = window
        self._preferences = preferences
        stored = str(preferences.value(_PREFERENCE))
        self.name = stored if stored in THEMES else SYSTEM
        self._scheme: Scheme | None = None
        self._apply()
        QApplication.styleHints().colorSchemeChanged.connect(self._dress)

    def choose(self, name: str) -> None:
        self.name = name
        self._preferences.setValue(_PREFERENCE, name)
        self._apply()

    def _apply(self) -> None:
        QApplication.styleHints().setColorScheme(_ASKED_OF_QT[self.name])  # for the title bar and the system's dialogs
        self._dress()

    def _dress(self) -> None:
        """Not every platform does what Qt is asked, so the system is only consulted if that is the choice."""
        wanted = QApplication.styleHints().colorScheme() if self.name == SYSTEM else _ASKED_OF_QT[self.name]
        scheme = DARK if wanted == Qt.ColorScheme.Dark else LIGHT
        if scheme is not self._scheme:
            self._scheme = scheme
            QApplication.setPalette(palette_of(scheme))
            self._window.setStyleSheet(style_sheet_of(scheme))
