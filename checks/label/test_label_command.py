"""`misheard label` and its routes, with no browser."""

import json
import shutil
import subprocess
import wave
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from label_server import PATIENCE_SECONDS, Server, read_rows, run, tone, write_manifest, write_rows

VERSION_1 = Path(__file__).parent / "version-1"
ADA = "speaker=Ada&accent=Lagos&condition=car"


def test_no_text_of_the_manifest_or_the_file_is_served_or_exported(tmp_path: Path) -> None:
    wav = tone(1)
    tag = b"LIST\x14\0\0\0INFOINAM\x08\0\0\0zebra \0\0"
    size = (len(wav) + len(tag) - 8).to_bytes(4, "little")
    (tmp_path / "zebra.wav").write_bytes(wav[:4] + size + wav[8:36] + tag + wav[36:])
    (tmp_path / "zebra-damaged.wav").write_bytes(b"")
    texts = dict.fromkeys(["text", "pred_text", "hyp_base", "Reference", "lang", "note"], "zebra crossing")
    files = ["zebra.wav", "zebra-damaged.wav"]
    write_rows(tmp_path / "m.jsonl", [{"id": name, "audio_filepath": name, **texts} for name in files])
    with Server(tmp_path, "m.jsonl") as server:
        served = [server.call("/"), server.call("/api/project")]
        for person, status in [("ann", 200), ("bo", 422)]:
            served.append(server.call("/api/next", {"person": person, "pass": "first"}))
            served.append(server.call(f"/api/clips/{server.next(person)[0]['key']}/audio", status=status))
        server.type("ann", "hello")
        served += [
            server.call("/api/next", {"person": "ann", "pass": stage}) for stage in ["first", "second", "settle"]
        ]
        served.append(server.call("/api/prompts?" + ADA, status=404))
        assert not [answer for answer in served if b"zebra" in answer]
        run(tmp_path, "label m.jsonl --export r.jsonl")
    [row] = read_rows(tmp_path / "r.jsonl")
    assert (list(row), row["text"]) == (["id", "text", "audio_filepath", "lang", "note"], "hello")


def test_a_side_of_a_call_is_played_alone(tmp_path: Path) -> None:
    with wave.open(str(tmp_path / "call.wav"), "wb") as call:
        call.setparams((2, 2, 16000, 0, "NONE", ""))
        call.writeframes(b"\0\x10\0\0" * 16000)
    sides = [{"id": name, "audio_filepath": "call.wav", "Channel": n} for name, n in [("right", 1), ("left", 0)]]
    write_rows(tmp_path / "m.jsonl", sides)
    with Server(tmp_path, "m.jsonl") as server:
        assert server.call(f"/api/clips/{server.next('ann')[0]['key']}/audio") == tone(1, level=0)
        server.type("ann", "", mark="no_speech")
    run(tmp_path, "label m.jsonl --export r.jsonl")
    [row] = read_rows(tmp_path / "r.jsonl")
    assert (row["channel"], "Channel" in row) == (2, False)


def test_each_last_line_leads_on_from_a_sample_to_its_estimate(tmp_path: Path) -> None:
    def last_line(arguments: str) -> str:
        return run(tmp_path, arguments).splitlines()[-1].removeprefix("Next: misheard ")

    write_manifest(tmp_path, 6)
    for name, text in [("a", "one red fox ran"), ("b", "one red box ran")]:
        (tmp_path / f"{name}.txt").write_text("".join(f"u{number} {text}\n" for number in range(1, 7)))
    label = last_line("sample a.txt b.txt --audio m.jsonl --budget-words 1000 -o s.jsonl")
    with Server(tmp_path, label.removeprefix("label ") + " --second-pass 100%") as server:
        for _ in range(3):
            server.type("ann", "One red fox ran.")
        server.type("ann", "", mark="unintelligible")
        server.type("ann", "une rousse", mark="wrong_language")
        server.type("ann", "", action="skipped")
        server.type("bo", "one red ox ran", "second")
    result = json.loads(run(tmp_path, last_line(label + " --export r.jsonl") + " --json"))
    ids = [[row["id"]] for row in read_rows(tmp_path / "s.jsonl")]
    assert [result["skipped"][why] for why in ["unintelligible", "wrong_language", "unlabelled"]] == ids[3:]
    assert [system["rate"] for system in result["systems"]] == pytest.approx([0, 0.25], abs=0.02)
    assert result["between_people"]["rate"] == pytest.approx(0.25)
    assert "typed blind by 2 people" in result["frozen"]["made"]


def test_people_at_once_get_clips_of_their_own_and_a_kill_loses_none(tmp_path: Path) -> None:
    write_manifest(tmp_path, 32)
    people = ["a", "b", "c", "d"]
    with Server(tmp_path, "m.jsonl") as server, ThreadPoolExecutor(4) as pool:
        typed = pool.map(lambda person: [(server.type(person, person), person) for _ in range(8)], people)
        expected = sorted(pair for pairs in typed for pair in pairs)
    run(tmp_path, "label m.jsonl --export r.jsonl")
    assert [number for number, _ in expected] == list(range(1, 33))
    assert [row["text"] for row in read_rows(tmp_path / "r.jsonl")] == [person for _, person in expected]


def test_the_export_gives_the_rate_between_people_and_a_lock_that_says_blind(tmp_path: Path) -> None:
    write_manifest(tmp_path, 3, probability=0.25)
    with Server(tmp_path, "m.jsonl --second-pass 100%") as server:
        for text in ["one red fox ran", "the blue bird sang", "it was late"]:
            server.type("Ann", text)
        assert not server.next(" ANN ", "second")
        server.type("bo", "One red box ran.", "second")
        server.type("bo", "The blue bird sang.", "second")
        server.type("bo", "", "second", mark="unintelligible")
        server.type("cy", "one red ox ran", "settle")
        export = "label m.jsonl --export r.jsonl --history h.jsonl"
        result = json.loads(run(tmp_path, export + " --json"))
    assert (result["between_people"]["clips"], result["between_people"]["rate"]) == (2, 1 / 8)
    assert [result["typing"][key] for key in ["typed_twice", "not_comparable", "settled", "unsettled"]] == [3, 1, 1, 1]
    first = read_rows(tmp_path / "r.jsonl")[0]
    passes = [first[key] for key in ["first_pass", "second_pass", "text"]]
    assert passes == ["one red fox ran", "One red box ran.", "one red ox ran"]
    assert [row["action"] for row in read_rows(tmp_path / "h.jsonl")].count("saved") == 7
    assert run(tmp_path, export).splitlines()[-1] == "Next: misheard estimate m.jsonl r.jsonl"
    assert json.loads((tmp_path / "r.jsonl.lock").read_text())["origin"] == "typed-blind"
    (tmp_path / "hyp.txt").write_text("u1 one red ox ran\nu2 the blue bird\nu3 it was late\n")
    scores = json.loads(run(tmp_path, "score r.jsonl hyp.txt --json"))
    assert scores["systems"][0]["rate"] == 1 / 11
    assert "typed blind by 3 people" in scores["frozen"]["made"] and "12.5%" in scores["frozen"]["made"]

    (tmp_path / "r.jsonl").write_text((tmp_path / "r.jsonl").read_text().replace("bird sang", "bird"))
    assert "would be lost" in run(tmp_path, export, status=2)
    assert json.loads(run(tmp_path, "freeze r.jsonl --json"))["frozen"]["made"] is None
    assert "would be lost" in run(tmp_path, export, status=2)


def test_bad_requests_are_refused_and_change_nothing(tmp_path: Path) -> None:
    write_manifest(tmp_path, 1)
    with Server(tmp_path, "m.jsonl") as server:
        key = server.next("ann")[0]["key"]
        for path in ["project", f"clips/{key}/audio"]:
            server.call(f"/api/{path}", status=401, token="wrong")
        for path in ["next", "versions", "leave"]:
            server.call(f"/api/{path}", {}, status=401, token="wrong")
        server.type("ann", " ", status=400)
        server.type("ann", "words", mark="no_speech", status=400)
        server.type("ann", "a" * 100_001, status=400)
        server.type("ann", "words", action="compared", status=400)
        server.type("ann", "words", clip="other", status=404)
        server.type("ann", "words", project="other", status=409)
        assert "another server is using it" in run(tmp_path, "label m.jsonl --port 0", status=2)
    assert "no references" in run(tmp_path, "label m.jsonl --export r.jsonl", status=2)


def test_mistakes_on_the_command_line_are_named(tmp_path: Path) -> None:
    write_manifest(tmp_path, 1)
    write_rows(tmp_path / "texts.jsonl", [{"id": "a", "probability": 1}])
    write_rows(tmp_path / "gone.jsonl", [{"audio_filepath": "gone.wav"}])
    (tmp_path / "twice.csv").write_text("id,text\na,stop\na,go\n")
    cases = {
        "texts.jsonl": "add --record",
        "gone.jsonl": "gone.jsonl, line 1: gone.wav: there is no such file",
        "twice.csv --record": "twice.csv, line 3: the id",
        "m.jsonl --second-pass 150%": "cannot pass 100%",
        "m.jsonl --export m.jsonl": "one of the inputs",
        "m.jsonl --export r.jsonl": "m-labels: no labels are kept here",
        "m.jsonl --cert m.jsonl --key m.jsonl": "cannot read a certificate",
    }
    for arguments, message in cases.items():
        assert message in run(tmp_path, f"label {arguments} --port 0", status=2)
    assert not list(tmp_path.glob("*-labels"))


def test_recorded_commands_become_a_manifest_that_bench_takes(tmp_path: Path) -> None:
    (tmp_path / "p.csv").write_text("Command;Intent\ntake off;take_off\nland here;land\n")
    with Server(tmp_path, "p.csv --record") as server:
        server.read_aloud("take off", ADA, tone(0.5))
        server.read_aloud("take off", "speaker=ADA&accent=lagos&condition=Car", tone(1))
        server.read_aloud("land here", ADA, tone(0.25))
        server.read_aloud("land here", "speaker=Ada&accent=&condition=street", tone(0.75))
        assert b"silent" in server.read_aloud("take off", ADA, tone(1, level=0), status=400)
        server.read_aloud("take off", ADA, b"not audio", status=400)
        run(tmp_path, "label p.csv --record --export set.jsonl")
        server.read_aloud("land here", ADA, b"")
    counts = json.loads(run(tmp_path, "label p.csv --record --export set.jsonl --history h.jsonl --json"))["recording"]
    assert [counts[key] for key in ["takes", "exported", "replaced", "speakers"]] == [4, 2, 2, 1]
    rows = read_rows(tmp_path / "set.jsonl")
    assert [[row[key] for key in ["text", "Intent", "speaker", "accent", "condition", "duration"]] for row in rows] == [
        ["take off", "take_off", "Ada", "Lagos", "car", 1.0],
        ["land here", "land", "Ada", "Lagos", "street", 0.75],
    ]
    assert (tmp_path / rows[0]["audio_filepath"]).read_bytes() == tone(1)
    assert [len(list((tmp_path / name).iterdir())) for name in ["set-audio", "h-audio"]] == [2, 4]
    (tmp_path / "plan.toml").write_text(
        'set = "set.jsonl"\n[[system]]\ncommand = ["sh", "-c", "echo take off", "{audio}"]\n'
    )
    run(tmp_path, "bench plan.toml --out study")
    assert [row["id"] for row in read_rows(tmp_path / "study/transcripts/clean/sh.jsonl")] == [
        row["id"] for row in rows
    ]


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")
def test_https_and_a_clean_stop(tmp_path: Path) -> None:
    write_manifest(tmp_path, 1)
    for name in ["other-", ""]:
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=misheard"
        files = f"-addext subjectAltName=IP:127.0.0.1 -keyout {name}key.pem -out {name}cert.pem"
        subprocess.run(["openssl", *request.split(), *files.split()], cwd=tmp_path, check=True, capture_output=True)
    assert "cannot be used with" in run(tmp_path, "label m.jsonl --cert cert.pem --key other-key.pem", status=2)
    with Server(tmp_path, "m.jsonl --cert cert.pem --key key.pem") as server:
        assert server.url.startswith("https://")
        server.type("ann", "over TLS")
        server.process.terminate()
        assert server.process.wait(PATIENCE_SECONDS) == 0
    (tmp_path / "copy").mkdir()
    shutil.copy(tmp_path / "m-labels/labels.sqlite", tmp_path / "copy")
    run(tmp_path, "label m.jsonl --data copy --export r.jsonl")
    assert read_rows(tmp_path / "r.jsonl")[0]["text"] == "over TLS"


@pytest.mark.parametrize(("source", "name"), [("m.jsonl", "typed"), ("prompts.txt --record", "recorded")])
def test_a_database_of_version_1_opens_whole(tmp_path: Path, source: str, name: str) -> None:
    shutil.copytree(VERSION_1, tmp_path, dirs_exist_ok=True)
    run(tmp_path, f"label {source} --data . --export {name}.jsonl --history {name}-history.jsonl")
    for file in [f"{name}.jsonl", f"{name}-history.jsonl"]:
        rows = zip(read_rows(tmp_path / file), read_rows(VERSION_1 / "expected" / file), strict=True)
        assert all(expected.items() <= row.items() for row, expected in rows)
    assert (tmp_path / read_rows(tmp_path / f"{name}.jsonl")[0]["audio_filepath"]).read_bytes() == tone(0.05)
