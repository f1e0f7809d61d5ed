"""Live video: finding a board, keeping hold of it, and saying what is in the way."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np

from pipeline.core.arrays import Gray, Position, Rgb
from pipeline.core.corrections import Correction
from pipeline.core.geometry import area, mesh_corners
from pipeline.core.parameters import Settings
from pipeline.core.reading import Reading
from pipeline.core.search import search
from pipeline.core.trust import assess
from pipeline.games.sudoku.game import SUDOKU
from pipeline.live.follower import Sight
from pipeline.live.tracked import Edits, Evidence, TrackedBoard, decided, first_evidence, with_frame

_RUNS = 4  # of the search, for each frame that is searched: the next frame is a better try than a fifth guess
_REST = 3  # While there is no board, one frame in this many is searched.
_REREAD = 12  # A solved board is read again once in this many frames, to see what is written on it.
_LOST_AFTER = 6  # frames; until then the board may come back where it was
_GIVE_UP_AFTER = 10  # readings; a board that is not solved by then is looked for afresh
_BOARDS_REMEMBERED = 8
_SAME_BOARD = 0.85  # the share of symbols on which two readings of one puzzle agree
_SMALL_CELL, _FAST, _DIM = 20, 0.12, 45  # pixels; cells a frame; grey levels


@dataclass(frozen=True, eq=False)
class Tracked:
    reading: Reading | None  # in this frame's pixels
    hint: str  # what is in the way; empty if nothing is


class Tracker:
    """Feed it every frame. With an executor, reading happens there, and no frame waits for it."""

    def __init__(self, settings: Settings | None = None, executor: Executor | None = None) -> None:
        self._settings, self._executor = settings or {}, executor
        self._board: TrackedBoard | None = None
        self._gone: deque[TrackedBoard] = deque(maxlen=_BOARDS_REMEMBERED)
        self._task: tuple[Future[Evidence | None], TrackedBoard | None] | None = None
        self._frames = self._missed = self._due = 0

    @property
    def edits(self) -> Edits:
        return self._board.edits if self._board else {}

    def configure(self, settings: Settings) -> None:
        if settings != self._settings:
            self._settings, self._task = settings, None
            self._drop()

    def correct(self, position: Position, **change: Any) -> None:
        """Set a cell's `token` or `given` for the board last seen. With neither, forget what was said of it."""
        if board := self._board or (self._gone[-1] if self._gone else None):
            edits = dict(board.edits)
            old = edits.pop(position, Correction((0, 0), board.evidence.reading.shape))
            board.edits = edits | ({position: replace(old, **change)} if change else {})
            board.evidence, self._task = decided(board.evidence, board.edits), None

    def feed(self, frame: Rgb) -> Tracked:
        self._frames += 1
        self._collect()
        gray = cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY)
        sight = self._follow(frame, gray)
        if self._task is None and self._frames >= self._due:
            self._start_reading(frame, sight)
        reading = self._board.reading_at(sight) if self._board and sight else None
        return Tracked(reading, "" if reading and self._board and self._board.evidence.solved else _hint(gray, sight))

    def _follow(self, frame: Rgb, gray: Gray) -> Sight | None:
        if self._board is None:
            return None
        sight = self._board.follow(frame, gray)
        self._missed = 0 if sight else self._missed + 1
        self._due = self._due if sight else 0
        if self._board.replaced or self._missed >= _LOST_AFTER:
            self._drop()
        return sight

    def _start_reading(self, frame: Rgb, sight: Sight | None) -> None:
        board, settings = self._board, self._settings
        if board and sight and (board.evidence.solved or board.evidence.frames % _GIVE_UP_AFTER):
            evidence, edits = board.evidence, board.edits
            self._due = self._frames + (_REREAD if evidence.solved else 1)
            self._start(lambda: with_frame(evidence, frame, sight, edits), board)
        else:
            if board:
                board.evidence = replace(board.evidence, frames=board.evidence.frames + (sight is not None))
            self._due = self._frames + _REST
            self._start(lambda: _find(frame, settings), None)

    def _start(self, job: Callable[[], Evidence | None], board: TrackedBoard | None) -> None:
        if self._executor:
            self._task = self._executor.submit(job), board
        else:
            self._take(job(), board)

    def _collect(self) -> None:
        if self._task and self._task[0].done():
            (future, board), self._task = self._task, None
            self._take(future.result(), board)

    def _take(self, evidence: Evidence | None, board: TrackedBoard | None) -> None:
        if evidence and board:
            board.evidence = evidence
        elif evidence and not (self._board and self._board.evidence.solved and not self._missed):
            self._drop()
            self._board = self._recognise(evidence)

    def _recognise(self, evidence: Evidence) -> TrackedBoard:
        """A puzzle that was seen before gets its corrections back, and is solved at once if it reads the same."""
        known = next((board for board in reversed(self._gone) if _same_puzzle(board.evidence, evidence)), None)
        if known is None:
            return TrackedBoard(evidence, {})
        self._gone.remove(known)
        evidence = decided(evidence, known.edits) if known.edits else evidence
        if known.evidence.board.cells == evidence.board.cells:
            evidence = replace(evidence, frames=known.evidence.frames)
        return TrackedBoard(evidence, known.edits)

    def _drop(self) -> None:
        if self._board:
            self._gone.append(self._board)
        self._board, self._missed, self._due = None, 0, 0


def _find(frame: Rgb, settings: Settings) -> Evidence | None:
    trace = search(SUDOKU, frame, settings, most_runs=_RUNS).main
    return first_evidence(trace) if trace.reading and assess(trace.reading).quality.borne_out else None


def _same_puzzle(one: Evidence, other: Evidence) -> bool:
    if one.symbols.tokens != other.symbols.tokens:
        return False
    a, b = (evidence.symbols.chances.argmax(axis=1) for evidence in (one, other))
    return bool((a == b)[(a > 0) | (b > 0)].mean() >= _SAME_BOARD)


def _hint(gray: Gray, sight: Sight | None) -> str:
    if np.mean(gray[::8, ::8]) < _DIM:
        return "Add more light"
    if sight is None:
        return "Hold a puzzle up to the camera"
    if not sight.visible.all():
        return "Show the whole board"
    if area(mesh_corners(sight.mesh)) ** 0.5 / (len(sight.mesh) - 1) < _SMALL_CELL:
        return "Move closer"
    return "Hold still" if sight.speed > _FAST else "Reading… if it stays unsolved, correct a marked cell"
