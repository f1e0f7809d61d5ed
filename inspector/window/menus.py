"""The menus. Every action is declared once, with its shortcut and when it applies."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

Shortcut = str | QKeySequence.StandardKey
_TITLES = ("&File", "&Edit", "&View", "&Live", "&Tune", "&Play", "&Help")


class Menus:
    """The menu bar. `menus["File"]` is a menu, and `menus.actions["Open"]` an action, by its plain name."""

    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self._menus = {_plain(title): window.menuBar().addMenu(title) for title in _TITLES}
        self._conditions: dict[QAction, Callable[[], Any]] = {}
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
        """Add an action to a menu, or to the menu of that title. It is enabled only `when` that is true."""
        action = QAction(text, self._window, checkable=checkable)
        action.setShortcuts([key for shortcut in shortcuts for key in _keys(shortcut)])
        action.triggered.connect(lambda: slot())  # The slot is not told whether the action is checked.
        if isinstance(menu, str):
            menu = self._menus[menu]
        menu.addAction(action)
        self.actions[_plain(text)] = action
        if when:
            self._conditions[action] = when
        return action

    def refresh(self) -> None:
        """Enable just the actions that apply now."""
        for action, condition in self._conditions.items():
            action.setEnabled(bool(condition()))

    def shortcuts(self) -> list[tuple[str, str]]:
        """The name and the keys of each action that has a shortcut."""
        native = QKeySequence.SequenceFormat.NativeText
        return [
            (name, action.shortcut().toString(native)) for name, action in self.actions.items() if action.shortcuts()
        ]


def _plain(text: str) -> str:
    return text.replace("&", "").rstrip("…")


def _keys(shortcut: Shortcut) -> Sequence[QKeySequence]:
    return [QKeySequence(shortcut)] if isinstance(shortcut, str) else QKeySequence.keyBindings(shortcut)


def as_menu_text(text: str) -> str:
    """A user's text for a menu or a tab, in which & would mark a mnemonic."""
    return text.replace("&", "&&")
