"""Sudoku's line of stages."""

from pipeline.core.game import Game
from pipeline.sudoku.stages.cells import CELLS
from pipeline.sudoku.stages.lines import LINES
from pipeline.sudoku.stages.outline import OUTLINE
from pipeline.sudoku.stages.projections import PROJECTIONS
from pipeline.sudoku.stages.read import READ
from pipeline.sudoku.stages.solve import SOLVE
from pipeline.sudoku.stages.threshold import BLUR, THRESHOLD
from pipeline.sudoku.stages.warp import WARP
from pipeline.vision.source import SOURCE

SUDOKU = Game(
    "sudoku",
    (SOURCE, BLUR, THRESHOLD, OUTLINE, WARP, LINES, PROJECTIONS, CELLS, READ, SOLVE),
    overrides=("projections.size", "projections.box", "warp.turn"),
    several=True,
    turn="warp.turn",
)
