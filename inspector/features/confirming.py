"""Recording the board on screen as a picture's label."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from inspector.window.file_dialogs import reason_for
from inspector.window.workbench import Workbench
from pipeline.files.assets import SAMPLES
from pipeline.files.errors import InputError
from pipeline.files.labels import TRUTH

_RETRY_MS = 30


class Confirming(QObject):
    """The Confirm action."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench = bench
        self._session = bench.session
        action = bench.menus.add(
            "Tune",
            "&Confirm",
            self.confirm,
            "Ctrl+Return",
            when=self._picture,
            icon="check-decagram-outline",
            toolbar="tune",
        )
        action.setToolTip(f"Record this board as the truth, in the folder's {TRUTH}")

    def confirm(self) -> None:
        """Save the board on screen, or that there is none, as the picture's label."""
        shown = self._session.shown
        picture = self._picture()
        if shown is None or picture is None:
            return
        if self._session.busy:  # The last correction is not on screen yet.
            QTimer.singleShot(_RETRY_MS, self, self.confirm)
            return
        board = shown.reading.board if shown.reading else None
        try:
            self._bench.labels.confirm(picture, board, shown.boards.index(shown.trace))
        except (OSError, InputError) as error:
            self._bench.notice.say(f"Could not confirm it. {reason_for(error)}")
            return
        what = "the board" if shown.reading else "that there is no board"
        self._bench.status.tell(f"Confirmed {what} in {TRUTH}.")
        self._bench.menus.refresh()

    def _picture(self) -> Path | None:
        """The file on screen, if it can have a label: a label names no page, and the samples are not the user's."""
        shown = self._session.shown
        if shown is None or not shown.subject.is_still_picture:
            return None
        path = shown.subject.path
        if path is None or path.suffix.lower() == ".pdf" or path.parent == SAMPLES:
            return None
        return path
