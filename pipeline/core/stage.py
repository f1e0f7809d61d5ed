"""A stage is a pure function, with a second one for its views."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, partial
from typing import Any, Generic, TypeVar
from weakref import WeakKeyDictionary

from pipeline.core.arrays import Point, Quad
from pipeline.core.concerns import Advice
from pipeline.core.parameters import Parameter, Settings, Stamp, declared
from pipeline.core.views import Deferred, LazyViews, TableView, View

T = TypeVar("T")


@dataclass(frozen=True)
class Guess:
    """Other values for automatic parameters, which only a stage can name: the next outline, or the turn that it saw.

    The game's table of retries says when each `kind` is worth a try.
    """

    kind: str
    settings: Settings
    at: Point | None = None  # in the source, if it is about another place than the board that was read
    reason: str = ""  # a sentence on what the stage saw, if the guess is not routine


@dataclass(frozen=True)
class Outcome(Generic[T]):
    """A stage's output, with what it chose for its automatic parameters, by name."""

    output: T
    chosen: Settings = field(default_factory=dict)
    guesses: Sequence[Guess] = ()
    failure: str = ""  # what was missing; `output` is then the evidence
    _: KW_ONLY
    advice: Sequence[Advice] = ()  # about the failure
    signs: Collection[str] = ()  # what it noticed, in the words of the game's table of retries
    sightings: Sequence[Quad] = ()  # whole boards that it saw in the source, whether or not they can be read
    place: Quad | None = None  # of the board that the later stages will read
    parts: Sequence[Settings] = ()  # If the picture is one sheet with set boards: what reads each of them, in order.
    bad_setting: bool = False  # The failure is a setting's fault, not the picture's.
    crashed: bool = False  # The failure is an error in a user's game.


def remembered(function: Callable[..., T]) -> Callable[..., T]:
    """Keeps a pure function's last result for as long as its first argument lives, which is an earlier stage's output.

    So a stage that finds candidates and picks one does not find them all again to pick the next.
    """
    results: WeakKeyDictionary[Any, tuple[tuple[Any, ...], T]] = WeakKeyDictionary()

    def recall(first: Any, *others: Any) -> T:
        known = results.get(first)
        if known is None or known[0] != others:
            known = results[first] = others, function(first, *others)
        return known[1]

    return recall


@dataclass(frozen=True)
class Contest:
    """A choice that a stage makes among rivals. Its table is one of that stage's views, made when it is looked at."""

    title: str
    settings: tuple[str, ...]  # that pin the choice, if any can
    table: Callable[["Step", str], TableView]  # It is given the stage as it ran, and the title.


@dataclass(frozen=True)
class Stage:
    """One step of a game.

    `compute` takes the outputs named in `inputs` ("image", "corrections", "examples" or an earlier stage), then its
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

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """By "stage.name"."""
        return {f"{self.name}.{name}": parameter for name, parameter in declared(self.params).items()}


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
