"""What the games' tables of retries share: groups of symptoms, the mends for a poor picture, and longer shots."""

from pipeline.core.game import Retry
from pipeline.core.search import NO_BOARD
from pipeline.core.trust import GARBLED
from pipeline.grid.threshold import DARK

LOST = frozenset({NO_BOARD, GARBLED, "layout", "broken_rule", "no_answer", "pose"})  # It may be cut quite wrongly.
UNSURE = LOST | {"unsure_answer"}
TROUBLED = UNSURE | {"doubtful", "covered", "outside", "several_answers"}

# A dark picture is also grainy and faint.
MENDS = (
    Retry("Brighten it", {"enhance.stretch": "yes", "enhance.smoothing": 1.6}, when={"dark"}, tries=1),
    Retry("Remove the specks", {"enhance.median": 3}, when={"noisy"}, unless={"dark"}, tries=1),
    Retry(
        "Strengthen the print",
        {"enhance.stretch": "yes", "enhance.smoothing": 0.6},
        when={"faded"},
        unless={"dark"},
        tries=1,
    ),
    Retry("Take out the stripes", {"enhance.destripe": "yes", "enhance.smoothing": 0.9}, when={"moire"}, tries=1),
)

FIXES = (
    Retry("Remove large specks", {"enhance.median": 5}, when={"noisy"}),
    Retry("Stretch the levels", {"enhance.stretch": "yes"}, when={"dark", "faded"}),
    Retry("Stretch and smooth it", {"enhance.stretch": "yes", "enhance.smoothing": 2.2}, when={"dark", "noisy"}),
    Retry("Take out stripes and smooth it", {"enhance.destripe": "yes", "enhance.smoothing": 2.0}, when={"moire"}),
    Retry("Sharpen it", {"enhance.sharpen": 1.5}, when={"blurred", "small"}),
    Retry("Sharpen it strongly", {"enhance.sharpen": 3.5}, when={"blurred"}),
    Retry("Straighten it twice", {"outline.refit": "yes", "outline.least_fill": 0.6}, when={"curled", "steep"}),
    Retry("Look at a larger copy", {"source.size": 1280}, when={"small", "steep"}),
    Retry("Even out the light", {"enhance.contrast": 3.0}, when={"dark", "faded"}),
    Retry("Remove specks from the cells", {"cells.median": 3}, when={"noisy"}),
    Retry("Smooth the cells", {"cells.smoothing": 0.9}, when={"noisy", "moire"}),
    Retry("Strengthen faint symbols", {"cells.evenness": 0.8, "cells.least_ink": 0.05}, when={"faded"}),
    Retry("Weaken faint marks", {"cells.evenness": 0.25, "cells.least_ink": 0.3}, when=()),
    Retry("Cut more from the cells' edges", {"cells.margin": 0.12}, when=()),
    Retry("Look for fainter lines", {"threshold.method": DARK, "threshold.offset": 2.0}, when={"faded"}),
)
