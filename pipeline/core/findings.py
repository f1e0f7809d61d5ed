"""What a search found in a picture, and its record of each run. To be looked at, an attempt is run again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pipeline.core.arrays import Point, Quad
from pipeline.core.geometry import centre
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


@dataclass(frozen=True, eq=False)
class Findings:
    """The boards that were read, and those that were only seen, with a record of every run."""

    traces: tuple[Trace, ...]  # the best for each board, the main one first; with no board, the one that came furthest
    unread: tuple[Quad, ...] = ()
    attempts: tuple[Attempt, ...] = ()  # in the order in which they ran
    ending: str = ""  # a sentence on why the search went no further
    is_sheet: bool = False  # Its boards are the parts of one page, in their set order.

    @property
    def main(self) -> Trace:
        return self.traces[0]

    @property
    def deciding(self) -> Trace:
        """The one whose status is the picture's. A sheet is "ok" only if all its parts are."""
        troubled = (trace for trace in self.traces if self.is_sheet and trace.status != "ok")
        return next(troubled, self.main)

    @property
    def verdict(self) -> str:
        """The picture's message."""
        if not self.is_sheet or len(self.traces) == 1:
            return self.main.verdict
        numbered = enumerate(self.traces, start=1)
        troubles = [f"Board {number}: {trace.message}" for number, trace in numbered if trace.status != "ok"]
        return " ".join(troubles) or f"Read the page's {len(self.traces)} grids."

    @property
    def ms(self) -> float:
        """The time of all the attempts together."""
        return sum(attempt.ms for attempt in self.attempts)

    def attempt_behind(self, trace: Trace) -> Attempt | None:
        """None for a run that was not one of this search."""
        if trace not in self.traces:
            return None
        index = self.traces.index(trace)
        return next((attempt for attempt in self.attempts if attempt.trace_index == index), None)

    def chosen_among(self, every_game: Sequence["Findings"], reason: str) -> "Findings":
        """These findings, with the attempts of every game that was tried. `reason` says why the others lost."""
        attempts: list[Attempt] = []
        for findings in every_game:
            for attempt in findings.attempts:
                if findings is not self:
                    fate = f"Lost to {self.main.game.name.capitalize()}: {reason}." if attempt.kept else attempt.fate
                    attempt = replace(attempt, fate=fate, trace_index=None)
                attempts.append(attempt)
        return replace(self, attempts=tuple(attempts))

    @property
    def warning(self) -> str:
        """Sentences about the other boards, since the status speaks only of the main one. Empty if all is well."""
        sentences = []
        for number, trace in enumerate(() if self.is_sheet else self.traces[1:], start=2):
            if trace.reading and trace.reading.board.concerns:
                concerns = " ".join(concern.message for concern in trace.reading.board.concerns)
                sentences.append(f"Board {number} needs a look. {concerns}")
        for corners in self.unread:
            where = self._part_of_picture(centre(corners))
            sentences.append(
                f"Another grid, in the picture's {where}, was seen but not read. Try a picture of it alone."
            )
        return " ".join(dict.fromkeys(sentences))

    def _part_of_picture(self, point: Point) -> str:
        """Which ninth of it."""
        height, width = self.main.image.shape[:2]
        across = ("left", "", "right")[_third(point[0] / width)]
        down = ("top", "", "bottom")[_third(point[1] / height)]
        return f"{down} {across}".strip() or "middle"


def _third(share: float) -> int:
    return min(max(int(3 * share), 0), 2)
