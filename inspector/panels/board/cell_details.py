"""The tab for the selected cell."""

from PySide6.QtWidgets import QVBoxLayout, QWidget

from inspector.panels.board.cell_words import describe_cell
from inspector.panels.board.nearest_example import NearestExample
from inspector.panels.board.score_bars import ScoreBars
from inspector.session.session import Session
from inspector.window.widgets import plain_label
from pipeline.core.account import cause_of_repair


class CellDetails(QWidget):
    """A sentence about the cell, and its scores."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.summary = plain_label()
        self.bars = ScoreBars()
        self.example = NearestExample()
        layout = QVBoxLayout(self)
        layout.addWidget(self.summary)
        layout.addWidget(self.bars)
        layout.addWidget(self.example)
        layout.addStretch()
        session.ran.connect(self._refresh)
        session.selection.cell_changed.connect(self._refresh)

    def _refresh(self) -> None:
        reading = self._session.reading
        position = self._session.selection.cell
        if reading and position is not None:
            cause = cause_of_repair(self._session.shown.account, position) if self._session.shown else ""
            self.summary.setText(f"{describe_cell(reading, position)} {cause}".strip())
            self.bars.display(reading.cells[position], blank=reading.tokens[0])
            self.example.display(reading.cells[position], blank=reading.tokens[0])
        else:
            self.summary.setText("Select a cell to see its scores. Type to correct it.")
            self.bars.display(None)
            self.example.display(None)
