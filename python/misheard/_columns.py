"""Columns and tables of any library as plain lists. None of those libraries is imported."""

import json
import math
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from collections.abc import Set as AbstractSet
from typing import Any


def as_list(column: Any, name: str) -> list[Any]:
    """The values of a column, or the one text or transcript that is given in its place."""
    if type(column) is list:
        return column
    if isinstance(column, str) or (isinstance(column, dict) and _is_transcript(column)):
        return [column]
    if isinstance(column, os.PathLike):
        raise TypeError(f"{name} must hold texts, not name a file; the misheard command scores files")
    if is_table(column) or isinstance(column, AbstractSet | bytes | bytearray) or not isinstance(column, Iterable):
        raise TypeError(f"{name} must be a str or one column of them, not {type(column).__name__}")
    for method in ("to_pylist", "tolist", "to_list"):
        if hasattr(column, method):
            values = getattr(column, method)()
            return values if isinstance(values, list) else [values]
    return list(column)


def _is_transcript(row: dict[Any, Any]) -> bool:
    return isinstance(row.get("text"), str) or "segments" in row


def index_of(column: Any) -> Any:
    """That of a pandas column or frame, else None."""
    return column.index if hasattr(type(column), "iloc") else None


def check_order(first: Any, other: Any, name: str) -> None:
    """pandas users expect rows to pair by index, and would not notice that shuffled rows pair by position."""
    one = index_of(first)
    another = index_of(other)
    if one is None or another is None or len(one) != len(another) or one.equals(another):
        return
    if list(one) != list(another) and Counter(one) == Counter(another):
        raise ValueError(
            f"rows pair by position, but the index of {name} has another column's labels in another order; "
            "use sort_index() on both, or reset_index(drop=True) if the order is right"
        )


def paired(references: Any, hypotheses: Any, names: tuple[str, str] = ("references", "hypotheses")) -> tuple[Any, Any]:
    check_order(references, hypotheses, names[1])
    # One row's hypothesis may be missing, as when a function is applied to the rows of a frame.
    if isinstance(references, str) and is_missing(hypotheses):
        hypotheses = [None]
    return as_list(references, names[0]), as_list(hypotheses, names[1])


def is_missing(value: Any) -> bool:
    is_nan = isinstance(value, float) and math.isnan(value)
    return value is None or is_nan or type(value).__name__ in ("NAType", "NaTType")


def _is_arrow_map(value: Any) -> bool:
    """Arrow gives a map as pairs, each with its own name."""
    if not isinstance(value, list) or not value:
        return False
    names = {item[0] for item in value if isinstance(item, tuple) and len(item) == 2 and isinstance(item[0], str)}
    return len(names) == len(value)


def plain(value: Any) -> Any:
    """A cell as JSON can hold it. Bytes, such as audio, are dropped."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if is_missing(value) or isinstance(value, bytes):
        return None
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    if _is_arrow_map(value):
        return plain(dict(value))
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value if isinstance(value, str | int | float) else str(value)


def label(value: Any) -> str:
    """A cell as the command reads it from a file: nothing is empty, and a whole number has no point."""
    if type(value) is not str:
        value = plain(value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, str):
        return value.strip()
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def is_table(value: Any) -> bool:
    # Asking the type keeps pandas from answering for a row that is labelled so.
    return isinstance(value, Mapping) or hasattr(type(value), "column_names") or hasattr(type(value), "columns")


def column_keys(table: Any) -> Iterable[Any]:
    keys: Iterable[Any] = table if isinstance(table, Mapping) else getattr(table, "column_names", None) or table.columns
    return keys


class Columns:
    """A data frame, an Arrow table, a mapping of columns or a list of rows. Only columns that are asked for are read."""

    def __init__(self, table: Any, name: str) -> None:
        if not is_table(table):
            rows = [] if isinstance(table, str) else as_list(table, name)
            if isinstance(table, str) or not all(isinstance(row, Mapping) for row in rows):
                raise TypeError(f"{name} must be a table: a data frame, a dict of columns or a list of dicts")
            table = {key: [row.get(key) for row in rows] for key in {key: None for row in rows for key in row}}
        self._table = table
        self._name = name
        self._keys = {str(key): key for key in column_keys(table)}
        self.names = list(self._keys)

    def values(self, column: str, rows: int | None = None) -> list[Any]:
        alike = [name for name in self.names if name.casefold() == column.casefold()]
        column = alike[0] if len(alike) == 1 else column
        if column not in self._keys:
            raise ValueError(f"{self._name} has no column {column!r}; it has {', '.join(self.names) or 'none'}")
        values = as_list(self._table[self._keys[column]], f"{self._name}[{column!r}]")
        if rows is not None and len(values) != rows:
            raise ValueError(f"{self._name}[{column!r}] has a length of {len(values)}, and there are {rows} rows")
        return values

    def parts(self) -> list[Any]:
        """Those that may have an index."""
        return list(self._table.values()) if isinstance(self._table, Mapping) else [self._table]

    def rows(self) -> list[dict[str, Any]]:
        length = len(self.values(self.names[0])) if self.names else 0
        cells = zip(*(self.values(name, length) for name in self.names), strict=True)
        return [dict(zip(self.names, row, strict=True)) for row in cells]
