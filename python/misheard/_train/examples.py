"""The rows to train on, and the order in which they are drawn."""

import hashlib
import itertools
import json
import random
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from .. import _native


@dataclass(frozen=True)
class Example:
    id: str
    text: str
    lang: str
    audio: str
    # The offset, the duration and the channel.
    part: tuple[float, float | None, int | None]
    weight: float

    def pcm(self) -> bytes:
        return _native.training_samples(self.audio, self.part)


@dataclass
class Sets:
    train: list[Example]
    dev: list[Example]
    warnings: list[str]

    @classmethod
    def read(cls, folder: Path, lang: str | None, shared_prompts: bool, shared_speakers: bool) -> Self:
        """Raises ValueError if train or dev leaks into the test set."""
        found = json.loads(_native.training_examples(folder, lang, shared_prompts, shared_speakers))
        train, dev = (
            [Example(**row | {"lang": lang or row["lang"], "part": tuple(row["part"])}) for row in rows]
            for rows in (found["train"], found["dev"])
        )
        return cls(train, dev, found["warnings"])

    def digest(self) -> str:
        """Of all that a resumed run must find unchanged. The audio may have moved."""
        rows = [[(row.id, row.text, row.lang, row.part, row.weight) for row in rows] for rows in (self.train, self.dev)]
        return hashlib.sha256(json.dumps(rows).encode()).hexdigest()

    @cached_property
    def _cumulative_weights(self) -> list[float]:
        return list(itertools.accumulate(row.weight for row in self.train))

    def batch(self, step: int, size: int, seed: int, by_weight: bool) -> list[Example]:
        """It depends on the step alone, so a resumed run draws what an unbroken one would."""
        weights = self._cumulative_weights if by_weight else None
        return random.Random(f"{seed} {step}").choices(self.train, cum_weights=weights, k=size)
