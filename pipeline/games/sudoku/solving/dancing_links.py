"""Knuth's Algorithm X on dancing links, for exact covers in which every option meets four constraints."""

from collections.abc import Callable, Iterator, Sequence

Observer = Callable[[int, int, list[int], int], None]  # depth, the constraint chosen, its options, the one tried
_COVERED = 128  # Added to a covered constraint's count, which hides it from the search for the smallest.
_STEPS_BETWEEN_CHECKS = 256


class OutOfBudgetError(Exception):
    """The search used its steps, or was cancelled."""


class DancingLinks:
    """Nodes are indexes into parallel lists: first a header for each constraint, then four for each option.

    Each constraint is a doubly linked ring. The links within an option never change, so they are a table.
    """

    def __init__(self, constraints: int, options: Sequence[tuple[int, int, int, int]]) -> None:
        self.steps = 0
        self._first = constraints
        self._constraint = [*range(constraints), *(constraint for option in options for constraint in option)]
        self._up = up = list(range(len(self._constraint)))
        self._down = down = up.copy()
        self._count = count = bytearray(constraints)
        for node in range(constraints, len(up)):
            header = self._constraint[node]
            up[node], down[node] = up[header], header
            down[up[node]] = up[header] = node
            count[header] += 1
        self._siblings: list[tuple[int, ...]] = [()] * constraints
        for a in range(constraints, len(up), 4):
            b, c, d = a + 1, a + 2, a + 3
            self._siblings += (b, c, d), (c, d, a), (d, a, b), (a, b, c)

    def covers(
        self, budget: int, cancelled: Callable[[], bool] | None = None, observer: Observer | None = None
    ) -> Iterator[list[int]]:
        """Every exact cover, as indexes of options. A step is one option tried."""
        constraint, down, siblings = self._constraint, self._down, self._siblings
        path: list[int] = []
        while True:
            header = self._scarcest()
            if header < 0:
                yield [self._option(node) for node in path]
            if header >= 0 and self._count[header]:
                self._cover(header)
                node = down[header]
            elif (node := self._back_up(path)) < 0:
                return
            self.steps += 1
            if self.steps > budget or (cancelled and self.steps % _STEPS_BETWEEN_CHECKS == 0 and cancelled()):
                raise OutOfBudgetError
            if observer:
                observer(len(path), constraint[node], self._options_of(constraint[node]), self._option(node))
            path.append(node)
            for sibling in siblings[node]:
                self._cover(constraint[sibling])

    def _scarcest(self) -> int:
        """The open constraint with the fewest options, or -1 if all are covered."""
        count = self._count
        for fewest in (0, 1, 2):  # Searching the bytes is far quicker than taking their minimum.
            if (header := count.find(fewest)) >= 0:
                return header
        fewest = min(count, default=_COVERED)
        return count.find(fewest) if fewest < _COVERED else -1

    def _back_up(self, path: list[int]) -> int:
        """Undo options until one has a successor, and return that; -1 if none has."""
        while path:
            node = path.pop()
            for sibling in reversed(self._siblings[node]):
                self._uncover(self._constraint[sibling])
            if self._down[node] >= self._first:
                return self._down[node]
            self._uncover(self._constraint[node])
        return -1

    def _cover(self, header: int) -> None:
        up, down, count, constraint, siblings = self._up, self._down, self._count, self._constraint, self._siblings
        count[header] += _COVERED
        row = down[header]
        while row != header:
            for node in siblings[row]:
                above, below = up[node], down[node]
                down[above], up[below] = below, above
                count[constraint[node]] -= 1
            row = down[row]

    def _uncover(self, header: int) -> None:
        up, down, count, constraint, siblings = self._up, self._down, self._count, self._constraint, self._siblings
        row = up[header]
        while row != header:
            for node in siblings[row]:
                down[up[node]] = up[down[node]] = node
                count[constraint[node]] += 1
            row = up[row]
        count[header] -= _COVERED

    def _option(self, node: int) -> int:
        return (node - self._first) // 4

    def _options_of(self, header: int) -> list[int]:
        options, node = [], self._down[header]
        while node != header:
            options.append(self._option(node))
            node = self._down[node]
        return options
