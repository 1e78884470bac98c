"""`onnx_peer.py FOLDER AUDIO...` prints a JSON line for each 16 kHz file, by what onnx_export.py wrote."""

import json
import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import soundfile
from tokenizers import Tokenizer


def features(samples: Any, mel: Any) -> Any:
    emphasised = np.pad(np.append(samples[:1], samples[1:] - 0.97 * samples[:-1]), 200)
    frames = np.lib.stride_tricks.sliding_window_view(emphasised, 400)[::160][: len(samples) // 160]
    power = np.abs(np.fft.rfft(frames * np.hanning(400), 512)) ** 2
    logs = np.log(power @ mel.T + 2**-24)
    return ((logs - logs.mean(0)) / (logs.std(0, ddof=1) + 1e-5)).astype(np.float32)[None]


def search(frames: Any, predictor: Any, joint: Any, config: dict[str, Any]) -> list[int]:
    blank = config["blank_token_id"]
    hidden = cells = np.zeros((config["num_decoder_layers"], 1, config["decoder_hidden_size"]), np.float32)
    tokens: list[int] = []
    token = blank
    at = 0
    while at < frames.shape[1] and len(tokens) < config["max_symbols_per_step"] * frames.shape[1]:
        if token != blank or at == 0:
            prediction, hidden, cells = predictor.run(None, {"token": [[token]], "hidden": hidden, "cells": cells})
        logits = joint.run(None, {"prediction": prediction, "frame": frames[:, at : at + 1]})[0].ravel()
        token = int(logits[: config["vocab_size"]].argmax())
        at += max(config["durations"][logits[config["vocab_size"] :].argmax()], token == blank)
        if token != blank:
            tokens.append(token)
    return tokens


def main(exported: str, *files: str) -> None:
    folder = Path(exported)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 2
    # Three sessions that spin would keep each other from two cores.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    encoder, predictor, joint = (
        onnxruntime.InferenceSession(folder / f"{part}.onnx", options) for part in ("encoder", "predictor", "joint")
    )
    config = json.loads((folder / "config.json").read_text())
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    mel = np.load(folder / "mel.npy")
    for file in files:
        frames = encoder.run(None, {"features": features(soundfile.read(file)[0], mel)})[0]
        print(json.dumps({"id": Path(file).stem, "text": tokenizer.decode(search(frames, predictor, joint, config))}))


if __name__ == "__main__":
    main(*sys.argv[1:])
