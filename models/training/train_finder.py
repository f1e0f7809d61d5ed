"""Train the line finder: python -m models.training.train_finder FOLDER"""

import sys
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models.training.fitting import block, export, fit, start
from models.training.samples import load_scenes
from pipeline.core.arrays import Gray

STEPS, BATCH, CROP = 24_000, 8, 256
_REAL_SHARE = 0.15


class Finder(nn.Module):  # type: ignore[misc, unused-ignore]
    """A small U-Net. It gives logits for lines, box lines and the board's inside, at half size."""

    def __init__(self) -> None:
        super().__init__()
        self.down = nn.ModuleList(
            [
                nn.Sequential(block(1, 16, 2, kernel=4), block(16, 32, 2)),
                nn.Sequential(block(32, 32, 2), block(32, 32)),
                nn.Sequential(block(32, 48, 2), block(48, 48)),
                nn.Sequential(block(48, 48, 2), block(48, 48), block(48, 48)),
            ]
        )
        self.up = nn.ModuleList([block(48, 32), block(32, 32), block(32, 32)])
        self.head = nn.Sequential(nn.Conv2d(32, 12, 1), nn.PixelShuffle(2))

    def forward(self, images: Tensor) -> Tensor:
        skips = []
        for layer in self.down:
            images = layer(images)
            skips.append(images)
        features = skips.pop()
        for layer in self.up:
            features = layer(functional.interpolate(features, scale_factor=2) + skips.pop())
        logits: Tensor = self.head(features)
        return logits


def _crop(scene: tuple[Gray, Gray], rng: np.random.Generator) -> tuple[Gray, Gray]:
    """A random part of a scene, in any of its eight poses and either polarity."""
    image, targets = scene
    lacking = [max(CROP - side, 0) for side in image.shape]
    if any(lacking):
        image = np.pad(image, [(0, n) for n in lacking], constant_values=128)
        targets = np.pad(targets, [(0, 0), *((0, n // 2) for n in lacking)])
    # Drawn from beyond the ends and clipped, so that the picture's edges come up often.
    top, left = (int(np.clip(rng.integers(-16, (n - CROP) // 2 + 17), 0, (n - CROP) // 2)) for n in image.shape)
    image = image[2 * top : 2 * top + CROP, 2 * left : 2 * left + CROP]
    targets = targets[:, top : top + CROP // 2, left : left + CROP // 2]
    turns, way = int(rng.integers(4)), int(rng.choice([-1, 1]))
    image, targets = (np.rot90(array, turns, (-2, -1))[..., ::way] for array in (image, targets))
    return (-image if rng.random() < 0.12 else image), targets


def main(folder: Path) -> None:
    start()
    rng, model = np.random.default_rng(4), Finder()
    generated, real = load_scenes(folder / "scenes-generated.npz"), load_scenes(folder / "scenes-real.npz")
    weights = torch.tensor([1.5, 1.0, 1.0])[:, None, None]

    def loss(_step: int) -> Tensor:
        pools = [real if rng.random() < _REAL_SHARE else generated for _ in range(BATCH)]
        images, targets = zip(*(_crop(pool[rng.integers(len(pool))], rng) for pool in pools), strict=True)
        inputs = (torch.from_numpy(np.stack(images))[:, None].float() - 128) / 127
        logits = model(inputs.contiguous(memory_format=torch.channels_last)).float().contiguous()
        return functional.binary_cross_entropy_with_logits(logits, torch.from_numpy(np.stack(targets)) / 255, weights)

    fit(model, loss, STEPS, 5e-3, folder / "finder.pt")
    export(nn.Sequential(model, nn.Sigmoid()), "finder", torch.zeros(1, 1, 256, 320), free_axes=(2, 3))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
