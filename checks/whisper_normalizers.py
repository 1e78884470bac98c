"""Checks both Whisper presets against OpenAI's own code, on generated text and on real text.

Usage: whisper_normalizers.py MISHEARD. Real text comes from MISHEARD_CORPORA, if that is set.
"""

import importlib
import importlib.util
import json
import os
import random
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

GENERATED_LINES = 40_000
PIECES = """
    zero o oh one two five six eight nine ten eleven nineteen twenty forty ninety ones sixes twenties hundred thousand
    million decillion hundreds millionth first second third ninth nineth eighth twelfth zeroth twentieth and and a half
    point double triple minus negative plus positive dollar dollars cents pound euros per cent percent
    0 1 1 7 12 007 100 1,000 1,2,3 3.5 2.0 .5 1. 1.2.3 $0 $5 $0.05 €2 £1 ¢7 5% 1s 1st 2 nd th s ٣ ٣.٥ ² ½
    won't can't let's ain't y'all i'ma imma ma'am gonna Mr. Mrs St Dr. gen Jr it's he'd 'd 's been gone got n't 're 't
    uh um hmm mm mmm colour archaeology flyer the word Émile straße İstanbul ΟΔΟΣ đi ﬁn ＡＢ 水 किताब ข้าว _ x_uh
    ( ) () [ ] < > (aside) [noise] . .. , % %% $ $$ - ' ’ + & …
""".split()  # noqa: SIM905


def original(name: str) -> Callable[[str], str]:
    """Imports the normalisers alone, since the package around them needs PyTorch."""
    package = importlib.util.find_spec("whisper")
    assert package and package.submodule_search_locations, "pip install --no-deps openai-whisper"
    sys.path.append(package.submodule_search_locations[0])
    normalizer: Callable[[str], str] = getattr(importlib.import_module("normalizers"), name)()
    return normalizer


def generated() -> list[str]:
    draw = random.Random(7)
    pieces = [*PIECES, "and a half", "per cent", "dollars and", "'s been"]
    return [
        "".join(draw.choice(pieces) + draw.choice([" "] * 8 + ["", "  "]) for _ in range(draw.randint(1, 12)))
        for _ in range(GENERATED_LINES)
    ]


def real() -> list[str]:
    if "MISHEARD_CORPORA" not in os.environ:
        print("real text skipped: MISHEARD_CORPORA is not set")
        return []
    corpora = Path(os.environ["MISHEARD_CORPORA"])
    lines = []
    for pattern in ["librispeech-text/*.txt", "hats/*.tsv", "naija/*.csv", "thai/*.csv", "fleurs/*.jsonl"]:
        lines += [line for path in corpora.glob(pattern) for line in path.read_text().splitlines()]
    for path in corpora.glob("earnings21/*/*.nlp"):
        cells = [line.split("|") for line in path.read_text().splitlines()[1:]]
        lines.append(" ".join(row[0] + row[4] for row in cells))
    return lines


def main(misheard: str) -> int:
    lines = generated() + real()
    failures = 0
    for preset, name in [("whisper", "EnglishTextNormalizer"), ("whisper-basic", "BasicTextNormalizer")]:
        command = [misheard, "normalize", "--normalize", preset, "--json"]
        printed = subprocess.run(command, input="\n".join(lines) + "\n", capture_output=True, check=True, text=True)
        normalize = original(name)
        differing = [
            (line, ours, theirs)
            for line, ours in zip(lines, json.loads(printed.stdout)["lines"], strict=True)
            if ours != (theirs := normalize(line).split())
        ]
        print(f"{preset}: {len(differing)} of {len(lines)} lines differ", *differing[:5], sep="\n")
        failures += len(differing)
    return min(failures, 1)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
