"""A fixed set of jobs gives the JSON that the first release, commit e185465, gave.

`released/expected` was written by that commit, with MISHEARD_RECORD=1, and is never written again. Keys may be added.
A value may change only as `released/corrections.toml` says.
"""

import fnmatch
import json
import os
import re
import shutil
import subprocess
import tomllib
import warnings
import wave
from pathlib import Path

import pandas
import pytest
from conftest import COMMAND, EXAMPLES, MODEL, command, command_json, read_rows, write_rows

import misheard

RELEASED = Path(__file__).with_name("released")
IS_RECORDING = bool(os.environ.get("MISHEARD_RECORD"))
CORRECTIONS = tomllib.loads((RELEASED / "corrections.toml").read_text()).get("correction", [])
TINY = f"--model {MODEL} --lang en --kernels f32"
# What the clock or the machine decides.
VARYING = [
    "*.seconds",
    "*.real_time_factor",
    "*.latencies.*.p[0-9]*",
    "*.latencies.*.max",
    "*.frozen.date",
    "*.source.hash",
    "serve.url",
]
# A model's sums depend on the order in which a processor adds.
MODEL_JOBS = ("transcribe", "bench", "python-transcribe")

# The last command of each is the one whose JSON is kept.
COMMANDS = {
    "score": ["score clinic.csv --by microphone --terms terms.txt --weight name=3"],
    "score-brief": ["score clinic.csv --brief --normalize whisper --unit char"],
    "score-dialect": ["score pidgin.csv --dialect pcm --normalize basic"],
    "score-timed": [
        "score meeting.stm meeting.ctm --costs sclite --normalize none --optional-words --error-target 10%"
    ],
    "score-train": ["score clinic.csv --train train.txt --compounds --fillers drop"],
    "normalize": ["normalize train.txt"],
    "compare": [
        "score clinic.csv --hyp-column hyp_small --out small",
        "score clinic.csv --hyp-column hyp_large --out large",
        "compare small large",
    ],
    "commands": ["commands labels-en.jsonl transcripts-en.jsonl --grammar en.yaml --by noise"],
    "freeze": ["freeze labels-en.jsonl --made typed --success exact"],
    "audit": ["audit clinic.csv --hyp-column hyp_small --hyp-column hyp_large --train train.txt --by microphone"],
    "correct": ["correct stored.jsonl --terms terms.txt"],
    "merge": ["score clinic.csv --shard 1/2 --out 1", "score clinic.csv --shard 2/2 --out 2", "merge 2 1"],
    "transcribe": [f"transcribe manifest.jsonl {TINY}"],
    "bench": ["bench plan.toml --out study"],
    "bench-merge": [
        "bench plan.toml --shard 1/2 --out 1",
        "bench plan.toml --shard 2/2 --out 2",
        "merge 1 2 --out all",
    ],
}


def clinic():
    return pandas.read_csv("clinic.csv", keep_default_na=False)


def python_rates():
    table = clinic()
    total = misheard.Accumulator(normalize="basic", replace={"tuesday": "thursday"})
    total.add(table.reference, table.hyp_small)
    return {
        "wer": misheard.wer(table.reference, table.hyp_small),
        "cer": misheard.cer(table.reference, table.hyp_small, count_spaces=True),
        "normalize": misheard.normalize(table.reference, fillers="drop"),
        "accumulator": {"errors": total.errors, "ref_len": total.ref_len, "signature": total.signature},
    }


def python_score():
    table = clinic()
    lexicon = [("faithful", "nine", "nain")]
    options = {"terms": ["Ibadan"], "weight": {"near_miss": 0.5}, "words": {"food": "name"}, "lexicon": lexicon}
    score = misheard.score(table.reference, table.hyp_small, meta=table, by="microphone", **options)
    return {"document": score.to_dict(), "columns": score.to_columns(), "alignment": score.alignment(0)}


def python_compare():
    table = clinic()
    return misheard.compare(table.reference, table[["hyp_small", "hyp_large"]], meta=table).to_dict()


def python_commands():
    labels = read_rows("labels-en.jsonl")
    predictions = [label | {"confidence": at / 40} for at, label in enumerate(labels)]
    texts = read_rows("transcripts-en.jsonl")
    return {
        "predictions": misheard.commands(labels, predictions[::-1][1:], reject_below=0.25, by="noise").to_dict(),
        "transcripts": misheard.commands(labels, texts, grammar="en.yaml", replace={"lunch": "launch"}).to_dict(),
    }


def python_transcribe():
    transcriber = misheard.Transcriber(MODEL, lang="en", kernels="f32")
    return {"transcript": transcriber.transcribe("weather.ogg"), "settings": transcriber.settings}


def completions():
    """The script lists the flags, which grow."""
    document = command_json("completions", "bash")
    return document | {"script": document["script"].splitlines()[0]}


def serve():
    arguments = [COMMAND, "serve", "--port", "0", "--token", "secret", "--json", *TINY.split()]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
        try:
            return json.loads(server.stdout.readline())
        finally:
            server.kill()


FUNCTIONS = {
    job.__name__.replace("_", "-"): job
    for job in (python_rates, python_score, python_compare, python_commands, python_transcribe, completions, serve)
}


@pytest.fixture(autouse=True)
def inputs(tmp_path, monkeypatch):
    shutil.copytree(RELEASED / "inputs", tmp_path, dirs_exist_ok=True)
    for row in read_rows(tmp_path / "manifest.jsonl"):
        shutil.copy(EXAMPLES / "speech" / row["audio_filepath"], tmp_path)
    monkeypatch.chdir(tmp_path)


def run(job):
    if job in FUNCTIONS:
        with warnings.catch_warnings(action="ignore"):
            document = FUNCTIONS[job]()
    else:
        *before, last = (line.split() for line in COMMANDS[job])
        for arguments in before:
            command(*arguments)
        document = command_json(*last)
    return json.loads(json.dumps(document).replace(json.dumps(os.getcwd())[1:-1], "."))


def differences(path, old, new, tolerance):
    """The path of each value that differs, with both values. A key that is gone is refused at once."""
    if isinstance(old, dict) and isinstance(new, dict):
        assert old.keys() <= new.keys(), f"{path} has lost {old.keys() - new.keys()}"
        for key in old:
            yield from differences(f"{path}.{key}", old[key], new[key], tolerance)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for at, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(f"{path}.{at}", *pair, tolerance)
    elif new != (pytest.approx(old, abs=tolerance) if isinstance(old, float) else old):
        yield path, old, new


def is_corrected(path, old, new):
    """A correction names the paths that may differ, and may say what their text has become."""
    for correction in CORRECTIONS:
        if any(fnmatch.fnmatch(path, pattern) for pattern in correction["paths"]):
            if "was" not in correction:
                return True
            old = re.sub(correction["was"], correction["is"], old)
            new = re.sub(correction.get("new", "^$"), correction["is"], new)
    return old == new


@pytest.mark.parametrize("job", [*COMMANDS, *FUNCTIONS])
def test_a_job_gives_the_released_json(job):
    file = RELEASED / "expected" / f"{job}.json"
    document = run(job)
    if IS_RECORDING:
        file.write_text(json.dumps(document, ensure_ascii=False, separators=(",", ":")) + "\n")
    tolerance = 0.021 if job.startswith(MODEL_JOBS) else 1e-9
    found = differences(job, json.loads(file.read_text()), document, tolerance)
    fixed = [each for each in found if not any(fnmatch.fnmatch(each[0], pattern) for pattern in VARYING)]
    changed = [each for each in fixed if not is_corrected(*each)]
    assert not changed, "\n".join(f"{path}: {old!r:.300} -> {new!r:.300}" for path, old, new in changed)


def test_a_released_bench_that_was_stopped_resumes():
    # A bench knows audio by its samples, and only plain PCM gives the same ones on every processor.
    rows = read_rows("manifest.jsonl")
    for period, row in enumerate(rows, 50):
        row["audio_filepath"] = f"{row['id']}.wav"
        with wave.open(row["audio_filepath"], "wb") as tone:
            tone.setparams((1, 2, 16000, 0, "NONE", ""))
            tone.writeframes(b"".join((at % period * 100).to_bytes(2, "little") for at in range(8000)))
    write_rows(Path("manifest.jsonl"), rows)

    stopped = RELEASED / "expected" / "stopped-bench"
    if IS_RECORDING:
        record_stopped_bench(stopped)
    shutil.copytree(stopped, "study")
    summary = command_json("bench", "plan.toml", "--out", "study")
    assert Path("calls").read_text().split() == ["train"]
    whole = command_json("bench", "plan.toml", "--out", "whole")
    assert summary["overall"]["score"]["systems"] == whole["overall"]["score"]["systems"]
    # The journal grew by the last recording's two transcripts, and by nothing else.
    assert [row["id"] for row in read_rows("study/heard.jsonl")[4:]] == ["train", "train"]


def record_stopped_bench(folder):
    """As a kill during the last recording leaves it."""
    command("bench", "plan.toml", "--out", "first")
    Path("calls").unlink()
    folder.mkdir(exist_ok=True)
    lines = Path("first/heard.jsonl").read_text().replace(os.getcwd(), ".").splitlines(keepends=True)
    (folder / "heard.jsonl").write_text("".join(lines[:4]) + lines[4][:40])
    manifest = json.loads(Path("first/bench.json").read_text()) | {"complete": False, "plan_folder": "."}
    (folder / "bench.json").write_text(json.dumps(manifest, indent=2) + "\n")
