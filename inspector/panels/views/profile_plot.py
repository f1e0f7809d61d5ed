"""The plot of a projection."""

import numpy as np
import pyqtgraph as pg

from pipeline.core.arrays import Floats
from pipeline.core.parameters import Slider
from pipeline.core.views import Profile
from pipeline.render.sheets import TONE_COLOURS

_VALUES = 0, 1.08  # A profile reaches 1, and the dot on such a peak needs room too.
_PADDING = 0.02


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
            plot.setXRange(*_VALUES, padding=_PADDING)
        else:
            plot.setYRange(*_VALUES, padding=_PADDING)
        self._curve = plot.plot(pen=pg.mkPen(TONE_COLOURS["other"], width=1.5))
        self._peaks = pg.ScatterPlotItem(size=8, pen=None, brush=pg.mkBrush(TONE_COLOURS["chosen"]))
        self.line = pg.InfiniteLine(
            angle=90 if upright else 0,
            movable=True,
            pen=pg.mkPen(TONE_COLOURS["added"], width=3),
            label="{value:.2f}",
            labelOpts={"position": 0.04, "color": "w", "fill": (60, 60, 60, 220)},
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
