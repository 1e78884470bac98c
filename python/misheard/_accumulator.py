"""Counts that grow batch by batch."""

import copy
from typing import Self, Unpack

from ._columns import paired
from ._options import resolved, scorer_for, warn_if_misleading
from .types import Options, Texts

_COUNTS = ("hits", "substitutions", "deletions", "insertions", "utterances", "missing")


class Accumulator:
    """Adds up the counts of batches, so that the rate is that of all rows and not a mean of the batches' rates.

    It holds six integers and its options, and pickles. `+` and `sum` join those of several workers.
    """

    hits: int
    substitutions: int
    deletions: int
    insertions: int
    utterances: int
    missing: int
    """The rows that had no hypothesis."""
    signature: str
    """All that the counts depend on."""

    def __init__(self, **options: Unpack[Options]) -> None:
        self._options = resolved(options)
        self.signature = scorer_for(self._options).signature
        warn_if_misleading(options, is_plain_rate=True)
        self.reset()

    def add(self, references: Texts, hypotheses: Texts | None) -> None:
        """Scores one pair or a batch. A batch that is refused adds nothing."""
        scorer = scorer_for(self._options)
        self._check(scorer.signature)
        self._increase(scorer.count(*paired(references, hypotheses)))

    def merge(self, other: "Accumulator") -> None:
        """Adds the counts of `other`, which must have been scored in the same way."""
        self._check(other.signature)
        self._increase([getattr(other, name) for name in _COUNTS])

    def reset(self) -> None:
        """Forgets the counts, and keeps the options."""
        for name in _COUNTS:
            setattr(self, name, 0)

    @property
    def ref_len(self) -> int:
        return self.hits + self.substitutions + self.deletions

    @property
    def errors(self) -> int:
        return self.substitutions + self.deletions + self.insertions

    @property
    def rate(self) -> float | None:
        """None while the references have no units."""
        return self.errors / self.ref_len if self.ref_len else None

    def _check(self, signature: str) -> None:
        if signature != self.signature:
            raise ValueError(f"counts that were scored differently do not add: {self.signature} and {signature}")

    def _increase(self, counts: list[int]) -> None:
        for name, count in zip(_COUNTS, counts, strict=True):
            setattr(self, name, getattr(self, name) + count)

    def __add__(self, other: "Accumulator") -> Self:
        if not isinstance(other, Accumulator):
            return NotImplemented
        total = copy.copy(self)
        total.merge(other)
        return total

    def __radd__(self, other: int) -> Self:
        # `sum` starts from zero.
        return copy.copy(self) if other == 0 else NotImplemented

    def __repr__(self) -> str:
        return (
            f"<Accumulator rate={self.rate} errors={self.errors} ref_len={self.ref_len} utterances={self.utterances}>"
        )
