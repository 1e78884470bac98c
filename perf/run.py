"""Times misheard beside its peers, whole process and wall time, and prints a Markdown table.

Usage: run.py [WORD...] runs the workloads whose names have one of the words, or all.
"""

import functools
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import workloads

ROOT = Path(__file__).resolve().parent.parent
MISHEARD = Path(os.environ.get("MISHEARD", ROOT / "target/release/misheard"))
CORPORA = os.environ.get("MISHEARD_CORPORA", "")
RUNS = 7
# A slow peer is run again only while it has used less than this many seconds.
PATIENCE = 15


SEEDED = {
    "utterances": workloads.seeded(5, 35),
    "cased": workloads.seeded(5, 35, cased=True),
    **{f"documents-{words}": workloads.seeded(words, words) for words in (10_000, 100_000, 1_000_000)},
}
REAL = {"librispeech": workloads.librispeech, "thai": workloads.thai, "calls": workloads.calls}
AS_TYPED = "--brief --normalize none"


@dataclass
class Workload:
    name: str
    # A key of SEEDED or REAL.
    text: str
    rows: int
    # A mode of peers.py.
    peer: str
    flags: str = "--brief"


WORKLOADS = [
    Workload("200,000 utterances, not normalised", "utterances", 200_000, "words", AS_TYPED),
    Workload("200,000 utterances", "utterances", 200_000, "words"),
    Workload("200,000 utterances by character", "utterances", 200_000, "chars", "--brief --unit char"),
    Workload("200,000 utterances, full analysis", "utterances", 200_000, "words", ""),
    Workload("LibriSpeech, not normalised", "librispeech", 200_000, "words", AS_TYPED),
    Workload("LibriSpeech", "librispeech", 200_000, "words"),
    Workload("LibriSpeech by character", "librispeech", 200_000, "chars", "--brief --unit char"),
    Workload("LibriSpeech, full analysis", "librispeech", 200_000, "words", ""),
    Workload("cased calls, not normalised", "calls", 200_000, "words", AS_TYPED),
    Workload("cased calls", "calls", 200_000, "words"),
    Workload("cased calls, full analysis", "calls", 200_000, "words", ""),
    Workload("Thai by character, not normalised", "thai", 200_000, "chars", f"{AS_TYPED} --lang th"),
    Workload("Thai by character", "thai", 200_000, "chars", "--brief --lang th"),
    Workload("2,000,000 utterances", "utterances", 2_000_000, "words"),
    Workload("40 documents of 10,000 words", "documents-10000", 40, "documents"),
    Workload("one document of 100,000 words", "documents-100000", 1, "documents"),
    Workload("one document of 1,000,000 words", "documents-1000000", 1, "documents"),
    Workload("20,000 with many numbers", "cased", 20_000, "jiwer"),
    Workload("20,000 with many numbers, whisper", "cased", 20_000, "jiwer", "--brief --normalize whisper"),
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


def median_of_turns(commands: list[list[str]]) -> list[Measure]:
    """The commands take turns, so that a busy moment on the machine slows them alike.

    The best run would not do: on a shared host one core is free of neighbours far more often than two are.
    """
    measures: list[list[Measure]] = [[] for _ in commands]
    for _ in range(RUNS):
        for command, taken in zip(commands, measures, strict=True):
            if sum(one.seconds for one in taken) < PATIENCE:
                taken.append(measure(command))
    return [sorted(taken)[len(taken) // 2] for taken in measures]


def drop_from_cache(path: Path) -> None:
    """A program that was just written shows a peak that is megabytes higher than once it is read from the disk."""
    with open(path, "rb") as file:
        os.fsync(file)
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def main(words: list[str]) -> None:
    drop_from_cache(MISHEARD)
    print("| workload | misheard | peer | peer's time | peer / misheard | errors, ours and theirs |")
    print("|---|---|---|---|---|---|")
    for load in WORKLOADS:
        if words and not any(word in load.name for word in words):
            continue
        if load.text in REAL and not CORPORA:
            print(f"skipping {load.name}: MISHEARD_CORPORA is not set", file=sys.stderr)
            continue
        pairs = functools.partial((SEEDED | REAL)[load.text], Path(CORPORA))
        files = [str(path) for path in workloads.write(ROOT / "target/bench" / load.text, load.rows, pairs)]
        score = [str(MISHEARD), "score", *files, "--json", *load.flags.split()]
        ours, theirs = median_of_turns([score, [sys.executable, f"{ROOT}/perf/peers.py", load.peer, *files]])
        name = "jiwer" if load.peer == "jiwer" else "RapidFuzz"
        print(
            f"| {load.name} | {ours.seconds:.3f} s, {ours.megabytes:.0f} MB | {name} "
            f"| {theirs.seconds:.2f} s, {theirs.megabytes:.0f} MB | {theirs.seconds / ours.seconds:.2f} "
            f"| {ours.errors:,}, {theirs.errors:,} |",
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1:])
