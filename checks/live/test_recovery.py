"""No audio is lost or doubled, whether a connection breaks or the server stops."""

import json
import shutil
import signal
import sqlite3
from contextlib import closing

import pytest
from conftest import PATIENCE, ROOT, Server, speech, until

END = '{"type": "end"}'


def receive(socket, wanted=lambda message: message["type"] != "ack"):
    while not wanted(message := json.loads(socket.recv(PATIENCE))):
        assert message["type"] != "error", message
    return message


def acknowledged(socket, samples=0):
    return receive(socket, lambda message: message["type"] == "ack" and message["samples"] >= samples)["samples"]


def until_while_open(socket, condition):
    """A source that is silent for long is closed, so this one goes on sending nothing."""
    until(lambda: socket.send(b"") or condition())


def kinds(server, path, key):
    lines = sorted(server.call("GET", f"{path}/transcript", token=key)["lines"], key=lambda line: line["start"])
    return [line["kind"] for line in lines if "kind" in line]


def test_a_source_goes_on_where_the_server_says_and_replaces_its_stalled_connection(server):
    path, key = server.create()
    pcm = speech("weather")
    with server.socket(f"{path}/audio?source=a") as stalled:
        assert acknowledged(stalled) == 0
        stalled.send(pcm[:50_000])
        assert acknowledged(stalled, 25_000) == 25_000
        with server.socket(f"{path}/audio?source=b") as other:
            assert receive(other)["error"]["code"] == "conflict"
        server.call("PATCH", path, {"ended": True}, 409)
        with server.socket(f"{path}/audio?source=a") as fresh:
            assert acknowledged(fresh) == 25_000
            fresh.send(pcm[50_000:])
            fresh.send('{"type": "pause"}')
            assert receive(fresh) == {"type": "ended", "seconds": len(pcm) / 32000}
    assert server.call("GET", f"{path}/audio")[44:] == pcm
    assert server.text(path).count("weather") == server.text(path).count("windows") == 1
    assert server.call("GET", path, token=key)["phase"] == "paused" and not kinds(server, path, key)


@pytest.mark.parametrize("rate", [8000, 44100, 48000])
def test_offsets_count_the_senders_own_samples(server, rate):
    path, _ = server.create()
    sent = 0
    for count in (rate // 3, rate // 7, rate // 2 + 1):
        with server.socket(f"{path}/audio?source=a&sampleRate={rate}") as audio:
            first = acknowledged(audio)
            assert abs(first - sent) <= 2
            sent += count
            audio.send(bytes(2 * (sent - first)))
            audio.send(END)
            assert receive(audio)["seconds"] == pytest.approx(sent / rate, abs=2 / 16000)


def test_where_a_source_broke_off_for_good_everyone_is_shown_a_gap(server):
    path, key = server.create(confidence={"hideBelow": 0})
    with server.socket(f"{path}/audio?source=a") as audio:
        audio.send(bytes(32000))
        acknowledged(audio, 16000)
    until(lambda: server.call("GET", path, token=key)["phase"] == "interrupted")
    assert not kinds(server, path, key)
    with server.socket(f"{path}/audio?source=b") as audio:
        audio.send(bytes(32000))
        audio.send(END)
        assert receive(audio)["seconds"] == 2
    [gap] = server.call("GET", f"{path}/transcript", token=key)["lines"]
    assert (gap["kind"], gap["start"], gap["hidden"]) == ("lost", 1, True) and server.text(path) == ""
    with server.socket(f"{path}/audio?source=a") as audio:
        assert receive(audio)["error"]["code"] == "gone"


def test_after_a_kill_the_stored_audio_is_captioned_in_its_place(tmp_path):
    first = speech("weather") + bytes(64000)
    with Server(tmp_path) as server:
        path, key = server.create(confidence={"hideBelow": 0})
        token = server.token
        with server.socket(f"{path}/audio?source=a") as audio:
            audio.send(first)
            until_while_open(audio, lambda: "open" in server.text(path))
            server.call("POST", f"{path}/corrections", {"edits": [{"seq": 0, "wordIdx": 0, "to": "Kept"}]})
            # Without a pause after it, its last word cannot be final.
            second = speech("garden")[:-8000]
            audio.send(second)
            acknowledged(audio, len(first + second) // 2)
            server.process.kill()
    with Server(tmp_path) as server:
        assert server.token == token and server.call("GET", f"{path}/audio")[44:] == first + second
        assert server.call("GET", path, token=key)["phase"] == "interrupted"
        until(lambda: "wint" in server.text(path))
        words = [
            word for line in server.call("GET", f"{path}/transcript", token=key)["lines"] for word in line["words"]
        ]
        assert words[0]["text"] == "Kept" and [server.text(path).count(word) for word in ("cold", "river")] == [1, 1]
        assert next(word for word in words if "river" in word["text"])["start"] > len(first) / 32000


def test_audio_that_version_1_left_without_captions_gets_them(tmp_path):
    shutil.copytree(ROOT / "checks/live/version-1", tmp_path, dirs_exist_ok=True)
    with closing(sqlite3.connect(tmp_path / "misheard.sqlite")) as database, database:
        database.execute("DELETE FROM entries WHERE number > 2")
        [recording] = database.execute("SELECT id FROM recordings").fetchone()
    with Server(tmp_path) as server:
        until(lambda: "warfarin" in server.text(f"/v1/recordings/{recording}"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_finishes_the_open_line_and_leaves_one_file(tmp_path, number):
    pcm = speech("weather")[:64000]
    with Server(tmp_path) as server:
        path, _ = server.create()
        with server.socket(f"{path}/audio?source=a") as audio:
            audio.send(pcm)
            acknowledged(audio, len(pcm) // 2)
            until_while_open(audio, lambda: server.call("GET", f"{path}/transcript")["draft"])
            server.process.send_signal(number)
            assert server.process.wait(PATIENCE) == 0
    assert [file.name for file in tmp_path.glob("misheard.sqlite*")] == ["misheard.sqlite"]
    with closing(sqlite3.connect(tmp_path / "misheard.sqlite")) as database:
        entries = [json.loads(entry) for [entry] in database.execute("SELECT entry FROM entries ORDER BY number")]
        assert database.execute("SELECT captioned FROM recordings").fetchone() == (len(pcm),)
    last = [entry for entry in entries if "line" in entry][-1]
    assert last["kind"] == "final" or not last["line"]["words"]
    assert "cold" in " ".join(entry["line"]["text"] for entry in entries if entry["kind"] == "final")
