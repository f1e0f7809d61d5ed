"""Saying what stands between a frame and an answer, in words that suit where the frame came from."""

from collections.abc import Mapping
from typing import NamedTuple

from pipeline.core.geometry import cell_side
from pipeline.core.runner import Trace
from pipeline.grid.diagnosis import MEASURES
from pipeline.live.frames import VideoFrame
from pipeline.live.tracks import ScoredTrack, Track

_DIM = 45  # a mean level
_SMALL_CELL = 20  # pixels
_FAST = 0.12  # cells a frame
_OBSCURING = "dark", "faded", "noisy", "moire"  # With one of these defects, a bare cell can pass for a covered one.


class Wording(NamedTuple):
    """A hint for each thing that can be in the way."""

    dark: str
    no_board: str
    outside: str
    covered: str
    small: str
    moving: str
    defects: Mapping[str, str]  # by kind


FOR_A_CAMERA = Wording(
    dark="Add more light",
    no_board="Hold a puzzle up to the camera",
    outside="Show the whole board",
    covered="Uncover the board",
    small="Move closer",
    moving="Hold still",
    defects={measure.kind: f"{measure.finding}. {measure.remedy}" for measure in MEASURES.values()},
)
FOR_A_FILE = Wording(
    dark="The picture is too dark",
    no_board="No board is in view",
    outside="A part of the board is out of view",
    covered="A part of the board is covered",
    small="The board is too small to read",
    moving="The board moves too fast to read",
    defects={measure.kind: measure.finding for measure in MEASURES.values()},
)
_NOT_ON_SCREEN = "No board is in this part of the screen. Keep it clear of other windows, and of this one"
FOR_THE_SCREEN = FOR_A_FILE._replace(
    dark=_NOT_ON_SCREEN,  # A dark theme is no fault.
    no_board=_NOT_ON_SCREEN,
    small="Make the board larger",
    defects={},  # No camera spoils it.
)


def hint_for(frame: VideoFrame, main: Track | None, searched: Trace | None, wording: Wording) -> str:
    """Empty while the main board's answer may be shown. `searched` is the best run of the last search."""
    if main and main.trust.allows_answer:
        return ""
    if main is None:
        saw_a_grid = searched is not None and any(step.outcome.place for step in searched.steps)
        defect = _worst_defect(searched, wording) if searched and saw_a_grid and not searched.reading else ""
        return wording.dark if frame.brightness < _DIM else wording.defects.get(defect, wording.no_board)
    concerns = main.reading.board.concerns
    kinds = {concern.kind for concern in concerns}
    if "outside" in kinds:
        return wording.outside
    defect = _worst_defect(searched or main.trace, wording)
    if "covered" in kinds and defect not in _OBSCURING:
        return wording.covered
    if main.speed > _FAST:
        return wording.moving
    if isinstance(main, ScoredTrack) and cell_side(main.mesh) < _SMALL_CELL:
        return wording.small
    return wording.defects.get(defect, concerns[0].message)


def _worst_defect(trace: Trace, wording: Wording) -> str:
    """Its kind. A run is measured once, however often it is asked."""
    return next((defect.kind for defect in trace.defects), "") if wording.defects else ""
