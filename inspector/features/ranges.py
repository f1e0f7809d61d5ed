"""What a setting does to this picture: the working range under each slider, and the sweep."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, QSize, Qt, QTimer
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem, QVBoxLayout

from inspector.jobs.background import Background
from inspector.panels.controls.control import title_of
from inspector.panels.controls.slider import SliderControl
from inspector.panels.painting.images import to_qimage
from inspector.state.runs import Shown
from inspector.window.widgets import configured, plain_label
from inspector.window.workbench import Workbench
from pipeline.core.parameters import Value
from pipeline.tuning.processes import Mapper
from pipeline.tuning.trials import Preview, Trial, Tried, try_out
from pipeline.tuning.values import series

_MARKS, _SWEPT, _PREVIEW = 13, 8, 250
QUIET_MS = 400  # How long after the last change the strips are worked out.


def trial_of(shown: Shown, bench: Workbench, background: Background) -> Trial:
    """The picture on screen, to be judged by its confirmed board if it has one. Call it from a task."""
    case = bench.labels.case_of(shown.subject.path)
    corrections = () if case else shown.snapshot.corrections
    return Trial(
        background.pixel_file.holding(shown.subject), shown.trace.game.name, shown.snapshot.settings, case, corrections
    )


class Ranges(QObject):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench, self._session = bench, bench.session
        self.background = Background(self)
        self._known: dict[
            str, tuple[Any, dict[Value, bool]]
        ] = {}  # by setting: under what conditions, and the findings
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._survey)
        self.background.yielded.connect(self._learn)
        for signal in (bench.session.ran, bench.session.selection.stage_changed, bench.labels.changed):
            signal.connect(self._outdate)
        bench.closing.connect(self._timer.stop)
        bench.closing.connect(self.background.close)

    def _controls(self) -> dict[str, SliderControl]:
        stage = f"{self._session.selection.stage}."
        return {
            k: c
            for k, c in self._bench.settings.controls.items()
            if isinstance(c, SliderControl) and k.startswith(stage)
        }

    def _outdate(self) -> None:
        """A strip holds for as long as everything but its own setting stays the same."""
        self.background.cancel()
        if (shown := self._session.shown) is None:
            return
        case = self._bench.labels.case_of(shown.subject.path)
        for key, control in self._bench.settings.controls.items():
            conditions = shown.subject, shown.snapshot.with_setting(key, None), case
            if isinstance(control, SliderControl) and (key not in self._known or self._known[key][0] != conditions):
                self._known[key] = conditions, {}
                control.strip.display({})
        if self._controls() and not shown.subject.live and not shown.subject.game:
            self._timer.start(QUIET_MS)

    def _survey(self) -> None:
        shown = self._session.shown
        if shown is None or self._session.editor.dragging or shown.subject.live:
            return
        parameters = shown.trace.game.parameters
        wanted = [(key, value) for key in self._controls() for value in series(parameters[key], _MARKS)]
        wanted = [(key, value) for key, value in wanted if value not in self._known[key][1]]

        def task(each: Mapper[Tried]) -> Iterator[tuple[str, Value, bool]]:
            trial = trial_of(shown, self._bench, self.background)
            trials = (replace(trial, settings={**trial.settings, key: value}) for key, value in wanted)
            for (key, value), tried in zip(wanted, each(try_out, trials), strict=True):
                yield key, value, tried.right

        if wanted:
            self.background.start(task)

    def _learn(self, finding: tuple[str, Value, bool]) -> None:
        key, value, right = finding
        findings, control = self._known[key][1], self._controls()[key]
        findings[value] = right
        control.strip.display({control.share_of(v): findings.get(v) for v in series(control.parameter, _MARKS)})


class Sweep(QDialog):
    """One stage at a series of values, side by side."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench, self._key = bench, ""
        self._values: list[Value] = []
        self.background = Background(self)
        self.tiles = configured(QListWidget(), accessibleName="Values", iconSize=QSize(_PREVIEW, _PREVIEW))
        self.tiles.setViewMode(QListWidget.ViewMode.IconMode)
        self.tiles.setMovement(QListWidget.Movement.Static)
        self.tiles.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.tiles.setGridSize(QSize(_PREVIEW + 12, _PREVIEW + 30))
        layout = QVBoxLayout(self)
        layout.addWidget(plain_label("Click a picture, or press Enter on it, to take its value."))
        layout.addWidget(self.tiles)
        self.resize(4 * (_PREVIEW + 12) + 50, 2 * (_PREVIEW + 30) + 60)
        self.tiles.itemClicked.connect(self._take)
        self.tiles.itemActivated.connect(self._take)
        self.background.yielded.connect(self._fill)
        self.finished.connect(self.background.cancel)
        bench.settings.sweep_asked.connect(self.sweep)
        bench.closing.connect(self.background.close)
        bench.menus.add("Tune", "S&weep the Focused Setting", self._sweep_focused, "Ctrl+E", when=self._can_sweep)

    def _can_sweep(self) -> bool:
        return bool((shown := self._bench.session.shown) and not (shown.subject.game or shown.concealed))

    def _sweep_focused(self) -> None:
        visible = [c for c in self._bench.settings.controls.values() if c.isVisible() and series(c.parameter, _SWEPT)]
        focus = self._bench.focusWidget()
        if visible:
            self.sweep(next((c for c in visible if focus and c.isAncestorOf(focus)), visible[0]).key)

    def sweep(self, key: str) -> None:
        if (shown := self._bench.session.shown) is None or not self._can_sweep():
            self._bench.status.tell("A sweep needs a still picture whose solution is not hidden.")
            return
        self._key, self._values = key, series(shown.trace.game.parameters[key], _SWEPT)
        stage, values = key.partition(".")[0], self._values
        view = max(self._bench.pane.tabs.currentIndex(), 0) if self._bench.session.selection.stage == stage else 0
        preview = Preview(stage, view, round(_PREVIEW * self.devicePixelRatioF()))
        self.setWindowTitle(f"Sweep: {stage}, {title_of(key).lower()}")
        self.tiles.clear()
        for value in values:
            QListWidgetItem(f"{value} …", self.tiles).setSizeHint(self.tiles.gridSize() - QSize(4, 4))

        def task(each: Mapper[Tried]) -> Iterator[tuple[int, Tried]]:
            trial = replace(trial_of(shown, self._bench, self.background), preview=preview, held=shown.guessed)
            yield from enumerate(each(try_out, (replace(trial, settings={**trial.settings, key: v}) for v in values)))

        self.background.start(task)
        self.show()

    def _fill(self, result: tuple[int, Tried]) -> None:
        index, tried = result
        item = self.tiles.item(index)
        item.setText(f"{self._values[index]}   {'✓ reads' if tried.right else '✗ ' + tried.status.replace('_', ' ')}")
        item.setData(Qt.ItemDataRole.AccessibleDescriptionRole, tried.message)
        if tried.preview is not None:
            item.setIcon(QIcon(QPixmap.fromImage(to_qimage(tried.preview))))

    def _take(self, item: QListWidgetItem) -> None:
        self._bench.session.editor.set(self._key, self._values[self.tiles.row(item)])
        self.accept()
