"""Getting results out of the window."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication

from inspector.window.workbench import Workbench
from pipeline.core.reading import Export
from pipeline.render.exports import save_picture
from pipeline.render.overlay import solved_picture
from pipeline.render.raster import rasterize
from pipeline.render.report import save_report
from pipeline.render.sheets import flatten

_PICTURES = "PNG (*.png);;JPEG (*.jpg)"


class Saving:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._session = bench, bench.session
        menus, keys = bench.menus, QKeySequence.StandardKey
        menus["File"].addSeparator()
        menus.add(
            "File",
            "Save Sol&ved Picture…",
            self._save_solved,
            keys.Save,
            when=lambda: self._session.reading and self._unveiled(),
        )
        menus.add("File", "Save This Vie&w…", self._save_view, "Ctrl+Shift+S", when=lambda: bench.pane.view)
        menus.add("File", "Export Re&port…", self._save_report, when=self._unveiled)
        self._exports = menus["File"].addMenu("E&xport")
        self._exports.aboutToShow.connect(self.list_exports)
        menus["Edit"].addSeparator()
        for name, text, shortcut in (
            ("puzzle", "&Copy Puzzle", keys.Copy),
            ("solution", "Copy &Solution", "Ctrl+Shift+C"),
        ):
            menus.add("Edit", text, partial(self._copy, name), shortcut, when=partial(self._text, name))

    def _unveiled(self) -> bool:
        return bool(self._session.shown) and not (self._session.reading and self._session.reading.looks.concealed)

    def list_exports(self) -> list[QAction]:
        """What this game's reading can be saved as."""
        self._exports.clear()
        for export in self._session.reading.forms.exports if self._session.reading else ():
            self._exports.addAction(f"{export.name}…", partial(self._export, export))
        if self._exports.isEmpty():
            self._exports.addAction("Nothing for this board").setEnabled(False)
        return self._exports.actions()

    def _export(self, export: Export) -> None:
        if shown := self._session.shown:
            kinds = ";;".join(f"{suffix[1:].upper()} (*{suffix})" for suffix in export.suffixes)
            self._bench.dialogs.ask_to_save(
                export.name,
                f"{Path(shown.subject.name).stem} {export.name.lower()}{export.suffixes[0]}",
                kinds,
                export.write,
            )

    def _save_report(self) -> None:
        if shown := self._session.shown:
            name = shown.subject.name
            self._bench.dialogs.ask_to_save(
                "Export Report",
                f"{Path(name).stem}.html",
                "HTML (*.html)",
                lambda path: save_report(path, name, shown.trace),
            )

    def _text(self, name: str) -> str:
        return self._session.reading.forms.texts.get(name, "") if self._session.reading else ""

    def _copy(self, name: str) -> None:
        QApplication.clipboard().setText(self._text(name) + "\n")
        self._bench.status.tell(f"Copied the {name}.")

    def _save_solved(self) -> None:
        if shown := self._session.shown:
            name = f"{Path(shown.subject.name).stem}.solved.png"
            self._bench.dialogs.ask_to_save(
                "Save", name, _PICTURES, lambda path: save_picture(path, solved_picture(shown.boards))
            )

    def _save_view(self) -> None:
        if (shown := self._session.shown) and (view := self._bench.pane.view):
            name = f"{Path(shown.subject.name).stem}.{self._session.selection.stage}.png"
            self._bench.dialogs.ask_to_save(
                "Save", name, _PICTURES, lambda path: save_picture(path, rasterize(flatten(view)))
            )
