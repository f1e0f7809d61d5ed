"""`auto` never chooses the game `grid`. Where it finds no game and a grid shows, it offers that one."""

from pipeline.core.arrays import Rgb
from pipeline.core.concerns import Advice
from pipeline.core.sentences import a_shape
from pipeline.grid.finding import GridParams, find_grid
from pipeline.vision.source import source

_MANY_CELLS = 16  # With fewer, a grid that is in doubt may be any picture's window panes or buttons.


def offer_grid(image: Rgb) -> Advice | None:
    """The advice to read a picture as the grid that it shows."""
    grid = find_grid(source(image), GridParams()).output.grid
    if grid is None:
        return None
    rows, columns = grid.shape
    if grid.doubt and rows * columns < _MANY_CELLS:
        return None
    return Advice(f"Read It as {a_shape(rows, columns)} Grid", game="grid")
