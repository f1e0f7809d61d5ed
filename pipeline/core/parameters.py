"""Parameters, declared once as the fields of a stage's frozen dataclass.

Each kind says what it allows, and parses a value as it was typed or stored. `parse` raises for any other.
"""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, Unpack

import cv2
import numpy as np

from pipeline.core.arrays import Points, Quad
from pipeline.core.geometry import FURTHEST_BEND, area

Span = tuple[float, float]
Value = int | float | str | Span | Quad
Settings = Mapping[str, Value]  # by "stage.name"; what is absent has its default, or is automatic

AUTO = "auto"
_FEWEST_STEPS = 40  # along a slider whose numbers are not whole
_DECIMALS = 3
_LEAST_QUAD_AREA = 16  # pixels; anything smaller has no usable perspective
_FURTHEST_CORNER = 1e6


class SettingError(ValueError):
    """A setting has an unknown name, or a value that it does not allow."""


class Idle(NamedTuple):
    """When a parameter has no effect: when the output of a stage, its own or an earlier one, passes a test."""

    stage: str
    when: Callable[[Any], bool]
    reason: str  # to follow "It has no effect: "


class _Effect(TypedDict, total=False):
    """The optional arguments of a declaration that say when and where its parameter has an effect."""

    idle: Idle
    seen_in: tuple[str, ...]
    general: bool
    needs: Settings


@dataclass(frozen=True, kw_only=True)
class _Declaration:
    """What all kinds of parameter share."""

    idle: Idle | None = None
    seen_in: tuple[str, ...] = ()  # the titles of the views that it changes, the best first; none if it changes all
    # Said of an automatic one: it is a way of reading, and no fact about one board, such as its turn. So a value that
    # is pinned for one picture also suits others like it, and one that the search guesses is a fallback.
    general: bool = False
    # What other settings must be for it to act. Moving its control pins them, so that no retry takes its effect away.
    needs: Settings = field(default_factory=dict, compare=False)

    @property
    def automatic(self) -> bool:
        """Whether its stage chooses a value for each picture, unless one is set."""
        return vars(self)["default"] is None  # Each kind declares that field, with its own type.


@dataclass(frozen=True)
class Slider(_Declaration):
    """A number in a range. It is whole if its limits are."""

    default: float | None
    low: float
    high: float
    help: str
    unit: str = ""
    odd: bool = False
    tuned: bool = True  # False for what judges a reading: tuning that would only hide doubt

    @property
    def whole(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)

    @property
    def step(self) -> float:
        """The distance from one value to the next. For fractions, it is a power of ten."""
        if self.whole:
            return 2 if self.odd else 1
        largest = (self.high - self.low) / _FEWEST_STEPS
        return float(10 ** math.floor(math.log10(largest)))

    @property
    def allowed(self) -> str:
        limits = f"from {self.low:g} to {self.high:g}"
        if self.odd:
            return f"an odd number {limits}"
        return f"a whole number {limits}" if self.whole else f"a number {limits}"

    def nearest(self, number: float) -> float:
        """The allowed value closest to a number."""
        number = min(max(number, self.low), self.high)
        if not self.whole:
            return round(number, _DECIMALS)
        steps = round((number - self.low) / self.step)
        return int(self.low + steps * self.step)

    def parse(self, raw: Any) -> Value:
        number = float(raw)
        between_steps = self.whole and (number - self.low) % self.step != 0
        if between_steps or not self.low <= number <= self.high:
            raise ValueError(raw)
        return int(number) if self.whole else number


@dataclass(frozen=True)
class Choice(_Declaration):
    """One of a few named values."""

    default: int | str | None
    options: tuple[int | str, ...]
    help: str
    unit: str = ""

    @property
    def allowed(self) -> str:
        return "one of " + ", ".join(map(str, self.options))

    def parse(self, raw: Any) -> Value:
        spellings = [str(option).lower() for option in self.options]
        return self.options[spellings.index(str(raw).lower())]


@dataclass(frozen=True)
class Corners(_Declaration):
    """A quad in the source picture."""

    help: str
    default: None = None
    unit: str = "px"
    allowed: str = "the four corners of a convex shape, as x,y,x,y,x,y,x,y"

    def parse(self, raw: Any) -> Value:
        quad = np.array(_as_list(raw), np.float64).reshape(4, 2)
        if not is_usable_quad(quad):
            raise ValueError(raw)
        return tuple((float(x), float(y)) for x, y in quad)


@dataclass(frozen=True)
class Bend(Corners):
    """How far each of 4 by 4 nodes of a board lies from its place on a flat one, as a share of the board."""

    unit: str = ""
    allowed: str = "x,y for each of 16 nodes, from -0.5 to 0.5"

    def parse(self, raw: Any) -> Value:
        moves = np.array(_as_list(raw), np.float64).reshape(16, 2)
        if not (np.abs(moves) <= FURTHEST_BEND).all():
            raise ValueError(raw)
        return tuple((float(x), float(y)) for x, y in moves)


def is_usable_quad(quad: Points | Quad) -> bool:
    """Whether four corners can be a board's: finite, convex and not tiny."""
    if not (np.abs(quad) < _FURTHEST_CORNER).all() or area(quad) < _LEAST_QUAD_AREA:
        return False
    return cv2.isContourConvex(np.asarray(quad, np.float32))


@dataclass(frozen=True)
class Range(_Declaration):
    """Two whole numbers, the lower first."""

    default: Span
    low: int
    high: int
    help: str
    unit: str = ""

    @property
    def allowed(self) -> str:
        return f"two numbers from {self.low} to {self.high}, as low,high"

    def parse(self, raw: Any) -> Value:
        start, end = (round(float(number)) for number in _as_list(raw))
        if not self.low <= start <= end <= self.high:
            raise ValueError(raw)
        return start, end


@dataclass(frozen=True)
class File(_Declaration):
    """A file's path, or nothing."""

    help: str
    default: str = ""
    unit: str = ""
    allowed: str = "a file's path"

    def parse(self, raw: Any) -> Value:
        return str(os.fspath(raw))


Parameter = Slider | Choice | Range | Corners | File


def _as_list(raw: Any) -> Any:
    """A value's numbers, which are typed with commas between them, and stored as a list."""
    return raw.split(",") if isinstance(raw, str) else raw


def _declare(parameter: Parameter) -> Any:
    return field(default=parameter.default, metadata={"parameter": parameter})


def slider(
    default: float | None,
    low: float,
    high: float,
    *,
    help: str,
    unit: str = "",
    odd: bool = False,
    tuned: bool = True,
    **effect: Unpack[_Effect],
) -> Any:
    """Declare a number. A default of None means that it is chosen automatically."""
    return _declare(Slider(default, low, high, help, unit, odd, tuned, **effect))


def choice(
    default: int | str | None, options: tuple[int | str, ...], *, help: str, unit: str = "", **effect: Unpack[_Effect]
) -> Any:
    """Declare one of a few values. A default of None means that it is chosen automatically."""
    return _declare(Choice(default, options, help, unit, **effect))


def span(default: Span, low: int, high: int, *, help: str, unit: str = "", **effect: Unpack[_Effect]) -> Any:
    """Declare a range."""
    return _declare(Range(default, low, high, help, unit, **effect))


def file(*, help: str) -> Any:
    """Declare an optional file."""
    return _declare(File(help))


def corners(*, help: str) -> Any:
    """Declare a quad that is found automatically and can be dragged."""
    return _declare(Corners(help))


def bend(*, help: str) -> Any:
    """Declare how the board within a quad bends."""
    return _declare(Bend(help))


def title_of(key: str) -> str:
    """A setting's name for people: "Least ink" for "cells.least_ink"."""
    _, _, name = key.partition(".")
    return name.replace("_", " ").capitalize()


def name_setting(key: str) -> str:
    """The same with its stage: "Least ink in Cells"."""
    stage, _, _ = key.partition(".")
    return f"{title_of(key)} in {stage.capitalize()}"


def name_values(settings: Settings) -> str:
    """Such as "Turn in Warp set to 90, Median in Cells set to 3"."""
    return ", ".join(f"{name_setting(key)} set to {value}" for key, value in settings.items())


@cache
def declared(params: type | None) -> dict[str, Parameter]:
    """The parameters of a stage's dataclass, by name."""
    if params is None:
        return {}
    return {declaration.name: declaration.metadata["parameter"] for declaration in fields(params)}


class Stamp(NamedTuple):
    """What tells a file from another, and from its earlier self, without reading it."""

    path: Path
    inode: int = 0  # Our own writes replace a file, so this changes even where the clock is coarse.
    size: int = 0
    changed_at: int = 0


def stamp_of(name: str) -> Stamp:
    """A file that is not there has one too. Whoever opens it says what is wrong."""
    path = Path(name).absolute()
    try:
        status = path.stat()
    except (OSError, ValueError):
        return Stamp(path)
    return Stamp(path, status.st_ino, status.st_size, status.st_mtime_ns)
