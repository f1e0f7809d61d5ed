"""Train the Minesweeper cell classifier, on drawn cells alone: python -m models.training.train_mines FOLDER"""

import sys
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from models.training.export import export
from models.training.fitting import block, fit, set_up_torch
from models.training.generator.camera import Shot, expose
from models.training.generator.fonts import HELD_OUT, PRINT, Family, families
from models.training.generator.mine_cells import draw_cell
from models.training.generator.mine_skins import random_skin
from pipeline.core.arrays import Rgb
from pipeline.games.minesweeper.looks.classic import classic_cell
from pipeline.games.minesweeper.looks.classifier import CLASSES, SIDE
from pipeline.games.minesweeper.tokens import TOKENS

CELLS = 200_000
HELD_OUT_CELLS = 4_000
STEPS = 15_000
_BATCH_SIZE = 128
_PEAK_RATE = 4e-3
_LABEL_SMOOTHING = 0.01
_SEED = 6
_CLASSIC_SHARE = 0.05  # of the cells are in the built-in skin
_COLOUR_CAST = 0.06  # the standard deviation of each channel's gain
_LEAST_CONTRAST = 0.03  # keeps the noise of a blank cell from being stretched to full contrast


class MineCells(nn.Module):  # type: ignore[misc, unused-ignore]
    """A small CNN. It sees each crop twice: in its own colours, and with its contrast evened out."""

    def __init__(self) -> None:
        super().__init__()
        final_side = SIDE // 8  # after three strides of 2
        self.layers = nn.Sequential(
            block(6, 32, stride=2, kernel=4),
            block(32, 48, stride=2),
            block(48, 48),
            block(48, 64, stride=2),
            nn.Flatten(),
            nn.Dropout(0.2),
            nn.Linear(64 * final_side * final_side, 96),
            nn.ReLU(),
            nn.Linear(96, len(CLASSES)),
        )

    def forward(self, images: Tensor) -> Tensor:
        """`images` are (count, 3, SIDE, SIDE), from 0 to 1."""
        detail = images - images.mean((2, 3), keepdim=True)
        contrast = detail.abs().mean((1, 2, 3), keepdim=True)
        evened = detail / (contrast + _LEAST_CONTRAST)
        centred = 2 * images - 1
        logits: Tensor = self.layers(torch.cat([centred, evened], dim=1))
        return logits


class _Cells(NamedTuple):
    """Crops and what they show."""

    crops: Tensor  # (count, 3, SIDE, SIDE) bytes
    labels: Tensor  # indexes into CLASSES


def _random_cells(count: int, fonts: tuple[Family, ...], rng: np.random.Generator) -> _Cells:
    labels = rng.integers(len(CLASSES), size=count)
    crops = []
    for label in tqdm(labels, mininterval=20):
        token = CLASSES[label]
        is_classic = token in TOKENS and rng.random() < _CLASSIC_SHARE
        cell = classic_cell(token) if is_classic else draw_cell(token, random_skin(fonts, rng))
        crops.append(_from_screenshot(cell, rng))
    return _Cells(torch.from_numpy(np.stack(crops)).permute(0, 3, 1, 2), torch.from_numpy(labels))


def _from_screenshot(cell: Rgb, rng: np.random.Generator) -> Rgb:
    """A cell at some zoom, perhaps blurred and compressed, and cut out a little off."""
    pitch = int(rng.choice([12, 13, 14, 16, 16, 18, 20, 24, 32, 48]))
    is_smoothed = rng.random() < 0.7
    zoomed = cv2.resize(cell, (pitch, pitch), interpolation=cv2.INTER_AREA if is_smoothed else cv2.INTER_NEAREST)
    with_neighbours = np.tile(zoomed, (2, 2, 1))
    shot = Shot(blur=rng.choice([0, 0, 0.7]), quality=int(rng.choice([0, 0, 60, 85])))
    return _cut_first_cell(expose(with_neighbours, shot, rng), pitch, rng)


def _cut_first_cell(screenshot: Rgb, pitch: int, rng: np.random.Generator) -> Rgb:
    """The screenshot repeats beyond its edges, so a crop that strays shows a neighbour."""
    step = pitch / SIDE * rng.normal(1, 0.03)  # pixels of the screenshot for one of the crop
    centred_start = (pitch - step * SIDE + step - 1) / 2  # where the middle of the crop's first pixel belongs
    start_x, start_y = rng.normal(0, 0.045 * pitch, 2) + centred_start
    crop_to_screenshot = np.array([[step, 0, start_x], [0, step, start_y]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(screenshot, crop_to_screenshot, (SIDE, SIDE), flags=flags, borderMode=cv2.BORDER_WRAP)


def _train(model: MineCells, cells: _Cells, checkpoint: Path) -> None:
    def loss_at_step(_step: int) -> Tensor:
        picked = torch.randint(len(cells.crops), (_BATCH_SIZE,))
        gains = 1 + _COLOUR_CAST * torch.randn(_BATCH_SIZE, 3, 1, 1)
        logits = model(cells.crops[picked] / 255 * gains).float()
        return functional.cross_entropy(logits, cells.labels[picked], label_smoothing=_LABEL_SMOOTHING)

    fit(model, loss_at_step, STEPS, _PEAK_RATE, checkpoint)


def main(folder: Path) -> None:
    set_up_torch()
    cv2.setNumThreads(1)
    rng = np.random.default_rng(_SEED)
    model = MineCells()
    _train(model, _random_cells(CELLS, families(PRINT), rng), checkpoint=folder / "mines.pt")

    held_out = _random_cells(HELD_OUT_CELLS, families(HELD_OUT), rng)
    answers = model(held_out.crops / 255).argmax(dim=1)
    print(f"held-out cells: {int((answers == held_out.labels).sum())} of {len(answers)} right")
    export(model, "mines", example=torch.zeros(2, 3, SIDE, SIDE), free_axes=(0,))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
