"""Choosing clips to label, and estimating a whole pool's error rates from their references."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

from . import _native
from ._keywords import EstimateOptions, Path, SampleOptions
from ._options import as_keys, check_names, positive
from ._run import data_frame, warn_caller

if TYPE_CHECKING:
    import pandas

_Systems: TypeAlias = Path | Iterable[Path] | Mapping[str, Path]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _Result:
    pool: dict[str, Any]
    """Its `clips`, `words` and `minutes`."""
    sample: dict[str, Any]
    notes: list[str]
    warnings: list[str]
    _json: str
    _text: str

    def to_dict(self) -> dict[str, Any]:
        """The document that the command prints with `--json`."""
        document: dict[str, Any] = json.loads(self._json)
        return document

    def __str__(self) -> str:
        return self._text


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Sample(_Result):
    """What `sample` drew. It stands for its file wherever a path is wanted."""

    rows: list[dict[str, Any]]
    """Each clip's `id`, `probability` and audio."""
    out: str | None
    expected_margins: dict[str, float | None] | None
    """Half the width to expect of the 95% interval of a `rate` and of a `difference`."""

    def __fspath__(self) -> str:
        if self.out is None:
            raise ValueError('this sample was not saved; draw it with out="sample.jsonl"')
        return self.out

    def __repr__(self) -> str:
        return f"<Sample of {self.sample['clips']} of {self.pool['clips']} clips>"


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Estimate(_Result):
    """What `estimate` found. `print` gives the command's report."""

    signature: str
    systems: list[dict[str, Any]]
    """Each one's `name`, `rate`, `interval`, `kinds` and `slices`."""
    comparisons: list[dict[str, Any]]
    """Each pair's `a`, `b`, `difference` and `interval`."""
    verdict: dict[str, Any] | None
    """The `leader`, whether it is `settled`, and if not the `more_minutes` to label."""
    labelled: dict[str, Any]
    skipped: dict[str, Any]
    _page: str
    _notebook: str

    def to_html(self) -> str:
        """The page that `misheard estimate --html` writes."""
        return self._page

    def to_columns(self) -> dict[str, list[Any]]:
        """A row for each system."""
        return {key: [system[key] for system in self.systems] for key in ("name", "rate", "interval")}

    def to_pandas(self) -> "pandas.DataFrame":
        """`to_columns` as a data frame."""
        frame: pandas.DataFrame = data_frame(self.to_columns())
        return frame

    def __repr__(self) -> str:
        rates = " ".join(f"{system['name']}={system['rate']}" for system in self.systems)
        return f"<Estimate {rates}>"

    def _repr_html_(self) -> str:
        return self._notebook


def sample(hypotheses: _Systems = (), **options: Unpack[SampleOptions]) -> Sample:
    """Chooses which clips to label, for `budget_words` or `budget_minutes`, and writes them to `out`.

    `hypotheses` are a file or folder for each system, as a list or by name, or the folder of a bench.
    """
    check_names(options, SampleOptions)
    text_of_json, text = _native.draw_sample(*_arguments(hypotheses, options))
    document = json.loads(text_of_json)
    warn_caller(document["warnings"])
    if document["out"] is not None:
        with open(document["out"], encoding="utf-8") as file:
            document["rows"] = [json.loads(line) for line in file]
    known = document | {"_json": text_of_json, "_text": text}
    return Sample(**{field.name: known[field.name] for field in fields(Sample)})


def estimate(sample: Path, references: Path, hypotheses: _Systems = (), **options: Unpack[EstimateOptions]) -> Estimate:
    """Each system's error rate on the whole pool, from the file of references for the clips of `sample`.

    `hypotheses` cover the whole pool, and are by default those that the sample was drawn from.
    """
    check_names(options, EstimateOptions)
    views = _native.estimate_pool(_file(sample), _file(references), *_arguments(hypotheses, options))
    document = json.loads(views["json"])
    warn_caller(document["warnings"])
    known = document | {f"_{name}": view for name, view in views.items()}
    return Estimate(**{field.name: known[field.name] for field in fields(Estimate)})


def _file(path: Path) -> str:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"give a file or folder, not {type(path).__name__}")
    if not os.path.exists(os.fspath(path)):
        raise FileNotFoundError(f"{os.fspath(path)!r:.80} names no file; give files or folders, not the texts")
    return os.fspath(path)


def _arguments(systems: _Systems, options: Mapping[str, Any]) -> tuple[list[str], dict[str, Any], int | None]:
    settings = dict(options)
    threads = positive("threads", settings.pop("threads", None))
    if isinstance(systems, Mapping):
        settings["name"] = list(systems)
        systems = systems.values()
    paths = [systems] if isinstance(systems, str | os.PathLike) else systems
    return [_file(path) for path in paths], as_keys(settings), threads
