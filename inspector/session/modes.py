"""How looking at a picture differs from looking at live video."""

from collections.abc import Callable, Hashable
from typing import Protocol

from inspector.session.editor import Editor
from inspector.session.selection import LIVE, OVERVIEW
from inspector.state.cell_change import CellChange
from inspector.state.runs import Shown
from inspector.state.subject import Subject


class Mode(Protocol):
    """What is being looked at, which runs belong on screen, and where corrections go."""

    subject: Subject | None
    pages: tuple[str, ...]  # that are listed before the stages

    def wants(self, run: Shown) -> bool:
        """Whether a run that has just ended is still worth showing."""

    def correct(self, change: CellChange, shown: Shown | None, gesture: Hashable) -> None:
        """Act on what the user says of a cell of the run on screen."""


class PictureMode:
    """One subject, whose corrections are edits of the document."""

    def __init__(self, subject: Subject | None, editor: Editor) -> None:
        self.subject = subject
        self.pages: tuple[str, ...] = (OVERVIEW,)
        self._editor = editor

    def wants(self, run: Shown) -> bool:
        return run.subject is self.subject

    def correct(self, change: CellChange, shown: Shown | None, gesture: Hashable) -> None:
        if shown and shown.reading:
            corrected = change.applied_to(self._editor.now, shown.reading, shown.trace.game.name)
            self._editor.edit(corrected, gesture)


class LiveMode:
    """One frame after another. Corrections go to the tracker, which keeps them with the moving board."""

    def __init__(self, tell_tracker: Callable[[CellChange], None], interrupted: Subject | None) -> None:
        self.subject: Subject | None = None  # the latest frame
        self.pages: tuple[str, ...] = (LIVE, OVERVIEW)
        self.interrupted = interrupted  # the picture to go back to
        self._tell_tracker = tell_tracker

    def wants(self, run: Shown) -> bool:
        return run.subject.live  # By the time that a frame is read, there is usually a newer one.

    def correct(self, change: CellChange, shown: Shown | None, gesture: Hashable) -> None:
        self._tell_tracker(change)
