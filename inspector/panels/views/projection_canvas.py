"""A canvas with a plot under it and beside it, which share its zoom."""

from typing import Any

import numpy as np
import pyqtgraph as pg

from inspector.panels.painting.cache import DrawingCache
from inspector.panels.views.canvas import Canvas
from inspector.session.session import Session
from pipeline.core.parameters import Slider
from pipeline.core.views import Profile, ProjectionView, View
from pipeline.render.sheets import TONE_COLOURS


class _Plot:
    def __init__(self, plot: Any, upright: bool) -> None:
        self.plot, self._upright = plot, upright
        plot.hideButtons()
        plot.setMouseEnabled(False, False)
        plot.hideAxis("left" if upright else "bottom")
        plot.hideAxis("bottom" if upright else "left")  # An axis would push the plot out of line with the picture.
        plot.invertY(upright)
        (plot.setXRange if upright else plot.setYRange)(0, 1.08, padding=0.02)
        self.curve = plot.plot(pen=pg.mkPen(TONE_COLOURS["other"], width=1.5))
        self.peaks = pg.ScatterPlotItem(size=8, pen=None, brush=pg.mkBrush(TONE_COLOURS["chosen"]))
        self.line = pg.InfiniteLine(
            angle=90 if upright else 0,
            movable=True,
            pen=pg.mkPen(TONE_COLOURS["added"], width=3),
            label="{value:.2f}",
            labelOpts={"position": 0.04, "color": "w", "fill": (60, 60, 60, 220)},
        )
        plot.addItem(self.peaks)
        plot.addItem(self.line)

    def display(self, profile: Profile) -> None:
        along = np.arange(len(profile.values))
        way = -1 if self._upright else 1
        self.curve.setData(*(along, profile.values)[::way])
        self.peaks.setData(*(profile.peaks, np.interp(profile.peaks, along, profile.values))[::way])


class ProjectionCanvas(Canvas):
    def __init__(self, session: Session, drawings: DrawingCache) -> None:
        super().__init__(session, drawings)
        self.setAccessibleName("Projections")
        self.rows = _Plot(self.addPlot(0, 1, enableMenu=False), upright=True)
        self.columns = _Plot(self.addPlot(1, 0, enableMenu=False), upright=False)
        self.ci.layout.setColumnFixedWidth(1, 130)
        self.ci.layout.setRowFixedHeight(1, 130)
        self._setting: tuple[str, Slider] | None = None
        self.box.sigRangeChanged.connect(self._align)
        for plot in (self.rows, self.columns):
            plot.line.sigDragged.connect(self._line_dragged)
            plot.line.sigPositionChangeFinished.connect(self._end_drag)

    def display(self, view: View) -> None:
        assert isinstance(view, ProjectionView) and self._session.shown
        super().display(view.picture)
        parameter = self._session.shown.trace.game.parameters[view.setting]
        assert isinstance(parameter, Slider)
        self._setting = view.setting, parameter
        for plot, profile in ((self.rows, view.rows), (self.columns, view.columns)):
            plot.display(profile)
            plot.line.setBounds((parameter.low, parameter.high))
            if not plot.line.moving:
                plot.line.setValue(view.threshold)

    def compare_with(self, view: View | None) -> None:
        super().compare_with(view.picture if isinstance(view, ProjectionView) else None)

    def _align(self, *_: Any) -> None:
        across, down = self.box.viewRange()
        self.columns.plot.setXRange(*across, padding=0)
        self.rows.plot.setYRange(*down, padding=0)

    def _line_dragged(self, line: Any) -> None:
        if self._setting:
            key, parameter = self._setting
            self._drag_to(key, parameter.nearest(line.value()))
