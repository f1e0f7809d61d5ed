"""A new game that differs from another in one stage."""

from dataclasses import replace

from pipeline.core.game import Game
from pipeline.core.stage import Stage
from pipeline.core.teaching import EXAMPLES_SETTING

_PICTURE = "image"  # the input that comes before every stage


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
