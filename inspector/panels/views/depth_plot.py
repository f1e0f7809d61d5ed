"""The course of a search, as a plot."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Signal
from PySide6.QtGui import QColor

from inspector.panels.views.replay_board import is_guess
from pipeline.core.views import Move
from pipeline.render.sheets import TONE_COLOURS

_HEIGHT = 125  # pixels


class DepthPlot(pg.PlotWidget):  # type: ignore[misc]
    """How many moves stand after each step, with a dot for each guess and a cursor to drag."""

    scrubbed = Signal(int)  # to this step

    def __init__(self) -> None:
        super().__init__(background=None, enableMenu=False, labels={"left": "depth", "bottom": "step"})
        self.setAccessibleName("Depth of the search")
        self.setCacheMode(self.CacheModeFlag.CacheNone)  # A cached background would outlive a change of theme.
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.setFixedHeight(_HEIGHT)
        self._depths = self.plot(pen=pg.mkPen(TONE_COLOURS["other"]))
        self._guesses = self.plot(pen=None, symbolSize=5, symbolPen=None, symbolBrush=TONE_COLOURS["added"])
        self._cursor = self.addLine(x=0, movable=True, pen=pg.mkPen(TONE_COLOURS["chosen"], width=3))
        self._cursor.sigDragged.connect(lambda line: self.scrubbed.emit(round(line.value())))

    def display(self, moves: Sequence[Move], text_colour: QColor) -> None:
        depths = np.array([0] + [move.depth + 1 for move in moves])  # Step 0 is before the first move.
        guesses = [step for step, move in enumerate(moves, start=1) if is_guess(move)]
        self._depths.setData(depths)
        self._guesses.setData(guesses, depths[guesses])
        self._cursor.setBounds((0, len(moves)))
        for side in ("left", "bottom"):
            self.getAxis(side).setTextPen(text_colour)

    def show_step(self, step: int) -> None:
        self._cursor.setValue(step)
