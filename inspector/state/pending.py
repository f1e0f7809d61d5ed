"""Corrections that were made after the run on screen began."""

from dataclasses import replace

from inspector.state.runs import Shown
from inspector.state.snapshot import Snapshot
from pipeline.core.arrays import Position
from pipeline.core.corrections import place_corrections
from pipeline.core.reading import Cell


def pending_cells(shown: Shown, now: Snapshot) -> dict[Position, Cell]:
    """The cells as the person has just said they are, to be shown until the next run has judged them."""
    reading = shown.reading
    if reading is None:
        return {}
    new = [correction for correction in now.corrections if correction not in shown.snapshot.corrections]
    placed, _ = place_corrections(new, reading.outlines, reading.tokens)
    cells = {}
    for position, correction in placed.items():
        cell = reading.cells[position]
        if correction.token not in (None, cell.token):
            cell = replace(cell, token=correction.token, face=None)
        entry = cell.entry if correction.given is None else not correction.given
        cells[position] = replace(cell, entry=entry, origin="corrected", answer="", problem="")
    return cells
