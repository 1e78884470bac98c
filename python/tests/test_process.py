"""Living in a Python process: threads, forks, signals and pipes."""

import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import COMMAND, EXAMPLES, MODEL

import misheard
import misheard.jiwer

REFERENCES = ["red fox runs home " * 20] * 5000
HYPOTHESES = ["red fox sits home " * 20] * 5000
WEATHER = EXAMPLES / "speech/weather.ogg"
TRANSCRIBER = misheard.Transcriber(MODEL, lang="en", threads=2)
WORK = {
    "wer": lambda: misheard.wer(REFERENCES, HYPOTHESES, threads=2),
    "score": lambda: misheard.score(REFERENCES, HYPOTHESES, threads=2).rate,
    "jiwer": lambda: misheard.jiwer.wer(REFERENCES, HYPOTHESES),
    "transcribe": lambda: TRANSCRIBER.transcribe(WEATHER)["text"],
    "load": lambda: misheard.Transcriber(MODEL, threads=2).settings,
}
# Only a hang takes this long.
PATIENCE = 300


def work(name):
    return WORK[name]()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("name", WORK)
def test_it_works_after_a_fork(name):
    expected = work(name)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(work, [name]).get(PATIENCE) == expected


@pytest.mark.parametrize("name", ["wer", "score", "jiwer"])
def test_other_threads_run_meanwhile(name):
    """With switching off, the other thread can take its turn only if the call lets go of the GIL."""
    expected = work(name)
    interval = sys.getswitchinterval()
    turns = []
    ready = threading.Event()
    other = threading.Thread(target=lambda: (ready.wait(), turns.append(1)))
    sys.setswitchinterval(PATIENCE)
    try:
        other.start()
        ready.set()
        assert any(work(name) == expected and turns for _ in range(200))
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_share_a_scorer():
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda rows: misheard.wer(REFERENCES[:rows], HYPOTHESES[:rows]), range(1, 400, 3))) == {
            1 / 4
        }


def test_ctrl_c_stops_a_transcription():
    # The clips would take hours, and the signal comes from a thread that runs only once they have the GIL let go.
    script = f"""
import misheard, os, signal, sys, threading
transcriber = misheard.Transcriber({MODEL!r}, lang="en")
recognizer = transcriber._recognizer(False)
clips = [misheard._audio.clip_of({str(WEATHER)!r}, "")] * 100_000
ready = threading.Event()
sys.setswitchinterval({PATIENCE})
threading.Thread(target=lambda: (ready.wait(), os.kill(os.getpid(), signal.SIGINT))).start()
signal.signal(signal.SIGINT, signal.default_int_handler)
ready.set()
recognizer.transcribe(clips)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=PATIENCE, check=False)
    assert done.stderr.endswith("KeyboardInterrupt\n")


@pytest.mark.parametrize("command", [[COMMAND], [sys.executable, "-m", "misheard"]], ids=["script", "module"])
def test_the_command_and_its_exit_status(command):
    def run(*arguments):
        return subprocess.run([*command, *arguments], capture_output=True, text=True, check=False)

    assert run("--version").stdout == f"misheard {misheard.__version__}\n"
    assert "Usage: misheard " in run("--help").stdout
    assert run("score", EXAMPLES / "clinic.csv", "--fail-above", "1%").returncode == 1
    refused = run("score", "absent.csv")
    assert (refused.returncode, refused.stderr[:17]) == (2, "error: absent.csv")


def busy_command():
    def restore():
        # A shell starts its background jobs with Ctrl-C ignored.
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    process = subprocess.Popen([COMMAND, "normalize"], **pipes, preexec_fn=restore)  # noqa: PLW1509
    process.stdin.write(b"Some words.\n" * 2000)
    process.stdin.flush()
    assert process.stdout.readline() == b"some words\n"
    return process


def test_ctrl_c_ends_the_command():
    with busy_command() as process:
        process.send_signal(signal.SIGINT)
        assert (process.wait(PATIENCE), process.stderr.read()) == (-signal.SIGINT, b"")


def test_a_closed_pipe_is_no_failure():
    with busy_command() as process:
        process.stdout.close()
        process.stdin.close()
        assert (process.wait(PATIENCE), process.stderr.read()) == (0, b"")
