"""What a search found in a picture."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pipeline.core.arrays import Point, Quad
from pipeline.core.attempts import Attempt
from pipeline.core.geometry import centre
from pipeline.core.runner import Trace


@dataclass(frozen=True, eq=False)
class Findings:
    """The boards that were read, and those that were only seen, with a record of every run."""

    traces: tuple[Trace, ...]  # the best for each board, the main one first; with no board, the one that came furthest
    unread: tuple[Quad, ...] = ()
    attempts: tuple[Attempt, ...] = ()  # in the order in which they ran
    ending: str = ""  # a sentence on why the search went no further

    @property
    def main(self) -> Trace:
        return self.traces[0]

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
        for number, trace in enumerate(self.traces[1:], start=2):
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
