"""Every stage at once: as tiles in the overview, and otherwise as a list down the left."""

import math

from PySide6.QtCore import QEvent, QRectF, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QIcon, QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent
from PySide6.QtWidgets import QListWidget, QWidget

from inspector.session.selection import OVERVIEW
from inspector.session.session import Session
from inspector.ui.drawing import THUMBNAIL, TILE, Drawing, DrawingCache, untinted
from inspector.ui.theme import colour
from inspector.ui.widgets import as_tip, follow
from pipeline.core.parameters import Choice, Settings, declared
from pipeline.core.runner import Trace
from pipeline.core.stage import Stage, Step
from pipeline.grid.diagnosis import MEASURE

_PAUSE_MS = 150  # In a drag, the list is refreshed when no run has come for this long.

# In pixels.
_ICON_SIDE = 48  # at most. It shrinks so that all stages are in view, while their two lines of text still fit.
_AROUND_ICON = 4
_PAGE_HEIGHT = 30  # of a row without a thumbnail, such as the overview's
_SPARE_WIDTH = 30  # for the margins and a scroll bar

# In pixels.
_GAP = 4  # round each tile
_PADDING = 3  # and within it
_RADIUS = 5
_BORDER = 1.5  # of a tile that failed, or is under the pointer


def describe_step(step: Step | None) -> str:
    if step is None:
        return "not reached"
    return "! failed" if step.outcome.failure else f"{step.ms:.1f} ms"


def describe_choices(step: Step, guessed: Settings) -> str:
    """What a retry set in a stage, and then what that chose among named values, as in "median 3, channel grey".

    A tile is narrow. So a switch is named only if it is on, and then first: "unshake, channel grey".
    """
    parameters = declared(step.stage.params)
    values = {name: guessed[key] for name, key in zip(parameters, step.stage.parameters, strict=True) if key in guessed}
    values |= {name: value for name, value in step.outcome.chosen.items() if isinstance(parameters.get(name), Choice)}
    switched_on = []
    others = []
    for name, value in values.items():
        parameter = parameters[name]
        words = name.replace("_", " ")
        if value == "yes":
            switched_on.append(words)
        elif value != "no":
            others.append(f"{words} {value}{parameter.unit if isinstance(parameter, Choice) else ''}")
    return ", ".join([*switched_on, *others])


class Overview(QWidget):
    """A tile for each stage, with its first view, its time and what it chose. Any other page has one too."""

    def __init__(self, session: Session, drawings: DrawingCache) -> None:
        super().__init__(accessibleName="Overview of every stage")
        self._session = session
        self._drawings = drawings
        self._pointed_at = ""  # a stage
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setMouseTracking(True)

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self._session.shown
        if shown is None:
            return
        with QPainter(self) as painter:
            stages = [stage.name for stage in shown.trace.game.stages]
            for name, tile in self.tiles().items():
                if name not in stages:
                    self._paint_card(painter, tile, name, None)
                    painter.setPen(self.palette().text().color())
                    painter.drawText(tile, Qt.AlignmentFlag.AlignCenter, name.capitalize())
                elif event.region().intersects(_with_its_border(tile).toRect()):
                    step = shown.trace.step(name)
                    self._paint_card(painter, tile, name, step)
                    self._paint_picture(painter, tile, name)
                    self._paint_words(painter, tile, f"{stages.index(name) + 1}  {name.capitalize()}", step)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if stage := self._stage_under(event):
            self._session.selection.show_stage(stage)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(self._stage_under(event))

    def leaveEvent(self, _event: QEvent) -> None:
        self._point_at("")

    def tiles(self) -> dict[str, QRectF]:
        """Each stage's place."""
        if self._session.shown is None:
            return {}
        stages = [page for page in self._session.pages if page != OVERVIEW]
        columns = self._best_columns(len(stages))
        width = self.width() / columns
        height = self.height() / math.ceil(len(stages) / columns)
        tiles = {}
        for index, stage in enumerate(stages):
            row, column = divmod(index, columns)
            place = QRectF(column * width, row * height, width, height)
            tiles[stage] = place.adjusted(_GAP, _GAP, -_GAP, -_GAP)
        return tiles

    def _stage_under(self, event: QMouseEvent) -> str:
        return next((name for name, tile in self.tiles().items() if tile.contains(event.position())), "")

    def _point_at(self, stage: str) -> None:
        if stage != self._pointed_at:
            for name, tile in self.tiles().items():
                if name in (stage, self._pointed_at):
                    self.update(_with_its_border(tile).toRect())
            self._pointed_at = stage

    def _best_columns(self, tiles: int) -> int:
        """The number of columns that makes a square picture largest."""

        def picture_side(columns: int) -> float:
            rows = math.ceil(tiles / columns)
            return min(self.width() / columns, self.height() / rows - 2 * self.fontMetrics().height())

        return max(range(1, tiles + 1), key=picture_side)

    def _paint_card(self, painter: QPainter, tile: QRectF, stage: str, step: Step | None) -> None:
        """That of a stage that was not reached is only an outline."""
        if stage == self._pointed_at:
            painter.setPen(QPen(self.palette().highlight(), _BORDER))
        elif step and step.outcome.failure:
            painter.setPen(QPen(colour("bad"), _BORDER))
        else:
            painter.setPen(Qt.PenStyle.NoPen if step else QPen(self.palette().mid(), 1, Qt.PenStyle.DotLine))
        painter.setBrush(self.palette().base() if step else Qt.BrushStyle.NoBrush)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.drawRoundedRect(tile, _RADIUS, _RADIUS)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setBrush(Qt.BrushStyle.NoBrush)

    def _paint_words(self, painter: QPainter, tile: QRectF, title: str, step: Step | None) -> None:
        room = tile.adjusted(2 * _PADDING, _PADDING, -2 * _PADDING, -_PADDING)
        painter.setPen(self.palette().text().color() if step else colour("muted"))
        painter.drawText(room, Qt.AlignmentFlag.AlignLeft, title)
        if step is None:
            return
        failure = step.outcome.failure
        shown = self._session.shown
        assert shown
        defects = ", ".join(defect.kind for defect in shown.defects) if step.stage.name == MEASURE.name else ""
        words = failure or (f"! {defects}" if defects else describe_choices(step, shown.guessed))
        note = self.fontMetrics().elidedText(words, Qt.TextElideMode.ElideRight, int(room.width()))
        painter.setPen(colour("bad" if failure else "doubt" if defects else "muted"))
        if self.fontMetrics().horizontalAdvance(f"{title} {describe_step(step)}") < room.width():
            painter.drawText(room, Qt.AlignmentFlag.AlignRight, describe_step(step))
        painter.drawText(room, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignHCenter, note)

    def _paint_picture(self, painter: QPainter, tile: QRectF, stage: str) -> None:
        drawing = self._drawings.of_stage(stage)
        if drawing is None:
            return
        line = self.fontMetrics().height() + _PADDING + 1
        painter.setWorldTransform(drawing.fitted(tile.adjusted(_PADDING, line, -_PADDING, -line)))
        drawing.paint(painter, self._drawings.selection_in(drawing), TILE)
        painter.resetTransform()


def _with_its_border(tile: QRectF) -> QRectF:
    return tile.adjusted(-_GAP + 1, -_GAP + 1, _GAP - 1, _GAP - 1)


class StageList(QListWidget):
    """A row for each of the session's pages. That of a stage has its thumbnail and its time."""

    def __init__(self, session: Session, drawings: DrawingCache) -> None:
        super().__init__()
        self.setAccessibleName("Stages")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedWidth(_ICON_SIDE + self.fontMetrics().horizontalAdvance("Projections") + _SPARE_WIDTH)
        self._session = session
        self._drawings = drawings
        self._pages: list[str] = []  # by row
        self._thumbnails: dict[str, Drawing | None] = {}  # by stage
        self._later = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._later.timeout.connect(self._refresh_in_a_pause)
        self.currentRowChanged.connect(self._choose)
        follow(self, self._refresh_soon, session.ran, session.selection.stage_changed)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_rows()

    def _refresh_soon(self) -> None:
        if self._session.thumbnails_can_wait:
            self._later.start()
        else:
            self._refresh()

    def _refresh_in_a_pause(self) -> None:
        if self._session.busy:  # That run's board comes first.
            self._later.start()
        else:
            self._refresh()

    def _refresh(self) -> None:
        self._later.stop()
        shown = self._session.shown
        with QSignalBlocker(self):  # Moving the current row must select nothing.
            if self._session.pages != self._pages:
                self._pages = self._session.pages
                self._thumbnails = {}
                self.clear()
                self.addItems([page.capitalize() for page in self._pages])
                self._fit_rows()
            if self._session.selection.stage in self._pages:
                self.setCurrentRow(self._pages.index(self._session.selection.stage))
        if shown:
            for stage in shown.trace.game.stages:
                self._fill_row(stage, shown.trace)

    def _fit_rows(self) -> None:
        plain = len(self._session.source.pages)
        room = self.viewport().height() - _PAGE_HEIGHT * plain
        wanted = min(room // max(self.count() - plain, 1), _ICON_SIDE + _AROUND_ICON)
        height = max(wanted, 2 * self.fontMetrics().height() + _AROUND_ICON)
        self.setIconSize(QSize(height - _AROUND_ICON, height - _AROUND_ICON))
        for index in range(self.count()):
            self.item(index).setSizeHint(QSize(0, _PAGE_HEIGHT if index < plain else height))

    def _fill_row(self, stage: Stage, trace: Trace) -> None:
        item = self.item(self._pages.index(stage.name))
        item.setText(f"{stage.name.capitalize()}\n{describe_step(trace.step(stage.name))}")
        item.setToolTip(as_tip(stage.help))
        drawing = self._drawings.of_stage(stage.name)
        if stage.name not in self._thumbnails or drawing is not self._thumbnails[stage.name]:
            self._thumbnails[stage.name] = drawing
            item.setIcon(self._thumbnail(drawing))

    def _thumbnail(self, drawing: Drawing | None) -> QIcon:
        ratio = self.devicePixelRatioF()
        pixmap = QPixmap(round(_ICON_SIDE * ratio), round(_ICON_SIDE * ratio))
        pixmap.setDevicePixelRatio(ratio)
        pixmap.fill(Qt.GlobalColor.transparent)
        if drawing:
            with QPainter(pixmap) as painter:
                painter.setWorldTransform(drawing.fitted(QRectF(0, 0, _ICON_SIDE, _ICON_SIDE)))
                drawing.paint(painter, detail=THUMBNAIL)
        return untinted(pixmap)

    def _choose(self, index: int) -> None:
        if index >= 0:
            self._session.selection.show_stage(self._pages[index])
