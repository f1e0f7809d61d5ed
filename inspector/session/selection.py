"""What the user has picked to look at."""

from collections.abc import Collection

from PySide6.QtCore import QObject, Signal

from inspector.state.runs import Shown
from pipeline.core.arrays import Point, Position
from pipeline.core.geometry import cell_at, centre
from pipeline.core.reading import Reading

# Pages that are listed with the stages, and selected like one.
OVERVIEW = "overview"
LIVE = "live"


class Selection(QObject):
    """The selected stage and cell, which every panel follows."""

    stage_changed = Signal()
    cell_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.stage = OVERVIEW
        self.cell: Position | None = None
        self._view_indexes: dict[str, int] = {}  # by stage
        self._place: Point | None = None  # the cell's centre in the source
        self._reading: Reading | None = None

    @property
    def view_index(self) -> int:
        """Which of the stage's views is selected. Each stage remembers its own."""
        return self._view_indexes.get(self.stage, 0)

    @view_index.setter
    def view_index(self, index: int) -> None:
        self._view_indexes[self.stage] = index

    def show_stage(self, name: str) -> None:
        self.stage = name
        self.stage_changed.emit()

    def show_view(self, stage: str, index: int) -> None:
        self._view_indexes[stage] = index
        self.show_stage(stage)

    def select(self, position: Position | None) -> None:
        """A position that is not on the board selects nothing."""
        if self._reading and position in self._reading.cells:
            self.cell = position
            self._place = centre(self._reading.outlines[position])
        else:
            self.cell = None
            self._place = None
        self.cell_changed.emit()

    def follow(self, shown: Shown, pages: Collection[str]) -> None:
        """Carry the selection over to a new run. It emits nothing, since the run itself is about to be announced."""
        self._reading = shown.reading
        self.cell = self._cell_in(shown)
        if self.stage not in pages:
            self.stage = OVERVIEW

    def _cell_in(self, shown: Shown) -> Position | None:
        if shown.reading is None:
            return None
        if shown.subject.live:  # The board moves, so the cell keeps its row and column.
            return self.cell if self.cell in shown.reading.cells else None
        # In a picture it keeps its place, also when the board is turned.
        return cell_at(shown.reading.outlines, self._place) if self._place else None
