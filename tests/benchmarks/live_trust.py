"""Wrong and late solutions in clips made from real photos: python -m tests.benchmarks.live_trust BOARDS [COUNT SEED]"""

import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice, pairwise
from pathlib import Path

import cv2
import numpy as np

from pipeline.core.board import Rows
from pipeline.core.geometry import centre, contains, mesh_corners
from pipeline.live.tracker import Tracked, Tracker
from pipeline.registry import games_named
from tests.benchmarks.common import present
from tests.benchmarks.photo_clips import CLIPS, ClipFrame, Page, Shown, pages_in

_SETS = ("sudoku-newspaper", "sudoku-creased")
_PHOTOS = 3  # of each set
_SEED = 3
_MOST_STALE = 3  # frames that may show the old solution after a swap
_MOST_WAIT = 10  # frames from a board's having been seen to its solution
_MOSTLY_IN_VIEW = 0.5  # of the cells. With less, the board may be lost, and has to be seen anew.


@dataclass
class Tally:
    """How the tracker did on some clips."""

    frames: int = 0
    wrong: int = 0  # frames with a solution that is not that of the board
    stale: list[int] = field(default_factory=list)  # for each swap, the frames that showed the old solution
    waits: list[int] = field(default_factory=list)  # for each board, the frames from its being seen to its solution
    taken_away: int = 0  # frames without a solution that had been shown, while the board was mostly in view

    def __str__(self) -> str:
        late = sum(wait > _MOST_WAIT for wait in self.waits)
        return (
            f"{self.frames} frames, {self.wrong} wrong, at most {max(self.stale, default=0)} stale; "
            f"longest wait {max(self.waits)} frames, {late} of {len(self.waits)} late; {self.taken_away} taken away"
        )

    @property
    def passes(self) -> bool:
        return not self.wrong and max(self.stale, default=0) <= _MOST_STALE and max(self.waits) <= _MOST_WAIT


@dataclass
class _Watch:
    """One true board through a clip."""

    page: Page
    old_solution: Rows | None  # of the page whose place it took
    seen: np.ndarray = field(default_factory=lambda: np.zeros((9, 9), bool))
    wait: int = 0
    longest_wait: int = 0
    stale: int = 0
    was_solved: bool = False

    def note(self, truth: Shown, solution: Rows | None, tally: Tally) -> None:
        if truth.seen.mean() < _MOSTLY_IN_VIEW and not solution:
            self.seen = truth.seen
            self.was_solved = False
        self.seen = self.seen | truth.seen
        if solution == self.page.solution:
            self.was_solved = True
            self.wait = 0
        elif solution and solution == self.old_solution:
            self.stale += 1
        elif solution:
            tally.wrong += 1
        elif self.was_solved:
            tally.taken_away += 1
        if self.seen.all() and not self.was_solved:
            self.wait += 1
            self.longest_wait = max(self.longest_wait, self.wait)


def play(frames: Iterable[ClipFrame], tally: Tally) -> None:
    tracker = Tracker(games_named("auto"))
    watches: list[_Watch] = []
    latest: dict[int, _Watch] = {}  # by the board's place in the scene
    for frame in frames:
        tracked = tracker.feed(frame.image)
        tally.frames += 1
        tally.wrong += _count_strays(tracked, frame)
        for place, truth in enumerate(frame.boards):
            before = latest.get(place)
            if before is None or before.page is not truth.page:
                latest[place] = _Watch(truth.page, before.page.solution if before else None)
                watches.append(latest[place])
            latest[place].note(truth, _solution_on(truth, tracked), tally)
    tally.waits += [watch.longest_wait for watch in watches]
    tally.stale += [watch.stale for watch in watches if watch.old_solution]


def _solution_on(truth: Shown, tracked: Tracked) -> Rows | None:
    for board in tracked.boards:
        if contains(mesh_corners(truth.mesh), centre(board.reading.board.corners)):
            return getattr(board.reading.board, "solution", None)
    return None


def _count_strays(tracked: Tracked, frame: ClipFrame) -> int:
    """The answers where there is no board, or of another game."""
    strays = 0
    for board in tracked.boards:
        middle = centre(board.reading.board.corners)
        is_on_a_board = any(contains(mesh_corners(truth.mesh), middle) for truth in frame.boards)
        strays += board.reading.board.has_answer() and not (is_on_a_board and board.game.name == "sudoku")
    return strays


def main(boards: Path, photos: int = _PHOTOS, seed: int = _SEED) -> None:
    cv2.setNumThreads(1)
    tallies = {clip: Tally() for clip in CLIPS}
    for folder in filter(present, (boards / name for name in _SETS)):
        pages = islice(pages_in(folder, np.random.default_rng(seed)), photos + 1)
        for number, (page, other) in enumerate(pairwise(pages)):
            for clip, tally in tallies.items():
                play(clip(page, other, np.random.default_rng([seed, number])), tally)
    for clip, tally in tallies.items():
        if tally.frames:
            print(f"{clip.__name__.replace('_', ' ')}: {tally}{'' if tally.passes else ' (falls short)'}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
