"""Sends the same job through misheard and through the vendor's own SDK, and compares every request."""

import contextlib
import hashlib
import json
import subprocess
from typing import Any

import pytest
import sdks
from conftest import KEY, MISHEARD, SAID, Bench, Request

TERMS = ["Siobhan", "São Tomé & Príncipe"]
GOOGLE_FEATURES = {"enable_word_time_offsets": True, "enable_automatic_punctuation": True}
ELEVENLABS = {"timestamps_granularity": "word", "tag_audio_events": False}

# With no language and every default: the SDK's arguments.
PLAIN: dict[str, dict[str, Any]] = {
    "deepgram": {"model": "nova-3", "detect_language": True, "smart_format": True},
    "assemblyai": {"speech_models": ["universal-3-5-pro", "universal-2"], "language_detection": True},
    "elevenlabs": {"model_id": "scribe_v2", **ELEVENLABS},
    "speechmatics": {"language": "auto"},
    "azure": {"profanity_filter_mode": "None"},
    "google": {"model": "chirp_3", "language_codes": ["auto"], "features": GOOGLE_FEATURES},
}

# In British English, with terms and speakers: the vendor, the plan's `model` and `options`, and the SDK's arguments.
FULL: list[tuple[str, str, str, dict[str, Any]]] = [
    (
        "deepgram",
        "nova-3-medical",
        "smart_format = false, utt_split = 0.5, tag = ['a', 'b']",
        {"model": "nova-3-medical", "language": "en-GB", "keyterm": TERMS, "diarize_model": "latest"}
        | {"smart_format": False, "utt_split": 0.5, "tag": ["a", "b"]},
    ),
    (
        "deepgram",
        "nova-2",
        "diarize = true",
        {"model": "nova-2", "language": "en-GB", "keywords": TERMS, "diarize": True, "smart_format": True},
    ),
    (
        "assemblyai",
        "universal-2",
        "disfluencies = true",
        {"speech_models": ["universal-2"], "language_code": "en_uk", "keyterms_prompt": TERMS}
        | {"speaker_labels": True, "disfluencies": True},
    ),
    (
        "elevenlabs",
        "scribe_v1",
        "enable_logging = false, seed = 7",
        {"model_id": "scribe_v1", "language_code": "en", "keyterms": TERMS, "diarize": True, **ELEVENLABS}
        | {"enable_logging": False, "seed": 7},
    ),
    (
        "speechmatics",
        "standard",
        "domain = 'medical'",
        {"model": "standard", "language": "en", "output_locale": "en-GB", "diarization": "speaker"}
        | {"additional_vocab": [{"content": term} for term in TERMS], "domain": "medical"},
    ),
    (
        "azure",
        "https://models.invalid/mine",
        "diarization = { maxSpeakers = 3 }",
        {"models": {"en-GB": "https://models.invalid/mine"}, "locales": ["en-GB"], "phrases": TERMS}
        | {"max_speakers": 3, "profanity_filter_mode": "None"},
    ),
    (
        "google",
        "long",
        "location = 'eu', recognizer = 'mine', features = { enable_word_confidence = true }",
        {"model": "long", "language_codes": ["en-GB"], "location": "eu", "recognizer": "mine"}
        | {"features": {**GOOGLE_FEATURES, "diarization_config": {}, "enable_word_confidence": True}}
        | {"adaptation": {"phrase_sets": [{"inline_phrase_set": {"phrases": [{"value": term} for term in TERMS]}}]}},
    ),
]

# These describe the client or the connection, and not the job. Every other header is compared.
CLIENT_HEADERS = ("accept", "connection", "content-length", "host", "user-agent", "x-fern-", "x-request-id")
CLIENT_HEADERS += ("x-ms-client-request-id", "x-goog-api-client", "x-goog-request-params", "x-goog-gcs-idempotency")
CLIENT_HEADERS += ("x-deepgram-session-id", "x-upload-content-type")
# The same for parameters: the name of the SDK, and how Google is to lay out its JSON.
CLIENT_PARAMETERS = ("sm-sdk", "$alt", "prettyPrint")


def content(body: bytes) -> Any:
    """JSON as its value, audio as its hash, and text as it is."""
    with contextlib.suppress(ValueError):
        return json.loads(body)
    return hashlib.sha256(body).hexdigest() if body.startswith(b"RIFF") else body.decode()


def meaning(request: Request) -> dict[str, Any]:
    """All that a request says, whatever the order of its fields. A repeated field keeps its order."""
    headers = {name: value for name, value in request.headers.items() if not name.startswith(CLIENT_HEADERS)}
    kind = headers.pop("content-type", "").split(";")[0]
    query = sorted((pair for pair in request.query if pair[0] not in CLIENT_PARAMETERS), key=lambda pair: pair[0])
    said = {"route": f"{request.method} {request.path}", "query": query, "headers": headers}
    if kind.startswith("multipart/"):
        # ElevenLabs' SDK sends `null` for three fields that it was not given.
        parts = sorted((part for part in request.parts() if part[1] != b"null"), key=lambda part: part[0])
        return {**said, "type": kind, "body": [(name, content(part)) for name, part in parts]}
    # Bytes without a type are an octet stream.
    return {**said, "type": kind or "application/octet-stream", "body": content(request.body)} if request.body else said


def compare(bench: Bench, vendor: str, arguments: dict[str, Any]) -> Any:
    """Gives misheard's row."""
    assert bench.failures() == []
    ours = [meaning(request) for request in bench.requests]
    if "batchRecognize" in str(ours):
        arguments = {**arguments, "file": bench.requests[1].json()["files"][0]["uri"].removeprefix("gs://")}
    bench.requests.clear()
    bench.answer = type(bench.vendors)().answer
    text = getattr(sdks, vendor)(bench.server.url, KEY, (bench.folder / "0.wav").read_bytes(), **arguments)
    assert ours == [meaning(request) for request in bench.requests]
    assert all(KEY in str(request["headers"]) for request in ours)
    (row,) = bench.journal()
    assert row["text"] == text
    return row


@pytest.mark.parametrize("vendor", PLAIN)
def test_the_defaults(bench: Bench, vendor: str) -> None:
    bench.plan(bench.system(vendor), top="")
    row = compare(bench, vendor, PLAIN[vendor])
    assert row["text"] == SAID.replace("Siobhan", "Shivon")
    assert row["heard_language"].split("-")[0] == "en"
    assert not any("speaker" in segment for segment in row["segments"])


@pytest.mark.parametrize(("vendor", "model", "options", "arguments"), FULL, ids=[case[1] for case in FULL])
def test_language_terms_speakers_and_options(
    bench: Bench, vendor: str, model: str, options: str, arguments: dict[str, Any]
) -> None:
    (bench.folder / "terms.txt").write_text("\n".join(TERMS), encoding="utf-8")
    system = bench.system(vendor, f"model = '{model}'\nbias_terms = true\ndiarize = true", options)
    bench.plan(system, top="lang = 'en-GB'\nterms = 'terms.txt'")
    row = compare(bench, vendor, arguments)
    assert row["text"] == SAID
    words = [(word, segment["speaker"]) for segment in row["segments"] for word in segment["words"]]
    assert [(word["start"], word["end"]) for word, _ in words] == [(at / 4, (at + 1) / 4) for at in range(11)]
    assert [speaker == words[0][1] for _, speaker in words] == [True] * 5 + [False] * 6


def test_google_through_a_bucket(bench: Bench, monkeypatch: pytest.MonkeyPatch) -> None:
    # For its traces, the SDK would ask about the bucket in the background.
    monkeypatch.setenv("DISABLE_GCS_PYTHON_CLIENT_OTEL_BUCKET_METADATA", "true")
    bench.recordings(1, seconds=61)
    bench.plan(bench.system("google", options="bucket = 'calls'"))
    compare(bench, "google", {**PLAIN["google"], "language_codes": ["en-US"]})
    assert [request.method for request in bench.requests] == ["POST", "POST", "GET", "GET", "DELETE"]


@pytest.mark.parametrize("vendor", PLAIN)
def test_transcribe_asks_as_a_bench_does(bench: Bench, vendor: str) -> None:
    (bench.folder / "terms.txt").write_text("Siobhan")
    bench.plan(bench.system(vendor, "bias_terms = true"), top="lang = 'vi'\nterms = 'terms.txt'")
    bench.run()
    of_bench = [meaning(request) for request in bench.requests]
    bench.requests.clear()
    bench.answer = type(bench.vendors)().answer
    command = [MISHEARD, "transcribe", "0.wav", "--plan", "plan.toml", "--terms", "terms.txt", "--format", "srt"]
    printed = subprocess.check_output(command, cwd=bench.folder, env=bench.environment, text=True)
    assert "00:00:00,000 --> " in printed and "Siobhan" in printed
    assert [meaning(request) for request in bench.requests] == of_bench
