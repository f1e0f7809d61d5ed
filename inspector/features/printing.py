"""Printing the answer."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QRect, Qt
from PySide6.QtGui import QKeySequence, QPainter

from inspector.panels.painting.images import to_qimage
from inspector.window.workbench import Workbench
from pipeline.core.arrays import Image
from pipeline.files.atomic import refuse_to_overwrite
from pipeline.files.errors import InputError
from pipeline.render.overlay import solved_picture

if TYPE_CHECKING:
    from PySide6.QtPrintSupport import QPrinter

_MARGIN = 0.06  # of the page's shorter side, inside what the printer can reach
_TITLE_LINES = 2  # of room for the title


class Printing(QObject):
    """Prints the game's clean drawing of the board if it has one, and otherwise the picture with its answer."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench = bench
        action = bench.menus.add(
            "File",
            "Pr&int…",
            self._ask,
            QKeySequence.StandardKey.Print,
            when=self._drawer,
            icon="printer-outline",
            toolbar="save",
        )
        action.setToolTip("Print the answer, or the puzzle alone while its solution is hidden")

    def _drawer(self) -> Callable[[], Image] | None:
        """What draws the page's picture. Of a game's exports, the later ones tell more."""
        shown = self._bench.session.shown
        if shown is None or shown.reading is None or self._bench.pages.is_taken_over:
            return None
        drawers = [export.draw for export in shown.reading.forms.exports if export.draw]
        if drawers:
            return drawers[-1]
        return None if shown.reading.looks.concealed else partial(solved_picture, shown.boards)

    def _ask(self) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter  # noqa: PLC0415 (it would slow every start)

        shown = self._bench.session.shown
        draw = self._drawer()
        if shown is None or draw is None:
            return
        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        printer.setDocName(shown.subject.name)
        dialog = QPrintDialog(printer, self._bench)
        dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, on=False)
        if dialog.exec():
            self._print(printer, draw(), shown.subject.path)
        dialog.deleteLater()

    def _print(self, printer: "QPrinter", picture: Image, source: Path | None) -> None:
        where = printer.outputFileName() or printer.printerName()
        try:
            refuse_to_overwrite(Path(printer.outputFileName()), [source] if source else [])
        except InputError as error:
            self._bench.notice.say(str(error), again=self._ask)
            return
        painter = QPainter()
        if painter.begin(printer):
            _paint_page(painter, printer.docName(), picture)
            if painter.end():
                self._bench.status.tell(f"Printed to {where}.")
                return
        self._bench.notice.say(f"Could not print to {where}.", again=self._ask)


def _paint_page(painter: QPainter, title: str, picture: Image) -> None:
    """The title, and under it the picture as large as fits."""
    page = painter.viewport()
    margin = round(_MARGIN * min(page.width(), page.height()))
    room = page.adjusted(margin, margin, -margin, -margin)
    painter.drawText(room, Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop, title)
    room.setTop(room.top() + _TITLE_LINES * painter.fontMetrics().lineSpacing())
    image = to_qimage(picture)
    place = QRect(room.topLeft(), image.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
    place.translate((room.width() - place.width()) // 2, 0)
    painter.drawImage(place, image)
