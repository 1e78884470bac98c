"""Transcripts for the benchmark: seeded ones from a Zipf vocabulary with about 12% mixed errors, and real ones."""

import csv
import itertools
import random
import string
from collections.abc import Callable, Iterator
from pathlib import Path

from rapidfuzz.distance.Levenshtein import opcodes

Pairs = Iterator[tuple[str, str]]

VOCABULARY_SIZE = 50_000
SUBSTITUTED = 0.07
DELETED = 0.025
INSERTED = 0.025
AMOUNTS = [
    ("$25", "twenty five dollars"),
    ("1984", "nineteen eighty four"),
    ("3.5%", "three point five percent"),
    ("1,200", "one thousand two hundred"),
    ("21st", "twenty first"),
    ("7", "seven"),
    ("Dr.", "doctor"),
    ("don't", "do not"),
    ("colour", "color"),
]


class Speaker:
    """Draws sentences, and spoils them as a recogniser would."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        words: dict[str, None] = {}
        while len(words) < VOCABULARY_SIZE:
            # Common words are short, as in real languages.
            length = self.random.randint(2, 4) if len(words) < 200 else self.random.randint(4, 10)
            words["".join(self.random.choices(string.ascii_lowercase, k=length))] = None
        self.words = list(words)
        self.weights = list(itertools.accumulate(1 / rank for rank in range(1, VOCABULARY_SIZE + 1)))

    def say(self, count: int) -> list[str]:
        return self.random.choices(self.words, cum_weights=self.weights, k=count)

    def mishear(self, words: list[str]) -> list[str]:
        hyp_side = []
        for word in words:
            roll = self.random.random()
            if roll < SUBSTITUTED:
                hyp_side += self.say(1)
            elif roll < SUBSTITUTED + INSERTED:
                hyp_side += [word, *self.say(1)]
            elif roll >= SUBSTITUTED + INSERTED + DELETED:
                hyp_side.append(word)
        return hyp_side

    def plain_pair(self, shortest: int, longest: int) -> tuple[str, str]:
        ref_side = self.say(self.random.randint(shortest, longest))
        return " ".join(ref_side), " ".join(self.mishear(ref_side))

    def cased_pair(self, shortest: int, longest: int) -> tuple[str, str]:
        """A written reference with capitals, punctuation and figures, and a spoken hypothesis."""
        written = []
        spoken = []
        for word in self.say(self.random.randint(shortest, longest)):
            roll = self.random.random()
            forms = self.random.choice(AMOUNTS) if roll < 0.08 else (word.title() if roll < 0.14 else word, word)
            written.append(forms[0] + ("," if roll > 0.93 else ""))
            spoken += forms[1].split()
        text = " ".join(written).rstrip(",")
        return text[0].upper() + text[1:] + ".", " ".join(self.mishear(spoken))


def seeded(shortest: int, longest: int, cased: bool = False) -> Callable[[Path], Pairs]:
    def pairs(_corpora: Path) -> Pairs:
        speaker = Speaker(seed=7)
        while True:
            yield (speaker.cased_pair if cased else speaker.plain_pair)(shortest, longest)

    return pairs


def librispeech(corpora: Path) -> Pairs:
    def texts(name: str) -> dict[str, str]:
        lines = (corpora / "librispeech-text" / name).read_text().splitlines()
        return dict(line.partition(" ")[::2] for line in lines)

    hypotheses = texts("baseline.txt")
    return itertools.cycle((text, hypotheses[key]) for key, text in texts("reference.txt").items())


def thai(corpora: Path) -> Pairs:
    with open(corpora / "thai/result_cv70.csv", newline="") as file:
        return itertools.cycle([(row["sentence"], row["pred_sentence"]) for row in csv.DictReader(file)])


def calls(corpora: Path) -> Pairs:
    """The sentences of Earnings-21 as they are written, each with the stretch of Google's text that faces it."""

    def words(path: Path) -> list[str]:
        rows = [line.split("|") for line in path.read_text().splitlines()[1:]]
        return [row[0] + row[4] for row in rows]

    pairs = []
    for path in sorted(corpora.glob("earnings21/reference/*.nlp")):
        sides = words(path), words(corpora / "earnings21/google" / path.name)
        starts = 0, 0
        for block in opcodes(*([word.lower().rstrip(",.?") for word in side] for side in sides)):
            for step in range(1, block.src_end - block.src_start + 1 if block.tag == "equal" else 0):
                ends = block.src_start + step, block.dest_start + step
                if sides[0][ends[0] - 1].endswith((".", "?")):
                    pairs.append((" ".join(sides[0][starts[0] : ends[0]]), " ".join(sides[1][starts[1] : ends[1]])))
                    starts = ends
    return itertools.cycle(pairs)


def write(stem: Path, rows: int, pairs: Callable[[], Pairs]) -> list[Path]:
    """Writes a reference and a hypothesis file of `id text` lines, unless they are there."""
    paths = [stem.with_name(f"{stem.name}-{rows}.{side}.txt") for side in ("ref", "hyp")]
    if not paths[1].exists():
        taken = list(itertools.islice(pairs(), rows))
        stem.parent.mkdir(parents=True, exist_ok=True)
        for side, path in enumerate(paths):
            path.write_text("".join(f"utt{row:07} {pair[side]}\n" for row, pair in enumerate(taken)))
    return paths
