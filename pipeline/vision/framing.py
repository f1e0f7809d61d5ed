"""How a board lies within the picture's edges."""

import numpy as np

from pipeline.core.arrays import Floats, Points
from pipeline.core.visibility import Sides
from pipeline.vision.source import Source

_MOST_OF_A_SIDE = 0.5


def side_views(mesh: Points) -> tuple[Points, ...]:
    """Views of a mesh in which its top, bottom, left and right lines come first."""
    transposed = mesh.swapaxes(0, 1)
    return mesh, mesh[::-1], transposed, transposed[::-1]


def shares_in_picture(mesh: Points, source: Source, beyond: float) -> Floats:
    """For each side, the share of it at which the picture reaches this many cells beyond the board."""
    further = [lines[0] + beyond * (lines[0] - lines[1]) for lines in side_views(mesh)]
    return np.array([source.covers(points).mean() for points in further])


def sides_at_the_edge(mesh: Points, source: Source, margin: float) -> Sides:
    """The sides along most of which the picture ends within this many cells. The board may go on beyond them."""
    return Sides(*(shares_in_picture(mesh, source, margin) < _MOST_OF_A_SIDE).tolist())
