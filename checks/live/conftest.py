"""Starts `misheard serve` on loopback, and checks each answer against its OpenAPI document."""

import json
import os
import re
import subprocess
import urllib.error
import urllib.request
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from faster_whisper.audio import decode_audio
from websockets.sync.client import connect

ROOT = Path(__file__).resolve().parents[2]
MISHEARD = os.environ.get("MISHEARD", str(ROOT / "target/debug/misheard"))


def speech(*names):
    samples = np.concatenate([decode_audio(str(ROOT / f"examples/speech/{name}.ogg")) for name in names])
    return (samples.clip(-1, 1) * 32767).astype("<i2").tobytes()


class Server:
    def __init__(self, data):
        flags = f"serve --json --port 0 --model openai/whisper-tiny --lang en --data {data}"
        self.process = subprocess.Popen([MISHEARD, *flags.split()], stdout=subprocess.PIPE)
        started = json.loads(self.process.stdout.readline())
        self.url = started["url"]
        self.token = started["token"]
        self.spec = json.load(urllib.request.urlopen(f"{self.url}/openapi.json"))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def check(self, value, schema):
        jsonschema.validate(value, {**schema, "components": self.spec["components"]})
        return value

    def call(self, method, path, body=None, status=200, token=None, headers=None):
        headers = {"Authorization": f"Bearer {token or self.token}", **(headers or {})}
        data = None if body is None else json.dumps(body).encode()
        try:
            response = urllib.request.urlopen(urllib.request.Request(self.url + path, data, headers, method=method))
        except urllib.error.HTTPError as refusal:
            response = refusal
        content = response.read()
        kind = response.headers.get_content_type()
        assert response.status == status, content
        route = re.sub("(recordings|corrections)/[^/?]+", r"\1/{id}", path.split("?")[0])
        documented = self.spec["paths"][route][method.lower()]["responses"]
        described = documented[str(status)] if status < 400 else self.spec["components"]["responses"]["Error"]
        schema = described["content"][kind].get("schema") if content else None
        return self.check(json.loads(content), schema) if schema else content

    def socket(self, path, token=None, **options):
        headers = {"Authorization": f"Bearer {token or self.token}"}
        return connect(self.url.replace("http", "ws") + path, additional_headers=headers, proxy=None, **options)

    def create(self, **settings):
        recording = self.call("POST", "/v1/recordings", settings, 201)
        return f"/v1/recordings/{recording['id']}", recording["listenerKey"]

    def send(self, path, pcm):
        with self.socket(f"{path}/audio") as socket:
            for first in range(0, len(pcm), 3201):
                socket.send(pcm[first : first + 3201])
            socket.send('{"type": "end"}')
            return json.loads(socket.recv(120))

    def events(self, path, token=None, after=0):
        last = self.call("GET", f"{path}/transcript")["lastEvent"]
        with self.socket(f"{path}/events?after={after}", token) as socket:
            events = [json.loads(socket.recv(30)) for _ in range(last - after)]
        assert [event["id"] for event in events] == list(range(after + 1, last + 1))
        return [self.check(event, {"$ref": "#/components/schemas/Event"}) for event in events]


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as running:
        yield running
