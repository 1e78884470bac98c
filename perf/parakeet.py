"""Runs Parakeet in misheard and in its peers, on two threads, and prints a Markdown table.

The peers need torch, transformers and librosa. --onnx also needs onnxruntime, and a folder from onnx_export.py.
"""

import argparse
import sys
from pathlib import Path

from models import PARAKEET, score, timed
from run import MISHEARD, ROOT
from transcribe import audio_of

# Each with its normaliser.
SETS = {"librispeech-audio": "whisper", "fleurs": "whisper-basic"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("sets", nargs="*", default=list(SETS))
    parser.add_argument("--onnx", type=Path)
    parser.add_argument("--misheard", type=Path, default=MISHEARD)
    arguments = parser.parse_args()
    commands = {
        "misheard": [arguments.misheard, "transcribe", "--model", PARAKEET, "--threads", 2],
        "Transformers": [sys.executable, ROOT / "perf/transformers_peer.py", PARAKEET],
    }
    if arguments.onnx:
        commands["ONNX Runtime"] = [sys.executable, ROOT / "perf/onnx_peer.py", arguments.onnx]
    print("| set | system | time | memory | errors | p against misheard |\n|---|---|---|---|---|---|")
    for name in arguments.sets:
        references = arguments.corpora / name / "manifest.jsonl"
        runs = {system: timed(*command, *audio_of(references)) for system, command in commands.items()}
        scores = score(arguments.misheard, references, SETS[name], runs)
        pairs = [pair for pair in scores["comparisons"] if "misheard" in (pair["a"], pair["b"])]
        p_values = {pair["b" if pair["a"] == "misheard" else "a"]: pair["uncorrected_p_value"] for pair in pairs}
        for system in scores["systems"]:
            run = runs[system["name"]]
            errors = f"{system['errors']} in {system['ref_len']}"
            cells = [name, system["name"], f"{run.seconds:.1f} s", f"{run.megabytes:.0f} MB", errors]
            print("|", *(f"{cell} |" for cell in cells), f"{p_values.get(system['name'], ''):.4} |", flush=True)


if __name__ == "__main__":
    main()
