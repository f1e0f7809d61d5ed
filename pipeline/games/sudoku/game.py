"""Sudoku as a game: its stages, in the order in which they run."""

from dataclasses import replace

from pipeline.core.game import Game, Retry
from pipeline.core.search import NEIGHBOUR, NO_BOARD, REFUSED
from pipeline.games.sudoku.reasons import (
    ALPHABET,
    BOX_SHAPE,
    POLARITY,
    POSE,
    PRINT_OR_HAND,
    SHAKE,
    SIZE,
    explain_repair,
)
from pipeline.games.sudoku.stages.outline import OUTLINE
from pipeline.games.sudoku.stages.projections import PROJECTIONS
from pipeline.games.sudoku.stages.read import READ
from pipeline.games.sudoku.stages.solve import SOLVE
from pipeline.games.sudoku.stages.variants.stage import RULES
from pipeline.games.sudoku.teaching import TEACHING
from pipeline.grid.cells import CELLS
from pipeline.grid.covers import VISIBILITY
from pipeline.grid.diagnosis import MEASURE, diagnose
from pipeline.grid.enhance import ENHANCE
from pipeline.grid.lines import LINES
from pipeline.grid.outline import CLOSER_LOOK
from pipeline.grid.retries import FIXES, LOST, MENDS, TROUBLED, UNSURE
from pipeline.grid.threshold import BLUR, LEARNED, LIGHT, THRESHOLD
from pipeline.grid.warp import WARP
from pipeline.vision.source import SIZED_SOURCE

_FINDER = {"threshold.method": LEARNED}
_WIDER_LOOK = 288  # the finder's size for large cells

RETRIES = (
    Retry("Stand it upright", "pose", when=LOST | {REFUSED, NEIGHBOUR}, tries=6),
    *MENDS,
    Retry("Undo the shake", {"enhance.unshake": "yes"}, when={"shaken"}, unless={"moire"}, tries=1),
    Retry("Try another box shape", "box", when=LOST | {REFUSED, "several_answers"}),
    Retry("Read another outline", "outline", when=TROUBLED | {REFUSED, NEIGHBOUR}),
    Retry("Find the lines with the model", _FINDER, when=TROUBLED | {NEIGHBOUR, "stray_line", "room_for_more"}),
    Retry("Straighten it twice", {**_FINDER, "outline.refit": "yes"}, when={"steep", "curled", "layout"}),
    Retry("Smooth it more", {**_FINDER, "enhance.stretch": "yes", "enhance.smoothing": 2.1}, when={"dark"}, tries=1),
    Retry("Use another channel", "channel", when=UNSURE),
    Retry("Try another pose", "other pose", when=LOST | {REFUSED}, tries=1),
    Retry("Assume the missing lines", "lost lines", when={NO_BOARD, NEIGHBOUR}),
    Retry(
        "Assume the lines that do not show", "faint lines", when={"small", "blurred", "faded", "dark", "moire"}, tries=1
    ),
    Retry("Look more closely", {**_FINDER, "threshold.finder_size": CLOSER_LOOK}, when=UNSURE, tries=1),
    Retry(
        "Look for a shake",
        {**_FINDER, "enhance.unshake": "yes"},
        when={NO_BOARD, "shaken", "layout"},
        unless={"moire", "dark"},
        tries=1,
    ),
    Retry("Look more closely at another grid", "closer look", when={NO_BOARD, NEIGHBOUR}),
    Retry("Look for a small board", "small board", when={NO_BOARD}),
    Retry("Look from further off", {**_FINDER, "threshold.finder_size": _WIDER_LOOK}, when=UNSURE, tries=1),
    Retry("Try another size", "size", when=LOST | {REFUSED}, tries=1),
    Retry("Look for light lines", {"threshold.method": LIGHT}, when={NO_BOARD}, tries=1),
)

SUDOKU = Game(
    "sudoku",
    (
        SIZED_SOURCE,
        replace(ENHANCE, contests=(SHAKE,)),
        BLUR,
        replace(THRESHOLD, contests=(POLARITY,)),
        OUTLINE,
        MEASURE,
        WARP,
        LINES,
        replace(PROJECTIONS, contests=(SIZE, BOX_SHAPE)),
        CELLS,
        VISIBILITY,
        replace(READ, contests=(POSE, ALPHABET, PRINT_OR_HAND)),
        RULES,
        SOLVE,
    ),
    overrides=("projections.size", "projections.box", "rules.variant", "warp.turn"),
    several=True,
    turn="warp.turn",
    teaching=TEACHING,
    explain_repair=explain_repair,
    retries=RETRIES,
    fixes=FIXES,
    diagnose=diagnose,
)
