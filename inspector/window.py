"""The window: the workbench with every feature on it."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton

from inspector.document import Snapshot
from inspector.features.editing import Editing
from inspector.features.opening import Opening
from inspector.features.saving import Saving
from inspector.features.viewing import Viewing
from inspector.widgets import configured
from inspector.workbench import Workbench


class Window(Workbench):
    def __init__(self, start: Snapshot | None = None) -> None:
        super().__init__(start or Snapshot())
        self.opening, self.editing = Opening(self, self.open_path), Editing(self)
        self.saving, self.viewing = Saving(self), Viewing(self)
        self.menus["File"].addSeparator()
        self.menus.add("File", "&Quit", self.close, "Ctrl+Q")
        self._fill_toolbar()
        self.menus.refresh()

    def open_path(self, path: Path) -> None:
        self.session.open_file(path)

    def _fill_toolbar(self) -> None:
        bar, actions = QToolBar("Toolbar", movable=False), self.menus.actions
        bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        bar.addActions([actions["Open"], actions["Paste"]])
        bar.addWidget(_menu_button("Samples", self.opening.samples))
        bar.addSeparator()
        bar.addWidget(self.editing.game)
        bar.addSeparator()
        bar.addActions([actions["Undo"], actions["Redo"]])
        self.addToolBar(bar)


def _menu_button(text: str, menu: QMenu) -> QToolButton:
    button = configured(QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup), text=f"{text}  ")
    button.setMenu(menu)
    return button
