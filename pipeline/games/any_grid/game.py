"""Any grid as a game."""

from pipeline.core.sentences import a_shape
from pipeline.games.any_grid.untaught import UntaughtParams, read_untaught
from pipeline.grid.assembly import Answer
from pipeline.grid.game import grid_game
from pipeline.grid.scores import CellScores


def describe(scores: CellScores) -> Answer:
    """Make the corrections, and list what needs a look."""
    return Answer(f"Read {a_shape(*scores.grid.shape)} grid.")


ANY_GRID = grid_game("grid", read_untaught, describe, UntaughtParams)
