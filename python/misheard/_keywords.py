"""The keywords of the package. They are made from crates/options by crates/cli/tests/cli/python_keywords.rs."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Literal, TypeAlias, TypedDict

Path: TypeAlias = str | PathLike[str]


class TextOptions(TypedDict, total=False):
    """How text becomes units."""

    normalize: Literal["none", "basic", "standard", "whisper", "whisper-basic"] | None
    lang: str | None
    unit: Literal["auto", "word", "char", "mixed", "grapheme", "dictionary"] | None
    count_spaces: bool
    fillers: Literal["keep", "drop"] | None
    tags: Literal["keep", "drop"] | None
    spoken_punctuation: bool
    hyphens: Literal["split", "join", "keep"] | None
    fold_script: bool
    replace: Path | Mapping[str, str] | None
    words: Path | Mapping[str, str] | None


class AnalysisOptions(TypedDict, total=False):
    """What is measured besides counts and rates."""

    dialect: str | None
    lexicon: Path | Iterable[tuple[str, str, str]] | None
    terms: Path | Iterable[str] | None
    weight: Mapping[str, float] | None
    critical: str | Sequence[str] | None
    meaning: bool
    meaning_model: str | None
    hide_below: float | None
    error_target: float | None


class Options(TextOptions, AnalysisOptions, total=False):
    """How rows are scored."""

    missing: Literal["delete", "error", "skip", "skip-empty"] | None
    costs: Literal["unit", "sclite"] | None
    speakers: Literal["cp", "tcp"] | None
    collar: float | None
    punctuation: bool
    glm: Path | Iterable[str] | None
    compounds: bool
    alternatives: bool
    optional_words: bool
    fragments: bool
    threads: int | None


class CommandOptions(TextOptions, total=False):
    """How voice commands are read and judged."""

    success: Literal["intent", "required-slots", "exact"] | None
    grammar: Path | None
    reject_below: float | None
    wrong_action_target: float | None
    slot_column: str | Sequence[str] | None
    by: str | Sequence[str] | None
    format: str | None
    id_column: str | None
    ref_column: str | Sequence[str] | None
    hyp_format: str | None
    hyp_column: str | Sequence[str] | None
    speaker_column: str | None
    meta: Path | None
    missing: Literal["no-response", "error", "skip"] | None
    threads: int | None


class TranscribeOptions(TypedDict, total=False):
    """How speech is recognised."""

    channel: int | None
    track: int | None
    allow_damaged: bool
    lang: str | None
    beams: int | None
    no_repeat_ngram: int | None
    max_new_tokens: int | None
    prompt: str | None
    padding: Literal["thinned", "full"] | None
    kernels: str | None
    vad: bool | Literal["on", "off"] | None
    vad_threshold: float | None
    vad_lead: float | None
    vad_tail: float | None
    vad_model: Path | None
    terms: Path | Iterable[str] | None
    threads: int | None


class SampleOptions(TextOptions, total=False):
    """How a sample is drawn."""

    budget_words: int | None
    budget_minutes: float | None
    by: str | Sequence[str] | None
    extend: Path | None
    seed: int | None
    out: Path | None
    meta: Path | None
    audio: Path | None
    format: str | None
    hyp_format: str | None
    id_column: str | None
    hyp_column: str | Sequence[str] | None
    name: str | Sequence[str] | None
    threads: int | None


class EstimateOptions(TextOptions, total=False):
    """How a pool is estimated."""

    by: str | Sequence[str] | None
    terms: Path | Iterable[str] | None
    critical: str | Sequence[str] | None
    ref_column: str | Sequence[str] | None
    meta: Path | None
    audio: Path | None
    format: str | None
    hyp_format: str | None
    id_column: str | None
    hyp_column: str | Sequence[str] | None
    name: str | Sequence[str] | None
    threads: int | None
