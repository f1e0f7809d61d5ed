"""Minesweeper's line of stages."""

from pipeline.core.game import Game, Retry
from pipeline.core.search import REFUSED
from pipeline.games.minesweeper.cells import CELLS, TEACHING
from pipeline.games.minesweeper.classifier import READ
from pipeline.games.minesweeper.covers import VISIBILITY
from pipeline.games.minesweeper.edges import EDGES
from pipeline.games.minesweeper.groups import GROUPS
from pipeline.games.minesweeper.lattice import LATTICE
from pipeline.games.minesweeper.naming import NAME, explain_repair
from pipeline.games.minesweeper.skins import GAME
from pipeline.games.minesweeper.solve import SOLVE
from pipeline.games.minesweeper.templates import MATCH
from pipeline.grid.retries import TROUBLED
from pipeline.vision.periodic.edges import looks_like_a_screenshot
from pipeline.vision.source import SOURCE

RETRIES = (
    Retry("Read another lattice", "lattice", when=TROUBLED | {REFUSED}, tries=3),
    Retry("Take a screenshot for a photo, or the reverse", "picture", when=TROUBLED | {"near_miss"}, tries=1),
)

MINESWEEPER = Game(
    GAME,
    (SOURCE, EDGES, LATTICE, CELLS, READ, VISIBILITY, GROUPS, MATCH, NAME, SOLVE),
    overrides=("name.edges",),
    retries=RETRIES,
    teaching=TEACHING,
    explain_repair=explain_repair,
    glance=looks_like_a_screenshot,
)
