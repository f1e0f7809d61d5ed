"""The Settings tab, and the working range under each slider: the values at which this picture still reads."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLabel,
    QWidget,
)

from inspector.features.tuning.controls import CONTROLS, Control, SliderControl, StripLegend
from inspector.features.tuning.sweep import trial_of, variations
from inspector.jobs.service import Job
from inspector.session.session import Session
from inspector.state.snapshot import Snapshot
from inspector.state.subject import Subject
from inspector.ui.desk import Desk, Feature
from inspector.ui.widgets import Scrolled, follow, holding, plain_label, vbox
from pipeline.core.game import Game
from pipeline.core.parameters import Parameter, Value
from pipeline.core.search import RETRIES_SETTING
from pipeline.core.sentences import join_words
from pipeline.core.stage import Stage
from pipeline.files.labels import Case
from pipeline.tuning.trials import Tried, try_out
from pipeline.tuning.values import series, working_range

QUIET_MS = 400  # How long after the last change the ranges are worked out.
_BETWEEN_GROUPS_MS = 15  # in which the window can be painted
_MARKS = 13  # values that are tried along a slider


class SettingsPanel(Scrolled):
    """The selected stage's controls; in the overview, those of every stage."""

    sweep_asked = Signal(str)  # for this setting

    def __init__(self, session: Session) -> None:
        super().__init__("Settings")
        self._session = session
        self._selection = session.selection
        self._controls: dict[str, Control] = {}  # by setting
        self._groups: dict[str, StageGroup] = {}  # by stage
        self.legend = StripLegend()
        self._game: Game | None = None  # that they were made for
        self._column = vbox()
        self._soon = QTimer(self, singleShot=True, interval=_BETWEEN_GROUPS_MS)
        self._soon.timeout.connect(self._refresh)
        self._selection.setting_wanted.connect(self._give_keyboard_to)
        follow(self, self._refresh, session.ran, session.edited, self._selection.stage_changed)

    @property
    def groups(self) -> dict[str, "StageGroup"]:
        """Of every stage, also those that had yet to be made."""
        for stage in self._game.stages if self._game else ():
            self._group_of(stage)
        return self._groups

    @property
    def controls(self) -> dict[str, Control]:
        return {control.key: control for group in self.groups.values() for control in group.controls}

    def sliders(self) -> dict[str, SliderControl]:
        """Those made so far."""
        return {key: control for key, control in self._controls.items() if isinstance(control, SliderControl)}

    def sliders_with_a_range(self) -> dict[str, SliderControl]:
        """The selected stage's that are not greyed out, if the picture can be read again."""
        prefix = f"{self._selection.stage}."
        sliders = self.sliders() if self._session.picture and self.isVisible() else {}
        return {key: each for key, each in sliders.items() if key.startswith(prefix) and each.has_a_range}

    def _refresh(self) -> None:
        """Making all the controls would double the wait for the first board. So one stage's are made at a time."""
        if self._session.shown is None:
            return
        game = self._session.shown.trace.game
        if game is not self._game:
            self._start_over(game)
        selected = [stage for stage in game.stages if stage.name == self._selection.stage]
        wanted = selected or [stage for stage in game.stages if stage.params]
        if lacking := [stage for stage in wanted if stage.name not in self._groups]:
            self._group_of(lacking[0])
        if lacking[1:]:
            self._soon.start()
        for name, group in self._groups.items():
            if is_wanted := any(stage.name == name for stage in wanted):
                group.refresh()
            group.setVisible(is_wanted)
        self.legend.setVisible(bool(self.sliders_with_a_range()))

    def _start_over(self, game: Game) -> None:
        self._game = game
        self._controls = {}
        self._groups = {}
        self.legend = StripLegend()
        self._column = vbox(self.legend, None, margins=(8, 3, 4, 2), spacing=4)
        self.setWidget(holding(self._column))

    def _group_of(self, stage: Stage) -> "StageGroup":
        """A new one takes its place in the stages' order, and is hidden until the next refresh."""
        assert self._game
        if stage.name not in self._groups:
            controls = {key: self._make_control(key, parameter) for key, parameter in stage.parameters.items()}
            self._controls |= controls
            if switch := controls.get(RETRIES_SETTING):
                switch.hide()  # It has a button beside the tabs.
            group = self._groups[stage.name] = StageGroup(stage, list(controls.values()))
            group.hide()
            group.refresh()
            earlier = self._game.stages[: self._game.stages.index(stage)]
            self._column.insertWidget(sum(each.name in self._groups for each in earlier), group)
        return self._groups[stage.name]

    def _make_control(self, key: str, parameter: Parameter) -> Control:
        control = CONTROLS[type(parameter)](self._session, key, parameter)
        control.touched.connect(lambda: self._show_effect(key))
        control.sweep.clicked.connect(control.touched)  # A sweep is of the view on screen.
        control.sweep.clicked.connect(lambda: self.sweep_asked.emit(key))
        return control

    def _show_effect(self, key: str) -> None:
        """Turn to a view that a setting changes, unless one is on screen. The overview is not left."""
        shown = self._session.shown
        stage = self._selection.stage
        if shown is None or not key.startswith(f"{stage}.") or not (views := shown.views.get(stage)):
            return
        changed = [
            views.titles.index(title) for title in self._controls[key].parameter.seen_in if title in views.titles
        ]
        if changed and views.nearest_index(self._selection.view_index) not in changed:
            self._selection.show_view(changed[0])

    def _give_keyboard_to(self, key: str) -> None:
        if control := self._controls.get(key):
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)  # The other controls make room first.
            self.ensureWidgetVisible(control)
            _editor_in(control).setFocus(Qt.FocusReason.TabFocusReason)


class StageGroup(QWidget):
    """The stage's name and what it does, its controls, which of them a retry chose, and why some are greyed out."""

    def __init__(self, stage: Stage, controls: Sequence[Control]) -> None:
        super().__init__()
        self.controls = controls
        self.help = QLabel(f"<b>{escape(stage.name.capitalize())}</b> &nbsp;{escape(stage.help)}", wordWrap=True)
        self.note = plain_label(small=True)
        self.setLayout(vbox(self.help, *controls, self.note, spacing=2))

    def refresh(self) -> None:
        titles: dict[str, list[str]] = {}  # by reason
        for control in self.controls:
            control.refresh()
            if control.idle_because:
                titles.setdefault(control.idle_because, []).append(control.title)
        notes = [_no_effect(names, reason) for reason, names in titles.items()]
        if guessed := [control.title for control in self.controls if control.is_guessed]:
            notes.insert(0, f"A retry chose {join_words(guessed)}.")
        self.note.setText(" ".join(notes))
        self.note.setVisible(bool(notes))


class _Conditions(NamedTuple):
    """All that a slider's strip depends on, which is everything but its own setting."""

    subject: Subject
    other_work: Snapshot
    label: Case | None


@dataclass
class _Survey:
    """What is known of one slider so far."""

    conditions: _Conditions
    trials: dict[Value, Tried] = field(default_factory=dict)


class Ranges(Feature):
    """Fills in the strips of the selected stage's sliders, once the window has been quiet for a moment."""

    def __init__(self, desk: Desk, panel: SettingsPanel) -> None:
        super().__init__(desk)
        self._panel = panel
        self._lane = desk.jobs.lane()
        self._surveys: dict[str, _Survey] = {}  # by setting
        self._quiet = QTimer(self, singleShot=True)
        self._quiet.timeout.connect(self._try_missing_values)
        self.session.game_changed.connect(self._forget)
        follow(panel, self._start_over, self.session.ran, self.selection.stage_changed, self.session.labels.changed)

    def _forget(self) -> None:
        self._lane.cancel()
        self._surveys = {}

    def _start_over(self) -> None:
        """Clear the strips that no longer hold, and wait for quiet again."""
        self._lane.cancel()
        self._clear_outdated()
        self._quiet.start(QUIET_MS)

    def _clear_outdated(self) -> None:
        shown = self.session.shown
        if shown is None:
            return
        label = self.session.labels.case_of(shown.subject.path)
        for key, slider in self._panel.sliders().items():
            conditions = _Conditions(shown.subject, shown.snapshot.with_setting(key, None), label)
            if key not in self._surveys or self._surveys[key].conditions != conditions:
                self._surveys[key] = _Survey(conditions)
                slider.strip.display({})

    def _try_missing_values(self) -> None:
        shown = self.session.picture
        if shown is None or self.editor.dragging:
            return
        self._clear_outdated()
        case = self.session.labels.case_of(shown.subject.path)
        missing = [
            (key, value)
            for key, slider in self._panel.sliders_with_a_range().items()
            for value in series(slider.parameter, _MARKS)
            if value not in self._surveys[key].trials
        ]

        def task(job: Job) -> Iterator[tuple[tuple[str, Value], Tried]]:
            return zip(missing, job.map(try_out, variations(trial_of(shown, case, job), missing)), strict=True)

        if missing:
            self._lane.stream(task, self._mark)

    def _mark(self, result: tuple[tuple[str, Value], Tried]) -> None:
        (key, value), tried = result
        trials = self._surveys[key].trials
        trials[value] = tried
        works = working_range(key, trials)
        slider = self._panel.sliders()[key]
        slider.strip.display({slider.share_of(each): works.get(each) for each in series(slider.parameter, _MARKS)})


def _no_effect(titles: Sequence[str], reason: str) -> str:
    return f"{join_words(titles)} {'has' if len(titles) == 1 else 'have'} no effect: {reason}."


def _editor_in(control: QWidget) -> QWidget:
    """The part of a control that the arrow keys change, or else the first that takes the keyboard."""
    parts = [part for part in control.findChildren(QWidget) if part.focusPolicy() & Qt.FocusPolicy.TabFocus]
    steppers = [part for part in parts if isinstance(part, QAbstractSlider | QComboBox)]
    usable = [part for part in (*steppers, *parts) if part.isVisible() and part.isEnabled()]
    return usable[0] if usable else control
