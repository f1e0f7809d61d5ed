"""Train and calibrate the symbol classifier: python -m models.training.train_symbols FOLDER"""

import sys
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from models.training.fitting import block, export, fit, start
from models.training.samples import UNKNOWN, Cells
from pipeline.core.arrays import Ints
from pipeline.vision import symbols
from pipeline.vision.crops import SIDE

STEPS, GENERATED, REAL = 90_000, 96, 32
_TURNED_SHARE = 0.09
_WRINKLES_FROM = 62_000  # The shapes are learned first.


def network() -> nn.Sequential:
    return nn.Sequential(
        *(block(1, 32, 2, kernel=6), block(32, 32), block(32, 64, 2), block(64, 64), block(64, 96, 2)),
        *(block(96, 96), nn.Flatten(), nn.Dropout(0.1), nn.Linear(96 * 4 * 4, 160, bias=False)),
        *(nn.BatchNorm1d(160), nn.ReLU()),
        nn.Linear(160, symbols.OUTPUTS),
    )


def _load(path: Path) -> Cells:
    arrays = np.load(path)
    return arrays["patches"], arrays["labels"].astype(np.int64)


def _draw_from(cells: Cells, rng: np.random.Generator) -> Ints:
    """Indexes to draw from. Plain blanks teach little, so most are left out; handwriting counts twice."""
    patches, labels = cells
    middle = patches[:, 6:-6, 6:-6]
    plain = (labels[:, 0] == 0) & (middle.max(axis=(1, 2)) - middle.min(axis=(1, 2)) < 40)
    kept = np.flatnonzero(~plain | (rng.random(len(plain)) < 0.2))
    return np.concatenate([kept, np.flatnonzero(labels[:, 1] == 1)])


def _batch(pools: list[tuple[Cells, Ints, int]], rng: np.random.Generator) -> tuple[Tensor, Tensor, Tensor]:
    picks = [(cells, indexes[rng.integers(len(indexes), size=count)]) for cells, indexes, count in pools]
    patches, labels = (np.concatenate([cells[part][picked] for cells, picked in picks]) for part in (0, 1))
    poses = np.where(rng.random(len(labels)) < _TURNED_SHARE, rng.integers(1, symbols.POSES, len(labels)), 0)
    for index in np.flatnonzero(poses):
        patches[index] = np.rot90(patches[index], poses[index] % 4)[:, :: 1 if poses[index] < 4 else -1].copy()
    labels[poses > 0, 1:] = UNKNOWN
    blank = labels[:, 0] == 0
    labels[(poses > 0) & ~blank, 0] = UNKNOWN  # A turned 6 is not asked to be a 6.
    inputs = torch.from_numpy(symbols.model_input(patches))[:, None]
    count = len(inputs)
    sway = torch.eye(2, 3) + torch.randn(count, 2, 3) * torch.tensor([0.04, 0.04, 0.035])
    grid = functional.affine_grid(sway, list(inputs.shape), align_corners=False).float()
    ripple = functional.interpolate(torch.randn(count, 2, 4, 4), (SIDE, SIDE), mode="bilinear").permute(0, 2, 3, 1)
    grid += ripple * torch.from_numpy(np.where(labels[:, 1] == 1, 0.06, 0.0)).float()[:, None, None, None]
    moved = functional.grid_sample(inputs, grid, padding_mode="border", align_corners=False)
    inputs = torch.where(torch.rand(count, 1, 1, 1) < 0.5, moved, inputs) * (0.8 + 0.4 * torch.rand(count, 1, 1, 1))
    return inputs, torch.from_numpy(labels), torch.from_numpy(np.where(blank, UNKNOWN, poses))


def _wrinkled(inputs: Tensor) -> Tensor:
    """Add the shading of crumpled paper to some crops: broad slopes, and streaks that run one way."""

    def field(rows: int, columns: int, most: float) -> Tensor:
        strength = most * torch.rand(len(inputs), 1, 1, 1) * (torch.rand(len(inputs), 1, 1, 1) < 0.15)
        return strength * functional.interpolate(
            torch.randn(len(inputs), 1, rows, columns), (SIDE, SIDE), mode="bilinear"
        )

    return (inputs + field(3, 3, 0.4) + field(2, 9, 0.2) + field(9, 2, 0.2) + field(7, 7, 0.1)).clamp(-0.75, 1.25)


def _yes_or_no_loss(logits: Tensor, labels: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits, labels.clamp(min=0).float(), (labels != UNKNOWN).float())


def _loss(logits: Tensor, labels: Tensor, poses: Tensor) -> Tensor:
    return (
        functional.cross_entropy(logits[:, symbols.SYMBOL_LOGITS], labels[:, 0], ignore_index=UNKNOWN)
        + 0.3 * functional.cross_entropy(logits[:, symbols.POSE_LOGITS], poses, ignore_index=UNKNOWN)
        + 0.6 * _yes_or_no_loss(logits[:, symbols.HANDWRITTEN_LOGIT], labels[:, 1])
        + 0.3 * _yes_or_no_loss(logits[:, symbols.LOWER_CASE_LOGIT], labels[:, 2])
    )


def calibrate(model: nn.Sequential, folder: Path) -> None:
    """Fold into the last layer the temperature that best predicts the held-out cells, and report on them."""
    logits, truths = [], []
    for name in ("real", "generated"):
        patches, labels = _load(folder / f"cells-{name}-held-out.npz")
        inputs = torch.from_numpy(symbols.model_input(patches))[:, None]
        logits.append(torch.cat([model(part) for part in inputs.split(512)])[:, symbols.SYMBOL_LOGITS])
        truths.append(torch.from_numpy(labels[:, 0]))
        print(f"held-out {name} cells: {int((logits[-1].argmax(1) == truths[-1]).sum())} of {len(labels)} right")

    def surprise(temperature: float) -> float:
        return sum(float(functional.cross_entropy(x / temperature, y)) for x, y in zip(logits, truths, strict=True))

    temperature = min(np.arange(0.6, 2.5, 0.05).tolist(), key=surprise)
    print(f"temperature {temperature:.2f}")
    for parameter in model[-1].parameters():
        parameter[symbols.SYMBOL_LOGITS] /= temperature


def main(folder: Path) -> None:
    start()
    rng, model = np.random.default_rng(5), network()
    sources = (_load(folder / "cells-generated.npz"), GENERATED), (_load(folder / "cells-real.npz"), REAL)
    pools = [(cells, _draw_from(cells, rng), count) for cells, count in sources]

    def loss(step: int) -> Tensor:
        with torch.autocast("cpu", enabled=False):
            inputs, labels, poses = _batch(pools, rng)
            inputs = _wrinkled(inputs) if step >= _WRINKLES_FROM else inputs
        return _loss(model(inputs.contiguous(memory_format=torch.channels_last)).float(), labels, poses)

    fit(model, loss, STEPS, 3e-3, folder / "symbols.pt")
    with torch.no_grad():
        calibrate(model, folder)
    export(model, "symbols", torch.zeros(2, 1, SIDE, SIDE), free_axes=(0,))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
