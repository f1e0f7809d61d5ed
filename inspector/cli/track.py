"""Follow the boards in a video, before a camera or on the screen."""

import argparse
import time
from contextlib import ExitStack, closing
from pathlib import Path

import cv2

from inspector.cli.options import add_live_options, add_reading_options, check_taught_files, chosen_preset, live_targets
from inspector.cli.output import FINE, NEEDS_A_LOOK, as_json, complain, emit, progress
from pipeline.core.board import Rows
from pipeline.core.trust import assess
from pipeline.files.atomic import refuse_to_overwrite
from pipeline.files.errors import InputError, explain
from pipeline.live.recorder import Recorder
from pipeline.live.targets import Target, name_of, open_source, wording_for
from pipeline.live.tracker import Tracked, Tracker
from pipeline.registry import games_named


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("video", nargs="?", type=Path, metavar="VIDEO")
    add_live_options(parser, "follow this {} until Ctrl+C")
    parser.add_argument("--json", action="store_true", help="print one JSON line for each frame")
    parser.add_argument("--out", type=Path, metavar="VIDEO", help="write the video with its overlay")
    add_reading_options(parser)


def run(options: argparse.Namespace) -> int:
    targets = live_targets(options) + ([options.video] if options.video else [])
    if len(targets) != 1:
        raise InputError("Give either a video, --camera N or --screen.")
    [target] = targets
    preset = chosen_preset(options)
    check_taught_files(preset)
    tracker = Tracker(tuple(games_named(preset.game)), preset.settings, wording=wording_for(target))
    if options.out and options.video:
        refuse_to_overwrite(options.out, [options.video])
    cv2.setNumThreads(1)  # Its images are too small to gain from more.
    try:
        return _track(tracker, target, options)
    except BrokenPipeError:  # of standard output, and so no fault of the video that is written
        raise
    except OSError as error:
        raise InputError(f"Could not write {options.out}. {explain(error)}") from None


def _track(tracker: Tracker, target: Target, options: argparse.Namespace) -> int:
    """The exit status is that of the last main board that had an answer."""
    last_status = None
    printed: dict[int, Rows] = {}  # by the board's number
    with ExitStack() as stack:
        source = stack.enter_context(open_source(target))
        recorder = None
        if options.out:
            recorder = stack.enter_context(closing(Recorder(options.out, source.rate)))
        bar = stack.enter_context(progress(source.length or None, "frame"))

        for frame in source:
            start = time.perf_counter()
            tracked = tracker.feed(frame)
            ms = 1000 * (time.perf_counter() - start)
            if options.json:
                emit(_frame_as_json(source.index, ms, tracked))
            else:
                _print_new_answers(source.index, tracked, printed)
            if tracked.reading and assess(tracked.reading).allows_answer:
                last_status = tracked.reading.status
            if recorder:
                recorder.write(tracked.drawn_on(frame), source.seconds)
            bar.update()

    if source.warning:
        complain(f"{name_of(target)}: {source.warning}")
    if last_status is None and not options.json:
        emit("No puzzle was solved.")
    return FINE if last_status == "ok" else NEEDS_A_LOOK


def _print_new_answers(index: int, tracked: Tracked, printed: dict[int, Rows]) -> None:
    """Print each board that has an answer, unless it was last printed with these very cells."""
    for board in tracked.boards:
        reading = board.reading
        if assess(reading).allows_answer and printed.get(board.number) != reading.board.cells:
            printed[board.number] = reading.board.cells
            emit(f"Frame {index}: {reading.message}\n{reading.board}\n")


def _frame_as_json(index: int, ms: float, tracked: Tracked) -> str:
    boards = [board.reading.board for board in tracked.boards]
    return as_json({"frame": index, "ms": round(ms, 2), "hint": tracked.hint, "boards": boards})
