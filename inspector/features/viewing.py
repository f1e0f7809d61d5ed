"""Moving about the window, and help."""

from html import escape

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QTextBrowser, QVBoxLayout

from inspector.session.selection import OVERVIEW
from inspector.state.store import data_folder
from inspector.window.widgets import configured
from inspector.window.workbench import Workbench
from pipeline.core.version import VERSION

_ZOOM = 1.5
_BOARD_KEYS = [
    ("Board: move", "Arrows"),
    ("Board: enter a symbol", "Type it; two digits in quick succession"),
    ("Board: empty a cell", "Delete"),
    ("Board: next cell to check", "Tab (Shift+Tab leaves the board)"),
    ("Picture: zoom, pan, fit", "Wheel, drag or arrows, double click"),
    ("Picture: move the wipe", "[ and ]"),
]


class Viewing:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        menus, keys = bench.menus, QKeySequence.StandardKey
        menus.add("View", "&Overview", lambda: bench.session.selection.show_stage(OVERVIEW), "Ctrl+Home")
        menus.add("View", "&Next Stage", lambda: bench.stages.step(1), "Ctrl+Down")
        menus.add("View", "&Previous Stage", lambda: bench.stages.step(-1), "Ctrl+Up")
        menus.add("View", "Go to the &Board", bench.result.board.setFocus, "F6")
        menus["View"].addSeparator()
        menus.add(
            "View", "Zoom &In", lambda: bench.pane.zoom(_ZOOM), keys.ZoomIn, "Ctrl+=", when=lambda: bench.pane.view
        )
        menus.add("View", "Zoom O&ut", lambda: bench.pane.zoom(1 / _ZOOM), keys.ZoomOut, when=lambda: bench.pane.view)
        menus.add("View", "&Fit", bench.pane.fit, "Ctrl+0", when=lambda: bench.pane.view)
        menus["View"].addSeparator()
        menus.add("View", "&Reset Layout", bench.reset_layout)
        menus.add("Help", "&Shortcuts", self._list_shortcuts, "F1")
        menus.add("Help", "&About", self._about)

    def _list_shortcuts(self) -> None:
        pairs = [*_BOARD_KEYS, *self._bench.menus.shortcuts()]
        rows = "".join(f"<tr><td>{escape(name)}</td><td><b>{escape(keys)}</b></td></tr>" for name, keys in pairs)
        dialog = configured(QDialog(self._bench), windowTitle="Shortcuts")
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(dialog.reject)
        layout = QVBoxLayout(dialog)
        layout.addWidget(
            configured(QTextBrowser(), html=f'<table cellpadding="3">{rows}</table>', accessibleName="Shortcuts")
        )
        layout.addWidget(close)
        dialog.resize(560, 600)
        dialog.finished.connect(dialog.deleteLater)
        dialog.show()

    def _about(self) -> None:
        folder = escape(str(data_folder()))
        text = f"<b>Gridlens {VERSION}</b>, under the MIT licence.<p>Your work is saved in {folder}"
        QMessageBox.about(self._bench, "About Gridlens", text)
