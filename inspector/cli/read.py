"""Read the boards in pictures."""

import argparse
from dataclasses import dataclass
from pathlib import Path

from inspector.cli.common import (
    ERROR,
    FINE,
    NEEDS_A_LOOK,
    add_jobs_option,
    add_reading_options,
    as_json,
    chosen_preset,
    complain,
    describe,
    emit,
    progress,
)
from pipeline.files.errors import explain
from pipeline.files.pdf import count_pages
from pipeline.presets import Preset
from pipeline.reader import Result, read_with_traces
from pipeline.render.exports import save_picture, save_stages
from pipeline.render.overlay import solved_picture
from pipeline.tuning.processes import mapper


@dataclass(frozen=True)
class _Job:
    file: str
    page: int
    preset: Preset
    overlay: Path | None
    stages: Path | None


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print one JSON line for each picture")
    parser.add_argument("--overlay", type=Path, metavar="DIR", help="write each picture with its answer drawn on it")
    parser.add_argument("--stages", type=Path, metavar="DIR", help="write every stage's images")
    add_jobs_option(parser, 1)
    add_reading_options(parser)


def run(options: argparse.Namespace) -> int:
    preset, taken = chosen_preset(options), {Path(file).resolve() for file in options.files}
    taken |= {path.parent for path in taken}  # No folder of stages is one that holds an input.
    jobs = []
    for file in options.files:
        pages = count_pages(Path(file))
        for page in range(1, pages + 1):
            stem = Path(file).stem + f"-page-{page}" * (pages > 1)
            overlay, stages = (
                _free_name(options.overlay, stem, ".solved.png", taken),
                _free_name(options.stages, stem, "", taken),
            )
            jobs.append(_Job(file, page, preset, overlay, stages))
    worst = FINE
    with mapper(min(options.jobs, len(jobs))) as each, progress(len(jobs), "picture") as bar:
        for result, trouble in each(_read, jobs):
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
    result, traces = read_with_traces(job.file, job.preset, job.page)
    try:
        if job.overlay and result.boards:
            job.overlay.parent.mkdir(parents=True, exist_ok=True)
            save_picture(job.overlay, solved_picture(traces))
        if job.stages and traces:
            save_stages(job.stages, traces[0])
    except OSError as error:
        return result, f"Could not write in {Path(error.filename or '.').parent}. {explain(error)}"
    return result, ""
