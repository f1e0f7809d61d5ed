"""The middle of the window: the overview, or one view of the chosen stage."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from inspector.panels.painting.cache import DrawingCache
from inspector.panels.stages.cell_trace import CellTrace
from inspector.panels.stages.overview import Overview
from inspector.panels.views.canvas import Canvas
from inspector.panels.views.projection_canvas import ProjectionCanvas
from inspector.panels.views.replay_panel import ReplayPanel
from inspector.session.selection import OVERVIEW
from inspector.session.session import Session
from inspector.state.runs import Shown
from inspector.window.widgets import configured, plain_label
from pipeline.core.views import GalleryView, ImageView, ProjectionView, ReplayView, View


class StagePane(QWidget):
    pointed = Signal(str)

    def __init__(self, session: Session, drawings: DrawingCache) -> None:
        super().__init__()
        self._session = session
        self._chosen: dict[str, int] = {}  # each stage's tab
        self.view: View | None = None
        self.pinned: Shown | None = None
        self.tabs = configured(QTabBar(expanding=False, drawBase=False), accessibleName="Views of this stage")
        self.overview, self.canvas = Overview(session, drawings), Canvas(session, drawings)
        self.projections = ProjectionCanvas(session, drawings)
        self.replay = ReplayPanel()
        self._renderers: dict[type, Canvas | ReplayPanel] = {
            ImageView: self.canvas,
            GalleryView: self.canvas,
            ProjectionView: self.projections,
            ReplayView: self.replay,
        }
        self._pages: dict[str, QWidget] = {OVERVIEW: self.overview}
        self._absent = plain_label("Open a picture, drop one here or paste one.")
        self._absent.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._legend = plain_label(small=True)
        self._stack = QStackedWidget()
        for widget in (self._absent, self.overview, self.canvas, self.projections, self.replay):
            self._stack.addWidget(widget)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(2, 0, 2, 0)
        self.eyedropper = configured(
            QPushButton("Eyedropper"), checkable=True, toolTip="Then click the colour to keep."
        )
        self.eyedropper.toggled.connect(self._pick)
        self.trace = CellTrace(session)
        top = QHBoxLayout()
        top.addWidget(self.tabs, 1)
        top.addWidget(self.eyedropper)
        layout.addLayout(top)
        layout.addWidget(self._stack, 1)
        layout.addWidget(self._legend)
        layout.addWidget(self.trace)
        self.tabs.currentChanged.connect(self._choose)
        for canvas in (self.canvas, self.projections):
            canvas.pointed.connect(self.pointed)
        for signal in (session.ran, session.selection.stage_changed, session.selection.cell_changed):
            signal.connect(self._refresh)
        session.runner.previewed.connect(self._display)

    def add_page(self, name: str, page: QWidget) -> None:
        self._pages[name] = page
        self._stack.addWidget(page)

    def pin(self, shown: Shown | None) -> None:
        self.pinned = shown
        self._refresh()

    def _pick(self, on: bool) -> None:
        self.canvas.picking = on
        self.canvas.viewport().setCursor(Qt.CursorShape.CrossCursor if on else Qt.CursorShape.ArrowCursor)

    def zoom(self, factor: float | None) -> None:
        """None fits the whole picture."""
        if isinstance(canvas := self._stack.currentWidget(), Canvas):
            canvas.zoom(factor) if factor else canvas.fit()

    def _choose(self, index: int) -> None:
        self._chosen[self._session.selection.stage] = index
        self._refresh()

    def _refresh(self) -> None:
        shown, stage = self._session.shown, self._session.selection.stage
        self._display(stage, shown.views.get(stage, ()) if shown else ())

    def _display(self, stage: str, views: Sequence[View]) -> None:
        if stage != self._session.selection.stage:
            return
        shown = self._session.shown
        index = min(self._chosen.get(stage, 0), len(views) - 1)
        self._show_tabs([view.title for view in views], index)
        self.view = view = views[index] if views else None
        if view:
            renderer = self._renderers[type(view)]
            self._stack.setCurrentWidget(renderer)
            renderer.display(view)
            others = self.pinned.views.get(stage, ()) if self.pinned else ()
            renderer.compare_with(others[min(index, len(others) - 1)] if others else None)
            self._legend.setText(view.legend)
        elif page := self._pages.get(stage):
            self._stack.setCurrentWidget(page)
            page.update()
        elif shown:
            self._absent.setText(f"The {shown.trace.steps[-1].stage.name} stage failed.\n\n{shown.trace.failure}")
            self._stack.setCurrentWidget(self._absent)
        self._legend.setVisible(bool(view and view.legend))
        self.eyedropper.setVisible(isinstance(view, ImageView) and view.pick is not None)
        self.trace.setVisible(
            isinstance(self._stack.currentWidget(), Canvas)
            or (stage == OVERVIEW and self._session.selection.cell is not None)
        )

    def _show_tabs(self, titles: list[str], index: int) -> None:
        self.tabs.blockSignals(True)
        if titles != [self.tabs.tabText(tab) for tab in range(self.tabs.count())]:
            while self.tabs.count():
                self.tabs.removeTab(0)
            for title in titles:
                self.tabs.addTab(title)
        self.tabs.setCurrentIndex(index)
        self.tabs.blockSignals(False)
        self.tabs.setVisible(bool(titles))
