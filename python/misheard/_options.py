"""Keywords, checked and freed of their files."""

import functools
import json
import operator
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from . import _native
from ._columns import as_list
from ._keywords import AnalysisOptions, Options

_READERS: dict[str, Callable[[Any], Iterable[Any]]] = {
    "replace": _native.read_replace,
    "words": _native.read_words,
    "lexicon": _native.read_lexicon,
    "terms": _native.read_terms,
    "glm": _native.read_glm,
}
_LISTS = frozenset([*_READERS, "weight"])
NEED_ANALYSIS = AnalysisOptions.__optional_keys__


def check_names(options: Mapping[str, Any], known: Any) -> None:
    """`known` is the TypedDict of the keywords that are allowed."""
    for name in options:
        if name not in known.__optional_keys__:
            raise TypeError(f"there is no option {name!r}; there are {', '.join(known.__annotations__)}")
    if not isinstance(options.get("speakers"), str | None):
        raise TypeError('speakers can only be "cp" or "tcp"; give each row\'s speaker as meta={"speaker": column}')


def entries(name: str, value: Any) -> tuple[Any, ...]:
    """What a list-valued option holds, be it given as a file, a mapping or a sequence."""
    if value is None:
        return ()
    if isinstance(value, str | os.PathLike) and name in _READERS:
        if not os.path.exists(value):
            raise FileNotFoundError(
                f"{name}={os.fspath(value)!r} names no file; give a file, or the entries themselves"
            )
        return tuple(_READERS[name](value))
    if isinstance(value, Mapping):
        return tuple(value.items())
    items = sorted(value) if isinstance(value, set | frozenset) else as_list(value, name)
    if name == "terms":
        if not all(isinstance(term, str) for term in items):
            raise TypeError("terms must be a file or a list of str; each row's own go in a column named terms")
        # That reader holds them to the limits of a file of terms.
        return tuple(_native.terms_of_cell(json.dumps(items)))
    return tuple(tuple(item) if isinstance(item, list) else item for item in items)


def resolved(options: Mapping[str, Any]) -> dict[str, Any]:
    """The same options with each file read, so that they mean the same later and on another machine."""
    return {name: entries(name, value) if name in _LISTS else value for name, value in options.items()}


def as_keys(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options as the native module reads them, which is as a plan writes them."""
    keys = resolved(options)
    keys |= {name: {"entries": keys[name]} for name in _READERS if name in keys}
    if "weight" in keys:
        if not all(isinstance(pair, tuple) and len(pair) == 2 for pair in keys["weight"]):
            raise TypeError('weight must map kinds to numbers, as in {"name": 3}')
        keys["weight"] = [f"{kind}={weight}" for kind, weight in keys["weight"]]
    return keys


def _new_scorer(usual_unit: str, /, **options: Any) -> _native.Scorer:
    check_names(options, Options)
    threads = positive("threads", options.pop("threads", None))
    return _native.Scorer(as_keys(options) | {"unit": options.get("unit") or usual_unit}, threads)


_kept_scorer = functools.lru_cache(maxsize=8)(_new_scorer)


def scorer_for(options: Mapping[str, Any], usual_unit: str = "auto") -> _native.Scorer:
    """The last few are kept, since making one costs as much as scoring a thousand short pairs."""
    if not _LISTS.isdisjoint(options):
        options = resolved(options)
    try:
        return _kept_scorer(usual_unit, **options)
    except TypeError:
        # The cache cannot say which value it could not hash; the scorer names it.
        pass
    return _new_scorer(usual_unit, **options)


def warn_if_misleading(options: Mapping[str, Any], *, is_plain_rate: bool) -> None:
    """To be called by a public function: the warnings point at the line that called it."""
    if options.get("normalize", "") is None:
        message = 'normalize=None means "standard"; give "none" for the text as it is'
        warnings.warn(message, _native.MisheardWarning, stacklevel=3)
    if is_plain_rate and not NEED_ANALYSIS.isdisjoint(options):
        for name in sorted(name for name in NEED_ANALYSIS if options.get(name) is not None):
            message = f"this is the plain rate; misheard.score gives the figures that {name} is for"
            warnings.warn(message, _native.MisheardWarning, stacklevel=3)


def positive(name: str, value: Any) -> int | None:
    if value is None:
        return None
    if not hasattr(value, "__index__") or not 0 < value < 2**31:
        raise ValueError(f"{name} cannot be {value!r}: give a whole number from 1 up")
    return operator.index(value)
