"""Measures the speed, memory, errors and live delay of each model on two threads, and prints a Markdown table."""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import wave
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from run import MISHEARD

PARAKEET = "nvidia/parakeet-tdt-0.6b-v3"
WHISPERS = [f"openai/whisper-{size}" for size in ("tiny", "base", "small", "large-v3-turbo")]
MODELS = [*WHISPERS, PARAKEET, "facebook/wav2vec2-base-960h"]
LIVE_SECONDS = 30


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str


def timed(*command: object) -> Run:
    """The wall time and peak memory of the whole process."""
    with tempfile.NamedTemporaryFile("r") as usage:
        measured = ["time", "-f", "%e %M", "-o", usage.name, *map(str, command)]
        output = subprocess.run(measured, stdout=subprocess.PIPE, check=True, text=True).stdout
        seconds, kilobytes = map(float, usage.read().split())
    return Run(seconds, kilobytes / 1024, output)


def score(binary: Path, references: Path, normalizer: str, runs: dict[str, Run]) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{name}.jsonl") for name in runs]
        for file, run in zip(files, runs.values(), strict=True):
            file.write_text(run.output)
        return json.loads(timed(binary, "score", references, *files, "--normalize", normalizer, "--json").output)


def load_seconds(transcribe: list[object], folder: Path) -> float:
    """That of a second run on a moment of silence."""
    with wave.open(str(folder / "silence.wav"), "wb") as silence:
        silence.setparams((1, 2, 16_000, 0, "NONE", ""))
        silence.writeframes(bytes(3200))
    return [timed(*transcribe, folder / "silence.wav").seconds for _ in range(2)][1]


def live_delay(transcribe: list[object], audio: Path, folder: Path) -> float:
    """The median of the seconds from the end of a word until it is final."""
    clip = {"audio_filepath": str(audio.resolve()), "offset": 0, "duration": LIVE_SECONDS}
    (folder / "live.jsonl").write_text(json.dumps(clip))
    events = map(json.loads, timed(*transcribe, folder / "live.jsonl", "--stream").output.splitlines())
    finals = [event for event in events if event["type"] == "transcript.committed"]
    return float(statistics.median(event["at"] - word["end"] for event in finals for word in event["words"]))


def download_megabytes(model: str, run: Run) -> float:
    hub = os.environ.get("HF_HUB_CACHE") or Path(os.environ.get("HF_HOME", "~/.cache/huggingface"), "hub")
    revision = json.loads(run.output.splitlines()[0])["settings"]["revision"]
    snapshot = Path(hub, f"models--{model.replace('/', '--')}", "snapshots", revision).expanduser()
    return sum(file.stat().st_size for file in snapshot.iterdir()) / 2**20


def measure(binary: Path, english: Path, model: str) -> str:
    transcribe: list[object] = [binary, "transcribe", "--model", model, "--lang", "en", "--threads", 2]
    with tempfile.TemporaryDirectory() as folder:
        load = load_seconds(transcribe, Path(folder))
        run = timed(*transcribe, english / "manifest.jsonl")
        delay = live_delay(transcribe, english / "libri_concat.flac", Path(folder))
    rate = score(binary, english / "manifest.jsonl", "whisper", {"ours": run})["systems"][0]["rate"]
    sizes = f"{download_megabytes(model, run):,.0f} MB | {run.megabytes:,.0f} MB"
    return f"| `{model}` | {sizes} | {load:.2f} s | {run.seconds:.1f} s | {rate:.1%} | {delay:.1f} s |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("models", nargs="*", default=MODELS)
    parser.add_argument("--misheard", type=Path, default=MISHEARD)
    arguments = parser.parse_args()
    print("| model | download | memory | second load | time | WER | live delay |\n|---|---|---|---|---|---|---|")
    for model in arguments.models:
        print(measure(arguments.misheard, arguments.corpora / "librispeech-audio", model), flush=True)


if __name__ == "__main__":
    main()
