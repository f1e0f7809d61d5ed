"""Beacon Patrol's line of stages."""

from pipeline.beacon.arrows import ARROWS
from pipeline.beacon.lattice import LATTICE
from pipeline.beacon.score import SCORE
from pipeline.beacon.tiles import TILES
from pipeline.beacon.water import BALANCE, OUTLINES, WATER
from pipeline.core.game import Game
from pipeline.vision.source import SOURCE

BEACON = Game(
    "beacon",
    (SOURCE, BALANCE, WATER, OUTLINES, ARROWS, LATTICE, TILES, SCORE),
    overrides=("lattice.turn",),
    turn="lattice.turn",
)
