"""Hatching, which marks an unseen cell wherever it is shown."""

import numpy as np

from pipeline.core.arrays import Points
from pipeline.core.views import Shape, Tone

# The ends of the strokes across a cell whose sides run from 0 to 1.
STROKES = np.array([[(0, 0.5), (0.5, 0)], [(0, 1), (1, 0)], [(0.5, 1), (1, 0.5)]])


def hatching(outlines: Points, tone: Tone) -> Shape:
    """Strokes across cells, whose outlines are (cells, 4, 2)."""
    x = STROKES[..., 0]
    y = STROKES[..., 1]
    of_each_corner = np.stack([(1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y], axis=-1)
    return Shape((of_each_corner @ outlines[:, None]).reshape(-1, 2, 2), tone)
