"""The stages down the left."""

from collections.abc import Collection

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from inspector.panels.painting.cache import DrawingCache
from inspector.panels.painting.drawing import THUMBNAIL, Drawing
from inspector.panels.stages.overview import describe_step
from inspector.session.session import Session
from pipeline.core.runner import Step
from pipeline.core.stage import Stage

# In pixels.
_ICON_SIDE = 48
_STAGE_HEIGHT = _ICON_SIDE + 4
_PAGE_HEIGHT = 30  # of a row without a thumbnail, such as the overview's
_SPARE_WIDTH = 36  # for the margins and a scroll bar


class StageList(QListWidget):
    """A row for each of the session's pages. That of a stage has its thumbnail and its time."""

    def __init__(self, session: Session, drawings: DrawingCache) -> None:
        super().__init__()
        self.setAccessibleName("Stages")
        self.setIconSize(QSize(_ICON_SIDE, _ICON_SIDE))
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(_ICON_SIDE + self.fontMetrics().horizontalAdvance("Projections") + _SPARE_WIDTH)
        self._session = session
        self._drawings = drawings
        self._pages: list[str] = []  # by row
        self._in_thumbnail: dict[str, Drawing | None] = {}  # by stage
        self.currentRowChanged.connect(self._choose)
        session.ran.connect(self._refresh)
        session.selection.stage_changed.connect(self._refresh)

    def step(self, rows: int) -> None:
        if self._pages:
            self.setCurrentRow((self.currentRow() + rows) % len(self._pages))

    def _refresh(self) -> None:
        shown = self._session.shown
        stages = shown.trace.game.stages if shown else ()
        if self._session.pages != self._pages:
            self._make_rows(self._session.pages, with_thumbnail={stage.name for stage in stages})
        if shown:
            for stage in stages:
                self._fill_row(stage, shown.trace.step(stage.name))
        selected = self._session.selection.stage
        if selected in self._pages:
            self.setCurrentRow(self._pages.index(selected))

    def _make_rows(self, pages: list[str], with_thumbnail: Collection[str]) -> None:
        self._pages = []  # Clearing moves the current row, and that must select nothing.
        self._in_thumbnail = {}
        self.clear()
        for page in pages:
            item = QListWidgetItem(page.capitalize(), self)
            item.setSizeHint(QSize(0, _STAGE_HEIGHT if page in with_thumbnail else _PAGE_HEIGHT))
        self._pages = pages

    def _fill_row(self, stage: Stage, step: Step | None) -> None:
        item = self.item(self._pages.index(stage.name))
        item.setText(f"{stage.name.capitalize()}\n{describe_step(step)}")
        item.setToolTip(stage.help)
        drawing = self._drawings.of_stage(stage.name)
        if stage.name not in self._in_thumbnail or drawing is not self._in_thumbnail[stage.name]:
            item.setIcon(self._thumbnail(drawing))
            self._in_thumbnail[stage.name] = drawing

    def _thumbnail(self, drawing: Drawing | None) -> QIcon:
        ratio = self.devicePixelRatioF()
        pixmap = QPixmap(round(_ICON_SIDE * ratio), round(_ICON_SIDE * ratio))
        pixmap.setDevicePixelRatio(ratio)
        pixmap.fill(Qt.GlobalColor.transparent)
        if drawing:
            with QPainter(pixmap) as painter:
                painter.setWorldTransform(drawing.fitted(QRectF(0, 0, _ICON_SIDE, _ICON_SIDE)))
                drawing.paint(painter, detail=THUMBNAIL)
        icon = QIcon(pixmap)
        icon.addPixmap(pixmap, QIcon.Mode.Selected)  # Otherwise Qt tints it.
        return icon

    def _choose(self, row: int) -> None:
        selection = self._session.selection
        if 0 <= row < len(self._pages) and self._pages[row] != selection.stage:
            selection.show_stage(self._pages[row])
