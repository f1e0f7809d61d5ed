"""Changing many settings at once: by a preset, by auto-tune, or back to the defaults."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from inspector.features.tuning.settings import Ranges, SettingsPanel
from inspector.features.tuning.sweep import Sweep, trial_of
from inspector.jobs.service import Job, Progress
from inspector.ui.desk import Desk, Feature
from pipeline.core.parameters import Settings, name_setting
from pipeline.core.search import RETRIES_SETTING
from pipeline.core.sentences import join_words
from pipeline.files.errors import InputError
from pipeline.presets import Preset, load_preset, save_preset, without_strays
from pipeline.tuning.autotune import Tuned, autotune, readings_for
from pipeline.tuning.trials import Trial

_KINDS = "Presets (*.json)"


class Tuning(Feature):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._folder = self.session.folder
        self._lane = desk.jobs.lane()
        self.settings = SettingsPanel(self.session)
        self.ranges = Ranges(desk, self.settings)
        self.settings.sweep_asked.connect(lambda key: self.sweep.sweep(key))
        self.session.opened.connect(self._abandon)

    @cached_property
    def sweep(self) -> Sweep:
        return Sweep(self.desk)

    @property
    def retries_are_on(self) -> bool:
        return self.editor.now.settings.get(RETRIES_SETTING) != "off"

    def switch_retries(self) -> None:
        self.editor.set(RETRIES_SETTING, "off" if self.retries_are_on else None)

    def sweep_focused(self) -> None:
        """The setting that has the keyboard, or else the first one on show."""
        on_show = [control for control in self.settings.controls.values() if control.sweep.isVisible()]
        focus = self.desk.window.focusWidget()
        focused = [control for control in on_show if focus and control.isAncestorOf(focus)]
        if candidates := focused or on_show:
            self.sweep.sweep(candidates[0].key)

    def load_preset(self) -> None:
        path = self.desk.ask_to_open("Load Preset", _KINDS)
        if path is None:
            return
        try:
            preset = load_preset(path)
        except InputError as error:
            self.desk.notice.say(str(error))
        else:
            self._folder.adopt(preset.settings)
            self.editor.change(game=preset.game, settings=preset.settings)

    def save_preset(self) -> None:
        write = self._write_the_folders if self._folder.path else self._write_the_pictures
        self.desk.ask_to_save("Save Preset", "preset.json", _KINDS, write)

    def tune_picture(self) -> None:
        if shown := self.session.picture:
            case = self.session.labels.case_of(shown.subject.path)
            self._tune(lambda job: [trial_of(shown, case, job)], shown.snapshot.settings, 1, self._apply)

    def tune_folder(self) -> None:
        if folder := self.session.labelled_folder:
            preset = self._folder.preset()
            cases = self.session.labels.read(folder)
            trials = [Trial(folder / name, preset.game, case=case) for name, case in cases.items()]
            self._tune(lambda _job: trials, preset.settings, len(trials), self._apply_to_the_folder)

    def _write_the_pictures(self, path: Path) -> None:
        now = self.editor.now
        save_preset(path, without_strays(Preset(now.game, now.settings)))
        if now.overrides:
            pinned = join_words([name_setting(key) for key in sorted(now.overrides)])
            self.desk.notice.say(f"The preset also pins {pinned}, which may not suit other pictures.")

    def _write_the_folders(self, path: Path) -> None:
        """Just what the folder is read with, so that the preset gets the score that is on screen."""
        settings = self._folder.settings
        save_preset(path, without_strays(settings.preset))
        if left_out := settings.left_out_of(self.editor.now):
            own = join_words([name_setting(key) for key in left_out])
            self.desk.notice.say(f"The preset holds the folder's settings, without this picture's own: {own}.")

    def _tune(
        self, trials: Callable[[Job], list[Trial]], settings: Settings, pictures: int, apply: Callable[[Tuned], None]
    ) -> None:
        text = f"Trying settings in up to {readings_for(pictures)} readings…"
        progress = Progress(text, "Stop and Keep the Best", keeps_result=True)
        self._lane.start(lambda job: autotune(trials(job), settings, job.map, job.advance), apply, progress)

    def _abandon(self) -> None:
        if self._lane.busy:
            self._lane.cancel()
            self.desk.tell("Auto-tune stopped, because another picture was opened.")

    def _apply_to_the_folder(self, tuned: Tuned) -> None:
        """A value that this picture already has as its own would not count as a change."""
        own = self.editor.opened.settings
        self._folder.adopt(key for key, (_old, new) in tuned.changes.items() if own.get(key) == new)
        self._apply(tuned)

    def _apply(self, tuned: Tuned) -> None:
        self.editor.edit(self.editor.now.with_settings({key: new for key, (_old, new) in tuned.changes.items()}))
        undo = " Undo takes it back." if tuned.changes else ""
        self.desk.notice.say(f"Auto-tune: {tuned.describe(name_setting)}{undo}", mood="idle")
