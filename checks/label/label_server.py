"""Runs `misheard label` on loopback, and makes the audio that its tests need."""

import io
import json
import math
import os
import ssl
import struct
import subprocess
import urllib.error
import urllib.request
import uuid
import wave
from pathlib import Path
from typing import Any, Self

ROOT = Path(__file__).resolve().parents[2]
MISHEARD = os.environ.get("MISHEARD", str(ROOT / "target/debug/misheard"))
PATIENCE_SECONDS = 120


def tone(seconds: float, level: float = 0.3) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, 16000, 0, "NONE", ""))
        samples = [round(level * 32767 * math.sin(n / 6)) for n in range(round(seconds * 16000))]
        wav.writeframes(struct.pack(f"<{len(samples)}h", *samples))
    return file.getvalue()


def write_rows(path: Path, rows: list[dict[str, Any]]) -> None:
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def read_rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def write_manifest(folder: Path, count: int, **columns: Any) -> None:
    (folder / "tone.wav").write_bytes(tone(6))
    clip = {"audio_filepath": "tone.wav", "offset": 0, "duration": 5, **columns}
    write_rows(folder / "m.jsonl", [{"id": f"u{number}", **clip} for number in range(1, count + 1)])


def run(folder: Path, arguments: str, status: int = 0) -> str:
    """Gives what the command printed: its result, or why it failed."""
    command = [MISHEARD, *arguments.split()]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=PATIENCE_SECONDS, check=False)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


class Server:
    def __init__(self, folder: Path, arguments: str) -> None:
        self.folder = folder
        self.arguments = arguments.split()
        self.port = "0"
        self.start()

    def start(self) -> None:
        """After `kill`, on the same port."""
        command = [MISHEARD, "label", *self.arguments, "--json", "--port", self.port]
        environment = {name: value for name, value in os.environ.items() if name != "MISHEARD_TOKEN"}
        self.process = subprocess.Popen(command, cwd=self.folder, env=environment, stdout=subprocess.PIPE)
        assert self.process.stdout
        started = json.loads(self.process.stdout.readline())
        self.url: str = started["url"]
        self.token: str = started["token"]
        self.port = self.url.rsplit(":", 1)[1]
        trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        if self.url.startswith("https"):
            trust.load_verify_locations(self.folder / "cert.pem")
        handlers = [urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=trust)]
        self.opener = urllib.request.build_opener(*handlers)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def call(self, path: str, body: Any = None, status: int = 200, token: str | None = None) -> bytes:
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, {"Authorization": f"Bearer {token or self.token}"})
        try:
            response = self.opener.open(request, timeout=PATIENCE_SECONDS)
        except urllib.error.HTTPError as refusal:
            response = refusal
        content: bytes = response.read()
        assert response.status == status, content
        return content

    def project(self) -> str:
        return str(json.loads(self.call("/api/project"))["id"])

    def next(self, person: str, stage: str = "first") -> list[dict[str, Any]]:
        return list(json.loads(self.call("/api/next", {"person": person, "pass": stage}))["clips"])

    def type(self, person: str, text: str, stage: str = "first", status: int = 204, **fields: Any) -> int:
        """Saves the person's next clip, and gives its number."""
        clip = self.next(person, stage)[0]
        version = {"project": self.project(), "request": uuid.uuid4().hex, "clip": clip["key"], "person": person}
        version |= {"pass": stage, "action": "saved", "text": text, "mark": None, **fields}
        self.call("/api/versions", version, status)
        return int(clip["number"])

    def read_aloud(self, text: str, reader: str, wav: bytes, status: int = 204) -> bytes:
        """`reader` is the part of the query that gives the speaker, accent and condition."""
        key = next(each["key"] for each in json.loads(self.call(f"/api/prompts?{reader}")) if each["text"] == text)
        return self.call(
            f"/api/takes?project={self.project()}&request={uuid.uuid4()}&prompt={key}&{reader}", wav, status
        )
