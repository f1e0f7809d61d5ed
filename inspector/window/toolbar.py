"""The bar of common actions under the menus."""

from typing import Literal, get_args

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from inspector.window.icons import icon

# From left to right. The last is at the far right.
Group = Literal["open", "game", "edit", "save", "tune", "play", "view"]
_ICON_SIDE = 18  # pixels


class Toolbar(QToolBar):
    """Holds actions, menus and widgets in groups. Within a group, they stand in the order in which they came."""

    def __init__(self) -> None:
        super().__init__("Toolbar", movable=False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setIconSize(QSize(_ICON_SIDE, _ICON_SIDE))
        *on_the_left, on_the_right = get_args(Group)
        self._ends: dict[Group, QAction] = {group: self.addSeparator() for group in on_the_left}
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        self._ends[on_the_right] = self.addSeparator()
        self._never_parted = on_the_left[-1], on_the_right  # Nothing follows them but the gap and the edge.
        for end in self._ends.values():
            end.setVisible(False)

    def place(self, group: Group, item: QAction | QWidget) -> QAction:
        """Put something at the end of a group. Returns the action by which it can be hidden."""
        end = self._ends[group]
        end.setVisible(group not in self._never_parted)
        if isinstance(item, QWidget):
            return self.insertWidget(end, item)
        self.insertAction(end, item)
        return item

    def place_menu(self, group: Group, text: str, menu: QMenu, icon_name: str) -> QAction:
        """Put a button there that opens a menu."""
        button = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        button.setToolButtonStyle(self.toolButtonStyle())
        button.setIconSize(self.iconSize())
        button.setIcon(icon(icon_name))
        button.setText(text)
        button.setMenu(menu)
        return self.place(group, button)
