"""Live video as the session's source, and the user's work on its way to a frozen frame and back."""

from dataclasses import dataclass, replace

from inspector.session.selection import OVERVIEW
from inspector.session.source import Source
from inspector.state.runs import Request, Shown
from inspector.state.snapshot import Snapshot
from inspector.state.subject import Subject
from pipeline.core.arrays import Rgb
from pipeline.core.geometry import centre
from pipeline.core.reading import Reading
from pipeline.live.tracker import BoardInView, Tracked
from pipeline.live.tracks import number_at

LIVE = "live"  # the page with the moving picture, which is listed before the stages
_MOST_RUNS = 2  # of the search; the next frame is a better try than a third guess


class LiveSource(Source):
    """One frame after another. The stages show a recent one, but the reading is always the tracker's latest.

    A correction lies at its board's fixed place, since the board moves through the frames.
    """

    pages = (LIVE, OVERVIEW)

    def __init__(self, interrupted: Subject | None) -> None:
        super().__init__(None)  # Its subject is the last frame that was handed to the stages.
        self.interrupted = interrupted  # the picture to go back to
        self.board: BoardInView | None = None  # the chosen one, in the frame on screen
        self.board_in_subject: BoardInView | None = None

    def adapt(self, request: Request) -> Request:
        """The other boards are the tracker's to report."""
        board = self.board_in_subject
        corrections = board.in_frame(request.snapshot.corrections) if board else ()
        focus = centre(board.reading.board.corners) if board else None
        work = replace(request.snapshot, corrections=corrections, focus=focus)
        reading = board.reading if board else None
        request = replace(request, conceals_half_finished=False)  # The overlay would come and go with the entries.
        return replace(request, snapshot=work, most_runs=_MOST_RUNS, alone=True, reading=reading)

    def to_show(self, run: Shown) -> Shown:
        if self.board is None:
            return replace(run, reading=None)
        reading = self.board.reading
        in_its_frame = run.request.reading
        if in_its_frame and in_its_frame.shape == reading.shape:  # The stages mark the selected cell where it was then.
            reading = replace(reading, outlines=in_its_frame.outlines)
        return replace(run, reading=run.request.as_shown(reading))

    def held_still(self, run: Shown) -> None:
        return None

    def is_up_to_date(self, run: Shown | None, work: Snapshot) -> bool:
        """Any frame's run will do: by the time that one is read, there is usually a newer one."""
        return True

    def to_correct(self, run: Shown) -> tuple[Reading, str] | None:
        return (self.board.at_its_fixed_place(), self.board.game.name) if self.board else None


@dataclass(frozen=True, eq=False)
class Frozen:
    """The frame, with what live video needs to resume from it."""

    image: Rgb
    tracked: Tracked
    live_work: Snapshot  # with its corrections at the boards' fixed places
    chosen: int  # the number of the board that the panels showed

    def work_on_picture(self) -> Snapshot:
        made = self.live_work.corrections
        corrections = tuple(correction for board in self.tracked.boards for correction in board.in_frame(made))
        chosen = self.tracked.board(self.chosen)
        focus = centre(chosen.reading.board.corners) if chosen else None
        return replace(self.live_work, corrections=corrections, focus=focus)

    def live_work_after(self, on_picture: Snapshot) -> Snapshot:
        """With the picture's tuning and corrections. Boards that it does not show keep those that they had."""
        numbers = {board.number for board in self.tracked.boards}
        corrections = [made for made in self.live_work.corrections if number_at(made.place) not in numbers]
        for board in self.tracked.boards:
            corrections += board.from_frame(on_picture.corrections)
        return replace(on_picture.carried_to(self.live_work), corrections=tuple(corrections))
