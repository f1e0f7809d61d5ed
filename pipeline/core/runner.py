"""The one runner behind the window, the command line and the library."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np

from pipeline.core.arrays import Rgb
from pipeline.core.contests import Contest
from pipeline.core.corrections import Correction
from pipeline.core.game import Game
from pipeline.core.lazy_views import Deferred, LazyViews
from pipeline.core.parameters import File, Settings, Value, declared
from pipeline.core.reading import Reading, Status
from pipeline.core.stage import Outcome, Stage
from pipeline.core.stamps import Stamp, stamp_of


@dataclass(frozen=True, eq=False)
class Step:
    """One stage as it ran."""

    stage: Stage
    inputs: tuple[Any, ...]
    params: Any
    outcome: Outcome[Any]
    ms: float
    files: tuple[Stamp, ...] = ()  # those that its parameters name, as they were then

    @property
    def contests(self) -> tuple[Contest, ...]:
        """A stage that has no output has decided nothing."""
        return () if self.outcome.output is None else self.stage.contests

    def own_views(self) -> LazyViews:
        views = () if self.outcome.crashed else self.stage.views(self.outcome.output, *self.inputs)
        return views if isinstance(views, LazyViews) else LazyViews(views)

    def views(self) -> LazyViews:
        """Its own, and then the tables of its contests."""
        tables = [Deferred(contest.title, partial(contest.table, self)) for contest in self.contests]
        return self.own_views().followed_by(tables)


@dataclass(frozen=True, eq=False)
class Trace:
    """The steps of one run, up to and including the first that failed."""

    game: Game
    image: Rgb
    settings: Settings
    corrections: tuple[Correction, ...]
    steps: tuple[Step, ...]

    @property
    def failure(self) -> str:
        """Why the run ended early; empty if it did not."""
        return self.steps[-1].outcome.failure

    @property
    def has_bad_setting(self) -> bool:
        """Whether it failed by a setting's fault, such as a file that can't be used, and not by the picture's."""
        return self.steps[-1].outcome.bad_setting

    @property
    def reading(self) -> Reading | None:
        """What the last stage made of the picture, unless a stage failed."""
        output = self.steps[-1].outcome.output
        return output if isinstance(output, Reading) and not self.failure else None

    @property
    def status(self) -> Status:
        if self.steps[-1].outcome.crashed:
            return "error"
        return self.reading.status if self.reading else "not_found"

    @property
    def message(self) -> str:
        return self.reading.message if self.reading else self.failure

    @property
    def ms(self) -> float:
        return sum(step.ms for step in self.steps)

    def step(self, name: str) -> Step | None:
        return next((step for step in self.steps if step.stage.name == name), None)

    def output(self, name: str) -> Any:
        return next(step.outcome.output for step in self.steps if step.stage.name == name)

    def params(self, name: str) -> Any:
        return next(step.params for step in self.steps if step.stage.name == name)

    def redo(self, name: str, params: Any, **other_inputs: Any) -> Any:
        """The output that a stage of this run would give with these parameters, and with some inputs replaced."""
        step = self.step(name)
        assert step
        inputs = dict(zip(step.stage.inputs, step.inputs, strict=True)) | other_inputs
        return _compute(step.stage, tuple(inputs[name] for name in step.stage.inputs), params).outcome.output

    def value(self, key: str) -> Value | None:
        """The value that a setting had in this run, also if it was automatic."""
        stage, _, name = key.partition(".")
        step = self.step(stage)
        chosen = step.outcome.chosen if step else {}
        return self.settings.get(key, chosen.get(name, self.game.parameters[key].default))


def run(
    game: Game,
    image: Rgb,
    settings: Settings | None = None,
    previous: Trace | None = None,
    corrections: Sequence[Correction] = (),
    until: str | None = None,
    ends_with: Callable[[Step], bool] | None = None,
) -> Trace:
    """Run a game's stages, reusing the leading ones of `previous` that would give the same again.

    The run ends early after the stage named by `until`, or after a step of which `ends_with` is true.
    """
    settings = dict(settings or {})
    corrections = tuple(corrections)
    reusable: tuple[Step, ...] = ()
    if previous and previous.game is game and previous.image is image:
        reusable = previous.steps
    if previous and previous.corrections == corrections:
        corrections = previous.corrections  # Inputs are compared by identity.
    outputs: dict[str, Any] = {"image": _read_only(image), "corrections": corrections}
    steps: list[Step] = []
    for index, stage in enumerate(game.stages):
        inputs = tuple(outputs[name] for name in stage.inputs)
        params = _params(stage, settings)
        if index < len(reusable) and _still_holds(reusable[index], inputs, params):
            step = reusable[index]
        else:
            step = _compute(stage, inputs, params)
            reusable = ()
        steps.append(step)
        outputs[stage.name] = step.outcome.output
        if step.outcome.failure or stage.name == until or (ends_with and ends_with(step)):
            break
    return Trace(game, image, settings, corrections, tuple(steps))


def _params(stage: Stage, settings: Settings) -> Any:
    """An instance of the stage's parameters, if it has any."""
    if stage.params is None:
        return None
    keys = {name: f"{stage.name}.{name}" for name in declared(stage.params)}
    return stage.params(**{name: settings[key] for name, key in keys.items() if key in settings})


def _still_holds(step: Step, inputs: tuple[Any, ...], params: Any) -> bool:
    """Whether a step had these parameters and inputs. The image is known to be the same, in a new read-only view."""
    named_inputs = zip(step.stage.inputs, step.inputs, inputs, strict=True)
    same_inputs = all(name == "image" or old is new for name, old, new in named_inputs)
    return same_inputs and step.params == params and step.files == _files(step.stage, params)


def _files(stage: Stage, params: Any) -> tuple[Stamp, ...]:
    """The files that a stage's parameters name, as they are now."""
    names = [getattr(params, name) for name, kind in declared(stage.params).items() if isinstance(kind, File)]
    return tuple(stamp_of(name) for name in names if name)


def _compute(stage: Stage, inputs: tuple[Any, ...], params: Any) -> Step:
    start = time.perf_counter()
    files = _files(stage, params)
    result = stage.compute(*inputs, params) if params else stage.compute(*inputs)
    outcome = result if isinstance(result, Outcome) else Outcome(result)
    _freeze(outcome.output)
    return Step(stage, inputs, params, outcome, 1000 * (time.perf_counter() - start), files)


def _read_only(image: Rgb) -> Rgb:
    """A view that stages can't write to, which leaves the caller's own array as it was."""
    view = image.view()
    view.flags.writeable = False
    return view


def _freeze(output: Any) -> None:
    """Traces share outputs, so a write to one would corrupt the others."""
    if isinstance(output, np.ndarray):
        output.flags.writeable = False
    elif isinstance(output, tuple) and _may_hold_arrays(output):
        for item in output:
            _freeze(item)
    else:
        for name in _field_names(output.__class__):
            _freeze(getattr(output, name))


@lru_cache
def _field_names(kind: type) -> tuple[str, ...]:
    """Empty unless it is a dataclass."""
    return tuple(field.name for field in fields(kind)) if is_dataclass(kind) else ()


def _may_hold_arrays(items: tuple[Any, ...]) -> bool:
    """Rows of tokens or numbers hold none, and a large board has many. A named tuple may hold anything."""
    is_named = hasattr(items, "_fields")
    return is_named or (len(items) > 0 and not isinstance(items[0], tuple | str | float | int))
