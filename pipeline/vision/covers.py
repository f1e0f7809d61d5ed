"""A small learned model that marks what lies on a printed grid or washes it out: a finger, a pen, a note, glare.

It sees the whole board, straightened, since a cover shows most clearly by the lines that it breaks.
"""

import cv2
import numpy as np

from pipeline.core.arrays import Bools, Floats, Gray, Image, Points, Rgb
from pipeline.vision.crops import SIDE, Cleaned
from pipeline.vision.networks import infer
from pipeline.vision.sampling import halved_to_fit, sample

PITCH = 16  # pixels for a cell in the model's input
RIM = 0.5  # cells around the board that it sees too
PARTS = 4  # Its output has this many values along a cell.

_NEAR = 0.25  # cells from the rim's outer edge. A picture that ends further out shows enough of a cover.
_DARKEST_PAPER = 40.0  # Keeps ratios to a black background finite.
_MOST_DEVIATION = 1.5  # from the paper's colour, as a share of its brightness
_DETAIL_WINDOW = 9  # pixels
_CONTRAST_WINDOW = 33
_NOISE_FLOOR = 1.5  # grey levels; flat paper is not amplified beyond this

_WIDER_THAN_A_STROKE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (11, 11))
_MIDDLE = slice(12, SIDE - 12)  # where a blot that hides a symbol has its centre
_INSIDE = slice(6, SIDE - 6, 4)  # enough of a crop to show its paper
_START = slice(2, 6)  # of a row or a column, within the grid's lines
_END = slice(SIDE - 6, SIDE - 2)
_CORNERS = (_START, _START), (_START, _END), (_END, _END), (_END, _START)  # clockwise
_RIM_RADIUS = 13  # pixels
_FROM_THE_CENTRE = np.hypot(*(np.indices((SIDE, SIDE)) - (SIDE - 1) / 2))
_RIM = _FROM_THE_CENTRE.round() == _RIM_RADIUS
_DARKEST_BLOT_PAPER = 20.0  # Without it, the faint shades of a dark theme would be large ratios.

# Colours of patches are compared by their logarithms, so that a step is a share of the light.
_BLACK_LEVEL = 30
_UNDER_A_SYMBOL = slice(10, SIDE - 10, 2)
_OTHER_COLOUR = 0.07  # Grain and creases seldom set a cell's middle further than this apart from all around it.
_OTHER_HUE = 0.24  # A whole cell needs this, since a shadow has a hue too.
_FLAT = 0.3  # A patch varies by less than this share of its step from the paper.
_BEYOND_USUAL = (
    2  # Tiles and blurred lines set every middle apart from its corners, so a patch needs this many times that.
)
_BLURRED_RIM = 0.2  # With more of its crop about halfway between patch and paper, it is a shadow.
_HUES = np.array([[1, -1, 0], [0, 1, -1], [-1, 0, 1]], np.float32)
_NO_GRAIN = 0.001
_TO_THE_SIDES = SIDE - 2  # pixels
_LOPSIDED = 0.07  # of its pixels have no mirror image


def straighten(levels: tuple[Rgb, ...], mesh: Points, pitch: int = PITCH) -> Rgb:
    """A board and its rim, with square cells."""
    rows, columns = (positions(nodes - 1, pitch) for nodes in mesh.shape[:2])
    return sample(halved_to_fit(levels, mesh, pitch), mesh, rows, columns)


def positions(cells: int, pitch: int) -> Floats:
    """Where each pixel along a straightened board lies, in cells."""
    return (np.arange(round((cells + 2 * RIM) * pitch)) + 0.5) / pitch - RIM


def model_input(board: Rgb, known: Bools) -> Floats:
    """Five planes: the colour against the board's usual one, the detail, and the brightness, which shows glare.

    `known` is false for what lies outside the picture. That is shown as bare paper.
    """
    sparse = board[::5, ::5][known[::5, ::5]]
    paper = np.median(sparse, axis=0) if len(sparse) else np.zeros(3)
    image = board.astype(np.float32)
    if not known.all():
        image[~known] = paper
    gray = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)

    brightness = float(paper.mean()) + _DARKEST_PAPER
    colours = [(plane - level) / brightness for plane, level in zip(cv2.split(image), paper.tolist(), strict=True)]
    detail = gray - cv2.blur(gray, (_DETAIL_WINDOW, _DETAIL_WINDOW))
    contrast = cv2.blur(np.abs(detail), (_CONTRAST_WINDOW, _CONTRAST_WINDOW)) + _NOISE_FLOOR
    planes = np.stack([*colours, detail / (np.abs(detail) + contrast), gray / 255])
    return np.clip(planes, -_MOST_DEVIATION, _MOST_DEVIATION, out=planes)


def find_covers(board: Rgb, known: Bools) -> Floats:
    """The chance that each part of a straightened board is hidden, with PARTS values along each cell and no rim."""
    inputs = [model_input(board, known)]
    near = round(_NEAR * PITCH)
    if not known[near:-near, near:-near].all():
        # Cut short by the picture's edge, a finger looks like a mark in a cell. In `board` it runs on beyond the edge.
        inputs.append(model_input(board, np.ones_like(known)))
    chances: Floats = np.max([infer("covers", planes[None])[0, 0] for planes in inputs], axis=0)
    rim = round(RIM * PARTS)
    return chances[rim:-rim, rim:-rim]


def blot_darkness(crops: Rgb) -> Floats:
    """How much darker than its paper each crop's darkest solid patch is: 0 for not at all, and near 1 for black."""
    grey = cv2.cvtColor(crops.reshape(-1, SIDE, 3), cv2.COLOR_RGB2GRAY)
    without_strokes = cv2.dilate(grey, _WIDER_THAN_A_STROKE).reshape(-1, SIDE, SIDE)
    patch = without_strokes[:, _MIDDLE, _MIDDLE].min(axis=(1, 2))
    each_crop = grey.reshape(-1, SIDE, SIDE)
    usual_paper = np.median(each_crop[:, _INSIDE, _INSIDE])
    paper = np.minimum(_paper_level(each_crop), usual_paper)  # In a dark theme, notes or gaps lighten the corners.
    paper = np.minimum(paper, each_crop[:, _RIM].max(axis=1))  # An app's disc fills its cell up to the rim.
    darkness: Floats = (paper - patch) / (paper + _DARKEST_BLOT_PAPER)
    return darkness


def flat_patches(crops: Rgb, cleaned: Cleaned) -> Bools:
    """Which of a board's crops, given as (rows, columns, ...), have a sticker or tape where a symbol would be.

    In a screenshot, a patch that fills its cell or reaches squarely to its sides is the app's highlight.
    """
    each_crop = crops.reshape(-1, SIDE, SIDE, 3)
    middles = _log(each_crop[:, _UNDER_A_SYMBOL, _UNDER_A_SYMBOL].reshape(len(each_crop), -1, 3))
    colours = middles.mean(axis=1)
    unevenness = middles.std(axis=1).max(axis=1)
    corners = _log(np.array([np.median(each_crop[:, rows, columns], axis=(1, 2)) for rows, columns in _CORNERS]))
    edges = np.sort(np.abs(corners - colours).max(axis=2), axis=0)[1]  # A patch may reach into one corner.
    is_flat = unevenness < _OTHER_COLOUR
    if not is_flat.any():
        return np.zeros(crops.shape[:2], bool)
    least_step = max(_OTHER_COLOUR, _BEYOND_USUAL * np.median(edges[is_flat]))
    is_screenshot = cleaned.is_screenshot or np.median(unevenness[is_flat]) < _NO_GRAIN
    papers = np.where(is_flat[:, None], colours, _log(cleaned.paper_colour))

    places = np.argwhere(np.ones(crops.shape[:2]))
    is_neighbour = np.abs(places[:, None] - places).max(axis=2) == 1
    patches = np.zeros(len(each_crop), bool)
    for cell in np.flatnonzero((edges > least_step) & (unevenness < _FLAT * edges)):
        around = papers[is_neighbour[cell]]
        step = np.quantile(np.abs(colours[cell] - around).max(axis=1), 0.2)  # A shadow may give one its shade.
        off_paper = np.abs(corners[:, cell, None] - around).max(axis=2).min(axis=1)
        softened = cv2.blur(_log(each_crop[cell]), (3, 3))
        apart = np.abs(softened - colours[cell]).max(axis=2) / edges[cell]  # 0 on the patch, and 1 on the paper
        is_sharp = (np.abs(apart - 0.5) < 0.2).mean() < _BLURRED_RIM
        is_on_paper = step > max(least_step, 2 * np.median(off_paper))
        patches[cell] = is_sharp and is_on_paper and not (is_screenshot and _is_highlight(apart < 0.5))
    if not is_screenshot:  # A patch may fill its cell. But a printed shade lies beside it too, or under symbols.
        hue_steps = np.abs((colours @ _HUES)[:, None] - papers @ _HUES).max(axis=2)
        patches |= is_flat & np.all((hue_steps > _OTHER_HUE) | (is_flat & ~is_neighbour), axis=1)
    return patches.reshape(crops.shape[:2])


def _log(colours: Image) -> Floats:
    logarithms: Floats = np.log(colours + np.float32(_BLACK_LEVEL))
    return logarithms


def _is_highlight(shape: Bools) -> bool:
    unmirrored = max((shape & ~np.flip(shape, axis)).sum() for axis in (0, 1))
    return bool(unmirrored <= _LOPSIDED * shape.sum() and shape.any(axis=0).sum() >= _TO_THE_SIDES)


def _paper_level(crops: Gray) -> Floats:
    """That of each crop's darkest side. A shadow over the middle darkens both ends of a side, and a blot does not."""
    corners = np.array([crops[:, rows, columns].mean(axis=(1, 2)) for rows, columns in _CORNERS])
    sides = np.maximum(corners, np.roll(corners, 1, axis=0))
    level: Floats = sides.min(axis=0)
    return level
