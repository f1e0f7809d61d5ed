"""Mappings between a stage's image and the source picture, and small facts about quads and meshes."""

from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Point, Points, Position, Quad

UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], np.float64)
_THIRDS = np.linspace(0, 1, 4)
BEND_NODES = np.stack(np.meshgrid(_THIRDS, _THIRDS), axis=-1)  # (4, 4, 2), row by row
FURTHEST_BEND = 0.5  # of the board, by which a node may move
_TO_NODE_WEIGHTS = np.linalg.inv(np.vander(_THIRDS))  # from the powers of a coordinate
_NEXT_CORNER = [1, 2, 3, 0]
_SHORTEST_EDGE = 1e-9  # Keeps a quad with two equal corners from dividing by zero.
_CELLS_AT_A_NODE = 4  # A point lies in one of the cells with the nearest centres.
_UNBEND_STEPS = 8  # Each step divides the error by about five on any page that can be read.


def transform(matrix: Floats, points: Points) -> Points:
    """Apply a homography to points of any leading shape."""
    points = np.asarray(points, np.float64)
    if not points.size:
        return points
    return cv2.perspectiveTransform(points.reshape(-1, 1, 2), matrix).reshape(points.shape)


def homography(start: Points, end: Points) -> Floats:
    """The matrix that takes one quad to another."""
    return cv2.getPerspectiveTransform(np.asarray(start, np.float32), np.asarray(end, np.float32))


def scaling(x: float, y: float) -> Floats:
    """The matrix of a resize, which keeps the picture's edges and not its first pixel's centre."""
    return np.array([[x, 0, (x - 1) / 2], [0, y, (y - 1) / 2], [0, 0, 1]], np.float64)


@dataclass(frozen=True, eq=False)
class ImageFrame:
    """Where an image's pixels lie in the source: `inner`, then `bend`, then `outer`.

    `bend` acts on the unit square. It says how far each of the BEND_NODES moves, and a bicubic joins them.
    """

    outer: Floats = field(default_factory=lambda: np.eye(3))
    bend: Floats | None = None
    inner: Floats = field(default_factory=lambda: np.eye(3))

    def to_source(self, points: Points) -> Points:
        flat = transform(self.inner, points)
        return transform(self.outer, flat + self._displacement(flat))

    def from_source(self, points: Points) -> Points:
        bent = transform(np.linalg.pinv(self.outer), points)
        flat = bent
        if self.bend is not None:  # A bend has no closed inverse, but it is small, so iterating converges.
            for _ in range(_UNBEND_STEPS):
                flat = bent - self._displacement(flat)
        return transform(np.linalg.pinv(self.inner), flat)

    def after(self, matrix: Floats) -> "ImageFrame":
        """The frame of an image whose points `matrix` takes into this one."""
        return replace(self, inner=self.inner @ matrix)

    def _displacement(self, points: Points) -> Points:
        """How far the bend moves points of the unit square."""
        if self.bend is None:
            return np.zeros(2)
        places = points.reshape(-1, 2).T.clip(0, 1)
        squares = places * places
        across, down = np.stack([squares * places, squares, places, np.ones_like(places)], axis=-1) @ _TO_NODE_WEIGHTS
        along_rows = (down @ self.bend.reshape(4, 8)).reshape(-1, 4, 2)
        moves: Points = (across[:, None] @ along_rows).reshape(points.shape)
        return moves


def board_frame(corners: Points | Quad, bend: Points | Quad | None = None) -> ImageFrame:
    """The frame of the unit square that has these corners."""
    return ImageFrame(homography(UNIT_SQUARE, np.array(corners)), None if bend is None else np.reshape(bend, (4, 4, 2)))


def bend_through(nodes: Points) -> Quad:
    """The bend that takes the BEND_NODES to these places, whose corners are the board's. It is fit for settings."""
    unbent = transform(homography(mesh_corners(nodes), UNIT_SQUARE), nodes)
    moves = (unbent - BEND_NODES).clip(-FURTHEST_BEND, FURTHEST_BEND)
    return tuple((x, y) for x, y in (moves.reshape(-1, 2).round(4) + 0.0).tolist())


def clockwise(corners: Points) -> Points:
    """Order a convex quad clockwise on screen, starting with the edge that runs most nearly rightward."""
    offsets = corners - corners.sum(axis=0) / len(corners)
    ring = corners[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
    edges = ring[_NEXT_CORNER] - ring
    lengths = np.maximum(np.hypot(edges[:, 0], edges[:, 1]), _SHORTEST_EDGE)
    rightward = edges[:, 0] / lengths
    first = int(rightward.argmax())
    return np.concatenate([ring[first:], ring[:first]])


def clockwise_nodes(nodes: Points) -> Points:
    """A square mesh, turned or flipped so that its corners stand as `clockwise` orders them."""
    wanted = clockwise(mesh_corners(nodes))
    poses = [np.rot90(side, turns) for side in (nodes, nodes[::-1]) for turns in range(4)]
    return min(poses, key=lambda pose: np.abs(mesh_corners(pose) - wanted).sum())


def area(polygon: Points | Quad) -> float:
    return float(cv2.contourArea(np.asarray(polygon, np.float32)))


def contains(polygon: Points | Quad, point: Point) -> bool:
    return cv2.pointPolygonTest(np.asarray(polygon, np.float32), point, measureDist=False) >= 0


def cell_at(outlines: Points, point: Point) -> Position | None:
    """The cell whose outline holds a point. `outlines` is (rows, columns, 4, 2)."""
    columns = int(outlines.shape[1])
    distances = np.linalg.norm(outlines.mean(axis=2) - point, axis=-1)
    for index in np.argsort(distances, axis=None)[:_CELLS_AT_A_NODE]:
        position = divmod(int(index), columns)
        if contains(outlines[position], point):
            return position
    return None


def centre(polygon: Points | Quad) -> Point:
    x, y = np.mean(polygon, axis=0)
    return float(x), float(y)


def as_quad(corners: Points) -> Quad:
    """Corners as plain numbers, fit for settings and JSON."""
    return tuple((round(float(x), 2), round(float(y), 2)) for x, y in corners)


def mesh_shape(mesh: Points) -> tuple[int, int]:
    """Its rows and columns of cells."""
    return mesh.shape[0] - 1, mesh.shape[1] - 1


def mesh_corners(mesh: Points) -> Points:
    """The outer quad of a mesh, which is the (rows + 1, columns + 1) nodes of a board."""
    return np.array([mesh[0, 0], mesh[0, -1], mesh[-1, -1], mesh[-1, 0]])


def mesh_cells(mesh: Points) -> Points:
    """Each cell's quad, as (rows, columns, 4, 2)."""
    return np.stack([mesh[:-1, :-1], mesh[:-1, 1:], mesh[1:, 1:], mesh[1:, :-1]], axis=2)


def mesh_of(outlines: Points) -> Points:
    """The mesh of cells whose quads are (rows, columns, 4, 2). Where two disagree, a node is the later one's."""
    rows, columns = outlines.shape[:2]
    mesh = np.empty((rows + 1, columns + 1, 2))
    mesh[1:, 1:] = outlines[:, :, 2]
    mesh[1:, :-1] = outlines[:, :, 3]
    mesh[:-1, 1:] = outlines[:, :, 1]
    mesh[:-1, :-1] = outlines[:, :, 0]
    return mesh


def cell_side(mesh: Points) -> float:
    """That of a square with the area of the mesh's average cell."""
    rows, columns = mesh_shape(mesh)
    return float(np.sqrt(area(mesh_corners(mesh)) / (rows * columns)))


def mesh_from_lines(xs: Floats, ys: Floats) -> Points:
    """The mesh where straight lines cross."""
    mesh = np.empty((len(ys), len(xs), 2))
    mesh[..., 0] = xs
    mesh[..., 1] = np.asarray(ys)[:, None]
    return mesh
