"""One board in a video: where it is, and what its frames say together."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Gray, Points, Position, Rgb
from pipeline.core.corrections import Correction
from pipeline.core.geometry import as_quad, centre, mesh_cells, mesh_corners
from pipeline.core.reading import Reading
from pipeline.core.runner import Trace
from pipeline.games.sudoku.board import SudokuBoard
from pipeline.games.sudoku.stages.cells import Cells, cut_cells
from pipeline.games.sudoku.stages.read import Symbols, chances_in
from pipeline.games.sudoku.stages.solve import reading_of
from pipeline.live.follower import Follower, Sight
from pipeline.vision.source import source

Edits = Mapping[Position, Correction]
_MEMORY = 4  # A new frame counts for at least one part in this many.
_SURE = 0.9
_ALIKE = 0.5  # A symbol that correlates this well with its first view is taken to be there still.
_LEAST_ALIKE = 0.45  # the share of the visible symbols that must be
_SUSPICIOUS = 0.17  # A cell that correlates this much worse than the usual one, or less in a clean view, is read again.
_NEW_INK = 0.5
_FRAMES_TO_AGREE = 2


@dataclass(frozen=True, eq=False)
class Evidence:
    trace: Trace  # of the frame in which the board was found
    symbols: Symbols  # averaged over `frames`
    cells: Cells  # of the latest of them
    reading: Reading
    frames: int = 1

    @property
    def board(self) -> SudokuBoard:
        assert isinstance(self.reading.board, SudokuBoard)
        return self.reading.board

    @property
    def solved(self) -> bool:
        """Whether its reading has a solution, which only one that may be shown has, and frames have agreed on it."""
        return bool(self.board.solution) and self.frames >= _FRAMES_TO_AGREE


def first_evidence(trace: Trace) -> Evidence:
    assert trace.reading
    return Evidence(trace, trace.output("read"), trace.output("cells"), trace.reading)


def with_frame(evidence: Evidence, frame: Rgb, sight: Sight, edits: Edits) -> Evidence:
    """Average in another frame. The board is solved again only if that changes what it is read as."""
    cells = cut_cells(source(frame), sight.mesh, evidence.trace.params("cells"))
    seen, old = chances_in(cells, evidence.symbols), evidence.symbols.chances
    # A finger hides symbols but writes none, so a changed cell counts only if it clearly holds one.
    changed = _changed(sight, old.argmax(axis=1) > 0)
    counts = (
        sight.visible & ~evidence.symbols.visibility.unseen.ravel() & (~changed | (seen[:, 1:].max(axis=1) > _SURE))
    )
    chances = old + (seen - old) * counts[:, None] / min(evidence.frames + 1, _MEMORY)
    entry = np.where(changed & (old.argmax(axis=1) == 0), 0.99, evidence.symbols.entry)  # written just now
    merged = replace(evidence, symbols=replace(evidence.symbols, chances=chances, entry=entry), cells=cells)
    same = (
        bool(evidence.board.solution)
        and not evidence.board.doubtful
        and np.array_equal(chances.argmax(axis=1), old.argmax(axis=1))
    )
    return replace(merged if same else decided(merged, edits), frames=evidence.frames + 1)


def decided(evidence: Evidence, edits: Edits) -> Evidence:
    corrections, params = placed(edits, mesh_cells(evidence.cells.mesh)), evidence.trace.params("solve")
    return replace(
        evidence,
        reading=reading_of(evidence.symbols, evidence.cells, evidence.trace.output("rules"), corrections, params),
    )


def placed(edits: Edits, outlines: Points) -> tuple[Correction, ...]:
    return tuple(replace(edit, place=centre(outlines[position])) for position, edit in edits.items())


def _changed(sight: Sight, filled: Floats) -> Floats:
    usual = np.median(sight.likeness[filled]) if filled.any() else 1
    return np.where(
        filled,
        1 - sight.likeness > min(2.5 * (1 - usual) + 0.04, 1 - usual + _SUSPICIOUS),
        sight.ink > sight.ink_before + _NEW_INK,
    )


class TrackedBoard:
    def __init__(self, evidence: Evidence, edits: Edits) -> None:
        self.evidence, self.edits = evidence, edits
        self._follower = Follower(cv2.cvtColor(evidence.trace.image, cv2.COLOR_RGB2GRAY), evidence.cells.mesh)
        self._first: Floats = evidence.symbols.chances.argmax(axis=1)
        self.replaced = False  # Another puzzle has taken its place.

    def follow(self, frame: Rgb, gray: Gray) -> Sight | None:
        """The board in this frame, if it is there and is still the same puzzle."""
        sight, filled = self._follower.follow(gray), self._first > 0
        if sight is None or sight.visible.mean() < _LEAST_ALIKE or not (filled & sight.visible).any():
            return None
        if (sight.likeness[filled & sight.visible] > _ALIKE).mean() < _LEAST_ALIKE:
            return None
        blurred = np.median(sight.likeness[filled & sight.visible]) < 1 - _SUSPICIOUS
        suspects = sight.visible & (blurred | _changed(sight, filled))
        self.replaced = bool(suspects.any()) and self._contradictions(frame, sight, suspects) >= 2
        return None if self.replaced else sight

    def _contradictions(self, frame: Rgb, sight: Sight, suspects: Floats) -> int:
        """How many of these cells now clearly hold a symbol that they did not, and that the solution lacks."""
        evidence = self.evidence
        cells = cut_cells(source(frame), sight.mesh, evidence.trace.params("cells"))
        seen = chances_in(replace(cells, inked=cells.inked & suspects), evidence.symbols)
        value, board = seen.argmax(axis=1), evidence.board
        tokens = np.array(evidence.symbols.tokens)[value]
        novel = (tokens != np.ravel(board.cells)) & (tokens != np.ravel(board.solution or board.cells))
        return int((novel & (value > 0) & (value != self._first) & (seen.max(axis=1) > _SURE)).sum())

    def reading_at(self, sight: Sight) -> Reading:
        """What to show: until frames agree, the board without its solution."""
        reading, corners = self.evidence.reading, as_quad(mesh_corners(sight.mesh))
        board = replace(self.evidence.board, corners=corners)
        if board.solution and not self.evidence.solved:
            reading, board = reading.without_answers(), replace(board, solution=None)
        return replace(reading, board=board, outlines=mesh_cells(sight.mesh))
