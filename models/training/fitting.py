"""What the models share: the building block, the training loop and the export."""

import os
from collections.abc import Callable
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn
from tqdm import trange

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # The exporter may import onnxruntime.
MODELS = Path(__file__).resolve().parent.parent


def block(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def start() -> None:
    torch.manual_seed(0)
    torch.set_num_threads(1)  # Two threads are slower than one on a busy machine.
    torch.set_flush_denormal(True)


def fit(model: nn.Module, loss_of_a_batch: Callable[[int], Tensor], steps: int, rate: float, checkpoint: Path) -> None:
    model.to(memory_format=torch.channels_last).train()  # type: ignore[call-overload, unused-ignore]
    optimizer = torch.optim.AdamW(model.parameters(), rate, weight_decay=0.03, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, rate, steps, pct_start=0.08, cycle_momentum=False)
    abilities = torch.cpu.get_capabilities()
    halved = any(abilities.get(name) for name in ("avx512_bf16", "amx_bf16"))  # Emulated, it is slower than 32 bits.
    progress, mean = trange(steps, mininterval=30), 0.0
    for step in progress:
        with torch.autocast("cpu", torch.bfloat16, enabled=halved):
            loss = loss_of_a_batch(step)
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
        schedule.step()
        mean += (loss.item() - mean) / min(step + 1, 200)
        progress.set_postfix(loss=f"{mean:.4f}", refresh=False)
        if step % 500 == 0 or step == steps - 1:
            torch.save(model.state_dict(), checkpoint)
    model.eval()


def export(model: nn.Module, name: str, example: Tensor, free_axes: tuple[int, ...]) -> None:
    path = MODELS / f"{name}.onnx"
    shapes = (dict.fromkeys(free_axes, torch.export.Dim.DYNAMIC),)
    model.to(memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload, unused-ignore]
    torch.onnx.export(model, (example,), path, input_names=["images"], dynamic_shapes=shapes, external_data=False)
    saved = onnx.load(path)
    for part in (saved.graph, *saved.graph.node, *saved.graph.value_info, *saved.graph.initializer):
        part.ClearField("metadata_props")  # They hold the paths of the machine that trained it.
    _halve(saved.graph)
    onnx.save(saved, path)


def _halve(graph: onnx.GraphProto) -> None:
    """Store the weights in 16 bits. onnxruntime widens them again as it loads."""
    for weights in graph.initializer:
        if weights.data_type == onnx.TensorProto.FLOAT and len(weights.dims) > 1:
            name, narrow = weights.name, onnx.numpy_helper.to_array(weights).astype("float16")
            weights.CopyFrom(onnx.numpy_helper.from_array(narrow, f"{name}.half"))
            graph.node.insert(0, onnx.helper.make_node("Cast", [weights.name], [name], to=onnx.TensorProto.FLOAT))
