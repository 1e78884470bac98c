"""How soon words are final in a stream, and what that costs in errors against batch. Prints a Markdown table.

Usage: live_delay.py AUDIO REFERENCE [--misheard BINARY] [MODEL ...]

The audio plays at its own pace, on two threads, so a run takes as long as the recording. A word's delay runs from its
end, by the model's own word times, until the line that makes it final is printed. Batch is greedy by default and a
stream is not, so batch is also run with the stream's beams.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from pathlib import Path

from run import MISHEARD


def output(*command: object) -> str:
    return subprocess.run(list(map(str, command)), stdout=subprocess.PIPE, check=True, text=True).stdout


def measure(binary: Path, model: str, audio: Path, reference: Path, language: str) -> str:
    transcribe = [binary, "transcribe", audio, "--model", model, "--lang", language, "--threads", 2]
    with tempfile.TemporaryDirectory() as folder:
        batch = Path(folder, "batch.jsonl")
        beams = Path(folder, "beams.jsonl")
        stream = Path(folder, "stream.jsonl")
        output(*transcribe, "-o", batch)
        events = [json.loads(line) for line in output(*transcribe, "--stream", "-o", stream).splitlines()]
        output(*transcribe, "--beams", json.loads(stream.read_text())["settings"]["beams"] or 1, "-o", beams)
        normalizer = "whisper" if language == "en" else "basic"
        scores = output(
            binary, "score", reference, stream, batch, beams, "--normalize", normalizer, "--brief", "--json"
        )
    rates = {system["name"]: system["rate"] for system in json.loads(scores)["systems"]}
    finals = [event for event in events if event["type"] == "transcript.committed"]
    cuts = statistics.quantiles([event["at"] - word["end"] for event in finals for word in event["words"]], n=100)
    cells = " | ".join(f"{rates[name]:.1%}" for name in ("stream", "batch", "beams"))
    return f"| {model} | {cuts[49]:.2f} s | {cuts[94]:.2f} s | {cells} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("audio", type=Path)
    parser.add_argument("reference", type=Path)
    parser.add_argument("models", nargs="*", default=["openai/whisper-base"])
    parser.add_argument("--lang", default="en")
    parser.add_argument("--misheard", type=Path, default=MISHEARD)
    arguments = parser.parse_args()
    print("| model | final, median | final, 95th percentile | WER of the stream | in batch | with the stream's beams |")
    print("|---|---|---|---|---|---|")
    for model in arguments.models:
        print(measure(arguments.misheard, model, arguments.audio, arguments.reference, arguments.lang), flush=True)


if __name__ == "__main__":
    main()
