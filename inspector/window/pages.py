"""The pages that can fill the window."""

from typing import Any, Protocol

from PySide6.QtWidgets import QStackedWidget, QWidget

from inspector.session.editor import Editor
from inspector.state.document import Document
from inspector.state.store import Saved
from pipeline.core.views import View


class Viewer(Protocol):
    """The part of a home page that shows a view large."""

    view: View | None

    def zoom(self, factor: float) -> None: ...

    def fit(self) -> None: ...


class Pages(QStackedWidget):
    """The home page, which shows the run, or a page that has taken over the window, and with it Undo and Redo."""

    def __init__(self, inspector: QWidget, editor: Editor) -> None:
        super().__init__()
        self.home = inspector
        self._editor = editor
        self._other_history: Document[Any] | None = None
        self._other_saved: Saved[Any] | None = None
        self.addWidget(inspector)

    @property
    def history(self) -> Document[Any]:
        """What Undo and Redo act on."""
        return self._other_history or self._editor.document

    @property
    def saved(self) -> Saved[Any] | None:
        """Where that history's state is saved."""
        return self._other_saved if self.is_taken_over else self._editor.saved

    @property
    def is_taken_over(self) -> bool:
        return self._other_history is not None

    def take_over(self, page: QWidget, history: Document[Any], saved: Saved[Any]) -> None:
        self._other_saved = saved
        self._other_history = history
        self.setCurrentWidget(page)

    def make_home(self, page: QWidget) -> None:
        self.home = page
        if not self.is_taken_over:
            self.setCurrentWidget(page)

    def return_home(self) -> None:
        self._other_history = None
        self.setCurrentWidget(self.home)
