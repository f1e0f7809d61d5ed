"""Small ONNX classifiers, such as a user might make."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper


def save_linear_model(path, weights, bias, shape=("N", 1, 32, 32), tokens=None, softmax=False):
    """One layer. `weights` has a row for each value of a crop, and a column for each token."""
    nodes = [
        helper.make_node("Flatten", ["crops"], ["flat"]),
        helper.make_node("Gemm", ["flat", "weights", "bias"], ["logits"]),
        helper.make_node("Softmax" if softmax else "Identity", ["logits"], ["scores"]),
    ]
    graph = helper.make_graph(
        nodes,
        "classifier",
        [helper.make_tensor_value_info("crops", TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info("scores", TensorProto.FLOAT, (shape[0], len(bias)))],
        [numpy_helper.from_array(np.float32(weights), "weights"), numpy_helper.from_array(np.float32(bias), "bias")],
    )
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
    if tokens:
        helper.set_model_props(model, {"tokens": " ".join(tokens)})
    onnx.save(model, path)
    return path


def nearest_mean(crops_of_each_token, sharpness=10):
    """The weights and bias that score each token by how near a crop is to the mean of its own."""
    means = np.array([np.mean(crops, axis=0).ravel() / 255 for crops in crops_of_each_token])
    return sharpness * means.T, -sharpness * (means**2).sum(axis=1) / 2
