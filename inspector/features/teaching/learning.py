"""Teaching a grid from the picture on screen, and learning from that and the confirmed pictures of its folder."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from inspector.features.teaching.confirming import Confirming
from inspector.jobs.service import Job, Progress
from inspector.state.store import reason_for
from inspector.state.subject import Subject
from inspector.ui.desk import Desk, Feature
from inspector.ui.messages import Offer
from pipeline.core.board import Label
from pipeline.core.sentences import count_of
from pipeline.core.teaching import EXAMPLES_SETTING
from pipeline.files.errors import InputError
from pipeline.files.labels import TRUTH
from pipeline.files.pictures import save_picture
from pipeline.teaching.learning import Learned, learn, readings_for
from pipeline.tuning.trials import Trial

if TYPE_CHECKING:
    from inspector.features.teaching.lesson import LessonDialog

_ANY_GRID = "grid"


class Learning(Feature):
    """Learns in the background, asks where to keep the examples, and puts them to use."""

    def __init__(self, desk: Desk, confirming: Confirming) -> None:
        super().__init__(desk)
        self._confirming = confirming
        self._lane = desk.jobs.lane()
        self._unlabelled: dict[str, tuple[Subject, list[Label]]] = {}  # lessons that no label can name, by their key
        self.dialog: LessonDialog | None = None

    @property
    def can_start(self) -> bool:
        return bool(self.session.labelled_folder or self._lessons_in_hand())

    def teach(self) -> None:
        self.session.when_read(self._open_dialog)

    def _open_dialog(self) -> None:
        from inspector.features.teaching.lesson import LessonDialog  # noqa: PLC0415 (pyqtgraph would slow a start)

        if shown := self.session.picture:
            teaching = shown.trace.game.teaching
            game = shown.trace.game.name if teaching and teaching.is_of_any_grid else _ANY_GRID
            earlier = self.dialog
            self.dialog = LessonDialog(self.desk, shown, earlier.grids.kind if earlier else "boxes")
            if earlier:
                earlier.deleteLater()
            self.dialog.confirmed.connect(partial(self._take_lesson, shown.subject, game))
            self.dialog.open()

    def _take_lesson(self, subject: Subject, game: str, labels: list[Label], learn_now: bool) -> None:
        if not self._confirming.file:
            self._unlabelled[subject.key] = subject, labels
        elif not self._confirming.label_grids(labels):
            return
        if learn_now:  # The game changes afterwards, or the folder would be read untaught meanwhile.
            self.start(subject, game)
        else:
            self.editor.change(game=game)
            learn_later = Offer("Learn…", partial(self.start, subject))
            self.desk.notice.say("Teach another picture, or learn now.", learn_later, mood="idle")

    def _lessons_in_hand(self, subject: Subject | None = None) -> list[tuple[Subject, list[Label]]]:
        """Those of the same file, such as other pages of a PDF."""
        subject = subject or self.session.subject
        return [lesson for lesson in self._unlabelled.values() if subject and lesson[0].path == subject.path]

    def start(self, subject: Subject | None = None, game: str = "") -> None:
        subject = subject or self.session.subject
        in_hand = self._lessons_in_hand(subject)
        preset = self.session.folder.preset()
        preset = replace(preset, game=game or preset.game)
        trials = []
        inputs = []  # which the examples must not overwrite
        if subject and subject.path and not in_hand:
            folder = subject.path.parent
            cases = [case for case in self.session.labels.read(folder).values() if "video" not in case.get("tags", [])]
            trials = [Trial(folder / case["file"], preset.game, preset.settings, case) for case in cases]
            inputs = [folder / TRUTH, *(trial.path for trial in trials)]

        def task(job: Job) -> Learned:
            readings = count(1)
            with tempfile.TemporaryDirectory(prefix="gridlens-") as scratch:
                for number, (taught, labels) in enumerate(in_hand):
                    path = Path(scratch, f"{number}.png")
                    save_picture(path, taught.image)
                    trials.append(Trial(path, preset.game, preset.settings, {"file": taught.name, "boards": labels}))
                return learn(trials, job.map, lambda: job.advance(next(readings) / readings_for(len(trials))))

        def fail(error: InputError | OSError) -> None:
            self.desk.notice.say(f"Nothing was learned. {reason_for(error)}")

        progress = Progress(f"Learning from {count_of(len(trials) + len(in_hand), 'picture')}…")
        self._lane.start(task, partial(self._keep, inputs, preset.game), progress, fail)

    def _keep(self, inputs: Sequence[Path], game: str, learned: Learned) -> None:
        # A grid has no better way to be read, whatever the score says.
        is_used = not learned.warning or learned.template is not None

        def write(path: Path) -> None:
            learned.save(path)
            now = self.editor.now
            if learned.template:  # The lesson says where its grids lie.
                now = replace(now, game=game, settings=now.tuning)
            if is_used:
                self.editor.edit(now.with_setting(EXAMPLES_SETTING, str(path)))
                self.session.game_changed.emit()  # The setting may be the same as before, but its file is new.
                self.session.read_again()
            steps = self._next_steps() if learned.template else ()
            has_trouble = learned.problems or learned.warning
            self.desk.notice.say(_report(learned, path, is_used), *steps, mood="check" if has_trouble else "idle")

        has_page = learned.template is not None and learned.template.page is not None
        title = "Save Examples, with a Picture of the Page" if has_page else "Save Examples"
        self.desk.ask_to_save(title, "examples.json", "Examples (*.json)", write, inputs)

    def _next_steps(self) -> list[Offer]:
        subject = self.session.subject
        has_more = self.session.folder.path or (subject and subject.pages > 1)
        steps = {"Next to Check": "next_to_check", "Export Table…": "export_table"}
        steps = steps if has_more else {"Open Folder…": "open_folder", "Open a PDF…": "open"}
        return [Offer(text, self.desk.actions[action].trigger) for text, action in steps.items()]


def _report(learned: Learned, path: Path, is_used: bool) -> str:
    sentences = [str(learned)]
    if learned.problems:
        more = len(learned.problems) - 1
        sentences.append(f"Left out {learned.problems[0]}")
        if more:
            sentences.append(f"`gridlens learn` lists {more} more.")
    if learned.warning:
        sentences.append(f"⚠ {learned.warning}")
    if is_used:
        sentences.append(f"The read stage's Examples is now {path.name}.")
    else:
        sentences.append("They were saved, but the read stage's Examples was not changed.")
    return " ".join(sentences)
