"""Teach a Grid or Form: the dialog that makes a lesson of the picture on screen."""

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QDialog, QLabel, QPushButton, QStackedWidget

from inspector.features.teaching.grids import GridsPage
from inspector.features.teaching.naming import NamingPage
from inspector.state.runs import Shown
from inspector.ui.desk import Desk
from inspector.ui.widgets import button, hbox, plain_label, set_bold, vbox
from pipeline.core.board import Board, Label, label_lines
from pipeline.core.geometry import as_quad
from pipeline.core.teaching import EXAMPLES_SETTING
from pipeline.grid.mesh import Grid
from pipeline.teaching.sorting import crops_of

_SHARE_OF_THE_WINDOW = 0.94
_STEPS = "1 of 2: Place the grids", "2 of 2: Name what is in them"
_PRIVACY = "The file that Learn saves holds the cells, and for a form a picture of this page, with any name on it."


class LessonDialog(QDialog):
    """It changes nothing until it is confirmed."""

    confirmed = Signal(object, bool)  # a label for each grid, and whether to learn now

    def __init__(self, desk: Desk, shown: Shown, kind: str) -> None:
        """`kind` is what the grids are taken to hold, unless the reading shows boxes."""
        super().__init__(desk.window)
        self.setWindowTitle("Teach a Grid or Form")
        self._image = shown.subject.image
        self._named_for: tuple[object, ...] = ()  # the grids whose cells are on the second page
        self.grids = GridsPage(desk, self._image)
        self.naming = NamingPage()
        self.pages = QStackedWidget()
        self.pages.addWidget(self.grids)
        self.pages.addWidget(self.naming)
        self.step = QLabel()
        set_bold(self.step, bold=True)
        self.privacy = plain_label(small=True)
        self.back = button("Back", lambda: self.pages.setCurrentIndex(0))
        self.next = button("Next", self._go_on)
        self.confirm = button("Confirm", lambda: self._finish(learn=False))
        self.confirm.setToolTip("Keep this lesson, to teach another picture before learning")
        self.learn = button("Confirm and Learn…", lambda: self._finish(learn=True))
        bottom = hbox((self.privacy, 1), button("Cancel", self.reject), self.back, self.next, self.confirm, self.learn)
        self.setLayout(vbox(self.step, (self.pages, 1), bottom, margins=10, spacing=6))
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)  # Enter ends a name or a number, and not the dialog.
        for signal in (self.grids.changed, self.naming.changed, self.pages.currentChanged):
            signal.connect(self._refresh)
        self.finished.connect(self.grids.lane.cancel)
        desk.session.opened.connect(self.reject)
        self.resize(desk.window.size() * _SHARE_OF_THE_WINDOW)
        self._begin_with(shown, kind)

    def _begin_with(self, shown: Shown, kind: str) -> None:
        """What has been taught so far places the grids and names the cells, as far as it can."""
        teaching = shown.trace.game.teaching
        traces = [trace for trace in shown.boards if trace.reading and teaching and teaching.is_of_any_grid]
        is_taught = bool(shown.snapshot.settings.get(EXAMPLES_SETTING))
        if not (is_taught or "grid.corners" in shown.snapshot.settings):
            traces = []
        boards = [trace.reading.board for trace in traces if trace.reading]
        self._read = [token for board in boards for token in _names_in(board)] if is_taught else []
        if self._read:
            kind = "boxes" if boards[0].chosen_letters() else kind.replace("boxes", "cells")
        grids: list[Grid] = [trace.output("cells").grid for trace in traces]
        self.grids.begin(grids, kind)
        self._as_read = tuple(self.grids.drafts)

    def _go_on(self) -> None:
        drafts = tuple(self.grids.drafts)
        are_boxes = self.grids.kind == "boxes"
        if self._named_for != (*drafts, are_boxes):
            self._named_for = *drafts, are_boxes
            read = self._read if drafts == self._as_read else []
            self.naming.begin(crops_of(self._image, [draft.grid for draft in drafts], are_boxes), are_boxes, read)
        self.pages.setCurrentIndex(1)

    def _finish(self, learn: bool) -> None:
        tokens = iter(self.naming.tokens)
        labels: list[Label] = []
        for draft in self.grids.drafts:
            rows = tuple(tuple(next(tokens) for _ in range(draft.columns)) for _ in range(draft.rows))
            said = {"questions": draft.questions} if draft.questions else {}
            labels.append({"cells": label_lines(rows), "corners": as_quad(draft.grid.corners), **said})
        self.accept()
        self.confirmed.emit(labels, learn)

    def _refresh(self) -> None:
        is_naming = self.pages.currentWidget() is self.naming
        self.step.setText(_STEPS[is_naming])
        self.privacy.setText(_PRIVACY if is_naming else "")
        self.back.setEnabled(is_naming)
        self.next.setEnabled(not is_naming and self.grids.is_complete)
        for each in (self.confirm, self.learn):
            each.setEnabled(is_naming and self.naming.is_complete)


def _names_in(board: Board) -> list[str]:
    """A doubtful piece may be one that has no name yet."""
    unnamed = () if board.chosen_letters() else board.doubtful
    return ["" if position in unnamed else str(token) for position, token in np.ndenumerate(board.cells)]
