import io
import math
import random

import numpy
import pandas
import pyarrow
import pytest
from conftest import EXAMPLES, command

import misheard

SAID = ["Gate nine is open.", "We can't stay."]
HEARD = ["gate 9 is open", "we can stay"]
COLUMNS = {
    "list": list,
    "tuple": tuple,
    "generator": iter,
    "numpy objects": lambda texts: numpy.array(texts, dtype=object),
    "pandas": pandas.Series,
    "pandas string": lambda texts: pandas.Series(texts, dtype="string"),
    "pandas category": lambda texts: pandas.Series(texts, dtype="category"),
    "arrow": pyarrow.array,
    "arrow chunks": lambda texts: pyarrow.chunked_array([texts[:1], texts[1:]], pyarrow.large_string()),
    "arrow dictionary": lambda texts: pyarrow.array(texts).dictionary_encode(),
}


def test_rates_are_pooled_and_normalised():
    assert misheard.wer(SAID, HEARD) == 1 / 8
    assert misheard.wer(SAID[1], HEARD[1]) == 1 / 4
    assert misheard.wer(SAID, HEARD, normalize="none") == 6 / 7
    assert misheard.wer(numpy.array(SAID), numpy.array(HEARD)) == 1 / 8
    assert misheard.cer("ab cd", "abcd") == 0
    assert misheard.cer("ab cd", "abcd", count_spaces=True) == 1 / 5


def test_nothing_said_has_no_rate():
    assert misheard.wer("", "hello") is None
    assert misheard.wer([], []) is None
    assert misheard.wer(["", "a b"], ["c", "a b"]) == 1 / 2


@pytest.mark.parametrize("column", COLUMNS.values(), ids=COLUMNS)
def test_every_kind_of_column_and_its_gaps(column):
    assert misheard.wer(column(SAID), column(HEARD)) == 1 / 8
    with pytest.warns(misheard.MisheardWarning, match=r"\(1 of 2\) count as deletions") as caught:
        assert misheard.wer(column(["a b", "nan none"]), column(["a b", None])) == 2 / 4
    assert caught[0].filename == __file__
    with pytest.raises(ValueError, match=r"references\[1\] is None or NaN"):
        misheard.wer(column(["a", None]), column(["a", "b"]))


def test_missing_hypotheses():
    frame = pandas.read_csv(io.StringIO("said,heard\na b,a c\nd e f,\n"))
    with pytest.warns(misheard.MisheardWarning, match="left out"):
        assert misheard.wer(frame.said, frame.heard, missing="skip") == 1 / 2
    with pytest.raises(ValueError, match=r"hypotheses\[1\] is None or NaN"):
        misheard.wer(frame.said, frame.heard, missing="error")
    with pytest.warns(misheard.MisheardWarning):
        assert misheard.wer("nan", math.nan) == 1


@pytest.mark.parametrize(
    ("references", "hypotheses", "options", "kind", "cause"),
    [
        (["a", "b"], ["a"], {}, ValueError, "lengths are 2 and 1"),
        ("a b", ["a", "b"], {}, ValueError, "lengths are 1 and 2"),
        (["a", 5], ["a", "5"], {}, TypeError, r"references\[1\] must be a str, not int"),
        (["a"], [b"a"], {}, TypeError, r"hypotheses\[0\] must be a str, not bytes"),
        ([["a", "b"]], [["a", "b"]], {}, TypeError, "not list"),
        ({"a", "b"}, ["a", "b"], {}, TypeError, "one column of them, not set"),
        ({"u1": "a"}, {"u1": "b"}, {}, TypeError, "not dict"),
        (pandas.DataFrame({"a": ["a"]}), ["a"], {}, TypeError, "not DataFrame"),
        (EXAMPLES / "clinic.csv", ["a"], {}, TypeError, "not name a file"),
        (None, "a", {}, TypeError, "not NoneType"),
        ("a\ud800", "a", {}, ValueError, r"references\[0\] is not valid Unicode"),
        ("a", "a", {"normalise": "none"}, TypeError, "no option 'normalise'; there are normalize, lang"),
        ("a", "a", {"normalize": "lower"}, ValueError, "normalize cannot be 'lower': give one of none, basic"),
        ("a", "a", {"normalize": False}, TypeError, "normalize cannot be False"),
        ("a", "a", {"lang": ["en", "de"]}, TypeError, "lang cannot be"),
        ("a", "a", {"lang": "not a tag"}, ValueError, "is not a language tag"),
        ("a", "a", {"threads": 0}, ValueError, "threads cannot be 0"),
        ("a", "a", {"weight": {"name": -1}}, ValueError, "from 0 to 1000"),
        ("a", "a", {"fragments": True}, ValueError, "fragments need the normaliser"),
        ("a", "a", {"speakers": "cp"}, ValueError, "row 0: cpWER and tcpWER need speakers"),
        ("a", "a", {"terms": [["Okonkwo"]]}, TypeError, "a column named terms"),
        ("a", "a", {"terms": ["a" * 1001]}, ValueError, "over the limit of 1000 characters"),
        ("a", "a", {"terms": "Okonkwo"}, FileNotFoundError, "names no file"),
    ],
)
@pytest.mark.parametrize("function", [misheard.wer, misheard.score])
def test_bad_input_names_its_cause(function, references, hypotheses, options, kind, cause):
    with pytest.raises(kind, match=cause):
        function(references, hypotheses, **options)


def test_a_transcript_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="row 1: a transcript is over the limit of 64 MB"):
        misheard.wer(["a", "a" * ((64 << 20) + 1)], ["a", "a"])


def test_shuffled_series_are_refused():
    said = pandas.Series(SAID)
    heard = pandas.Series(HEARD)
    with pytest.raises(ValueError, match="another order"):
        misheard.wer(said, heard[::-1])
    assert misheard.wer(said.set_axis([7, 9]), heard) == 1 / 8


def test_counting_words_in_unspaced_text_warns():
    with pytest.warns(misheard.MisheardWarning, match="without spaces"):
        assert misheard.wer("今天天气很好", "今天天汽很好") == 1
    assert misheard.cer("今天天气很好", "今天天汽很好") == 1 / 6


def test_words_written_apart_or_together():
    assert misheard.wer("ice cream cone", "icecream cone", compounds=True) == 0
    assert misheard.wer("học_sinh giỏi", "học sinh giỏi", lang="vi") == 0


def test_a_list_file_is_read_each_time(tmp_path):
    path = tmp_path / "replace.csv"
    for to, rate in [("going", 0), ("gone", 1)]:
        path.write_text(f"from,to\ngoin,{to}\n")
        assert (
            misheard.wer("goin", "going", replace=path) == misheard.wer("goin", "going", replace={"goin": to}) == rate
        )


def test_threads_change_neither_the_rate_nor_the_fault():
    draw = random.Random(1)
    words = ["red", "fox", "runs", "home", "late", "every", "night"]
    said, heard = ([" ".join(draw.choices(words, k=30)) for _ in range(12_000)] for _ in range(2))
    rate = misheard.score(said, heard, brief=True).rate
    assert {misheard.wer(said, heard, threads=threads) for threads in (1, 2, 5)} == {rate}
    said[7000] = said[11_000] = "{ a / b"
    for threads in (1, 5):
        with pytest.raises(ValueError, match="row 7000"):
            misheard.wer(said, heard, alternatives=True, threads=threads)


@pytest.mark.parametrize("options", [{}, {"normalize": "whisper"}, {"unit": "char"}, {"lang": "tr"}])
def test_normalize_prints_what_the_command_does(options):
    lines = ["Dr. Lindo paid $3.50.", "", "IŞIK well-known"]
    printed = command("normalize", *(f"--{name}={value}" for name, value in options.items()), input="\n".join(lines))
    assert misheard.normalize(pandas.Series(lines), **options) == printed.splitlines()
    assert misheard.normalize(lines[0], **options) == printed.splitlines()[0]
    with pytest.raises(TypeError, match=r"texts\[0\] must be a str"):
        misheard.normalize([None], **options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"dialect": "pcm"}, "plain rate"), ({"weight": {"name": 3}}, "plain rate"), ({"normalize": None}, 'give "none"')],
)
def test_a_keyword_that_does_not_do_what_it_seems_to_gets_a_warning(options, cause):
    for function in (misheard.wer, misheard.cer):
        with pytest.warns(misheard.MisheardWarning, match=cause) as caught:
            assert function("a", "b", **options) == 1
        assert caught[0].filename == __file__
    with pytest.warns(misheard.MisheardWarning, match=cause):
        misheard.Accumulator(**options)
