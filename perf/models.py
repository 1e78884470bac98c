"""Measures the size, speed and errors of each model on two threads, and prints a Markdown table.

Usage: models.py [MODEL...]
"""

import json
import os
import sys
import tempfile
import wave
from pathlib import Path

from processes import PARAKEET, Run, corpus, print_header, print_row, score, timed
from run import MISHEARD

WHISPERS = [f"openai/whisper-{size}" for size in ("tiny", "base", "small", "large-v3-turbo")]
MODELS = [*WHISPERS, PARAKEET, "facebook/wav2vec2-base-960h"]


def load_seconds(transcribe: list[object]) -> float:
    """That of a second run on a moment of silence."""
    with tempfile.NamedTemporaryFile(suffix=".wav") as file:
        with wave.open(file.name, "wb") as silence:
            silence.setparams((1, 2, 16_000, 0, "NONE", ""))
            silence.writeframes(bytes(3200))
        return [timed(*transcribe, file.name).seconds for _ in range(2)][1]


def download_megabytes(model: str, run: Run) -> float:
    hub = os.environ.get("HF_HUB_CACHE") or Path(os.environ.get("HF_HOME", "~/.cache/huggingface"), "hub")
    revision = json.loads(run.output.splitlines()[0])["settings"]["revision"]
    snapshot = Path(hub, f"models--{model.replace('/', '--')}", "snapshots", revision).expanduser()
    return sum(file.stat().st_size for file in snapshot.iterdir()) / 2**20


def main(models: list[str]) -> None:
    references = corpus("librispeech-audio/manifest.jsonl")
    print_header("model", "download", "memory", "second load", "time", "WER")
    for model in models:
        transcribe: list[object] = [MISHEARD, "transcribe", "--model", model, "--lang", "en", "--threads", 2]
        load = load_seconds(transcribe)
        run = timed(*transcribe, references)
        sizes = f"{download_megabytes(model, run):,.0f} MB", f"{run.megabytes:,.0f} MB"
        print_row(
            f"`{model}`", *sizes, f"{load:.2f} s", f"{run.seconds:.1f} s", f"{score(references, run)['rate']:.1%}"
        )


if __name__ == "__main__":
    main(sys.argv[1:] or MODELS)
