"""`faster_whisper_peer.py MODEL BEAMS LANG AUDIO...` prints a JSON line for each file. LANG may be `auto`."""

import json
import sys
from pathlib import Path

from faster_whisper import WhisperModel


def main(model_folder: str, beams: str, language: str, *files: str) -> None:
    model = WhisperModel(model_folder, device="cpu", compute_type="int8", cpu_threads=2)
    for file in files:
        segments, _ = model.transcribe(
            file,
            language=None if language == "auto" else language,
            beam_size=int(beams),
            vad_filter=True,
            word_timestamps=True,
        )
        print(json.dumps({"id": Path(file).stem, "text": "".join(segment.text for segment in segments).strip()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
