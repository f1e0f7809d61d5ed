"""The table of panels, and the frame whose places they fill.

    +------+----------------------+---------+
    | left | middle               | verdict |
    |      |                      | board   |
    |      |                      | below   |
    |      |                      +---------+
    |      |                      | tabs    |
    +------+----------------------+---------+
    | bottom                                |
    | status                                |
    +---------------------------------------+

To add a panel, add a row. Its widget is asked for when it is first shown, so a feature can make it then.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from PySide6.QtCore import QByteArray, QEvent, QSettings, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QBoxLayout, QSplitter, QTabWidget, QWidget

from inspector.features.why.why import WHY_TAB
from inspector.session.selection import CELL_TAB, OVERVIEW, SETTINGS_TAB
from inspector.session.session import Mode, Session
from inspector.ui.widgets import configured, hbox, holding, vbox
from inspector.window.actions import ALL, INSPECT, PLAY, READING, Ask
from inspector.window.features import Features

Place = Literal["left", "middle", "verdict", "board", "below", "tabs", "bottom", "status"]

# In pixels.
_SIDE_WIDTHS: dict[Mode, int] = {"solve": 520, "play": 560, "inspect": 470}
_SIDE_HEIGHTS = [345, 275]  # above the tabs, and of the tabs
_LEAST_MIDDLE = QSize(320, 300)  # Its largest page asks for more, and with a folder would outgrow a small screen.

# Keys of the preferences.
_WIDTH = "layout/side_width/{}"
_HEIGHTS = "layout/side"


@dataclass(frozen=True)
class Panel:
    place: Place  # Of those in the middle, and of those in the board's place, only the first that applies is shown.
    widget: Callable[[Features], QWidget]
    modes: tuple[Mode, ...] = READING
    when: Ask = bool
    tab: str = ""  # its title, if its place is the tabs


PANELS = (
    Panel("left", lambda f: f.stages.list, INSPECT, when=lambda f: f.session.selection.stage != OVERVIEW),
    Panel("middle", lambda f: f.live.view, when=lambda f: f.live.is_watched),
    Panel("middle", lambda f: f.stages.pane, INSPECT),
    Panel("middle", lambda f: f.correcting.picture),
    Panel("middle", lambda f: f.playing.page.table, PLAY),
    Panel("verdict", lambda f: f.rescue.banner),
    Panel("board", lambda f: f.rescue.no_board, when=lambda f: f.rescue.has_failed),
    Panel("board", lambda f: f.correcting.panel),
    Panel("board", lambda f: f.playing.page.sidebar, PLAY),
    Panel("below", lambda f: f.rescue.overrides),
    Panel("below", lambda f: f.correcting.pad, ("solve",), when=lambda f: not f.rescue.has_failed),
    Panel("tabs", lambda f: f.tuning.settings, INSPECT, tab=SETTINGS_TAB),
    Panel("tabs", lambda f: f.correcting.details, INSPECT, tab=CELL_TAB),
    Panel("tabs", lambda f: f.why.tab, INSPECT, tab=WHY_TAB),
    Panel("bottom", lambda f: f.folder.bar, when=lambda f: f.session.folder.path),
    Panel("bottom", lambda f: f.live.bar, when=lambda f: f.live.feed),
    Panel("status", lambda f: f.pages.strip),
)


class PanelFrame(QWidget):
    """Shows the panels that apply. Each mode remembers the width of its right side."""

    def __init__(self, session: Session, preferences: QSettings) -> None:
        super().__init__()
        self._session = session
        self._preferences = preferences
        self._widgets: dict[Panel, QWidget] = {}  # of those that have been shown
        self._shown: list[Panel] = []
        self._mode: Mode | None = None
        self._boxes: dict[Place, QBoxLayout] = {place: vbox() for place in get_args(Place)}
        self._boxes["status"] = self.status_row = hbox(spacing=12)
        self.middle = holding(self._boxes["middle"], minimumSize=_LEAST_MIDDLE)
        self.tabs = configured(QTabWidget(), accessibleName="Details")

        boxes = self._boxes
        answer = holding(vbox(boxes["verdict"], (boxes["board"], 1), boxes["below"], margins=(6, 2, 4, 2)))
        self.side = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        self.side.addWidget(answer)
        self.side.addWidget(self.tabs)
        self.columns = QSplitter(childrenCollapsible=False)
        self.columns.addWidget(holding(hbox(boxes["left"], (self.middle, 1))))
        self.columns.addWidget(self.side)
        self.columns.setStretchFactor(0, 1)
        self.setLayout(vbox((self.columns, 1), boxes["bottom"], boxes["status"], margins=(4, 3, 4, 1), spacing=3))

        self.tabs.currentChanged.connect(lambda index: session.selection.show_tab(self.tabs.tabText(index)))
        self.columns.splitterMoved.connect(self._remember_sizes)
        self.side.splitterMoved.connect(self._remember_sizes)

    def refresh(self, features: Features) -> None:
        """Ask the table what applies now."""
        mode = self._session.mode
        wanted: list[Panel] = []
        for panel in PANELS:
            is_taken = panel.place in ("middle", "board") and any(other.place == panel.place for other in wanted)
            if mode in panel.modes and not is_taken and panel.when(features):
                wanted.append(panel)
        if wanted != self._shown:
            self._shown = wanted
            self._show(wanted, features)
        if mode != self._mode:
            self._mode = mode
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)  # The last mode's panels give up their room.
            self._apply_sizes()
        for panel in wanted:
            if panel.tab == self._session.selection.tab:
                with QSignalBlocker(self.tabs):
                    self.tabs.setCurrentWidget(self._widgets[panel])

    def reset_sizes(self) -> None:
        for key in (_HEIGHTS, *map(_WIDTH.format, ALL)):
            self._preferences.remove(key)
        self._apply_sizes()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self._apply_sizes()  # Only now is its own size known.

    def _show(self, wanted: Sequence[Panel], features: Features) -> None:
        if self.isVisible():
            for splitter in (self.columns, self.side):  # The room that a panel has claimed stays when it goes.
                splitter.setSizes(splitter.sizes())
        for panel, widget in self._widgets.items():  # first, or the window would grow to hold the old and the new
            if panel not in wanted and panel.place != "tabs":
                widget.hide()
        for panel in wanted:
            if panel not in self._widgets:
                self._add(panel, panel.widget(features))
            if panel.place != "tabs":
                self._widgets[panel].show()
        self.tabs.setVisible(any(panel.place == "tabs" for panel in wanted))

    def _add(self, panel: Panel, widget: QWidget) -> None:
        """Within a place, the panels stand in the table's order."""
        index = sum(other.place == panel.place and other in self._widgets for other in PANELS[: PANELS.index(panel)])
        self._widgets[panel] = widget
        if panel.place == "tabs":
            with QSignalBlocker(self.tabs):
                self.tabs.insertTab(index, widget, panel.tab)
        else:
            self._boxes[panel.place].insertWidget(index, widget)

    def _apply_sizes(self) -> None:
        mode = self._session.mode
        stored = str(self._preferences.value(_WIDTH.format(mode)))
        width = int(stored) if stored.isdecimal() else _SIDE_WIDTHS[mode]
        self.columns.setSizes([max(self.columns.width() - self.columns.handleWidth() - width, 1), width])
        heights = self._preferences.value(_HEIGHTS)
        if not (isinstance(heights, QByteArray) and self.side.restoreState(heights)):
            self.side.setSizes(_SIDE_HEIGHTS)

    def _remember_sizes(self) -> None:
        self._preferences.setValue(_WIDTH.format(self._session.mode), self.columns.sizes()[1])
        if self.tabs.isVisible():
            self._preferences.setValue(_HEIGHTS, self.side.saveState())
