import os
import pickle
import shutil

import pandas
import pyarrow
import pytest
from conftest import EXAMPLES, command, command_json, flags, read_rows, write_rows

import misheard

CLINIC = EXAMPLES / "clinic.csv"
CHROMIUM = shutil.which(os.environ.get("MISHEARD_CHROMIUM", "chromium"))


def figures(document):
    """All but what tells of files and their names."""
    systems = [{key: value for key, value in system.items() if key != "name"} for system in document["systems"]]
    return {key: value for key, value in document.items() if key not in ("notes", "warnings")} | {"systems": systems}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"by": ["microphone", "speaker,microphone"]},
        {"normalize": "whisper", "fillers": "drop", "tags": "drop"},
        {"normalize": "none", "costs": "sclite", "fragments": True, "optional_words": True},
        {"unit": "char", "count_spaces": True, "hyphens": "join", "lang": "pcm"},
        {"dialect": "pcm", "terms": EXAMPLES / "speech/terms.txt", "compounds": True, "alternatives": True},
        {"brief": True, "missing": "skip"},
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore:this is the plain rate")
def test_the_figures_are_those_of_the_command(clinic, options):
    expected = command_json("score", CLINIC, "--hyp-column", "hyp_small", *flags(options))
    result = misheard.score(clinic.reference, clinic.hyp_small, meta=clinic, **options)
    assert figures(result.to_dict()) == figures(expected)
    assert (result.rate, result.kinds) == (expected["systems"][0]["rate"], expected["systems"][0].get("kinds", {}))
    counting = {name: value for name, value in options.items() if name not in ("by", "brief")}
    assert misheard.wer(clinic.reference, clinic.hyp_small, **counting) == result.rate


def test_a_comparison_is_that_of_the_command(clinic):
    table = pyarrow.Table.from_pandas(clinic)
    expected = command_json("score", CLINIC, "--by", "microphone")
    names = [system["name"] for system in expected["systems"]]
    systems = dict(zip(names, [table["hyp_small"], table["hyp_large"]], strict=True))
    result = misheard.compare(table["reference"], systems, meta=table, by="microphone")
    assert result.differences == expected["comparisons"] != []
    assert result.to_dict()["systems"] == expected["systems"]
    assert str(result) == command("score", CLINIC, "--by", "microphone")
    assert result.to_pandas().groupby("system").errors.sum().to_dict() == {n: result.scores[n].errors for n in names}


@pytest.mark.filterwarnings("ignore::misheard.MisheardWarning")
def test_the_columns_of_meta_mean_what_they_do_in_a_file(tmp_path):
    rows = [
        {"id": "a", "locale": "de", "age": 30, "terms": ["Zeppelin"], "ref": "drei Zeppelin", "hyp": "3 Zeppeline"},
        {"id": "b", "locale": "th", "age": None, "terms": [], "ref": "ไปตลาด", "hyp": "ไป ตลาต"},
        {"id": "c", "locale": "en", "age": 30, "terms": ["Lindo"], "ref": "call Lindo at once", "hyp": None},
    ]
    train = write_rows(tmp_path / "train.jsonl", [{"text": "Call Lindo at once."}])
    expected = command_json("score", write_rows(tmp_path / "set.jsonl", rows), "--by", "age", "--train", train)
    frame = pandas.DataFrame(rows)
    result = misheard.score(frame.ref, frame.hyp, meta=frame, by="age", train=["Call Lindo at once."])
    assert figures(result.to_dict()) == figures(expected)
    assert result.to_columns()["seen"] == ["clean", "clean", "seen"]
    assert (result.missing, result.terms["spoken"]) == (1, 2)


def test_lists_may_be_values_or_files(tmp_path):
    said = "pikin abeg go Kano"
    heard = "piken go canoe"
    (tmp_path / "lexicon.csv").write_text("kind,ref_word,hyp_word\nfaithful,pikin,piken\n")
    (tmp_path / "terms.txt").write_text("Kano\n")
    (tmp_path / "words.csv").write_text("kind,word\nfiller,abeg\n")
    files = {"lexicon": tmp_path / "lexicon.csv", "terms": tmp_path / "terms.txt", "words": tmp_path / "words.csv"}
    values = {"lexicon": [("faithful", "pikin", "piken")], "terms": ["Kano"], "words": {"abeg": "filler"}}
    result = misheard.score(said, heard, **values, weight={"name": 5})
    assert result.to_dict() == misheard.score(said, heard, **files, weight={"name": 5}).to_dict()
    assert (result.dialect["faithful_variants"], result.terms["recall"], result.kinds["filler"]["errors"]) == (1, 0, 1)
    assert result.to_dict()["weights"]["name"] == 5


def test_cpwer_pairs_the_speakers():
    def call(*turns):
        return {"segments": [{"speaker": speaker, "text": text} for speaker, text in turns]}

    said = call(("ann", "good morning"), ("bo", "hello there"))
    heard = call(("1", "hello there"), ("2", "good evening"))
    assert misheard.wer(said, heard) == 1
    assert misheard.wer(said, heard, speakers="cp") == misheard.score([said], [heard], speakers="cp").rate == 1 / 4


def test_rows_and_alignments_are_those_of_a_saved_run(clinic, tmp_path):
    command("score", CLINIC, "--hyp-column", "hyp_small", "--out", tmp_path / "run")
    saved = read_rows(tmp_path / "run/utterances.jsonl")
    heard = clinic.hyp_small.tolist()
    result = misheard.score(clinic.reference, heard, meta=clinic)
    heard.clear()
    result = pickle.loads(pickle.dumps(result))
    names = ["id", "ref_len", "hits", "substitutions", "deletions", "insertions", "errors", "rate", "weighted_rate"]
    names.append("severity")
    pandas.testing.assert_frame_equal(result.to_pandas()[names], pandas.DataFrame(saved)[names])
    for at, row in enumerate(saved):
        assert [(step.op, step.kind) for step in result.alignment(at)] == [
            (s["op"], s.get("kind")) for s in row["alignment"]
        ]
    assert ("substitution", "Ibadan", "Abaddon", "name") in result.alignment(0)
    with pytest.raises(IndexError, match="no row 99"):
        result.alignment(99)


@pytest.mark.parametrize(
    ("options", "kind", "cause"),
    [
        ({"by": "accent"}, TypeError, "by names columns of meta"),
        ({"meta": {"age": [1, 2]}, "by": "accent"}, ValueError, "meta has no column 'accent'; it has age"),
        ({"meta": {"speaker": ["a"]}}, ValueError, "has a length of 1, and there are 2 rows"),
        ({"meta": {"lang": ["en", "no such"]}}, ValueError, "row 1: .* is not a language tag"),
        ({"meta": "meta.csv"}, TypeError, "meta must be a table"),
        ({"train": str(CLINIC)}, TypeError, "a column of the training texts"),
        ({"speakers": ["a", "b"]}, TypeError, "as meta="),
        ({"brief": True, "dialect": "pcm"}, ValueError, "analysis that dialect asks for"),
    ],
)
def test_bad_meta_names_its_cause(options, kind, cause):
    with pytest.raises(kind, match=cause):
        misheard.score(["a", "b"], ["a", "c"], **options)


def test_no_rows_give_no_rate():
    result = misheard.score([], [])
    assert (result.rate, result.errors, len(result.to_pandas())) == (None, 0, 0)
    assert "WER" in result._repr_html_()


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_a_notebook_shows_aligned_words_as_text():
    from playwright.sync_api import sync_playwright

    tag = "<img/src=x/onerror=alert(1)>"
    meta = {"id": [tag], tag: [tag]}
    result = misheard.compare(
        [f"one {tag} three"], {tag: ["one two three"], "b": ["one"]}, meta=meta, by=tag, normalize="none"
    )
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        page.set_content(result._repr_html_())
        assert page.locator("img").count() == 0
        assert page.locator("[title=substitution]").inner_text().splitlines()[:2] == [tag, "two"]
        assert page.locator("[title=deletion]").count() == 2
        page.set_content(result.to_html())
        assert page.locator("img").count() == 0
        assert result.signature in page.inner_text("body")


def test_switches_are_keywords(tmp_path):
    score = misheard.score(["Yes, go."], ["yes comma go"], spoken_punctuation=True, punctuation=True)
    assert (score.errors, score.punctuation["rate"], score.capitals["rate"]) == (0, 0.5, 0.5)

    rules = tmp_path / "en.glm"
    rules.write_text(";; rules\nGONNA => GOING TO / [ ] __ [ ]\n")
    assert misheard.wer("gonna go", "Going to go", normalize="none", glm=rules) == 0
    assert misheard.score(["gonna go"], ["going to go"], normalize="none", glm=rules).ref_len == 3

    def turn(start):
        return [{"segments": [{"start": start, "end": start + 1, "speaker": "ada", "text": "good day"}]}]

    assert [misheard.wer(turn(0), turn(9), speakers="tcp", collar=collar) for collar in (5, 10)] == [2, 0]
