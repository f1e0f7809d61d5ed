"""Follow and solve a Sudoku in a video or from a camera."""

import argparse
import time
from contextlib import ExitStack, closing
from pathlib import Path

import cv2

from inspector.cli.options import add_reading_options, chosen_preset
from inspector.cli.output import FINE, NEEDS_A_LOOK, as_json, emit, progress
from pipeline.core.reading import Reading
from pipeline.files.atomic import refuse_to_overwrite
from pipeline.files.errors import InputError, explain
from pipeline.live.recorder import Recorder
from pipeline.live.tracker import Tracked, Tracker
from pipeline.live.video import Video
from pipeline.render.overlay import draw_overlay


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", nargs="?", type=Path, metavar="VIDEO")
    parser.add_argument("--camera", type=int, metavar="N", help="read from this camera until Ctrl+C")
    parser.add_argument("--json", action="store_true", help="print one JSON line for each frame")
    parser.add_argument("--out", type=Path, metavar="VIDEO", help="write the video with its overlay")
    add_reading_options(parser, games=["sudoku"])


def run(options: argparse.Namespace) -> int:
    has_video = options.video is not None
    has_camera = options.camera is not None
    if has_video == has_camera:
        raise InputError("Give either a video or --camera N.")
    tracker = Tracker(chosen_preset(options).settings)
    if options.out and options.video:
        refuse_to_overwrite(options.out, [options.video])
    cv2.setNumThreads(1)  # Its images are too small to gain from more.
    try:
        return _track(tracker, options)
    except BrokenPipeError:  # of standard output, and so no fault of the video that is written
        raise
    except OSError as error:
        raise InputError(f"Could not write {options.out}. {explain(error)}") from None


def _track(tracker: Tracker, options: argparse.Namespace) -> int:
    """The exit status is that of the last puzzle that was solved."""
    last_solved: Reading | None = None
    with ExitStack() as stack:
        video = stack.enter_context(Video(options.video or options.camera))
        recorder = None
        if options.out:
            recorder = stack.enter_context(closing(Recorder(options.out, video.rate)))
        bar = stack.enter_context(progress(video.length or None, "frame"))

        for index, frame in enumerate(video):
            start = time.perf_counter()
            tracked = tracker.feed(frame)
            ms = 1000 * (time.perf_counter() - start)
            reading = tracked.reading
            if options.json:
                emit(_frame_as_json(index, ms, tracked))
            if reading and not tracked.hint:  # A hint says what still stands in the way of a solution.
                is_new = last_solved is None or reading.board.cells != last_solved.board.cells
                if is_new and not options.json:
                    emit(f"Frame {index}: {reading.message}\n{reading.board}\n")
                last_solved = reading
            if recorder:
                recorder.write(draw_overlay(frame, reading) if reading else frame)
            bar.update()

    if last_solved is None and not options.json:
        emit("No puzzle was solved.")
    return FINE if last_solved and last_solved.status == "ok" else NEEDS_A_LOOK


def _frame_as_json(index: int, ms: float, tracked: Tracked) -> str:
    boards = [tracked.reading.board] if tracked.reading else []
    return as_json({"frame": index, "ms": round(ms, 2), "hint": tracked.hint, "boards": boards})
