"""Fits the points of severity to people's choices in HATS, and measures the fit on rows that it has not seen.

python3 scripts/fit_severity.py MISHEARD preferences.tsv [--meaning]

Each row of HATS has a reference, two wrong transcripts, and how many people preferred each. The share who prefer the
first is taken to be logistic in the difference of the two severities over N. The weights of the kinds are not fitted,
and set the scale. What a critical kind adds to its weight is a choice, so it is left out of the fit and not of the test.
The result is the factor by which POINTS_PER_LETTER in analysis/severity.rs and POINTS in analysis/meaning.rs should
change, which is near 1 for the values in use. Letters are fitted first, since they serve without a model too.
"""

import argparse
import json
import math
import random
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

REPEATS = 20
FOLDS = 5
NEWTON_STEPS = 8


class Choice(NamedTuple):
    """Each part is the second transcript's less the first's, over N."""

    weights: float
    kinds: float
    letters: float
    meaning: float
    share_for_first: float


def choices(misheard: str, table: Path, meaning: bool) -> list[Choice]:
    with tempfile.TemporaryDirectory() as folder:
        command = [misheard, "score", str(table), "--lang", "fr", "--out", folder, *["--meaning"] * meaning]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        rows = [json.loads(line) for line in Path(folder, "utterances.jsonl").read_bytes().splitlines()]
    found = []
    lines = table.read_text(encoding="utf-8").splitlines()[1:]
    for line, first, second in zip(lines, rows[::2], rows[1::2], strict=True):
        votes = [int(cell) for cell in line.split("\t")[2::2]]
        total = second["severity"] - first["severity"]
        letters, sense = (
            second["severity_parts"].get(part, 0) - first["severity_parts"].get(part, 0)
            for part in ("letters", "meaning")
        )
        parts = (part / first["ref_len"] for part in (total - letters - sense, letters, sense))
        found.append(Choice._make([second["weighted_rate"] - first["weighted_rate"], *parts, votes[0] / sum(votes)]))
    return found


def relative_weight(samples: list[tuple[float, float, float]]) -> float:
    """The weight of each sample's second figure over that of its first, by logistic regression on its third."""
    a = b = 0.0
    for _ in range(NEWTON_STEPS):
        slope_a = slope_b = aa = ab = bb = 0.0
        for x, y, share in samples:
            predicted = 0.5 + 0.5 * math.tanh((a * x + b * y) / 2)
            spread = predicted * (1 - predicted)
            slope_a += (predicted - share) * x
            slope_b += (predicted - share) * y
            aa += spread * x * x
            ab += spread * x * y
            bb += spread * y * y
        a -= (bb * slope_a - ab * slope_b) / (aa * bb - ab * ab)
        b -= (aa * slope_b - ab * slope_a) / (aa * bb - ab * ab)
    return b / a


def fit(rows: list[Choice]) -> tuple[float, float]:
    letters = relative_weight([(row.weights, row.letters, row.share_for_first) for row in rows])
    if not any(row.meaning for row in rows):
        return letters, 0.0
    return letters, relative_weight([(r.weights + letters * r.letters, r.meaning, r.share_for_first) for r in rows])


def agreed(rows: list[Choice], letters: float, meaning: float) -> int:
    """A tie of the severities, or of the people, is a miss."""
    margins = ((r.kinds + letters * r.letters + meaning * r.meaning) * (r.share_for_first - 0.5) for r in rows)
    return sum(margin > 1e-9 for margin in margins)


def held_out(rows: list[Choice], seed: int) -> float:
    rows = random.Random(seed).sample(rows, len(rows))
    right = 0
    for fold in range(FOLDS):
        training = [row for at, row in enumerate(rows) if at % FOLDS != fold]
        right += agreed(rows[fold::FOLDS], *fit(training))
    return right / len(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("misheard")
    parser.add_argument("table", type=Path)
    parser.add_argument("--meaning", action="store_true")
    arguments = parser.parse_args()
    rows = choices(arguments.misheard, arguments.table, arguments.meaning)
    letters, meaning = fit(rows)
    result = {
        "letters_factor": letters,
        "meaning_factor": meaning,
        "as_built": agreed(rows, 1, 1) / len(rows),
        "cross_validated": statistics.mean(held_out(rows, seed) for seed in range(REPEATS)),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
