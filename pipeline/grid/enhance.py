"""The enhance stage: the picture as the later stages should see it. Usually that is as it is."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from pipeline.core.arrays import Gray, Points, Rgb
from pipeline.core.concerns import Advice
from pipeline.core.parameters import choice, slider
from pipeline.core.stage import Guess, Outcome, Stage
from pipeline.core.views import ImageView, View
from pipeline.grid.threshold import DARK, LIGHT
from pipeline.vision.colour import CHANNELS, GREY, STRONGEST, colour_steps, gain_over_grey, mixed, weights_of
from pipeline.vision.restoring import find_streak, undo_streak, without_stripes
from pipeline.vision.sampling import gray_at, pyramid, resized
from pipeline.vision.source import WORKING_SIZE, Source

_CLEAR_GAIN = 2.0  # With this many times the contrast of grey, the strongest mix is read first,
_SOME_GAIN = 1.1  # and with this many it is worth a try.
_NO_UNSHAKE = Advice("Show Unshake", show="enhance.unshake")
_ROOM_FOR_A_SMALL_BOARD = 2  # times the working size, at which its lines would run together
_LARGEST_WORKING_SIZE = 2560
_LARGEST = 1700  # pixels. A larger picture is enhanced at half its size or less, which no board needs more than.
_STREAK_SIZE = 960  # The long side at which a streak is measured.
_LEAST_SIGMA = 0.01  # OpenCV refuses a blur of 0, and this one changes nothing.
_STRETCHED_QUANTILES = 0.005, 0.995  # These go to
_BLACK, _WHITE = 30, 225  # these levels.
_CONTRAST_TILES = 8, 8
_SHARPENING_RADIUS = 1.5  # pixels at the working size


@dataclass(frozen=True)
class EnhanceParams:
    channel: str | None = choice(
        None,
        CHANNELS,
        help="Which colour to find lines in. Strongest is the mix that has the most contrast.",
        general=True,
    )
    median: int = slider(1, 1, 9, odd=True, unit="px", help="Removes specks from the picture itself. 1 leaves it.")
    destripe: str = choice("no", ("no", "yes"), help="Takes out fine stripes, such as the moire of a screen.")
    smoothing: float = slider(0.0, 0.0, 5.0, unit="px", help="Blurs away grain. 0 leaves it.")
    stretch: str = choice("no", ("no", "yes"), help="Spreads a dark or faded picture's levels from black to white.")
    contrast: float = slider(0.0, 0.0, 8.0, help="Stretches the contrast of each part of the picture. 0 leaves it.")
    sharpen: float = slider(0.0, 0.0, 4.0, help="Strengthens edges, for a picture that is out of focus. 0 leaves it.")
    unshake: str | None = choice(None, ("no", "yes"), help="Measures the streak of a camera that moved, and undoes it.")


@dataclass(frozen=True, eq=False)
class Enhanced(Source):
    """The picture in place of the source, at the same size."""

    unshake_is_set: bool = False  # by a person or by a guess

    def is_shaken(self) -> bool:
        """Whether it shows a streak that nobody has dealt with. This takes time."""
        return not self.unshake_is_set and streak_in(self.levels) is not None


def enhance(source: Source, params: EnhanceParams) -> Outcome[Enhanced]:
    """Choose the colour channel, and mend a poor picture."""
    steps = colour_steps(source.levels[-1])
    gain = gain_over_grey(steps)
    channel = params.channel or (STRONGEST if gain >= _CLEAR_GAIN else GREY)
    chosen = {"channel": channel, "unshake": params.unshake or "no"}
    height, width = source.image.shape[:2]
    other_channel = GREY if channel == STRONGEST else STRONGEST
    guesses = [Guess("channel", {"enhance.channel": other_channel})] if gain >= _SOME_GAIN else []
    if (long_side := max(height, width)) > _ROOM_FOR_A_SMALL_BOARD * WORKING_SIZE:
        size = min(long_side, _LARGEST_WORKING_SIZE)
        guesses += [Guess("small board", {"source.size": size, "threshold.method": method}) for method in (DARK, LIGHT)]

    original = next((level for level in source.levels if max(level.shape) <= _LARGEST), source.levels[-1])
    image = original
    unchanged = Enhanced(source.levels, source.gray, unshake_is_set=params.unshake is not None)
    if params.unshake == "yes":
        if (streak := streak_in(source.levels)) is None:
            return Outcome(unchanged, chosen, failure="No streak of a shaken camera shows.", advice=[_NO_UNSHAKE])
        image = undo_streak(image, streak * max(image.shape))
    if params.median > 1:
        image = cv2.medianBlur(image, params.median)
    if params.destripe == "yes":
        image = without_stripes(image)
    if params.smoothing or params.stretch == "yes":
        image = _smoothed(image, params.smoothing * max(image.shape) / WORKING_SIZE, params.stretch == "yes")
    if params.contrast:
        image = _with_local_contrast(image, params.contrast)
    if params.sharpen:
        image = _sharpened(image, params.sharpen)

    if image is original and channel == GREY:
        return Outcome(unchanged, chosen, guesses)
    levels = source.levels if image is original else pyramid(cv2.resize(image, (width, height)))
    weights = None if channel == GREY else weights_of(channel, steps)
    size = max(source.gray.shape)
    gray = gray_at(levels, size) if weights is None else mixed(resized(levels, size), weights)
    return Outcome(replace(unchanged, levels=levels, gray=gray, weights=weights), chosen, guesses)


def streak_in(levels: tuple[Rgb, ...]) -> Points | None:
    """As a share of the picture's long side."""
    size = min(_STREAK_SIZE, max(levels[0].shape))
    streak = find_streak(gray_at(levels, size))
    return None if streak is None else streak / size


def _smoothed(image: Rgb, sigma: float, stretched: bool) -> Rgb:
    """Stretching comes after the blur and before any rounding, since a dark picture has few levels."""
    smooth = cv2.GaussianBlur(image.astype(np.float32), (0, 0), max(sigma, _LEAST_SIGMA))
    if stretched:
        gray = cv2.transform(smooth, np.full((1, 3), 1 / 3))  # Each channel has its own noise, so all count alike.
        low, high = np.quantile(gray[::3, ::3], _STRETCHED_QUANTILES)
        gain = (_WHITE - _BLACK) / max(high - low, 1)
        smooth += (_BLACK + gain * (gray - low) - gray)[..., None]  # Its colours are mostly noise, and stay weak.
    return smooth.clip(0, 255).astype(np.uint8)


def _with_local_contrast(image: Rgb, limit: float) -> Rgb:
    """Adaptive histogram equalization, with a limit on how steep it may be. Colours keep their hue."""
    lightness, *colour = cv2.split(cv2.cvtColor(image, cv2.COLOR_RGB2YCrCb))
    equalized: Gray = cv2.createCLAHE(limit, _CONTRAST_TILES).apply(lightness)
    return cv2.cvtColor(cv2.merge([equalized, *colour]), cv2.COLOR_YCrCb2RGB)


def _sharpened(image: Rgb, amount: float) -> Rgb:
    """An unsharp mask."""
    soft = cv2.GaussianBlur(image, (0, 0), _SHARPENING_RADIUS * max(image.shape) / WORKING_SIZE)
    return cv2.addWeighted(image, 1 + amount, soft, -amount, 0)


def _views(enhanced: Source, _source: Source) -> list[View]:
    return [ImageView("Channel", enhanced.gray, enhanced.frame), ImageView("In colour", enhanced.image)]


ENHANCE = Stage("enhance", ("source",), enhance, _views, EnhanceParams)
