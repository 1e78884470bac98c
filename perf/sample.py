"""Times `sample` and `estimate` on a million clips: the three systems of LibriSpeech test-other, repeated.

MISHEARD_CORPORA=... python3 perf/sample.py target/release/misheard
"""

import itertools
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CLIPS = 1_000_000
SYSTEMS = ["baseline", "wfst", "deep-bias"]


def repeat(name: str, folder: Path) -> None:
    lines = sorted(Path(os.environ["MISHEARD_CORPORA"], "librispeech-text", f"{name}.txt").read_text().splitlines())
    with (folder / f"{name}.txt").open("w") as file:
        for at, line in zip(range(CLIPS), itertools.cycle(lines)):
            file.write(f"{at // len(lines)}-{line}\n")


def measure(command: list[str], folder: Path) -> None:
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    seconds = time.perf_counter() - start
    print(f"{command[1]}: {seconds:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss >> 10} MB")


def main() -> None:
    binary = str(Path(sys.argv[1]).resolve())
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for name in ["reference", *SYSTEMS]:
            repeat(name, folder)
        hypotheses = [f"{name}.txt" for name in SYSTEMS]
        measure([binary, "sample", *hypotheses, "--budget-words", "5000", "-o", "sample.jsonl"], folder)
        measure([binary, "estimate", "sample.jsonl", "reference.txt"], folder)


if __name__ == "__main__":
    main()
