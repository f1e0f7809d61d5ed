"""The answer: the board, a sentence about it, and the few settings that mend a wrong detection."""

from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from inspector.panels.board.board_widget import LEGEND, BoardWidget
from inspector.panels.controls.control import ChoiceBox, title_of
from inspector.session.session import Session
from inspector.window.widgets import configured, guard, plain_label
from pipeline.core.game import Game
from pipeline.core.geometry import centre
from pipeline.core.parameters import Choice
from pipeline.core.sentences import count_of

_SIGNS = {"ok": "✓", "check": "⚠"}


class ResultPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._game: Game | None = None
        self.board, self.message = BoardWidget(session), plain_label()
        font = self.message.font()
        font.setBold(True)
        self.message.setFont(font)
        self.message.setAccessibleName("Result")
        self.boards = configured(
            QComboBox(), toolTip="The picture holds several boards. A click on one also switches to it."
        )
        guard(self.boards, "Board shown")
        self.boards.hide()
        self.boards.activated.connect(self._switch)
        self.overrides: dict[str, ChoiceBox] = {}
        self._row = QHBoxLayout()
        self._row.setSpacing(3)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 4, 6, 2)
        layout.setSpacing(4)
        layout.addWidget(self.boards)
        layout.addWidget(self.board, 1)
        layout.addWidget(self.message)
        layout.addLayout(self._row)
        session.ran.connect(self._refresh)

    def _refresh(self) -> None:
        shown = self._session.shown
        assert shown
        trace, reading = shown.trace, shown.reading
        text = f"{_SIGNS.get(reading.status, '') if reading else '✗'} {reading.message if reading else trace.failure}"
        if aside := [c for c in (reading.set_aside if reading else ()) if self._homeless(c)]:
            text += f" Set aside, since this board has no such cell: {count_of(len(aside), 'correction')}."
        self.message.setText(text)
        self.board.setToolTip(f"{reading.looks.legend}   {LEGEND}".replace("   ", "\n") if reading else "")
        self.boards.clear()
        self.boards.addItems([f"Board {number} of {len(shown.boards)}" for number in range(1, len(shown.boards) + 1)])
        self.boards.setCurrentIndex(shown.boards.index(trace))
        self.boards.setVisible(len(shown.boards) > 1)
        if trace.game is not self._game:
            self._build_overrides(trace.game)
        for key, choices in self.overrides.items():
            choices.display(trace.value(key), key in shown.snapshot.settings)

    def _homeless(self, correction: object) -> bool:
        assert self._session.shown
        return all(correction in trace.reading.set_aside for trace in self._session.shown.boards if trace.reading)

    def _build_overrides(self, game: Game) -> None:
        self._game, self.overrides = game, {}
        while item := self._row.takeAt(0):
            if widget := item.widget():
                widget.deleteLater()
        for key in game.overrides:
            if isinstance(parameter := game.parameters[key], Choice):
                self.overrides[key] = ChoiceBox(self._session, key, parameter)
                self._row.addWidget(QLabel(title_of(key)))
                self._row.addWidget(self.overrides[key], 1)

    def next_board(self) -> None:
        self._switch((self.boards.currentIndex() + 1) % self.boards.count())

    def _switch(self, index: int) -> None:
        if self._session.shown and (reading := self._session.shown.boards[index].reading):
            self._session.focus_board(centre(reading.board.corners))
