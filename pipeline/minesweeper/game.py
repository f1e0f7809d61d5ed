"""Minesweeper's line of stages."""

from pipeline.core.game import Game
from pipeline.minesweeper.groups import CELLS, GROUPS
from pipeline.minesweeper.lattice import EDGES, LATTICE
from pipeline.minesweeper.match import MATCH
from pipeline.minesweeper.name import NAME
from pipeline.minesweeper.solve import SOLVE
from pipeline.vision.source import SOURCE

MINESWEEPER = Game("minesweeper", (SOURCE, EDGES, LATTICE, CELLS, GROUPS, MATCH, NAME, SOLVE), ("name.edges",))
