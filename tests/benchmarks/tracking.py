"""The tracker on generated 1280x720 clips with known corners, beside reading every frame afresh."""

import time

import cv2
import numpy as np

import pipeline
from inspector.features.live.capture import Capture, Captured
from inspector.features.live.tracking import Tracking, Wishes
from models.training.generator.camera import Shot
from models.training.generator.clips import film, hand_held, page_with
from models.training.generator.puzzles import MadePuzzle, make_puzzle
from pipeline.core.arrays import Quad, Rgb
from pipeline.core.board import Rows
from pipeline.live.tracker import Tracker
from pipeline.registry import games_named
from tests.benchmarks.common import memory_mb

SHOT = Shot((1280, 720), fill=0.7, tilt=0.1, blur=0.8, noise=6)
_MOVING_FRAMES = 120
_STILL_FRAMES = 30
_FRAMES_READ_AFRESH = 10  # of each clip
_SWAPS = 10
_SWAY_FRAMES = 15
_LONG_RUN = 5000
_REPORT_EVERY = 1000
_FRAMES_PER_SWAP = 4


def moving(puzzle: MadePuzzle) -> None:
    page, corners = page_with(puzzle.sheet())
    clip = list(film(page, corners, hand_held(SHOT, _MOVING_FRAMES)))
    pipeline.read(clip[0].image)  # The models are loaded before anything is timed.
    tracker = Tracker(games_named("auto"))
    times = []
    errors = []
    for frame in clip:
        start = time.process_time()
        reading = tracker.feed(frame.image).reading
        times.append(1000 * (time.process_time() - start))
        if reading:
            errors.append(np.abs(reading.board.corners - frame.corners).max())
    some_frames = clip[:: _MOVING_FRAMES // _FRAMES_READ_AFRESH]
    start = time.process_time()
    for frame in some_frames:
        pipeline.read(frame.image)
    afresh = 1000 * (time.process_time() - start) / len(some_frames)
    print(f"moving, in CPU time: median {np.median(times):.1f} ms, mean {np.mean(times):.1f}; afresh {afresh:.1f}")
    print(f"moving: shown on {len(errors)} of {len(clip)} frames, worst corner {max(errors):.1f} px off")


def still(tracker: Tracker, puzzle: MadePuzzle) -> None:
    frames = _still_frames(puzzle, _STILL_FRAMES)
    readings = [tracker.feed(frame).reading for frame in frames]
    tracked = [reading.board.corners for reading in readings if reading]
    afresh = [pipeline.read(frame).boards[0].corners for frame in frames[:_FRAMES_READ_AFRESH]]
    print(f"still: jitter {_jitter(tracked):.2f} px; afresh {_jitter(afresh):.2f} px")


def swapped(tracker: Tracker, puzzles: list[MadePuzzle]) -> None:
    """Each puzzle takes the very place of the one before, which `tracker` is following."""
    stale_frames = 0
    longest_wait = 0
    for puzzle in puzzles:
        shown = [_shown_solution(tracker, frame) for frame in _still_frames(puzzle, _FRAMES_PER_SWAP)]
        stale = [solution for solution in shown if solution is not None and solution != puzzle.solution]
        stale_frames += len(stale)
        longest_wait = max(longest_wait, shown.index(puzzle.solution) + 1)
    print(
        f"swapped in place {len(puzzles)} times: {stale_frames} stale frames; "
        f"the new solution within {longest_wait} frames"
    )


def long_run(puzzle: MadePuzzle) -> None:
    """A camera's frames through the window's tracking, which also draws them and keeps the timeline."""
    page, corners = page_with(puzzle.sheet())
    sway = [frame.image for frame in film(page, corners, hand_held(SHOT, _SWAY_FRAMES))]
    there_and_back = sway + sway[::-1]
    capture = Capture(0)
    tracking = Tracking(capture, Wishes(tuple(games_named("auto")), {}), notify=lambda: None)
    for index in range(_LONG_RUN + 1):
        image = there_and_back[index % len(there_and_back)].copy()
        tracking.advance(Captured(image, index, seconds=index / capture.rate, time=0))
        if index and index % _REPORT_EVERY == 0:
            kept = f"{len(tracking.kept.all())} frames in {tracking.kept.size / 1e6:.0f} MB"
            print(f"{index} frames on: {memory_mb():.0f} MB; the timeline keeps {kept}")
    tracking.close()


def _still_frames(puzzle: MadePuzzle, count: int) -> list[Rgb]:
    page, corners = page_with(puzzle.sheet())
    return [frame.image for frame in film(page, corners, [SHOT] * count)]


def _shown_solution(tracker: Tracker, frame: Rgb) -> Rows | None:
    reading = tracker.feed(frame).reading
    return getattr(reading.board, "solution", None) if reading else None


def _jitter(outlines: list[Quad]) -> float:
    """The standard deviation of the least steady corner, in pixels."""
    deviations = np.std(outlines, axis=0)
    return float(np.linalg.norm(deviations, axis=1).max())


def main() -> None:
    cv2.setNumThreads(1)
    first, *others = [make_puzzle(seed) for seed in range(1 + _SWAPS)]
    moving(first)
    tracker = Tracker(games_named("auto"))
    still(tracker, first)
    swapped(tracker, others)
    long_run(first)


if __name__ == "__main__":
    main()
