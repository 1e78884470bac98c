import pickle

import pyarrow
import pytest
from conftest import EXAMPLES, MODEL, command_json, read_rows

from misheard.ray import Scorer, Transcriber

SPEECH = EXAMPLES / "speech"
COUNTS = ["ref_len", "hits", "substitutions", "deletions", "insertions", "errors", "missing"]


def test_scoring_on_ray_gives_the_counts_of_one_process(local_ray, clinic):
    rows = local_ray.data.from_arrow(pyarrow.Table.from_pandas(clinic)).repartition(4)
    scored = rows.map_batches(Scorer(hypothesis="hyp_small"), batch_format="pyarrow", batch_size=3).to_pandas()
    expected = command_json("score", EXAMPLES / "clinic.csv")["systems"][0]
    assert scored[COUNTS].sum().to_dict() == {name: expected[name] for name in COUNTS}


def test_transcribing_on_ray_gives_the_words_of_the_command(local_ray, heard_by_command):
    rows = local_ray.data.from_items(read_rows(SPEECH / "manifest.jsonl"), override_num_blocks=2)
    heard = rows.map_batches(Transcriber(MODEL, lang="en", folder=SPEECH, threads=1), batch_format="pyarrow")
    assert {row["id"]: row["hypothesis"] for row in heard.take_all()} == {
        row["id"]: row["text"] for row in heard_by_command
    }


@pytest.mark.filterwarnings("ignore::misheard.MisheardWarning")
def test_a_scorer_reads_each_rows_language_and_gaps():
    batch = pyarrow.table(
        {"reference": ["drei", "drei", "a b"], "hypothesis": ["3", "3", None], "lang": ["de", "en", None]}
    )
    scored = pickle.loads(pickle.dumps(Scorer()))(batch)
    assert (scored["errors"].to_pylist(), scored["missing"].to_pylist()) == ([0, 1, 2], [0, 0, 1])
    assert Scorer(missing="skip", prefix="b_")(scored)["b_ref_len"].to_pylist() == [1, 1, 0]
    assert Scorer()(batch.slice(0, 0)).schema == scored.schema
    with pytest.raises(ValueError, match="already has a column 'ref_len'"):
        Scorer()(scored)
    with pytest.raises(ValueError, match="no column 'said'; it has reference, hypothesis, lang"):
        Scorer("said")(batch)
    with pytest.raises(TypeError, match='batch_format="pyarrow"'):
        Scorer()(batch.to_pydict())


def test_audio_that_cannot_be_read(heard_by_command):
    cells = [
        {"bytes": (SPEECH / "weather.ogg").read_bytes(), "path": "x.ogg"},
        {"bytes": b"text"},
        None,
        {"path": "absent.ogg"},
    ]
    # With no offsets, a duration must not cut the audio short.
    batch = pyarrow.table({"audio": cells, "duration": [1.0] * 4})
    heard = Transcriber(MODEL, lang="en", on_error="null")(batch)
    assert heard["hypothesis"].to_pylist() == [heard_by_command[0]["text"], None, None, None]
    assert [bool(cause) for cause in heard["hypothesis_error"].to_pylist()] == [False, True, True, True]
    with pytest.raises(ValueError, match="the audio of row 1"):
        Transcriber(MODEL, lang="en")(batch.slice(0, 2))
    with pytest.raises(ValueError, match="normalize cannot be"):
        Scorer(normalize="all")
