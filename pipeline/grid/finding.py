"""The grid stage: where a grid of any kind lies, and how many rows and columns it has."""

from dataclasses import dataclass, replace

import numpy as np

from pipeline.core.arrays import Floats, Points, Quad
from pipeline.core.concerns import Advice
from pipeline.core.geometry import as_quad, board_frame, clockwise, mesh_corners, mesh_from_lines, mesh_shape
from pipeline.core.parameters import Idle, Settings, choice, corners, slider
from pipeline.core.stage import Outcome, Stage
from pipeline.core.views import ImageView, QuadHandle, Shape, TableRow, TableView, View, unplaced_corners
from pipeline.grid.candidates import UNEVEN, Candidate, Search, search_picture, search_within
from pipeline.grid.mesh import Grid
from pipeline.grid.ruling import MOST_CELLS
from pipeline.vision.sampling import places_in
from pipeline.vision.source import Source

_MOST_CANDIDATES = 8
_SYMBOL_MARK = np.array([[-1, 0], [0, -1], [1, 0], [0, 1]]) / 200  # a diamond, as a share of the picture's side
_PLACE_GRID = Advice("Place Board", show="grid.corners")
_BY_HAND = Idle("grid", lambda found: bool(found.grid and found.grid.by_hand), "the corners were placed by hand")
_FROM_A_PAGE = Idle(
    "grid",
    lambda found: bool(found.grid and not found.search and not found.grid.by_hand),
    "a learned page places the grid",
)


@dataclass(frozen=True)
class GridParams:
    rows: int | None = slider(None, 1, MOST_CELLS, help="Rows of cells.", idle=_FROM_A_PAGE)
    columns: int | None = slider(None, 1, MOST_CELLS, help="Columns of cells.", idle=_FROM_A_PAGE)
    crossings: str = choice(
        "no", ("no", "yes"), help="Whether the cells are the crossings of the lines, as in Go.", idle=_FROM_A_PAGE
    )
    turn: int | None = choice(None, (0, 90, 180, 270), unit="°", help="Turns the grid clockwise, to stand it upright.")
    contrast: int = slider(
        5, 2, 60, help="The faintest line or edge that counts, in grey levels.", seen_in=("Edges", "Evidence")
    )
    smallest_cell: float = slider(
        1.0, 0.5, 10.0, unit="%", help="Smaller cells and symbols are ignored. A share of the picture's long side."
    )
    candidate: int | None = slider(
        None, 1, _MOST_CANDIDATES, help="Which of the grids that were found to read.", idle=_BY_HAND
    )
    corners: Quad | None = corners(help="The outer corners of the cells. Drag them in the picture if they are wrong.")


@dataclass(frozen=True, eq=False)
class FoundGrid:
    """The later stages need only its `grid`."""

    grid: Grid | None
    search: Search | None = None  # None if the settings left nothing to find
    chosen: Candidate | None = None


def find_grid(source: Source, params: GridParams) -> Outcome[FoundGrid]:
    """Find a grid by its lines, its tiles or its evenly spaced symbols, and count its rows and columns."""
    turn = params.turn or 0
    rows, columns = (params.columns, params.rows) if turn % 180 else (params.rows, params.columns)  # as it lies
    found = (_placed if params.corners else _sought)(source, params, rows, columns)
    if found.grid is None:
        return Outcome(found, failure=_failure(found, params), advice=[] if params.corners else [_PLACE_GRID])
    grid = replace(found.grid, mesh=np.rot90(found.grid.mesh, -turn // 90))
    chosen: Settings = {"rows": grid.shape[0], "columns": grid.shape[1], "turn": turn, "corners": as_quad(grid.corners)}
    if found.search and found.chosen and not params.corners:
        chosen = {**chosen, "candidate": found.search.candidates.index(found.chosen) + 1}
    return Outcome(replace(found, grid=grid), chosen, place=as_quad(grid.corners))


def _sought(source: Source, params: GridParams, rows: int | None, columns: int | None) -> FoundGrid:
    """The best grid, of those that have the rows and columns that are set if there is any."""
    crossings = params.crossings == "yes"
    search = search_picture(source, params.contrast, params.smallest_cell / 100, crossings)
    candidates = search.candidates[:_MOST_CANDIDATES]
    if len(candidates) < (params.candidate or 1):
        return FoundGrid(None, search)

    def is_as_set(candidate: Candidate) -> bool:
        own_rows, own_columns = (count + crossings for count in candidate.shape)
        return rows in (None, own_rows) and columns in (None, own_columns)

    chosen = (
        candidates[params.candidate - 1] if params.candidate else next(filter(is_as_set, candidates), candidates[0])
    )
    mesh = chosen.mesh
    if crossings:
        mesh = places_in(mesh, *(np.arange(nodes + 1) - 0.5 for nodes in mesh.shape[:2]))
    found_rows, found_columns = mesh_shape(mesh)
    doubt = ""
    if not is_as_set(chosen):
        down = np.linspace(0, found_rows, (rows or found_rows) + 1)
        mesh = places_in(mesh, down, np.linspace(0, found_columns, (columns or found_columns) + 1))
        doubt = f"The grid looks {found_rows}x{found_columns}, and not as it is set. Place its corners to confirm it."
    elif chosen.doubt and not (rows and columns):
        doubt = f"The grid may be off by a row or a column: {chosen.doubt}. Set its rows and columns, or its corners."
    return FoundGrid(Grid(mesh, doubt=doubt), search, chosen)


def _placed(source: Source, params: GridParams, rows: int | None, columns: int | None) -> FoundGrid:
    """The corners are a person's. What is not set is counted by the size of the cells between them."""
    frame = board_frame(clockwise(np.array(params.corners)))
    down, across = (np.linspace(0, 1, (count or 1) + 1) for count in (rows, columns))
    search = chosen = None
    if not (rows and columns):
        search = search_within(source, frame, params.contrast, params.smallest_cell / 100)
        if not search.candidates:
            return FoundGrid(None, search)
        chosen = search.candidates[0]
        nodes = frame.from_source(chosen.mesh)
        down = down if rows else _lines_like(np.median(nodes[..., 1], axis=1))
        across = across if columns else _lines_like(np.median(nodes[..., 0], axis=0))
    return FoundGrid(Grid(frame.to_source(mesh_from_lines(across, down)), by_hand=True), search, chosen)


def _lines_like(found: Floats) -> Floats:
    """Lines from 0 to 1 that are spaced like these. A table's keep their places."""
    widths = np.abs(np.diff(found))
    if widths.max() > UNEVEN * widths.min():
        margin = widths.min() / 2
        return np.array([0, *np.sort(found[(found > margin) & (found < 1 - margin)]), 1])
    return np.linspace(0, 1, int(np.clip(round(1 / widths.mean()), 1, MOST_CELLS)) + 1)


def _failure(found: FoundGrid, params: GridParams) -> str:
    if params.corners:
        return "No cells show between the corners. Set the rows and columns."
    if found.search and found.search.candidates:
        return f"There are not that many grids: only {len(found.search.candidates)}."
    return "No grid was found: no lines, tiles or symbols are evenly spaced."


def _views(found: FoundGrid, source: Source) -> list[View]:
    grid = found.grid
    shapes = (Shape(grid.mesh), Shape(grid.mesh.swapaxes(0, 1))) if grid else ()
    handle = QuadHandle("grid.corners", grid.corners if grid else unplaced_corners(source.image))
    legend = "The cells as they are cut. Drag a corner to place the grid by hand."
    views: list[View] = [ImageView("Grid", source.image, shapes=shapes, handle=handle, legend=legend)]
    if found.search:
        views += [_evidence(found.chosen, source), _edges(found.search), _table(found.search, found.chosen)]
    return views


def _evidence(chosen: Candidate | None, source: Source) -> ImageView:
    if chosen and chosen.ruling:
        mesh = chosen.ruling.mesh
        sides = np.vstack([_segments(mesh), _segments(mesh.swapaxes(0, 1))])
        is_seen = np.concatenate([seen.ravel() for seen in chosen.ruling.seen])
        shapes = Shape(sides[is_seen]), Shape(sides[~is_seen], "added")
        legend = "Solid: the sides along which a line or an edge was measured. Dotted: those that are assumed."
        return ImageView("Evidence", source.image, shapes=shapes, legend=legend)
    if chosen and chosen.symbols is not None:
        marks = Shape(chosen.symbols[:, None] + _SYMBOL_MARK * max(source.image.shape), closed=True)
        return ImageView(
            "Evidence", source.image, shapes=(marks,), legend="The middles of the symbols that are in step."
        )
    return ImageView("Evidence", source.image, legend="Nothing bears out a grid.")


def _segments(lines: Points) -> Points:
    return np.stack([lines[:, :-1], lines[:, 1:]], axis=2).reshape(-1, 2, 2)


def _edges(search: Search) -> ImageView:
    faint, bold = search.edges
    outlines = tuple(
        Shape(search.frame.from_source(mesh_corners(candidate.mesh))[None], "other", closed=True, label=str(number))
        for number, candidate in enumerate(search.candidates[:_MOST_CANDIDATES], start=1)
    )
    legend = (
        "White: bold edges. Grey: faint ones. Cells, frames and symbols are sought in them. Numbered: the candidates."
    )
    return ImageView("Edges", np.maximum(faint // 2, bold), search.frame, outlines, legend=legend)


def _table(search: Search, chosen: Candidate | None) -> TableView:
    rows = tuple(
        TableRow(
            (str(number), "{}x{}".format(*one.shape), one.found_from, f"{one.evidence:.0f}", one.doubt),
            chosen=one is chosen,
            settings={"grid.candidate": number},
        )
        for number, one in enumerate(search.candidates[:_MOST_CANDIDATES], start=1)
    )
    legend = "Evidence is the length of the lines that are seen, less those that are missing, in pixels."
    return TableView("Candidates", ("Number", "Cells", "Found from", "Evidence", "Doubt"), rows, legend)


GRID = Stage("grid", ("enhance",), find_grid, _views, GridParams)
