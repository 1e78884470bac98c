"""Runs the binary that MISHEARD names against the mock of examples/vendors, with a made-up key."""

import json
import os
import socket
import subprocess
import sys
import wave
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

ROOT = Path(__file__).resolve().parents[2]
MISHEARD = os.environ.get("MISHEARD", str(ROOT / "target/debug/misheard"))
KEY = "made-up/7Hq2+xK9mZ4wB8nR3vT6"
VENDORS = ["deepgram", "assemblyai", "elevenlabs", "speechmatics", "azure", "google"]
SAID = "Please tell Siobhan that the meeting has moved to Thursday afternoon."

sys.path.insert(0, str(ROOT / "examples/vendors"))
import transcripts  # noqa: F401
from mock import Request, Response, Server, Vendors  # noqa: UP026

Fault = Callable[[Request], Response | None]


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch: pytest.MonkeyPatch) -> None:
    """An SDK that ignored the mock's address would fail here, and not reach its vendor."""
    look_up = socket.getaddrinfo

    def loopback(host: Any, *arguments: Any, **keywords: Any) -> Any:
        assert host == "127.0.0.1", f"{host} is not the mock"
        return look_up(host, *arguments, **keywords)

    monkeypatch.setattr(socket, "getaddrinfo", loopback)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


class Bench:
    """A folder with a plan, and the mock that it points at. `answer` may be replaced to make the mock misbehave."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.vendors = Vendors()
        self.answer: Fault = self.vendors.answer
        self.requests: list[Request] = []
        self.server = Server(0, self.record)
        self.environment = {**os.environ, "MOCK_KEY": KEY}
        self.recordings(1)

    def record(self, request: Request) -> Response | None:
        self.requests.append(request)
        return self.answer(request)

    def recordings(self, count: int, seconds: float = 1.0) -> None:
        """Each has other samples, and is what the mock takes for `SAID` if it is under four seconds long."""
        rows = []
        for number in range(count):
            with wave.open(str(self.folder / f"{number}.wav"), "wb") as audio:
                audio.setparams((1, 2, 16000, 0, "NONE", ""))
                audio.writeframes(bytes([number, 8, 0, 0, 0, 248, 0, 0]) * int(4000 * seconds))
            rows.append(json.dumps({"id": f"r{number}", "audio_filepath": f"{number}.wav", "text": SAID}))
        (self.folder / "set.jsonl").write_text("\n".join(rows))

    def system(self, vendor: str, keys: str = "", options: str = "") -> str:
        options = ", ".join(filter(None, ["project = 'acme'" * (vendor == "google"), options]))
        own = f"vendor = '{vendor}'\nurl = '{self.server.url}'\nkey_env = 'MOCK_KEY'\noptions = {{ {options} }}"
        return f"[[system]]\n{own}\n{keys}\n"

    def plan(self, *tables: str, top: str = "lang = 'en'") -> None:
        (self.folder / "plan.toml").write_text(f"set = 'set.jsonl'\n{top}\n{''.join(tables)}")

    def start(self, *flags: str) -> subprocess.Popen[str]:
        command = [MISHEARD, "bench", "plan.toml", "--out", "study", *flags]
        pipe = subprocess.PIPE
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, stdout=pipe, stderr=pipe, text=True)

    def printed(self, *flags: str, status: int = 0) -> tuple[str, str]:
        process = self.start(*flags)
        output, messages = process.communicate()
        assert process.returncode == status, messages
        return output, messages

    def run(self, *flags: str) -> Any:
        return json.loads(self.printed("--json", *flags)[0])

    def failures(self) -> list[str]:
        """Runs the plan, and gives the failures of its first system."""
        rows = self.run()["conditions"][0]["systems"][0]["failures"]
        return [f"{row['kind']}: {row['message']}" for row in rows]

    def journal(self) -> list[Any]:
        return [json.loads(line) for line in (self.folder / "study/heard.jsonl").read_text().splitlines()]

    def paid(self) -> list[Request]:
        """The requests that a vendor charges for."""
        return [request for request in self.requests if request.method == "POST" and "upload" not in request.path]


@pytest.fixture
def bench(tmp_path: Path) -> Iterator[Bench]:
    bench = Bench(tmp_path)
    yield bench
    bench.server.shutdown()
    bench.server.server_close()
