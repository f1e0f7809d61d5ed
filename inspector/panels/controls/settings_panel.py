"""The chosen stage's controls; in the overview, those of every stage."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLabel, QScrollArea, QVBoxLayout, QWidget

from inspector.panels.controls.control import Control, control_for
from inspector.session.session import Session
from inspector.window.widgets import plain_label
from pipeline.core.game import Game
from pipeline.core.stage import Stage


class SettingsPanel(QScrollArea):
    sweep_asked = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Settings")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._session = session
        self._game: Game | None = None
        self._groups: dict[str, QWidget] = {}
        self.controls: dict[str, Control] = {}
        for signal in (session.ran, session.edited, session.selection.stage_changed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        if self._session.shown is None:
            return
        if (game := self._session.shown.trace.game) is not self._game:
            self._build(game)
        for stage in game.stages:
            wanted = self._session.selection.stage == stage.name or (
                self._session.selection.stage not in self._groups and bool(stage.params)
            )
            self._groups[stage.name].setVisible(wanted)
            for key in stage.parameters if wanted else ():
                self.controls[key].refresh()

    def _build(self, game: Game) -> None:
        self._game, self.controls = game, {}
        self._groups = {stage.name: self._group(stage) for stage in game.stages}
        page = QWidget()
        layout = QVBoxLayout(page)
        for group in self._groups.values():
            layout.addWidget(group)
        layout.addStretch()
        self.setWidget(page)

    def _group(self, stage: Stage) -> QWidget:
        group = QWidget()
        layout = QVBoxLayout(group)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.addWidget(QLabel(f"<b>{stage.name.capitalize()}</b>"))
        layout.addWidget(plain_label(stage.help, small=True))
        for key, parameter in stage.parameters.items():
            self.controls[key] = control_for(self._session, key, parameter)
            self.controls[key].sweep.clicked.connect(lambda *_, key=key: self.sweep_asked.emit(key))
            layout.addWidget(self.controls[key])
        return group
