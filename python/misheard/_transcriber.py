"""Speech to timed words."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, Unpack

from . import _native
from ._audio import Clip, clip_of
from ._columns import as_list
from ._options import check_names, entries, positive
from ._run import warn_caller
from .types import Audio, Path, TranscribeOptions, Transcript


class Transcriber:
    """A local model, with the settings and results of `misheard transcribe`.

    `model` is a folder or a Hugging Face id, by default openai/whisper-small. It is loaded at first use, and fetched
    into the Hugging Face cache if it is not there. A pickle holds only the settings.
    """

    def __init__(self, model: Path | None = None, **options: Unpack[TranscribeOptions]) -> None:
        check_names(options, TranscribeOptions)
        keywords: dict[str, Any] = {"model": model, **options}
        self._terms = list(entries("terms", keywords.pop("terms", None)))
        self._threads = positive("threads", keywords.pop("threads", None))
        self._settings = {name: value for name, value in keywords.items() if value is not None}
        _native.check_recognizer(self._settings)
        self._loaded: tuple[bool, _native.Recognizer] | None = None

    @property
    def settings(self) -> dict[str, Any]:
        """What decides the words, with the model's revision. It loads the model."""
        recognizer = self._loaded[1] if self._loaded else self._recognizer(bool(self._terms))
        own = {"terms": self._terms or None, **{key: self._settings.get(key) for key in ("channel", "track")}}
        return {**json.loads(recognizer.settings), **own}

    def transcribe(self, audio: Audio) -> Transcript:
        """Transcribes a file, its bytes, or `{"array": samples, "sampling_rate": hertz}`.

        A mapping may hold `path` or `bytes` instead, and add `offset`, `duration`, `lang` and `terms`.
        """
        results, warnings = self._run([clip_of(audio, "audio")])
        warn_caller(warnings)
        return raise_any(results)[0]

    def transcribe_all(self, recordings: Iterable[Audio]) -> list[Transcript]:
        """As `transcribe` for each, in order. Short recordings go faster together, since threads share them out."""
        if isinstance(recordings, str | bytes | os.PathLike | Mapping):
            raise TypeError("recordings must be a list or column; transcribe takes a single one")
        listed = as_list(recordings, "recordings")
        results, warnings = self._run([clip_of(audio, f"recordings[{at}]") for at, audio in enumerate(listed)])
        warn_caller(warnings)
        return raise_any(results)

    def _recognizer(self, has_terms: bool) -> _native.Recognizer:
        # Terms change the default number of beams.
        loaded = self._loaded
        if loaded is None or loaded[0] != has_terms:
            loaded = self._loaded = has_terms, _native.Recognizer(self._settings, has_terms, self._threads)
        return loaded[1]

    def _run(
        self, clips: list[Clip], expects_terms: bool = False, checks_files: bool = True
    ) -> tuple[list[Transcript | ValueError], list[str]]:
        """Each clip's transcript or why it has none, and the warnings."""
        for clip in clips:
            # A mistyped name should cost neither a download nor the work on the other files.
            if checks_files and isinstance(clip.source, str):
                os.stat(clip.source)
        clips = [clip._replace(terms=self._terms + clip.terms) for clip in clips]
        recognizer = self._recognizer(expects_terms or bool(self._terms) or any(clip.terms for clip in clips))
        results: list[Transcript | ValueError] = []
        warnings = []
        for transcript, remarks in recognizer.transcribe(clips):
            if transcript is None:
                results.append(ValueError(*remarks))
            else:
                results.append(json.loads(transcript))
                warnings += remarks
        return results, warnings

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_loaded": None}

    def __repr__(self) -> str:
        return f"<Transcriber {' '.join(f'{name}={value}' for name, value in self._settings.items())}>"


def raise_any(results: list[Transcript | ValueError]) -> list[Transcript]:
    for result in results:
        if isinstance(result, ValueError):
            raise result
    return [result for result in results if not isinstance(result, ValueError)]
