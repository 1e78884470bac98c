"""Voice commands, judged by what the system did."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from . import _native
from ._columns import Columns, as_list, check_order, is_missing, is_table, plain
from ._options import as_keys, check_names, positive
from ._run import data_frame, warn_caller
from .types import CommandOptions, Share

if TYPE_CHECKING:
    import pandas

_Row = dict[str, Any]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class CommandScore:
    """What `commands` found. `print` gives the command's report."""

    signature: str
    notes: list[str]
    warnings: list[str]
    command_turns: int
    non_command_turns: int
    missing: int
    """The labels that had no prediction."""
    outcomes: dict[str, int]
    rates: dict[str, Share]
    """Of each outcome, and of `wrong_action` and `intent_accuracy`."""
    intent_accuracy: float | None
    slot_f1: float | None
    slu_f1: float | None
    slices: dict[str, list[dict[str, Any]]]
    failures: list[dict[str, str]]
    """The `id` and `outcome` of each turn that went wrong."""
    turns: list[dict[str, Any]]
    """Every turn, with its `transcript`, `match`, `confidence`, `reason` and `detail`."""
    threshold: dict[str, Any] | None
    """The one chosen for `wrong_action_target`, with the figures of both halves."""
    _json: str
    _text: str
    _page: str
    _notebook: str

    def to_dict(self) -> dict[str, Any]:
        """The document that `misheard commands --json` prints."""
        document: dict[str, Any] = json.loads(self._json)
        return document

    def to_html(self) -> str:
        """The page that `misheard commands --html` writes."""
        return self._page

    def to_columns(self) -> dict[str, list[Any]]:
        """A row for each of `rates`."""
        shares: list[Mapping[str, Any]] = list(self.rates.values())
        figures = {key: [share[key] for share in shares] for key in ("count", "of", "rate", "interval")}
        return {"outcome": list(self.rates), **figures}

    def to_pandas(self) -> "pandas.DataFrame":
        """`to_columns` as a data frame."""
        frame: pandas.DataFrame = data_frame(self.to_columns())
        return frame

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<CommandScore {' '.join(f'{outcome}={count}' for outcome, count in self.outcomes.items() if count)}>"

    def _repr_html_(self) -> str:
        return self._notebook


def commands(
    labels: Any, predictions: Any, *, out: str | os.PathLike[str] | None = None, **options: Unpack[CommandOptions]
) -> CommandScore:
    """Gives each turn one outcome, such as `correct` or `false_accept`.

    Each side is a list of dicts, a data frame, an Arrow table or a file, with the columns that `misheard commands`
    reads. Rows pair by id, or by position where the predictions have none. With `grammar`, the predictions are
    transcripts, and may be a column of texts. `out` is a folder to save the run in, for `misheard compare`.
    """
    check_names(options, CommandOptions)
    settings: dict[str, Any] = dict(options)
    threads = positive("threads", settings.pop("threads", None))
    sides = [_rows(labels, "labels"), _rows(predictions, "predictions")]
    if not isinstance(sides[1], Path) and not _id_column(sides[1], options.get("id_column")):
        check_order(labels, predictions, "predictions")
        sides = _with_ids(sides[0], sides[1], options.get("id_column"))

    folder = None if out is None else os.fspath(out)
    views = _native.judge_commands(_as_json(sides[0]), _as_json(sides[1]), as_keys(settings), folder, threads)
    document = json.loads(views["json"])
    warn_caller(document["warnings"])
    known = {"slices": {}, "threshold": None} | document | document["systems"][0]
    known |= {f"_{name}": view for name, view in views.items()}
    return CommandScore(**{field.name: known[field.name] for field in fields(CommandScore)})


def understand(
    sentences: str | Iterable[str],
    *,
    grammar: str | os.PathLike[str],
    lang: str | None = None,
    reject_below: float | None = None,
) -> list[dict[str, Any]]:
    """Tries sentences against a grammar, as `misheard commands --try` does.

    Each gets its `transcript`, `accepted`, `match`, `confidence`, `reason` and `detail`.
    """
    texts = [sentences] if isinstance(sentences, str) else list(sentences)
    options = as_keys({"grammar": grammar, "lang": lang, "reject_below": reject_below})
    document = json.loads(_native.try_sentences(texts, options))
    warn_caller(document["warnings"])
    tried: list[dict[str, Any]] = document["sentences"]
    return tried


def _rows(side: Any, name: str) -> Path | list[_Row | None]:
    if isinstance(side, str | os.PathLike):
        if not os.path.exists(side):
            raise FileNotFoundError(f"{name}={os.fspath(side)!r} names no file; give a file, a table or a list")
        return Path(side)
    rows: list[_Row | None] = []
    for at, row in enumerate(Columns(side, name).rows() if is_table(side) else as_list(side, name)):
        if isinstance(row, Mapping):
            rows.append(plain(row))
        elif name == "predictions" and (isinstance(row, str) or is_missing(row)):
            rows.append({"text": row} if isinstance(row, str) else None)
        else:
            raise TypeError(f"{name}[{at}] must be a dict, not {type(row).__name__}")
    return rows


def _id_column(rows: Iterable[_Row | None], given: str | None) -> str | None:
    columns = list({name: None for row in rows for name in row or ()})
    usual = _native.usual_columns(columns)
    others = [name for name in (usual.get("audio"), "slurp_id") if name in columns]
    return given if given in columns else usual.get("id") or next(iter(others), None)


def _with_ids(labels: Path | list[Any], predictions: list[Any], given: str | None) -> list[Path | list[Any]]:
    """Gives each prediction the id of the label at its position."""
    if isinstance(labels, Path):
        raise TypeError("the predictions have no ids, so they cannot pair with a file of labels; add a column id")
    if len(labels) != len(predictions):
        lengths = f"{len(labels)} and {len(predictions)}"
        raise ValueError(f"with no ids, labels and predictions pair by position, but their lengths are {lengths}")
    column = _id_column(labels, given)
    if column is None:
        column = "id"
        labels = [row | {"id": at} for at, row in enumerate(labels)]
    pairs = zip(labels, predictions, strict=True)
    return [labels, [None if row is None else row | {column: label.get(column)} for label, row in pairs]]


def _as_json(rows: Path | list[Any]) -> Path | list[str | None]:
    return rows if isinstance(rows, Path) else [None if row is None else json.dumps(row) for row in rows]
