"""One run of the scorer, with what is needed to align its rows later."""

import dataclasses
import heapq
import json
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from . import _native
from ._columns import plain
from ._options import resolved, scorer_for
from ._table import Table
from .types import Step

_NOTEBOOK_ROWS = 8


def warn_caller(messages: Sequence[str]) -> None:
    """To be called by a public function: the warnings point at the line that called it."""
    for message in messages:
        warnings.warn(_native.with_keywords(message), _native.MisheardWarning, stacklevel=3)


def data_frame(data: Any, index: Any = None) -> Any:
    try:
        import pandas
    except ImportError:
        raise ImportError("to_pandas needs pandas; install it, or use to_columns or to_dict") from None
    return pandas.DataFrame(data, index=index)


class Run:
    def __init__(self, table: Table, options: Mapping[str, Any]) -> None:
        self.table = table
        self.options = resolved(options)
        self.json, self.text, self.seen, self.rows = scorer_for(self.options).score(table)
        self.document: dict[str, Any] = json.loads(self.json)

    def page(self) -> str:
        return scorer_for(self.options).page(self.table)

    def alignments(self, rows: Sequence[int]) -> list[list[list[Step]]]:
        """By row and system. They are made again when asked for, since keeping all would cost more than scoring."""
        aligned = scorer_for(self.options).align(self.table.take(rows))
        return [[[Step(*step) for step in steps] for steps in systems] for systems in aligned]

    def of_system(self, system: int) -> "Run":
        """The run of this system alone."""
        if len(self.table.systems) == 1:
            return self
        return Run(dataclasses.replace(self.table, systems=[self.table.systems[system]]), self.options)

    def notebook(self) -> str:
        rows = self._worst_rows()
        table = self.table.take(rows)
        table.ids = table.ids or [str(row) for row in rows]
        return scorer_for(self.options).notebook(self.json, table, len(self.table.references))

    def _worst_rows(self) -> list[int]:
        """Those with most errors, or all where there are few."""
        rows = range(len(self.table.references))
        if len(rows) <= _NOTEBOOK_ROWS:
            return list(rows)
        errors = [sum(filter(None, row)) for row in zip(*(system["errors"] for system in self.rows), strict=True)]
        return [row for row in heapq.nlargest(_NOTEBOOK_ROWS, rows, key=errors.__getitem__) if errors[row]]

    def columns(self, system: int) -> dict[str, list[Any]]:
        table = self.table
        facts = dict(table.columns) | ({"seen": self.seen} if table.train is not None else {})
        own = {
            "reference": [_text(cell) for cell in table.references],
            "hypothesis": [_text(cell) for cell in table.systems[system][1]],
            **self.rows[system],
        }
        # A slice's column must not hide a figure of the same name.
        facts = {f"meta_{name}" if name in own else name: values for name, values in facts.items()}
        columns = ({"id": table.ids} if table.ids else {}) | facts | own
        return {name: list(values) for name, values in columns.items()}


def _text(cell: Any) -> str | None:
    if isinstance(cell, dict):
        return cell.get("text") or " ".join(
            segment.get("text", "").strip() for segment in plain(cell.get("segments")) or []
        )
    return cell if isinstance(cell, str) else None
