"""Seeded transcripts for the benchmark: a Zipf vocabulary with about 12% mixed errors."""

import itertools
import random
import string
from pathlib import Path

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


def write(folder: Path, rows: int, shortest: int, longest: int, cased: bool) -> tuple[Path, Path]:
    """Writes a reference and a hypothesis file of `id text` lines, unless they are there."""
    stem = f"{rows}x{shortest}-{longest}{'-cased' if cased else ''}"
    reference = folder / f"{stem}.ref.txt"
    hypothesis = folder / f"{stem}.hyp.txt"
    if not hypothesis.exists():
        speaker = Speaker(seed=7)
        draw = speaker.cased_pair if cased else speaker.plain_pair
        pairs = [draw(shortest, longest) for _ in range(rows)]
        folder.mkdir(parents=True, exist_ok=True)
        for side, path in enumerate([reference, hypothesis]):
            path.write_text("".join(f"utt{row:07} {pair[side]}\n" for row, pair in enumerate(pairs)))
    return reference, hypothesis
