"""Running the bundled models, and turning their logits into probabilities."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from pipeline.core.arrays import Floats
from pipeline.files.assets import asset

# onnxruntime reports to its maker unless this is set before its first import, by us or by our caller.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
_ONLY_FATAL = 4  # Errors are raised as well, and get our own message.


@cache
def _session(name: str) -> Any:
    return open_session(asset(f"models/{name}.onnx"))


def open_session(model: Path | bytes) -> Any:
    """An onnxruntime session on the CPU."""
    import onnxruntime  # noqa: PLC0415 (slow, and needless for puzzles given as text)

    onnxruntime.disable_telemetry_events()  # The build for Windows ignores the variable.
    options = onnxruntime.SessionOptions()
    # More threads are no faster on models this small, and they spin between camera frames.
    options.intra_op_num_threads = 1
    options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # It keeps a plan for every input size that it has met.
    options.log_severity_level = _ONLY_FATAL
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])


def infer(name: str, images: Floats, which_output: int = 0) -> Floats:
    """A model's output for float32 images of shape (count, height, width), or (count, channels, height, width)."""
    batch = images if images.ndim == 4 else images[:, None]
    output: Floats = _session(name).run(None, {"images": batch})[which_output]
    return output


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return shares


def sigmoid(logits: Floats) -> Floats:
    """The logistic function, in a form that can't overflow."""
    chances: Floats = 0.5 + 0.5 * np.tanh(logits / 2)
    return chances
