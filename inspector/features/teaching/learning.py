"""Learning from the confirmed pictures of a folder."""

from collections.abc import Sequence
from functools import partial
from itertools import count
from pathlib import Path

from inspector.jobs.service import Job, Progress
from inspector.state.store import reason_for
from inspector.ui.desk import Desk, Feature
from pipeline.core.sentences import count_of
from pipeline.core.teaching import EXAMPLES_SETTING
from pipeline.files.errors import InputError
from pipeline.files.labels import TRUTH
from pipeline.teaching.learning import Learned, learn, readings_for
from pipeline.tuning.trials import Trial


class Learning(Feature):
    """Learns in the background, asks where to keep the examples, and puts them to use."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._lane = desk.jobs.lane()

    def start(self) -> None:
        folder = self.session.labelled_folder
        if folder is None:
            return
        preset = self.session.folder.preset()
        cases = [case for case in self.session.labels.read(folder).values() if "video" not in case.get("tags", [])]
        trials = [Trial(folder / case["file"], preset.game, preset.settings, case) for case in cases]
        inputs = [folder / TRUTH, *(trial.path for trial in trials)]  # which the examples must not overwrite

        def task(job: Job) -> Learned:
            readings = count(1)
            return learn(trials, job.map, lambda: job.advance(next(readings) / readings_for(len(trials))))

        def fail(error: InputError | OSError) -> None:
            self.desk.notice.say(f"Nothing was learned. {reason_for(error)}")

        progress = Progress(f"Learning from {count_of(len(trials), 'picture')}…")
        self._lane.start(task, partial(self._keep, inputs), progress, fail)

    def _keep(self, inputs: Sequence[Path], learned: Learned) -> None:
        def write(path: Path) -> None:
            learned.save(path)
            if not learned.warning:
                self.editor.set(EXAMPLES_SETTING, str(path))
                self.session.read_again()  # The setting may be the same as before, but its file is new.
            self.desk.notice.say(_report(learned, path))

        self.desk.ask_to_save("Save Examples", "examples.json", "Examples (*.json)", write, inputs)


def _report(learned: Learned, path: Path) -> str:
    sentences = [str(learned)]
    if learned.problems:
        more = len(learned.problems) - 1
        sentences.append(f"Left out {learned.problems[0]}")
        if more:
            sentences.append(f"`gridlens learn` lists {more} more.")
    if learned.warning:
        sentences.append(f"⚠ {learned.warning} They were saved, but the read stage's Examples was not changed.")
    else:
        sentences.append(f"The read stage's Examples is now {path.name}.")
    return " ".join(sentences)
