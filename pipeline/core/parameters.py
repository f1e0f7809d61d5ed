"""Parameters, declared once as the fields of a stage's frozen dataclass."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any

import cv2
import numpy as np

from pipeline.core.arrays import Quad
from pipeline.core.geometry import area

Span = tuple[float, float]
Value = int | float | str | Span | Quad
Settings = Mapping[str, Value]  # by "stage.name"; what is absent has its default, or is automatic
AUTO = "auto"
_LEAST_QUAD_AREA = 16  # pixels; anything smaller has no usable perspective
_FURTHEST_CORNER = 1e6


class SettingError(ValueError):
    """A setting has an unknown name, or a value that it does not allow."""


@dataclass(frozen=True)
class Slider:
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
        if self.whole:
            return 2 if self.odd else 1
        return float(10 ** math.floor(math.log10((self.high - self.low) / 40)))

    @property
    def allowed(self) -> str:
        kind = "an odd number" if self.odd else "a whole number" if self.whole else "a number"
        return f"{kind} from {self.low:g} to {self.high:g}"

    def nearest(self, number: float) -> float:
        """The allowed value closest to a number."""
        number = min(max(number, self.low), self.high)
        return int(self.low + round((number - self.low) / self.step) * self.step) if self.whole else round(number, 3)

    def parse(self, raw: Any) -> Value:
        number = float(raw)
        if not self.low <= number <= self.high or (self.whole and (number - self.low) % self.step):
            raise ValueError(raw)
        return int(number) if self.whole else number


@dataclass(frozen=True)
class Choice:
    """One of a few named values."""

    default: int | str | None
    options: tuple[int | str, ...]
    help: str
    unit: str = ""

    @property
    def allowed(self) -> str:
        return "one of " + ", ".join(map(str, self.options))

    def parse(self, raw: Any) -> Value:
        return self.options[[str(option).lower() for option in self.options].index(str(raw).lower())]


@dataclass(frozen=True)
class Corners:
    """A quad in the source picture."""

    help: str
    default: None = None
    unit: str = "px"
    allowed: str = "the four corners of a convex shape, as x,y,x,y,x,y,x,y"

    def parse(self, raw: Any) -> Value:
        quad = np.array(raw.split(",") if isinstance(raw, str) else raw, np.float64).reshape(4, 2)
        if not (np.abs(quad) < _FURTHEST_CORNER).all() or area(quad) < _LEAST_QUAD_AREA:
            raise ValueError(raw)
        if not cv2.isContourConvex(quad.astype(np.float32)):
            raise ValueError(raw)
        return tuple((float(x), float(y)) for x, y in quad)


@dataclass(frozen=True)
class Range:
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
        start, end = (round(float(number)) for number in (raw.split(",") if isinstance(raw, str) else raw))
        if not self.low <= start <= end <= self.high:
            raise ValueError(raw)
        return start, end


@dataclass(frozen=True)
class File:
    """A file's path, or nothing."""

    help: str
    default: str = ""
    unit: str = ""
    allowed: str = "a file's path"

    def parse(self, raw: Any) -> Value:
        return str(os.fspath(raw))


Parameter = Slider | Choice | Range | Corners | File


def _declare(parameter: Parameter) -> Any:
    return field(default=parameter.default, metadata={"parameter": parameter})


def slider(
    default: float | None, low: float, high: float, *, help: str, unit: str = "", odd: bool = False, tuned: bool = True
) -> Any:
    """Declare a number. A default of None means that it is chosen automatically."""
    return _declare(Slider(default, low, high, help, unit, odd, tuned))


def choice(default: int | str | None, options: tuple[int | str, ...], *, help: str, unit: str = "") -> Any:
    """Declare one of a few values. A default of None means that it is chosen automatically."""
    return _declare(Choice(default, options, help, unit))


def span(default: Span, low: int, high: int, *, help: str, unit: str = "") -> Any:
    """Declare a range."""
    return _declare(Range(default, low, high, help, unit))


def file(*, help: str) -> Any:
    """Declare an optional file."""
    return _declare(File(help))


def corners(*, help: str) -> Any:
    """Declare a quad that is found automatically and can be dragged."""
    return _declare(Corners(help))


@cache
def declared(params: type | None) -> dict[str, Parameter]:
    """The parameters of a stage's dataclass, by name."""
    return {f.name: f.metadata["parameter"] for f in fields(params)} if params else {}


def validate(parameters: Mapping[str, Parameter], settings: Mapping[str, Any]) -> dict[str, Value]:
    """Turn settings as typed or stored into values, or say which one is wrong."""
    values = {}
    for key, raw in settings.items():
        if key not in parameters:
            stage = key.partition(".")[0]
            known = [k for k in parameters if k.startswith(f"{stage}.")] or list(parameters)
            raise SettingError(f"There is no setting {key!r}. Try {', '.join(known)}.")
        parameter = parameters[key]
        automatic = parameter.default is None
        if automatic and isinstance(raw, str) and raw == AUTO:
            continue
        try:
            values[key] = parameter.parse(raw)
        except (ValueError, TypeError, OverflowError):
            allowed = parameter.allowed + (f", or {AUTO}" if automatic else "")
            raise SettingError(f"{key} must be {allowed}, not {raw!r}.") from None
    return values
