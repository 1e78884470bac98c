"""Nothing is paid for twice, and a dry run foretells the bill."""

import threading
from typing import Any

import pytest
from conftest import VENDORS, Bench, Request, Response


def outstanding(bench: Bench, *keys: str) -> list[list[Any]]:
    return [[system[key] for key in keys] for system in bench.run("--dry-run")["systems"]]


def kill_at(bench: Bench, is_time: Any) -> None:
    """Kills a run while it waits for the first request that `is_time`, which is never answered."""
    reached = threading.Event()
    killed = threading.Event()

    def answer(request: Request) -> Response | None:
        if not is_time(request):
            return bench.vendors.answer(request)
        reached.set()
        killed.wait()
        return None

    bench.answer = answer
    process = bench.start()
    assert reached.wait(120)
    process.kill()
    process.communicate()
    killed.set()
    bench.answer = bench.vendors.answer


def test_a_dry_run_sends_and_writes_nothing_and_foretells_the_cost(bench: Bench) -> None:
    bench.recordings(3, seconds=2)
    twin = bench.system("deepgram", "name = 'twin'\nprice_per_hour = 36\ntimeout = 99")
    conditions = "[[condition]]\nname = 'clean'\n[[condition]]\nsilence = 1\n"
    bench.plan(bench.system("deepgram", "price_per_hour = 36"), twin, bench.system("azure"), conditions)
    key = bench.environment.pop("MOCK_KEY")
    dry_run = bench.run("--dry-run")
    assert outstanding(bench, "to_send", "hours", "cost", "reused") == [
        [6, pytest.approx(18 / 3600), pytest.approx(0.18), 0],
        [0, 0, 0, 6],
        [6, pytest.approx(18 / 3600), None, 0],
    ]
    assert "azure has no `price_per_hour`" in str(dry_run["warnings"])
    assert "`key_env` names is not set" in str(dry_run["warnings"])
    assert "The run would cost 0.18, without" in bench.printed("--dry-run")[0]
    assert bench.run("--dry-run", "--shard", "1/2")["systems"][0]["to_send"] == 4
    assert not bench.requests and not (bench.folder / "study").exists()

    bench.environment["MOCK_KEY"] = key
    systems = bench.run()["systems"]
    assert systems[0]["cost"]["total"] == pytest.approx(dry_run["cost"]) and "cost" not in systems[2]
    assert len(bench.paid()) == 12
    assert outstanding(bench, "to_send", "reused") == [[0, 6]] * 3
    assert (bench.folder / "study/report.html").read_text().count('<figure class="price-chart"') == 1

    bench.recordings(4, seconds=2)
    assert outstanding(bench, "to_send", "reused")[0] == [2, 6]


def test_a_new_name_price_key_or_limit_sends_nothing_again(bench: Bench) -> None:
    bench.plan(bench.system("elevenlabs"))
    bench.run()
    bench.environment["MOCK_KEY"] = "another-made-up-key"
    bench.plan(bench.system("elevenlabs", "name = 'new'\nprice_per_hour = 2\nconcurrency = 2\nretries = 0"))
    assert bench.run()["systems"][0]["cost"]["total"] == pytest.approx(2 / 3600)
    assert len(bench.paid()) == 1
    bench.plan(bench.system("elevenlabs", "version = 2"))
    bench.run()
    assert len(bench.paid()) == 2


@pytest.mark.parametrize("vendor", VENDORS)
def test_a_kill_costs_only_the_request_on_the_wire(bench: Bench, vendor: str) -> None:
    bench.recordings(3)
    bench.plan(bench.system(vendor))
    kill_at(bench, lambda _: len(bench.paid()) == 3)
    # As if the kill had come between the answers and their lines in the journal.
    (bench.folder / "study/heard.jsonl").write_text("")
    assert outstanding(bench, "to_send", "reused") == [[1, 2]]
    assert bench.failures() == []
    assert len(bench.paid()) == 4


@pytest.mark.parametrize("vendor", ["assemblyai", "speechmatics", "google"])
def test_a_job_is_polled_again_after_a_kill_and_is_not_timed(bench: Bench, vendor: str) -> None:
    bench.recordings(1, seconds=61 if vendor == "google" else 1)
    bench.plan(bench.system(vendor, "price_per_hour = 1", "bucket = 'calls'" * (vendor == "google")))
    kill_at(bench, lambda request: request.method == "GET")
    assert outstanding(bench, "to_send", "to_fetch", "cost") == [[0, 1, 0]]
    bench.requests.clear()
    summary = bench.run()
    assert "POST" not in [request.method for request in bench.requests]
    assert bench.journal()[0]["text"]
    assert [summary["systems"][0]["modes"][0][key] for key in ["real_time_factor", "failed"]] == [None, 0]
    assert vendor != "google" or not bench.vendors.files


@pytest.mark.parametrize(
    ("poll", "failure", "paid"),
    [
        (Response({"status": "processing"}), "timeout: the job job-0 is not done", 1),
        (Response({}, 503, {"retry-after": "0"}), "error: HTTP 503", 1),
        (Response({"error": "a bad parameter"}, 400), "error: HTTP 400", 1),
        (Response({}, 401), "error: HTTP 401", 1),
        (Response({"status": "error", "error": "no audio"}), "error: the job job-0 failed: no audio", 2),
        (Response({"error": "not found"}, 400), "error: the vendor does not know the job job-0", 2),
    ],
)
def test_a_job_is_submitted_again_only_if_it_failed_or_is_gone(
    bench: Bench, poll: Response, failure: str, paid: int
) -> None:
    bench.plan(bench.system("assemblyai", "timeout = 4" * failure.startswith("timeout")))
    bench.answer = lambda request: poll if request.method == "GET" else bench.vendors.answer(request)
    assert bench.failures()[0].startswith(failure)
    bench.plan(bench.system("assemblyai"))
    bench.answer = bench.vendors.answer
    assert bench.failures() == []
    assert len(bench.paid()) == paid


def test_a_transcript_that_lags_behind_its_job_is_waited_for(bench: Bench) -> None:
    def answer(request: Request) -> Response:
        is_first = [earlier.path for earlier in bench.requests].count(request.path) == 1
        return Response({}, 404) if request.path.endswith("/transcript") and is_first else bench.vendors.answer(request)

    bench.plan(bench.system("speechmatics"))
    bench.answer = answer
    assert bench.failures() == []
    assert len(bench.paid()) == 1


def test_a_kill_among_many_requests_sends_no_answered_one_again(bench: Bench) -> None:
    answered: list[bytes] = []
    held = threading.Barrier(4 + 1, timeout=120)
    lock = threading.Lock()

    def answer(request: Request) -> Response | None:
        with lock:
            if len(answered) < 7:
                answered.append(request.body)
                return bench.vendors.answer(request)
        held.wait()
        held.wait()
        return None

    bench.recordings(20)
    bench.plan(bench.system("deepgram", "concurrency = 4"))
    bench.answer = answer
    process = bench.start()
    held.wait()
    process.kill()
    process.communicate()
    held.wait()
    bench.requests.clear()
    bench.answer = bench.vendors.answer
    assert bench.failures() == []
    assert len(bench.requests) == 13 and not set(answered) & {request.body for request in bench.requests}


@pytest.mark.parametrize("answer", [None, Response({}, 504)])
def test_a_request_that_may_have_been_charged_is_not_retried(bench: Bench, answer: Response | None) -> None:
    bench.plan(bench.system("deepgram", "retries = 5"))
    bench.answer = lambda _: answer
    assert len(bench.failures()) == 1
    assert len(bench.paid()) == 1


def test_an_answer_that_cannot_be_read_is_kept_and_not_bought_again(bench: Bench) -> None:
    bench.plan(bench.system("deepgram"))
    bench.answer = lambda _: Response({"results": {"channels": "new"}})
    assert bench.failures() == bench.failures()
    (receipt,) = (bench.folder / "study/receipts").iterdir()
    assert bench.failures()[0].endswith(f"to send it again, delete study/receipts/{receipt.name}")
    receipt.write_text("{")
    assert "delete it to send the recording again" in bench.failures()[0]
    assert len(bench.paid()) == 1


def test_google_is_not_sent_more_than_a_minute_without_a_bucket(bench: Bench) -> None:
    bench.recordings(1, seconds=61)
    bench.plan(bench.system("google", "price_per_hour = 1"))
    assert outstanding(bench, "to_send", "unusable", "cost") == [[0, 1, 0]]
    assert bench.failures()[0].startswith("too_large: Google takes more than 60 s only through Cloud Storage")
    assert not bench.requests
