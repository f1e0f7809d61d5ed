"""The menus. Every action is declared once, with its shortcut and when it applies."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

Shortcut = str | QKeySequence.StandardKey
_TITLES = ("&File", "&Edit", "&View", "&Live", "&Tune", "&Play", "&Help")


class Menus:
    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self._menus = {title.replace("&", ""): window.menuBar().addMenu(title) for title in _TITLES}
        self._conditions: list[tuple[QAction, Callable[[], Any]]] = []
        self.actions: dict[str, QAction] = {}

    def __getitem__(self, title: str) -> QMenu:
        return self._menus[title]

    def add(
        self,
        menu: str | QMenu,
        text: str,
        slot: Callable[[], Any],
        *shortcuts: Shortcut,
        when: Callable[[], Any] | None = None,
        checkable: bool = False,
    ) -> QAction:
        action = QAction(text, self._window, checkable=checkable)
        action.setShortcuts([key for shortcut in shortcuts for key in _keys(shortcut)])
        action.triggered.connect(lambda: slot())  # The slot is not told whether the action is checked.
        (self._menus[menu] if isinstance(menu, str) else menu).addAction(action)
        self.actions[text.replace("&", "").rstrip("…")] = action
        if when:
            self._conditions.append((action, when))
        return action

    def refresh(self) -> None:
        for action, condition in self._conditions:
            action.setEnabled(bool(condition()))

    def shortcuts(self) -> list[tuple[str, str]]:
        native = QKeySequence.SequenceFormat.NativeText
        return [
            (name, action.shortcut().toString(native)) for name, action in self.actions.items() if action.shortcuts()
        ]


def _keys(shortcut: Shortcut) -> Sequence[QKeySequence]:
    return [QKeySequence(shortcut)] if isinstance(shortcut, str) else QKeySequence.keyBindings(shortcut)


def as_menu_text(text: str) -> str:
    """A user's text for a menu or a tab, in which & would mark a mnemonic."""
    return text.replace("&", "&&")
