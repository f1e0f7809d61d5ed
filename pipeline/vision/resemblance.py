"""Naming colour crops after a few examples: gradient histograms and colour, with a kernel ridge regression."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from pipeline.core.arrays import Floats, Image, Ints, Rgb
from pipeline.vision.crops import SIDE
from pipeline.vision.likeness import distances

_WHITE = 235  # The brightest part of a board is brought to this level,
_MOST_GAIN = 2.0  # unless that takes more than this.
_DIRECTIONS = 8
_POOL = 4  # pixels
_SPREAD = 0.7  # of an edge, in pools
_FLAT = 0.3  # A crop with weaker edges than this is not stretched to match a clear symbol's.
_COLOUR_WEIGHT = 2 / np.sqrt(3 * (SIDE / _POOL) ** 2)
_HUE_WEIGHT = 1.5  # Pale tiles differ in little else.
_TAPER = np.sin(np.pi * (np.arange(SIDE // _POOL) + 0.5) / (SIDE // _POOL))

# Across, down and zoom. No two grids are cut alike, and no hand writes twice alike. Few examples get all of these.
_MOVES = [
    *((x, y, 1.0) for x, y in ((0, 0), (2, 0), (-2, 0), (0, 2), (0, -2))),
    *((0, 0, zoom) for zoom in (0.85, 1.15)),
    *((x, y, zoom) for zoom, x, y in product((1.0, 0.8, 1.25), (4, -4, 0), (4, -4, 0)) if x or y),
]
_WITHOUT_RIM = 1.18  # a zoom
_MOST_ROWS = 1200  # The time to fit goes by the cube of this.
_KERNEL_WIDTH = 0.5
_RIDGE = 0.03
_SHARPNESS = 5.6  # With the usual doubt, one of two classes must score 0.45 more than the other.
_FOR_MORE_CLASSES = 0.8  # Many poor rivals must not add up to a doubt.
_LEAST_REACH = 0.1  # Another piece of the same set lies about this far from the nearest example,
_REACH = 2.0  # or this many times as far as a class's own examples lie from each other.


def evenly_exposed(crops: Rgb) -> Rgb:
    """A board's crops, with the same brightness in any light."""
    white = np.quantile(crops[..., ::4, ::4, :].max(axis=-1), 0.95)
    exposed: Rgb = (crops * np.float32(min(_WHITE / max(white, 1), _MOST_GAIN))).clip(0, 255).astype(np.uint8)
    return exposed


def looks_of(crops: Rgb) -> Floats:
    """A row for each crop. It changes little with a shift of a pixel, with blur, or with hatching."""
    smooth = _blurred(crops.astype(np.float32) / 255, 1)
    down, across = np.gradient(smooth.mean(axis=-1), axis=(1, 2))
    turns = np.arange(_DIRECTIONS, dtype=np.float32) * np.float32(2 * np.pi / _DIRECTIONS)
    # Only the two nearest directions get a share of an edge.
    along = np.stack([across, down], axis=-1) @ np.array([np.cos(turns), np.sin(turns)])
    shares = np.maximum(along - np.cos(turns[1]) * np.hypot(across, down)[..., None], 0) / (1 - np.cos(turns[1]))
    edges = np.sqrt(_pooled(shares))
    edges /= np.linalg.norm(edges, axis=1, keepdims=True) + _FLAT
    colours = _pooled(smooth + _HUE_WEIGHT * (smooth - smooth.mean(axis=-1, keepdims=True)))
    return np.hstack([edges, _COLOUR_WEIGHT * colours]).astype(np.float32)


def _blurred(images: Floats, sigma: float) -> Floats:
    return np.stack([cv2.GaussianBlur(image, (0, 0), sigma, borderType=cv2.BORDER_REPLICATE) for image in images])


def _pooled(images: Floats) -> Floats:
    """Small, with the middle counting most: the rim has the grid's lines, and parts of the neighbours."""
    side = SIDE // _POOL
    small = images.reshape(len(images), side, _POOL, side, _POOL, -1).sum(axis=2).sum(axis=3) / _POOL**2
    pooled: Floats = _blurred(small, _SPREAD) * np.outer(_TAPER, _TAPER)[..., None]
    return pooled.reshape(len(images), -1)


def _moved(crops: Rgb, across: float, down: float, zoom: float) -> Rgb:
    middle = (SIDE - 1) / 2 * (1 - zoom)
    matrix = np.array([(zoom, 0, middle + across), (0, zoom, middle + down)])
    return np.stack([cv2.warpAffine(crop, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REFLECT) for crop in crops])


class Judged(NamedTuple):
    """Each has an entry for each crop."""

    chances: Floats  # of each class
    strangeness: Floats  # From 1 on, it is like no example of its likeliest class.
    example: Ints  # the nearest of those


@dataclass(frozen=True, eq=False)
class Ridge:
    """The examples' looks, also when they are moved, and the weight with which each speaks for each class."""

    classes: Ints  # of the examples
    looks: Floats  # all the examples', once for each move
    weights: Floats
    reaches: Floats  # of each class

    @classmethod
    def fitted(cls, crops: Rgb, classes: Ints, class_count: int) -> "Ridge":
        moves = _MOVES[: max(_MOST_ROWS // len(crops), 1)]
        looks = np.vstack([looks_of(_moved(crops, *move)) for move in moves])
        apart = distances(looks, looks)
        targets = np.tile(np.eye(class_count, dtype=np.float32)[classes], (len(moves), 1))
        kernel = np.exp(-apart / _KERNEL_WIDTH) + _RIDGE * np.eye(len(looks), dtype=np.float32)
        between = _of_best_move(apart[: len(crops)], len(crops))
        np.fill_diagonal(between, np.inf)
        reaches = np.full(class_count, _LEAST_REACH)
        for index in np.flatnonzero(np.bincount(classes) > 1):
            to_own = between[np.ix_(classes == index, classes == index)].min(axis=1)
            reaches[index] = max(_LEAST_REACH, _REACH * float(np.median(to_own)))
        return cls(classes, looks, np.linalg.solve(kernel, targets), reaches)

    def judge(self, crops: Rgb) -> Judged:
        apart = distances(looks_of(crops), self.looks)
        sharpness = _SHARPNESS + _FOR_MORE_CLASSES * np.log(len(self.reaches) - 1)
        odds = np.exp(sharpness * np.exp(-apart / _KERNEL_WIDTH) @ self.weights)
        odds[:, np.bincount(self.classes, minlength=len(self.reaches)) == 0] = 0
        likeliest = odds.argmax(axis=1)
        to_own = np.where(self.classes == likeliest[:, None], _of_best_move(apart, len(self.classes)), np.inf)
        chances = odds / odds.sum(axis=1, keepdims=True)
        return Judged(chances, to_own.min(axis=1) / self.reaches[likeliest], to_own.argmin(axis=1))

    def judge_twice(self, crops: Rgb) -> Judged:
        """Also without each crop's rim, into which a frame may reach. That counts only if it names the same class."""
        whole = self.judge(crops)
        inner = self.judge(_moved(crops, 0, 0, _WITHOUT_RIM))
        agrees = whole.chances.argmax(axis=1) == inner.chances.argmax(axis=1)
        is_nearer = agrees & (inner.strangeness < whole.strangeness)
        return Judged(
            np.where(is_nearer[:, None], inner.chances, whole.chances),
            np.where(is_nearer, inner.strangeness, whole.strangeness),
            np.where(is_nearer, inner.example, whole.example),
        )


def _of_best_move(apart: Floats, examples: int) -> Floats:
    nearest: Floats = apart.reshape(len(apart), -1, examples).min(axis=1)
    return nearest


def groups_of(crops: Rgb, reach: float) -> list[Image]:
    """The indexes of crops that look alike, the largest group first and in each the most typical crop."""
    looks = looks_of(crops)
    is_near = distances(looks, looks) <= reach
    left = np.ones(len(crops), bool)
    groups = []
    while left.any():
        typical = np.where(left, is_near[:, left].sum(axis=1), -1).argmax()
        members = np.union1d(np.flatnonzero(left & is_near[typical]), [typical])
        groups.append(members[distances(looks[[typical]], looks[members])[0].argsort()])
        left[members] = False
    return groups
