"""An image with the projections of its rows and columns, and a setting as something to drag in a plot."""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QSignalBlocker, Qt

from inspector.session.session import Session
from inspector.ui.canvas import Canvas
from inspector.ui.drawing import DrawingCache
from inspector.ui.scene import Axis, place_in
from pipeline.core.arrays import Floats
from pipeline.core.parameters import Range, Slider, Span
from pipeline.core.views import Profile, ProjectionView, View
from pipeline.render.sheets import TONE_COLOURS

_PLOT_DEPTH = 96  # pixels

_BINARIZED = -0.26, -0.08  # the heights at which its 0 and 1 are drawn, under the profile
_VALUE_RANGE = -0.3, 1.14  # A profile reaches 1, and the dot on such a peak needs room too.
_TICKS = [[(0, "0"), (0.5, "0.5"), (1, "1")]]
_CURVE_WIDTH = 1.5  # pixels
_PEAK_SIZE = 7
_LABEL_POSITION = 0.04  # as a share of the threshold line's length

_LINE_WIDTH = 2  # pixels
_HOVERED_WIDTH = 4
_BAND_ALPHA = 36
_LABEL_BACKGROUND = (60, 60, 60, 220)


class ProjectionCanvas(Canvas):
    """A canvas with a plot under it and one beside it, which share its zoom.

    Each axis has a place of its own in the grid, since one within a plot would push that out of line with the picture.
    """

    def __init__(self, session: Session, drawings: DrawingCache) -> None:
        super().__init__(session, drawings, row=1, column=1)
        self.setAccessibleName("Projections")
        self.rows = ProfilePlot(session, upright=True)
        self.columns = ProfilePlot(session, upright=False)
        self._x_axis = Axis("bottom", self.columns.box)
        self._y_axis = Axis("left", self.box)
        self.addItem(self.rows.axis, row=0, col=2)
        self.addItem(self._y_axis, row=1, col=0)
        self.addItem(self.rows.box, row=1, col=2)
        self.addItem(self.columns.axis, row=2, col=0)
        self.addItem(self.columns.box, row=2, col=1)
        self.addItem(self._x_axis, row=3, col=1)
        self.ci.layout.setColumnFixedWidth(2, _PLOT_DEPTH)
        self.ci.layout.setRowFixedHeight(2, _PLOT_DEPTH)
        self.box.sigRangeChanged.connect(self._align_plots)

    def display(self, view: View) -> None:
        assert isinstance(view, ProjectionView)
        self._x_axis.tick_only((0, len(view.columns.values)))
        self._y_axis.tick_only((0, len(view.rows.values)))
        self.rows.display(view.rows, view)
        self.columns.display(view.columns, view)
        super().display(view.picture)

    def compare_with(self, view: View | None) -> None:
        super().compare_with(view.picture if isinstance(view, ProjectionView) else None)

    def describe(self, scene_position: QPointF) -> str:
        in_a_plot = self.rows.describe(scene_position) or self.columns.describe(scene_position)
        return in_a_plot or super().describe(scene_position)

    def _align_plots(self, *_: Any) -> None:
        across, down = self.box.viewRange()
        self.columns.box.setXRange(*across, padding=0)
        self.rows.box.setYRange(*down, padding=0)


class ProfilePlot:
    """A profile with its peaks and its threshold, and under it the same binarized. An upright one runs downwards."""

    def __init__(self, session: Session, upright: bool) -> None:
        self._upright = upright
        self._profile = Profile(np.empty(0), np.empty(0))
        self._view: ProjectionView | None = None
        self.box = pg.ViewBox(enableMouse=False, enableMenu=False, invertY=upright)
        self.box.setRange(**{"xRange" if upright else "yRange": _VALUE_RANGE}, padding=0)
        self.box.disableAutoRange()
        self.axis = Axis("top" if upright else "left", self.box)
        self.axis.setTicks(_TICKS)
        self._curve = pg.PlotCurveItem(pen=pg.mkPen(TONE_COLOURS["other"], width=_CURVE_WIDTH))
        self.repaired = pg.PlotCurveItem(pen=pg.mkPen(TONE_COLOURS["added"], style=Qt.PenStyle.DotLine))
        self.assumed = pg.ScatterPlotItem(size=_PEAK_SIZE, pen=pg.mkPen(TONE_COLOURS["added"]), brush=None)
        self.binarized = pg.PlotCurveItem(pen=pg.mkPen(TONE_COLOURS["chosen"]))
        self.seen = pg.ScatterPlotItem(size=_PEAK_SIZE, pen=None, brush=pg.mkBrush(TONE_COLOURS["chosen"]))
        for item in (self.repaired, self._curve, self.binarized, self.seen, self.assumed):
            self.box.addItem(item, ignoreBounds=True)
        self.threshold = ThresholdMarks(self.box, session, upright, _LABEL_POSITION)

    def display(self, profile: Profile, view: ProjectionView) -> None:
        self._profile = profile
        self._view = view
        along = np.arange(len(profile.values))
        self._set_data(self._curve, along, profile.values)
        self._set_data(self.repaired, along, profile.values if profile.repaired is None else profile.repaired)
        for dots, places in (
            (self.seen, np.setdiff1d(profile.peaks, profile.assumed)),
            (self.assumed, profile.assumed),
        ):
            self._set_data(dots, places, np.interp(places, along, profile.values))
        self.threshold.display(view.setting)
        self.binarized.setVisible(view.threshold is not None)
        if view.threshold is not None:
            low, high = _BINARIZED
            self._set_data(self.binarized, along, np.where(profile.binarized(view.threshold), high, low))

    def describe(self, scene_position: QPointF) -> str:
        """As in "y 112    share that is line 0.93, at or over the threshold"."""
        point = place_in(self.box, scene_position)
        if point is None or self._view is None:
            return ""
        index = round(point.y() if self._upright else point.x())
        if not 0 <= index < len(self._profile.values):
            return ""
        value = self._profile.values[index]
        text = f"{'y' if self._upright else 'x'} {index}    {self._view.measure} {value:.2f}"
        if self._view.threshold is None:
            return text
        text += f", {'at or over' if value >= self._view.threshold else 'under'} the threshold"
        repaired = self._profile.repaired
        return text if repaired is None or repaired[index] <= value else f"{text}; {repaired[index]:.2f} as repaired"

    def _set_data(self, item: pg.GraphicsObject, along: Floats, values: Floats) -> None:
        if self._upright:
            item.setData(x=values, y=along)
        else:
            item.setData(x=along, y=values)


def draggable_band(upright: bool) -> pg.LinearRegionItem:
    """Two lines with a tint between them."""
    tint = pg.mkBrush(*TONE_COLOURS["added"], _BAND_ALPHA)
    orientation = "vertical" if upright else "horizontal"
    band = pg.LinearRegionItem(orientation=orientation, brush=tint, hoverBrush=tint, swapMode="block", **_pens())
    for line in band.lines:
        line.setCursor(_cursor(upright))
    return band


def is_held(band: pg.LinearRegionItem) -> bool:
    return band.moving or any(line.moving for line in band.lines)


class ThresholdMarks:
    """A line for a slider, or a band for a range. Dragging either edits the setting, in one step of Undo."""

    def __init__(self, box: pg.ViewBox, session: Session, upright: bool, label_position: float) -> None:
        self._session = session
        self._setting = ""
        self._parameter: Slider | Range | None = None
        self.line = pg.InfiniteLine(
            angle=90 if upright else 0,
            movable=True,
            label="{value:.3g}",
            labelOpts={"position": label_position, "color": "w", "fill": _LABEL_BACKGROUND},
            **_pens(),
        )
        self.line.setCursor(_cursor(upright))
        self.band = draggable_band(upright)
        for item in (self.line, self.band):
            item.setZValue(1)
            box.addItem(item, ignoreBounds=True)
        self.line.sigDragged.connect(self._drag_line)
        self.band.sigRegionChanged.connect(self._drag_band)
        self.line.sigPositionChangeFinished.connect(self._drop)
        self.band.sigRegionChangeFinished.connect(self._drop)

    def display(self, setting: str) -> float | Span | None:
        """Mark a setting, or with "" none. Returns its value."""
        shown = self._session.shown
        parameter = shown.trace.game.parameters.get(setting) if shown else None
        self._setting = setting
        self._parameter = parameter if isinstance(parameter, Slider | Range) else None
        self.line.setVisible(isinstance(parameter, Slider))
        self.band.setVisible(isinstance(parameter, Range))
        if shown is None or self._parameter is None:
            return None
        # In a drag the run on screen lags behind the editor, and would pull the mark back.
        value: Any = self._session.editor.now.settings.get(setting, shown.trace.value(setting))
        limits = self._parameter.low, self._parameter.high
        if isinstance(parameter, Slider) and not self.line.moving:
            self.line.setBounds(limits)
            self.line.setValue(value)
        elif isinstance(parameter, Range) and not is_held(self.band):
            move_band(self.band, value, limits)
        return tuple(value) if isinstance(parameter, Range) else float(value)

    def _drag_line(self, *_: Any) -> None:
        if isinstance(self._parameter, Slider):
            self._session.editor.drag_to(self._setting, self._parameter.nearest(self.line.value()))

    def _drag_band(self, *_: Any) -> None:
        if isinstance(self._parameter, Range):
            self._session.editor.drag_to(self._setting, self._parameter.parse(self.band.getRegion()))

    def _drop(self, *_: Any) -> None:
        self._session.editor.end_drag()


def move_band(band: pg.LinearRegionItem, span: Span, limits: Span) -> None:
    """Without that counting as a drag."""
    with QSignalBlocker(band):
        band.setBounds(limits)
        band.setRegion(span)


def _pens() -> dict[str, Any]:
    colour = TONE_COLOURS["added"]
    return {"pen": pg.mkPen(colour, width=_LINE_WIDTH), "hoverPen": pg.mkPen(colour, width=_HOVERED_WIDTH)}


def _cursor(upright: bool) -> Qt.CursorShape:
    return Qt.CursorShape.SplitHCursor if upright else Qt.CursorShape.SplitVCursor
