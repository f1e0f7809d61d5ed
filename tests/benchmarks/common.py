"""What the benchmarks share."""

import io
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from pipeline.core.arrays import Rgb
from pipeline.files.assets import SAMPLE

GRIDLENS = [sys.executable, str(Path(__file__).resolve().parents[2] / "main.py")]


def timed(work: Callable[..., Any], *arguments: Any) -> float:
    """Milliseconds."""
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


def enlarged_sample(folder: Path, megapixels: float, suffix: str = ".jpg") -> Path:
    path, height = folder / f"{megapixels}{suffix}", round((megapixels * 1e6 * 3 / 4) ** 0.5)
    Image.open(SAMPLE).resize((height * 4 // 3, height)).save(path, quality=90, compress_level=1)
    return path


def saved_again(image: Rgb, quality: int = 75) -> Rgb:
    buffer = io.BytesIO()
    Image.fromarray(image).save(buffer, "JPEG", quality=quality)
    return np.asarray(Image.open(buffer))


def present(folder: Path) -> bool:
    if not folder.is_dir():
        print(f"Skipped what needs {folder}: it is not there.")
    return folder.is_dir()
