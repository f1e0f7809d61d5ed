"""The middle of Inspect: one view of the selected stage, and under it a strip that can be opened.

The modules that use pyqtgraph are imported when their widget is first shown, since that would slow every start.
"""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Literal, TypeVar, get_args

from PySide6.QtCore import QRectF, QSignalBlocker, Qt, Signal, SignalInstance
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QLabel,
    QPushButton,
    QStackedWidget,
    QTabBar,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from inspector.features.stages.overview import Overview
from inspector.session.session import Session
from inspector.state.runs import Shown
from inspector.ui.desk import Desk
from inspector.ui.drawing import to_qimage
from inspector.ui.theme import wash
from inspector.ui.widgets import Caption, button, configured, follow, hbox, plain_label, vbox
from pipeline.core.arrays import Image
from pipeline.core.parameters import Settings, name_values
from pipeline.core.views import FULL_RANGE, ImageView, LazyViews, ProjectionView, ReplayView, TableRow, TableView, View
from pipeline.grid.diagnosis import MEASURE
from pipeline.render.measuring import trace_cell

if TYPE_CHECKING:
    from inspector.features.stages.numbers import NumbersPage
    from inspector.features.stages.plots import ProjectionCanvas
    from inspector.features.stages.replay import ReplayPanel
    from inspector.ui.canvas import Canvas

AnyCanvas = TypeVar("AnyCanvas", bound="Canvas")
StripPage = Literal["trace", "histogram", "profile", "contrast"]  # Each is also the id of its action.

_STRIP_HEIGHT = 96  # pixels, whichever page is open, so that the picture stays where it is

# In pixels.
_PATCH_SIDE = 72
_MARGIN = 2  # round a patch

_COLUMN_GAP = 24  # pixels


class StagePane(QWidget):
    """Shows one view of the selected stage, or the overview."""

    pointed = Signal(str)  # what is under the pointer, in words

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._session = session = desk.session
        self._drawings = desk.drawings
        self._selection = selection = session.selection
        self.view: View | None = None  # the one on screen
        self.canvas_on_screen: Canvas | None = None

        self.tabs = configured(QTabBar(expanding=False, drawBase=False), accessibleName="Views of this stage")
        self._invitation = QLabel("Click a stage to see it large, with its settings.")
        self.eyedropper = configured(
            QPushButton("Eyedropper"), checkable=True, toolTip="Then click the colour to keep."
        )
        self.overview = Overview(session, desk.drawings)
        self.message = configured(plain_label(), alignment=Qt.AlignmentFlag.AlignCenter)  # in place of a view
        self.legend = Caption(2, small=True)
        self.comparison = Caption(2)
        self.strip = Strip(session, self.pointed)
        desk.notices.keep_above(self.strip)
        self._stack = QStackedWidget()
        self._stack.addWidget(self.overview)
        self._stack.addWidget(self.message)
        top = hbox(self._invitation, self.tabs, None, self.eyedropper, *desk.buttons(*get_args(StripPage)), spacing=2)
        parts = top, (self._stack, 1), self.legend, self.comparison, self.strip
        self.setLayout(vbox(*parts, margins=(2, 0, 2, 0), spacing=2))
        self.comparison.hide()

        self.tabs.currentChanged.connect(selection.show_view)
        self.eyedropper.toggled.connect(lambda picking: self.canvas.set_picking(picking))
        session.runner.previewed.connect(self._preview)
        session.runner.view_failed.connect(self._report_failed_view)
        changes = selection.stage_changed, selection.view_changed, selection.cell_changed
        follow(self, self._refresh, session.ran, session.runner.view_built, *changes)

    @cached_property
    def canvas(self) -> "Canvas":
        from inspector.ui.canvas import Canvas  # noqa: PLC0415

        return self._connected(Canvas(self._session, self._drawings))

    @cached_property
    def projections(self) -> "ProjectionCanvas":
        from inspector.features.stages.plots import ProjectionCanvas  # noqa: PLC0415

        return self._connected(ProjectionCanvas(self._session, self._drawings))

    @cached_property
    def replay(self) -> "ReplayPanel":
        from inspector.features.stages.replay import ReplayPanel  # noqa: PLC0415

        return ReplayPanel()

    @cached_property
    def table(self) -> "TablePanel":
        return TablePanel(self._session)

    def _connected(self, canvas: AnyCanvas) -> AnyCanvas:
        canvas.pointed.connect(self.pointed)
        canvas.limits_changed.connect(self._show_what_goes_with_the_view)
        return canvas

    def _refresh(self) -> None:
        self._display(self._views_in(self._session.shown))

    def _preview(self, stage: str, views: LazyViews) -> None:
        if stage == self._selection.stage and self.isVisible():
            self._display(views)

    def _views_in(self, run: Shown | None) -> LazyViews:
        """A run's views of the selected stage."""
        return run.views.get(self._selection.stage, LazyViews()) if run else LazyViews()

    def _display(self, views: LazyViews) -> None:
        index = views.nearest_index(self._selection.view_index)
        self._show_tabs(views.titles, index)
        pinned = self._views_in(self._selection.pinned)
        if not views:
            self._show_in_place_of_a_view(self._why_no_view())
        elif self._session.runner.ensure_view(index, of_each=(views, pinned)):
            self._show_view(views[index], pinned.nearest(index))

    def _show_tabs(self, titles: Sequence[str], current: int) -> None:
        with QSignalBlocker(self.tabs):
            if titles != [self.tabs.tabText(index) for index in range(self.tabs.count())]:
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for title in titles:
                    self.tabs.addTab(title)
            self.tabs.setCurrentIndex(current)

    def _show_view(self, view: View, pinned: View | None) -> None:
        self.view = view
        if isinstance(view, ReplayView | TableView):
            self.canvas_on_screen = None
            panel = self.replay if isinstance(view, ReplayView) else self.table
            self._raise(panel)
            panel.display(view)
        else:
            self.canvas_on_screen = canvas = self.projections if isinstance(view, ProjectionView) else self.canvas
            self._raise(canvas)
            canvas.display(view)
            canvas.compare_with(pinned)
        self._show_what_goes_with_the_view()

    def _why_no_view(self) -> str:
        """Empty for a page that is no stage."""
        shown = self._session.shown
        if shown is None:
            return "Open a picture, drop one here or paste one."
        if all(stage.name != self._selection.stage for stage in shown.trace.game.stages):
            return ""
        return f"The {shown.trace.steps[-1].stage.name} stage failed.\n\n{shown.trace.failure}"

    def _report_failed_view(self) -> None:
        self._show_in_place_of_a_view("This view could not be drawn.")

    def _show_in_place_of_a_view(self, message: str) -> None:
        """A message, or else the overview."""
        self.view = None
        self.canvas_on_screen = None
        self.message.setText(message)
        self._raise(self.message if message else self.overview)
        self.overview.update()
        self._show_what_goes_with_the_view()

    def _raise(self, widget: QWidget) -> None:
        if self._stack.indexOf(widget) < 0:
            self._stack.addWidget(widget)
        self._stack.setCurrentWidget(widget)

    def _show_what_goes_with_the_view(self) -> None:
        canvas = self.canvas_on_screen
        view = self.view
        sentences = [view.summary if isinstance(view, ProjectionView) else "", view.legend if view else ""]
        if canvas and canvas.item.limits != FULL_RANGE:
            black, white = canvas.item.limits
            sentences.insert(0, f"Contrast: {black} is drawn black, and {white} white.")
        self.legend.say(" ".join(filter(None, sentences)))
        is_overview = self._stack.currentWidget() is self.overview
        self.legend.setVisible(not is_overview)
        self._invitation.setVisible(is_overview)
        self.eyedropper.setVisible(isinstance(view, ImageView) and view.pick is not None)
        self.strip.display(canvas)


class Strip(QStackedWidget):
    """The selected cell at every stage, or the numbers behind the picture. It is closed until a page is chosen."""

    def __init__(self, session: Session, pointed: SignalInstance) -> None:
        super().__init__()
        self.setFixedHeight(_STRIP_HEIGHT)
        self._session = session
        self._pointed = pointed
        self._canvas: Canvas | None = None  # the one on screen
        self.chosen: StripPage | None = None
        self.trace = CellTrace(session)
        self.pages: dict[str, NumbersPage] = {}
        self._no_numbers = configured(
            plain_label("Choose a stage's picture to see its numbers.", small=True),
            alignment=Qt.AlignmentFlag.AlignCenter,
        )
        self.addWidget(self.trace)
        self.addWidget(self._no_numbers)
        self.hide()

    def toggle(self, name: StripPage) -> None:
        self.chosen = None if name == self.chosen else name
        self.setVisible(self.chosen is not None)
        self.display(self._canvas)

    def display(self, canvas: "Canvas | None") -> None:
        if self._canvas and (canvas is not self._canvas or self.chosen != "profile"):
            self._canvas.line.hide()
        self._canvas = canvas
        if self.chosen is None or self.chosen == "trace":
            self.setCurrentWidget(self.trace)
        elif canvas is None:
            self.setCurrentWidget(self._no_numbers)
        else:
            page = self._page(self.chosen)
            self.setCurrentWidget(page)
            page.display(canvas)

    def _page(self, name: str) -> "NumbersPage":
        from inspector.features.stages.numbers import PAGES  # noqa: PLC0415

        if name not in self.pages:
            self.pages[name] = PAGES[name](self._session)
            self.pages[name].plot.pointed.connect(self._pointed)
            self.addWidget(self.pages[name])
        return self.pages[name]


class CellTrace(QWidget):
    """A row of patches: the selected cell at every stage."""

    def __init__(self, session: Session) -> None:
        super().__init__(accessibleName="The selected cell at every stage")
        self._session = session
        self.patches: dict[str, Image] = {}  # by stage
        follow(self, self._refresh, session.ran, session.selection.cell_changed)

    def _refresh(self) -> None:
        shown = self._session.shown
        cell = self._session.selection.cell
        if shown and shown.reading and cell is not None:
            built = {stage: views.built() for stage, views in shown.views.items() if stage != MEASURE.name}
            self.patches = trace_cell(built, shown.reading, cell)
        else:
            self.patches = {}
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.patches:
                self._paint_patches(painter)
            else:
                invitation = "Click a cell to trace it through the stages."
                painter.setPen(self.palette().placeholderText().color())
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, invitation)

    def _paint_patches(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        width = self.width() / len(self.patches)
        side = min(_PATCH_SIDE, width - 2 * _MARGIN)
        for index, (stage, patch) in enumerate(self.patches.items()):
            middle = (index + 0.5) * width
            painter.drawImage(QRectF(middle - side / 2, _MARGIN, side, side), to_qimage(patch))
            name = painter.fontMetrics().elidedText(stage, Qt.TextElideMode.ElideRight, int(width))
            under_the_patch = QRectF(index * width, _MARGIN + side + 1, width, self.height())
            painter.drawText(under_the_patch, Qt.AlignmentFlag.AlignHCenter, name)


class TablePanel(QTableWidget):
    """The chosen rival is bold, and marked in words. A row about a cell selects that cell."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._rows: tuple[TableRow, ...] = ()
        self.pins: dict[int, QPushButton] = {}  # by row
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setStyleSheet(f"QTableView::item {{ padding: 0 {_COLUMN_GAP // 2}px }}")
        self.setAccessibleName("Table")  # until a view gives it its title
        self.horizontalHeader().setAccessibleName("Columns")
        self.verticalHeader().setAccessibleName("Rows")
        self.verticalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.cellClicked.connect(self._select_cell)
        self.cellActivated.connect(self._select_cell)

    def display(self, view: View) -> None:
        assert isinstance(view, TableView)
        if view.rows is not self._rows:
            self._fill(view)
        for index, pin in self.pins.items():
            pin.setText("Unpin" if self._is_pinned(self._rows[index].settings) else "Pin")

    def _fill(self, view: TableView) -> None:
        headings, *lines = view.as_lines()
        self._rows = view.rows
        self.pins = {}
        self.setAccessibleName(view.title)
        self.setRowCount(0)  # which deletes the buttons
        self.setRowCount(len(lines))
        self.setColumnCount(len(headings) + 1)
        self.setHorizontalHeaderLabels([*headings, ""])
        for index, (row, line) in enumerate(zip(view.rows, lines, strict=True)):
            for column, text in enumerate(line):
                self.setItem(index, column, self._item(text, row))
            if row.settings:
                pin = button("Pin", partial(self._pin_or_unpin, row.settings))
                self.pins[index] = configured(pin, toolTip=name_values(row.settings))
                self.setCellWidget(index, len(headings), pin)

    def _item(self, text: str, row: TableRow) -> QTableWidgetItem:
        item = QTableWidgetItem(text)
        font = self.font()
        font.setBold(row.chosen or row.alarming)
        item.setFont(font)
        if row.alarming:
            item.setBackground(wash("doubt"))
        return item

    def _is_pinned(self, settings: Settings) -> bool:
        return settings.items() <= self._session.editor.now.settings.items()

    def _pin_or_unpin(self, settings: Settings) -> None:
        if self._session.current is None:
            return
        snapshot = self._session.editor.now
        unpin = self._is_pinned(settings)
        for key, value in settings.items():
            snapshot = snapshot.with_setting(key, None if unpin else value)
        self._session.editor.edit(snapshot)

    def _select_cell(self, row: int) -> None:
        if (position := self._rows[row].position) is not None:
            self._session.selection.select(position)
