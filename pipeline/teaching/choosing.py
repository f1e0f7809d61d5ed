"""Which of many labelled cells to keep as examples: few, varied, and none with a label that is plainly wrong."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np

from pipeline.core.arrays import Bools, Floats
from pipeline.core.teaching import Example
from pipeline.files.examples import MOST_EXAMPLES
from pipeline.vision.likeness import TWINS, describe, distances

Item = TypeVar("Item")

_MOST_PER_TOKEN = 40  # More add little, and each is compared with every cell that is read.
_MOST_CONSIDERED = 600  # for each token. It bounds the time that a large folder takes.
_OUTVOTED_BY = 3  # A label is taken for a slip if this many twins have another, and none has the same.
_COPY = 1e-4  # Crops this near are the same pixels, as on a screen.
_COPIES_KEPT = 3  # as many as a token's distance is taken from


@dataclass(frozen=True, eq=False)
class Pool:
    """One game's labelled cells, with their descriptors."""

    examples: tuple[Example, ...]
    descriptors: Floats

    @classmethod
    def of(cls, examples: Sequence[Example]) -> Self:
        by_token = defaultdict(list)
        for example in examples:
            by_token[example.token].append(example)
        considered = [example for same in by_token.values() for example in spread_over(same, _MOST_CONSIDERED)]
        return cls(tuple(considered), describe(np.stack([example.crop for example in considered])))

    @property
    def tokens(self) -> np.ndarray:
        return np.array([example.token for example in self.examples])

    def where(self, kept: Bools) -> "Pool":
        return Pool(tuple(self.examples[index] for index in np.flatnonzero(kept)), self.descriptors[kept])

    def mislabelled(self) -> Bools:
        """The cells whose twins have another token. Kept, they would be favoured for being unusual."""
        tokens = self.tokens
        outvoted = np.zeros(len(tokens), bool)
        for token in np.unique(tokens):
            own = tokens == token
            is_twin = distances(self.descriptors[own], self.descriptors) < TWINS
            agreeing = is_twin[:, own].sum(axis=1) - 1  # without itself
            differing = is_twin[:, ~own].sum(axis=1)
            outvoted[own] = (differing >= _OUTVOTED_BY) & (agreeing == 0)
        return outvoted

    def chosen(self, games: int) -> list[Example]:
        """The examples to keep, in a file that is shared by so many games."""
        tokens = self.tokens
        kinds = np.unique(tokens)
        most = min(_MOST_PER_TOKEN, MOST_EXAMPLES // (games * max(len(kinds), 1)))
        kept = []
        for token in kinds:
            members = np.flatnonzero(tokens == token)
            kept += [self.examples[members[index]] for index in _varied(self.descriptors[members], most)]
        return kept


def spread_over(items: Sequence[Item], most: int) -> list[Item]:
    """No more than so many, evenly spaced."""
    count = min(len(items), most)
    return [items[index * len(items) // count] for index in range(count)]


def _varied(descriptors: Floats, most: int) -> list[int]:
    """Each next one is that which brings all the cells nearest to an example. So the most typical comes first."""
    apart = distances(descriptors, descriptors)
    to_nearest = np.full(len(apart), apart.max())
    chosen: list[int] = []
    while len(chosen) < min(most, len(apart)):
        if len(chosen) >= _COPIES_KEPT and to_nearest.max() < _COPY:
            break
        left_apart = np.minimum(apart, to_nearest).sum(axis=1)
        left_apart[chosen] = np.inf
        chosen.append(int(left_apart.argmin()))
        to_nearest = np.minimum(to_nearest, apart[chosen[-1]])
    return chosen
