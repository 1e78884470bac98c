"""All the figures at once, with the alignment that they come from."""

import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from .. import _native
from .._columns import paired
from ..types import Texts
from ._counting import SIDES, Counts, Transform, information_preserved, is_default, match_error_rate, tokens, totals
from .transformations import cer_default, wer_default

__all__ = ["AlignmentChunk", "CharacterOutput", "WordOutput", "process_characters", "process_words"]


@dataclass
class AlignmentChunk:
    """A run of one operation: `equal`, `substitute`, `delete` or `insert`. The ends are exclusive."""

    type: str
    ref_start_idx: int
    ref_end_idx: int
    hyp_start_idx: int
    hyp_end_idx: int


_LISTS = ("references", "hypotheses", "alignments")


def _aligned(*arguments: Any) -> tuple[tuple[int, int, Counts], dict[str, Any]]:
    ref_side, hyp_side = tokens(*arguments)
    sums, alignments = _native.align_tokens(ref_side, hyp_side, AlignmentChunk)
    return sums, dict(zip(_LISTS, (ref_side, hyp_side, alignments), strict=True))


class _Output:
    """Builds its three lists when one is first read, since they take far longer than the figures."""

    @classmethod
    def _of(cls, fields: dict[str, Any]) -> Self:
        output = cls.__new__(cls)
        vars(output).update(fields)
        return output

    # A type checker would take every name for an attribute.
    if not TYPE_CHECKING:

        def __getattribute__(self, name: str) -> Any:
            if name in _LISTS or name == "__dict__":
                fields = super().__getattribute__("__dict__")
                if arguments := fields.get("_arguments"):
                    fields.update(_aligned(*arguments)[1] | fields)
                    fields.pop("_arguments", None)
            return super().__getattribute__(name)


@dataclass
class WordOutput(_Output):
    """What `process_words` found. The three lists have an entry for each sentence."""

    references: list[list[str]]
    hypotheses: list[list[str]]
    alignments: list[list[AlignmentChunk]]
    wer: float
    mer: float
    wil: float
    wip: float
    hits: int
    substitutions: int
    insertions: int
    deletions: int


@dataclass
class CharacterOutput(_Output):
    """What `process_characters` found. The three lists have an entry for each sentence."""

    references: list[list[str]]
    hypotheses: list[list[str]]
    alignments: list[list[AlignmentChunk]]
    cer: float
    hits: int
    substitutions: int
    insertions: int
    deletions: int


def _process(
    reference: Texts, hypothesis: Texts, of_reference: Transform, of_hypothesis: Transform
) -> tuple[float, Counts, dict[str, Any]]:
    """The rate, the counts, and the fields that every output has."""
    sides = paired(reference, hypothesis, SIDES)
    if is_default(of_reference, of_hypothesis) and all(set(map(type, side)) == {str} for side in sides):
        errors, length, counts = totals(*sides, of_reference, of_hypothesis, with_counts=True)
        # The caller may change the lists or the transform before the alignments are read.
        transform: Any = copy.copy(of_reference)
        transform.transforms = list(transform.transforms)
        fields: dict[str, Any] = {"_arguments": (*map(list, sides), transform, transform)}
    else:
        (errors, length, counts), fields = _aligned(*sides, of_reference, of_hypothesis)
    fields.update(zip(("hits", "substitutions", "deletions", "insertions"), counts, strict=True))
    return errors / (length or 1), counts, fields


def process_words(
    reference: Texts,
    hypothesis: Texts,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> WordOutput:
    """Aligns each pair of sentences. A transform must leave a list of tokens for each sentence."""
    rate, counts, fields = _process(reference, hypothesis, reference_transform, hypothesis_transform)
    preserved = information_preserved(counts)
    return WordOutput._of(
        fields | {"wer": rate, "mer": match_error_rate(counts), "wil": 1 - preserved, "wip": preserved}
    )


def process_characters(
    reference: Texts,
    hypothesis: Texts,
    reference_transform: Transform = cer_default,
    hypothesis_transform: Transform = cer_default,
) -> CharacterOutput:
    """As `process_words`, by character."""
    rate, _, fields = _process(reference, hypothesis, reference_transform, hypothesis_transform)
    return CharacterOutput._of(fields | {"cer": rate})
