"""`misheard.bench`: functions as systems, sets in memory, resuming and Ctrl-C."""

import functools
import signal
import subprocess
import sys
import threading

import numpy
import pandas
import pytest
from conftest import EXAMPLES, command_json, read_rows

import misheard

MANIFEST = EXAMPLES / "speech/manifest.jsonl"


def steady(level, rate=16000):
    return {"array": numpy.full(rate, level / 10, numpy.float32), "sampling_rate": rate}


def level(samples, sampling_rate):
    assert (len(samples), sampling_rate) == (16000, 16000)
    return f"level {round(10 * float(samples[8000]))}"


def test_a_function_gives_the_figures_of_the_command(tmp_path):
    def hello(samples, sampling_rate, lang):
        assert lang == "en" and threading.current_thread() is threading.main_thread()
        return "the weather"

    systems = {"mine": hello, "echo": {"command": ["echo", "the weather"]}}
    result = misheard.bench(MANIFEST, systems, [{}, {"telephone": True}], tmp_path / "study", lang="en", by="speaker")
    assert result.rates["mine"] == result.rates["echo"] < 1 and result.failures == []
    table = result.to_pandas()
    assert list(table.system + " " + table.condition) == [
        "mine clean",
        "echo clean",
        "mine telephone",
        "echo telephone",
    ]
    assert "WER in each condition" in str(result) and "<table" in result._repr_html_()
    assert result.report.is_file() and result.to_dict()["overall"]["score"]["systems"][0]["slices"]["speaker"]
    compared = command_json("compare", result.folder / "runs/clean", result.folder / "runs/telephone")
    assert compared["systems"][0]["errors"] == table.errors[0]


def test_a_data_frame_with_audio_in_memory(tmp_path):
    frame = pandas.DataFrame({"audio": [steady(1), steady(2, 8000)], "sentence": ["level 1", "level 3"], "room": "ab"})
    result = misheard.bench(frame, {"level": level}, out=tmp_path / "a$b", by="room", terms=["level"])
    assert result.rates == {"level": 0.25}
    assert [row["id"] for row in read_rows(result.folder / "recordings.jsonl")] == ["0", "1"]
    (tmp_path / "other.txt").touch()
    with pytest.raises(ValueError, match="holds other files"):
        misheard.bench(frame, {"level": level}, out=tmp_path)


class Audio:
    def __init__(self, decode=True):
        self.decode = decode


class Intent:
    def int2str(self, number):
        return ["stop", "go"][number]


class DataSet:
    """The part of Hugging Face's class that is used."""

    def __init__(self, audio):
        self.features = {"audio": audio, "intent": Intent()}

    def cast_column(self, name, feature):
        return DataSet(feature)

    def with_format(self, kind):
        assert not self.features["audio"].decode
        yield {"audio": {"bytes": (EXAMPLES / "speech/dose.ogg").read_bytes(), "path": "dose.ogg"}, "intent": 1}
        yield {"audio": {"bytes": (EXAMPLES / "speech/train.ogg").read_bytes(), "path": "train.ogg"}, "intent": 0}


def test_a_data_set_keeps_its_names_of_files_and_classes(tmp_path):
    result = misheard.bench(DataSet(Audio()), {"go": lambda samples, rate: {"intent": "go"}}, out=tmp_path)
    assert result.to_columns()["correct"] == [0.5]
    assert result.to_dict()["overall"]["commands"]["systems"][0]["failures"][0]["id"] == "train"


def test_with_no_references_there_are_no_rates(tmp_path):
    def saying(text):
        return lambda samples, rate: text

    result = misheard.bench([{"audio": steady(1)}], {"a": saying("one two"), "b": saying("one too")}, out=tmp_path)
    assert result.rates == {} and result.to_dict()["disagreement"]["pairs"][0]["rate"] == 0.5


def test_ctrl_c_and_exceptions_cost_only_their_rows(tmp_path):
    calls = []

    def fragile(samples, sampling_rate, word="yes"):
        calls.append(len(samples))
        if len(calls) == 2:
            raise MemoryError("too long")
        if len(calls) == 4:
            signal.raise_signal(signal.SIGINT)
        return word

    def calls_of(system):
        before = len(calls)
        assert misheard.bench(MANIFEST, {"mine": system}, out=tmp_path).failures == []
        return len(calls) - before

    with pytest.raises(KeyboardInterrupt):
        calls_of(fragile)
    assert len(calls) == 4
    assert read_rows(tmp_path / "heard.jsonl")[1]["failure"]["message"].startswith(
        "MemoryError: too long (test_bench.py"
    )
    assert [calls_of(fragile), calls_of(fragile)] == [4, 0]
    assert calls_of(functools.partial(fragile, word="no")) == 6
    assert calls_of({"function": fragile, "version": 2}) == 6
    assert calls_of(lambda samples, rate: fragile(samples, rate)) == 6


@pytest.mark.parametrize("kind", ["worker", "command"])
def test_ctrl_c_does_not_wait_for_another_process(tmp_path, kind):
    hangs = ["sh", "-c", "echo '{\"ready\": true}'; read request; kill -INT $PPID; sleep 600"]
    code = f"""
import misheard, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
misheard.bench({str(MANIFEST)!r}, {{"hangs": {{{kind!r}: {hangs!r}}}}}, out={str(tmp_path)!r})
"""
    ran = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False, timeout=300)
    assert ran.stderr.splitlines()[-1] == "KeyboardInterrupt"


def test_several_calls_at_once(tmp_path):
    together = threading.Barrier(3, timeout=120)
    system = {"function": lambda samples, rate: str(together.wait()), "concurrency": 3}
    assert misheard.bench(MANIFEST, {"api": system}, out=tmp_path).failures == []


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"systems": [level]}, TypeError, "must map names"),
        ({"systems": {"a": 5}}, TypeError, r"systems\['a'\] must be"),
        ({"systems": {"a": {"model": "a/b", "beams": 99}}}, ValueError, r"systems\['a'\]: `beams` cannot be 99"),
        ({"conditions": [{}, {"nosie": "pink"}]}, ValueError, r"conditions\[1\]: a condition has no key `nosie`"),
        ({"normalise": "basic"}, ValueError, "misheard.bench: a plan has no key `normalise`"),
        ({"set": [{"text": "hello"}]}, ValueError, "no column of the set names the audio"),
        ({"set": "absent.jsonl"}, ValueError, "absent.jsonl"),
    ],
)
def test_a_mistake_is_named_by_its_argument(tmp_path, arguments, error, cause):
    with pytest.raises(error, match=cause):
        misheard.bench(**{"set": MANIFEST, "systems": {"level": level}, "out": tmp_path} | arguments)


def test_a_dry_run_calls_nothing_and_gives_the_cost(tmp_path):
    recordings = [{"audio": steady(at), "text": f"level {at}"} for at in (1, 2, 3)]
    never = {"mine": {"function": lambda samples, sampling_rate: pytest.fail("it was called"), "price_per_hour": 36}}
    found = misheard.bench(recordings, never, out=tmp_path, dry_run=True)
    assert found.cost == pytest.approx(0.03) and found.systems[0]["to_send"] == 3
    assert "The run would cost 0.03." in str(found)
