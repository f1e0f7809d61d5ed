"""Where the labels of a sheet's shapes go, so that none hides another."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from pipeline.core.arrays import Point, Points

_SPOTS = 8  # along a path, at most, that are tried for its label


class Box(NamedTuple):
    """An upright rectangle."""

    left: float
    top: float
    width: float
    height: float

    def overlaps(self, other: "Box") -> bool:
        across = self.left < other.left + other.width and other.left < self.left + self.width
        down = self.top < other.top + other.height and other.top < self.top + self.height
        return across and down

    def moved_into(self, page: "Box") -> "Box":
        left = max(min(self.left, page.left + page.width - self.width), page.left)
        top = max(min(self.top, page.top + page.height - self.height), page.top)
        return self._replace(left=left, top=top)


class LabelPlacer:
    """Gives out room on a page, to the first that asks."""

    def __init__(self, page: Box) -> None:
        self._page = page
        self._taken: list[Box] = []

    def place(self, choices: Iterable[Box]) -> Box | None:
        """The first of these that is free. A label that finds no room is left out."""
        for choice in choices:
            box = choice.moved_into(self._page)
            if not any(box.overlaps(taken) for taken in self._taken):
                self._taken.append(box)
                return box
        return None


def boxes_along(path: Points, size: Point) -> Iterator[Box]:
    """Places for a label that touch its path: above and below its first point, and then further along."""
    width, height = size
    for x, y in path[:: max(len(path) // _SPOTS, 1)].tolist():
        yield Box(x, y - height, width, height)
        yield Box(x, y, width, height)
