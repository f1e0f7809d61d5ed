"""The edges and lattice stages: where the board is, whatever its skin."""

from dataclasses import dataclass

import cv2
import numpy as np

from pipeline.core.arrays import Gray, Points, Quad
from pipeline.core.geometry import (
    UNIT_SQUARE,
    Frame,
    as_quad,
    clockwise,
    homography,
    mesh_corners,
    mesh_from_lines,
    transform,
)
from pipeline.core.parameters import Settings, corners, slider
from pipeline.core.stage import Guess, Outcome, Stage
from pipeline.core.views import ImageView, QuadHandle, Shape, View
from pipeline.vision.periodic import Lattice, likely_lattices, upright_edges
from pipeline.vision.source import Source

_LARGEST_SCREEN = 4200  # A larger picture is halved first.
_SMALLEST_PITCH, _LARGEST_PITCH = 8.6, 140  # The blocks of a JPEG repeat at 8.
_MOST_CANDIDATES = 4
_FEWEST_CELLS, MOST_CELLS = 3, 120  # each way


@dataclass(frozen=True)
class EdgesParams:
    contrast: float = slider(3.0, 1.0, 60.0, help="A step of this many grey levels counts as a full edge.")
    length: int = slider(7, 1, 31, odd=True, unit="px", help="Shorter edges, such as those of text, are removed.")


@dataclass(frozen=True, eq=False)
class Edges:
    across: Gray  # upright edges
    down: Gray  # level edges, transposed
    frame: Frame


def edges(source: Source, params: EdgesParams) -> Edges:
    """Find sharp, straight edges, at the screenshot's own size."""
    level = next((level for level in source.levels if max(level.shape) <= _LARGEST_SCREEN), source.levels[-1])
    gray = cv2.cvtColor(level, cv2.COLOR_RGB2GRAY)
    across, down = (upright_edges(image, params.contrast, params.length) for image in (gray, cv2.transpose(gray)))
    return Edges(across, down, source.frame_of(level))


@dataclass(frozen=True)
class LatticeParams:
    pitch: float | None = slider(None, 6.0, 160.0, unit="px", help="The side of a cell. It is refined from here.")
    support: float = slider(0.6, 0.1, 1.0, help="How much of a cell's sides must be edge for it to count as a cell.")
    candidate: int | None = slider(None, 1, _MOST_CANDIDATES, help="Which of the lattices found to read.")
    corners: Quad | None = corners(help="The board's corners. Drag them in the picture if they are wrong.")


@dataclass(frozen=True, eq=False)
class Field:
    mesh: Points | None  # in the source
    fitted: Lattice | None
    by_hand: bool = False


def lattice(found: Edges, _source: Source, params: LatticeParams) -> Outcome[Field]:
    """Find the pitch at which edges repeat, and the largest block of cells with edges on their sides."""
    limits = params.pitch or _SMALLEST_PITCH, params.pitch or _LARGEST_PITCH
    fits, number = likely_lattices(found.across, found.down, *limits, params.support), params.candidate or 1
    if number > len(fits):
        return Outcome(Field(None, None), failure="No board: no edges repeat. Lower the edges' contrast.")
    best, others = fits[number - 1], enumerate(fits[1:_MOST_CANDIDATES], start=2)
    guesses = [
        Guess({"lattice.candidate": other}, other)
        for other, fit in others
        if fit.score > 0.02 * fits[0].score and min(fit.support[fit.rows, fit.columns].shape) >= _FEWEST_CELLS
    ]
    if params.corners:
        mesh = _mesh_within(clockwise(found.frame.from_source(np.array(params.corners))), best.pitch)
    else:
        mesh = mesh_from_lines(
            best.xs[best.columns.start : best.columns.stop + 1], best.ys[best.rows.start : best.rows.stop + 1]
        )
    rows, columns = mesh.shape[0] - 1, mesh.shape[1] - 1
    if min(rows, columns) < _FEWEST_CELLS or max(rows, columns) > MOST_CELLS:
        failure = (
            f"No board: the best block has {rows} by {columns} cells, and a board has {_FEWEST_CELLS} to {MOST_CELLS} "
            "each way. Lower the lattice's support, or set its pitch."
        )
        return Outcome(Field(None, best), {"pitch": round(best.pitch, 2)}, guesses, failure)
    mesh = found.frame.to_source(mesh)
    chosen: Settings = {"candidate": number, "pitch": round(best.pitch, 2), "corners": as_quad(mesh_corners(mesh))}
    return Outcome(Field(mesh, best, by_hand=bool(params.corners)), chosen, guesses)


def _mesh_within(quad: Points, pitch: float) -> Points:
    counts = (min(max(round(np.linalg.norm(quad[end] - quad[0]) / pitch), 1), MOST_CELLS + 1) for end in (1, 3))
    return transform(
        homography(UNIT_SQUARE, quad), mesh_from_lines(*(np.linspace(0, 1, count + 1) for count in counts))
    )


def _edge_views(found: Edges, _source: Source) -> list[View]:
    return [ImageView("Edges", np.maximum(found.across, found.down.T), found.frame)]


def _lattice_views(field: Field, found: Edges, source: Source) -> list[View]:
    mesh, (height, width) = field.mesh, source.image.shape[:2]
    lines = () if mesh is None else (Shape(mesh[:, [0, -1]]), Shape(mesh[[0, -1]].swapaxes(0, 1)))
    quad = (0.2 + 0.6 * UNIT_SQUARE) * (width, height) if mesh is None else mesh_corners(mesh)
    views: list[View] = [ImageView("Board", source.image, shapes=lines, handle=QuadHandle("lattice.corners", quad))]
    if fitted := field.fitted:
        size = np.array(fitted.support.shape[::-1])
        to_edges = homography(UNIT_SQUARE * size - 0.5, mesh_corners(mesh_from_lines(fitted.xs, fitted.ys)))
        support = (255 * fitted.support).astype(np.uint8)
        legend = "One pixel for each place on the lattice: how much of its sides is edge."
        views.append(ImageView("Support", support, found.frame.after(to_edges), legend=legend))
    return views


EDGES = Stage("edges", ("source",), edges, _edge_views, EdgesParams)
LATTICE = Stage("lattice", ("edges", "source"), lattice, _lattice_views, LatticeParams)
