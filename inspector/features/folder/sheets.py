"""Every sheet of the open folder or file: going through what needs a look, and exporting them as one table."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from inspector.features.folder.folder import Folder
from inspector.jobs.service import Job, Progress
from inspector.session.editor import Adapt
from inspector.state.runs import Shown, find_boards, in_reading_order
from inspector.state.snapshot import Snapshot
from inspector.state.subject import Subject, file_subject
from inspector.ui.desk import Desk, Feature
from inspector.ui.messages import Offer
from pipeline.core.arrays import Point
from pipeline.core.findings import Findings
from pipeline.core.geometry import cell_at, centre
from pipeline.core.long_search import watched_by
from pipeline.core.runner import Trace
from pipeline.core.sentences import count_of
from pipeline.core.teaching import EXAMPLES_SETTING
from pipeline.files.errors import InputError
from pipeline.files.pictures import count_pages
from pipeline.files.tables import SheetTable

Sheet = tuple[Path, int]  # a file, and its page from 1
Stop = tuple[Sheet, Point | None]  # a cell to check; or with None, a sheet whose trouble is not in its cells


class _Read(NamedTuple):
    """A sheet with its saved corrections, or else why it can't be opened."""

    sheet: Sheet
    subject: Subject | None
    findings: Findings | None
    error: str = ""


class Sheets(Feature):
    def __init__(self, desk: Desk, folder: Folder) -> None:
        super().__init__(desk)
        self._folder = folder
        self._walking = desk.jobs.lane()
        self._exporting = desk.jobs.lane()
        self._seen: set[Stop] = set()  # in this round
        self._passed: set[Sheet] = set()  # that had nothing more to check
        self._wanted: Stop | None = None  # to select, once it is on screen
        self.session.ran.connect(self._select_wanted)
        self.session.folder.listed.connect(self._begin_again)

    @property
    def files(self) -> list[Path]:
        """The folder's pictures, or else the open file."""
        subject = self.session.subject
        own = [subject.path] if subject and subject.path and subject.game is None else []
        return list(self.session.folder.pictures) or own

    def exports(self) -> list[Offer]:
        """One puzzle alone has exports of its own."""
        subject = self.session.subject
        is_wanted = self.session.folder.pictures or (subject and subject.pages > 1) or self.editor.now.game == "grid"
        return [Offer("Table of All Sheets…", self.export)] if self.files and is_wanted else []

    def export(self) -> None:
        name = f"{(self.session.folder.path or self.files[0]).stem}.csv"
        examples = Path(str(self.editor.now.settings.get(EXAMPLES_SETTING, self.files[0])))
        path = self.desk.ask_where_to_save("Export Table", name, "CSV (*.csv)", [*self.files, examples])
        if path is None:
            return
        sheets = self._reader(self.files, lambda _sheet: False)

        def task(job: Job) -> list[str]:
            table = SheetTable()
            statuses = []
            for (file, page), _subject, findings, error in sheets(job):
                boards = [trace.reading.board for trace in findings.traces if trace.reading] if findings else []
                statuses.append(findings.deciding.status if findings else "error")
                table.add(file.name, page, statuses[-1], findings.verdict if findings else error, boards)
            table.save(path)
            return list(map(str, statuses))

        progress = Progress("Exporting…", modal=True)
        self._exporting.start(task, partial(self._report, path), progress, partial(self.desk.report_unsaved, path))

    def _report(self, path: Path, statuses: list[str]) -> None:
        saved = f"Saved {count_of(len(statuses), 'sheet')} to {path.name}."
        if troubled := sum(status != "ok" for status in statuses):
            self.desk.notice.say(f"{saved} Still to check: {troubled}.", Offer("Next to Check", self.go_on))
        else:
            self.desk.notice.say(f"{saved} None needs a look.", mood="ok")

    def go_on(self) -> None:
        """Select the next cell to check: on this sheet, or else on the next that has one. Each comes once."""
        if not (self.session.is_loading or self._walking.busy):
            self.session.when_read(self._go_on)

    def _go_on(self) -> None:
        shown = self.session.picture
        if shown is None or shown.subject.path is None:
            return
        here = _sheet_of(shown)
        self._seen.add((here, None))
        if stop := self._first_stop(here, shown.boards):
            self._want(stop)
            return
        self._passed.add(here)
        files = self.files
        first = files.index(here[0]) if here[0] in files else 0
        entries = self._folder.results.entries
        # The folder has read only first pages, and without corrections, which can only settle doubts.
        passed = self._passed | {(entry.path, 1) for entry in entries if entry.up_to_date and entry.status == "ok"}
        sheets = self._reader(files[first:] + files[:first], passed.__contains__)

        def task(job: Job) -> tuple[_Read, Stop] | None:
            for read in sheets(job):
                if read.findings and (stop := self._first_stop(read.sheet, in_reading_order(read.findings))):
                    return read, stop
                self._passed.add(read.sheet)
            return None

        self._walking.start(task, self._arrive, Progress("Looking for the next cell to check…"))

    def _first_stop(self, sheet: Sheet, boards: tuple[Trace, ...]) -> Stop | None:
        stops: list[Stop] = [
            (sheet, centre(trace.reading.outlines[position]))
            for trace in boards
            if trace.reading
            for position in (*trace.reading.board.unseen, *trace.reading.board.in_doubt)
        ]
        if not stops and any(trace.status != "ok" for trace in boards):
            stops = [(sheet, None)]
        return next((stop for stop in stops if stop not in self._seen), None)

    def _arrive(self, found: tuple[_Read, Stop] | None) -> None:
        if found is None:
            self._begin_again()
            self.desk.notice.say("That was the last one to check.", Offer("Export Table…", self.export), mood="idle")
            return
        read, stop = found
        assert read.subject
        self._folder.show_row_of(read.sheet[0])
        self.session.open(read.subject, self._adapter())
        self._want(stop)

    def _want(self, stop: Stop) -> None:
        self.desk.notice.clear()
        self._seen.add(stop)
        self._wanted = stop
        self._select_wanted()

    def _select_wanted(self) -> None:
        shown = self.session.picture
        if self._wanted is None or shown is None:
            return
        sheet, place = self._wanted
        if place and shown.subject.path and sheet == _sheet_of(shown):
            if self.session.focus_board(place):  # The cell is selected when that board is on screen.
                return
            self.selection.select(cell_at(shown.reading.outlines, place) if shown.reading else None)
            self.desk.actions["go_to_board"].trigger()
        self._wanted = None

    def _begin_again(self) -> None:
        self._seen = set()
        self._passed = set()

    def _adapter(self) -> Adapt:
        """What the other sheets borrow, as it is now."""
        folder = self.session.folder
        return folder.settings.applied_to if folder.path else self.editor.now.carried_to

    def _reader(self, files: list[Path], skips: Callable[[Sheet], bool]) -> Callable[[Job], Iterator[_Read]]:
        """It reads off the GUI thread, so it takes now what it needs of the session."""
        adapt = self._adapter()
        subject = self.session.subject
        open_work = {subject.key: self.editor.now} if subject else {}

        def work_on(subject: Subject) -> Snapshot:
            return open_work.get(subject.key) or adapt(self.editor.work_on(subject))

        def read(job: Job) -> Iterator[_Read]:
            for index, file in enumerate(files):
                pages = count_pages(file)
                for sheet in ((file, page) for page in range(1, pages + 1)):
                    job.advance((index + (sheet[1] - 1) / pages) / len(files))
                    if not skips(sheet):
                        with watched_by(lambda: not job.cancelled):
                            one = _read(sheet, work_on)
                        yield one

        return read


def _read(sheet: Sheet, work_on: Callable[[Subject], Snapshot]) -> _Read:
    try:
        subject = file_subject(*sheet)
    except InputError as error:
        return _Read(sheet, None, None, str(error))
    return _Read(sheet, subject, find_boards(subject, work_on(subject)))


def _sheet_of(shown: Shown) -> Sheet:
    assert shown.subject.path
    return shown.subject.path, shown.subject.page
