"""Rate limits, refusals, and servers that repeat the key."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler
from typing import Any
from urllib.parse import quote

import pytest
from conftest import KEY, VENDORS, Bench, Request, Response, Server, transcripts

AT_ONCE = {"retry-after": "0"}


def assert_key_is_nowhere(bench: Bench) -> None:
    texts = [*bench.printed(), *bench.printed("--json"), *bench.printed("--dry-run")]
    texts += [path.read_bytes().decode(errors="replace") for path in bench.folder.rglob("*") if path.is_file()]
    assert not any(KEY[-12:] in text or KEY[:12] in text for text in texts)


@pytest.mark.parametrize("vendor", VENDORS)
def test_every_request_outlasts_a_rate_limit_and_an_error(bench: Bench, vendor: str) -> None:
    def answer(request: Request) -> Response:
        status = [429, 503, 429, 429, None][(len(bench.requests) - 1) % 5]
        return Response({}, status, AT_ONCE) if status else bench.vendors.answer(request)

    bench.plan(bench.system(vendor))
    bench.answer = answer
    assert bench.failures() == []
    assert len(bench.paid()) == 5


def test_the_wait_is_the_vendors_or_doubles_and_is_not_timed(bench: Bench) -> None:
    arrivals = []

    def answer(request: Request) -> Response:
        arrivals.append(time.monotonic())
        headers = {"retry-after": "1"} if len(arrivals) == 1 else {}
        return Response({}, 429, headers) if len(arrivals) < 3 else bench.vendors.answer(request)

    bench.plan(bench.system("azure"))
    bench.answer = answer
    started = time.monotonic()
    assert bench.failures() == []
    # Only lower bounds on waits, which no load can break.
    assert arrivals[1] - arrivals[0] >= 1 and arrivals[2] - arrivals[1] >= 1
    assert bench.journal()[0]["work"] <= time.monotonic() - started - 2


def test_concurrency_is_reached_and_not_passed(bench: Bench) -> None:
    together = threading.Barrier(3, timeout=120)
    room = threading.Semaphore(3)

    def answer(request: Request) -> Response:
        if not room.acquire(blocking=False):
            return Response({"error": "a fourth at once"}, 400)
        together.wait()
        room.release()
        return bench.vendors.answer(request)

    bench.recordings(9)
    bench.plan(bench.system("deepgram", "concurrency = 3"))
    bench.answer = answer
    assert bench.failures() == []
    assert len(bench.paid()) == 9


def test_a_concurrency_above_the_vendors_limit_loses_no_recording(bench: Bench) -> None:
    room = threading.Semaphore(2)
    refused = threading.Event()

    def answer(request: Request) -> Response:
        if not room.acquire(blocking=False):
            refused.set()
            return Response({}, 429, AT_ONCE)
        refused.wait(120)
        room.release()
        return bench.vendors.answer(request)

    bench.recordings(12)
    bench.plan(bench.system("deepgram", "concurrency = 6"))
    bench.answer = answer
    assert bench.failures() == []
    assert refused.is_set()


@pytest.mark.parametrize(
    ("refusal", "sent"),
    [
        (Response({}, 401), 1),
        (Response({}, 402), 1),
        (Response({}, 429, {"retry-after": "86400"}), 1),
        (Response({}, 429, AT_ONCE), 5 * 9),
        (Response({}, 400), 7),
        (Response({}, 500, AT_ONCE), 7 * 3),
    ],
)
def test_a_refused_key_or_a_spent_quota_stops_the_uploads(bench: Bench, refusal: Response, sent: int) -> None:
    bench.recordings(7)
    bench.plan(bench.system("deepgram"))
    bench.answer = lambda _: refusal
    failures = bench.failures()
    assert len(failures) == 7 and all(f"HTTP {refusal.status}" in failure for failure in failures)
    assert len(bench.requests) == sent


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"error": f"{KEY} is wrong"}, 401),
        (json.dumps({"error": KEY}).replace("/", "\\/").replace("9", "\\u0039").encode(), 403),
        (f"{'x' * 285}{KEY}".encode(), 400),
        (f"<p>?key={quote(KEY, safe='')}</p>".encode(), 200),
        ({"id": KEY, "upload_url": KEY, "status": "error", "error": KEY}, 200),
    ],
    ids=["plain", "escaped", "at the cut", "in a page", "in a job"],
)
def test_a_key_that_a_refusal_repeats_is_hidden(bench: Bench, body: Any, status: int) -> None:
    bench.plan(bench.system("assemblyai"))
    bench.answer = lambda _: Response(body, status)
    assert "[key]" in bench.failures()[0]
    assert_key_is_nowhere(bench)


def test_a_key_that_another_system_prints_is_hidden(bench: Bench) -> None:
    program = ["sh", "-c", "echo $MOCK_KEY >&2; exit 1"]
    bench.plan(f"[[system]]\ncommand = {program}\n", bench.system("deepgram"))
    assert "[key]" in bench.failures()[0]
    assert_key_is_nowhere(bench)
    bench.plan(f"[[system]]\nworker = {program}\n", bench.system("deepgram"))
    messages = bench.printed(status=2)[1]
    assert "[key]" in messages and KEY not in messages


def test_a_key_that_an_answer_repeats_is_not_stored(bench: Bench) -> None:
    def answer(request: Request) -> Response:
        body = json.dumps({**bench.vendors.answer(request).body, "request": request.headers})
        return Response(body.replace("Thursday", KEY).encode())

    bench.plan(*[bench.system(vendor) for vendor in VENDORS])
    bench.answer = answer
    bench.run()
    assert ["[key]" in row["text"] for row in bench.journal()] == [True] * 6
    assert_key_is_nowhere(bench)


@pytest.mark.parametrize(
    ("vendor", "silence"),
    [
        ("deepgram", transcripts.deepgram([])),
        ("assemblyai", {"id": "a", "upload_url": "a", "audio_url": "a", **transcripts.assemblyai([])}),
        ("elevenlabs", transcripts.elevenlabs([])),
        ("speechmatics", {**transcripts.speechmatics([]), "id": "a", "job": {"status": "done"}}),
        ("azure", transcripts.azure([])),
        ("google", {"metadata": {"requestId": "a"}}),
        ("google", {"results": [{"languageCode": "en-US"}], "metadata": {"totalBilledDuration": "1s"}}),
    ],
)
def test_silence_is_an_empty_transcript_and_another_object_is_none(bench: Bench, vendor: str, silence: Any) -> None:
    bench.plan(bench.system(vendor))
    bench.answer = lambda _: Response(silence)
    assert bench.failures() == []
    assert bench.journal()[0]["text"] == ""
    bench.plan(bench.system(vendor, "version = 2"))
    bench.answer = lambda _: Response({"message": "under maintenance"})
    assert bench.failures()[0].startswith("bad_reply")


def test_a_refusal_that_cuts_an_upload_off_is_still_read(bench: Bench) -> None:
    class Refusing(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def handle_expect_100(self) -> bool:
            self.do_POST()
            return False

        def do_POST(self) -> None:
            self.send_error(401)

    bench.server.RequestHandlerClass = Refusing
    # More than the sockets' buffers hold.
    bench.recordings(1, seconds=300)
    bench.plan(bench.system("deepgram", "retries = 10"))
    assert bench.failures()[0].startswith("error: HTTP 401")


def test_a_url_may_hold_the_route_and_its_parameters(bench: Bench) -> None:
    route = "/speechtotext/transcriptions:transcribe"
    bench.plan(bench.system("azure").replace(bench.server.url, f"{bench.server.url}{route}?api-version=2024-11-15"))
    assert bench.failures() == []
    assert [(request.path, request.query) for request in bench.requests] == [(route, [("api-version", "2024-11-15")])]


def test_a_redirect_gets_neither_the_key_nor_the_audio(bench: Bench) -> None:
    elsewhere: list[Request] = []
    other = Server(0, elsewhere.append)
    bench.plan(*[bench.system(vendor) for vendor in VENDORS])
    for status in [302, 307]:
        bench.answer = lambda _, status=status: Response(KEY, status, {"location": f"{other.url}/?key={KEY}"})
        assert "a redirect is not followed" in bench.failures()[0]
    assert_key_is_nowhere(bench)
    other.shutdown()
    assert not elsewhere


def test_the_usual_variable_is_not_sent_to_a_plans_url(bench: Bench) -> None:
    bench.environment["DEEPGRAM_API_KEY"] = KEY
    bench.plan(bench.system("deepgram").replace("key_env = 'MOCK_KEY'", ""))
    bench.answer = lambda _: Response({}, 401)
    assert "no key was sent; with a `url`, give `key_env` too" in bench.failures()[0]
    assert KEY not in str(bench.requests[0].headers)


@pytest.mark.parametrize(
    ("vendor", "old", "new", "message"),
    [
        ("deepgram", "'deepgram'", "'rev'", "line 4: `vendor` must be one of deepgram, assemblyai, elevenlabs"),
        ("deepgram", "'MOCK_KEY'", f"'{KEY}'", "line 6: `key_env` must be the name of an environment variable"),
        ("deepgram", "'MOCK_KEY'", "'UNSET_KEY'", "the environment variable that `key_env` names is not set"),
        ("deepgram", "key_env = 'MOCK_KEY'", f"api_key = '{KEY}'", "line 6: plans are saved with their results"),
        ("deepgram", "http://", f"http://me:{KEY[-12:]}@", "line 5: plans are saved with their results, so `url`"),
        ("deepgram", "{  }", f"{{ a = {{ token = '{KEY}' }} }}", "line 7: plans are saved with their results, so `opt"),
        ("deepgram", "{  }", f"{{ tag = '{KEY}' }}", "`url`, `model` or `options` hold its key"),
        ("deepgram", "{  }", "'fast'", "line 7: `options` must be a table"),
        ("deepgram", "options = {  }", "price_per_hour = '$1'", "line 7: `price_per_hour` must be a number"),
        ("deepgram", "options = {  }", "bias_terms = true", "this system needs terms"),
        ("deepgram", "options = {  }", "command = ['true']", "a system needs one of"),
        ("google", "'acme'", "'a/b'", "line 7: `project` in `options` must be a name"),
    ],
)
def test_a_mistake_in_a_plan_is_named_before_any_request(
    bench: Bench, vendor: str, old: str, new: str, message: str
) -> None:
    bench.plan(bench.system(vendor).replace(old, new))
    messages = bench.printed(status=2)[1]
    assert message in messages and KEY[-12:] not in messages
    assert not bench.requests and not (bench.folder / "study").exists()
