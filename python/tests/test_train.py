"""`misheard train`. Only the last test needs PyTorch."""

import collections
import importlib.util
import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import EXAMPLES, MODEL

from misheard._train.examples import Sets
from misheard._train.progress import Progress, Settings

SPEECH = EXAMPLES / "speech"
ROWS = {row["id"]: row for row in map(json.loads, (SPEECH / "manifest.jsonl").read_text().splitlines())}
STORED = Path(__file__).parent / "training-version-1.json"


def make_sets(folder, **changes):
    """Each of the three speakers in a set. `changes` alters the first train row."""
    for name, ids in {"train": ["weather", "meeting"], "dev": ["dose"], "test": ["train", "library"]}.items():
        rows = [ROWS[key] | {"audio_filepath": str(SPEECH / ROWS[key]["audio_filepath"])} for key in ids]
        rows[0] |= changes if name == "train" else {}
        (folder / f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return folder


def misheard(*arguments):
    return [sys.executable, "-m", "misheard", *map(str, arguments)]


@pytest.mark.parametrize(
    ("leak", "said"),
    [
        ({"text": ROWS["library"]["text"].upper()}, "by its text.*--shared-prompts"),
        ({"audio_filepath": str(SPEECH / "library.ogg")}, "by its audio"),
        ({"speaker": "cori"}, "--shared-speakers"),
        ({"id": "library"}, "by its id"),
        ({"weight": -1}, "not a number over 0"),
    ],
)
def test_a_train_set_that_leaks_is_refused(tmp_path, leak, said):
    with pytest.raises(ValueError, match=said):
        Sets.read(make_sets(tmp_path, **leak), "en", False, False)


def test_the_command_refuses_before_it_loads_or_writes_anything(tmp_path):
    sets = make_sets(tmp_path, text=ROWS["library"]["text"], speaker="cori")
    done = subprocess.run(
        misheard("train", sets, "--out", tmp_path / "out"), check=False, capture_output=True, text=True
    )
    assert (done.returncode, "leaks into 1 of its rows" in done.stderr) == (2, True)
    assert not (tmp_path / "out").exists()
    assert len(Sets.read(sets, "en", shared_prompts=True, shared_speakers=True).train) == 2


def test_rows_are_drawn_by_their_weight_and_by_the_step_alone(tmp_path):
    sets = Sets.read(make_sets(tmp_path, weight=3), "en", False, False)
    for by_weight, share in [(True, 0.75), (False, 0.5)]:
        drawn = collections.Counter(row.id for step in range(500) for row in sets.batch(step, 8, 0, by_weight))
        assert drawn["weather"] / 4000 == pytest.approx(share, abs=0.03)
    assert sets.batch(7, 30, 0, True) == sets.batch(7, 30, 0, True) != sets.batch(8, 30, 0, True)


def test_a_stored_run_opens_only_with_its_own_settings_and_rows(tmp_path):
    shutil.copy(STORED, tmp_path / "training.json")
    stored = json.loads(STORED.read_text())
    progress = Progress.open(tmp_path, Settings(**stored["settings"]), stored["rows"])
    assert (progress.best.step, progress.is_finished) == (50, False)
    with pytest.raises(ValueError, match="other --rank, rows"):
        Progress.open(tmp_path, Settings(**stored["settings"] | {"rank": 4}), "other")


@pytest.mark.skipif(not importlib.util.find_spec("peft"), reason="needs misheard[train]")
@pytest.mark.parametrize(
    "flags", [["--decoder-only", "--steps", 12, "--check-every", 4], ["--steps", 2, "--check-every", 1]]
)
def test_a_killed_run_resumes_to_the_same_adapter_which_then_transcribes(tmp_path, flags):
    sets = make_sets(tmp_path)
    train = misheard("train", sets, "--model", MODEL, "--lang", "en", "--batch", 1, "--threads", 1, *flags, "--out")
    subprocess.run([*train, tmp_path / "whole"], check=True)
    with subprocess.Popen([*train, tmp_path / "broken"]) as killed:
        record = tmp_path / "broken/training.json"
        while not (record.exists() and len(json.loads(record.read_text())["checks"]) > 1):
            with pytest.raises(subprocess.TimeoutExpired):
                killed.wait(0.02)
        killed.kill()
    subprocess.run([*train, tmp_path / "broken"], check=True)
    for name in ("training.json", "adapter_model.safetensors"):
        assert (tmp_path / "whole" / name).read_bytes() == (tmp_path / "broken" / name).read_bytes()
    transcribe = misheard("transcribe", SPEECH / "weather.ogg", "--model", tmp_path / "whole", "--lang", "en")
    assert "windows open" in subprocess.run(transcribe, check=True, capture_output=True, text=True).stdout
