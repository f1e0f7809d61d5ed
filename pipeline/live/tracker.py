"""The tracker: every board in view, each with one reading. It knows no game, and `trust` judges what it may show."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace

import numpy as np

from pipeline.core.arrays import Floats, Rgb
from pipeline.core.corrections import Correction
from pipeline.core.game import Game
from pipeline.core.geometry import homography, mesh_corners, mesh_of
from pipeline.core.parameters import Settings
from pipeline.core.reading import Reading
from pipeline.core.runner import Trace
from pipeline.live.frames import VideoFrame
from pipeline.live.hints import FOR_A_CAMERA, Wording, hint_for
from pipeline.live.recognition import Register, is_another_puzzle, is_better, is_same_board, overlap
from pipeline.live.scout import Report, Scout, Urgency
from pipeline.live.tracks import RerunTrack, Track, corrections_of, fixed_outlines, on_mesh, to_fixed_places, track_of
from pipeline.render.overlay import draw_overlay

_MOST_REPEATS = 8  # By then the tracks have made all that they can of one frame, and a screen at rest costs little.


@dataclass(frozen=True, eq=False)
class BoardInView:
    """One board in one frame."""

    number: int  # It keeps this while it is followed, and gets it back if it returns.
    game: Game
    reading: Reading  # in the frame's pixels

    def at_its_fixed_place(self) -> Reading:
        """The reading to make corrections on, for `Tracker.correct`."""
        return replace(self.reading, outlines=fixed_outlines(self.number, self.reading.shape))

    def reads_as(self, other: "BoardInView") -> bool:
        """Whether it is the same board with the very same reading, wherever that has moved."""
        return self.number == other.number and self.reading.cells is other.reading.cells

    def from_frame(self, corrections: Sequence[Correction]) -> tuple[Correction, ...]:
        """Those that lie on it in the frame, moved to their fixed places."""
        return to_fixed_places(corrections, self.number, self.reading.outlines)

    def in_frame(self, corrections: Sequence[Correction]) -> tuple[Correction, ...]:
        """Its own corrections, moved from their fixed places to the frame."""
        return on_mesh(corrections_of(self.number, corrections), mesh_of(self.reading.outlines))


@dataclass(frozen=True, eq=False)
class Tracked:
    """What the tracker makes of one frame."""

    boards: tuple[BoardInView, ...]  # the main one first
    hint: str  # what is in the way of the main one's answer; empty if nothing is

    @property
    def reading(self) -> Reading | None:
        return self.boards[0].reading if self.boards else None

    def board(self, number: int) -> BoardInView | None:
        """The one with this number, or else the main one."""
        numbered = [board for board in self.boards if board.number == number]
        return next(iter(numbered or self.boards), None)

    def reads_as(self, other: "Tracked") -> bool:
        return len(self.boards) == len(other.boards) and all(map(BoardInView.reads_as, self.boards, other.boards))

    def drawn_on(self, image: Rgb, concealed: bool = False) -> Rgb:
        """The frame with every board's overlay. If `concealed`, answers that would spoil a puzzle are left off."""
        for board in self.boards:
            image = draw_overlay(image, board.reading.for_a_player() if concealed else board.reading)
        return image


class Tracker:
    """Feed it every frame. With an executor, the search for boards happens there, and no frame waits for it."""

    def __init__(
        self,
        games: Sequence[Game],
        settings: Settings | None = None,
        executor: Executor | None = None,
        wording: Wording = FOR_A_CAMERA,
    ) -> None:
        self._games = list(games)
        self._settings = settings or {}
        self._wording = wording
        self._corrections: tuple[Correction, ...] = ()
        self._tracks: list[Track] = []  # the main one first
        self._register = Register()
        self._scout = Scout(executor)
        self._last_frame: VideoFrame | None = None
        self._repeats = 0  # of that frame
        self._bad_setting = ""  # why the last search could not be made
        self._searched: Trace | None = None  # its best run

    @property
    def searching(self) -> bool:
        """Whether a later frame will bring the result of a search, even if it is the same frame again."""
        return self._scout.busy

    def configure(self, games: Sequence[Game], settings: Settings) -> None:
        """If these are new, all boards are read afresh."""
        if list(games) == self._games and settings == self._settings:
            return
        self._games = list(games)
        self._settings = settings
        self.start_over()

    def start_over(self) -> None:
        """Forget what the frames so far have shown. A board that is found again still gets its corrections."""
        self._scout.start_over()
        self._searched = None
        self._let_go(self._tracks)

    def correct(self, corrections: Sequence[Correction]) -> None:
        """Take all that a person has said, of every board. Each is at its board's fixed place."""
        self._corrections = tuple(corrections)
        for track in self._tracks:
            track.correct(self._corrections)

    def feed(self, image: Rgb) -> Tracked:
        frame = VideoFrame(image)
        self._repeats = self._repeats + 1 if frame.equals(self._last_frame) else 0
        self._last_frame = frame
        self._scout.note(frame, motion=self._follow(frame))
        urgency = self._urgency()
        self._let_go([track for track in self._tracks if track.ended])
        known = [mesh_corners(track.mesh) for track in self._tracks if track.was_found_ok]
        if self._scout.is_due(frame, urgency, known):
            self._scout.start(frame, self._repeats > 0, self._games_to_try(), self._settings)
        if report := self._scout.collect():
            self._take_report(report, frame)

        in_view = [track for track in self._tracks if track.in_view]
        boards = tuple(BoardInView(track.number, track.trace.game, track.reading_in_frame()) for track in in_view)
        hint = self._bad_setting or hint_for(frame, in_view[0] if in_view else None, self._searched, self._wording)
        return Tracked(boards, hint)

    def _follow(self, frame: VideoFrame) -> Floats:
        """Move every track on. Returns how the main board moved, which stands for the whole scene."""
        if not self._tracks or self._repeats > _MOST_REPEATS:
            return np.eye(3)
        main = self._tracks[0]
        corners_before = mesh_corners(main.mesh)
        for track in self._tracks:
            track.follow(frame)
        return homography(corners_before, mesh_corners(main.mesh))

    def _urgency(self) -> Urgency:
        return min((_urgency_of(track) for track in self._tracks), default=Urgency.SOON)

    def _games_to_try(self) -> list[Game]:
        """A board without concerns settles the game. Otherwise it may belong to one that has precedence."""
        if not self._tracks:
            return self._games
        main = self._tracks[0]
        game = main.trace.game
        if main.was_found_ok:
            others = [other for other in self._games if other is not game]
            return [game, *others] if _is_outdated(main) else [game]
        if main.trust.convincing and not _is_outdated(main):
            return self._games[: self._games.index(game) + 1]
        return self._games

    def _take_report(self, report: Report, frame: VideoFrame) -> None:
        findings = report.findings
        self._searched = findings.main
        self._bad_setting = findings.main.failure if findings.main.has_bad_setting else ""
        for trace in findings.traces:
            if trace.reading is None:
                continue
            found = track_of(trace)
            if not frame.equals(VideoFrame(trace.image)):  # The video has gone on during the search.
                found.catch_up(report.frames_since, frame)
            if found.in_view:
                self._take_up(found)
        if any(track.trust.quality.layout_confirmed for track in self._tracks):
            self._let_go([track for track in self._tracks if not track.trust.quality.layout_confirmed])
        self._tracks.sort(key=lambda track: track.trust.precedence, reverse=True)

    def _take_up(self, found: Track) -> None:
        """A board that a search has found is a newcomer, or else it is the rival of the tracks in its place."""
        in_its_place = [track for track in self._tracks if overlap(track, found)]
        rivals = [track for track in in_its_place if not _gives_way(track, found)]
        missing = [track for track in self._tracks if not track.in_view]
        older = next((track for track in (*in_its_place, *missing) if is_same_board(found, track)), None)
        is_newcomer = not in_its_place and not older
        if is_newcomer and not found.trust.stands_alone and any(map(_is_established, self._tracks)):
            return  # a neighbour that is cut off

        if older:
            found.number = older.number
            found.correct(self._corrections)
            found.inherit(older)
        if found.ended or not all(is_better(found, rival) for rival in rivals):
            return
        self._tracks = [track for track in self._tracks if track is not older]
        self._let_go([track for track in in_its_place if track is not older])
        if not older:
            found.number = self._register.number_for(found.reading)
            found.correct(self._corrections)
        self._tracks.append(found)

    def _let_go(self, tracks: Sequence[Track]) -> None:
        for track in tracks:
            self._register.remember(track.number, track.reading)
        self._tracks = [track for track in self._tracks if track not in tracks]


def _is_outdated(track: Track) -> bool:
    """Whether only a search can say what its place shows now."""
    return not track.in_view or (isinstance(track, RerunTrack) and track.wants_search)


def _gives_way(track: Track, found: Track) -> bool:
    return _is_outdated(track) or is_another_puzzle(found, track)


def _is_established(track: Track) -> bool:
    return track.in_view and track.trust.quality.layout_confirmed


def _urgency_of(track: Track) -> Urgency:
    if _is_outdated(track):
        return Urgency.AT_ONCE
    if track.wants_search or not track.trust.allows_answer:
        return Urgency.SOON
    return Urgency.AT_LEISURE
