"""Moving about the window."""

from functools import partial

from PySide6.QtGui import QKeySequence

from inspector.session.selection import OVERVIEW
from inspector.window.workbench import Workbench

_ZOOM_STEP = 1.5


def add_view_actions(bench: Workbench) -> None:
    add = partial(bench.menus.add, "View")
    keys = QKeySequence.StandardKey
    pane = bench.pane
    add("&Overview", partial(bench.session.selection.show_stage, OVERVIEW), "Ctrl+Home", icon="view-grid-outline")
    add("&Next Stage", partial(bench.stages.step, 1), "Ctrl+Down")
    add("&Previous Stage", partial(bench.stages.step, -1), "Ctrl+Up")
    add("Go to the &Board", bench.result.board.setFocus, "F6")
    bench.menus["View"].addSeparator()
    add("Zoom &In", partial(pane.zoom, _ZOOM_STEP), keys.ZoomIn, "Ctrl+=", when=lambda: pane.view, icon="plus")
    add("Zoom O&ut", partial(pane.zoom, 1 / _ZOOM_STEP), keys.ZoomOut, when=lambda: pane.view, icon="minus")
    add("&Fit", pane.fit, "Ctrl+0", when=lambda: pane.view, icon="fit-to-screen-outline")
    bench.menus["View"].addSeparator()
    add("&Reset Layout", bench.reset_layout)
