"""Knuth's Algorithm X on dancing links, for exact covers.

An exact cover is a set of options that meets each constraint exactly once. The search takes the constraint with the
fewest options, and tries each of those in turn. Trying an option covers its constraints, which hides every other option
that meets one of them. A hidden node keeps its own links, so backing up can put it back at no cost.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations

Option = Sequence[int]  # the constraints that it meets
Observer = Callable[[int, int, list[int], int], None]  # depth, the constraint chosen, its options, the one tried

_COVERED = 128  # Added to a covered constraint's count, which hides it from the search for the smallest.
_USUAL_COUNTS = (0, 1, 2)  # The smallest count is nearly always one of these.


class OutOfBudgetError(Exception):
    """The search is too large, or was cancelled."""


class DancingLinks:
    """An exact cover problem, and its search. It can be searched once.

    Nodes are indexes into parallel lists: first a header for each constraint, then each option's nodes, one for
    each constraint that it meets. A constraint's header and nodes are a ring, linked up and down. The links within an
    option never change, so they are a table, of each node's siblings.
    """

    def __init__(self, constraints: int, options: Sequence[Option]) -> None:
        self.steps = 0
        self._headers = constraints
        self._header_of = list(range(constraints))
        self._first_nodes: list[int] = []  # of each option
        self._siblings: list[tuple[int, ...]] = [()] * constraints
        for option in options:
            self._add_nodes(option)
        nodes = len(self._header_of)
        self._up = list(range(nodes))
        self._down = list(range(nodes))
        counts = self._link_rings()
        self._too_wide = max(counts, default=0) >= _COVERED  # A byte could not hold both the count and the mark.
        self._count = bytearray(() if self._too_wide else counts)  # of each constraint's options

    def _add_nodes(self, option: Option) -> None:
        first = len(self._header_of)
        self._first_nodes.append(first)
        self._header_of += option
        last_to_first = range(first + len(option) - 1, first - 1, -1)
        self._siblings += combinations(last_to_first, len(option) - 1)  # without the first node, the second, and so on

    def _link_rings(self) -> list[int]:
        """Put each option's nodes at the bottom of their constraints' rings. Returns the rings' lengths."""
        up = self._up
        down = self._down
        count = [0] * self._headers
        for node in range(self._headers, len(up)):
            header = self._header_of[node]
            last = up[header]
            up[node] = last
            down[node] = header
            down[last] = node
            up[header] = node
            count[header] += 1
        return count

    def covers(self, budget: int, observer: Observer | None = None) -> Iterator[list[int]]:
        """Every exact cover, as indexes of options. A step is one option tried."""
        if self._too_wide:
            raise OutOfBudgetError
        header_of = self._header_of
        path: list[int] = []  # a node of each option that is being tried
        while True:
            header = self._scarcest()
            if header is None:
                yield [self._option_of(node) for node in path]
                node = self._back_up(path)
            elif self._count[header] == 0:  # a dead end
                node = self._back_up(path)
            else:
                self._cover(header)
                node = self._down[header]
            if node is None:
                return

            self.steps += 1
            if self.steps > budget:
                raise OutOfBudgetError
            if observer:
                observer(len(path), header_of[node], self._options_in(header_of[node]), self._option_of(node))

            path.append(node)
            for sibling in self._siblings[node]:
                self._cover(header_of[sibling])

    def _scarcest(self) -> int | None:
        """The open constraint with the fewest options, or None if all are covered."""
        count = self._count
        for fewest in _USUAL_COUNTS:  # Searching the bytes is far quicker than taking their minimum.
            header = count.find(fewest)
            if header >= 0:
                return header
        fewest = min(count, default=_COVERED)
        return count.find(fewest) if fewest < _COVERED else None

    def _back_up(self, path: list[int]) -> int | None:
        """Undo options until one has another below it in its ring, and return that. None ends the search."""
        while path:
            node = path.pop()
            for sibling in reversed(self._siblings[node]):
                self._uncover(self._header_of[sibling])
            header = self._header_of[node]
            if self._down[node] != header:
                return self._down[node]
            self._uncover(header)
        return None

    # Nearly all the time goes in the next two methods, which is why they hold the lists in local names.

    def _cover(self, header: int) -> None:
        """Take each option of this constraint out of its other rings."""
        up = self._up
        down = self._down
        count = self._count
        header_of = self._header_of
        siblings = self._siblings

        count[header] += _COVERED
        node = down[header]
        while node != header:
            for sibling in siblings[node]:
                above = up[sibling]
                below = down[sibling]
                down[above] = below
                up[below] = above
                count[header_of[sibling]] -= 1
            node = down[node]

    def _uncover(self, header: int) -> None:
        """Undo `_cover`, from the last option to the first."""
        up = self._up
        down = self._down
        count = self._count
        header_of = self._header_of
        siblings = self._siblings

        node = up[header]
        while node != header:
            for sibling in siblings[node]:
                down[up[sibling]] = sibling
                up[down[sibling]] = sibling
                count[header_of[sibling]] += 1
            node = up[node]
        count[header] -= _COVERED

    def _option_of(self, node: int) -> int:
        return bisect_right(self._first_nodes, node) - 1

    def _options_in(self, header: int) -> list[int]:
        options = []
        node = self._down[header]
        while node != header:
            options.append(self._option_of(node))
            node = self._down[node]
        return options
