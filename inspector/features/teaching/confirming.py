"""Recording the boards on screen as a picture's label, and taking a label back."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from inspector.session.folder import Labels
from inspector.state.runs import Shown
from inspector.ui.desk import Feature
from pipeline.core.arrays import Quad
from pipeline.core.board import Board, Label
from pipeline.core.geometry import as_quad
from pipeline.core.reading import Reading
from pipeline.core.sentences import count_of
from pipeline.core.trust import assess
from pipeline.files.assets import SAMPLES
from pipeline.files.errors import InputError
from pipeline.files.labels import REPLACED, TRUTH, Case, Line, line_of, put_line, write_case
from pipeline.tuning.relabelling import relabel


class Confirming(Feature):
    """Confirm and Remove Label. Each is a step of the picture's history, and so can be undone."""

    @property
    def file(self) -> Path | None:
        """The one on screen, if it can have a label: a label names no page, and the samples are not the user's."""
        shown = self.session.picture
        if shown is None or shown.visiting:  # An attempt that lost is not the picture's reading.
            return None
        path = shown.subject.path
        if path is None or shown.subject.page > 1 or path.suffix.lower() == ".pdf" or path.parent == SAMPLES:
            return None
        return path

    def confirm(self) -> None:
        """Label the picture with all its boards. It asks first if that replaces a label, or looks like a mistake."""
        if not self.session.is_loading:
            self.session.when_read(self._propose)

    def remove(self) -> None:
        if picture := self.file:
            self._write(picture, None, f"Removed its label from {_truth_of(picture)}. Undo takes it back.")

    def label_grids(self, labels: Sequence[Label]) -> bool:
        """Label the picture with grids that a person has placed and named. Returns whether that worked."""
        picture, shown = self.file, self.session.picture
        assert picture
        assert shown
        boards = [{**label, "corners": _enlarged(label["corners"], shown)} for label in labels]
        case = {**(self.session.labels.case_of(picture) or {"file": picture.name}), "boards": boards}
        is_done = self.editor.document.do(LabelChange(self.session.labels, picture, case))
        if is_done:
            self.desk.tell(f"Confirmed {count_of(len(boards), 'grid')} in {_truth_of(picture)}. Undo takes it back.")
        return is_done

    def _propose(self) -> None:
        shown = self.session.picture
        picture = self.file
        if shown is None or picture is None:
            return
        try:
            line = line_of(picture)
        except InputError as error:
            self.desk.notice.say(f"Could not confirm it. {error}")
            return
        old = line.case if line else None
        main_first = shown.findings.traces if shown.findings else shown.boards
        new = relabel(
            picture.name, old, [_in_file(trace.reading.board, shown) for trace in main_first if trace.reading]
        )
        readings = [trace.reading for trace in shown.boards if trace.reading]
        truth = _truth_of(picture)
        if old and not new.changes:
            self.desk.tell(f"The label of {picture.name} in {truth} says this already.")
            self.session.labels.confirmed.emit()
            return

        what = count_of(len(readings), "board") if readings else "that there is no board"
        done = f"Confirmed {what} in {truth}. Undo, on {picture.name}, takes it back."
        write = partial(self._write, picture, new.case, done)
        warnings = _warnings(readings)
        if old:
            question = f"Replace the label of {picture.name} in {truth}?\nThe old one is kept in {REPLACED}."
            self.desk.ask(question, [*warnings, *new.changes], {"Replace": write})
        elif warnings:
            self.desk.ask(f"Label {picture.name} so in {truth}?", warnings, {"Confirm Anyway": write})
        else:
            write()

    def _write(self, picture: Path, case: Case | None, done: str) -> None:
        if self.editor.document.do(LabelChange(self.session.labels, picture, case)):
            self.desk.tell(done)
            self.announce()
            if case:
                self.session.labels.confirmed.emit()


class LabelChange:
    """A picture's label being set or removed, as a deed in its history."""

    def __init__(self, labels: Labels, picture: Path, case: Case | None) -> None:
        self._change = partial(labels.change, picture)
        self._picture = picture
        self._case = case
        self._before: Line | None = None
        self._after: Line | None = None

    def do(self) -> bool:
        return self._change(self._write)

    def undo(self) -> bool:
        return self._change(self._restore)

    def _write(self) -> None:
        self._before = line_of(self._picture)
        write_case(self._picture, self._case)
        self._after = line_of(self._picture)

    def _restore(self) -> None:
        present = line_of(self._picture)
        if (present and present.case) != (self._after and self._after.case):  # changed meanwhile by someone else
            write_case(self._picture, None)  # That puts their line in the backup.
        put_line(self._picture, self._before)


def _in_file(board: Board, shown: Shown) -> Board:
    return replace(board, corners=_enlarged(board.corners, shown))


def _enlarged(corners: Quad, shown: Shown) -> Quad:
    """A label's corners are in the file's own pixels, of which a very large picture keeps fewer."""
    return as_quad(np.multiply(corners, shown.subject.scale))


def _truth_of(picture: Path) -> Path:
    return picture.absolute().with_name(TRUTH)


def _warnings(readings: Sequence[Reading]) -> list[str]:
    """Why these boards may not be the truth."""
    if not readings:
        return ["No board was found. The label would say that the picture has none."]
    warnings = []
    for number, reading in enumerate(readings, start=1):
        which = f"Board {number}" if len(readings) > 1 else "The board"
        concerns = " ".join(concern.message for concern in reading.board.concerns)
        if any(cell.problem for cell in reading.cells.values()) or not assess(reading).allows_answer:
            warnings.append(f"{which} may be misread. {concerns}")
        if unseen := reading.board.unseen:
            warnings.append(f"{which} has {count_of(len(unseen), 'unseen cell')}, which the label would leave open.")
    return warnings
