import pickle

import pandas
import pyarrow
import pytest
from conftest import EXAMPLES, command_json, read_rows

import misheard

DRONE = EXAMPLES / "drone"
LABELS = [
    {"intent": "move", "slots": {"distance": 5}},
    {"intent": "move", "slots": {"direction": "left"}},
    {"intent": None, "slots": {}},
    {"intent": "land", "slots": {}},
]
PREDICTIONS = [
    {"intent": "move", "slots": {"distance": 5}, "confidence": 0.9},
    {"intent": "move", "slots": {"direction": "port"}, "confidence": 0.9},
    {"intent": "land", "slots": {}, "confidence": 0.4},
    {"intent": None, "slots": {}, "confidence": None},
]
TABLES = {"list": list, "pandas": pandas.DataFrame, "arrow": pyarrow.Table.from_pylist}


def happened(result):
    return {outcome: count for outcome, count in result.outcomes.items() if count}


@pytest.mark.parametrize("table", TABLES.values(), ids=TABLES)
def test_each_turn_has_one_outcome(table):
    labels = table(LABELS)
    predictions = table(PREDICTIONS)
    result = misheard.commands(labels, predictions)
    assert happened(result) == {"correct": 1, "wrong_slot": 1, "false_accept": 1, "rejected": 1}
    assert result.to_pandas().set_index("outcome").rate["wrong_action"] == 2 / 4
    assert pickle.loads(pickle.dumps(result)).failures[0] == {"id": "1", "outcome": "wrong_slot"}
    result = misheard.commands(labels, predictions, reject_below=0.5, replace={"port": "left"})
    assert happened(result) == {"correct": 2, "correctly_ignored": 1, "rejected": 1}
    assert "correctly ignored" in result._repr_html_()


def test_turns_are_explained_and_saved_runs_compare(tmp_path):
    result = misheard.commands(LABELS, PREDICTIONS, wrong_action_target=0.01, out=tmp_path / "loose")
    assert [turn["reason"] for turn in result.turns] == ["as_labelled", "wrong_value", "not_a_command", "no_intent"]
    assert (result.threshold["turns_needed"], result.threshold["held_out"]["wrong_action"]["of"]) == (381, 2)
    assert misheard.commands(LABELS, PREDICTIONS, reject_below=0.5, out=tmp_path / "strict").threshold is None
    changes = command_json("compare", tmp_path / "loose", tmp_path / "strict")["commands"]["changes"]
    assert changes[0]["fixed"] == ["2"]


def test_a_sentence_is_tried_as_the_command_tries_it():
    grammar = DRONE / "en.yaml"
    [tried] = misheard.understand("cancel fly left five meters", grammar=grammar)
    assert (tried["accepted"], tried["reason"]) == (False, "blocked")
    both = command_json("commands", "--grammar", grammar, "--try", "takeoff", "--try", "land", "--reject-below", "1")
    assert misheard.understand(["takeoff", "land"], grammar=grammar, reject_below=1) == both["sentences"]


def test_shuffled_frames_pair_only_by_id():
    labels = pandas.DataFrame(LABELS)
    predictions = pandas.DataFrame(PREDICTIONS)
    with pytest.raises(ValueError, match="another order"):
        misheard.commands(labels, predictions[::-1])
    by_id = misheard.commands(labels.assign(id=labels.index), predictions.assign(id=predictions.index)[::-1])
    assert by_id.outcomes == misheard.commands(labels, predictions).outcomes


@pytest.mark.parametrize("form", ["files", "frames", "texts"])
def test_the_figures_are_those_of_the_command(form):
    files = DRONE / "labels-en.jsonl", DRONE / "transcripts-en.jsonl"
    expected = command_json("commands", *files, "--grammar", DRONE / "en.yaml", "--by", "noise")
    labels, transcripts = map(read_rows, files)
    texts = {row["id"]: row["text"] for row in transcripts}
    sides = {
        "files": files,
        "frames": (pandas.DataFrame(labels), pandas.DataFrame(transcripts)[::-1]),
        "texts": (labels, [texts.get(label["id"]) for label in labels]),
    }
    with pytest.warns(misheard.MisheardWarning, match="1 label with no prediction"):
        result = misheard.commands(*sides[form], grammar=DRONE / "en.yaml", by="noise")
    assert result.to_dict()["systems"][0] | {"name": ""} == expected["systems"][0] | {"name": ""}
    assert result.signature == expected["signature"]


@pytest.mark.parametrize(
    ("predictions", "options", "kind", "cause"),
    [
        (PREDICTIONS[:3], {}, ValueError, "lengths are 4 and 3"),
        ([*PREDICTIONS[:3], {"intent": "land", "confidence": "high"}], {}, ValueError, r"^predictions\[3\]: "),
        ([*PREDICTIONS[:3], 7], {}, TypeError, r"predictions\[3\] must be a dict"),
        (["land"] * 4, {}, ValueError, "for transcripts give grammar="),
        (PREDICTIONS, {"success": "most"}, ValueError, "success cannot be 'most'"),
        (PREDICTIONS, {"rule": "exact"}, TypeError, "no option 'rule'"),
        ("absent.jsonl", {}, FileNotFoundError, "absent.jsonl"),
    ],
)
def test_bad_input_names_its_cause(predictions, options, kind, cause):
    with pytest.raises(kind, match=cause):
        misheard.commands(LABELS, predictions, **options)


def test_rows_in_memory_are_named_by_their_position():
    labels = [{"id": "a", "intent": "land"}, {"id": "b", "intent": "land"}]
    predictions = [{"id": "a", "text": "land"}, None, {"id": "a", "text": "land"}]
    with pytest.raises(ValueError, match=r'^predictions\[2\]: the id "a" is that of predictions\[0\] too'):
        misheard.commands(labels, predictions, grammar=DRONE / "en.yaml")
    with pytest.raises(ValueError, match=r'^labels\[2\]: the id "a" is that of labels\[0\] too'):
        misheard.commands(labels * 2, labels)
