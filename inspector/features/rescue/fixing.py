"""Find a Fix: trying likely settings in the background, and showing those that help."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QToolButton

from inspector.jobs.service import Job, Progress
from inspector.state.runs import Shown
from inspector.ui.desk import Desk
from inspector.ui.drawing import to_icon
from inspector.ui.widgets import configured, discard, hbox, holding, plain_label, vbox
from pipeline.core.arrays import Rgb
from pipeline.core.geometry import UNIT_SQUARE, board_frame, homography
from pipeline.core.long_search import watched_by
from pipeline.core.parameters import name_values
from pipeline.render.overlay import draw_overlay
from pipeline.tuning.fixes import Fix, find_fixes
from pipeline.vision.sampling import rectify
from pipeline.vision.source import Source

_SIDE = 300  # pixels of a preview
_MARGIN = 0.04  # around its board, as a share
_INSTRUCTION = "These settings read the picture better. Compare a board with the print, and click it to take them."
_NONE_HELPS = "None of the likely settings reads it better. Place or correct the board, or take another picture."


class Preview(NamedTuple):
    fix: Fix
    picture: Rgb
    caption: str


class FixDialog(QDialog):
    """Up to three previews. A click takes one's settings, as one step of Undo."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk.window)
        self.setWindowTitle("Find a Fix")
        self._desk = desk
        self._lane = desk.jobs.lane()
        self.buttons: list[QToolButton] = []
        self._row = hbox(spacing=10)
        cancel = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
        cancel.rejected.connect(self.reject)
        self.setLayout(vbox(plain_label(_INSTRUCTION), self._row, cancel, margins=12, spacing=10))
        desk.session.edited.connect(self._lane.cancel)  # A fix is for the picture and the settings as they were.
        desk.session.edited.connect(self.reject)

    def search(self, shown: Shown) -> None:
        task = partial(_previews, shown, round(_SIDE * self.devicePixelRatioF()))
        self._desk.notice.clear()
        self._lane.start(task, self._offer, Progress("Trying other settings on this picture…"))

    def _offer(self, previews: Sequence[Preview]) -> None:
        if not previews:
            self._desk.notice.say(_NONE_HELPS)
            return
        discard(made.parentWidget() or made for made in self.buttons)
        self.buttons = [self._add(preview) for preview in previews]
        self.adjustSize()
        self.open()

    def _add(self, preview: Preview) -> QToolButton:
        made = QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
        configured(made, text=preview.fix.title, icon=to_icon(preview.picture), iconSize=QSize(_SIDE, _SIDE))
        made.clicked.connect(lambda: self._take(preview.fix))
        caption = configured(plain_label(preview.caption), alignment=Qt.AlignmentFlag.AlignTop)
        self._row.addWidget(holding(vbox(made, (caption, 1)), maximumWidth=made.sizeHint().width()))
        return made

    def _take(self, fix: Fix) -> None:
        self.accept()
        self._desk.session.editor.change(settings=fix.settings)


def _previews(shown: Shown, side: int, job: Job) -> list[Preview]:
    with watched_by(lambda: not job.cancelled):
        fixes = find_fixes(shown.trace, shown.snapshot.settings, job.advance)
    return [_preview(fix, shown, side) for fix in fixes]


def _preview(fix: Fix, shown: Shown, side: int) -> Preview:
    """The board as the fix sees it, straight and upright, with its answer."""
    reading = fix.trace.reading
    assert reading
    outlines = reading.outlines
    corners = np.array([outlines[0, 0, 0], outlines[0, -1, 1], outlines[-1, -1, 2], outlines[-1, 0, 3]])
    rows, columns = reading.shape
    extent = (1 - 2 * _MARGIN) * np.array([columns, rows]) / max(rows, columns)
    frame = board_frame(corners).after(homography(side * (0.5 + (UNIT_SQUARE - 0.5) * extent), UNIT_SQUARE))
    *_, seen = (output for output in fix.trace.outputs.values() if isinstance(output, Source))
    reading = shown.request.as_shown(reading)
    picture = draw_overlay(rectify(seen.levels, frame, side), reading, frame.from_source(outlines))
    changes = {key: value for key, value in fix.settings.items() if shown.snapshot.settings.get(key) != value}
    return Preview(fix, picture, f"{reading.message}\n\n{name_values(changes)}".strip())
