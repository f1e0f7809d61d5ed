"""Presets and automatic tuning."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QProgressDialog

from inspector.features.ranges import trial_of
from inspector.jobs.background import Background
from inspector.state.runs import Shown
from inspector.window.workbench import Workbench
from pipeline.files.errors import InputError
from pipeline.presets import Preset, load_preset, save_preset
from pipeline.registry import tuning_of
from pipeline.tuning.autotune import Tuned, autotune, readings_for
from pipeline.tuning.processes import Mapper
from pipeline.tuning.trials import Trial, Tried

_KINDS = "Presets (*.json)"


class Presets(QObject):
    _progressed = Signal(int)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench, self._session = bench, bench.session
        self.background = Background(self)
        self._progress: QProgressDialog | None = None
        self._hurried = False
        menus, self.menu = bench.menus, QMenu(bench)
        menus["Tune"].addSeparator()
        self.menu.addActions(
            [
                menus.add("Tune", "&Load Preset…", self._load),
                menus.add("Tune", "&Save Preset…", self._save),
                menus.add("Tune", "&Reset All Settings", self._reset, when=lambda: self._session.editor.now.settings),
                menus.add("Tune", "&Auto-Tune This Picture", self._tune_picture, "Ctrl+T", when=self._picture),
                menus.add("Tune", "Auto-Tune the Confirmed Pic&tures", self._tune_folder, when=self._confirmed),
            ]
        )
        self.background.yielded.connect(self._apply)
        self.background.finished.connect(self._close_progress)
        self._progressed.connect(self._show_progress)
        bench.session.opened.connect(self._abandon)
        bench.closing.connect(self.background.close)

    def _load(self) -> None:
        if path := self._bench.dialogs.ask_to_open("Load Preset", _KINDS):
            try:
                preset = load_preset(path)
            except InputError as error:
                self._bench.notice.say(str(error))
            else:
                self._session.editor.edit(replace(self._session.editor.now, game=preset.game, settings=preset.settings))

    def _save(self) -> None:
        now = self._session.editor.now

        def write(path: Path) -> None:
            save_preset(path, Preset(now.game, now.settings))
            if pinned := now.settings.keys() - tuning_of(now.game, now.settings).keys():
                self._bench.notice.say(
                    f"The preset also pins {', '.join(sorted(pinned))}, which may not suit other pictures."
                )

        self._bench.dialogs.ask_to_save("Save Preset", "preset.json", _KINDS, write)

    def _reset(self) -> None:
        self._session.editor.edit(replace(self._session.editor.now, settings={}))

    def _picture(self) -> Shown | None:
        shown = self._session.shown
        return shown if shown and not shown.subject.live and not shown.subject.game else None

    def _confirmed(self) -> Path | None:
        path = shown.subject.path if (shown := self._picture()) else None
        return path.parent if path and self._bench.labels.cases_in(path.parent) else None

    def _tune_picture(self) -> None:
        if shown := self._picture():

            def task(each: Mapper[Tried]) -> Iterator[Tuned]:
                trial = trial_of(shown, self._bench, self.background)
                yield autotune([trial], trial.settings, each, self._carry_on)

            self._begin(pictures=1)
            self.background.start(task)

    def _tune_folder(self) -> None:
        if folder := self._confirmed():
            now, cases = self._session.editor.now, self._bench.labels.cases_in(folder)
            trials = [Trial(folder / name, now.game, case=case) for name, case in cases.items()]
            self._begin(len(trials))
            self.background.start(
                lambda each: [autotune(trials, tuning_of(now.game, now.settings), each, self._carry_on)]
            )

    def _begin(self, pictures: int) -> None:
        self._close_progress()
        self._hurried = False
        self._progress = QProgressDialog(
            f"Trying settings in up to {readings_for(pictures)} readings…",
            "Stop and Keep the Best",
            0,
            101,
            self._bench,
        )
        self._progress.setWindowTitle("Auto-Tune")
        self._progress.canceled.connect(self._hurry)
        self._progress.show()

    def _carry_on(self, spent: float) -> bool:
        self._progressed.emit(round(100 * spent))
        return not self._hurried

    def _hurry(self) -> None:
        self._hurried = True

    def _show_progress(self, percent: int) -> None:
        if self._progress and not self._hurried:
            self._progress.setValue(percent)

    def _close_progress(self) -> None:
        if self._progress:
            self._progress.hide()
            self._progress.deleteLater()
            self._progress = None

    def _abandon(self) -> None:
        if self.background.busy:
            self.background.cancel()
            self._close_progress()
            self._bench.status.tell("Auto-tune stopped, because another picture was opened.")

    def _apply(self, tuned: Tuned) -> None:
        now = self._session.editor.now
        self._session.editor.edit(
            replace(now, settings={**now.settings, **{key: new for key, (_, new) in tuned.changes.items()}})
        )
        self._bench.notice.say(f"Auto-tune: {tuned}" + " Undo takes it back." * bool(tuned.changes))
