"""Compare a folder's pictures with its truth.jsonl."""

import argparse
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
    emit,
    progress,
)
from pipeline.files.errors import InputError
from pipeline.files.labels import TRUTH, read_cases
from pipeline.presets import Preset
from pipeline.tuning.evaluation import Evaluation, summarize
from pipeline.tuning.processes import mapper, usable_cores
from pipeline.tuning.trials import Trial, try_out


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    add_jobs_option(parser, usable_cores())
    add_reading_options(parser)


def labelled_trials(folder: Path, preset: Preset) -> list[Trial]:
    cases = [case for case in read_cases(folder) if "video" not in case.get("tags", [])]
    if not cases:
        raise InputError(f"{folder / TRUTH} labels no picture.")
    return [Trial(folder / case["file"], preset.game, preset.settings, case) for case in cases]


def run(options: argparse.Namespace) -> int:
    trials, judgements = labelled_trials(options.folder, chosen_preset(options)), []
    with mapper(min(options.jobs, len(trials))) as each, progress(len(trials), "picture") as bar:
        for tried in each(try_out, trials):
            judgements.append(tried.judgement)
            if tried.status == "error":
                complain(f"{tried.judgement.file}: {tried.message}")
            bar.update()
    evaluation = summarize(judgements)
    emit(as_json(evaluation) if options.json else _describe(evaluation))
    return ERROR if any(j.status == "error" for j in judgements) else NEEDS_A_LOOK if evaluation.misses else FINE


def _describe(figures: Evaluation) -> str:
    lines = [
        f"{figures.right} of {figures.files} right, {figures.silent} wrong without saying so, "
        f"{figures.flagged} right but flagged. {figures.cells_percent}% of cells right.",
        *(f"  {miss['file']}: {miss['status']}, {miss['wrong_cells']} cells wrong" for miss in figures.misses),
    ]
    if figures.confusions:
        lines.append(
            "Most confused: " + ", ".join("{labelled} as {read} ({count})".format(**c) for c in figures.confusions)
        )
    return "\n".join(lines)
