"""Times `misheard transcribe` beside faster-whisper, whole process and two threads, and prints a Markdown table.

Usage: transcribe.py CT2_MODEL, where CT2_MODEL is whisper-base as CTranslate2 stores it.
"""

import sys
from pathlib import Path

from processes import Run, audio_of, corpus, print_header, print_row, score, timed
from run import MISHEARD, ROOT

# The name, the references, the language, and the kernels to try.
WORKLOADS = [
    ("50 utterances", "librispeech-audio/manifest.jsonl", "en", ["auto", "portable"]),
    ("one recording of 385 s", "librispeech-audio/libri_concat.stm", "en", ["auto"]),
    ("FLEURS, language detected", "fleurs/manifest.jsonl", "auto", ["auto"]),
]


def describe(run: Run, references: Path) -> str:
    return f"{run.seconds:.1f} s, {run.megabytes:.0f} MB, {score(references, run)['rate']:.1%}"


def main(peer_model: str) -> None:
    print_header("workload", "kernels", "misheard", "faster-whisper", "times as fast")
    for name, file, language, kernels in WORKLOADS:
        references = corpus(file)
        audio = audio_of(references)
        theirs = timed(sys.executable, ROOT / "perf/faster_whisper_peer.py", peer_model, 1, language, *audio)
        for kernel in kernels:
            flags = f"--model openai/whisper-base --threads 2 --beams 1 --lang {language} --kernels {kernel}"
            ours = timed(MISHEARD, "transcribe", *audio, *flags.split())
            ratio = f"{theirs.seconds / ours.seconds:.1f}"
            print_row(name, f"`{kernel}`", describe(ours, references), describe(theirs, references), ratio)


if __name__ == "__main__":
    main(*sys.argv[1:])
