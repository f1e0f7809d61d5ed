"""Read the boards in pictures."""

import argparse
import glob
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from inspector.cli.options import add_jobs_option, add_reading_options, chosen_preset
from inspector.cli.output import ERROR, FINE, NEEDS_A_LOOK, as_json, complain, describe, emit, progress
from pipeline.core.teaching import EXAMPLES_SETTING
from pipeline.files.atomic import refuse_to_overwrite
from pipeline.files.errors import InputError, explain, unexpected, writing_to
from pipeline.files.pictures import SUFFIXES, count_pages, save_picture
from pipeline.files.tables import SheetTable
from pipeline.presets import Preset
from pipeline.reader import Result, read_with_findings
from pipeline.registry import other_advice
from pipeline.render.overlay import solved_picture
from pipeline.tuning.processes import KILLED, mapper


@dataclass(frozen=True)
class _Job:
    """One picture or page to read, perhaps in another process, and where to write the pictures of it."""

    file: str
    page: int
    preset: Preset
    overlay: Path | None
    stages: Path | None
    explain: bool
    advise: bool


class _Done(NamedTuple):
    """What came of a job."""

    result: Result
    write_error: str = ""  # why its pictures could not be written
    explanation: str = ""
    advice: str = ""  # for people, and so not sought for JSON


class _OutputNames:
    """Hands out names that are neither an input's nor another output's."""

    def __init__(self, inputs: Iterable[str]) -> None:
        files = {Path(file).resolve() for file in inputs}
        folders = {file.parent for file in files}  # No folder of stages may be one that holds an input.
        self._taken = files | folders

    def claim(self, folder: Path, stem: str, suffix: str = "") -> Path:
        path = folder / f"{stem}{suffix}"
        number = 1
        while path.resolve() in self._taken:
            number += 1
            path = folder / f"{stem}-{number}{suffix}"
        self._taken.add(path.resolve())
        return path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print one JSON line for each picture")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write a table with a line for each picture or page")
    parser.add_argument("--explain", action="store_true", help="say why: concerns, repairs, attempts and choices")
    parser.add_argument("--overlay", type=Path, metavar="DIR", help="write each picture with its answer drawn on it")
    parser.add_argument("--stages", type=Path, metavar="DIR", help="write every stage's images")
    add_jobs_option(parser, 1)
    add_reading_options(parser)


def run(options: argparse.Namespace) -> int:
    jobs = _plan_jobs(options)
    table = SheetTable()
    if options.csv:
        _check_table(options, jobs)
    worst = FINE
    with mapper(min(options.jobs, len(jobs)), _killed) as map_each, progress(len(jobs), "picture") as bar:
        for job, done in zip(jobs, map_each(_read, jobs), strict=True):
            _report(done, options.json)
            if options.csv:
                table.add(job.file, job.page, done.result.status, done.result.message, done.result.boards)
            worst = max(worst, _exit_status(done))
            bar.update()
    if options.csv:
        with writing_to(options.csv):
            table.save(options.csv)
    return worst


def _check_table(options: argparse.Namespace, jobs: Sequence[_Job]) -> None:
    """Before any time is spent. `--csv *.jpg` would name a picture that is then not among the files."""
    named = [options.preset, jobs[0].preset.settings.get(EXAMPLES_SETTING), *(job.file for job in jobs)]
    refuse_to_overwrite(options.csv, [Path(str(name)) for name in named if name])
    if options.csv.suffix.lower() in SUFFIXES:
        raise InputError(f"--csv needs the name of a table to write, and {options.csv} is that of a picture.")
    if not options.csv.resolve().parent.is_dir():
        raise InputError(f"There is no folder {options.csv.parent} to write the table in.")


def _plan_jobs(options: argparse.Namespace) -> list[_Job]:
    preset = chosen_preset(options)
    files = [file for typed in options.files for file in _expanded(typed)]
    names = _OutputNames(files)
    jobs = []
    for file in files:
        pages = count_pages(Path(file))
        for page in range(1, pages + 1):
            stem = Path(file).stem
            if pages > 1:
                stem += f"-page-{page}"
            overlay = names.claim(options.overlay, stem, ".solved.png") if options.overlay else None
            stages = names.claim(options.stages, stem) if options.stages else None
            jobs.append(_Job(file, page, preset, overlay, stages, options.explain, advise=not options.json))
    return jobs


def _expanded(typed: str) -> list[str]:
    """The files that a name with * or ? stands for. Windows' shells leave that to the program."""
    if os.path.lexists(typed):
        return [typed]
    pattern = typed.replace("[", "[[]")  # A bracket is part of a name there.
    return sorted(glob.glob(pattern)) or [typed]  # noqa: PTH207 (Path.glob takes no absolute pattern)


def _read(job: _Job) -> _Done:
    try:
        return _read_and_write(job)
    except Exception as error:  # noqa: BLE001 (the other files go on)
        return _Done(Result(job.file, None, "error", unexpected(error), ms=0))


def _killed(job: _Job) -> _Done:
    return _Done(Result(job.file, None, "error", KILLED, ms=0))


def _read_and_write(job: _Job) -> _Done:
    result, findings = read_with_findings(job.file, job.preset, job.page)
    other = other_advice(findings, job.preset.game) if findings and job.advise else None
    advice = f"{other.title.capitalize()}: add --game {other.game}." if other else ""
    if findings is None or not (job.explain or job.overlay or job.stages):
        return _Done(result, advice=advice)
    from pipeline.render.report import explain_findings, save_stages  # noqa: PLC0415 (a plain reading needs none of it)

    explanation = explain_findings(findings) if job.explain else ""
    try:
        if job.overlay and result.boards:
            job.overlay.parent.mkdir(parents=True, exist_ok=True)
            save_picture(job.overlay, solved_picture(findings.traces))
        if job.stages:
            save_stages(job.stages, findings.main)
    except OSError as error:
        folder = Path(error.filename or ".").parent
        return _Done(result, f"Could not write in {folder}. {explain(error)}", explanation, advice)
    return _Done(result, explanation=explanation, advice=advice)


def _report(done: _Done, in_json: bool) -> None:
    result = done.result
    failed = result.status == "error"
    if failed:
        complain(f"{result.file}: {result.message}")
    if result.warning:
        complain(f"{result.file}: {result.warning}")
    if done.write_error:
        complain(f"{result.file}: {done.write_error}")
    if in_json:
        emit(as_json(result))
    elif not failed:
        emit(describe(result))
    if done.advice:
        emit(done.advice)
    if done.explanation and in_json:  # Standard output stays one JSON line for each picture.
        complain(f"{result.file}:", done.explanation)
    elif done.explanation:
        emit(done.explanation)


def _exit_status(done: _Done) -> int:
    if done.write_error or done.result.status == "error":
        return ERROR
    return FINE if done.result.status == "ok" else NEEDS_A_LOOK
