"""Search for the settings that read a labelled folder best."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from inspector.cli.evaluate import labelled_trials
from inspector.cli.options import add_jobs_option, add_reading_options, chosen_preset, positive
from inspector.cli.output import FINE, NEEDS_A_LOOK, emit, progress
from pipeline.files.atomic import refuse_to_overwrite
from pipeline.files.errors import InputError, explain
from pipeline.files.labels import TRUTH
from pipeline.presets import Preset, save_preset
from pipeline.tuning.autotune import autotune
from pipeline.tuning.processes import mapper, usable_cores
from pipeline.tuning.trials import Trial


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--out", type=Path, required=True, metavar="PRESET", help="where to write the settings")
    parser.add_argument("--seconds", type=positive, metavar="N", help="also stop after this long")
    add_jobs_option(parser, usable_cores())
    add_reading_options(parser)


def run(options: argparse.Namespace) -> int:
    start = chosen_preset(options)
    trials = labelled_trials(options.folder, start)
    _check_output(options, trials)
    with mapper(options.jobs) as map_each, progress(100, "%") as bar:

        def show_progress(share_spent: float) -> bool:
            bar.update(round(100 * share_spent) - bar.n)
            return True  # Carry on.

        tuned = autotune(trials, start.settings, map_each, show_progress, options.seconds)
    emit(str(tuned))
    try:
        save_preset(options.out, Preset(start.game, tuned.settings))
    except OSError as error:
        raise InputError(f"Could not write {options.out}. {explain(error)}") from None
    return FINE if tuned.right_after == tuned.pictures else NEEDS_A_LOOK


def _check_output(options: argparse.Namespace, trials: Sequence[Trial]) -> None:
    """Refuse an output that can't be used, before the search has spent its time."""
    inputs = [trial.path for trial in trials]
    inputs.append(options.folder / TRUTH)
    if options.preset:
        inputs.append(options.preset)
    refuse_to_overwrite(options.out, inputs)
    if not options.out.resolve().parent.is_dir():
        raise InputError(f"There is no folder {options.out.parent} to write the preset in.")
