"""Stepping, playing and scrubbing through a search."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHBoxLayout, QSlider, QVBoxLayout, QWidget

from inspector.panels.board.grid_widget import GridWidget
from inspector.window.theme import colour
from inspector.window.widgets import button, configured, guard, plain_label
from pipeline.core.arrays import Position
from pipeline.core.board import Rows
from pipeline.core.views import Move, Replay, ReplayView, View
from pipeline.render.sheets import TONE_COLOURS

_STEP_MS = 160


class ReplayBoard(GridWidget):
    def __init__(self) -> None:
        super().__init__("The solver's board")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.start: Rows = ()
        self.placed: dict[Position, Move] = {}
        self.latest: Move | None = None

    def choose(self, position: Position) -> None:
        """It is only for watching."""

    def paint_cell(self, painter: QPainter, position: Position, rect: QRectF) -> None:
        if self.latest and position in self.latest.region:
            painter.fillRect(rect, colour("doubt", 50))
        if move := self.placed.get(position):
            guess = len(move.options) > 1
            self.write(painter, rect, move.token, colour("entry" if guess else "good"), italic=guess)
        elif (token := self.start[position[0]][position[1]]) != ".":
            self.write(painter, rect, token, self.palette().text().color(), bold=True)
        if self.latest and len(self.latest.options) > 1:
            tokens = " ".join(token for place, token in self.latest.options if place == position)
            self.write(painter, rect.adjusted(0, 0, 0, -0.68 * rect.height()), tokens, colour("doubt"), bold=True)


class ReplayPanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._view: ReplayView | None = None
        self.replay = Replay((), "")
        self.board, self.sentence, self.slider = ReplayBoard(), plain_label(), QSlider(Qt.Orientation.Horizontal)
        self.sentence.setMinimumHeight(2 * self.fontMetrics().height())
        guard(self.slider, "Step of the search")
        self.back = button("Back", lambda: self.slider.setValue(self.slider.value() - 1))
        self.step = button("Step", lambda: self.slider.setValue(self.slider.value() + 1))
        self.play = configured(button("Play", self._toggle), checkable=True)
        self._timer = QTimer(self, interval=_STEP_MS)
        self._timer.timeout.connect(self._advance)
        self.plot = pg.PlotWidget(background=None, enableMenu=False, labels={"left": "depth", "bottom": "step"})
        self.plot.setAccessibleName("Depth of the search")
        self.plot.setMouseEnabled(False, False)
        self.plot.hideButtons()
        self.plot.setFixedHeight(125)
        self._depths = self.plot.plot(pen=pg.mkPen(TONE_COLOURS["other"]))
        self._guesses = self.plot.plot(pen=None, symbolSize=5, symbolPen=None, symbolBrush=TONE_COLOURS["added"])
        self._cursor = self.plot.addLine(x=0, movable=True, pen=pg.mkPen(TONE_COLOURS["chosen"], width=3))
        self._cursor.sigDragged.connect(lambda line: self.slider.setValue(round(line.value())))
        self.slider.valueChanged.connect(self._show_step)
        row, layout = QHBoxLayout(), QVBoxLayout(self)
        for widget in (self.back, self.play, self.step, self.slider):
            row.addWidget(widget)
        layout.addWidget(self.board, 1)
        layout.addWidget(self.sentence)
        layout.addLayout(row)
        layout.addWidget(self.plot)

    def display(self, view: View) -> None:
        assert isinstance(view, ReplayView)
        if self._view and (view.start, view.box) == (self._view.start, self._view.box):
            return
        self._view, self.replay = view, view.record()
        self.board.start, self.board.box, self.board.shape = view.start, view.box, (len(view.start), len(view.start[0]))
        depths = np.array([0, *(move.depth + 1 for move in self.replay.moves)])
        guesses = np.flatnonzero([False, *(len(move.options) > 1 for move in self.replay.moves)])
        self._depths.setData(depths)
        self._guesses.setData(guesses, depths[guesses])
        self._cursor.setBounds((0, len(depths) - 1))
        for side in ("left", "bottom"):
            self.plot.getAxis(side).setTextPen(self.palette().text().color())
        self.slider.setMaximum(len(self.replay.moves))
        self.slider.setValue(0)
        self._show_step(0)

    def compare_with(self, view: View | None) -> None:
        """A search is not shown beside a pinned one."""

    def _show_step(self, count: int) -> None:
        path: list[Move] = []
        for move in self.replay.moves[:count]:
            path[move.depth :] = [move]
        self.board.placed, self.board.latest = {move.position: move for move in path}, path[-1] if path else None
        self.board.current = path[-1].position if path else None
        self.board.update()
        self._cursor.setValue(count)
        total = len(self.replay.moves)
        said = path[-1].sentence if path else "It always meets the need with the fewest options first."
        self.sentence.setText(f"Step {count} of {total}. {said} {self.replay.ending * (count == total)}")

    def _toggle(self) -> None:
        if self.play.isChecked() and self.slider.value() == self.slider.maximum():
            self.slider.setValue(0)
        self._timer.start() if self.play.isChecked() else self._timer.stop()

    def _advance(self) -> None:
        self.step.click()
        if self.slider.value() == self.slider.maximum() or not self.isVisible():
            self.play.click()
