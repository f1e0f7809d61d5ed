"""What a user says about a divider or a clue, and the correction that it becomes."""

from dataclasses import replace

from inspector.state.snapshot import Snapshot
from pipeline.core.corrections import Correction
from pipeline.core.geometry import centre
from pipeline.core.markings import Clue, Divider
from pipeline.core.reading import Reading


def with_divider_switched(snapshot: Snapshot, reading: Reading, game: str, divider: Divider) -> Snapshot:
    """The correction lies in the middle of the side, so it follows that through a turn."""
    middle = centre(tuple(centre(reading.outlines[position]) for position in divider.cells))
    said = Correction(middle, reading.shape, game=game, marking=divider.name, value=int(not divider.closed))
    return _with(snapshot, said, divider.correction)


def with_clue_set(snapshot: Snapshot, reading: Reading, game: str, clue: Clue, value: int | None) -> Snapshot:
    """With None, what was said of it is forgotten."""
    if value is None:
        return _with(snapshot, None, clue.correction)
    middle = centre(reading.outlines[clue.position])
    said = Correction(middle, reading.shape, game=game, marking=clue.name, value=value)
    return _with(snapshot, said, clue.correction)


def _with(snapshot: Snapshot, said: Correction | None, said_before: Correction | None) -> Snapshot:
    kept = tuple(correction for correction in snapshot.corrections if correction != said_before)
    return replace(snapshot, corrections=(*kept, said) if said else kept)
