"""A game is a line of stages, and a table of what to try when they fall short."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any

from pipeline.core.arrays import Position, Rgb
from pipeline.core.concerns import Defect
from pipeline.core.parameters import Bend, Parameter, Settings
from pipeline.core.reading import Cause, Reading
from pipeline.core.stage import Stage
from pipeline.core.teaching import EXAMPLES_SETTING, Teaching

_PICTURE = "image"  # the input that comes before every stage


@dataclass(frozen=True)
class Retry:
    """A row of a game's table. The search tries the rows from the top, and never changes what a person has set.

    A run's symptoms are the signs that its stages noticed, the troubles that `trust.assess` finds in its reading, and
    with any trouble the picture's defects. A run that gives no board has the trouble "no_board"; or "refused" if its
    grid is surely not the game's; or "neighbour" if it lies beside a puzzle that was read.
    """

    title: str
    settings: Settings | str  # or the kind of guess, if a stage names the values
    when: Collection[str]  # It is tried for any of these symptoms,
    unless: Collection[str] = ()  # but not for a picture with one of these defects, which cause them.
    tries: int = 2  # at one place. Each run offers it again.


@dataclass(frozen=True)
class Game:
    """The last stage's output is a Reading, which carries the board's tokens and what the rules say of it."""

    name: str
    stages: tuple[Stage, ...]
    overrides: tuple[str, ...] = ()  # the settings that mend one picture, which the window keeps at hand
    several: bool = False  # whether a picture may hold more than one board
    turn: str = ""  # the setting that turns the board clockwise, in degrees, if there is one
    _: KW_ONLY
    retries: tuple[Retry, ...] = field(default=(), compare=False)
    fixes: tuple[Retry, ...] = field(default=(), compare=False)  # longer shots, tried only when a person asks
    diagnose: Callable[[Mapping[str, Any]], Sequence[Defect]] | None = None  # from a run's outputs, by stage
    teaching: Teaching | None = field(default=None, compare=False)  # if it can learn from labels
    built_on: str = ""  # the built-in game that it varies, whose examples it shares
    explain_repair: Callable[[Reading, Position], Cause] | None = None
    glance: Callable[[Rgb], bool] | None = None  # Is a picture likely its own? Very quick.

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return {key: parameter for stage in self.stages for key, parameter in stage.parameters.items()}

    def bend_of(self, corners: str) -> str:
        """The setting that holds the bend between those of this one; empty if its stage has none."""
        beside = next((stage.parameters for stage in self.stages if corners in stage.parameters), {})
        return next((key for key, parameter in beside.items() if isinstance(parameter, Bend)), "")


def with_stage(base: Game, name: str, stage: Stage, after: str | None) -> Game:
    """Without `after`, the stage takes the place of the one that has its name."""
    stages = _replaced(base, stage) if after is None else _put_in(base, stage, after)
    settings = {key for each in stages for key in each.parameters}
    return replace(
        base,
        name=name,
        stages=stages,
        built_on=base.built_on or base.name,
        # What rested on a replaced stage's settings goes with it.
        overrides=tuple(key for key in base.overrides if key in settings),
        turn=base.turn if base.turn in settings else "",
        teaching=base.teaching if EXAMPLES_SETTING in settings else None,
    )


def _replaced(base: Game, stage: Stage) -> tuple[Stage, ...]:
    names = [each.name for each in base.stages]
    if stage.name not in names:
        raise ValueError(
            f"There is no stage {stage.name!r} to replace. Give `after`, or use one of {', '.join(names)}."
        )
    return tuple(stage if each.name == stage.name else each for each in base.stages)


def _put_in(base: Game, stage: Stage, after: str) -> tuple[Stage, ...]:
    """The later stages get the new one's output in place of that of `after`."""
    places = [_PICTURE, *(each.name for each in base.stages)]
    if after not in places:
        raise ValueError(f"There is no stage {after!r} to come after. Try {', '.join(places)}.")
    index = places.index(after)
    later = [
        replace(each, inputs=tuple(stage.name if name == after else name for name in each.inputs))
        for each in base.stages[index:]
    ]
    return (*base.stages[:index], stage, *later)
