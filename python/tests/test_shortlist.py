"""The example plan of five kinds of system, with small checkpoints in place of its models."""

import json
import subprocess
import sys
import time

import pytest
from conftest import COMMAND, EXAMPLES, MODEL, ROOT, command_json, read_rows


@pytest.fixture
def mock_vendor():
    mock = [sys.executable, EXAMPLES / "vendors/mock.py", "--port", "0"]
    with subprocess.Popen(mock, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield server.stderr.readline().strip()
        finally:
            server.kill()


def test_a_kill_in_the_middle_loses_no_finished_transcript(tmp_path, mock_vendor):
    plan = (EXAMPLES / "shortlist/plan.toml").read_text()
    stand_ins = {
        "openai/whisper-base": MODEL,
        "nvidia/parakeet-tdt-0.6b-v3": ROOT / "crates/parakeet/tests/data/small",
        "facebook/wav2vec2-base-960h": ROOT / "crates/wav2vec2/tests/data/base",
        "http://127.0.0.1:8643": mock_vendor,
    }
    for real, small in stand_ins.items():
        assert json.dumps(real) in plan
        plan = plan.replace(json.dumps(real), json.dumps(str(small)))
    (tmp_path / "speech").symlink_to(EXAMPLES / "speech")
    folder = tmp_path / "shortlist"
    folder.mkdir()
    (folder / "worker.py").symlink_to(EXAMPLES / "shortlist/worker.py")
    (folder / "plan.toml").write_text(plan)
    bench = ["bench", folder / "plan.toml", "--out", tmp_path / "study"]
    journal = tmp_path / "study/heard.jsonl"

    with subprocess.Popen([COMMAND, *bench], stdout=subprocess.DEVNULL) as first:
        while first.poll() is None and not (journal.exists() and journal.read_bytes().count(b"\n") >= 30):
            time.sleep(0.01)
        first.kill()
    finished = journal.read_bytes().rpartition(b"\n")[0]
    assert finished.count(b"\n") >= 29

    summary = command_json(*bench)
    assert journal.read_bytes().startswith(finished) and len(read_rows(journal)) == 5 * 2 * 6
    names = ["whisper", "parakeet", "wav2vec2", "toy-worker", "mock-vendor"]
    for condition, name in zip(summary["conditions"], ["clean", "telephone"], strict=True):
        assert condition["name"] == name
        assert [(system["name"], system["failures"]) for system in condition["systems"]] == [(it, []) for it in names]
        # The worker drops the last word of each recording.
        assert condition["score"]["systems"][3]["errors"] == 6
    assert all(name in (tmp_path / "study/report.html").read_text() for name in names)
