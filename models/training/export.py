"""Writing a trained model as the ONNX file that the pipeline runs."""

import os
from pathlib import Path

import onnx
import torch
from torch import Tensor, nn

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # The exporter may import onnxruntime.
MODELS = Path(__file__).resolve().parent.parent


def export(
    model: nn.Module, name: str, example: Tensor, free_axes: tuple[int, ...], output_names: list[str] | None = None
) -> None:
    """Replace models/NAME.onnx. It takes inputs of the shape of `example`, but of any length along `free_axes`."""
    path = MODELS / f"{name}.onnx"
    input_shape = dict.fromkeys(free_axes, torch.export.Dim.DYNAMIC)
    model.to(memory_format=torch.contiguous_format).eval()  # type: ignore[call-overload, unused-ignore]
    torch.onnx.export(
        model,
        (example,),
        path,
        input_names=["images"],
        output_names=output_names,
        dynamic_shapes=(input_shape,),
        external_data=False,
    )
    saved = onnx.load(path)
    _clear_metadata(saved.graph)
    _store_weights_in_16_bits(saved.graph)
    onnx.save(saved, path)


def _clear_metadata(graph: onnx.GraphProto) -> None:
    """It holds the paths of the machine that trained the model."""
    for part in (graph, *graph.node, *graph.value_info, *graph.initializer):
        part.ClearField("metadata_props")


def _store_weights_in_16_bits(graph: onnx.GraphProto) -> None:
    """Halve the file. A Cast under each tensor's old name makes onnxruntime widen it again as it loads."""
    for tensor in graph.initializer:
        is_weights = tensor.data_type == onnx.TensorProto.FLOAT and len(tensor.dims) > 1  # Biases are too few to count.
        if not is_weights:
            continue
        wide_name = tensor.name
        narrow_name = f"{wide_name}.half"
        narrow = onnx.numpy_helper.to_array(tensor).astype("float16")
        tensor.CopyFrom(onnx.numpy_helper.from_array(narrow, narrow_name))
        graph.node.insert(0, onnx.helper.make_node("Cast", [narrow_name], [wide_name], to=onnx.TensorProto.FLOAT))
