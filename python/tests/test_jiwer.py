"""`misheard.jiwer` against jiwer itself, on generated input."""

import dataclasses
import importlib
import inspect
import itertools
import pickle
import random
import sys

import jiwer
import pandas
import pytest

import misheard.jiwer as ours

WORDS = (
    "a b c the The THE can't won't let's he's I'd we'll isn't they're I've I'm 't [noise] <unk> [a>b] < * ** well-known"
)
WORDS = [
    *WORDS.split(),
    "é",
    "e\u0301",
    "İ",
    "ß",
    "水",
    "😀",
    "¿qué?",
    "a\u200bb",
    "\ufeff",
    "5",
    "five",
    "a_b",
    "x" * 20,
    "\0",
    "",
]
GAPS = [" "] * 12 + ["  ", "\t", "\n", " \t", "\t\t", "\u00a0", "\u3000 ", "\x1c", "\x1f\x85", "\x0b", "\x01", ","]
MEASURES = ["wer", "mer", "wil", "wip", "cer"]
PRESETS = jiwer.transformations.__all__
STEPS = {
    **{key: [()] for key in set(jiwer.transforms.__all__) - {"AbstractTransform", "Compose"}},
    "RemoveSpecificWords": [(["a", "the", "can't"],)],
    "SubstituteWords": [({"a": "b", "b": "five", "well-known": ""},)],
    "SubstituteRegexes": [({r"(\w)'": r"\1 ", "^a": "The"},)],
    "RemoveWhiteSpace": [(), (True,)],
    "ReduceToListOfListOfWords": [(), (",",)],
    "ReduceToSingleSentence": [(), ("-",)],
}


def sentence(draw, gaps):
    words = draw.choices(WORDS[: draw.choice([3, len(WORDS)])], k=draw.choice([0, 1, 2, 5, 12, 12, 90]))
    return draw.choice(["", "", *gaps]) + "".join(word + draw.choice(gaps) for word in words)[: draw.choice([-1, None])]


def cases(count, seed):
    draw = random.Random(seed)
    for _ in range(count):
        gaps = draw.choice([[" "], GAPS])
        rows = draw.choice([None, None, 0, 1, 3, 6])
        yield [sentence(draw, gaps) if rows is None else [sentence(draw, gaps) for _ in range(rows)] for _ in range(2)]


def outcome(function, *arguments):
    try:
        result = function(*arguments)
    except ValueError:
        return ValueError
    return dataclasses.asdict(result) if dataclasses.is_dataclass(result) else result


@pytest.mark.parametrize("module", ["measures", "process", "transforms", "transformations", "alignment"])
def test_every_name_is_there_with_its_arguments(module):
    theirs = importlib.import_module(f"jiwer.{module}")
    assert sorted(theirs.__all__) == sorted(importlib.import_module(f"misheard.jiwer.{module}").__all__)
    for name in theirs.__all__:
        one, other = (list(inspect.signature(getattr(package, name)).parameters) for package in (ours, jiwer))
        assert one == other, name


@pytest.mark.parametrize("name", [*MEASURES, "process_words", "process_characters"])
def test_the_results_are_equal(name):
    for case in [*cases(1500, 1), [[], "a"], ["a", []], [["a"], "b"], [["a", "b"], ["a"]], [[], ["a", "b"]]]:
        assert outcome(getattr(ours, name), *case) == outcome(getattr(jiwer, name), *case), case


def test_texts_that_start_and_end_alike():
    draw = random.Random(7)
    for _ in range(4000):
        start, end, *middles = ("".join(draw.choices("aab éè  ", k=draw.choice([0, 1, 3, 20]))) for _ in range(4))
        said, heard = (start + middle + end for middle in middles)
        expected = jiwer.process_words(said, heard)
        assert (ours.wer(said, heard), ours.wil(said, heard)) == (expected.wer, expected.wil), (said, heard)


def test_a_large_set_on_several_threads():
    draw = random.Random(2)
    said, heard = ([sentence(draw, draw.choice([[" "], GAPS])) for _ in range(6000)] for _ in range(2))
    expected = jiwer.process_words(said, heard)
    assert [getattr(ours, name)(said, heard) for name in MEASURES[:4]] == [getattr(expected, n) for n in MEASURES[:4]]


def test_long_texts_have_the_same_errors():
    draw = random.Random(3)
    said, heard = (" ".join(draw.choices(WORDS[:8], k=6000)) for _ in range(2))
    assert ours.wer(said, heard) == ours.process_words(said, heard).wer == jiwer.wer(said, heard)


@pytest.mark.parametrize("preset", PRESETS)
def test_presets_of_either_package(preset):
    own = getattr(ours, preset)
    theirs = getattr(jiwer, preset)
    for case in [*cases(150, 4), [["a b", "c"], ["a b c"]]]:
        for name in ("wer", "wil", "process_words"):
            expected = outcome(getattr(jiwer, name), *case, theirs, theirs)
            assert outcome(getattr(ours, name), *case, own, own) == expected, case
            assert outcome(getattr(ours, name), *case, theirs, own) == expected, case


@pytest.mark.parametrize("name", sorted(STEPS))
def test_each_transform(name):
    for arguments in STEPS[name]:
        own = getattr(ours, name)(*arguments)
        theirs = getattr(jiwer, name)(*arguments)
        for text, _ in cases(300, 5):
            assert own(text) == theirs(text), text


def test_every_character_is_punctuation_and_space_as_in_jiwer():
    letters = [chr(code) for code in range(sys.maxunicode + 1) if not 0xD800 <= code < 0xE000]
    assert ours.RemovePunctuation()("".join(letters)) == jiwer.RemovePunctuation()("".join(letters))
    said = [f"{c}a{c}b{c}{c}c" for c in letters[:0x3100]]
    for name in ("wer", "cer"):
        assert getattr(ours, name)(said, ["a b c"] * len(said)) == getattr(jiwer, name)(said, ["a b c"] * len(said))


@pytest.mark.parametrize("process", ["process_words", "process_characters"])
def test_the_views_are_equal(process):
    switch = [True, False]
    for case in cases(120, 6):
        own = getattr(ours, process)(*case)
        theirs = getattr(jiwer, process)(*case)
        assert ours.collect_error_counts(own) == ours.collect_error_counts(theirs) == jiwer.collect_error_counts(theirs)
        for how in itertools.product(switch, switch, [None, 8, 40]):
            assert ours.visualize_alignment(own, *how) == jiwer.visualize_alignment(theirs, *how), (case, how)
        for how in itertools.product(switch, switch, switch, [None, 2]):
            assert ours.visualize_error_counts(own, *how) == jiwer.visualize_error_counts(theirs, *how), (case, how)


def test_alignments_that_are_read_late_are_those_of_the_call(monkeypatch):
    said, heard = ["A b c"], ["a c"]
    expected = dataclasses.asdict(jiwer.process_words(said, heard))
    outputs = [ours.process_words(said, heard) for _ in range(5)]
    said[0] = "other words"
    monkeypatch.setattr(ours.wer_default, "transforms", [ours.ToLowerCase(), *ours.wer_default.transforms])
    assert dataclasses.asdict(outputs[0]) == expected
    assert dataclasses.asdict(pickle.loads(pickle.dumps(outputs[1]))) == expected
    assert vars(outputs[2]).keys() == expected.keys()
    assert outputs[3] == outputs[0]
    outputs[4].references = []
    assert (outputs[4].hypotheses, outputs[4].references) == (expected["hypotheses"], [])


def test_a_transform_of_ones_own():
    class Backwards(ours.AbstractTransform):
        def process_string(self, s):
            return s[::-1]

    words = ours.ReduceToListOfListOfWords()
    assert ours.wer("ab cd", "dc ba", ours.Compose([Backwards(), words]), words) == 0
    with pytest.raises(ValueError, match="reference_transform must give a list of lists"):
        ours.wer("a", "a", reference_transform=Backwards())


def test_an_edited_default_takes_effect(monkeypatch):
    monkeypatch.setattr(ours.wer_default, "transforms", [ours.ToLowerCase(), *ours.wer_default.transforms])
    assert ours.wer("A", "a") == 0


def test_the_listed_differences():
    assert ours.wer(pandas.Series(["a b"]), ("a c",)) == 1 / 2
    assert repr(ours.wer("", "a b")) == "2.0"
    for function in (ours.wer, ours.process_words):
        with pytest.raises(TypeError, match=r"hypothesis\[1\] must be a str, not NoneType"):
            function(["a", "b"], ["a", None])
        with pytest.raises(ValueError, match="not valid Unicode"):
            function("\ud800", "a")
