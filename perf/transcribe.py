"""Times `misheard transcribe` beside faster-whisper, whole process and two threads, and prints a Markdown table.

Usage: transcribe.py CORPORA CT2_MODEL, where CT2_MODEL is whisper-base as CTranslate2 stores it.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from run import MISHEARD, ROOT

# The name, the references, the beams, and the kernels to try.
WORKLOADS = [
    ("50 utterances, greedy", "librispeech-audio/manifest.jsonl", 1, ["auto", "portable"]),
    ("50 utterances, 5 beams", "librispeech-audio/manifest.jsonl", 5, ["auto"]),
    ("one recording of 385 s", "librispeech-audio/libri_concat.stm", 1, ["auto"]),
    ("FLEURS, language detected", "fleurs/manifest.jsonl", 1, ["auto"]),
]


def measure(command: list[str], references: Path) -> tuple[float, str]:
    with tempfile.NamedTemporaryFile("r") as peak, tempfile.NamedTemporaryFile(suffix=".jsonl") as rows:
        start = time.perf_counter()
        subprocess.run(["time", "-f", "%M", "-o", peak.name, *command], stdout=rows, check=True)
        seconds = time.perf_counter() - start
        score = [str(MISHEARD), "score", str(references), rows.name, "--normalize", "whisper", "--brief", "--json"]
        rate = json.loads(subprocess.run(score, capture_output=True, check=True).stdout)["systems"][0]["rate"]
        return seconds, f"{seconds:.1f} s, {int(peak.read()) / 1024:.0f} MB, {rate:.1%}"


def audio_of(references: Path) -> list[str]:
    if references.suffix == ".stm":
        return [str(references.with_suffix(".flac"))]
    return [str(references.parent / json.loads(row)["audio_filepath"]) for row in references.read_text().splitlines()]


def main(corpora: str, peer_model: str) -> None:
    print("| workload | kernels | misheard | faster-whisper | times faster |\n|---|---|---|---|---|")
    for name, file, beams, paths in WORKLOADS:
        references = Path(corpora) / file
        audio = audio_of(references)
        language = "auto" if "fleurs" in file else "en"
        peer = [sys.executable, f"{ROOT}/perf/faster_whisper_peer.py", peer_model, str(beams), language, *audio]
        their_seconds, theirs = measure(peer, references)
        for path in paths:
            flags = f"--model openai/whisper-base --threads 2 --beams {beams} --lang {language} --kernels {path}"
            seconds, ours = measure([str(MISHEARD), "transcribe", *audio, *flags.split()], references)
            print(f"| {name} | {path} | {ours} | {theirs} | {their_seconds / seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
