"""What a board's cells show, before the rules are asked. A picture and a video's frame get this alike."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Self

import numpy as np

from pipeline.core.arrays import Bools, Floats, Image, Position, positions_where
from pipeline.core.board import Rows
from pipeline.core.corrections import Correction
from pipeline.core.teaching import Example
from pipeline.core.views import GalleryView
from pipeline.grid.cells import Cells
from pipeline.grid.mesh import Grid
from pipeline.grid.visibility import Sides, Visibility
from pipeline.vision.symbols import EMPTY, SYMBOLS
from pipeline.vision.symbols import classify as classify_crops

_LOOK_ALIKES = {"O": "0", "0": "O", "I": "1", "1": "I"}  # Where a board has only one of two, both are read as that.
_STRAY_SHARE = 0.02  # What is read as a symbol that the board lacks could, this faintly, be any that it has.
_AS_GOOD_AS_WHOLE = 0.01  # Percentages are rounded down, so that 100% means sure, unless they are this near the next.


@dataclass(frozen=True, eq=False)
class CellScores:
    """The first axes of each array are the board's rows and columns."""

    grid: Grid
    tokens: tuple[str, ...]  # The first stands for an empty cell.
    chances: Floats  # of each token
    patches: Image  # what was judged
    _: KW_ONLY
    covered: Bools  # Something hides a part of the cell, or all of it.
    outside: Bools  # The picture's edge does. No cell is in both.
    unseen: Bools  # Too much of it is hidden for its chances to mean anything.
    entry: Floats  # the chance that a player wrote it
    open_sides: Sides = Sides()  # The board may go on beyond these.
    skipped: Mapping[Position, str] = field(default_factory=dict)  # why a cell in view was never judged
    examples: Mapping[Position, Example] = field(default_factory=dict)  # where one decided
    questions: str = ""  # "across" or "down", if the cells are boxes to mark: the way that one question's run
    corrections: Mapping[Position, Correction] = field(default_factory=dict)  # once `assemble` has made them

    @classmethod
    def of(cls, cells: Cells, tokens: Sequence[str], chances: Floats, **fields: Any) -> Self:
        """Of cells that were judged in colour, and are seen if they are in the picture. `fields` say otherwise."""
        outside = cells.as_grid(~cells.in_picture)
        usual: dict[str, Any] = {
            "covered": outside & False,
            "outside": outside,
            "unseen": outside,
            "entry": 0.0 * outside,
        }
        patches = fields.pop("patches", cells.colour_crops)
        chances = np.reshape(chances, (*outside.shape, len(tokens))).astype(float)
        return cls(cells.grid, tuple(tokens), chances, patches, **(usual | fields))

    @property
    def seen_chances(self) -> Floats:
        """An unseen cell is certainly blank here, so that it gives the rules nothing."""
        return np.where(self.unseen[..., None], np.eye(len(self.tokens))[0], self.chances)

    @property
    def rows(self) -> Rows:
        """The likeliest tokens."""
        return tuple(map(tuple, np.array(self.tokens)[self.seen_chances.argmax(axis=-1)].tolist()))

    @property
    def visibility(self) -> Visibility:
        """Each unseen cell under its cause."""
        return Visibility(self.unseen & ~self.outside, self.unseen & self.outside, self.open_sides)

    def with_corrections(self, placed: Mapping[Position, Correction]) -> Self:
        """A token that a person typed is certain, and seen."""
        chances = self.chances.copy()
        is_typed = np.zeros_like(self.unseen)
        for position, correction in placed.items():
            if correction.token is not None:
                chances[position] = np.eye(len(self.tokens))[self._index_of(correction.token)]
                is_typed[position] = True
        hidden = {name: getattr(self, name) & ~is_typed for name in ("covered", "outside", "unseen")}
        return replace(self, chances=chances, corrections=placed, **hidden)

    def _index_of(self, typed: str) -> int:
        """Letter case counts only where it tells two tokens apart."""
        if typed in self.tokens:
            return self.tokens.index(typed)
        return [token.upper() for token in self.tokens].index(typed.upper())

    def gallery(self, legend: str, **options: Any) -> GalleryView:
        """Each patch with its likeliest token and that one's chance."""
        captions = []
        for position in np.ndindex(self.grid.shape):
            value = self.chances[position].argmax()
            percent = int(100 * self.chances[position][value] + _AS_GOOD_AS_WHOLE)
            verdict = "no ink" if position in self.skipped else f"{self.tokens[value] if value else '–'}  {percent}%"
            captions.append("unseen" if self.unseen[position] else verdict)
        return GalleryView("Predictions", self.patches, tuple(captions), legend, **options)


def classify(cells: Cells, tokens: Sequence[str]) -> CellScores:
    """Score each cell with the bundled classifier, as empty or one of these numbers or capital letters."""
    if unknown := [token for token in tokens if token not in SYMBOLS[1:]]:
        raise ValueError(f"The classifier knows 0 to 25 and A to Z, but not {unknown[0]!r}.")
    of_all = classify_crops(cells.cleaned.patches, cells.inked).symbols
    chances = of_all[:, [SYMBOLS.index(token) for token in (EMPTY, *tokens)]]
    for token, look_alike in _LOOK_ALIKES.items():
        if token in tokens and look_alike not in tokens:
            chances[:, 1 + list(tokens).index(token)] += of_all[:, SYMBOLS.index(look_alike)]
    chances += _STRAY_SHARE * (1 - chances.sum(axis=1, keepdims=True)).clip(0)
    chances /= chances.sum(axis=1, keepdims=True)
    patches = cells.as_grid(cells.cleaned.patches)
    return CellScores.of(cells, (EMPTY, *tokens), chances, patches=patches, skipped=without_ink(cells))


def without_ink(cells: Cells) -> dict[Position, str]:
    """The cells that are not shown to the classifier, each with the reason."""
    reason = "It has too little ink to be read. The slider Least ink, in Cells, sets the limit."
    return dict.fromkeys(positions_where(cells.as_grid(~cells.inked)), reason)
