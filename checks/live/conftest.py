"""Starts `misheard serve` on loopback, and checks each answer against its OpenAPI document."""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import time
import urllib.error
import urllib.request
from contextlib import closing
from pathlib import Path

import jsonschema
import numpy as np
import pytest
from faster_whisper.audio import decode_audio
from playwright.sync_api import expect, sync_playwright
from proxy import Proxy
from websockets.sync.client import connect

ROOT = Path(__file__).resolve().parents[2]
MISHEARD = os.environ.get("MISHEARD", str(ROOT / "target/debug/misheard"))
CHROMIUM = shutil.which(os.environ.get("MISHEARD_CHROMIUM", "chromium"))
# Only a failing test waits this long.
PATIENCE = 120
expect.set_options(timeout=PATIENCE * 1000)


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return value


def speech(*names):
    samples = np.concatenate([decode_audio(str(ROOT / f"examples/speech/{name}.ogg")) for name in names])
    return (samples.clip(-1, 1) * 32767).astype("<i2").tobytes()


class Server:
    def __init__(self, data):
        self.data = data
        flags = f"serve --json --port 0 --model openai/whisper-tiny --lang en --threads 1 --data {data}"
        self.process = subprocess.Popen([MISHEARD, *flags.split()], stdout=subprocess.PIPE)
        started = json.loads(self.process.stdout.readline())
        self.url = started["url"]
        self.port = int(self.url.rsplit(":", 1)[1])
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
        url = self.url.replace("http", "ws") + path
        return connect(url, additional_headers=headers, proxy=None, open_timeout=PATIENCE, **options)

    def create(self, **settings):
        recording = self.call("POST", "/v1/recordings", settings, 201)
        return f"/v1/recordings/{recording['id']}", recording["listenerKey"]

    def plant(self, *lines, **settings):
        """Makes a recording with these lines, as if they had been recognised, so that a test knows its words.

        A line that ends in a space is continued, and a + stands between words that have no space.
        """
        path, key = self.create(**settings)
        original = path.rsplit("/", 1)[1]
        copy = f"planted{original}"
        entries = []
        at = 0.0
        for line in lines:
            words = []
            for run in line.split():
                for index, text in enumerate(run.split("+")):
                    words.append({"text": text, "start": at, "end": at + 0.5, "confidence": 0.9, "joined": index > 0})
                    at += 0.5
            stored = {"start": words[0]["start"], "end": at, "text": line.strip().replace("+", ""), "words": words}
            stored |= {"confidence": 0.9, "continued": line.endswith(" ")}
            entries.append(json.dumps({"at": 0, "kind": "final", "line": stored, "scriptPosition": None}))
        # The server has the first recording in memory, and reads the copy when it is asked for.
        with closing(sqlite3.connect(self.data / "misheard.sqlite")) as database, database:
            [about] = database.execute("SELECT about FROM recordings WHERE id = ?", [original]).fetchone()
            about = json.dumps(json.loads(about) | {"id": copy})
            database.execute("INSERT INTO recordings (id, about) VALUES (?, ?)", [copy, about])
            rows = [(copy, number, entry) for number, entry in enumerate(entries, 1)]
            database.executemany("INSERT INTO entries VALUES (?, ?, NULL, ?)", rows)
        self.call("DELETE", path, status=204)
        return f"/v1/recordings/{copy}", key

    def text(self, path):
        return self.call("GET", f"{path}/transcript")["text"]

    def send(self, path, pcm):
        """The first message ends inside a sample. The rest comes whole, so no race decides where lines are cut."""
        with self.socket(f"{path}/audio") as socket:
            socket.send(pcm[:3201])
            socket.send(pcm[3201:])
            socket.send('{"type": "end"}')
            return json.loads(socket.recv(PATIENCE))

    def events(self, path, token=None, after=0):
        last = self.call("GET", f"{path}/transcript")["lastEvent"]
        with self.socket(f"{path}/events?after={after}", token) as socket:
            events = [json.loads(socket.recv(PATIENCE)) for _ in range(last - after)]
        assert [event["id"] for event in events] == list(range(after + 1, last + 1))
        return [self.check(event, {"$ref": "#/components/schemas/Event"}) for event in events]


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as running:
        yield running


@pytest.fixture
def proxy(server):
    with closing(Proxy(server.port)) as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


class Pages:
    """Opens the pages, and notes what they send, say aloud, and throw."""

    SPY = """
        window.spoken = [];
        speechSynthesis.speak = (utterance) => spoken.push(utterance.text);
        window.microphones = [];
        const devices = navigator.mediaDevices ?? {};
        const open = devices.getUserMedia?.bind(devices);
        devices.getUserMedia = async (wanted) => {
            const stream = await open(wanted);
            microphones.push(...stream.getTracks());
            return stream;
        };
        window.captured = [];
        const from = Int16Array.from.bind(Int16Array);
        Int16Array.from = (samples) => (captured.push(from(samples)), captured.at(-1));
    """

    def __init__(self, context):
        self.context = context
        self.errors = []
        context.set_default_timeout(PATIENCE * 1000)
        context.add_init_script(f"{{{self.SPY}}}")
        context.on("weberror", lambda error: self.errors.append(error.error))

    def open(self, url, width=1280, height=800):
        page = self.context.new_page()
        page.set_viewport_size({"width": width, "height": height})
        page.goto(url)
        return page

    def host(self, origin, token, path):
        page = self.open(f"{origin}/?recording={path.rsplit('/', 1)[1]}#{token}")
        expect(page.locator("#state")).to_have_text(re.compile("Not started|Live|Paused|Ended|Interrupted"))
        await_invitation(page)
        return page

    def listener(self, origin, path, key, query=""):
        page = self.open(f"{origin}/listen{query}#{path.rsplit('/', 1)[1]}.{key}", 390, 760)
        expect(page.locator("#state")).not_to_contain_text("onnecting")
        return page


@pytest.fixture
def pages(browser):
    with closing(browser.new_context()) as context:
        pages = Pages(context)
        yield pages
    assert not pages.errors


def await_invitation(host):
    """It comes last, and moves the controls below it from under a click."""
    expect(host.locator("#invitation")).to_be_visible()


def hold(page, pattern):
    """The next request to `pattern` is held. Gives a function that waits for it, and gives its route."""
    held = []
    page.route(pattern, lambda route: held.append(route), times=1)
    # Playwright takes in a route only during one of its own calls.
    return lambda: until(lambda: page.evaluate("null") or held)[0]


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def screenshot(page, name):
    if folder := os.environ.get("MISHEARD_SCREENSHOTS"):
        page.screenshot(path=f"{folder}/{name}.png")
