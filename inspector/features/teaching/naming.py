"""The second step of teaching: a name for each group of cells that look alike."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QRegularExpression, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QCursor, QRegularExpressionValidator
from PySide6.QtWidgets import (
    QComboBox,
    QCompleter,
    QLabel,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QSlider,
    QWidget,
)

from inspector.ui.drawing import to_icon
from inspector.ui.widgets import Caption, Scrolled, as_menu_text, configured, hbox, holding, ignore_wheel, vbox
from pipeline.core.arrays import Rgb
from pipeline.core.sentences import count_of
from pipeline.grid.marks import BLANK, MARKED
from pipeline.teaching.sorting import guess_marks
from pipeline.vision.resemblance import groups_of

EMPTY = "empty"  # the name that stands for BLANK
_OFFERED = (EMPTY, *"XO#BWKQRNPkqrbnp0123456789")
_TOKEN = r"\S{0,16}"  # A label parts its tokens with spaces.
_REACH_STEP = 0.01
_REACHES = 1, 30
_USUAL_REACHES = 4, 8, 12, 16, 24  # The first is taken that gives no more groups than
_MOST_GROUPS = 24
_ICON = QSize(40, 40)
_TILE = QSize(46, 46)
_MOST_LINES = 5  # of a group, before it scrolls
_PER_LINE = 16  # at least, in a window of the least size
_NAME_WIDTH = 130
_BOXES = "Check both groups; the least clear boxes come first. Click a box that is in the wrong one."
_CELLS = "Name each group: choose a name or type any short text. Click a cell that is in the wrong group."


@dataclass
class Group:
    name: str
    members: list[int]  # among all the grids' cells


class NamingPage(QWidget):
    """Each group's name beside its cells."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.groups: list[Group] = []
        self.names: list[QComboBox] = []
        self.lists: list[QListWidget] = []
        self._crops: Rgb = np.empty(0)
        self._are_boxes = False
        self.instruction = Caption()
        self.reach = configured(QSlider(Qt.Orientation.Horizontal), accessibleName="How unlike a group's cells may be")
        configured(self.reach, minimum=_REACHES[0], maximum=_REACHES[1], tracking=False)
        self._grouping = holding(hbox(QLabel("More groups"), self.reach, QLabel("Fewer")), maximumWidth=300)
        self._scrolled = Scrolled("Groups of cells")
        self.menu = QMenu(self)
        self.setLayout(vbox(hbox((self.instruction, 1), self._grouping), (self._scrolled, 1)))
        self.reach.valueChanged.connect(lambda: self._regroup(self._names_of_cells()))

    @property
    def is_complete(self) -> bool:
        return all(group.name for group in self.groups)

    @property
    def tokens(self) -> list[str]:
        """For all the grids' cells in turn."""
        return [BLANK if name == EMPTY else name for name in self._names_of_cells()]

    def begin(self, crops: Sequence[Rgb], are_boxes: bool, read: Sequence[str]) -> None:
        """`read` has each cell's token if it was read by examples, and is empty otherwise."""
        self._crops = np.concatenate([each.reshape(-1, *each.shape[2:]) for each in crops])
        self._are_boxes = are_boxes
        self._grouping.setVisible(not are_boxes)
        self.instruction.say(_BOXES if are_boxes else _CELLS)
        if not are_boxes:
            few = (one for one in _USUAL_REACHES if len(groups_of(self._crops, _REACH_STEP * one)) <= _MOST_GROUPS)
            with QSignalBlocker(self.reach):
                self.reach.setValue(next(few, _USUAL_REACHES[-1]))
            self._regroup([EMPTY if token == BLANK else token for token in read] or [""] * len(self._crops))
            return
        is_marked, clearness = guess_marks(crops)
        is_marked = np.not_equal(read, BLANK) if read else is_marked
        order = clearness.argsort()
        self.groups = [Group(MARKED, order[is_marked[order]].tolist()), Group(EMPTY, order[~is_marked[order]].tolist())]
        self._show()

    def _names_of_cells(self) -> list[str]:
        named = {member: group.name for group in self.groups for member in group.members}
        return [named[member] for member in range(len(self._crops))]

    def _regroup(self, names: Sequence[str]) -> None:
        """No cell loses its name or takes another's, so cells that look alike part if their names differ."""
        self.groups = [
            Group(name, [member for member in members.tolist() if names[member] == name])
            for members in groups_of(self._crops, _REACH_STEP * self.reach.value())
            for name in dict.fromkeys(names[member] for member in members)
        ]
        self._show()

    def _show(self) -> None:
        self.names = [self._name_box(group) for group in self.groups]
        self.lists = [self._cell_list(group) for group in self.groups]
        rows = [
            hbox(vbox(name, QLabel(count_of(len(group.members), "cell")), None), (cells, 1), spacing=8)
            for group, name, cells in zip(self.groups, self.names, self.lists, strict=True)
        ]
        position = self._scrolled.verticalScrollBar().value()
        self._scrolled.setWidget(holding(vbox(*rows, (None, 1), spacing=6)))
        self._scrolled.verticalScrollBar().setValue(position)
        self.changed.emit()

    def _name_box(self, group: Group) -> QComboBox:
        box = configured(QComboBox(editable=True), accessibleName="The group's name")
        box.setFixedWidth(_NAME_WIDTH)
        box.addItems(list(dict.fromkeys(filter(None, [*_OFFERED, *(other.name for other in self.groups)]))))
        box.setLineEdit(QLineEdit(placeholderText="Name it"))
        box.setCompleter(QCompleter(box))  # The usual one would turn k into K, and e into empty.
        box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        box.setValidator(QRegularExpressionValidator(QRegularExpression(_TOKEN), box))
        box.setCurrentIndex(-1)
        box.setEditText(group.name)
        box.setEnabled(not self._are_boxes)
        box.editTextChanged.connect(partial(self._rename, group))
        ignore_wheel(box)
        return box

    def _rename(self, group: Group, name: str) -> None:
        group.name = name
        self.changed.emit()

    def _cell_list(self, group: Group) -> QListWidget:
        cells = configured(QListWidget(), accessibleName="The group's cells", iconSize=_ICON, gridSize=_TILE)
        configured(cells, viewMode=QListWidget.ViewMode.IconMode, movement=QListWidget.Movement.Static)
        cells.setResizeMode(QListWidget.ResizeMode.Adjust)
        cells.setFixedHeight(min(len(group.members) // _PER_LINE + 1, _MOST_LINES) * _TILE.height() + 8)
        for member in group.members:
            QListWidgetItem(to_icon(self._crops[member].repeat(2, 0).repeat(2, 1)), "", cells)
        # Queued, since the answer replaces this list.
        choose = partial(self._choose, group)
        cells.clicked.connect(lambda index: choose(index.row()), Qt.ConnectionType.QueuedConnection)
        return cells

    def _choose(self, group: Group, index: int) -> None:
        member = group.members[index]
        others = [other for other in self.groups if other is not group]
        if self._are_boxes:
            self._move(member, group, others[0])
            return
        self.menu.clear()
        for name, other in {other.name: other for other in others if other.name not in ("", group.name)}.items():
            self.menu.addAction(as_menu_text(f"It is {name}"), partial(self._move, member, group, other))
        self.menu.addAction("Give It a Group of Its Own", partial(self._move, member, group, None))
        self.menu.popup(QCursor.pos())

    def _move(self, member: int, old: Group, new: Group | None) -> None:
        if new is None:
            new = Group("", [])
            self.groups.insert(self.groups.index(old) + 1, new)
        old.members.remove(member)
        new.members.insert(0, member)
        self.groups = [group for group in self.groups if group.members or self._are_boxes]
        self._show()
