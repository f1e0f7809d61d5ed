"""One picture read with one set of settings, and how well that went. Trials can be sent to another process."""

from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

import numpy as np

from pipeline.core.arrays import Rgb
from pipeline.core.corrections import Correction
from pipeline.core.parameters import Parameter, Range, Settings, Slider, Value
from pipeline.core.runner import Trace, run
from pipeline.files.errors import InputError
from pipeline.files.labels import Case
from pipeline.files.pictures import Picture, load_picture
from pipeline.reader import Result, result_of
from pipeline.registry import examine, games_named
from pipeline.render.sheets import flatten, rasterize
from pipeline.tuning.evaluation import Judgement, judge


@dataclass(frozen=True)
class Trial:
    path: Path  # a picture, or its pixels as a .npy file
    game: str
    settings: Settings = field(default_factory=dict)
    case: Case | None = None  # Without a label, the rules and the scores are the judge.
    corrections: tuple[Correction, ...] = ()
    preview: tuple[str, int, int] | None = None  # a stage, one of its views and a size
    held: Settings | None = None  # guesses to hold still for the preview, so that a series shows one change


@dataclass(frozen=True, eq=False)
class Tried:
    status: str
    message: str
    right: bool
    score: float  # 1 and a little if right; otherwise how near it came, so that a search has a slope to climb
    judgement: Judgement | None = None
    preview: Rgb | None = None
    game: str = ""


def try_out(trial: Trial) -> Tried:
    try:
        picture, latest = _open(trial.path, trial.path.stat().st_mtime_ns if trial.path.exists() else 0)
    except InputError as error:
        result = Result(str(trial.path), None, "error", str(error), 0)
        return Tried("error", result.message, False, 0, judge(trial.case, result) if trial.case else None)
    games = games_named(trial.game)
    traces = examine(picture.pixels, games, trial.settings, latest.get("trace"), trial.corrections)
    latest["trace"] = trace = traces[0]
    result, reading = result_of(traces, picture), trace.reading
    judgement = judge(trial.case, result) if trial.case else None
    sure = bool(reading and reading.ranking.patience < np.inf and not reading.board.doubtful)
    confidence = float(np.mean(reading.board.confidence)) if reading else 0
    if judgement:
        right = judgement.right
        near = (1 - judgement.wrong_cells / max(judgement.cells, 1)) ** 4 - (not right and result.status == "ok")
    else:
        right, near = sure, 0.5 * confidence**4 + 0.5 * bool(reading and reading.ranking.patience < np.inf)
    score = 1 + 0.1 * sure if right else 0.6 * near + 0.1 * len(trace.steps) / len(trace.game.stages)
    if trial.preview and trial.held is not None:
        trace = run(
            trace.game, picture.pixels, {**trial.held, **trial.settings}, trace, trace.corrections, trial.preview[0]
        )
    return Tried(
        result.status,
        result.message,
        right,
        score,
        judgement,
        _preview(trace, *trial.preview) if trial.preview else None,
        trace.game.name,
    )


@lru_cache(maxsize=1)
def _open(path: Path, _changed: int) -> tuple[Picture, dict[str, Trace]]:
    """A picture, and a place for its latest trace: trials of one picture tend to come together."""
    return Picture(np.load(path)) if path.suffix == ".npy" else load_picture(path), {}


def _preview(trace: Trace, stage: str, index: int, side: int) -> Rgb | None:
    step = trace.step(stage)
    views = step.views() if step else ()
    return rasterize(flatten(views[min(index, len(views) - 1)]), side) if views else None


def series(parameter: Parameter, count: int) -> list[Value]:
    """Values across a parameter's range. A range grows and shrinks about its default."""
    if isinstance(parameter, Slider):
        return list(
            dict.fromkeys(
                parameter.nearest(value) for value in np.linspace(parameter.low, parameter.high, count).tolist()
            )
        )
    if isinstance(parameter, Range):
        (low, high), spans = parameter.default, []
        for growth in np.linspace(-0.4, 0.5, count).tolist():
            more = round(growth * (high - low))
            spans.append((max(low - more, parameter.low), min(high + more, parameter.high)))
        return list(dict.fromkeys(spans))
    return list(getattr(parameter, "options", ()))[:count]
