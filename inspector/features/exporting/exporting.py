"""Copying, saving, exporting and printing, of the board on screen or of all that the file holds."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from inspector.features.exporting.paper import NamedBoard, boards_of, export_boards, name_board, print_boards
from inspector.jobs.service import Job, Progress
from inspector.state.runs import Shown, find_boards, in_reading_order, quarter_turns
from inspector.state.store import reason_for
from inspector.ui.desk import Desk, Feature
from inspector.ui.drawing import to_qimage
from inspector.ui.messages import Offer
from pipeline.core.arrays import Image, Rgb
from pipeline.core.long_search import watched_by
from pipeline.core.reading import Export
from pipeline.core.sentences import count_of
from pipeline.core.views import View
from pipeline.files.errors import InputError
from pipeline.files.pictures import save_picture
from pipeline.render.overlay import solved_picture
from pipeline.render.raster import rasterize
from pipeline.render.report import save_report
from pipeline.render.sheets import flatten

_PICTURES = "PNG (*.png);;JPEG (*.jpg)"
_MOST_NAMED = 8  # of the boards that need a look

Boards = Callable[[Job], Iterator[NamedBoard]]  # reads them one by one, off the GUI thread


class Exporting(Feature):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._lane = desk.jobs.lane()

    @property
    def has_answers(self) -> bool:
        reading = self.session.reading
        return reading is not None and not reading.style.concealed

    @property
    def can_report(self) -> bool:
        """A report would give a concealed solution away."""
        return self.session.current is not None and (self.session.reading is None or self.has_answers)

    @property
    def can_print(self) -> bool:
        shown = self.session.current
        return shown is not None and (shown.subject.pages > 1 or self._on_screen(shown).drawer() is not None)

    def text(self, name: str) -> str:
        return self.session.reading.forms.texts.get(name, "") if self.session.reading else ""

    def copy_text(self, name: str) -> None:
        QApplication.clipboard().setText(self.text(name) + "\n")
        self.desk.tell(f"Copied the {name}.")

    def copy_picture(self) -> None:
        QApplication.clipboard().setImage(to_qimage(self._solved_picture()).copy())
        self.desk.tell("Copied the picture with its answer.")

    def save_solved(self) -> None:
        self._save_picture("solved", self._solved_picture())

    def save_view(self, view: View | None) -> None:
        if view:
            stage = self.selection.stage if self.session.mode == "inspect" else "answer"
            self._save_picture(stage, rasterize(flatten(view)))

    def save_report(self) -> None:
        if shown := self.session.shown:

            def write(path: Path) -> None:
                save_report(path, shown.subject.name, shown.trace, shown.account)

            self.desk.ask_to_save("Export Report", f"{self._stem()}.html", "HTML (*.html)", write)

    def exports(self) -> list[Offer]:
        """What this game's reading can be saved as."""
        exports = self.session.reading.forms.exports if self.session.reading else ()
        offers = [Offer(f"{export.name}…", partial(self._export, export)) for export in exports]
        return offers or [Offer("Nothing for this board")]

    def print(self) -> None:
        self._ask_which("Print", self._ask_to_print)

    def _export(self, export: Export) -> None:
        name = f"{self._stem()} {export.name.lower()}{export.suffixes[0]}"
        kinds = ";;".join(f"{suffix.removeprefix('.').upper()} (*{suffix})" for suffix in export.suffixes)

        def save_one() -> None:
            self.desk.ask_to_save(export.name, name, kinds, export.write)

        def save_all(boards: Boards) -> None:
            if path := self.desk.ask_where_to_save(export.name, name, kinds):
                write = partial(export_boards, export.name, path)
                self._start("Exporting…", boards, write, "Saved", path.name, partial(self.desk.report_unsaved, path))

        self._ask_which("Export", save_all, just_this=save_one)

    def _ask_which(self, verb: str, act: Callable[[Boards], None], just_this: Callable[[], None] | None = None) -> None:
        """Where there is more than one board or page, ask which are meant."""
        shown = self.session.shown
        assert shown
        concealed = self.session.concealed
        pages = shown.subject.pages
        on_screen = self._on_screen(shown)
        just_this = just_this or partial(act, lambda _job: iter([on_screen]))

        answers: dict[str, Callable[[], None]] = {}
        if pages > 1:
            answers[f"All {pages} Pages"] = partial(act, partial(self._every_page, shown, concealed))
        if len(shown.boards) > 1:
            text = f"All {len(shown.boards)} Boards" + (" of This Page" if pages > 1 else "")
            answers[text] = partial(act, lambda _job: boards_of(shown.subject, shown.boards, concealed))
        if not answers:
            just_this()
            return
        if shown.reading:
            answers["Only This Board"] = just_this
        self.desk.ask(f"{verb} which boards?", [], answers)

    def _every_page(self, shown: Shown, concealed: bool, job: Job) -> Iterator[NamedBoard]:
        """Each is read with its saved corrections."""
        first = shown.subject
        assert first.turn_to
        for page in range(1, first.pages + 1):
            job.advance((page - 1) / first.pages)
            if page == first.page and not shown.visiting:
                yield from boards_of(first, shown.boards, concealed)
                continue
            subject = first.turn_to(page)
            with watched_by(lambda: not job.cancelled):
                findings = find_boards(subject, self.editor.work_on(subject))
            yield from boards_of(subject, in_reading_order(findings), concealed)

    def _ask_to_print(self, boards: Boards) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter  # noqa: PLC0415 (it would slow every start)

        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setDocName(f"{self._stem()} printed")  # It names the file, which must not be the open PDF.
        dialog = QPrintDialog(printer, self.desk.window)
        dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, on=False)
        is_accepted = dialog.exec()
        dialog.deleteLater()
        if not is_accepted:
            return
        where = printer.outputFileName() or printer.printerName()

        def fail(error: InputError | OSError) -> None:
            retry = Offer("Retry", partial(self._ask_to_print, boards))
            self.desk.notice.say(f"Could not print to {where}. {reason_for(error)}", retry)

        write = partial(print_boards, printer, self.desk.open_files())
        self._start("Printing…", boards, write, "Printed", where, fail)

    def _start(
        self,
        doing: str,
        boards: Boards,
        write: Callable[[Iterable[NamedBoard]], int],
        done: str,
        where: str,
        fail: Callable[[InputError | OSError], None],
    ) -> None:
        """`write` returns how many boards it wrote."""
        troubled: list[str] = []

        def noting_trouble(job: Job) -> Iterator[NamedBoard]:
            for board in boards(job):
                job.end_if_cancelled()
                if board.trace.status != "ok":
                    troubled.append(f"{board.name} ({'needs a look' if board.reading else 'no board'})")
                yield board

        def report(count: int) -> None:
            sentence = f"{done} {count_of(count, 'board')} to {where}."
            if not troubled:
                self.desk.tell(sentence)
            else:
                more = f", and {len(troubled) - _MOST_NAMED} more" if len(troubled) > _MOST_NAMED else ""
                self.desk.notice.say(f"{sentence} Look at {'; '.join(troubled[:_MOST_NAMED])}{more}.")

        self._lane.start(lambda job: write(noting_trouble(job)), report, Progress(doing, modal=True), fail)

    def _on_screen(self, shown: Shown) -> NamedBoard:
        return NamedBoard(name_board(shown.subject, shown.boards, shown.trace), shown.trace, shown.reading)

    def _solved_picture(self) -> Rgb:
        shown = self.session.shown
        assert shown
        return np.ascontiguousarray(np.rot90(solved_picture(shown.boards), quarter_turns(shown.reading)))

    def _save_picture(self, kind: str, picture: Image) -> None:
        self.desk.ask_to_save("Save", f"{self._stem()}.{kind}.png", _PICTURES, lambda path: save_picture(path, picture))

    def _stem(self) -> str:
        """How the names that are offered for saving begin."""
        return Path(self.session.shown.subject.name).stem if self.session.shown else ""
