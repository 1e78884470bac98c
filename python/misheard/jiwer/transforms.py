"""Steps that rewrite a sentence, or a list of them, before it is scored."""

import functools
import re
import string
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import Any

__all__ = [
    "AbstractTransform",
    "Compose",
    "ExpandCommonEnglishContractions",
    "ReduceToListOfListOfChars",
    "ReduceToListOfListOfWords",
    "ReduceToSingleSentence",
    "RemoveEmptyStrings",
    "RemoveKaldiNonWords",
    "RemoveMultipleSpaces",
    "RemovePunctuation",
    "RemoveSpecificWords",
    "RemoveWhiteSpace",
    "Strip",
    "SubstituteRegexes",
    "SubstituteWords",
    "ToLowerCase",
    "ToUpperCase",
]

_RUN_OF_SPACE = re.compile(r"\s{2,}")
_TAG = re.compile(r"[\[<][^\]>]*[\]>]")
# The order matters: whole words go before the endings that they hold.
_CONTRACTIONS = {"won't": "will not", "can't": "can not", "let's": "let us", "n't": " not"} | {
    f"'{ending}": f" {word}"
    for ending, word in map(str.split, ["re are", "s is", "d would", "ll will", "t not", "ve have", "m am"])
}


class AbstractTransform:
    """A step of your own needs only `process_string`."""

    def __call__(self, sentences: str | list[str]) -> Any:
        if not isinstance(sentences, str | list):
            # A ValueError is what scripts written for jiwer catch.
            raise ValueError(f"a transform takes a str or a list, not {type(sentences).__name__}")  # noqa: TRY004
        return self.process_list(sentences) if isinstance(sentences, list) else self.process_string(sentences)

    def process_string(self, s: str) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define process_string")

    def process_list(self, inp: list[str]) -> Any:
        return list(map(self.process_string, inp))


class Compose:
    """Several steps, first to last."""

    def __init__(self, transforms: list[Callable[[Any], Any]]) -> None:
        self.transforms = transforms

    def __call__(self, text: Any) -> Any:
        return functools.reduce(lambda so_far, step: step(so_far), self.transforms, text)


class _Cut(AbstractTransform):
    """Gives a list of tokens for each sentence. No sentence at all counts as one that is empty."""

    def process_list(self, inp: list[str]) -> list[list[str]]:
        return [tokens for (tokens,) in map(self.process_string, inp)] or [[]]


class ReduceToListOfListOfWords(_Cut):
    def __init__(self, word_delimiter: str = " ") -> None:
        self.word_delimiter = word_delimiter

    def process_string(self, s: str) -> list[list[str]]:
        return [list(filter(None, s.split(self.word_delimiter)))]


class ReduceToListOfListOfChars(_Cut):
    def process_string(self, s: str) -> list[list[str]]:
        return [list(s)]


class ReduceToSingleSentence(AbstractTransform):
    def __init__(self, word_delimiter: str = " ") -> None:
        self.word_delimiter = word_delimiter

    def process_string(self, s: str) -> str:
        return s

    def process_list(self, inp: list[str]) -> list[str]:
        whole = self.word_delimiter.join(sentence for sentence in inp if sentence != "")
        return [whole] if whole else []


class RemoveEmptyStrings(AbstractTransform):
    """Drops the blank sentences of a list, so the two sides may no longer pair up. A lone sentence is stripped."""

    def process_string(self, s: str) -> str:
        return s.strip()

    def process_list(self, inp: list[str]) -> list[str]:
        return list(filter(self.process_string, inp))


class SubstituteRegexes(AbstractTransform):
    """Replaces each pattern in turn, as `re.sub` does."""

    def __init__(self, substitutions: Mapping[str, str]) -> None:
        self.substitutions = substitutions

    def _pattern(self, key: str) -> str:
        return key

    def process_string(self, s: str) -> str:
        for key in self.substitutions:
            s = re.sub(self._pattern(key), self.substitutions[key], s)
        return s


class SubstituteWords(SubstituteRegexes):
    """Replaces each word or phrase in turn, where it stands between word boundaries."""

    def _pattern(self, key: str) -> str:
        return rf"\b{re.escape(key)}\b"


class RemoveSpecificWords(SubstituteWords):
    """Leaves a space for each."""

    def __init__(self, words_to_remove: Iterable[str]) -> None:
        super().__init__(dict.fromkeys(words_to_remove, " "))


class RemoveWhiteSpace(AbstractTransform):
    """Only ASCII's white space."""

    def __init__(self, replace_by_space: bool = False) -> None:
        self._table = dict.fromkeys(map(ord, string.whitespace), " " if replace_by_space else None)

    def process_string(self, s: str) -> str:
        return s.translate(self._table)


class _WithoutPunctuation(dict[int, int | None]):
    """A table for `str.translate` that fills as characters are met."""

    def __missing__(self, code: int) -> int | None:
        self[code] = None if unicodedata.category(chr(code))[0] == "P" else code
        return self[code]


class RemovePunctuation(AbstractTransform):
    """All that Unicode calls punctuation."""

    _table = _WithoutPunctuation()

    def process_string(self, s: str) -> str:
        return s.translate(self._table)


class RemoveMultipleSpaces(AbstractTransform):
    """Makes one space of two or more characters of white space."""

    def process_string(self, s: str) -> str:
        return _RUN_OF_SPACE.sub(" ", s)


class RemoveKaldiNonWords(AbstractTransform):
    """Removes the likes of `[noise]` and `<unk>`."""

    def process_string(self, s: str) -> str:
        return _TAG.sub("", s)


class ExpandCommonEnglishContractions(AbstractTransform):
    """By spelling alone, so that "John's" becomes "John is"."""

    def process_string(self, s: str) -> str:
        for short, long in _CONTRACTIONS.items():
            s = s.replace(short, long)
        return s


class Strip(AbstractTransform):
    def process_string(self, s: str) -> str:
        return s.strip()


class ToLowerCase(AbstractTransform):
    def process_string(self, s: str) -> str:
        return s.lower()


class ToUpperCase(AbstractTransform):
    def process_string(self, s: str) -> str:
        return s.upper()
