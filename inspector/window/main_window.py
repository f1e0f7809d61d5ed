"""The window: the workbench with every feature on it."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QToolBar, QToolButton

from inspector.features.comparing import Comparing
from inspector.features.editing import Editing
from inspector.features.folder import Folder
from inspector.features.live import Live
from inspector.features.opening import Opening
from inspector.features.presets import Presets
from inspector.features.ranges import Ranges, Sweep
from inspector.features.saving import Saving
from inspector.features.viewing import Viewing
from inspector.games.sudoku.playing import Playing
from inspector.games.sudoku.typing_in import TEXT_SUFFIXES, TypingIn
from inspector.state.snapshot import Snapshot
from inspector.window.widgets import configured
from inspector.window.workbench import Workbench
from pipeline.live.video import VIDEO_SUFFIXES


class Window(Workbench):
    def __init__(self, start: Snapshot | None = None) -> None:
        super().__init__(start or Snapshot())
        self.viewing, self.editing = Viewing(self), Editing(self)
        self.typing_in = TypingIn(self)
        self.opening = Opening(self, self.open_path, self.typing_in.paste, TEXT_SUFFIXES)
        self.folder, self.saving, self.playing = Folder(self), Saving(self), Playing(self)
        self.ranges, self.sweep = Ranges(self), Sweep(self)
        self.comparing, self.presets = Comparing(self), Presets(self)
        self.live = Live(self)
        self.menus["File"].addSeparator()
        self.menus.add("File", "&Quit", self.close, "Ctrl+Q")
        self._fill_toolbar()
        self.menus.refresh()

    def open_path(self, path: Path) -> None:
        self.notice.clear()
        if path.is_dir():
            self.folder.open(path)
        elif path.suffix.lower() in VIDEO_SUFFIXES:
            self.live.start(path)
        elif path.suffix.lower() in TEXT_SUFFIXES:
            self.typing_in.open_file(path)
        else:
            self.session.loader.open_file(path)

    def _fill_toolbar(self) -> None:
        bar, actions = QToolBar("Toolbar", movable=False), self.menus.actions
        bar.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        bar.addActions([actions["Open"], actions["Paste"], actions["Camera"]])
        bar.addWidget(_menu_button("Samples", self.opening.samples))
        bar.addSeparator()
        bar.addWidget(self.editing.game)
        bar.addSeparator()
        bar.addActions([actions["Undo"], actions["Redo"]])
        bar.addSeparator()
        bar.addWidget(_menu_button("Preset", self.presets.menu))
        bar.addActions([actions["Pin to Compare"], actions["Confirm"]])
        bar.addSeparator()
        bar.addAction(actions["Play"])
        self.addToolBar(bar)


def _menu_button(text: str, menu: QMenu) -> QToolButton:
    button = configured(QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup), text=f"{text}  ")
    button.setMenu(menu)
    return button
