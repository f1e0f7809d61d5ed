"""Train the Minesweeper cell classifier, on drawn cells alone: python -m models.training.train_mines FOLDER"""

import sys
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import trange

from models.training.export import export
from models.training.fitting import block, fit, set_up_torch
from models.training.generator import fonts
from models.training.generator.camera import Shot, expose
from models.training.generator.mine_cells import draw_cell, random_skin
from pipeline.core.arrays import Ints, Rgb
from pipeline.games.minesweeper.looks.classic import classic_cell
from pipeline.games.minesweeper.looks.classifier import CLASSES, SIDE
from pipeline.games.minesweeper.tokens import TOKENS

CELLS, HELD_OUT_CELLS, STEPS, BATCH = 200_000, 4_000, 15_000, 128


class MineCells(nn.Module):  # type: ignore[misc, unused-ignore]
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            *(block(6, 32, 2, kernel=4), block(32, 48, 2), block(48, 48), block(48, 64, 2), nn.Flatten()),
            *(nn.Dropout(0.2), nn.Linear(64 * 3 * 3, 96), nn.ReLU(), nn.Linear(96, len(CLASSES))),
        )

    def forward(self, images: Tensor) -> Tensor:
        detail = images - images.mean((2, 3), keepdim=True)
        evened = detail / (detail.abs().mean((1, 2, 3), keepdim=True) + 0.03)
        logits: Tensor = self.layers(torch.cat([2 * images - 1, evened], dim=1))
        return logits


def _on_screen(cell: Rgb, rng: np.random.Generator) -> Rgb:
    """A cell at some zoom, perhaps compressed, and cut out a little off."""
    pixels = int(rng.choice([12, 13, 14, 16, 16, 18, 20, 24, 32, 48]))
    method = cv2.INTER_AREA if rng.random() < 0.7 else cv2.INTER_NEAREST
    shown = np.tile(cv2.resize(cell, (pixels, pixels), interpolation=method), (2, 2, 1))
    shown = expose(shown, Shot(blur=rng.choice([0, 0, 0.7]), quality=int(rng.choice([0, 0, 60, 85]))), rng)
    step = pixels / SIDE * rng.normal(1, 0.03)
    shift = rng.normal(0, 0.045 * pixels, 2) + (pixels - step * SIDE + step - 1) / 2
    matrix = np.array([[step, 0, shift[0]], [0, step, shift[1]]])
    return cv2.warpAffine(shown, matrix, (SIDE, SIDE), None, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, cv2.BORDER_WRAP)


def _cells(count: int, patterns: tuple[str, ...], rng: np.random.Generator) -> tuple[Tensor, Tensor]:
    families, crops = fonts.families(patterns), []
    labels: Ints = rng.integers(len(CLASSES), size=count)
    for index in trange(count, mininterval=20):
        token = CLASSES[labels[index]]
        classic = token in TOKENS and rng.random() < 0.05
        crops.append(_on_screen(classic_cell(token) if classic else draw_cell(token, random_skin(families, rng)), rng))
    return torch.from_numpy(np.stack(crops)).permute(0, 3, 1, 2), torch.from_numpy(labels)


def main(folder: Path) -> None:
    set_up_torch()
    cv2.setNumThreads(1)
    rng, model = np.random.default_rng(6), MineCells()
    crops, labels = _cells(CELLS, fonts.PRINT, rng)

    def loss(_step: int) -> Tensor:
        picked = torch.randint(len(crops), (BATCH,))
        images = crops[picked] / 255 * (1 + 0.06 * torch.randn(BATCH, 3, 1, 1))
        return functional.cross_entropy(model(images).float(), labels[picked], label_smoothing=0.01)

    fit(model, loss, STEPS, 4e-3, folder / "mines.pt")
    crops, labels = _cells(HELD_OUT_CELLS, fonts.HELD_OUT, rng)
    print(f"held-out cells: {int((model(crops / 255).argmax(1) == labels).sum())} of {len(labels)} right")
    export(model, "mines", torch.zeros(2, 3, SIDE, SIDE), free_axes=(0,))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
