"""The light and the dark theme: the colours of the widgets, and the little that is styled beyond those."""

from typing import NamedTuple

from PySide6.QtGui import QColor, QPalette

_Role = QPalette.ColorRole


class Scheme(NamedTuple):
    window: str
    base: str  # behind a list, a field or a board
    button: str
    line: str
    text: str
    faint_text: str
    disabled_text: str
    accent: str
    on_accent: str
    chosen: str  # behind a toggle that is on
    pointed: str  # behind what the mouse is over
    behind_black: str  # Qt's own file dialog has black arrows in every theme.


LIGHT = Scheme(
    window="#f3f4f6",
    base="#ffffff",
    button="#fbfbfc",
    line="#cfd3d9",
    text="#1d2127",
    faint_text="#5d636b",
    disabled_text="#a3a8b0",
    accent="#1f6fd6",
    on_accent="#ffffff",
    chosen="#cfe1fa",
    pointed="#e3e6ea",
    behind_black="transparent",
)
DARK = Scheme(
    window="#262930",
    base="#1b1d22",
    button="#3a3f49",
    line="#474d58",
    text="#e6e8eb",
    faint_text="#a9afb7",
    disabled_text="#6c727c",
    accent="#3b7dd8",
    on_accent="#ffffff",
    chosen="#2a4a78",
    pointed="#3f4550",
    behind_black="#8a919c",
)

# Fusion shows a toggle that is on by a slightly darker grey, which is lost in a dark theme. Here it gets a colour
# and a frame. Its check boxes lose their outline there too, and the icons on its dialogs' buttons do not match ours.
_STYLE = """
QToolBar {{ border: none; border-bottom: 1px solid {line}; padding: 2px 4px; spacing: 2px; }}
QToolBar::separator {{ background: {line}; width: 1px; margin: 5px 4px; }}
QToolButton {{ background: {button}; border: 1px solid {line}; border-radius: 5px; padding: 3px; }}
QToolButton[autoRaise="true"], QToolBar QToolButton {{ background: transparent; border-color: transparent; }}
QToolBar QToolButton[switch="true"] {{ background: {button}; border-color: {line}; }}
QFileDialog QToolButton[autoRaise="true"] {{ background: {behind_black}; }}
QToolButton::menu-indicator {{ subcontrol-position: right center; subcontrol-origin: padding; }}
QToolButton[popupMode="2"] {{ padding-right: 10px; }}
QPushButton {{ background: {button}; border: 1px solid {line}; border-radius: 5px; padding: 3px 10px; }}
Keypad QPushButton, Banner QPushButton {{ padding-top: 0; padding-bottom: 0; }}
Keypad QPushButton {{ padding: 0; }}
QPushButton:hover, QToolButton:enabled:hover {{ background: {pointed}; }}
QPushButton:focus, QPushButton:default, QToolButton:enabled:focus {{ border-color: {accent}; }}
QPushButton:pressed, QToolButton:enabled:pressed {{ background: {chosen}; }}
QPushButton:checked, QToolBar QToolButton:enabled:checked, QToolButton:enabled:checked {{
    background: {chosen}; border: 1px solid {accent}; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QCheckBox::indicator:unchecked {{ background: {base}; border: 1px solid {faint_text}; border-radius: 2px; }}
QTabWidget::pane {{ border: none; border-top: 1px solid {line}; top: -1px; }}
QTabBar::tab {{ color: {faint_text}; border-bottom: 2px solid transparent; padding: 4px 12px; }}
QTabBar::tab:hover, QTabBar::tab:selected {{ color: {text}; }}
QTabBar::tab:selected {{ border-bottom-color: {accent}; }}
QTabBar::tab:selected:focus {{ background: {pointed}; }}
"""


def style_sheet_of(scheme: Scheme) -> str:
    return _STYLE.format(**scheme._asdict())


def palette_of(scheme: Scheme) -> QPalette:
    palette = QPalette(QColor(scheme.button), QColor(scheme.window))
    roles = {
        (_Role.Base, _Role.ToolTipBase): scheme.base,
        (_Role.AlternateBase,): scheme.window,
        (_Role.Mid,): scheme.line,
        (_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.ToolTipText): scheme.text,
        (_Role.PlaceholderText,): scheme.faint_text,
        (_Role.Highlight, _Role.Accent, _Role.Link): scheme.accent,
        (_Role.HighlightedText,): scheme.on_accent,
    }
    for alike, name in roles.items():
        for role in alike:
            palette.setColor(role, QColor(name))
    for role in (_Role.Text, _Role.WindowText, _Role.ButtonText, _Role.PlaceholderText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(scheme.disabled_text))
    for role in (_Role.Highlight, _Role.Accent):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(scheme.line))
    palette.setColor(QPalette.ColorGroup.Disabled, _Role.Base, QColor(scheme.window))
    return palette
