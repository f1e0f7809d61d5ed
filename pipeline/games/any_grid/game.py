"""Any grid as a game. `auto` never chooses it, but offers it where it finds no game and a grid shows."""

from pipeline.core.arrays import Rgb
from pipeline.core.concerns import Advice
from pipeline.core.sentences import a_shape
from pipeline.games.any_grid.untaught import UntaughtParams, read_untaught
from pipeline.grid.assembly import Answer
from pipeline.grid.finding import GridParams, find_grid
from pipeline.grid.game import grid_game
from pipeline.grid.scores import CellScores
from pipeline.vision.source import source

_MANY_CELLS = 16  # With fewer, a grid that is in doubt may be any picture's window panes or buttons.


def describe(scores: CellScores) -> Answer:
    """Make the corrections, and list what needs a look."""
    return Answer(f"Read {a_shape(*scores.grid.shape)} grid.")


ANY_GRID = grid_game("grid", read_untaught, describe, UntaughtParams)


def offer_grid(image: Rgb) -> Advice | None:
    """The advice to read a picture as the grid that it shows."""
    grid = find_grid(source(image), GridParams()).output.grid
    if grid is None:
        return None
    rows, columns = grid.shape
    if grid.doubt and rows * columns < _MANY_CELLS:
        return None
    return Advice(f"Read It as {a_shape(rows, columns)} Grid", game="grid")
