"""The stages that find and cut a grid, what to try when they fall short, and a game made of them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from pipeline.core.board import USUAL_DOUBT
from pipeline.core.corrections import Correction
from pipeline.core.game import Game, Retry
from pipeline.core.parameters import slider
from pipeline.core.reading import Reading
from pipeline.core.search import NO_BOARD
from pipeline.core.stage import Stage
from pipeline.core.trust import GARBLED
from pipeline.core.views import View
from pipeline.grid.assembly import Answer, assemble
from pipeline.grid.cells import Cells, CropParams, crop_views, cut_cells
from pipeline.grid.diagnosis import MEASURE, Measurements, diagnose
from pipeline.grid.enhance import ENHANCE
from pipeline.grid.finding import GRID, FoundGrid
from pipeline.grid.scores import CellScores
from pipeline.grid.threshold import DARK
from pipeline.render.overlay import overlay_view
from pipeline.vision.sampling import places_in
from pipeline.vision.source import SOURCE, Source


def measure(found: FoundGrid, source: Source) -> Measurements:
    """Measure the grid's light, sharpness and shape. What is unusual decides which retries are made."""
    assert found.grid
    rows, columns = found.grid.shape
    thirds = places_in(found.grid.mesh, np.linspace(0, rows, 4), np.linspace(0, columns, 4))
    return Measurements(source, thirds, found.grid.shape)


def cells(found: FoundGrid, source: Source, params: CropParams) -> Cells:
    """Cut out each cell, even its contrast and measure its ink."""
    assert found.grid
    return cut_cells(source, found.grid, params)


GRID_STAGES = (
    SOURCE,
    ENHANCE,
    GRID,
    replace(MEASURE, inputs=("grid", "source"), compute=measure),
    Stage("cells", ("grid", "enhance"), cells, crop_views, CropParams),
)

# Symptoms, for tables of retries.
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


@dataclass(frozen=True)
class SolveParams:
    doubt: float = slider(
        USUAL_DOUBT, 0.5, 1.0, tuned=False, help="A cell whose probability is under this is flagged for a look."
    )


def grid_game(
    name: str, score: Callable[..., CellScores], rules: Callable[[CellScores], Answer], params: type | None = None
) -> Game:
    """A game on a grid of any shape. `score` is given the cells, and its `params` if it has any."""

    def solve(scores: CellScores, _source: Source, corrections: Sequence[Correction], own: SolveParams) -> Reading:
        return assemble(scores, corrections, rules, own.doubt)

    solve.__doc__ = rules.__doc__
    stages = (
        *GRID_STAGES,
        Stage("read", ("cells",), score, _score_views, params),
        Stage("solve", ("read", "source", "corrections"), solve, _solve_views, SolveParams),
    )
    settings = {key for stage in stages for key in stage.parameters}
    return Game(
        name,
        stages,
        ("grid.rows", "grid.columns", "grid.crossings", "grid.turn"),
        turn="grid.turn",
        retries=MENDS,
        fixes=tuple(fix for fix in FIXES if settings.issuperset(fix.settings)),
        diagnose=diagnose,
    )


def _score_views(scores: CellScores, *_inputs: object) -> list[View]:
    return [scores.gallery("What each cell was taken for, and its score. A dash is empty.")]


def _solve_views(reading: Reading, _scores: CellScores, source: Source, _corrections: object) -> list[View]:
    return [overlay_view(reading, source)]
