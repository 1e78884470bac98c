"""All the figures at once, with the alignment that they come from."""

from dataclasses import dataclass, fields

from .. import _native
from ..types import Texts
from ._counting import Transform, information_preserved, match_error_rate, tokens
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


@dataclass
class WordOutput:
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
class CharacterOutput:
    """What `process_characters` found. The three lists have an entry for each sentence."""

    references: list[list[str]]
    hypotheses: list[list[str]]
    alignments: list[list[AlignmentChunk]]
    cer: float
    hits: int
    substitutions: int
    insertions: int
    deletions: int


def process_words(
    reference: Texts,
    hypothesis: Texts,
    reference_transform: Transform = wer_default,
    hypothesis_transform: Transform = wer_default,
) -> WordOutput:
    """Aligns each pair of sentences. A transform must leave a list of tokens for each sentence."""
    ref_side, hyp_side = tokens(reference, hypothesis, reference_transform, hypothesis_transform)
    (errors, length, counts), alignments = _native.align_tokens(ref_side, hyp_side, AlignmentChunk)
    hits, substitutions, deletions, insertions = counts
    preserved = information_preserved(counts)
    rates = errors / (length or 1), match_error_rate(counts), 1 - preserved, preserved
    return WordOutput(ref_side, hyp_side, alignments, *rates, hits, substitutions, insertions, deletions)


def process_characters(
    reference: Texts,
    hypothesis: Texts,
    reference_transform: Transform = cer_default,
    hypothesis_transform: Transform = cer_default,
) -> CharacterOutput:
    """As `process_words`, by character."""
    found = vars(process_words(reference, hypothesis, reference_transform, hypothesis_transform))
    return CharacterOutput(*(found[field.name.replace("cer", "wer")] for field in fields(CharacterOutput)))
