"""What a user says about a cell, and the correction that it becomes."""

from dataclasses import dataclass, replace
from typing import Any

from inspector.state.snapshot import Snapshot
from pipeline.core.arrays import Position
from pipeline.core.corrections import Correction
from pipeline.core.geometry import cell_at, centre
from pipeline.core.reading import Reading


@dataclass(frozen=True)
class CellChange:
    """A cell's token, or whether it is a given. With neither, what was said of the cell before is forgotten."""

    position: Position
    token: str | None = None
    given: bool | None = None

    @property
    def said(self) -> dict[str, Any]:
        """The fields of a correction that it sets."""
        fields = {"token": self.token, "given": self.given}
        return {name: value for name, value in fields.items() if value is not None}

    def applied_to(self, snapshot: Snapshot, reading: Reading, game: str) -> Snapshot:
        """The snapshot with one correction for this cell, which adds to what was said of it before."""
        here = [correction for correction in snapshot.corrections if self._concerns(correction, reading)]
        corrections = [correction for correction in snapshot.corrections if correction not in here]
        if self.said:
            blank = Correction(centre(reading.outlines[self.position]), reading.shape, game=game)
            so_far = here[-1] if here else blank
            corrections.append(replace(so_far, **self.said))
        return replace(snapshot, corrections=tuple(corrections))

    def _concerns(self, correction: Correction, reading: Reading) -> bool:
        if correction.marking:
            return False
        return correction not in reading.set_aside and cell_at(reading.outlines, correction.place) == self.position
