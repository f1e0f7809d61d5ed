"""The bar for an open folder: its pictures in a row, or every wrong or doubtful crop, and how it reads."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import (
    QComboBox,
    QListView,
    QListWidget,
    QListWidgetItem,
    QProgressBar,
    QPushButton,
    QTabBar,
    QWidget,
)

from inspector.features.folder.results import OUTCOMES, Entry, Finding, FolderResults
from inspector.ui.desk import Desk
from inspector.ui.drawing import to_icon, untinted
from inspector.ui.widgets import (
    Caption,
    as_tip,
    button,
    configured,
    follow,
    hbox,
    holding,
    ignore_wheel,
    plain_label,
    vbox,
)
from pipeline.core.arrays import Rgb
from pipeline.core.parameters import name_setting
from pipeline.core.sentences import count_of, name_position
from pipeline.tuning.evaluation import CROP_SIDE

_ERRORS_TAB = 1
_SUM_UP_MS = 300  # While a folder is read, its pictures are counted and its crops grouped no more often than this.

THUMBNAIL_SIDE = 44  # pixels
_ITEM_SIZE = QSize(176, THUMBNAIL_SIDE + 6)
_PLACEHOLDER_COLOUR = QColor(128, 128, 128, 40)
_ROOT = QModelIndex()

_STRIP_HEIGHT = THUMBNAIL_SIDE + 26  # with room for the scroll bar

_ALL = "All"
_GROUP = Qt.ItemDataRole.UserRole
# In pixels.
_TILE = QSize(CROP_SIDE + 44, CROP_SIDE + 24)
_BROWSER_HEIGHT = _TILE.height() + 24  # with room for the scroll bar
_GROUPS_WIDTH = 230


class FolderBar(QWidget):
    """The folder's pictures or its errors, with its controls and progress. Solve has only the pictures."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._session = desk.session
        self._results = FolderResults()
        self.model = FolderModel()
        self.strip = FilmStrip(self.model)
        self.errors = ErrorBrowser()
        self.tabs = configured(QTabBar(), drawBase=False, accessibleName="What the folder shows")
        self.tabs.addTab("Pictures")
        self.tabs.addTab("Cells to Check")
        self.outcome = QComboBox(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.outcome.setAccessibleName("Pictures shown")
        for name in OUTCOMES:
            self.outcome.addItem(name, name)
        ignore_wheel(self.outcome)
        self.summary = Caption()
        self.own_settings = configured(plain_label(small=True), wordWrap=False)
        self.change = button("", self._go_to_a_changed_picture)
        self.change.setToolTip(
            "What the last change of settings did to the confirmed pictures. Click for a broken one."
        )
        self.progress = configured(QProgressBar(format="%v of %m"), maximumWidth=120, accessibleName="Pictures read")
        self.cancel = QPushButton("Cancel")
        self._later = QTimer(self, singleShot=True, interval=_SUM_UP_MS)
        line = self.tabs, self.outcome, (self.summary, 1), self.own_settings, self.change, self.progress, self.cancel
        self._scores = holding(hbox(*line, *desk.buttons("remove_label"), spacing=8))
        tools = desk.buttons("next_to_check", "export_table", "previous_picture", "next_picture", "close_folder")
        self.setLayout(vbox(self._scores, hbox((self.strip, 1), (self.errors, 1), *tools, spacing=2), spacing=2))
        self._later.timeout.connect(self._sum_up)
        self.tabs.currentChanged.connect(self._show_tab)
        self.outcome.currentIndexChanged.connect(self._filter)
        follow(self, self._show_tab, desk.session.mode_changed)

    def display(self, results: FolderResults) -> None:
        self._results = results
        self.model.fill(results.entries)
        self.outcome.setCurrentIndex(0)
        self._sum_up()

    def name_own_settings(self, keys: Sequence[str]) -> None:
        self.own_settings.setText(f"Not counted: {count_of(len(keys), 'setting')} of this picture" if keys else "")
        self.own_settings.setToolTip(f"The folder is read without {', '.join(map(name_setting, keys))}.")

    def refresh(self, reading_on: bool) -> None:
        self._show_progress(reading_on)
        if not reading_on:
            self._sum_up()
        elif not self._later.isActive():
            self._later.start()

    def _sum_up(self) -> None:
        self._show_counts()
        self._show_change()
        self._show_tab()

    def _filter(self) -> None:
        self.strip.filter(OUTCOMES[self.outcome.currentData()])

    def _show_tab(self) -> None:
        is_inspecting = self._session.mode == "inspect"
        shows_errors = is_inspecting and self.tabs.currentIndex() == _ERRORS_TAB
        self._scores.setVisible(is_inspecting)
        if shows_errors:
            self.errors.display(self._results.by_confusion())
        (self.strip if shows_errors else self.errors).hide()  # first, or the window would grow to hold both
        (self.errors if shows_errors else self.strip).show()
        self.outcome.setVisible(not shows_errors)

    def _show_progress(self, reading_on: bool) -> None:
        entries = self._results.entries
        read = sum(entry.up_to_date for entry in entries)
        self.progress.setMaximum(len(entries))
        self.progress.setValue(read)
        self.cancel.setText("Cancel" if reading_on else "Resume")
        for widget in (self.progress, self.cancel):
            widget.setVisible(read < len(entries))

    def _show_counts(self) -> None:
        entries = self._results.entries
        for index, (name, applies) in enumerate(OUTCOMES.items()):
            self.outcome.setItemText(index, f"{name} ({sum(map(applies, entries))})")
        self.tabs.setTabText(_ERRORS_TAB, f"Cells to Check ({sum(len(entry.suspects) for entry in entries)})")
        doubtful = sum(entry.needs_a_look for entry in entries)
        confirmed = sum(entry.confirmed for entry in entries)
        right = sum(1 for entry in entries if entry.judged and entry.right)
        score = f"{confirmed} of {len(entries)} confirmed"
        if confirmed:
            score += f", {right} of those read right"
        in_need = count_of(doubtful, "needs", "need") if doubtful else "None needs"
        self.summary.say(f"{in_need} a look. {score}.")

    def _show_change(self) -> None:
        results = self._results
        text = f"mended {len(results.mended_rows())}, broke {len(results.broken_rows())}"
        more_to_come = any(entry.confirmed and not entry.up_to_date for entry in results.entries)
        self.change.setText(f"{text}…" if more_to_come else text)
        self.change.setVisible(any(entry.right_before is not None for entry in results.entries))

    def _go_to_a_changed_picture(self) -> None:
        rows = self._results.broken_rows() or self._results.mended_rows()
        if rows:
            self.strip.go_to_next_of(rows)


class FolderModel(QAbstractListModel):
    """A row for each entry, with its name, its state and its thumbnail."""

    def __init__(self) -> None:
        super().__init__()
        self.entries: Sequence[Entry] = ()
        self._thumbnails: dict[int, QIcon] = {}  # by row
        placeholder = QPixmap(THUMBNAIL_SIDE, THUMBNAIL_SIDE)
        placeholder.fill(_PLACEHOLDER_COLOUR)
        self._placeholder = QIcon(placeholder)

    def fill(self, entries: Sequence[Entry]) -> None:
        self.beginResetModel()
        self.entries = entries
        self._thumbnails = {}
        self.endResetModel()

    def refresh_row(self, row: int, thumbnail: Rgb | None) -> None:
        if thumbnail is not None:
            self._thumbnails[row] = to_icon(thumbnail)
        self.dataChanged.emit(self.index(row), self.index(row))

    def rowCount(self, _parent: QModelIndex | QPersistentModelIndex = _ROOT) -> int:
        return len(self.entries)

    def data(self, index: QModelIndex | QPersistentModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            entry = self.entries[index.row()]
            return f"{entry.path.name}\n{entry.state}"
        if role == Qt.ItemDataRole.DecorationRole:
            return self._thumbnails.get(index.row(), self._placeholder)
        if role == Qt.ItemDataRole.SizeHintRole:
            return _ITEM_SIZE
        return None


class FilmStrip(QListView):
    """Shows every picture, or only those with one outcome."""

    chosen = Signal(object)  # a picture's path

    def __init__(self, pictures: FolderModel) -> None:
        super().__init__(flow=QListView.Flow.LeftToRight, uniformItemSizes=True)
        self.setAccessibleName("Pictures in the folder")
        self.setModel(pictures)
        self.setIconSize(QSize(THUMBNAIL_SIDE, THUMBNAIL_SIDE))
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(_STRIP_HEIGHT)
        self._pictures = pictures
        self._is_shown: Callable[[Entry], bool] = lambda _entry: True
        self.selectionModel().currentChanged.connect(self._announce)

    @property
    def row(self) -> int:
        return self.currentIndex().row()

    @property
    def thumbnail_side(self) -> int:
        """A thumbnail's side in device pixels."""
        return round(THUMBNAIL_SIDE * self.devicePixelRatioF())

    def go_to(self, row: int) -> None:
        self.setCurrentIndex(self._pictures.index(row))

    def go_to_next_of(self, rows: Sequence[int]) -> None:
        later = [row for row in rows if row > self.row]
        self.go_to(later[0] if later else rows[0])

    def step(self, way: int, wrap: bool = True) -> None:
        """Go to the next picture on show: forwards for 1 and backwards for -1."""
        count = self._pictures.rowCount()
        for distance in range(1, count):
            laps, row = divmod(self.row + way * distance, count)
            if laps and not wrap:
                return
            if not self.isRowHidden(row):
                self.go_to(row)
                return

    def filter(self, is_shown: Callable[[Entry], bool]) -> None:
        self._is_shown = is_shown
        for row in range(self._pictures.rowCount()):
            self._filter_row(row)

    def refresh_row(self, row: int, thumbnail: Rgb | None) -> None:
        self._pictures.refresh_row(row, thumbnail)
        self._filter_row(row)

    def _filter_row(self, row: int) -> None:
        hidden = not self._is_shown(self._pictures.entries[row])
        if hidden != self.isRowHidden(row):  # Qt would lay out the whole strip again.
            self.setRowHidden(row, hidden)

    def _announce(self, index: QModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(self._pictures.entries[index.row()].path)


class ErrorBrowser(QWidget):
    """A list of the confusions, the commonest first, and beside it the crops of the selected one."""

    chosen = Signal(object)  # Finding

    def __init__(self) -> None:
        super().__init__()
        self._by_confusion: Mapping[str, Sequence[Finding]] = {}
        self.groups = configured(QListWidget(), accessibleName="Confusions", maximumWidth=_GROUPS_WIDTH)
        self.model = _Crops()
        self.crops = _crop_list(self.model)
        self._nothing = plain_label("No cell is misread or doubtful in the pictures read so far.")
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setFixedHeight(_BROWSER_HEIGHT)
        self.setLayout(hbox(self.groups, (self.crops, 1), (self._nothing, 1)))
        self.groups.currentItemChanged.connect(self._show_group)
        self.crops.clicked.connect(self._choose)
        self.crops.activated.connect(self._choose)

    def display(self, by_confusion: Mapping[str, Sequence[Finding]]) -> None:
        """The selected confusion stays selected, if there still is one."""
        every = [finding for findings in by_confusion.values() for finding in findings]
        groups = {_ALL: every, **by_confusion}
        if groups == self._by_confusion:
            return
        self._by_confusion = groups
        current = self.groups.currentItem()
        selected = current.data(_GROUP) if current else _ALL
        self.groups.clear()
        for name, findings in groups.items():
            QListWidgetItem(f"{name}  ({len(findings)})", self.groups).setData(_GROUP, name)
        self.groups.setCurrentRow(list(groups).index(selected if selected in groups else _ALL))
        self.groups.setVisible(bool(every))
        self.crops.setVisible(bool(every))
        self._nothing.setVisible(not every)

    def _show_group(self, item: QListWidgetItem | None) -> None:
        if item:
            self.model.fill(self._by_confusion.get(item.data(_GROUP), ()))

    def _choose(self, index: QModelIndex) -> None:
        self.chosen.emit(self.model.findings[index.row()])


class _Crops(QAbstractListModel):
    """It unpacks only the crops that are on screen."""

    def __init__(self) -> None:
        super().__init__()
        self.findings: Sequence[Finding] = ()

    def fill(self, findings: Sequence[Finding]) -> None:
        self.beginResetModel()
        self.findings = findings
        self.endResetModel()

    def rowCount(self, _parent: QModelIndex | QPersistentModelIndex = _ROOT) -> int:
        return len(self.findings)

    def data(self, index: QModelIndex | QPersistentModelIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        picture, suspect = self.findings[index.row()]
        in_full = f"{picture.name}, {name_position(suspect.position)}: {suspect.confusion}"
        if role == Qt.ItemDataRole.DisplayRole:
            return f"{suspect.read}?" if suspect.labelled is None else f"{suspect.labelled} as {suspect.read}"
        if role == Qt.ItemDataRole.DecorationRole:
            crop = QPixmap()
            crop.loadFromData(suspect.jpeg)
            return untinted(crop)
        if role == Qt.ItemDataRole.ToolTipRole:
            return as_tip(in_full)
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return in_full
        if role == Qt.ItemDataRole.SizeHintRole:
            return _TILE
        return None


def _crop_list(model: _Crops) -> QListView:
    crops = QListView(viewMode=QListView.ViewMode.IconMode, uniformItemSizes=True)
    crops.setAccessibleName("Wrong and doubtful cells")
    crops.setModel(model)
    crops.setMovement(QListView.Movement.Static)
    crops.setWrapping(False)
    crops.setIconSize(QSize(CROP_SIDE, CROP_SIDE))
    crops.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return crops
