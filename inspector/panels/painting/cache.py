"""The drawings of the run on screen, shared by the panels so that each is made once."""

from inspector.panels.painting.drawing import Drawing, Mipmap
from inspector.session.session import Session
from pipeline.core.arrays import Points
from pipeline.core.views import View
from pipeline.render.sheets import flatten


class DrawingCache:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._current: dict[View, Drawing] = {}
        self._before: dict[View, Drawing] = {}
        session.ran.connect(self._next_run)

    def of(self, view: View) -> Drawing:
        if view not in self._current:
            self._current[view] = self._before.get(view) or self._draw(view)
        return self._current[view]

    def of_stage(self, name: str) -> Drawing | None:
        views = self._session.shown.views.get(name) if self._session.shown else None
        return self.of(views[0]) if views else None

    def selection_in(self, drawing: Drawing) -> Points | None:
        cell, shown = self._session.selection.cell, self._session.shown
        return drawing.sheet.outline_of(cell, shown.outlines) if cell and shown else None

    def _draw(self, view: View) -> Drawing:
        sheet = flatten(view)
        mipmaps = (drawing.mipmap for drawing in (*self._current.values(), *self._before.values()))
        return Drawing(sheet, next((m for m in mipmaps if m.image is sheet.image), None) or Mipmap(sheet.image))

    def _next_run(self) -> None:
        self._before, self._current = self._current, {}
