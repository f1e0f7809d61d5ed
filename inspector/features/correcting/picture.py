"""The picture with its answer, as Solve shows it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QWidget

from inspector.state.runs import Shown, quarter_turns
from inspector.ui.desk import Desk
from inspector.ui.widgets import Caption, configured, follow, vbox
from pipeline.core.geometry import ImageFrame, transform
from pipeline.core.views import ImageView, Shape


class AnswerPicture(QWidget):
    """It is turned so that the board stands upright. Where there are several boards, each has its number."""

    def __init__(self, desk: Desk) -> None:
        from inspector.ui.canvas import Canvas  # noqa: PLC0415 (pyqtgraph would slow a start in the overview)

        super().__init__()
        self._session = desk.session
        self.view: ImageView | None = None  # the one on screen
        self._made_from: tuple[object, ...] = ()
        self.canvas = configured(Canvas(desk.session, desk.drawings), accessibleName="Picture with its answer")
        self.legend = Caption(small=True)
        self.setLayout(vbox((self.canvas, 1), self.legend))
        follow(self, self._refresh, desk.session.ran, desk.session.selection.cell_changed)

    def _refresh(self) -> None:
        shown = self._session.shown
        if shown is None:
            return
        answer = _answer_in(shown)
        made_from = shown.subject, answer  # Most runs change neither, and a large picture is slow to draw anew.
        if self.view is None or made_from != self._made_from:
            self._made_from = made_from
            view = answer or ImageView("Picture", shown.subject.image)
            numbered = replace(view, shapes=(*view.shapes, *_numbers(shown, view.frame)))
            self.view = _turned(numbered, quarter_turns(shown.reading))
        self.canvas.display(self.view)
        self.legend.say(self.view.legend)


def _answer_in(shown: Shown) -> ImageView | None:
    """The last stage's first view, which is where games draw their answer, or a grid that they refuse."""
    views = shown.views.get(shown.trace.game.stages[-1].name)
    return first if views and isinstance(first := views[0], ImageView) else None


def _numbers(shown: Shown, frame: ImageFrame) -> Iterator[Shape]:
    for number, trace in enumerate(shown.boards, start=1):
        if trace.reading and len(shown.boards) > 1:
            corners = frame.from_source(np.array(trace.reading.board.corners))
            yield Shape(corners[None], "chosen" if trace is shown.trace else "other", closed=True, label=str(number))


def _turned(view: ImageView, turns: int) -> ImageView:
    """Anticlockwise, by quarters."""
    for _ in range(turns):
        back = np.array([[0.0, -1, view.image.shape[1] - 1], [1, 0, 0], [0, 0, 1]])  # to the view before
        shapes = tuple(replace(shape, paths=transform(np.linalg.inv(back), shape.paths)) for shape in view.shapes)
        view = replace(view, image=np.rot90(view.image), frame=view.frame.after(back), shapes=shapes, quantities=())
    return replace(view, image=np.ascontiguousarray(view.image)) if turns else view
