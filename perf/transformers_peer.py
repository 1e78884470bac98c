"""`transformers_peer.py MODEL AUDIO...` prints a JSON line for each 16 kHz file, by Parakeet TDT or a CTC model."""

import json
import sys
from pathlib import Path

import librosa
import torch
from transformers import AutoConfig, AutoModelForCTC, AutoModelForTDT, AutoProcessor


def main(name: str, *files: str) -> None:
    torch.set_num_threads(2)
    is_transducer = AutoConfig.from_pretrained(name).model_type == "parakeet_tdt"
    model = (AutoModelForTDT if is_transducer else AutoModelForCTC).from_pretrained(name)
    processor = AutoProcessor.from_pretrained(name)
    for file in files:
        inputs = processor(librosa.load(file, sr=16_000)[0], sampling_rate=16_000, return_tensors="pt")
        with torch.inference_mode():
            if is_transducer:
                text = processor.decode(model.generate(**inputs).sequences[0], skip_special_tokens=True)
            else:
                text = processor.decode(model(**inputs).logits[0].argmax(-1))
        print(json.dumps({"id": Path(file).stem, "text": text}))


if __name__ == "__main__":
    main(*sys.argv[1:])
