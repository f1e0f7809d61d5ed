"""What a search remembers of each of its runs. A record holds no image: to be looked at, an attempt is run again."""

from dataclasses import dataclass, replace

from pipeline.core.parameters import Settings
from pipeline.core.reading import Status
from pipeline.core.runner import Trace


@dataclass(frozen=True)
class Attempt:
    """One run of a search, and what became of it."""

    game: str
    number: int  # in its game's search, from 1
    guesses: Settings  # Together with the user's own settings, these repeat the run.
    ms: float  # without the stages that it took over from an earlier attempt
    status: Status
    message: str
    origin: str  # a sentence on why it was tried; empty for the first
    fate: str  # a sentence on why it was kept, or why it lost
    trace_index: int | None = None  # where its trace is among the findings', if it is

    @property
    def kept(self) -> bool:
        """Whether its board is one of those reported."""
        return self.trace_index is not None and self.status in ("ok", "check")


class Log:
    """The attempts of one game's search, so far."""

    def __init__(self) -> None:
        self.attempts: list[Attempt] = []

    def has(self, guesses: Settings) -> bool:
        return any(attempt.guesses == guesses for attempt in self.attempts)

    def add(self, trace: Trace, guesses: Settings, origin: str, parent: Trace | None) -> int:
        """Record a run, and return its number. `parent` is the attempt that it started from."""
        # What the first attempt reuses comes from before this search, so no other attempt has paid for it.
        paid_for = parent.steps if parent and self.attempts else ()
        attempt = Attempt(
            game=trace.game.name,
            number=len(self.attempts) + 1,
            guesses=guesses,
            ms=sum(step.ms for step in trace.steps if step not in paid_for),
            status=trace.status,
            message=trace.message,
            origin=origin,
            fate="" if trace.reading else f"Failed at the {trace.steps[-1].stage.name} stage.",
        )
        self.attempts.append(attempt)
        return attempt.number

    def lose(self, number: int, to: int, reason: str) -> None:
        self.settle(number, f"Lost to attempt {to}: {reason}.")

    def settle(self, number: int, fate: str, trace_index: int | None = None) -> None:
        self.attempts[number - 1] = replace(self.attempts[number - 1], fate=fate, trace_index=trace_index)
