"""Getting something into the window: by dialog, drop, paste, recent file or sample."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage, QKeySequence
from PySide6.QtWidgets import QApplication

from inspector.window.menus import as_menu_text
from inspector.window.workbench import Workbench
from pipeline.core.arrays import Rgb
from pipeline.files.assets import SAMPLES
from pipeline.files.pictures import MOST_PIXELS, SUFFIXES
from pipeline.files.pixels import as_rgb
from pipeline.live.video import VIDEO_SUFFIXES

_MOST_RECENT = 10


class Opening:
    def __init__(
        self,
        bench: Workbench,
        open_path: Callable[[Path], None],
        open_text: Callable[[str], None],
        text_suffixes: Sequence[str],
    ) -> None:
        self._open_text = open_text
        self._suffixes = (*SUFFIXES, *VIDEO_SUFFIXES, *text_suffixes)
        self._bench, self._open_path = bench, open_path
        menus = bench.menus
        menus.add("File", "&Open…", self._ask, QKeySequence.StandardKey.Open)
        self.recent = menus["File"].addMenu("Open &Recent")
        self.samples = menus["File"].addMenu("&Samples")
        for path in sorted(SAMPLES.iterdir()):
            menus.add(self.samples, path.stem.replace("-", " ").capitalize(), partial(open_path, path))
        menus.add("File", "&Paste", self._paste, QKeySequence.StandardKey.Paste)
        menus.add("View", "Next Pa&ge", partial(self._turn_page, 1), "PgDown", when=partial(self._page_after, 1))
        menus.add("View", "Previous Pag&e", partial(self._turn_page, -1), "PgUp", when=partial(self._page_after, -1))
        self._list_recent()
        bench.dropped.connect(self._take)
        bench.session.opened.connect(self._remember)

    def _ask(self) -> None:
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in self._suffixes)
        if path := self._bench.dialogs.ask_to_open("Open", f"Pictures, videos and puzzles ({patterns})"):
            self._open_path(path)

    def _page_after(self, way: int) -> int | None:
        subject = self._bench.session.subject
        return subject.page + way if subject and 1 <= subject.page + way <= subject.pages else None

    def _turn_page(self, way: int) -> None:
        subject = self._bench.session.subject
        if subject and subject.turn_to and (page := self._page_after(way)):
            self._bench.session.loader.open(partial(subject.turn_to, page), f"page {page}")

    def _paste(self) -> None:
        self._take(QApplication.clipboard().mimeData() or QMimeData())

    def _take(self, data: QMimeData) -> None:
        files = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
        image = QImage(data.imageData()) if data.hasImage() and not files else QImage()
        self._bench.notice.clear()
        if files:
            self._open_path(files[0])
        elif image.width() * image.height() > MOST_PIXELS:
            self._bench.notice.say(f"The picture is over the limit of {MOST_PIXELS // 10**6} MP.")
        elif not image.isNull():
            self._bench.session.loader.open_image(_pixels(image), "Pasted picture")
        elif data.hasUrls():
            self._bench.notice.say("That is a link, and Gridlens makes no network connection. Copy the picture itself.")
        elif data.text().strip():
            self._open_text(data.text())
        else:
            self._bench.notice.say("There is no picture, file or text to paste.")

    def _recent_paths(self) -> list[str]:
        stored = self._bench.preferences.value("recent") or []
        return [stored] if isinstance(stored, str) else list(stored)

    def _remember(self) -> None:
        subject = self._bench.session.subject
        if subject and subject.path and subject.path.parent != SAMPLES:
            paths = dict.fromkeys([str(subject.path.resolve()), *self._recent_paths()])
            self._bench.preferences.setValue("recent", list(paths)[:_MOST_RECENT])
            self._list_recent()

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._recent_paths():
            self.recent.addAction(as_menu_text(path), partial(self._open_path, Path(path)))
        self.recent.setEnabled(not self.recent.isEmpty())


def _pixels(image: QImage) -> Rgb:
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return as_rgb(np.array(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4))
