"""The worker behind a plan's `transformers = "ID"`: any recogniser that Transformers' pipeline runs."""

import argparse
import os
import sys
from typing import Any

from .worker import serve

_RATE = 16_000
_BATCH_ON_A_GPU = 8
# The cost of attention grows with the square of the length, and decoders were trained on short inputs.
_WINDOW_SECONDS = 30


class Recogniser:
    def __init__(self, model: str, device: str | None) -> None:
        import torch
        import transformers

        name, _, revision = (model, "", "") if os.path.isdir(model) else model.partition("@")
        has_gpu = torch.cuda.is_available()
        device = device or ("cuda" if has_gpu else "mps" if torch.backends.mps.is_available() else "cpu")
        self.is_on_cpu = device == "cpu"
        # Half precision is slow on a processor. On a GPU the checkpoint's own is what its makers tested.
        dtype = torch.float32 if self.is_on_cpu else "auto"
        self.pipeline: Any = transformers.pipeline(
            "automatic-speech-recognition", model=name, revision=revision or None, device=device, dtype=dtype
        )

    def __call__(self, recordings: list[Any], sampling_rate: int, lang: str | None) -> list[dict[str, Any]]:
        options = self._options(lang, is_long=max(map(len, recordings)) > _WINDOW_SECONDS * sampling_rate)
        inputs = [{"raw": samples, "sampling_rate": sampling_rate} for samples in recordings]
        # A model that takes no attention mask hears the padding of a batch, and its words would depend on it.
        features = self.pipeline.feature_extractor
        can_pad = self.pipeline.type == "seq2seq_whisper" or getattr(features, "return_attention_mask", True)
        outputs = self.pipeline(inputs, batch_size=len(inputs) if can_pad else 1, **options)
        return [_row(output, are_words=options.get("return_timestamps") == "word") for output in outputs]

    def _options(self, lang: str | None, is_long: bool) -> dict[str, Any]:
        options: dict[str, Any] = {}
        if self.pipeline.type == "seq2seq_whisper":
            # Whisper goes through a long recording by its own timestamps.
            options["return_timestamps"] = is_long
            if lang and getattr(self.pipeline.model.generation_config, "is_multilingual", False):
                code = lang.replace("_", "-").split("-")[0].lower()
                options["generate_kwargs"] = {"language": code, "task": "transcribe"}
            return options
        if self.pipeline.type in ("ctc", "ctc_with_lm") and "Wav2Vec2" in type(self.pipeline.tokenizer).__name__:
            options["return_timestamps"] = "word"
        if is_long:
            options["chunk_length_s"] = _WINDOW_SECONDS
        return options


def _row(output: dict[str, Any], are_words: bool) -> dict[str, Any]:
    parts = [
        {"text": chunk["text"].strip(), "start": chunk["timestamp"][0], "end": chunk["timestamp"][1]}
        for chunk in output.get("chunks", [])
    ]
    return {"text": output["text"].strip(), "words" if are_words else "segments": parts}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--device")
    parser.add_argument("--batch", type=int)
    arguments = parser.parse_args()
    try:
        import numpy

        recogniser = Recogniser(arguments.model, arguments.device)
    except ModuleNotFoundError as error:
        sys.exit(
            f"{sys.executable} lacks {error.name}: install the extra, as in pip install 'misheard[transformers]', "
            "or name another interpreter in the system's `python`"
        )
    if not recogniser.is_on_cpu:
        # A GPU's first call also sets up its kernels, which belongs to loading and is not to be timed.
        recogniser([numpy.zeros(_RATE, numpy.float32)], _RATE, None)
    serve(recogniser, batch=arguments.batch or (1 if recogniser.is_on_cpu else _BATCH_ON_A_GPU))


if __name__ == "__main__":
    main()
