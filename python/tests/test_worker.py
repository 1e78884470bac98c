"""`misheard.worker.serve`, by its protocol and under the command; and the Transformers worker, on a stand-in."""

import json
import subprocess
import sys
import textwrap
import wave

import pytest
from conftest import EXAMPLES, command_json, read_rows

import misheard


@pytest.fixture
def ask(tmp_path):
    """Runs a script as a worker, and sends it one request of recordings with these lengths and languages."""

    def ask(script, *recordings):
        items = []
        for length, lang in recordings:
            items.append({"id": f"u{length}", "audio": str(tmp_path / f"{length}.wav"), "lang": lang})
            with wave.open(items[-1]["audio"], "wb") as file:
                file.setparams((1, 2, 16000, 0, "NONE", ""))
                file.writeframes((-16384).to_bytes(2, "little", signed=True) * length)
        code = "import misheard\n" + textwrap.dedent(script)
        request = json.dumps({"items": items}) + "\n"
        ran = subprocess.run([sys.executable, "-c", code], input=request, capture_output=True, text=True, check=True)
        ready, answer = map(json.loads, ran.stdout.splitlines())
        return ready, {result.pop("id"): result for result in answer["results"]}, ran.stderr

    return ask


def test_prints_stay_off_the_protocol_and_an_exception_fails_one_row(ask):
    script = """
        import os, sys, numpy
        def recognise(samples, sampling_rate):
            print("from Python")
            os.system("echo from a child; cat")
            if len(samples) == 2:
                raise KeyError("too short")
            if len(samples) == 3:
                return None
            return {"text": f"{samples.dtype} {samples[0]} {sampling_rate} é", "confidence": numpy.float32("nan")}
        misheard.worker.serve(recognise)
    """
    ready, results, printed = ask(script, (1, "en"), (2, "en"), (3, None))
    assert ready == {"ready": True, "batch": 1}
    assert results["u1"] == {"text": "float32 -0.5 16000 é", "confidence": None}
    assert results["u2"] == {"error": "KeyError: 'too short' (<string>, line 8)"}
    assert "must give a text or a dict" in results["u3"]["error"]
    assert "from Python" in printed and "from a child" in printed


def test_a_batch_has_one_language_and_is_split_when_it_fails(ask):
    script = """
        def recognise(recordings, sampling_rate, lang="any"):
            assert all(len(samples) != 5 for samples in recordings)
            return [f"{lang} {len(recordings)}"] * len(recordings)
        misheard.worker.serve(recognise, batch=8)
    """
    ready, results, _ = ask(script, (1, "de"), (2, None), (3, "de"), (4, "fr"), (5, "fr"))
    assert ready["batch"] == 8
    assert [results[f"u{n}"].get("text") for n in range(1, 6)] == ["de 2", "any 1", "de 2", "fr 1", None]


@pytest.mark.parametrize("answer", ["{'text': ['one', 'two']}", "'ab'"])
def test_a_batch_must_be_answered_with_a_list(ask, answer):
    _, results, _ = ask(f"misheard.worker.serve(lambda recordings, rate: {answer}, batch=2)", (1, None), (2, None))
    assert ["must give a list" in result["error"] for result in results.values()] == [True, True]


def test_numpy_is_not_needed(ask):
    script = """
        import sys
        sys.modules["numpy"] = None
        misheard.worker.serve(lambda samples, rate: f"{type(samples).__name__} {list(samples)}")
    """
    assert ask(script, (2, None))[1] == {"u2": {"text": "array [-0.5, -0.5]"}}


TORCH = """
from types import SimpleNamespace as Space
float32 = "float32"
cuda = Space(is_available=lambda: True)
"""
TRANSFORMERS = """
from types import SimpleNamespace as Space
print("a banner")
class pipeline:
    type = "seq2seq_whisper"
    feature_extractor = None
    model = Space(generation_config=Space(is_multilingual=True))
    def __init__(self, task, model, revision, device, dtype):
        self.said = f"{model} {revision} {device} {dtype}"
    def __call__(self, inputs, batch_size, return_timestamps, generate_kwargs={}):
        return [{"text": f" {self.said} {batch_size} {generate_kwargs.get('language')}"} for _ in inputs]
"""


@pytest.mark.parametrize(
    ("keys", "said"), [("", "a/b v2 cuda auto 6 pt"), (", device = 'cpu', batch = 2", "a/b v2 cpu float32 2 pt")]
)
def test_the_transformers_worker_passes_on_the_plans_keys(tmp_path, monkeypatch, keys, said):
    (tmp_path / "torch.py").write_text(TORCH)
    (tmp_path / "transformers.py").write_text(TRANSFORMERS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    system = f"transformers = 'a/b@v2'{keys}"
    rows = command_json("transcribe", EXAMPLES / "speech/manifest.jsonl", "--lang", "pt-BR", "--system", system)
    assert [row["text"] for row in rows["transcripts"]] == [said] * 6


def test_a_folder_that_is_trained_again_is_another_system(tmp_path, monkeypatch):
    (tmp_path / "torch.py").write_text(TORCH)
    (tmp_path / "transformers.py").write_text(TRANSFORMERS)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    (tmp_path / "tuned").mkdir()
    systems = {"tuned": {"transformers": tmp_path / "tuned"}}
    journal = tmp_path / "study/heard.jsonl"
    for weights, transcripts in [("old", 1), ("old", 1), ("new", 2)]:
        (tmp_path / "tuned/model.safetensors").write_text(weights)
        assert misheard.bench(EXAMPLES / "speech/dose.ogg", systems, out=journal.parent).failures == []
        assert len(read_rows(journal)) == transcripts


def test_without_the_extra_the_message_names_it(tmp_path, monkeypatch):
    (tmp_path / "torch.py").write_text("raise ModuleNotFoundError(name='torch')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        command_json("transcribe", EXAMPLES / "speech/dose.ogg", "--system", "transformers = 'a/b'")
    # The command may know this environment's interpreter by another of its names, such as python3.11.
    said = refusal.value.stderr
    assert sys.prefix in said and "lacks torch" in said and "misheard[transformers]" in said
