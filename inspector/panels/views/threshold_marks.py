"""A setting as something to drag in a plot."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QSignalBlocker, Qt

from inspector.session.session import Session
from pipeline.core.parameters import Range, Slider, Span
from pipeline.render.sheets import TONE_COLOURS

_LINE_WIDTH = 2  # pixels
_HOVERED_WIDTH = 4
_BAND_ALPHA = 36
_LABEL_BACKGROUND = (60, 60, 60, 220)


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
