"""The stages that find and cut a grid, and a game made of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, make_dataclass, replace
from typing import Any

import numpy as np

from pipeline.core.board import USUAL_DOUBT, Label, label_rows
from pipeline.core.concerns import Defect
from pipeline.core.corrections import Correction
from pipeline.core.game import Game, Retry
from pipeline.core.geometry import as_quad, clockwise
from pipeline.core.parameters import Settings, declared, slider
from pipeline.core.reading import Reading
from pipeline.core.stage import Outcome, Stage
from pipeline.core.teaching import Crops, Teaching
from pipeline.core.views import View
from pipeline.grid.assembly import Answer, assemble
from pipeline.grid.cells import Cells, CropParams, crop_views, cut_cells
from pipeline.grid.diagnosis import MEASURE, Measurements, diagnose
from pipeline.grid.enhance import ENHANCE
from pipeline.grid.finding import GRID, FoundGrid
from pipeline.grid.page import AlignParams, PageGrid, align_views
from pipeline.grid.retries import FIXES, MENDS, TROUBLED
from pipeline.grid.scores import CellScores
from pipeline.grid.taught import (
    PlaceParams,
    TaughtParams,
    align_with_page,
    place_grid,
    read_taught,
    score_views,
)
from pipeline.render.overlay import overlay_view
from pipeline.vision.resemblance import evenly_exposed
from pipeline.vision.sampling import places_in
from pipeline.vision.source import SOURCE, Source

Score = Callable[..., CellScores | Outcome[CellScores]]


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


def _grid_views(found: FoundGrid, source: Source, *_others: object) -> Sequence[View]:
    return GRID.views(found, source)


GRID_STAGES = (
    SOURCE,
    ENHANCE,
    Stage("align", ("enhance", "examples"), align_with_page, align_views, AlignParams),
    replace(GRID, inputs=("enhance", "align", "examples"), compute=place_grid, views=_grid_views, params=PlaceParams),
    replace(MEASURE, inputs=("grid", "source"), compute=measure),
    Stage("cells", ("grid", "enhance"), cells, crop_views, CropParams),
)


def _read_stage(game: str, score: Score, own_params: type | None) -> Stage:
    """With examples, they read the cells in place of `score`. It has the parameters of both."""

    def read(cut_out: Cells, params: Any) -> Outcome[Any] | CellScores:
        if params.examples:
            return read_taught(game, cut_out, params)
        own = {name: getattr(params, name) for name in declared(own_params)}
        return score(cut_out, own_params(**own)) if own_params else score(cut_out)

    read.__doc__ = score.__doc__
    both = [
        (each.name, each.type, field(default=each.default, metadata=each.metadata))
        for params in (own_params, TaughtParams)
        for each in (fields(params) if params else ())
    ]
    return Stage("read", ("cells",), read, score_views, make_dataclass("ReadParams", both, frozen=True))


def _diagnose(outputs: Mapping[str, Any]) -> Sequence[Defect]:
    """A picture whose print agrees with the learned page's is good enough, and its doubts are about the marks."""
    grid = outputs["grid"].grid if outputs.get("grid") else None
    return () if isinstance(grid, PageGrid) and not grid.doubt else diagnose(outputs)


def _crops(cut_out: Cells) -> Crops:
    return Crops(evenly_exposed(cut_out.colour_crops), cut_out.as_grid(cut_out.in_picture))


def _settings_for(label: Label) -> list[Settings]:
    """Without corners, the grid is sought, and may be one of crossings."""
    rows = label_rows(label["cells"])
    sized: Settings = {"grid.rows": len(rows), "grid.columns": len(rows[0])}
    if "corners" not in label:
        return [sized, {**sized, "grid.crossings": "yes"}]
    corners = np.reshape(label["corners"], (4, 2))
    turns = int(np.abs(clockwise(corners) - corners[0]).sum(axis=1).argmin())
    return [{**sized, "grid.turn": -turns % 4 * 90, "grid.corners": as_quad(corners)}]


_TEACHING = Teaching({}, ("cells",), _crops, _settings_for)


@dataclass(frozen=True)
class SolveParams:
    doubt: float = slider(
        USUAL_DOUBT, 0.5, 1.0, tuned=False, help="A cell whose probability is under this is flagged for a look."
    )


def grid_game(name: str, score: Score, rules: Callable[[CellScores], Answer], params: type | None = None) -> Game:
    """A game on a grid of any shape. `score` is given the cells, and its `params` if it has any."""

    def solve(scores: CellScores, _source: Source, corrections: Sequence[Correction], own: SolveParams) -> Reading:
        return assemble(scores, corrections, rules, own.doubt)

    solve.__doc__ = rules.__doc__
    stages = (
        *GRID_STAGES,
        _read_stage(name, score, params),
        Stage("solve", ("read", "source", "corrections"), solve, _solve_views, SolveParams),
    )
    settings = {key for stage in stages for key in stage.parameters}
    return Game(
        name,
        stages,
        ("grid.rows", "grid.columns", "grid.crossings", "grid.turn"),
        turn="grid.turn",
        retries=(*MENDS, Retry("Stand it upright", "pose", when=TROUBLED, tries=1)),
        fixes=tuple(fix for fix in FIXES if settings.issuperset(fix.settings)),
        diagnose=_diagnose,
        teaching=_TEACHING,
    )


def _solve_views(reading: Reading, _scores: CellScores, source: Source, _corrections: object) -> list[View]:
    return [overlay_view(reading, source)]
