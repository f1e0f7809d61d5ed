"""Undoing what shows in a picture's spectrum: the streak of a camera that moved in a straight line, and moire.

A streak multiplies the picture's spectrum by a sinc, whose zeros repeat at the streak's length. The cepstrum,
the transform of the spectrum's logarithm, shows that as one sharp dip. A Wiener filter then undoes the streak.
"""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from pipeline.core.arrays import Floats, Gray, Points, Rgb

_FEWEST_PATCHES = 4
_RIM = 8  # pixels of a crop that may hold the grid's lines
_DIRECTIONS = (0, 1), (1, 0), (1, 1), (1, -1)
_FAR = 4  # pixels
_STREAKED = 0.053  # Photos that are merely out of focus stay above this.
_CORNER = slice(3, 10)  # pixels of a crop, clear of a symbol
_QUIET_SHARE = 0.25  # The corners of so many crops are surely free of pencil marks.
_STRIPED = 12  # levels of a cleaned crop. Those of shaken photos vary by up to 7, and with moire mostly by over 20.

_TILE = 256  # pixels. The spectra of many tiles are averaged, which evens out what they show.
_TILES = 4  # each way
_NOISE_POWER = 100.0  # Keeps the logarithm from digging into frequencies that hold nothing.
_SHORTEST = 3.5  # pixels. Nearer its centre, the cepstrum shows the lens and the compression.
_LONGEST = 48
_LEAST_DIP = 0.025
_NOISE_SHARE = 0.01  # of the signal's power. Less sharpens more, and rings more.


_STRIPE_TILE = 64  # pixels, in which moire is about even
_WIDEST_STRIPE = 18  # pixels
_STRIPE_CUT = 3  # The higher, the less is left of such a frequency.
_STRIPE_PEAK = 2.6  # A frequency with this many times the usual strength of those as fine belongs to a stripe.


def seem_streaked(patches: Gray) -> bool:
    """A quick look at crops of symbols: whether their edges are soft, and softer one way than the others."""
    if len(patches) < _FEWEST_PATCHES:
        return False
    values = patches.astype(np.float32)
    middle = values[:, _RIM:-_RIM, _RIM:-_RIM]

    def change(shift: tuple[int, int]) -> float:
        down, across = shift
        moved = values[:, _RIM - down : -_RIM - down, _RIM - across : -_RIM - across]
        differences = (moved - middle).ravel()
        return float(differences @ differences) / len(differences) + 1e-6

    # Across a sharp edge, one pixel changes nearly as much as several do.
    sharpness = [change((y, x)) / change((_FAR * y, _FAR * x)) / np.hypot(x, y) for y, x in _DIRECTIONS]
    evenness = min(sharpness) / max(sharpness)
    return bool(min(sharpness) * evenness < _STREAKED)


def are_striped(patches: Gray) -> bool:
    """Whether moire runs through the crops. It too is softer one way, but it fills the corners that a streak spares."""
    corners = patches[:, _CORNER, _CORNER].astype(np.float32)
    corners -= corners.mean(axis=1, keepdims=True)  # This takes out the grid's lines.
    corners -= corners.mean(axis=2, keepdims=True)
    return bool(np.quantile(corners.std(axis=(1, 2)), _QUIET_SHARE) > _STRIPED)


def find_streak(gray: Gray) -> Points | None:
    """How far the picture moved, as (x, y) in pixels; None if it shows no streak."""
    cepstrum = _cepstrum(gray)
    offsets = np.arange(-_LONGEST, _LONGEST + 1)
    offsets_x, offsets_y = np.meshgrid(offsets, offsets)
    radii = np.hypot(offsets_x, offsets_y)
    # A lens that is out of focus digs a ring, and a streak only a point.
    rings = radii.round().astype(int)
    ring_means = np.bincount(rings.ravel(), cepstrum.ravel()) / np.bincount(rings.ravel())
    dips = np.where((radii > _SHORTEST) & (radii < _LONGEST - 1), ring_means[rings] - cepstrum, 0)
    # The cepstrum is rougher near its centre, so a dip there counts for less.
    row, column = divmod(int((dips * np.sqrt(radii)).argmax()), dips.shape[1])
    if dips[row, column] < _LEAST_DIP:
        return None
    around = np.s_[row - 1 : row + 2, column - 1 : column + 2]
    weights = np.maximum(dips[around], 0) ** 2
    return np.array([np.average(offsets_x[around], weights=weights), np.average(offsets_y[around], weights=weights)])


def _cepstrum(gray: Gray) -> Floats:
    """Its middle, with the origin at (_LONGEST, _LONGEST)."""
    padded = np.pad(gray, [(0, max(_TILE - side, 0)) for side in gray.shape], mode="edge").astype(np.float32)
    window = cv2.createHanningWindow((_TILE, _TILE), cv2.CV_32F)
    powers = []
    for top in np.linspace(0, padded.shape[0] - _TILE, _TILES).astype(int):
        for left in np.linspace(0, padded.shape[1] - _TILE, _TILES).astype(int):
            tile = padded[top : top + _TILE, left : left + _TILE]
            spectrum = cv2.dft((tile - tile.mean()) * window, flags=cv2.DFT_COMPLEX_OUTPUT)[:, : _TILE // 2 + 1]
            powers.append(spectrum[..., 0] ** 2 + spectrum[..., 1] ** 2)
    cepstrum = np.fft.fftshift(np.fft.irfft2(np.log(np.mean(powers, axis=0) + _NOISE_POWER)))
    middle = slice(_TILE // 2 - _LONGEST, _TILE // 2 + _LONGEST + 1)
    return cepstrum[middle, middle]


def undo_streak(image: Rgb, streak: Points) -> Rgb:
    """The picture as a still camera would have taken it, with some ringing."""
    height, width = image.shape[:2]
    rim = 2 * int(np.linalg.norm(streak)) + 2
    shape = cv2.getOptimalDFTSize(height + 2 * rim), cv2.getOptimalDFTSize(width + 2 * rim)
    padded = cv2.copyMakeBorder(image, rim, shape[0] - height - rim, rim, shape[1] - width - rim, cv2.BORDER_REFLECT)

    # The spectrum of a straight streak is known, so it need not be drawn.
    frequencies_y = np.fft.fftfreq(shape[0]).astype(np.float32)[:, None]
    frequencies_x = np.fft.rfftfreq(shape[1]).astype(np.float32)
    blur = np.sinc(frequencies_x * np.float32(streak[0]) + frequencies_y * np.float32(streak[1]))
    wiener = blur * (1 + _NOISE_SHARE) / (blur**2 + _NOISE_SHARE)
    planes = [np.fft.irfft2(np.fft.rfft2(plane.astype(np.float32)) * wiener, shape) for plane in cv2.split(padded)]
    sharp = np.stack(planes, axis=-1)[rim : rim + height, rim : rim + width]
    return np.clip(sharp, 0, 255).astype(np.uint8)


def without_stripes(image: Rgb) -> Rgb:
    """Tile by tile, each fine frequency that stands out is cut down. Stripes scale the light: hence the logarithm."""
    side, hop = _STRIPE_TILE, _STRIPE_TILE // 2
    height, width = image.shape[:2]
    padding = ((0, 0), (hop, hop + -height % hop), (hop, hop + -width % hop))
    planes = np.pad(np.log1p(image.astype(np.float32)).transpose(2, 0, 1), padding, mode="symmetric")
    slope = np.sin(np.pi * (np.arange(side, dtype=np.float32) + 0.5) / side)
    window = np.outer(slope, slope)  # Used twice, it adds up to 1 over the tiles that overlap.
    rings = (side * np.hypot(np.fft.fftfreq(side)[:, None], np.fft.rfftfreq(side))).round().astype(int)
    ring_means = np.equal.outer(rings.ravel(), np.arange(rings.max() + 1)) / np.bincount(rings.ravel())

    stripes = np.zeros_like(planes)
    for top in range(0, planes.shape[1] - hop, hop):
        tiles = sliding_window_view(planes[:, top : top + side], side, axis=2)[:, :, ::hop].transpose(2, 0, 1, 3)
        spectra = np.fft.rfft2((tiles - tiles.mean(axis=(2, 3), keepdims=True)) * window)
        strength = np.abs(spectra).mean(axis=1) + 1e-6
        usual = np.exp(np.log(strength).reshape(len(tiles), -1) @ ring_means)[:, rings]
        excess = (1 - (_STRIPE_PEAK * usual / strength) ** _STRIPE_CUT).clip(0) * (rings > side / _WIDEST_STRIPE)
        for index, tile in enumerate(np.fft.irfft2(spectra * excess[:, None].astype(np.float32)) * window):
            stripes[:, top : top + side, index * hop : index * hop + side] += tile
    plain = np.expm1(planes - stripes)[:, hop : hop + height, hop : hop + width]
    return np.ascontiguousarray(plain.transpose(1, 2, 0).clip(0, 255), np.uint8)
