"""The numbers behind a view: the data that its image is only a drawing of."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial

import numpy as np

from pipeline.core.arrays import Floats, Image
from pipeline.core.parameters import Span

CHANNEL_NAMES = ("red", "green", "blue")
FULL_RANGE: Span = 0, 255  # of an image's levels
_FEW_UNITS = 10  # A quantity whose span is no wider is written with decimals.


@dataclass(frozen=True, eq=False)
class Quantity:
    """A number for each pixel of a view, or for each patch of a gallery. They are measured when looked at."""

    name: str
    measure: Callable[[], Floats]
    span: Span = (0, 1)  # of its usual values
    _: KW_ONLY
    unit: str = ""
    setting: str = ""  # the slider or the range, in the same unit, that a stage compares it with
    wraps: bool = False  # whether the ends of its span meet, as those of a hue do

    @cached_property
    def values(self) -> Floats:
        return self.measure()

    def write(self, value: float) -> str:
        low, high = self.span
        decimals = 2 if high - low <= _FEW_UNITS else 0
        return f"{value:z.{decimals}f}{self.unit}"


def channels_of(image: Image, in_colour: bool) -> tuple[Quantity, ...]:
    """The quantities of an image that is its own data."""
    if not in_colour:
        return (Quantity("grey", lambda: image, FULL_RANGE),)
    return tuple(
        Quantity(name, partial(_channel, image, index), FULL_RANGE) for index, name in enumerate(CHANNEL_NAMES)
    )


def shares_of(levels: Image) -> Floats:
    """Levels from 0 to 255 as numbers from 0 to 1."""
    shares: Floats = levels / np.float32(255)
    return shares


def _channel(image: Image, index: int) -> Image:
    return image[..., index]
