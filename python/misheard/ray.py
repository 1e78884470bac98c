"""Stages for Ray Data's `map_batches(..., batch_format="pyarrow")`: an Arrow table in, the same with more columns out.

They pickle, with their word lists and without their model. Nothing here needs Ray itself.
"""

import os
from collections.abc import Mapping
from typing import Any, Literal, Unpack

import pyarrow

from . import _native, _transcriber
from ._audio import Clip, clip_of
from ._columns import Columns
from ._options import resolved, scorer_for
from ._run import Run, warn_caller
from ._table import Table
from .types import Options, Path, TranscribeOptions, Transcript

__all__ = ["Scorer", "Transcriber"]

_COUNTS = ("ref_len", "hits", "substitutions", "deletions", "insertions", "errors")


def _extended(batch: Any, columns: Mapping[str, Any], remedy: str) -> pyarrow.Table:
    table = pyarrow.table(batch) if not isinstance(batch, pyarrow.Table) else batch
    for name, values in columns.items():
        if name in table.column_names:
            raise ValueError(f"the batch already has a column {name!r}; {remedy}")
        table = table.append_column(name, values)
    return table


def _check_batch(batch: Any) -> None:
    if not isinstance(batch, pyarrow.Table | pyarrow.RecordBatch):
        raise TypeError(f'a batch must be an Arrow table, not {type(batch).__name__}; give batch_format="pyarrow"')


class Scorer:
    """Adds each row's `ref_len`, `hits`, `substitutions`, `deletions`, `insertions`, `errors` and `missing`.

    The rate of any group of rows is the sum of its `errors` over the sum of its `ref_len`. A column `lang` gives each
    row's language. `prefix` goes before the new names, so that several systems fit in one table.
    """

    def __init__(
        self,
        reference: str = "reference",
        hypothesis: str = "hypothesis",
        *,
        prefix: str = "",
        **options: Unpack[Options],
    ) -> None:
        self._reference = reference
        self._hypothesis = hypothesis
        self._prefix = prefix
        self._options = resolved(options)
        # Bad options should fail here, and not on every worker.
        scorer_for(self._options)

    def __call__(self, batch: pyarrow.Table) -> pyarrow.Table:
        _check_batch(batch)
        columns = Columns(batch, "the batch")
        references = columns.values(self._reference)
        hypotheses = columns.values(self._hypothesis)
        run = Run(Table.of(references, {self._hypothesis: hypotheses}, batch, (), None, brief=True), self._options)
        warn_caller(run.document["warnings"])
        counts = {name: [count or 0 for count in run.rows[0][name]] for name in _COUNTS}
        counts["missing"] = [int(not isinstance(text, str | dict)) for text in hypotheses]
        added = {self._prefix + name: pyarrow.array(values, pyarrow.int64()) for name, values in counts.items()}
        return _extended(batch, added, "give the scorer a prefix")


class Transcriber:
    """Adds the column `output`, with the transcript of each row's audio.

    Rows are those of a manifest: the audio is a path, bytes or a Hugging Face audio cell in a column with a usual
    name, and `offset`, `duration`, `lang` and `terms` apply. Relative paths start at `folder`. With
    `on_error="null"`, audio that cannot be read gives null and its cause in the column `output` + `_error`.
    """

    def __init__(
        self,
        model: Path | None = None,
        *,
        audio: str | None = None,
        output: str = "hypothesis",
        folder: Path = "",
        on_error: Literal["raise", "null"] = "raise",
        **options: Unpack[TranscribeOptions],
    ) -> None:
        if on_error not in ("raise", "null"):
            raise ValueError(f"on_error cannot be {on_error!r}: give one of raise, null")
        self._transcriber = _transcriber.Transcriber(model, **options)
        self._audio = audio
        self._output = output
        self._folder = os.fspath(folder)
        self._raises = on_error == "raise"

    def __call__(self, batch: pyarrow.Table) -> pyarrow.Table:
        _check_batch(batch)
        columns = Columns(batch, "the batch")
        usual = _native.usual_columns(columns.names)
        # Without offsets a duration only describes the file, often roughly, and must not cut it short.
        wanted = ["lang", "terms", *(["offset", "duration"] if "offset" in usual else [])]
        facts = {fact: columns.values(usual[fact]) for fact in wanted if fact in usual}
        # `read_binary_files` gives the bytes beside a path that only its own file system can open.
        cells = columns.values(self._audio or ("bytes" if "bytes" in columns.names else usual.get("audio", "audio")))
        clips = [self._clip(cell, {fact: facts[fact][row] for fact in facts}, row) for row, cell in enumerate(cells)]

        # The column decides the number of beams, so that a row's words do not depend on the others in its batch.
        readable = [clip for clip in clips if isinstance(clip, Clip)]
        transcripts, warnings = self._transcriber._run(
            readable, expects_terms="terms" in usual, checks_files=self._raises
        )
        warn_caller(warnings)
        in_turn = iter(transcripts)
        results: list[Transcript | ValueError] = [next(in_turn) if isinstance(it, Clip) else it for it in clips]
        if self._raises:
            _transcriber.raise_any(results)
        added = {self._output: [None if isinstance(it, ValueError) else it["text"] for it in results]}
        if not self._raises:
            added[f"{self._output}_error"] = [str(it) if isinstance(it, ValueError) else None for it in results]
        arrays = {name: pyarrow.array(values, pyarrow.string()) for name, values in added.items()}
        return _extended(batch, arrays, "give the transcriber another output")

    def _clip(self, cell: Any, facts: dict[str, Any], row: int) -> Clip | ValueError:
        audio = dict(cell) if isinstance(cell, Mapping) else {"bytes" if isinstance(cell, bytes) else "path": cell}
        if audio.get("path"):
            audio["path"] = os.path.join(self._folder, audio["path"])
        try:
            return clip_of(audio | facts, f"the audio of row {row}")
        except ValueError as error:
            return error
