"""Times Parakeet in misheard, ONNX Runtime and Transformers, on two threads, and prints a Markdown table.

Usage: parakeet.py PYTHON ONNX, where PYTHON has perf/requirements.txt and ONNX is the folder that onnx_export.py wrote.
"""

import sys

from processes import PARAKEET, audio_of, corpus, print_header, print_row, score, timed
from run import MISHEARD, ROOT


def main(python: str, onnx: str) -> None:
    commands: dict[str, list[object]] = {
        "misheard": [MISHEARD, "transcribe", "--model", PARAKEET, "--threads", 2],
        "ONNX Runtime, products in int8": [python, ROOT / "perf/onnx_peer.py", onnx],
        "Transformers, f32": [python, ROOT / "perf/transformers_peer.py", PARAKEET],
    }
    references = corpus("librispeech-audio/manifest.jsonl")
    audio = audio_of(references)
    print_header("system", "time", "memory", "errors")
    for system, command in commands.items():
        # One clip first, so that no system is timed while it fetches its weights or reads them from the disk.
        timed(*command, audio[0])
        run = timed(*command, *audio)
        counts = score(references, run)
        errors = f"{counts['errors']} in {counts['ref_len']} words"
        print_row(system, f"{run.seconds:.1f} s", f"{run.megabytes:,.0f} MB", errors)


if __name__ == "__main__":
    main(*sys.argv[1:])
