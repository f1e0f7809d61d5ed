"""The manual, the list of shortcuts, and the About box."""

import re
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QImage, QKeySequence, QTextDocument
from PySide6.QtWidgets import QDialog, QMessageBox, QTextBrowser, QWidget

from inspector.state.store import data_folder, reason_for
from inspector.ui.desk import Feature
from inspector.ui.icons import icon
from inspector.ui.widgets import button, configured, hbox, name_of_action, vbox
from inspector.window.menu_entry import add_to_menu
from pipeline.core.version import VERSION
from pipeline.files.assets import asset
from pipeline.files.errors import InputError

_FIRST_PAGE = "docs/window.md"
_MANUAL_SIZE = 900, 660
_SHORTCUTS_SIZE = 560, 600
_PAGE_MARGIN = 16  # pixels
_PICTURE_WIDTH = 820
_KEYS_IN_NO_MENU = [
    ("Board: move", "Arrows"),
    ("Board: enter a symbol", "Type it; two digits in quick succession"),
    ("Board: empty a cell", "Delete"),
    ("Board: accept a doubtful cell, and go on", "Enter"),
    ("Board: next cell to check", "Tab (Shift+Tab leaves the board)"),
    ("Picture: zoom, pan, fit", "Wheel, drag or arrows, double click"),
    ("Picture: move the wipe", "[ and ]"),
]


class Help(Feature):
    @cached_property
    def manual(self) -> "Manual":
        return Manual(self.desk.window)

    def list_shortcuts(self) -> None:
        native = QKeySequence.SequenceFormat.NativeText
        actions = [action for action in self.desk.actions.values() if action.shortcuts()]
        keys = [*_KEYS_IN_NO_MENU, *((name_of_action(each), each.shortcut().toString(native)) for each in actions)]
        rows = "".join(f"<tr><td>{escape(name)}</td><td><b>{escape(key)}</b></td></tr>" for name, key in keys)
        table = configured(QTextBrowser(), html=f'<table cellpadding="3">{rows}</table>', accessibleName="Shortcuts")

        dialog = configured(QDialog(self.desk.window), windowTitle="Shortcuts")
        dialog.setLayout(vbox(table, hbox(None, button("Close", dialog.reject)), margins=8))
        dialog.resize(*_SHORTCUTS_SIZE)
        dialog.finished.connect(dialog.deleteLater)
        dialog.show()

    def add_to_menu(self) -> None:
        try:
            self.desk.tell(f"Added it. To take it out again, delete {add_to_menu()}")
        except (InputError, OSError) as error:
            self.desk.notice.say(f"Could not add Gridlens to the menu. {reason_for(error)}")

    def about(self) -> None:
        folder = escape(str(data_folder()))
        text = f"<b>Gridlens {VERSION}</b>, under the MIT licence.<p>Your work is saved in {folder}"
        QMessageBox.about(self.desk.window, "About Gridlens", text)


class Manual(QDialog):
    """The pages of Markdown that ship with the package. It needs no browser and no network."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Gridlens Manual")
        self.page = configured(_Page(openLinks=False), accessibleName="Manual")
        self.page.document().setDocumentMargin(_PAGE_MARGIN)
        back = configured(button("Back", self.page.backward), icon=icon("arrow-left"), enabled=False, autoDefault=False)
        contents = configured(button("All Pages", self._show_contents), autoDefault=False)
        self.setLayout(vbox(hbox(back, contents, None), self.page, margins=8))
        self.resize(*_MANUAL_SIZE)
        self.page.backwardAvailable.connect(back.setEnabled)
        self.page.anchorClicked.connect(self.follow_link)
        self.page.sourceChanged.connect(self._scroll_to_heading)
        self.follow_link(QUrl.fromLocalFile(asset(_FIRST_PAGE)))

    def follow_link(self, link: QUrl) -> None:
        url = self.page.source().resolved(link)
        if not url.isLocalFile():
            QDesktopServices.openUrl(url)
        elif Path(url.toLocalFile()).is_file():
            self.page.setSource(url, QTextDocument.ResourceType.MarkdownResource)

    def _show_contents(self) -> None:
        self.follow_link(QUrl.fromLocalFile(asset("README.md")))

    def _scroll_to_heading(self, url: QUrl) -> None:
        """Qt's Markdown gives headings no anchors."""
        block = self.page.document().begin()
        while block.isValid():
            anchor = re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")
            if block.blockFormat().headingLevel() and anchor == url.fragment():
                top = self.page.document().documentLayout().blockBoundingRect(block).top()
                self.page.verticalScrollBar().setValue(round(top))
            block = block.next()


class _Page(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> Any:
        """Qt would show a picture at its full size, or shrink it coarsely."""
        if kind != QTextDocument.ResourceType.ImageResource:
            return super().loadResource(kind, name)
        ratio = self.devicePixelRatioF()
        picture = QImage(self.source().resolved(name).toLocalFile())
        picture = picture.scaledToWidth(round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        return picture
