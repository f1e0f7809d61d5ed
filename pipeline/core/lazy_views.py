"""A stage's views, of which the dear ones are built only when they are looked at."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import overload

from pipeline.core.views import View


@dataclass(frozen=True)
class Deferred:
    """Stands for a view that takes time to build. `build` is given the title."""

    title: str
    build: Callable[[str], View]


class LazyViews(Sequence[View]):
    """A sequence of views like any other. Getting an item builds it, once; its title is known without that."""

    def __init__(self, items: Iterable[View | Deferred] = ()) -> None:
        self._items = tuple(items)
        self._built = {index: item for index, item in enumerate(self._items) if not isinstance(item, Deferred)}

    @property
    def titles(self) -> list[str]:
        return [item.title for item in self._items]

    def followed_by(self, more: Iterable[View | Deferred]) -> "LazyViews":
        own = [self._built.get(index, item) for index, item in enumerate(self._items)]
        return LazyViews([*own, *more])

    def is_built(self, index: int) -> bool:
        return index in self._built

    def built(self) -> list[View]:
        """The views that are built already."""
        return [self[index] for index in range(len(self)) if self.is_built(index)]

    def nearest_index(self, index: int) -> int:
        """How many views a stage has can differ from run to run. For an index beyond them, the last will do."""
        return min(index, len(self) - 1)

    def nearest(self, index: int) -> View | None:
        """The view at the nearest index, if there is any."""
        return self[self.nearest_index(index)] if self else None

    def __len__(self) -> int:
        return len(self._items)

    @overload
    def __getitem__(self, index: int) -> View: ...

    @overload
    def __getitem__(self, index: slice) -> list[View]: ...

    def __getitem__(self, index: int | slice) -> View | list[View]:
        indexes = range(len(self))  # Indexing it resolves slices and negative numbers.
        if isinstance(index, slice):
            return [self._view_at(each) for each in indexes[index]]
        return self._view_at(indexes[index])

    def _view_at(self, index: int) -> View:
        item = self._items[index]
        if isinstance(item, Deferred) and not self.is_built(index):
            self._built.setdefault(index, item.build(item.title))  # If two threads build it, both get the first.
        return self._built[index]
