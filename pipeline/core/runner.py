"""The one runner behind the window, the command line and the library."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from pipeline.core.arrays import Rgb
from pipeline.core.concerns import Advice, Defect
from pipeline.core.corrections import Correction
from pipeline.core.game import Game
from pipeline.core.parameters import File, Settings, Stamp, Value, declared, stamp_of
from pipeline.core.reading import Reading, Status
from pipeline.core.sentences import count_of
from pipeline.core.stage import Outcome, Stage, Step
from pipeline.core.teaching import EXAMPLES_SETTING
from pipeline.core.trust import assess

_LARGEST_COMPARED = 2_000_000  # elements of an array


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
        """Why it gave no board; empty if it gave one."""
        return self.refused.message if self.refused else self.steps[-1].outcome.failure

    @property
    def has_bad_setting(self) -> bool:
        """Whether it failed by a setting's fault, such as a file that can't be used, and not by the picture's."""
        return self.steps[-1].outcome.bad_setting

    @property
    def reading(self) -> Reading | None:
        """What the last stage made of the picture, unless a stage failed or the game refused the grid."""
        outcome = self.steps[-1].outcome
        is_read = isinstance(outcome.output, Reading) and not outcome.failure and not self.refused
        return outcome.output if is_read else None

    @property
    def refused(self) -> Reading | None:
        """The grid that was read to the end, and is not taken for this game."""
        output = self.steps[-1].outcome.output
        return output if isinstance(output, Reading) and output.status == "not_found" else None

    @property
    def outputs(self) -> dict[str, Any]:
        """By stage. That of one which failed is its evidence."""
        return {step.stage.name: step.outcome.output for step in self.steps}

    @property
    def signs(self) -> set[str]:
        return {sign for step in self.steps for sign in step.outcome.signs}

    @cached_property
    def defects(self) -> tuple[Defect, ...]:
        """What is wrong with the picture, the worst first. Measuring that takes time."""
        return tuple(self.game.diagnose(self.outputs)) if self.game.diagnose else ()

    @property
    def diagnosis(self) -> tuple[Defect, ...]:
        """Its defects, if it is in trouble. A player's mistake is not the picture's fault."""
        if self.reading:
            return () if assess(self.reading).settled else self.defects
        return () if self.status == "error" else self.defects

    @property
    def advice(self) -> tuple[Advice, ...]:
        """What a person can do about its trouble. A stage that fails and has no advice is itself worth a look."""
        if reading := self.reading or self.refused:
            return reading.advice
        last = self.steps[-1]
        return tuple(last.outcome.advice) or (Advice(f"Show {last.stage.name.capitalize()}", show=last.stage.name),)

    @property
    def status(self) -> Status:
        if self.steps[-1].outcome.crashed or self.has_bad_setting:
            return "error"
        return self.reading.status if self.reading else "not_found"

    @property
    def message(self) -> str:
        return self.reading.message if self.reading else self.failure

    @property
    def verdict(self) -> str:
        return self.with_defect(self.message)

    def with_defect(self, message: str) -> str:
        """Its message, with the picture's worst defect. That comes first where it has cost the answer."""
        if not self.diagnosis:
            return message
        worst = self.diagnosis[0]
        for concern in self.reading.board.concerns if self.reading else ():
            if concern.kind == "covered":
                unclear = f"Too unclear to read, or covered: {count_of(len(concern.cells), 'cell')} to type in."
                message = message.replace(concern.message, unclear)
        has_answer = self.reading is not None and assess(self.reading).allows_answer
        return f"{message} {worst.message}" if has_answer else f"{worst.message} {message}"

    @property
    def ms(self) -> float:
        return sum(step.ms for step in self.steps)

    def step(self, name: str) -> Step | None:
        return next((step for step in self.steps if step.stage.name == name), None)

    def output(self, name: str) -> Any:
        return next(step.outcome.output for step in self.steps if step.stage.name == name)

    def params(self, name: str) -> Any:
        return next(step.params for step in self.steps if step.stage.name == name)

    def resumed(self, replaced: Mapping[str, Any], until: str, settings: Settings | None = None) -> Outcome[Any]:
        """The outcome of a stage, or of one that fails before it, had some earlier outputs been these.

        It goes on from the last stage whose output is replaced.
        """
        outputs: dict[str, Any] = {
            "image": self.image,
            "corrections": self.corrections,
            "examples": _examples(self.settings),
        }
        outputs |= {**self.outputs, **replaced}
        last = max(index for index, stage in enumerate(self.game.stages) if stage.name in replaced)
        for stage in self.game.stages[last + 1 :]:
            params = _params(stage, {**self.settings, **(settings or {})})
            outcome = _compute(stage, tuple(outputs[name] for name in stage.inputs), params).outcome
            outputs[stage.name] = outcome.output
            if outcome.failure or stage.name == until:
                break
        return outcome

    def pins_for(self, key: str) -> Settings:
        """What must be set beside a setting, so that no retry takes its effect away. What suits it already, stays."""
        needs = self.game.parameters[key].needs if key in self.game.parameters else {}
        as_now = {other: self.value(other) for other in needs}
        if why_idle(self, key) or None in as_now.values():
            return needs
        return {other: value for other, value in as_now.items() if value is not None}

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
    """Run a game's stages, reusing those of `previous` that would give the same again.

    A stage that runs again to the same output keeps the old one, so that a change without effect goes no further.
    The run ends early after the stage named by `until`, or after a step of which `ends_with` is true.
    """
    settings = dict(settings or {})
    corrections = tuple(corrections)
    reusable: tuple[Step, ...] = ()
    if previous and previous.game is game and previous.image is image:
        reusable = previous.steps
    if previous and previous.corrections == corrections:
        corrections = previous.corrections  # Inputs are compared by identity.
    outputs: dict[str, Any] = {"image": _read_only(image), "corrections": corrections, "examples": _examples(settings)}
    steps: list[Step] = []
    for index, stage in enumerate(game.stages):
        inputs = tuple(outputs[name] for name in stage.inputs)
        params = _params(stage, settings)
        if index < len(reusable) and _still_holds(reusable[index], inputs, params):
            step = reusable[index]
        else:
            step = _compute(stage, inputs, params)
            if index < len(reusable) and _are_equal(step.outcome.output, before := reusable[index].outcome.output):
                step = replace(step, outcome=replace(step.outcome, output=before))
        steps.append(step)
        outputs[stage.name] = step.outcome.output
        if step.outcome.failure or stage.name == until or (ends_with and ends_with(step)):
            break
    return Trace(game, image, settings, corrections, tuple(steps))


def _examples(settings: Settings) -> Stamp | None:
    """The read stage's file, as an input. Earlier stages need it too, since it says where grids lie."""
    name = settings.get(EXAMPLES_SETTING)
    return stamp_of(str(name)) if name else None


def _params(stage: Stage, settings: Settings) -> Any:
    """An instance of the stage's parameters, if it has any."""
    if stage.params is None:
        return None
    keys = {name: f"{stage.name}.{name}" for name in declared(stage.params)}
    return stage.params(**{name: settings[key] for name, key in keys.items() if key in settings})


def _still_holds(step: Step, inputs: tuple[Any, ...], params: Any) -> bool:
    """Whether a step had these parameters and inputs. The image is known to be the same, in a new read-only view."""
    named_inputs = zip(step.stage.inputs, step.inputs, inputs, strict=True)
    same_inputs = all(
        name == "image" or (old == new if name == "examples" else old is new) for name, old, new in named_inputs
    )
    return same_inputs and step.params == params and step.files == _files(step.stage, params)


def _are_equal(new: Any, old: Any) -> bool:
    """Whether two outputs surely hold the same. What is dear to compare, or of an unknown kind, counts as different."""
    if new is old or type(new) is not type(old):
        return new is old
    if isinstance(new, np.ndarray):
        return new.size <= _LARGEST_COMPARED and new.dtype == old.dtype and np.array_equal(new, old)
    if isinstance(new, tuple | list):
        return len(new) == len(old) and all(map(_are_equal, new, old))
    if isinstance(new, dict):
        return _are_equal(list(new.items()), list(old.items()))
    if names := _field_names(new.__class__):
        return not isinstance(new, Reading) and all(
            _are_equal(getattr(new, name), getattr(old, name)) for name in names
        )
    return isinstance(new, str | int | float | frozenset | np.generic) and bool(new == old)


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


def why_idle(trace: Trace, key: str) -> str:
    """Why this setting had no effect, as its parameter declares; empty if it may have had one."""
    parameter = trace.game.parameters.get(key)
    if parameter is None or parameter.idle is None:
        return ""
    step = trace.step(parameter.idle.stage)
    output = step.outcome.output if step else None
    return parameter.idle.reason if output is not None and parameter.idle.when(output) else ""


def idle_settings(trace: Trace) -> frozenset[str]:
    return frozenset(key for key in trace.game.parameters if why_idle(trace, key))
