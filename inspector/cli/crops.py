"""Export a labelled folder's cells as a data set, to train a classifier of your own."""

import argparse
from pathlib import Path

from inspector.cli.evaluate import labelled_trials
from inspector.cli.options import add_jobs_option, add_reading_options, check_taught_files, chosen_preset
from inspector.cli.output import FINE, NEEDS_A_LOOK, complain, emit, one_line, progress
from pipeline.core.sentences import count_of
from pipeline.files.errors import InputError, writing_to
from pipeline.teaching.gathering import write_data_set
from pipeline.teaching.learning import gather_all
from pipeline.tuning.processes import mapper, usable_cores


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    add_jobs_option(parser, usable_cores())
    add_reading_options(parser)


def run(options: argparse.Namespace) -> int:
    preset = chosen_preset(options)
    check_taught_files(preset)
    trials = labelled_trials(options.folder, preset)
    _check_output(options.out)
    with mapper(min(options.jobs, len(trials))) as map_each, progress(len(trials), "picture") as bar:
        gathered = gather_all(trials, map_each, bar.update)
    with writing_to(options.out):
        counts = write_data_set(gathered, options.out)
    problems = [problem for picture in gathered for problem in picture.problems]
    for problem in problems:
        complain(f"Left out {problem}")
    listed = ", ".join(f"{folder} ({count})" for folder, count in sorted(counts.items()))
    emit(f"Wrote {count_of(counts.total(), 'crop')} to {one_line(options.out)}: {listed}")
    return NEEDS_A_LOOK if problems else FINE


def _check_output(out: Path) -> None:
    """A crop from an earlier export would stay in its folder after its label was mended."""
    with writing_to(out):
        is_used = out.exists() and (not out.is_dir() or any(out.iterdir()))
    if is_used:
        raise InputError(f"{out} is not an empty folder. Name a new one, so that old and new crops do not mix.")
