"""From arguments to counts, and from counts to jiwer's measures."""

from collections.abc import Callable
from typing import Any, TypeAlias

from .. import _native
from .._columns import paired
from .transformations import cer_default, wer_default

Transform: TypeAlias = Callable[[Any], Any]
Counts: TypeAlias = tuple[int, int, int, int]
"""Hits, substitutions, deletions and insertions."""

_WORD_STEPS = list(wer_default.transforms)
_CHARACTER_STEPS = list(cer_default.transforms)
SIDES = ("reference", "hypothesis")


def tokens(reference: Any, hypothesis: Any, of_reference: Transform, of_hypothesis: Transform) -> tuple[Any, Any]:
    sides = paired(reference, hypothesis, SIDES)
    for name, sentences in zip(SIDES, sides, strict=True):
        for row, sentence in enumerate(sentences):
            # A transform of the caller's may take lists of words, but none should make text of a missing value.
            if not isinstance(sentence, str | list | tuple):
                raise TypeError(f"{name}[{row}] must be a str, not {type(sentence).__name__}: {sentence!r:.60}")
    return of_reference(sides[0]), of_hypothesis(sides[1])


def is_default(of_reference: Transform, of_hypothesis: Transform) -> bool:
    """Whether both are the transform of `wer`, or both that of `cer`, and have not been edited."""
    if of_reference is of_hypothesis is wer_default:
        return wer_default.transforms == _WORD_STEPS
    return of_reference is of_hypothesis is cer_default and cer_default.transforms == _CHARACTER_STEPS


def totals(
    reference: Any, hypothesis: Any, of_reference: Transform, of_hypothesis: Transform, with_counts: bool
) -> tuple[int, int, Counts]:
    """The errors, N, and the counts if they are asked for. The default transforms run natively."""
    if is_default(of_reference, of_hypothesis):
        if type(reference) is not str or type(hypothesis) is not str:
            reference, hypothesis = (side or [""] for side in paired(reference, hypothesis, SIDES))
        return _native.count_plain(reference, hypothesis, of_reference is cer_default, with_counts)
    return _native.count_tokens(*tokens(reference, hypothesis, of_reference, of_hypothesis))


def match_error_rate(counts: Counts) -> float:
    return sum(counts[1:]) / (sum(counts) or 1)


def information_preserved(counts: Counts) -> float:
    hits, substitutions, deletions, insertions = counts
    if not hits:
        return 0.0 if any(counts) else 1.0
    return (hits / (hits + substitutions + deletions)) * (hits / (hits + substitutions + insertions))
