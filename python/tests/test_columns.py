"""Columns of pandas, NumPy and Arrow, where their habits could give a plausible wrong figure."""

import numpy
import pandas
import pyarrow
import pytest
from conftest import EXAMPLES

import misheard

CALLS = pandas.read_csv(EXAMPLES / "clinic.csv", keep_default_na=False)
SORTED = CALLS.sort_values("microphone")


def test_the_rows_of_a_result_can_be_assigned_back():
    expected = misheard.score(CALLS.reference, CALLS.hyp_small).to_pandas().errors
    for references in (SORTED.reference, SORTED.reference.tolist()):
        assert misheard.score(references, SORTED.hyp_small).to_pandas().errors.sort_index().equals(expected)
    both = misheard.compare(SORTED.reference, SORTED[["hyp_small", "hyp_large"]]).to_pandas()
    assert both[both.system == "hyp_small"].errors.sort_index().equals(expected)


def test_any_two_indexes_in_another_order_are_refused():
    said = CALLS.reference.tolist()
    with pytest.raises(ValueError, match="index of meta"):
        misheard.score(said, CALLS.hyp_small, meta=SORTED)
    with pytest.raises(ValueError, match="index of b"):
        misheard.compare(said, {"a": CALLS.hyp_small, "b": SORTED.hyp_large})
    expected = misheard.wer(said, CALLS.hyp_small)
    assert misheard.wer(CALLS.set_index(["id", "speaker"]).reference, CALLS.hyp_small) == expected
    assert misheard.wer(CALLS.reference.set_axis([0] * len(said)), CALLS.hyp_small) == expected


def test_systems_are_the_columns_of_any_table():
    systems = CALLS[["hyp_small", "hyp_large"]]
    assert list(misheard.compare(CALLS.reference, pyarrow.table(systems)).scores) == list(systems)
    with pytest.raises(ValueError, match="each once"):
        misheard.compare(CALLS.reference, CALLS[["hyp_small", "hyp_large", "hyp_small"]])


def test_columns_of_meta_are_found_as_in_a_file():
    meta = {"patient": CALLS.speaker, "Microphone": CALLS.microphone}
    named = misheard.score(CALLS.reference, CALLS.hyp_small, meta=meta, by="microphone", speaker_column="patient")
    assert named.interval == misheard.score(CALLS.reference, CALLS.hyp_small, meta=CALLS).interval
    assert named.slice_gaps["microphone"]["worst"] == "phone"


def test_transcripts_may_hold_numpy_values():
    words = [{"text": word, "start": 0, "end": 1, "confidence": numpy.float32(0.5)} for word in "ab"]
    segments = numpy.array([{"text": word["text"], "words": numpy.array([word])} for word in words])
    result = misheard.score(["a c"], [{"segments": segments}])
    assert (result.confidence["words"], result.to_columns()["hypothesis"]) == (2, ["a b"])


def test_slots_may_be_an_arrow_map():
    slots = pyarrow.array([[("distance", "5")]], pyarrow.map_(pyarrow.string(), pyarrow.string()))
    predictions = pyarrow.table({"intent": ["move"], "slots": slots})
    assert misheard.commands([{"intent": "move", "slots": {"distance": 5}}], predictions).outcomes["correct"] == 1


def test_other_pairs_are_not_taken_for_a_map():
    label, prediction = ({"intent": "go", "slots": {"via": via}} for via in ([(1, 2), (1, 3)], [(1, 9), (1, 3)]))
    assert misheard.commands([label], [prediction]).outcomes["wrong_slot"] == 1
