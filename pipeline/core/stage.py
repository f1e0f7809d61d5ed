"""A stage is a pure function, with a second one for its views."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from pipeline.core.arrays import Point, Quad
from pipeline.core.contests import Contest
from pipeline.core.parameters import Parameter, Settings, declared
from pipeline.core.views import View

T = TypeVar("T")


@dataclass(frozen=True)
class Guess:
    """A stage's suggestion that the picture be read again with other settings.

    For example, the symbols seem to lie on their side, so the stage suggests `{"warp.turn": 90}`. The search decides
    whether to try it. It never does if the user has set one of these settings.
    """

    settings: Settings
    cost: float  # How long a shot it is. The search tries the cheapest guess first.
    # A point of the picture, on the board that the guess is meant to mend. If that board is already read well, the
    # guess is skipped. With None, it is tried however well the boards are read.
    at: Point | None = None
    reason: str = field(default="", kw_only=True)  # a sentence on what the stage saw, if the guess is not routine


@dataclass(frozen=True)
class Outcome(Generic[T]):
    """A stage's output, with what it chose for its automatic parameters, by name."""

    output: T
    chosen: Settings = field(default_factory=dict)
    guesses: Sequence[Guess] = ()
    failure: str = ""  # what was missing and which control to try; `output` is then the evidence
    sightings: Sequence[Quad] = ()  # whole boards that it saw in the source, whether or not they can be read
    place: Quad | None = field(default=None, kw_only=True)  # of the board that the later stages will read
    bad_setting: bool = field(default=False, kw_only=True)  # The failure is a setting's fault, not the picture's.
    crashed: bool = field(default=False, kw_only=True)  # The failure is an error in a user's game.


@dataclass(frozen=True)
class Stage:
    """One step of a game.

    `compute` takes the outputs named in `inputs` ("image", "corrections" or an earlier stage), then its
    parameters if it has any, and returns its output, bare or as an Outcome. `views` takes that output
    and then the same inputs.
    """

    name: str
    inputs: tuple[str, ...]
    compute: Callable[..., Any]
    views: Callable[..., Sequence[View]]
    params: type | None = None
    contests: tuple[Contest, ...] = field(default=(), kw_only=True)  # Their tables follow its views.

    @property
    def help(self) -> str:
        """The first line of its function's docstring."""
        return (self.compute.__doc__ or "").strip().partition("\n")[0]

    @property
    def parameters(self) -> dict[str, Parameter]:
        """By "stage.name"."""
        return {f"{self.name}.{name}": parameter for name, parameter in declared(self.params).items()}
