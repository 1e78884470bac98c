"""Times commands on large inputs made by repeating LibriSpeech test-other, and prints a Markdown table."""

import itertools
import random
import tempfile
from pathlib import Path

from processes import corpus, print_header, print_row, timed
from run import MISHEARD

SYSTEMS = ["baseline", "wfst", "deep-bias"]
SHARDS = 4
PARTS = " ".join(f"parts/{shard}" for shard in range(1, SHARDS + 1))
ROWS = "reference-300000.txt baseline-300000.txt wfst-300000.txt"
POOL = " ".join(f"{system}-1000000.txt" for system in SYSTEMS)

# What the table calls the command and its input, and its arguments.
WORKLOADS = [
    ("score --out", "300,000 rows, 2 systems", f"score {ROWS} --out whole"),
    ("merge --out", f"that run, in {SHARDS} shards", f"merge {PARTS} --out merged"),
    ("score", "one document of 1,000,000 words", "score reference-long.txt baseline-long.txt"),
    ("score --brief", "the same, with the hypothesis shuffled", "score reference-long.txt shuffled.txt --brief"),
    (
        "score --costs sclite",
        "one document of 100,000 words",
        "score reference-short.txt baseline-short.txt --costs sclite",
    ),
    ("audit --train", "30,000 rows against 300,000", "audit reference-30000.txt --train reference-300000.txt"),
    ("sample", "1,000,000 clips, 3 systems", f"sample {POOL} --budget-words 5000 -o sample.jsonl"),
    ("estimate", "that sample and pool", "estimate sample.jsonl reference-1000000.txt"),
]


def write_inputs(folder: Path) -> None:
    texts = {}
    for name in ["reference", *SYSTEMS]:
        lines = sorted(corpus(f"librispeech-text/{name}.txt").read_text().splitlines())
        texts[name] = [line.partition(" ")[2].split() for line in lines]
        for rows in (30_000, 300_000, 1_000_000):
            with (folder / f"{name}-{rows}.txt").open("w") as file:
                file.writelines(f"{row // len(lines)}-{lines[row % len(lines)]}\n" for row in range(rows))
    for size, length in [("short", 100_000), ("long", 1_000_000)]:
        ends = itertools.accumulate(map(len, itertools.cycle(texts["reference"])))
        rows = next(row for row, end in enumerate(ends, 1) if end >= length)
        for name in ("reference", "baseline"):
            words = list(itertools.chain.from_iterable(itertools.islice(itertools.cycle(texts[name]), rows)))
            (folder / f"{name}-{size}.txt").write_text(f"doc-1 {' '.join(words)}\n")
    words = (folder / "baseline-long.txt").read_text().split()[1:]
    random.Random(7).shuffle(words)
    (folder / "shuffled.txt").write_text(f"doc-1 {' '.join(words)}\n")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_inputs(folder)
        for shard in range(1, SHARDS + 1):
            timed(MISHEARD, *f"score {ROWS} --shard {shard}/{SHARDS} --out parts/{shard}".split(), folder=folder)
        print_header("command", "input", "time", "memory")
        for command, given, arguments in WORKLOADS:
            run = timed(MISHEARD, *arguments.split(), folder=folder)
            print_row(f"`{command}`", given, f"{run.seconds:.1f} s", f"{run.megabytes:,.0f} MB")


if __name__ == "__main__":
    main()
