"""The plot of a projection."""

import numpy as np
import pyqtgraph as pg

from pipeline.core.arrays import Floats
from pipeline.core.parameters import Slider
from pipeline.core.views import Profile
from pipeline.render.sheets import TONE_COLOURS

_VALUE_RANGE = 0, 1.08  # A profile reaches 1, and the dot on such a peak needs room too.
_PADDING = 0.02
_CURVE_WIDTH = 1.5  # pixels
_PEAK_SIZE = 8
_THRESHOLD_WIDTH = 3
_LABEL_POSITION = 0.04  # as a share of the threshold line's length
_LABEL_BACKGROUND = (60, 60, 60, 220)


class ProfilePlot:
    """A profile with its peaks, and a threshold line to drag. An upright one runs downwards, beside the rows."""

    def __init__(self, plot: pg.PlotItem, upright: bool) -> None:
        self.plot = plot
        self._upright = upright
        plot.hideButtons()
        plot.setMouseEnabled(False, False)
        plot.hideAxis("left")  # An axis would push the plot out of line with the picture.
        plot.hideAxis("bottom")
        if upright:
            plot.invertY()
            plot.setXRange(*_VALUE_RANGE, padding=_PADDING)
        else:
            plot.setYRange(*_VALUE_RANGE, padding=_PADDING)
        self._curve = plot.plot(pen=pg.mkPen(TONE_COLOURS["other"], width=_CURVE_WIDTH))
        self._peaks = pg.ScatterPlotItem(size=_PEAK_SIZE, pen=None, brush=pg.mkBrush(TONE_COLOURS["chosen"]))
        self.line = pg.InfiniteLine(
            angle=90 if upright else 0,
            movable=True,
            pen=pg.mkPen(TONE_COLOURS["added"], width=_THRESHOLD_WIDTH),
            label="{value:.2f}",
            labelOpts={"position": _LABEL_POSITION, "color": "w", "fill": _LABEL_BACKGROUND},
        )
        plot.addItem(self._peaks)
        plot.addItem(self.line)

    def display(self, profile: Profile, threshold: float, allowed: Slider) -> None:
        along = np.arange(len(profile.values))
        peak_values = np.interp(profile.peaks, along, profile.values)
        self._set_data(self._curve, along, profile.values)
        self._set_data(self._peaks, profile.peaks, peak_values)
        self.line.setBounds((allowed.low, allowed.high))
        if not self.line.moving:
            self.line.setValue(threshold)

    def _set_data(self, item: pg.GraphicsObject, along: Floats, values: Floats) -> None:
        if self._upright:
            item.setData(x=values, y=along)
        else:
            item.setData(x=along, y=values)
