"""Small helpers for building widgets and laying them out."""

from collections.abc import Callable, Iterable
from enum import Flag
from html import escape
from typing import Any, TypeVar

from PySide6.QtCore import QEvent, QObject, QSize, Qt, SignalInstance
from PySide6.QtGui import QAction, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from inspector.ui.icons import icon

W = TypeVar("W", bound=QWidget)
# What a row or a column holds. None is a gap that takes up the spare room, and a pair has a factor of stretch.
Item = QWidget | QLayout | tuple[QWidget | QLayout | None, int] | None
Margins = int | tuple[int, int, int, int]  # all alike, or left, top, right and bottom

SMALL_PRINT = 0.9  # of the usual font's size
ICON_SIZE = QSize(18, 18)  # on a button


def hbox(*items: Item, margins: Margins = 0, spacing: int = 4) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, margins, spacing)


def vbox(*items: Item, margins: Margins = 0, spacing: int = 4) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, margins, spacing)


def _filled(layout: QBoxLayout, items: Iterable[Item], margins: Margins, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(*((margins,) * 4 if isinstance(margins, int) else margins))
    layout.setSpacing(spacing)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(stretch)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)
    return layout


def holding(layout: QLayout, **properties: Any) -> QWidget:
    """A plain widget around a layout."""
    widget = configured(QWidget(), **properties)
    widget.setLayout(layout)
    return widget


def discard(widgets: Iterable[QWidget]) -> None:
    for widget in widgets:
        widget.hide()
        widget.deleteLater()


def configured(widget: W, **properties: Any) -> W:
    """Set Qt properties, inherited ones too, which the constructors' type stubs leave out."""
    for name, value in properties.items():
        if isinstance(value, Flag):  # Older versions of PySide can pass one only to its setter.
            getattr(widget, f"set{name[0].upper()}{name[1:]}")(value)
        elif not widget.setProperty(name, value):
            raise AttributeError(f"{type(widget).__name__} has no property {name} that takes {value!r}.")
    return widget


def button(text: str, slot: Callable[[], Any]) -> QPushButton:
    made = QPushButton(text)
    made.clicked.connect(lambda: slot())  # The slot is not told whether the button is checked.
    return made


def icon_button(icon_name: str, name: str, slot: Callable[[], Any] | None = None) -> QToolButton:
    """A flat button that shows only an icon. Its name is its tooltip, and what a screen reader says."""
    made = configured(QToolButton(autoRaise=True), icon=icon(icon_name), text=name, toolTip=name, accessibleName=name)
    if slot:
        made.clicked.connect(lambda: slot())
    return made


def action_button(action: QAction, *, flat: bool = True) -> QToolButton:
    """A button that follows its action. One that is not flat fills its place. A click leaves the keyboard alone."""
    made = QToolButton(autoRaise=flat, toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    made.setIconSize(ICON_SIZE)
    made.setDefaultAction(action)
    if action.menu():
        made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    if not flat:
        made.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
    return made


def as_menu_text(text: str) -> str:
    """A user's text for a menu or a tab, in which & would mark a mnemonic."""
    return text.replace("&", "&&")


def name_of_action(action: QAction) -> str:
    """Its title without the mnemonic, the dots and a widget's key."""
    return action.text().partition("\t")[0].replace("&", "").rstrip("…")


def as_tip(*paragraphs: str) -> str:
    """Plain text as a tooltip, which Qt wraps only if it is rich text."""
    return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs if paragraph)


def plain_label(text: str = "", *, small: bool = False) -> QLabel:
    """A label that wraps, and that shows a file name such as <b>.jpg as it is."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
    if small:
        scale_font(label, SMALL_PRINT)
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


def scale_font(widget: QWidget, factor: float) -> None:
    font = widget.font()
    font.setPointSizeF(font.pointSizeF() * factor)
    widget.setFont(font)


def set_bold(widget: QWidget, bold: bool) -> None:
    font = widget.font()
    font.setBold(bold)
    widget.setFont(font)


class Caption(QLabel):
    """Text in a fixed number of lines, so that it never moves its neighbours. The tooltip has all of it."""

    def __init__(self, lines: int = 1, *, small: bool = False) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._lines = lines
        if small:
            scale_font(self, SMALL_PRINT)
            self.setForegroundRole(QPalette.ColorRole.PlaceholderText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(lines * self.fontMetrics().height())

    def say(self, text: str) -> None:
        if text != self.text():
            self.setText(text)
            self.setToolTip(as_tip(*text.splitlines()))

    def paintEvent(self, _event: QPaintEvent) -> None:
        metrics = self.fontMetrics()
        lines = self.text().splitlines()
        layout = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap
        if len(lines) == self._lines:
            lines = [metrics.elidedText(line, Qt.TextElideMode.ElideRight, self.width()) for line in lines]
        with QPainter(self) as painter:
            painter.drawText(self.rect(), layout, "\n".join(lines))


class Scrolled(QScrollArea):
    """A page that scrolls up and down when it has too little room, and so never makes the window grow."""

    def __init__(self, name: str) -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)


class _Follower(QObject):
    def __init__(self, widget: QWidget, refresh: Callable[[], None]) -> None:
        super().__init__(widget)
        self._widget = widget
        self._refresh = refresh

    def refresh(self) -> None:
        if self._widget.isVisible():
            self._refresh()

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._refresh()
        return False


def follow(widget: QWidget, refresh: Callable[[], None], *signals: SignalInstance) -> None:
    """Refresh a widget when it comes on screen, and on each of these signals while it is there."""
    follower = _Follower(widget, refresh)
    widget.installEventFilter(follower)
    for signal in signals:
        signal.connect(follower.refresh)


class _WheelGuard(QObject):
    """Keeps the wheel's events from a widget, so that they go on to its parent."""

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel:
            event.ignore()
            return True
        return False


def ignore_wheel(widget: QWidget) -> None:
    """Pass the mouse wheel on to the panel, so that scrolling over a widget never edits it."""
    widget.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # The wheel does not give it the focus either.
    widget.installEventFilter(_WheelGuard(widget))
