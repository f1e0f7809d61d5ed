"""The cells that a correction probably holds for too."""

import numpy as np

from pipeline.core.arrays import Position
from pipeline.core.reading import Reading
from pipeline.vision.likeness import TWINS, describe, distances


def look_alikes(reading: Reading, corrected: Position, read_as: str) -> list[Position]:
    """The twins of a corrected cell that are still read as it was. None are empty, unseen or corrected themselves."""
    cell = reading.cells[corrected]
    empty = reading.tokens[0]
    if empty in (read_as, cell.token) or read_as == cell.token:
        return []
    unseen = set(reading.board.unseen)
    others = [
        position
        for position, other in reading.cells.items()
        if other.token == read_as and other.origin != "corrected" and position not in unseen
    ]
    descriptors = describe(np.stack([cell.patch, *(reading.cells[position].patch for position in others)]))
    apart = distances(descriptors[:1], descriptors[1:])[0]
    return [position for position, distance in zip(others, apart, strict=True) if distance < TWINS]
