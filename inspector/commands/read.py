"""Read the boards in pictures."""

import argparse
from dataclasses import dataclass
from pathlib import Path

from inspector.commands.common import (
    ERROR,
    FINE,
    NEEDS_A_LOOK,
    add_reading_options,
    as_json,
    chosen_settings,
    complain,
    describe,
    emit,
    progress,
)
from pipeline.core.parameters import Settings
from pipeline.files.errors import explain
from pipeline.files.exports import save_picture, save_stages
from pipeline.games import games_named
from pipeline.reader import Result, read_with_traces
from pipeline.vision.overlay import solved_picture


@dataclass(frozen=True)
class _Job:
    file: str
    game: str
    settings: Settings
    overlay: Path | None
    stages: Path | None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print one JSON line for each picture")
    parser.add_argument("--overlay", type=Path, metavar="DIR", help="write each picture with its answer drawn on it")
    parser.add_argument("--stages", type=Path, metavar="DIR", help="write every stage's images")
    add_reading_options(parser)


def run(options: argparse.Namespace) -> int:
    _, settings = chosen_settings(options)
    taken = {Path(file).resolve() for file in options.files}
    jobs = [
        _Job(
            file,
            options.game,
            settings,
            _free_name(options.overlay, Path(file).stem, ".solved.png", taken),
            _free_name(options.stages, Path(file).stem, "", taken),
        )
        for file in options.files
    ]
    worst = FINE
    with progress(len(jobs), "picture") as bar:
        for result, trouble in map(_read, jobs):
            for note in (result.message if result.status == "error" else None, result.warning, trouble):
                if note:
                    complain(f"{result.file}: {note}")
            if options.json or result.status != "error":
                emit(as_json(result) if options.json else describe(result))
            worst = max(worst, ERROR if trouble else {"ok": FINE, "error": ERROR}.get(result.status, NEEDS_A_LOOK))
            bar.update()
    return worst


def _free_name(folder: Path | None, stem: str, suffix: str, taken: set[Path]) -> Path | None:
    """A name for an output that is neither an input's nor another output's."""
    if folder is None:
        return None
    path, number = folder / f"{stem}{suffix}", 1
    while path.resolve() in taken:
        number += 1
        path = folder / f"{stem}-{number}{suffix}"
    taken.add(path.resolve())
    return path


def _read(job: _Job) -> tuple[Result, str]:
    """The result, and why its pictures could not be written, if they could not."""
    result, traces = read_with_traces(job.file, games_named(job.game), job.settings)
    try:
        if job.overlay and result.boards:
            job.overlay.parent.mkdir(parents=True, exist_ok=True)
            save_picture(job.overlay, solved_picture(traces))
        if job.stages and traces:
            save_stages(job.stages, traces[0])
    except OSError as error:
        return result, f"Could not write in {Path(error.filename or '.').parent}. {explain(error)}"
    return result, ""
