"""A data frame or a data set as a manifest, since a bench must outlive the process that began it."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from . import _native
from ._audio import clip_of
from ._columns import Columns, plain

_FOLDER = "set"
# The bench takes a folder with only this in it for a new one.
_MARK = ".misheard-set"


def set_folder(out: Path) -> Path:
    """Where the bench in `out` keeps what it was given in memory."""
    folder = out / _FOLDER
    others = [path for path in out.glob("*") if not (path / _MARK).exists()]
    if others and (folder in others or not (out / "bench.json").exists()):
        raise ValueError(f"{out}: this folder holds other files; give out= a new or empty folder")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _MARK).touch()
    return folder


def write_set(table: Any, out: Path, id_column: str | None) -> Path:
    """Audio that is in memory is saved too. Rows are taken one at a time, so a data set need not fit in memory."""
    rows = []
    stems: list[str] = []
    for at, row in enumerate(_rows(table)):
        column = _native.usual_columns([str(name) for name in row]).get("audio")
        if column is None:
            raise ValueError(f"no column of the set names the audio; call it audio. The columns are: {list(row)}")
        cell = row[column]
        clip = clip_of(cell, f"set[{column!r}][{at}]")
        named = (cell.get("path") if isinstance(cell, Mapping) else None) or ""
        if isinstance(clip.source, bytes):
            ending = ".wav" if clip.source.startswith(b"RIFF") else Path(named).suffix
            path = _save(clip.source, ending, out)
            stems.append(Path(named).stem)
        else:
            path = os.path.abspath(clip.source)
        span = {"offset": clip.offset, "duration": clip.duration} if clip.offset or clip.duration else {}
        others = {name: value for name, value in row.items() if name != column}
        rows.append({"audio_filepath": path} | span | plain(others))
    if not rows:
        raise ValueError("the set has no rows")
    if stems and not (id_column or "id" in _native.usual_columns(list(rows[0]))):
        # Saved audio is named by its contents, which would make poor ids.
        are_named = all(stems) and len(set(stems)) == len(rows)
        rows = [{"id": stems[at] if are_named else str(at)} | row for at, row in enumerate(rows)]
    manifest = set_folder(out) / "manifest.jsonl"
    _write(manifest, "".join(json.dumps(row) + "\n" for row in rows).encode())
    return manifest


def _rows(table: Any) -> Iterator[Mapping[str, Any]]:
    if isinstance(table, Mapping) and hasattr(table, "cast_column"):
        raise TypeError(f"the data set has the splits {', '.join(table)}; give one, as in data[{next(iter(table))!r}]")
    if not hasattr(table, "cast_column"):
        yield from Columns(table, "the set").rows()
        return
    features = table.features or {}
    for name, feature in features.items():
        if type(feature).__name__ == "Audio":
            # The files as they are: misheard decodes them itself, and Datasets would need a codec for it.
            table = table.cast_column(name, type(feature)(decode=False))
    classes = {name: feature for name, feature in features.items() if hasattr(feature, "int2str")}
    for row in table.with_format(None):
        labels = {name: row[name] for name in classes}
        yield row | {name: classes[name].int2str(n) if n is not None and n >= 0 else None for name, n in labels.items()}


def _save(audio: bytes, ending: str, out: Path) -> str:
    """Gives its path from the manifest."""
    name = hashlib.sha256(audio).hexdigest()[:32] + ending
    path = set_folder(out) / name
    if not path.exists():
        _write(path, audio)
    return name


def _write(path: Path, contents: bytes) -> None:
    """A run that is stopped leaves no half of a file."""
    draft = path.with_name(f".{os.getpid()}.draft")
    draft.write_bytes(contents)
    draft.replace(path)
