"""One figure for a sentence, or pooled over a list of them."""

from ..types import Texts
from ._counting import Transform, information_preserved, match_error_rate, totals
from .transformations import cer_default, wer_default

__all__ = ["cer", "mer", "wer", "wil", "wip"]


def wer(
    reference: Texts,
    hypothesis: Texts,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """The word error rate. Where the references have no words, it is the number of insertions."""
    errors, length, _ = totals(reference, hypothesis, reference_transform, hypothesis_transform, False)
    return errors / (length or 1)


def cer(
    reference: Texts,
    hypothesis: Texts,
    reference_transform: Transform = cer_default,
    hypothesis_transform: Transform = cer_default,
) -> float:
    """As `wer`, by character. Spaces inside a sentence count."""
    errors, length, _ = totals(reference, hypothesis, reference_transform, hypothesis_transform, False)
    return errors / (length or 1)


def mer(
    reference: Texts,
    hypothesis: Texts,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """The match error rate: the share of errors among the steps of the alignment."""
    return match_error_rate(totals(reference, hypothesis, reference_transform, hypothesis_transform, True)[2])


def wip(
    reference: Texts,
    hypothesis: Texts,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """Word information preserved: the product of the shares of each side that are hits."""
    return information_preserved(totals(reference, hypothesis, reference_transform, hypothesis_transform, True)[2])


def wil(
    reference: Texts,
    hypothesis: Texts,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> float:
    """Word information lost: 1 less `wip`."""
    return 1 - wip(reference, hypothesis, reference_transform, hypothesis_transform)
