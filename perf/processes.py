"""What the benchmarks of audio and of large inputs share: timing a process, scoring its output, and printing a table."""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from run import MISHEARD

PARAKEET = "nvidia/parakeet-tdt-0.6b-v3"


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str


def corpus(name: str) -> Path:
    if not os.environ.get("MISHEARD_CORPORA"):
        sys.exit("MISHEARD_CORPORA must name the folder of public data")
    return Path(os.environ["MISHEARD_CORPORA"], name).resolve()


def audio_of(references: Path) -> list[Path]:
    if references.suffix == ".stm":
        return [references.with_suffix(".flac")]
    return [references.parent / json.loads(row)["audio_filepath"] for row in references.read_text().splitlines()]


def timed(*command: object, folder: Path | None = None) -> Run:
    """The wall time and peak memory of the whole process."""
    with tempfile.NamedTemporaryFile("r") as usage:
        measured = ["time", "-f", "%e %M", "-o", usage.name, *map(str, command)]
        output = subprocess.run(measured, cwd=folder, stdout=subprocess.PIPE, check=True, text=True).stdout
        seconds, kilobytes = map(float, usage.read().split())
    return Run(seconds, kilobytes / 1024, output)


def score(references: Path, run: Run) -> Any:
    """The counts of the transcripts that a run printed, under Whisper's normaliser."""
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as hypotheses:
        Path(hypotheses.name).write_text(run.output)
        scored = timed(MISHEARD, "score", references, hypotheses.name, "--normalize", "whisper", "--brief", "--json")
    return json.loads(scored.output)["systems"][0]


def print_row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_header(*cells: str) -> None:
    print_row(*cells)
    print("|---" * len(cells) + "|")
