"""The shortest ways from text to a rate."""

from collections.abc import Iterable
from typing import Any, Unpack, overload

from . import _native
from ._columns import as_list, paired
from ._options import check_names, scorer_for, warn_if_misleading
from .types import Options, TextOptions, Texts

_WORDS = _native.Scorer({"unit": "word"})


def wer(references: Texts, hypotheses: Texts | None, **options: Unpack[Options]) -> float | None:
    """The word error rate, pooled over all rows. It is None where the references have no words.

    Each side is one text or a column of them. Text is normalised first, unless `normalize="none"`.
    """
    if type(references) is not str or type(hypotheses) is not str:
        references, hypotheses = paired(references, hypotheses)
    if not options:
        return _WORDS.rate(references, hypotheses)
    scorer = scorer_for(options, "word")
    warn_if_misleading(options, is_plain_rate=True)
    return scorer.rate(references, hypotheses)


def cer(references: Texts, hypotheses: Texts | None, **options: Unpack[Options]) -> float | None:
    """As `wer`, by character. White space is left out unless `count_spaces=True`."""
    if type(references) is not str or type(hypotheses) is not str:
        references, hypotheses = paired(references, hypotheses)
    scorer = scorer_for(options, "char")
    warn_if_misleading(options, is_plain_rate=True)
    return scorer.rate(references, hypotheses)


@overload
def normalize(texts: str, **options: Unpack[TextOptions]) -> str: ...
@overload
def normalize(texts: Iterable[Any], **options: Unpack[TextOptions]) -> list[str]: ...
def normalize(texts: Texts, **options: Unpack[TextOptions]) -> str | list[str]:
    """A text, or each of a column, as the scorer sees it: with a space between units, and ␣ for a counted space."""
    check_names(options, TextOptions)
    warn_if_misleading(options, is_plain_rate=False)
    rows = scorer_for(options).normalize(as_list(texts, "texts"))
    lines = [" ".join(["␣" if unit == " " else unit for unit in units]) for units in rows]
    return lines[0] if isinstance(texts, str) else lines
