"""Times misheard beside its peers, whole process and wall time, and prints a Markdown table.

Usage: run.py [WORD...] runs the workloads whose names have one of the words, or all.
"""

import json
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import workloads

ROOT = Path(__file__).resolve().parent.parent
MISHEARD = ROOT / "target/release/misheard"
RUNS = 7
# A slow peer is run again only while it has used less than this many seconds.
PATIENCE = 15


@dataclass
class Workload:
    name: str
    rows: int
    lengths: tuple[int, int]
    # A mode of peers.py, or "brief" for misheard's own --brief.
    peer: str
    flags: str = "--brief"
    cased: bool = False


WORKLOADS = [
    Workload("200,000 utterances", 200_000, (5, 35), "words"),
    Workload("the same by character", 200_000, (5, 35), "chars", "--brief --unit char"),
    Workload("2,000,000 utterances", 2_000_000, (5, 35), "words"),
    Workload("40 documents of 10,000 words", 40, (10_000, 10_000), "documents"),
    Workload("one document of 100,000 words", 1, (100_000, 100_000), "documents"),
    Workload("one document of 1,000,000 words", 1, (1_000_000, 1_000_000), "documents"),
    Workload("20,000 cased, standard", 20_000, (5, 35), "jiwer", cased=True),
    Workload("20,000 cased, whisper", 20_000, (5, 35), "jiwer", "--brief --normalize whisper", cased=True),
    Workload("200,000 utterances, full analysis", 200_000, (5, 35), "brief", ""),
    Workload("200,000 cased, full analysis", 200_000, (5, 35), "brief", "", cased=True),
]


@dataclass(order=True)
class Measure:
    seconds: float
    megabytes: float
    errors: int


def measure(command: list[str]) -> Measure:
    # GNU time reports the child's own peak; a child forked from here would inherit this script's.
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        done = subprocess.run(["time", "-f", "%M", "-o", peak.name, *command], capture_output=True, check=True)
        seconds = time.perf_counter() - start
        printed = json.loads(done.stdout)
        errors = printed if isinstance(printed, int) else printed["systems"][0]["errors"]
        return Measure(seconds, int(peak.read()) / 1024, errors)


def best_of_turns(commands: list[list[str]]) -> list[Measure]:
    """The commands take turns, so that a busy moment on the machine slows them alike."""
    measures: list[list[Measure]] = [[] for _ in commands]
    for _ in range(RUNS):
        for command, taken in zip(commands, measures, strict=True):
            if sum(one.seconds for one in taken) < PATIENCE:
                taken.append(measure(command))
    return [min(taken) for taken in measures]


def main(words: list[str]) -> None:
    print("| workload | misheard | peer | peer's time | peer / misheard | errors, ours and theirs |")
    print("|---|---|---|---|---|---|")
    for load in WORKLOADS:
        if words and not any(word in load.name for word in words):
            continue
        files = [str(path) for path in workloads.write(ROOT / "target/bench", load.rows, *load.lengths, load.cased)]
        score = [str(MISHEARD), "score", *files, "--json"]
        peer = (
            [*score, "--brief"]
            if load.peer == "brief"
            else [sys.executable, f"{ROOT}/perf/peers.py", load.peer, *files]
        )
        ours, theirs = best_of_turns([score + load.flags.split(), peer])
        name = {"brief": "`--brief`", "jiwer": "jiwer"}.get(load.peer, "RapidFuzz")
        print(
            f"| {load.name} | {ours.seconds:.3f} s, {ours.megabytes:.0f} MB | {name} "
            f"| {theirs.seconds:.2f} s, {theirs.megabytes:.0f} MB | {theirs.seconds / ours.seconds:.2f} "
            f"| {ours.errors:,}, {theirs.errors:,} |",
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1:])
