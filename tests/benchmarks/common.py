"""What the benchmarks share."""

import math
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PIL import Image

from pipeline.files.assets import SAMPLE

GRIDLENS = [sys.executable, str(Path(__file__).resolve().parents[2] / "main.py")]  # the command


def timed(work: Callable[..., Any], *arguments: Any) -> float:
    """The milliseconds that `work(*arguments)` takes."""
    start = time.perf_counter()
    work(*arguments)
    return 1000 * (time.perf_counter() - start)


def enlarged_sample(folder: Path, megapixels: float, suffix: str = ".jpg") -> Path:
    """Save the bundled sample in `folder` as a 4:3 picture of that size."""
    height = round(math.sqrt(megapixels * 1e6 * 3 / 4))
    width = height * 4 // 3
    path = folder / f"{megapixels}{suffix}"
    Image.open(SAMPLE).resize((width, height)).save(path, quality=90, compress_level=1)
    return path


def memory_mb(field: str = "VmRSS") -> float:
    """The memory that this process holds now, or with "VmHWM" the most that it has held."""
    lines = Path("/proc/self/status").read_text().splitlines()
    line = next(line for line in lines if line.startswith(field))
    kilobytes = int(line.split()[1])
    return kilobytes / 1024


def present(folder: Path) -> bool:
    """Whether a folder of data is there. If not, it says so."""
    if folder.is_dir():
        return True
    print(f"Skipped what needs {folder}: it is not there.")
    return False
