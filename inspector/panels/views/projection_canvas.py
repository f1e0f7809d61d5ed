"""An image with the projections of its rows and columns."""

from typing import Any

import pyqtgraph as pg

from inspector.panels.painting.cache import DrawingCache
from inspector.panels.views.canvas import Canvas
from inspector.panels.views.profile_plot import ProfilePlot
from inspector.session.session import Session
from pipeline.core.parameters import Slider
from pipeline.core.views import ProjectionView, View

_PLOT_DEPTH = 130  # pixels


class ProjectionCanvas(Canvas):
    """A canvas with a plot under it and one beside it, which share its zoom."""

    def __init__(self, session: Session, drawings: DrawingCache) -> None:
        super().__init__(session, drawings)
        self.setAccessibleName("Projections")
        self.rows = ProfilePlot(self.addPlot(row=0, col=1, enableMenu=False), upright=True)
        self.columns = ProfilePlot(self.addPlot(row=1, col=0, enableMenu=False), upright=False)
        self.ci.layout.setColumnFixedWidth(1, _PLOT_DEPTH)
        self.ci.layout.setRowFixedHeight(1, _PLOT_DEPTH)
        self._setting = ""  # that the threshold lines change
        self._slider: Slider | None = None  # its declaration
        self.box.sigRangeChanged.connect(self._align_plots)
        for plot in (self.rows, self.columns):
            plot.line.sigDragged.connect(self._drag_threshold)
            plot.line.sigPositionChangeFinished.connect(self._drop_threshold)

    def display(self, view: View) -> None:
        assert isinstance(view, ProjectionView)
        assert self._session.shown
        super().display(view.picture)
        slider = self._session.shown.trace.game.parameters[view.setting]
        assert isinstance(slider, Slider)
        self._setting = view.setting
        self._slider = slider
        self.rows.display(view.rows, view.threshold, slider)
        self.columns.display(view.columns, view.threshold, slider)

    def compare_with(self, view: View | None) -> None:
        super().compare_with(view.picture if isinstance(view, ProjectionView) else None)

    def _align_plots(self, *_: Any) -> None:
        across, down = self.box.viewRange()
        self.columns.plot.setXRange(*across, padding=0)
        self.rows.plot.setYRange(*down, padding=0)

    def _drag_threshold(self, line: pg.InfiniteLine) -> None:
        if self._slider:
            self._session.editor.drag_to(self._setting, self._slider.nearest(line.value()))

    def _drop_threshold(self, *_: Any) -> None:
        self._session.editor.end_drag()
