"""Beacon Patrol's line of stages."""

from pipeline.core.game import Game
from pipeline.games.beacon.stages.arrows import ARROWS
from pipeline.games.beacon.stages.balance import BALANCE
from pipeline.games.beacon.stages.lattice import LATTICE
from pipeline.games.beacon.stages.outlines import OUTLINES
from pipeline.games.beacon.stages.score import SCORE
from pipeline.games.beacon.stages.tiles import TILES
from pipeline.games.beacon.stages.visibility import VISIBILITY
from pipeline.games.beacon.stages.water import WATER
from pipeline.vision.source import SOURCE

BEACON = Game(
    "beacon",
    (SOURCE, BALANCE, WATER, OUTLINES, ARROWS, LATTICE, VISIBILITY, TILES, SCORE),
    overrides=("lattice.turn",),
    turn="lattice.turn",
)
