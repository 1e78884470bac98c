"""Systems under conditions, as `misheard bench` runs them, with functions among the systems."""

import functools
import hashlib
import inspect
import json
import os
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import CodeType
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, overload

from . import _native, types, worker
from ._bench_set import set_folder, write_set
from ._options import entries, positive
from ._run import data_frame, warn_caller

if TYPE_CHECKING:
    import pandas

_Keys = dict[str, Any]
_Function = Callable[..., Any]
_System = _Function | str | Mapping[str, Any]
_SECONDS_BETWEEN_UPDATES = 0.5


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Bench:
    """What `bench` found. `print` gives the command's report, and a notebook shows its tables."""

    folder: Path
    report: Path
    """The page, which plays the audio."""
    rates: dict[str, float | None]
    """Each system's error rate over all conditions. It is empty where the set has no transcripts."""
    failures: list[dict[str, str]]
    """The `system`, `condition`, `id`, `kind` and `message` of each."""
    notes: list[str]
    warnings: list[str]
    _json: str
    _text: str
    _notebook: str

    def to_dict(self) -> dict[str, Any]:
        """The document that `misheard bench --json` prints."""
        document: dict[str, Any] = json.loads(self._json)
        return document

    def to_columns(self) -> dict[str, list[Any]]:
        """A row for each system in each condition, with its word errors and its commands where the set has them."""
        rows = []
        for condition in self.to_dict()["conditions"]:
            for at, system in enumerate(condition["systems"]):
                row = {"system": system["name"], "condition": condition["name"], "failures": len(system["failures"])}
                if "score" in condition:
                    score = condition["score"]["systems"][at]
                    row |= {key: score.get(key) for key in ("rate", "interval", "errors", "ref_len")}
                if "commands" in condition:
                    rates = condition["commands"]["systems"][at]["rates"]
                    row |= {key: rates[key]["rate"] for key in ("correct", "wrong_action")}
                rows.append(row)
        return {key: [row[key] for row in rows] for key in rows[0]}

    def to_pandas(self) -> "pandas.DataFrame":
        """`to_columns` as a data frame."""
        frame: pandas.DataFrame = data_frame(self.to_columns())
        return frame

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Bench {' '.join([*(f'{name}={rate}' for name, rate in self.rates.items()), f'in {self.folder}'])}>"

    def _repr_html_(self) -> str:
        return self._notebook


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class DryRun:
    """What `bench` would send. It prints as the command's table."""

    cost: float
    """Of the systems that have a `price_per_hour`."""
    systems: list[dict[str, Any]]
    """As `misheard bench --dry-run --json` lists them."""
    warnings: list[str]
    _text: str

    def __repr__(self) -> str:
        return self._text


class _Request(NamedTuple):
    """The native module reads these fields by name."""

    keys: _Keys
    tables: list[tuple[str, str, _Keys]]
    out: Path
    dry_run: bool
    score_only: bool
    keep_audio: bool
    threads: int | None


@overload
def bench(
    set: Any,
    systems: Mapping[str, _System],
    conditions: Sequence[Mapping[str, Any]] = ...,
    out: types.Path | None = ...,
    *,
    dry_run: Literal[True],
    **keys: Any,
) -> DryRun: ...


@overload
def bench(
    set: Any,
    systems: Mapping[str, _System],
    conditions: Sequence[Mapping[str, Any]] = ...,
    out: types.Path | None = ...,
    *,
    dry_run: Literal[False] = ...,
    score_only: bool = ...,
    keep_audio: bool = ...,
    threads: int | None = ...,
    **keys: Any,
) -> Bench: ...


def bench(
    set: Any,
    systems: Mapping[str, _System],
    conditions: Sequence[Mapping[str, Any]] = (),
    out: types.Path | None = None,
    *,
    dry_run: bool = False,
    score_only: bool = False,
    keep_audio: bool = False,
    threads: int | None = None,
    **keys: Any,
) -> Bench | DryRun:
    """Runs each system on a set in each condition, and writes the report to the folder `out`.

    `set` is a manifest or a folder of audio, or a list of them; or a data frame, a list of dicts or a Hugging Face data
    set with a manifest's columns. A system is a model's id, a dict of the keys of a plan's `[[system]]`, or a function
    as `misheard.worker.serve` takes it, alone or under the key `function`. Other keywords are the plan's.

    Only what `out` does not hold yet is transcribed, so a call that Ctrl-C ended goes on. A function is known by its
    system's name and its own code. When anything else changes, such as its weights, give it another `version`.

    With `dry_run` nothing is transcribed, and the result holds the hours and the cost that are still to be sent.
    """
    if not isinstance(systems, Mapping) or not systems:
        raise TypeError('systems must map names to systems, as in {"mine": function}')
    if isinstance(conditions, Mapping) or not all(isinstance(condition, Mapping) for condition in conditions):
        raise TypeError('conditions must be a list of dicts, as in [{}, {"telephone": True}]')
    functions: dict[str, _Function] = {}
    tables = [("system", f"systems[{name!r}]", _system(name, system, functions)) for name, system in systems.items()]
    tables += [("condition", f"conditions[{at}]", dict(condition)) for at, condition in enumerate(conditions)]
    tables += [(name, name, dict(own)) for name in ("sweep", "latency") if (own := keys.pop(name, None)) is not None]
    folder = Path(os.path.abspath(tempfile.mkdtemp(prefix="misheard-") if out is None else out))
    keys["set"] = _paths(set, folder, keys.get("id_column"))
    if not isinstance(keys.get("terms"), str | os.PathLike | None):
        terms = set_folder(folder) / "terms.txt"
        terms.write_text("".join(f"{term}\n" for term in entries("terms", keys["terms"])), encoding="utf-8")
        keys["terms"] = _literal(terms)

    def recognise(system: str, id: str, samples: bytes, lang: str | None) -> str:
        try:
            return worker._result(worker._call(functions[system], worker._samples(samples, "f", 1), lang), id)
        except Exception as error:  # noqa: BLE001
            return worker._failure(error, id)

    display = _Display()
    request = _Request(keys, tables, folder, dry_run, score_only, keep_audio, positive("threads", threads))
    try:
        views = _native.run_bench(request, recognise, display)
    finally:
        display.clear()
    document = json.loads(views["json"])
    warn_caller(document["warnings"])
    if dry_run:
        return DryRun(**{key: document[key] for key in ("cost", "systems", "warnings")}, _text=views["text"])
    return Bench(
        folder=folder,
        report=folder / "report.html",
        rates={system["name"]: system["rate"] for system in document["overall"].get("score", {}).get("systems", [])},
        failures=[
            {"system": system["name"], "condition": condition["name"], **failure}
            for condition in document["conditions"]
            for system in condition["systems"]
            for failure in system["failures"]
        ],
        notes=document["notes"],
        warnings=document["warnings"],
        **{f"_{name}": view for name, view in views.items()},
    )


def _literal(path: types.Path) -> str:
    """In a plan, `$` begins a variable."""
    return os.fspath(path).replace("$", "$$")


def _paths(given: Any, out: Path, id_column: str | None) -> list[str]:
    listed = given if isinstance(given, list | tuple) and given else [given]
    are_paths = all(isinstance(path, str | os.PathLike) for path in listed)
    return [_literal(path) for path in (listed if are_paths else [write_set(given, out, id_column)])]


def _system(name: str, system: Any, functions: dict[str, _Function]) -> _Keys:
    """Its keys. A function goes into `functions`, and its description takes its place."""
    if isinstance(system, str | os.PathLike):
        system = {"model": system}
    elif callable(system):
        system = {"function": system}
    elif not isinstance(system, Mapping):
        raise TypeError(f"systems[{name!r}] must be a function, a model's id or a dict, not {type(system).__name__}")
    keys = {**system, "name": str(name)}
    if "function" in keys:
        if not callable(keys["function"]):
            raise TypeError(f"the function of systems[{name!r}] cannot be called")
        functions[str(name)] = keys["function"]
        keys["function"] = _describe(keys["function"])
    if "transformers" in keys:
        keys.setdefault("python", _literal(sys.executable))
    return keys


def _describe(function: Any) -> str:
    """Its name, and a digest of its code and of the plain values that are bound to it."""
    bound: list[Any] = []
    while isinstance(function, functools.partial):
        bound += [*function.args, *(part for pair in sorted(function.keywords.items()) for part in pair)]
        function = function.func
    function = inspect.unwrap(function if hasattr(function, "__code__") else type(function).__call__)
    bound += [
        *(getattr(function, "__defaults__", None) or ()),
        *(getattr(function, "__kwdefaults__", None) or {}).items(),
    ]
    digest = hashlib.sha256(_spell((getattr(function, "__code__", None), *bound)).encode()).hexdigest()
    return f"{function.__qualname__} {digest[:12]}"


def _spell(value: Any) -> str:
    """The same in every process, so without addresses, line numbers or the order of a set. What can change
    while it runs, such as a list, is known only by its type."""
    if isinstance(value, CodeType):
        return _spell((value.co_code, value.co_names, value.co_consts))
    if isinstance(value, tuple | frozenset):
        parts = [_spell(item) for item in value]
        return repr(sorted(parts) if isinstance(value, frozenset) else parts)
    return repr(value) if isinstance(value, str | bytes | int | float | Path | None) else type(value).__name__


class _Display:
    """Notes on standard error, and in a terminal or a notebook one line of progress."""

    def __init__(self) -> None:
        self._is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        self._line = ""
        self._last_update = 0.0

    def progress(self, done: int, total: int, failed: int) -> None:
        if self._is_watched and time.monotonic() - self._last_update > _SECONDS_BETWEEN_UPDATES:
            self._last_update = time.monotonic()
            self._line = f"{done}/{total} transcripts" + (f", {failed} failed" if failed else "")
            print(f"\r{self._line}", end="", file=sys.stderr, flush=True)

    def note(self, text: str) -> None:
        self.clear()
        print(f"note: {text}", file=sys.stderr)

    def clear(self) -> None:
        if self._line:
            print(f"\r{' ' * len(self._line)}\r", end="", file=sys.stderr, flush=True)
            self._line = ""
