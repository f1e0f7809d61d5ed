"""Telling the user of work that could not be saved, and not closing on it unasked."""

from PySide6.QtCore import QObject

from inspector.window.notice import Notice
from inspector.window.question import Question
from inspector.window.workbench import Workbench


class FailedSaves(QObject):
    """A notice of its own, which no other replaces, and which goes when all is saved."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench = bench
        self._saver = bench.session.saver
        self._gave_up = False
        self.notice = Notice()
        bench.add_above_pages(self.notice)
        bench.may_close = self._may_close
        self._saver.tried.connect(self._show)

    def _show(self) -> None:
        failure = self._saver.failure
        if self.notice.label.text() and not failure:
            self._bench.status.tell("Your changes are saved now.")
        self.notice.say(failure, again=self._saver.retry)

    def _may_close(self) -> bool:
        """Try once more, and if that fails too, ask."""
        self._saver.retry()
        if self._gave_up or not self._saver.failure:
            return True
        lines = [self._saver.failure, "", "Closing now loses your changes to:", *self._saver.unsaved_names]
        answers = {"Retry": self._bench.close, "Close Without Saving": self._give_up}
        Question(self._bench, "Some of your work is not saved.", lines, answers).open()
        return False

    def _give_up(self) -> None:
        self._gave_up = True
        self._bench.close()
