"""The tab for the settings."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QLabel, QScrollArea, QVBoxLayout, QWidget

from inspector.panels.controls.choice import ChoiceControl
from inspector.panels.controls.control import Control
from inspector.panels.controls.corners import CornersControl
from inspector.panels.controls.file import FileControl
from inspector.panels.controls.slider import SliderControl
from inspector.panels.controls.span import RangeControl
from inspector.session.session import Session
from inspector.window.widgets import plain_label
from pipeline.core.game import Game
from pipeline.core.parameters import Choice, Corners, File, Parameter, Range, Slider
from pipeline.core.stage import Stage

_CONTROLS: dict[type, Callable[[Session, str, Any], Control]] = {
    Slider: SliderControl,
    Choice: ChoiceControl,
    Range: RangeControl,
    File: FileControl,
    Corners: CornersControl,
}


class SettingsPanel(QScrollArea):
    """The selected stage's controls; in the overview, those of every stage."""

    sweep_asked = Signal(str)  # for this setting

    def __init__(self, session: Session) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Settings")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._session = session
        self.controls: dict[str, Control] = {}  # by setting
        self._groups: dict[str, QWidget] = {}  # by stage
        self._game: Game | None = None  # that they were made for
        for signal in (session.ran, session.edited, session.selection.stage_changed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        if self._session.shown is None:
            return
        game = self._session.shown.trace.game
        if game is not self._game:
            self._build(game)
        for stage in game.stages:
            wanted = self._is_wanted(stage)
            self._groups[stage.name].setVisible(wanted)
            if wanted:
                for key in stage.parameters:
                    self.controls[key].refresh()

    def _is_wanted(self, stage: Stage) -> bool:
        selected = self._session.selection.stage
        if selected in self._groups:
            return stage.name == selected
        return stage.params is not None

    def _build(self, game: Game) -> None:
        self._game = game
        self.controls = {}
        self._groups = {stage.name: self._make_group(stage) for stage in game.stages}
        page = QWidget()
        layout = QVBoxLayout(page)
        for group in self._groups.values():
            layout.addWidget(group)
        layout.addStretch()
        self.setWidget(page)

    def _make_group(self, stage: Stage) -> QWidget:
        group = QWidget()
        layout = QVBoxLayout(group)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        layout.addWidget(QLabel(f"<b>{stage.name.capitalize()}</b>"))
        layout.addWidget(plain_label(stage.help, small=True))
        for key, parameter in stage.parameters.items():
            self.controls[key] = self._make_control(key, parameter)
            layout.addWidget(self.controls[key])
        return group

    def _make_control(self, key: str, parameter: Parameter) -> Control:
        control = _CONTROLS[type(parameter)](self._session, key, parameter)
        control.sweep.clicked.connect(lambda: self.sweep_asked.emit(key))
        return control
