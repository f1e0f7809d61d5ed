"""Follow and solve a Sudoku in a video or from a camera."""

import argparse
import time
from contextlib import ExitStack, closing
from pathlib import Path

import cv2

from inspector.cli.common import FINE, NEEDS_A_LOOK, add_reading_options, as_json, chosen_preset, emit, progress
from pipeline.files.atomic import refuse_to_overwrite
from pipeline.files.errors import InputError, explain
from pipeline.live.recorder import Recorder
from pipeline.live.tracker import Tracker
from pipeline.live.video import Video
from pipeline.render.overlay import draw_overlay


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", nargs="?", type=Path, metavar="VIDEO")
    parser.add_argument("--camera", type=int, metavar="N", help="read from this camera until Ctrl+C")
    parser.add_argument("--json", action="store_true", help="print one JSON line for each frame")
    parser.add_argument("--out", type=Path, metavar="VIDEO", help="write the video with its overlay")
    add_reading_options(parser, games=["sudoku"])


def run(options: argparse.Namespace) -> int:
    if (options.video is None) == (options.camera is None):
        raise InputError("Give either a video or --camera N.")
    tracker = Tracker(chosen_preset(options).settings)
    if options.out and options.video:
        refuse_to_overwrite(options.out, [options.video])
    cv2.setNumThreads(1)  # Its images are too small to gain from more.
    try:
        return _track(tracker, options)
    except OSError as error:
        if isinstance(error, BrokenPipeError):
            raise
        raise InputError(f"Could not write {options.out}. {explain(error)}") from None


def _track(tracker: Tracker, options: argparse.Namespace) -> int:
    status, last = NEEDS_A_LOOK, None
    with ExitStack() as stack:
        video = stack.enter_context(Video(options.video or options.camera))
        recorder = stack.enter_context(closing(Recorder(options.out, video.rate))) if options.out else None
        bar = stack.enter_context(progress(video.length or None, "frame"))
        for index, frame in enumerate(video):
            start = time.perf_counter()
            tracked = tracker.feed(frame)
            ms, reading = round(1000 * (time.perf_counter() - start), 2), tracked.reading
            solved = reading if not tracked.hint else None
            if options.json:
                emit(
                    as_json(
                        {"frame": index, "ms": ms, "hint": tracked.hint, "boards": [reading.board] if reading else []}
                    )
                )
            elif solved and solved.board.cells != last:
                emit(f"Frame {index}: {solved.message}\n{solved.board}\n")
            if solved:
                status, last = FINE if solved.status == "ok" else NEEDS_A_LOOK, solved.board.cells
            if recorder:
                recorder.write(draw_overlay(frame, reading) if reading else frame)
            bar.update()
    if last is None and not options.json:
        emit("No puzzle was solved.")
    return status
