"""What a search found in a picture."""

from dataclasses import dataclass

from pipeline.core.arrays import Point, Quad
from pipeline.core.geometry import centre
from pipeline.core.runner import Trace


@dataclass(frozen=True, eq=False)
class Findings:
    """The boards that were read, and those that were only seen."""

    traces: tuple[Trace, ...]  # the best for each board, the main one first; with no board, the one that came furthest
    unread: tuple[Quad, ...] = ()

    @property
    def main(self) -> Trace:
        return self.traces[0]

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
