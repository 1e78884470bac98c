"""Writes the word lists from wordfreq's wheel: python make.py wordfreq-3.1.1-py3-none-any.whl (needs msgpack)."""

import gzip
import sys
import zipfile
from pathlib import Path

import msgpack

# The rarest words kept, in tenths of a Zipf unit.
FLOORS = {"de": 30, "en": 24, "es": 30, "fr": 30, "it": 30, "nl": 30, "pt": 30}

with zipfile.ZipFile(sys.argv[1]) as wheel:
    for code, floor in FLOORS.items():
        # After a header, the nth list holds the words that are n centibels below a frequency of 1.
        lists = msgpack.unpackb(gzip.decompress(wheel.read(f"wordfreq/data/large_{code}.msgpack.gz")))[1:]
        bands: dict[int, list[str]] = {}
        for centibels, words in enumerate(lists):
            band = (905 - centibels) // 10
            if band >= floor:
                bands.setdefault(band, []).extend(word for word in words if word.replace("'", "").isalpha())
        lines = [f"{band / 10} {' '.join(sorted(words))}\n" for band, words in bands.items() if words]
        (Path(__file__).parent / f"{code}.txt").write_text("".join(lines), encoding="utf-8")
