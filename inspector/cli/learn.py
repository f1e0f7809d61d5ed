"""Keep a labelled folder's cells as examples, for --set read.examples=FILE."""

import argparse
from pathlib import Path

from inspector.cli.evaluate import labelled_trials
from inspector.cli.options import add_jobs_option, add_reading_options, check_output, check_taught_files, chosen_preset
from inspector.cli.output import FINE, NEEDS_A_LOOK, complain, emit, progress
from pipeline.files.errors import writing_to
from pipeline.teaching.learning import learn, readings_for
from pipeline.tuning.processes import mapper, usable_cores


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="where to write the examples")
    add_jobs_option(parser, usable_cores())
    add_reading_options(parser)


def run(options: argparse.Namespace) -> int:
    preset = chosen_preset(options)
    check_taught_files(preset)
    trials = labelled_trials(options.folder, preset)
    check_output(options, trials, "examples")
    with mapper(min(options.jobs, len(trials))) as map_each, progress(readings_for(len(trials)), "reading") as bar:
        learned = learn(trials, map_each, bar.update)
    with writing_to(options.out):
        learned.save(options.out)
    for problem in learned.problems:
        complain(f"Left out {problem}")
    emit(str(learned))
    if learned.warning:
        complain(learned.warning)
    return NEEDS_A_LOOK if learned.problems or learned.warning else FINE
