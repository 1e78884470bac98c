"""The tests run against the installed package; `scripts/test-python` builds and installs it."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pandas
import pytest

ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
MODEL = "openai/whisper-tiny"
COMMAND = str(Path(sys.executable).with_name("misheard"))


def pytest_configure(config):
    config.addinivalue_line("filterwarnings", "error::misheard.MisheardWarning")
    # A shell starts a background job with Ctrl-C ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def command(*arguments, **run):
    return subprocess.run([COMMAND, *map(str, arguments)], capture_output=True, text=True, check=True, **run).stdout


def command_json(*arguments):
    return json.loads(command(*arguments, "--json"))


def flags(options):
    for name, value in options.items():
        for one in value if isinstance(value, list) else [value]:
            yield f"--{name.replace('_', '-')}" + ("" if one is True else f"={one}")


def read_rows(path):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture
def clinic():
    return pandas.read_csv(EXAMPLES / "clinic.csv", keep_default_na=False)


@pytest.fixture(scope="session")
def heard_by_command():
    """The rows of `misheard transcribe` for the example speech. It also fetches the model."""
    printed = command("transcribe", EXAMPLES / "speech/manifest.jsonl", "--model", MODEL, "--lang", "en")
    return [json.loads(line) for line in printed.splitlines()]


@pytest.fixture(scope="session")
def local_ray(tmp_path_factory, heard_by_command):
    """A Ray that listens on loopback and calls nobody."""
    # Even with its reports off, Ray asks the clouds' metadata addresses where it runs, unless it finds this file.
    home = tmp_path_factory.mktemp("home")
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"))
    environment = {
        "HOME": str(home),
        "HF_HOME": os.environ.get("HF_HOME", str(cache / "huggingface")),
        "RAY_USAGE_STATS_ENABLED": "0",
        # Despite its name, this keeps Ray on loopback on every system.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        # Workers would otherwise starve beside any other job on the machine.
        "RAY_worker_niceness": "0",
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in environment.items():
            patch.setenv(name, value)
        import ray

        assert not ray._private.ray_constants.ENABLE_RAY_CLUSTER, "Ray was imported before its settings were made"
        ray.init("local", num_cpus=3, include_dashboard=False, object_store_memory=200 << 20)
        try:
            assert [node["NodeManagerAddress"] for node in ray.nodes()] == ["127.0.0.1"]
            yield ray
        finally:
            ray.shutdown()
