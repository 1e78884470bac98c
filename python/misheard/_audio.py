"""The forms that audio comes in, as clips for the recogniser."""

import math
import os
import struct
from collections.abc import Mapping
from typing import Any, NamedTuple

from . import _native
from ._columns import is_missing, label

# Filters and resampling overshoot full scale a little. Far beyond it, the samples are on the scale of integers.
_LOUDEST = 8.0
_FLOAT_FORMAT = 3
_MAX_WAV_BYTES = 2**32 - 37


class Clip(NamedTuple):
    """The native module reads these fields by name."""

    name: str
    source: str | bytes
    offset: float
    duration: float | None
    lang: str | None
    terms: list[str]


def clip_of(audio: Any, name: str) -> Clip:
    """`name` is what errors call audio that has no path."""
    if isinstance(audio, str | os.PathLike):
        audio = {"path": audio}
    elif isinstance(audio, bytes | bytearray | memoryview):
        audio = {"bytes": audio}
    elif not isinstance(audio, Mapping):
        forms = 'a path, the bytes of a file, or {"array": samples, "sampling_rate": hertz}'
        raise TypeError(f"{name} must be {forms}, not {type(audio).__name__}")
    given = {key: value for key, value in audio.items() if not is_missing(value)}
    source: str | bytes
    if "array" in given:
        source = _wav(given["array"], given.get("sampling_rate"), name)
    elif "bytes" in given:
        source = bytes(memoryview(given["bytes"]))
    elif "path" in given:
        source = name = os.fsdecode(given["path"])
    else:
        raise ValueError(f"{name} has no path, bytes or array")
    offset, duration = (_seconds(given.get(key, 0), f"the {key} of {name}") for key in ("offset", "duration"))
    terms = _native.terms_of_cell(label(given.get("terms")))
    return Clip(name, source, offset, duration or None, label(given.get("lang")) or None, terms)


def _seconds(value: Any, what: str) -> float:
    try:
        seconds = float(value)
    except (TypeError, ValueError):
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise ValueError(f"{what} is {value!r}, and must be seconds")
    return seconds


def _wav(array: Any, rate: Any, name: str) -> bytes:
    import numpy

    if rate is None or not 0 < rate < 2**30 or rate != int(rate):
        raise ValueError(f"{name} needs a sampling_rate in whole hertz, and has {rate!r}")
    samples = numpy.asarray(array)
    if samples.ndim != 1:
        raise ValueError(f"{name} must be one channel of samples, and has the shape {samples.shape}")
    if samples.dtype == numpy.int16:
        samples = samples / numpy.float32(32768)
    if samples.dtype.kind != "f" or not (numpy.abs(samples) <= _LOUDEST).all():
        raise ValueError(f"the samples of {name} must be int16, or floats from -1 to 1 with no NaN")
    size = 4 * len(samples)
    if size > _MAX_WAV_BYTES:
        raise ValueError(f"{name} has over a thousand million samples; give it as a file, or in parts")
    layout = struct.pack("<IHHIIHH", 16, _FLOAT_FORMAT, 1, int(rate), 4 * int(rate), 4, 32)
    header = b"RIFF" + struct.pack("<I", size + 36) + b"WAVEfmt " + layout + b"data" + struct.pack("<I", size)
    return header + samples.astype("<f4").tobytes()
