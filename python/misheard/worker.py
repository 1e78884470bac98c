"""Makes a function a worker: a program that `misheard bench` starts once and sends many recordings.

import misheard.worker

def recognise(samples, sampling_rate):
    return "good morning"

misheard.worker.serve(recognise)
"""

# The command holds a copy of this file for its Transformers worker, so it imports nothing of the package.

import array
import inspect
import json
import os
import sys
import traceback
import wave
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TextIO

__all__ = ["serve"]

_RATE = 16_000
_FULL_SCALE = 32768
_Row = dict[str, Any]


def serve(function: Callable[..., Any], *, batch: int | None = None) -> None:
    """Answers requests until standard input ends.

    `function(samples, sampling_rate)` gets one recording as 16 kHz mono from -1 to 1, in a NumPy array if NumPy is
    installed. If it has a parameter `lang`, that gets the language tag or None. It gives the text, or a dict that is a
    transcript row or a prediction. An exception fails that recording alone.

    With `batch`, it gets a list of up to so many recordings in one language, and gives a list.

    Whatever else is printed, by Python or by native code, goes to standard error.
    """
    if batch is not None and batch < 1:
        raise ValueError(f"batch cannot be {batch!r}: give a whole number from 1 up")
    protocol = _take_standard_output()
    # A child process or a prompt would otherwise swallow requests.
    with os.fdopen(os.dup(0), encoding="utf-8") as requests, open(os.devnull) as nothing:
        os.dup2(nothing.fileno(), 0)
        print(json.dumps({"ready": True, "batch": batch or 1}), file=protocol, flush=True)
        for line in filter(str.strip, requests):
            results = _answer(function, json.loads(line)["items"], batch is not None)
            print('{"results": [' + ", ".join(results) + "]}", file=protocol, flush=True)


def _take_standard_output() -> TextIO:
    """Keeps it for the protocol, and points its descriptor at standard error."""
    protocol = os.fdopen(os.dup(1), "w", encoding="utf-8")
    os.dup2(2, 1)
    # What was printed before, and is still in the buffer, goes to standard error too.
    sys.stdout.flush()
    return protocol


def _answer(function: Callable[..., Any], items: Sequence[_Row], takes_lists: bool) -> list[str]:
    """The JSON of a result for each item."""
    results: list[str] = []
    for lang in dict.fromkeys(item.get("lang") for item in items):
        own = [item for item in items if item.get("lang") == lang]
        try:
            recordings = [_read(item["audio"]) for item in own]
            if takes_lists:
                outputs = _listed(_call(function, recordings, lang))
            else:
                outputs = [_call(function, samples, lang) for samples in recordings]
            if len(outputs) != len(own):
                raise ValueError(f"the function gave {len(outputs)} results for {len(own)} recordings")
            results += [_result(output, item["id"]) for item, output in zip(own, outputs, strict=True)]
        except Exception as error:  # noqa: BLE001
            if len(own) == 1:
                results.append(_failure(error, own[0]["id"]))
        else:
            continue
        # One bad recording, or too little memory for so many, must not fail the others. This stands outside the
        # handler, since the exception holds on to the batch's memory.
        for item in own if len(own) > 1 else []:
            results += _answer(function, [item], takes_lists)
    return results


def _listed(outputs: Any) -> list[Any]:
    """A dict's keys or a text's letters must not pass for transcripts."""
    if isinstance(outputs, str | Mapping):
        raise TypeError(f"with batch, the function must give a list, and gave {type(outputs).__name__}")
    return list(outputs)


def _read(path: str) -> Any:
    with wave.open(path) as file:
        return _samples(file.readframes(file.getnframes()), "h", _FULL_SCALE)


def _samples(data: bytes, typecode: str, full_scale: int) -> Any:
    """Numbers in this machine's byte order, as floats."""
    try:
        import numpy
    except ImportError:
        return array.array("f", (sample / full_scale for sample in array.array(typecode, data)))
    return numpy.frombuffer(data, typecode).astype(numpy.float32) / numpy.float32(full_scale)


def _call(function: Callable[..., Any], audio: Any, lang: str | None) -> Any:
    try:
        parameter = inspect.signature(function).parameters.get("lang")
    except ValueError:
        parameter = None
    # With no language to give, a default of the function's own stands.
    if parameter is None or (lang is None and parameter.default is not parameter.empty):
        return function(audio, _RATE)
    return function(audio, _RATE, lang=lang)


def _result(output: Any, id: str) -> str:
    if not isinstance(output, str | Mapping):
        raise TypeError(f"the function must give a text or a dict, and gave {type(output).__name__}")
    row = {"text": output} if isinstance(output, str) else dict(output)
    # JSON has no NaN, which models give as the confidence of an empty segment.
    return json.dumps(json.loads(json.dumps(row | {"id": id}, default=_plain), parse_constant=lambda _: None))


def _plain(value: Any) -> Any:
    """NumPy's and PyTorch's numbers and arrays."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"the function's result holds a {type(value).__name__}, which JSON has no form for")
    return value.tolist()


def _failure(error: Exception, id: str) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename != __file__]
    where = f" ({os.path.basename(frames[-1].filename)}, line {frames[-1].lineno})" if frames else ""
    return json.dumps({"id": id, "error": f"{type(error).__name__}: {error}{where}"})
