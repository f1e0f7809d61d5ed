"""Sudoku as a game: its stages, in the order in which they run."""

from pipeline.core.game import Game
from pipeline.games.sudoku.stages.blur import BLUR
from pipeline.games.sudoku.stages.cells import CELLS
from pipeline.games.sudoku.stages.enhance import ENHANCE
from pipeline.games.sudoku.stages.lines import LINES
from pipeline.games.sudoku.stages.outline import OUTLINE
from pipeline.games.sudoku.stages.projections import PROJECTIONS
from pipeline.games.sudoku.stages.read import READ
from pipeline.games.sudoku.stages.solve import SOLVE
from pipeline.games.sudoku.stages.threshold import THRESHOLD
from pipeline.games.sudoku.stages.visibility import VISIBILITY
from pipeline.games.sudoku.stages.warp import WARP
from pipeline.games.sudoku.teaching import TEACHING
from pipeline.vision.source import SOURCE

SUDOKU = Game(
    "sudoku",
    (SOURCE, ENHANCE, BLUR, THRESHOLD, OUTLINE, WARP, LINES, PROJECTIONS, CELLS, VISIBILITY, READ, SOLVE),
    overrides=("projections.size", "projections.box", "warp.turn"),
    several=True,
    turn="warp.turn",
    teaching=TEACHING,
)
