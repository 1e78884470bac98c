"""Names for annotations: the keywords that the functions take, and the blocks of their results.

The blocks are plain dictionaries with the keys of `--json`. Later releases may add keys.
"""

from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple, NotRequired, TypeAlias, TypedDict

from . import _keywords

Path: TypeAlias = _keywords.Path
TextOptions: TypeAlias = _keywords.TextOptions
Options: TypeAlias = _keywords.Options
CommandOptions: TypeAlias = _keywords.CommandOptions
TranscribeOptions: TypeAlias = _keywords.TranscribeOptions
Texts: TypeAlias = str | Iterable[Any]
"""One text, or a column of them: a list, or any pandas, NumPy or Arrow column."""
Audio: TypeAlias = Path | bytes | Mapping[str, Any]
"""A file, its bytes, or a mapping with `path`, `bytes`, or `array` and `sampling_rate`."""
Kind: TypeAlias = str
"""name, number, negation, reversal, date, filler, function, content, or a kind of your own from `words`."""
Interval: TypeAlias = list[float]


class Step(NamedTuple):
    """One step of an alignment, with its words as they were typed."""

    op: Literal["hit", "substitution", "deletion", "insertion"]
    reference: str | None
    hypothesis: str | None
    kind: Kind | None


class KindFigures(TypedDict):
    errors: int
    ref_len: int
    rate: float | None
    interval: NotRequired[Interval]


class Confusion(TypedDict):
    reference: str | None
    hypothesis: str | None
    count: int


class UnderSwitch(TypedDict):
    switch: str
    rate: float | None
    rates: list[float | None]
    order: list[str]
    order_differs: bool


class Finding(TypedDict):
    code: str
    text: str
    evidence: str
    rows: list[str]
    under_switch: NotRequired[UnderSwitch]
    places: NotRequired[list[dict[str, Any]]]


class Dialect(TypedDict):
    raw_wer: float | None
    faithful_wer: float | None
    penalty: float | None
    faithful_variants: int
    hallucination_rate: float | None
    overcorrections: int
    overcorrection_rate: float | None
    overcorrections_per_100_words: float | None
    causes: dict[str, int]


class Terms(TypedDict):
    b_wer: float | None
    u_wer: float | None
    precision: float | None
    recall: float | None
    b_ref_len: int
    u_ref_len: int
    spoken: int
    written: int
    correct: int
    invented: int


class MarkFigures(TypedDict):
    reference: int
    hypothesis: int
    correct: int
    precision: float | None
    recall: float | None
    f1: float


class Punctuation(TypedDict):
    rate: float | None
    errors: int
    ref_len: int
    hits: int
    substitutions: int
    deletions: int
    insertions: int
    marks: dict[str, MarkFigures]


class Capitals(TypedDict):
    rate: float | None
    errors: int
    words: int
    capitalised: int


class Confidence(TypedDict):
    nce: float | None
    ece: float | None
    auroc: float | None
    words: int
    words_without_confidence: int
    reliability: list[dict[str, Any]]
    curve: list[dict[str, Any]]
    hiding: dict[str, Any]
    error_target: float | None
    meets_target: dict[str, Any] | None


class Slice(TypedDict):
    value: str
    utterances: int
    speakers: int | None
    speakers_needed: int | None
    ref_len: int
    hits: int
    substitutions: int
    deletions: int
    insertions: int
    errors: int
    rate: float | None
    interval: Interval | None
    resampled: str | None
    thin: bool
    weighted_rate: float | None
    kinds: dict[Kind, KindFigures]
    dialect: NotRequired[Dialect]
    terms: NotRequired[Terms]


class Difference(TypedDict):
    """`difference` is b's rate less a's."""

    a: str
    b: str
    utterances: int
    difference: float | None
    interval: Interval | None
    p_value: float | None
    uncorrected_p_value: float | None
    rows: list[dict[str, Any]]
    kinds: NotRequired[dict[str, dict[str, Any]]]
    slices: NotRequired[dict[str, list[dict[str, Any]]]]


class Share(TypedDict):
    """How many turns had an outcome, of those that could."""

    count: int
    of: int
    denominator: str
    rate: float | None
    interval: Interval | None


class Word(TypedDict):
    text: str
    start: float
    end: float
    confidence: float
    joined: NotRequired[bool]


class Segment(TypedDict):
    start: float
    end: float
    text: str
    confidence: float
    words: list[Word]


class Transcript(TypedDict):
    """Times are in seconds. `cut` lists the stretches that gave no text, and `source` describes the audio."""

    text: str
    segments: list[Segment]
    heard_language: str | None
    cut: list[dict[str, Any]]
    source: dict[str, Any]
