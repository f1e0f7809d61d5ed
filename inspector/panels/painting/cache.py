"""The drawings of the run on screen, shared by the panels so that each is made once."""

from inspector.panels.painting.drawing import Drawing
from inspector.panels.painting.images import Mipmap
from inspector.session.session import Session
from pipeline.core.arrays import Image, Points
from pipeline.core.views import View
from pipeline.render.sheets import flatten


class DrawingCache:
    """A drawing for each view. One that a whole run goes by without asking for is dropped."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._of_this_run: dict[View, Drawing] = {}
        self._of_last_run: dict[View, Drawing] = {}
        session.ran.connect(self._begin_run)

    def of(self, view: View) -> Drawing:
        if view not in self._of_this_run:
            self._of_this_run[view] = self._of_last_run.get(view) or self._draw(view)
        return self._of_this_run[view]

    def of_stage(self, name: str) -> Drawing | None:
        """The drawing of a stage's first view, if the stage was reached and has any."""
        shown = self._session.shown
        views = shown.views.get(name) if shown else None
        return self.of(views[0]) if views else None

    def selection_in(self, drawing: Drawing) -> Points | None:
        """The outline of the selected cell."""
        cell = self._session.selection.cell
        shown = self._session.shown
        if cell is None or shown is None:
            return None
        return drawing.sheet.outline_of(cell, shown.outlines)

    def _draw(self, view: View) -> Drawing:
        sheet = flatten(view)
        return Drawing(sheet, self._known_mipmap(sheet.image))

    def _known_mipmap(self, image: Image) -> Mipmap | None:
        """Several views lay their shapes over the same photo, which is slow to halve."""
        for drawing in (*self._of_this_run.values(), *self._of_last_run.values()):
            if drawing.mipmap.image is image:
                return drawing.mipmap
        return None

    def _begin_run(self) -> None:
        self._of_last_run = self._of_this_run
        self._of_this_run = {}
