"""What happens to an exception that nothing caught."""

import sys
import traceback
from types import TracebackType

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget


class ErrorReporter:
    """An excepthook that shows the error, in one box however many follow, and lets the window carry on."""

    def __init__(self, window: QWidget) -> None:
        self.box = QMessageBox(QMessageBox.Icon.Warning, "Something went wrong", "", parent=window)
        self.box.setTextFormat(Qt.TextFormat.PlainText)
        self.box.setModal(False)
        self.box.addButton(QMessageBox.StandardButton.Close)
        self.copy = self.box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
        self.copy.clicked.connect(lambda: QApplication.clipboard().setText(self.box.detailedText()))

    def __call__(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        details = "".join(traceback.format_exception(kind, error, trace))
        print(details, file=sys.stderr)
        self.box.setText(f"Gridlens met an error that it did not expect. You can carry on.\n\n{kind.__name__}: {error}")
        self.box.setDetailedText(details)
        self.box.show()
