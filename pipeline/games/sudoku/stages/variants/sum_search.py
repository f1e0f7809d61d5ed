"""Whether a board has sums at all, and which way up they are. A classic must be dismissed at almost no cost."""

import numpy as np

from pipeline.core.arrays import Gray, Points, Rgb
from pipeline.vision.cage_marks import SUM, cut_corners, read_marks
from pipeline.vision.crops import without_stray_lines

_CORNER = slice(2, 9)  # pixels of a cleaned crop, where a sum is and no symbol reaches
_BUSY = 14.0  # levels of a cleaned crop. A corner that varies by more than this holds some mark.
_FEWEST_BUSY = 0.15  # of the cells. Even a killer with large cages has a sum in as many.
_CLEAR_SUM = 0.8  # the model's chance that a corner holds one
_CLEAR_NUMBER = 0.5  # A sum on its side is still something, but no one number.
_SAMPLE = 3  # cells along each block that is shown to the model


def has_busy_corners(patches: Gray) -> bool:
    """Whether many cells have a mark in the top left."""
    corners = without_stray_lines(patches[:, _CORNER, _CORNER].astype(np.float32))
    variance = (corners * corners).mean(axis=(1, 2))
    return bool(np.count_nonzero(variance > _BUSY**2) >= _FEWEST_BUSY * len(patches))


def count_sampled_sums(levels: tuple[Rgb, ...], mesh: Points) -> int:
    """In two rows of the first cells, and of those in the middle, since the first may be covered."""
    count = 0
    for start in (0, (len(mesh) - _SAMPLE) // 2):
        block = mesh[start : start + _SAMPLE, start : start + _SAMPLE + 1]
        marks = read_marks(cut_corners(levels, block))
        holds_a_sum = marks.kinds[:, SUM] > _CLEAR_SUM
        is_legible = marks.sums.max(axis=1) > _CLEAR_NUMBER
        count += int(np.count_nonzero(holds_a_sum & is_legible))
    return count


def turn_by_sums(levels: tuple[Rgb, ...], mesh: Points) -> int | None:
    """The clockwise turn, in degrees, that puts most sums in the top left; None if no turn shows any."""
    counts = {90 * quarters: count_sampled_sums(levels, np.rot90(mesh, -quarters)) for quarters in range(4)}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] else None
