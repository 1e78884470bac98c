"""Compares cpWER and tcpWER with meeteval's on seeded random meetings: `meeteval_peer.py MISHEARD [MEETINGS]`."""

import json
import logging
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import meeteval  # type: ignore[import-not-found,import-untyped,unused-ignore]

WORDS = ["a", "to", "the", "we", "sail", "noon", "harbour", "tomorrow", "yes", "no"]


def meeting(rng: random.Random, name: str) -> tuple[list[str], list[str]]:
    """STM lines of both sides. Turns overlap, and the hypothesis drifts in time, loses turns and confuses speakers."""
    reference: list[str] = []
    hypothesis: list[str] = []
    start = 10.0
    for _ in range(rng.randint(1, 25)):
        start += rng.choice([0.25, 0.5, 1, 2, 7])
        end = start + rng.choice([0, 0.5, 1, 3, 6.3])
        speaker = rng.randrange(4)
        words = rng.choices(WORDS, k=rng.randint(1, 9))
        reference.append(f"{name} 1 r{speaker} {start:.2f} {end:.2f} {' '.join(words)}")
        if hypothesis and rng.random() < 0.1:
            continue
        drift = rng.choice([0, 0, 0.1, -0.5, 1, 5, -6])
        speaker = rng.randrange(5) if rng.random() < 0.2 else speaker
        words = [rng.choice(WORDS) if rng.random() < 0.2 else word for word in words if rng.random() < 0.9]
        hypothesis.append(f"{name} 1 h{speaker} {start + drift:.2f} {end + drift:.2f} {' '.join(words)}")
    return reference, hypothesis


def main() -> int:
    binary = sys.argv[1]
    count = int(sys.argv[2]) if len(sys.argv) > 2 else 200
    logging.disable(logging.WARNING)
    rng = random.Random(7)
    meetings = [meeting(rng, f"m{number}") for number in range(count)]
    differing = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = [str(folder / "ref.stm"), str(folder / "hyp.stm")]
        for side, file in enumerate(files):
            Path(file).write_text("".join(f"{line}\n" for sides in meetings for line in sides[side]))
        for collar in [None, 0, 1, 5]:
            theirs = meeteval.wer.cpwer(*files) if collar is None else meeteval.wer.tcpwer(*files, collar=collar)
            how = ["cp"] if collar is None else ["tcp", "--collar", str(collar)]
            command = [binary, "score", *files, "--normalize", "none", "--out", str(folder / "run"), "--speakers", *how]
            subprocess.run(command, check=True, capture_output=True)
            rows = [json.loads(line) for line in (folder / "run/utterances.jsonl").read_text().splitlines()]
            same = sum(
                (row["errors"], row["ref_len"]) == (theirs[row["id"]].errors, theirs[row["id"]].length) for row in rows
            )
            split = sum(row["substitutions"] == theirs[row["id"]].substitutions for row in rows)
            print(f"{' '.join(how)}: the errors agree in {same} of {count} meetings, and S, D and I in {split}")
            differing += count - same
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
