"""`onnx_export.py MODEL FOLDER` exports Parakeet TDT for onnx_peer.py, with the weights of its products in int8."""

import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from onnxruntime.quantization import quantize_dynamic
from transformers import AutoModelForTDT, AutoProcessor


def export(model: Any, forward: Any, inputs: dict[str, Any], file: Path) -> None:
    part = type("Part", (torch.nn.Module,), {"forward": lambda _self, *arguments: forward(*arguments)})()
    part.model = model
    with tempfile.TemporaryDirectory() as folder:
        whole = f"{folder}/f32.onnx"
        axes = {"features": {1: "frames"}} if "features" in inputs else {}
        arguments = tuple(inputs.values())
        torch.onnx.export(part.eval(), arguments, whole, input_names=list(inputs), dynamic_axes=axes, dynamo=False)
        # ONNX Runtime's convolutions are slower in int8 than in f32.
        quantize_dynamic(whole, file, op_types_to_quantize=["MatMul", "LSTM"], per_channel=True)


def main(name: str, out: str) -> None:
    folder = Path(out)
    folder.mkdir(exist_ok=True)
    torch.set_grad_enabled(False)
    model = AutoModelForTDT.from_pretrained(name, attn_implementation="eager")
    processor = AutoProcessor.from_pretrained(name)
    np.save(folder / "mel.npy", processor.feature_extractor.mel_filters.numpy())
    processor.tokenizer.save_pretrained(folder)
    model.config.save_pretrained(folder)

    def encode(features: Any) -> Any:
        return model.encoder_projector(model.encoder(features).last_hidden_state)

    def predict(token: Any, hidden: Any, cells: Any) -> Any:
        output, state = model.decoder.lstm(model.decoder.embedding(token), (hidden, cells))
        return model.decoder.decoder_projector(output), *state

    width = model.config.decoder_hidden_size
    state = {part: torch.zeros(model.config.num_decoder_layers, 1, width) for part in ("hidden", "cells")}
    export(model.decoder, predict, {"token": torch.tensor([[0]]), **state}, folder / "predictor.onnx")
    vectors = {part: torch.zeros(1, 1, width) for part in ("prediction", "frame")}
    export(model.joint, model.joint, vectors, folder / "joint.onnx")
    features = torch.zeros(1, 50, model.config.encoder_config.num_mel_bins)
    export(model, encode, {"features": features}, folder / "encoder.onnx")


if __name__ == "__main__":
    main(*sys.argv[1:])
