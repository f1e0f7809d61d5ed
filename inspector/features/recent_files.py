"""The menu of files that were opened before."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from inspector.state.pasted import forget_pasted
from inspector.window.menus import as_menu_text
from inspector.window.workbench import Workbench
from pipeline.files.assets import SAMPLES

_MOST_RECENT = 10
# Keys of the preferences.
_KEY = "recent"
_PAGE = "recent_page"  # of the latest, if that is a PDF


class Last(NamedTuple):
    """Where the user left off."""

    path: Path
    page: int


class RecentFiles:
    """Lists the latest first. The samples have a menu of their own."""

    def __init__(self, bench: Workbench, open_path: Callable[[Path], None]) -> None:
        self._bench = bench
        self._open_path = open_path
        self.menu = bench.menus["File"].addMenu("Open &Recent")
        self._fill_menu()
        bench.session.opened.connect(self._remember)

    @property
    def last(self) -> Last | None:
        stored = self._stored()
        if not stored:
            return None
        stored_page = str(self._bench.preferences.value(_PAGE))
        page = int(stored_page) if stored_page.isdecimal() else 1
        return Last(Path(stored[0]), page)

    def _stored(self) -> list[str]:
        stored = self._bench.preferences.value(_KEY) or []
        return [stored] if isinstance(stored, str) else list(stored)  # Qt reads a list of one back as its item.

    def _remember(self) -> None:
        subject = self._bench.session.subject
        if subject is None or subject.path is None or subject.path.parent == SAMPLES:
            return
        forget_pasted()
        latest = str(subject.path.resolve())
        others = [path for path in self._stored() if path != latest]
        self._bench.preferences.setValue(_KEY, [latest, *others][:_MOST_RECENT])
        self._bench.preferences.setValue(_PAGE, subject.page if subject.is_still_picture else 1)
        self._fill_menu()

    def _fill_menu(self) -> None:
        self.menu.clear()
        for path in self._stored():
            self.menu.addAction(as_menu_text(path), partial(self._open_path, Path(path)))
        self.menu.setEnabled(not self.menu.isEmpty())
