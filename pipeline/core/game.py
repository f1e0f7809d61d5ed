"""A game is a line of stages."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from pipeline.core.arrays import Rgb
from pipeline.core.contests import ExplainRepair
from pipeline.core.following import Following
from pipeline.core.parameters import Parameter
from pipeline.core.stage import Stage
from pipeline.core.teaching import Teaching


@dataclass(frozen=True)
class Game:
    """The last stage's output is a Reading, which carries the board's tokens and what the rules say of it."""

    name: str
    stages: tuple[Stage, ...]
    overrides: tuple[str, ...] = ()  # the settings that mend one picture, which the window keeps at hand
    several: bool = False  # whether a picture may hold more than one board
    turn: str = ""  # the setting that turns the board clockwise, in degrees, if there is one
    teaching: Teaching | None = field(default=None, kw_only=True, compare=False)  # if it can learn from labels
    built_on: str = field(default="", kw_only=True)  # the built-in game that it varies, whose examples it shares
    explain_repair: ExplainRepair | None = field(default=None, kw_only=True)
    following: Following | None = field(default=None, kw_only=True, compare=False)  # if a video's frames can add up
    glance: Callable[[Rgb], bool] | None = field(default=None, kw_only=True)  # Is a picture likely its own? Very quick.

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return {key: parameter for stage in self.stages for key, parameter in stage.parameters.items()}
