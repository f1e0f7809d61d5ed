"""Working out a puzzle's difficulty, off the GUI thread."""

from PySide6.QtCore import QObject, Signal

from inspector.jobs.worker import Worker
from pipeline.games.sudoku.play.difficulty import Difficulty, difficulty_of
from pipeline.games.sudoku.play.state import Play


class Rating(QObject):
    """Knows the difficulty of the last puzzle that it was asked about."""

    rated = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._puzzle: Play | None = None
        self._difficulty: Difficulty | None = None
        self._worker = Worker(self)
        self._worker.done.connect(self._deliver)

    def of(self, play: Play) -> Difficulty | None:
        """None if it is not known yet. Then `rated` says when it is."""
        puzzle = play.from_the_start()
        if puzzle != self._puzzle:
            self._puzzle = puzzle
            self._difficulty = None
            self._worker.submit(lambda: (puzzle, difficulty_of(puzzle)))
        return self._difficulty

    def stop(self) -> None:
        self._worker.stop()

    def _deliver(self, result: tuple[Play, Difficulty]) -> None:
        puzzle, difficulty = result
        if puzzle == self._puzzle:
            self._difficulty = difficulty
            self.rated.emit()
