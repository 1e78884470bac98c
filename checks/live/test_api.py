import json
import shutil
import subprocess
import time
import urllib.request
import zlib

import openai
import pytest
from conftest import MISHEARD, PATIENCE, ROOT, Server, speech
from openapi_spec_validator import validate
from websockets.exceptions import InvalidStatus

FORMS = ["", "?format=jsonl", "?format=txt", ".srt", ".vtt"]


def edit(seq, index, to):
    return {"seq": seq, "wordIdx": index, "to": to}


def all_that_is_shown(server, path, key):
    routes = ["", "/corrections", *(f"/transcript{form}" for form in FORMS)]
    return str([server.call("GET", path + route, token=key) for route in routes] + server.events(path, key)).lower()


def test_the_document_is_valid_and_each_route_in_it_needs_a_secret(server):
    validate(server.spec)
    for route, methods in server.spec["paths"].items():
        for method in set(methods) - {"parameters"}:
            server.call(method.upper(), route.replace("{id}", "x"), status=401, token="wrong")


def test_audio_is_captioned_kept_scored_and_deleted(server, tmp_path):
    path, _ = server.create(title="Weather", confidence={"hideBelow": 0})
    first = speech("weather")
    second = speech("garden")
    server.send(path, first)
    assert server.send(path, second) == {"type": "ended", "seconds": len(first + second) / 32000}
    assert server.call("GET", f"{path}/audio")[44:] == first + second
    assert server.call("GET", f"{path}/audio?start=0.5&end=2")[44:] == first[16000:64000]
    transcript = server.call("GET", f"{path}/transcript")
    assert "windows" in transcript["text"] and transcript["lines"][-1]["start"] > len(first) / 32000
    assert server.call("GET", f"{path}/export")["events"] == server.events(path)
    assert server.events(path, after=3) == server.events(path)[3:]
    resumed = {"Authorization": f"Bearer {server.token}", "Last-Event-ID": "2"}
    with urllib.request.urlopen(urllib.request.Request(f"{server.url}{path}/events", headers=resumed)) as events:
        assert events.readline() == b"id: 3\n"
    (tmp_path / "heard.jsonl").write_bytes(server.call("GET", f"{path}/transcript?format=jsonl"))
    rows = map(json.loads, (ROOT / "examples/speech/manifest.jsonl").read_text().splitlines())
    said = " ".join(row["text"] for row in rows if row["id"] in ("weather", "garden"))
    (tmp_path / "said.jsonl").write_text(json.dumps({"id": transcript["id"], "text": said}))
    subprocess.run([MISHEARD, "score", "said.jsonl", "heard.jsonl", "--fail-above", "15%"], cwd=tmp_path, check=True)
    assert server.call("GET", "/v1/recordings")["recordings"][0]["title"] == "Weather"
    assert server.call("GET", path)["engine"]["beams"] == 5
    server.call("DELETE", path, status=204)
    server.call("GET", f"{path}/transcript", status=404)


def test_edits_are_all_or_nothing_and_any_layer_can_be_undone(server):
    path, _ = server.create(script="The weather will be cold tomorrow, so do not leave the windoes open.")
    server.send(path, speech("weather", "dose"))
    before = server.call("GET", f"{path}/transcript")
    corrections = f"{path}/corrections"
    for bad in ({"edits": [edit(0, 0, "A"), edit(0, 99, "b")]}, {"edits": [edit(0, 0, "A"), edit(0, 0, "B")]}, {}):
        server.call("POST", corrections, bad, 400)
    server.call("POST", corrections, {"lines": [{"seq": 0, "to": "x", "from": "stale"}]}, 409)
    assert server.call("GET", f"{path}/transcript") == before
    [word] = server.call("POST", corrections, {"edits": [edit(0, 0, "<b>Our")]})["corrections"]
    assert b"&lt;b&gt;Our" in server.call("GET", f"{path}/transcript.vtt")
    [line] = server.call("POST", corrections, {"lines": [{"seq": 0, "to": "Rain."}]})["corrections"]
    refusal = server.call("POST", f"/v1/corrections/{word['id']}/revert", status=409)
    assert refusal["error"]["conflicts"] == [line["id"]]
    for correction in (line, word):
        assert server.call("POST", f"/v1/corrections/{correction['id']}/revert")["reverts"] == correction["id"]
    assert server.call("GET", f"{path}/transcript")["lines"] == before["lines"]
    paged = []
    cursor = "0"
    while cursor:
        page = server.call("GET", f"{corrections}?limit=2&cursor={cursor}")
        paged = paged + page["corrections"]
        cursor = page["nextCursor"]
    assert paged == server.call("GET", corrections)["corrections"] and len(paged) >= 4


def test_a_term_amends_a_line_and_the_host_can_take_that_back(server):
    path, _ = server.create(terms=["apixaban", "Okonkwo", "warfarin", "Loughborough", "Siobhan"])
    server.send(path, speech("dose", "train", "meeting"))
    assert "transcript.amended" in [event["type"] for event in server.events(path)]
    corrections = server.call("GET", f"{path}/corrections")["corrections"]
    amended = next(
        correction for correction in corrections if not correction["reverts"] and not correction["revertedBy"]
    )
    assert amended["layer"] == "terms" and amended["reason"]
    server.call("POST", f"/v1/corrections/{amended['id']}/revert")
    assert server.events(path)[-1]["type"] == "transcript.corrected" and amended["from"] in server.text(path)


def test_unclear_words_reach_a_listener_by_no_route_even_once_mended(server):
    path, key = server.create(confidence={"hideBelow": 0})
    server.send(path, speech("weather"))
    assert "cold" in all_that_is_shown(server, path, key)
    server.call("PATCH", path, {"confidence": {"hideBelow": 1, "showDrafts": True}})
    server.call("POST", f"{path}/corrections", {"edits": [edit(0, 0, "Secret")]})
    shown = all_that_is_shown(server, path, key)
    assert "unclear audio" in shown and "cold" not in shown and "secret" not in shown
    assert "cold" in server.call("GET", f"{path}/transcript")["text"]
    whole = server.call("GET", f"{path}/transcript")["lines"][0]["text"]
    [slip] = server.call("POST", f"{path}/corrections", {"lines": [{"seq": 0, "to": whole}]})["corrections"]
    server.call("POST", f"/v1/corrections/{slip['id']}/revert")
    [mend] = server.call("POST", f"{path}/corrections", {"lines": [{"seq": 0, "to": "Mended"}]})["corrections"]
    shown = all_that_is_shown(server, path, key)
    assert "mended" in shown and "cold" not in shown and "secret" not in shown
    server.call("POST", f"/v1/corrections/{mend['id']}/revert")
    assert "cold" not in all_that_is_shown(server, path, key)


def test_a_link_only_reads_its_own_recording_and_other_sites_are_refused(server):
    (path, key) = server.create()
    (other, _) = server.create()
    server.call("GET", f"{other}/transcript", status=401, token=key)
    for route in ("GET /audio", "GET /export", "GET /transcript?heard=true", "POST /corrections", "DELETE ", "PATCH "):
        server.call(route.split(" ")[0], path + route.split(" ")[1], status=403, token=key)
    server.call("POST", "/v1/recordings", {}, 403, headers={"Origin": "http://elsewhere.example"})
    with pytest.raises(InvalidStatus, match="403"):
        server.socket(f"{path}/events", origin="http://elsewhere.example")
    with server.socket(f"{path}/audio"), pytest.raises(InvalidStatus, match="409"):
        server.socket(f"{path}/audio")
    for bad in ({"language": "xx"}, {"confidence": {"hideBelow": 60}}, {"title": "x" * 201}, {"context": True}):
        server.call("POST", "/v1/recordings", bad, 400)


def test_terms_that_are_added_later_amend_across_lines_and_can_be_searched(server):
    path, _ = server.plant("Switch to a ", "pixaban, please.", title="Round")
    changed = server.call("PATCH", path, {"terms": ["apixaban", " "], "title": "Ward round"})
    assert (changed["terms"], changed["title"]) == (["apixaban"], "Ward round")
    assert server.text(path) == "Switch to apixaban, please."
    assert server.call("GET", f"{path}/transcript.srt").count(b"-->") == 1
    [found] = server.call("GET", "/v1/recordings?search=APIXABAN+please")["recordings"]
    assert (found["title"], found["found"]["text"]) == ("Ward round", "Switch to apixaban, please.")
    first, second = server.call("GET", f"{path}/corrections")["corrections"]
    assert second["partOf"] == first["id"]
    server.call("POST", f"/v1/corrections/{second['id']}/revert")
    assert server.text(path) == "Switch to a pixaban, please."
    for bad in ({}, {"title": "x" * 201}, {"language": "de"}):
        server.call("PATCH", path, bad, 400)
    for bad in ({"text": " "}, {"after": 9, "text": "a"}):
        server.call("POST", f"{path}/lines", bad, 400)
    assert len(server.events(path)) == 7


def test_with_a_script_the_transcript_is_that_of_correcting_the_whole(server, tmp_path):
    names = ("dose", "train", "meeting")
    rows = map(json.loads, (ROOT / "examples/speech/manifest.jsonl").read_text().splitlines())
    script = " ".join(row["text"] for row in rows if row["id"] in names)
    path, _ = server.create(script=script)
    pcm = speech(*names)
    with server.socket(f"{path}/audio") as audio:
        # Slowly enough for lines to end in the middle of sentences.
        for first in range(0, len(pcm), 32000):
            audio.send(pcm[first : first + 32000])
            time.sleep(0.5)
        audio.send('{"type": "end"}')
        audio.recv(PATIENCE)
    (tmp_path / "script.txt").write_text(script)
    (tmp_path / "heard.jsonl").write_bytes(server.call("GET", f"{path}/transcript?format=jsonl&heard=true"))
    command = [MISHEARD, "correct", "heard.jsonl", "--script", "script.txt"]
    whole = json.loads(subprocess.run(command, cwd=tmp_path, check=True, capture_output=True).stdout)
    assert server.text(path) == whole["text"] and whole["corrections"]


@pytest.mark.parametrize("version", ["version-1", "version-2"])
def test_a_stored_database_opens_whole(tmp_path, version):
    shutil.copytree(ROOT / "checks/live" / version, tmp_path, dirs_exist_ok=True)
    exported = json.loads((tmp_path / "export.json").read_text())
    with Server(tmp_path) as server:
        path = f"/v1/recordings/{exported['recording']['id']}"
        assert server.call("GET", f"{path}/export") == exported
        assert len(server.call("GET", f"{path}/audio")) > 32000 * exported["transcript"]["lines"][0]["end"]
        key = server.call("GET", path)["listenerKey"]
        with urllib.request.urlopen(server.call("GET", f"{path}/invitation", token=key)["url"]) as page:
            assert page.url.endswith(f"/listen#{exported['recording']['id']}.{key}")
        server.call("POST", f"{path}/lines", {"text": "First."})
        assert server.text(path) == f"First. {exported['transcript']['text']}"


def test_the_openai_package_works(server):
    client = openai.OpenAI(base_url=f"{server.url}/v1", api_key=server.token, max_retries=0)

    def transcribe(file=ROOT / "examples/speech/weather.ogg", **options):
        return client.audio.transcriptions.create(model="whisper-1", file=file, **options)

    text = transcribe().text
    assert "windows" in text and transcribe(response_format="text").strip() == text
    assert " --> " in transcribe(response_format="srt") and transcribe(response_format="vtt").startswith("WEBVTT")
    verbose = transcribe(response_format="verbose_json", timestamp_granularities=["word", "segment"], temperature=0)
    assert " ".join(word.word for word in verbose.words) == text and verbose.segments[-1].end <= verbose.duration
    assert [event.type for event in transcribe(stream=True, prompt="Hello.")][-1] == "transcript.text.done"
    for bad in ({"file": ("a.wav", b"no audio")}, {"language": "xx"}, {"response_format": "xml"}):
        with pytest.raises(openai.BadRequestError):
            transcribe(**bad)


def test_the_openai_route_answers_as_clients_expect(server):
    client = openai.OpenAI(base_url=f"{server.url}/v1", api_key=server.token, max_retries=0)
    assert [model.id for model in client.models.list()] == ["openai/whisper-tiny"]

    def transcribe(**options):
        file = ROOT / "examples/speech/library.ogg"
        return client.audio.transcriptions.create(model="x", file=file, response_format="verbose_json", **options)

    verbose = transcribe()
    assert len(verbose.segments) == 2 and "".join(segment.text for segment in verbose.segments) == f" {verbose.text}"
    for segment in verbose.segments:
        text = segment.text.strip().encode()
        assert segment.compression_ratio == pytest.approx(len(text) / len(zlib.compress(text)), rel=0.1)
        assert 0 < segment.no_speech_prob < 0.2

    # Both openings are lost, since the ending alone is more than the model takes.
    ending = " ".join(f"Shelf {number} holds the maps." for number in range(80))
    short, long = (transcribe(prompt=opening + ending) for opening in ("One. ", "Einmal, zweimal. " * 2000))
    assert "books" in long.text and long.segments == short.segments != verbose.segments
