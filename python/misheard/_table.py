"""What one run scores, gathered from the caller's columns."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from . import _native
from ._columns import Columns, as_list, check_order, index_of, label, paired

_SEEN = "seen"
_FACTS = {"id": "ids", "speaker": "speakers", "recording": "recordings", "lang": "languages", "terms": "terms"}


@dataclass
class Table:
    """The native module reads these fields by name. A column of facts is empty, or as long as the references."""

    references: list[Any]
    systems: list[tuple[str, list[Any]]]
    brief: bool
    ids: list[str] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)
    recordings: list[str] = field(default_factory=list)
    languages: list[str] = field(default_factory=list)
    terms: list[str] = field(default_factory=list)
    by: list[list[str]] = field(default_factory=list)
    columns: list[tuple[str, list[str]]] = field(default_factory=list)
    train: list[Any] | None = None
    index: Any = None
    """The caller's pandas index, so that the rows of a result can be assigned back."""

    @classmethod
    def of(
        cls,
        references: Any,
        systems: Mapping[str, Any],
        meta: Any,
        by: str | Sequence[str],
        train: Any,
        brief: bool,
        speaker_column: str | None = None,
    ) -> Self:
        # The lists are copied because a result aligns its rows later, when the caller's may have changed.
        listed = list(as_list(references, "references"))
        lined_up = references if isinstance(references, str) else listed
        hypotheses = [
            (str(name), list(paired(lined_up, column, ("references", str(name)))[1]))
            for name, column in systems.items()
        ]
        table = cls(listed, hypotheses, brief)

        slices = [by] if isinstance(by, str) else as_list(by, "by")
        if not all(isinstance(names, str) for names in slices) or (slices and meta is None and train is None):
            raise TypeError('by names columns of meta, as in meta={"accent": accents}, by="accent"')
        table.by = [[name.strip() for name in names.split(",")] for names in slices]
        wanted = dict.fromkeys(name for names in table.by for name in names)
        if isinstance(train, str) and os.path.isfile(train):
            raise TypeError("train must be a column of the training texts; the misheard command reads them from files")
        if train is not None:
            table.train = list(as_list(train, "train"))
            table.by += [] if [_SEEN] in table.by else [[_SEEN]]
            wanted.pop(_SEEN, None)

        columns = Columns({} if meta is None else meta, "meta")
        given = [("references", references), *systems.items(), *(("meta", part) for part in columns.parts())]
        indexed = [(name, column) for name, column in given if index_of(column) is not None]
        for name, column in indexed[1:]:
            check_order(indexed[0][1], column, str(name))
        table.index = next((column.index for _, column in indexed if len(column) == len(listed)), None)

        def labels(name: str) -> list[str]:
            return [label(value) for value in columns.values(name, len(listed))]

        for fact, name in _native.usual_columns(columns.names).items():
            if fact in _FACTS:
                setattr(table, _FACTS[fact], labels(name))
        if speaker_column is not None:
            table.speakers = labels(speaker_column)
        table.columns = [(name, labels(name)) for name in wanted]
        return table

    def take(self, rows: Sequence[int]) -> Self:
        """These rows, with all that their alignments depend on."""

        def part(column: list[Any]) -> list[Any]:
            return [column[row] for row in rows] if column else []

        facts: dict[str, Any] = {name: part(getattr(self, name)) for name in _FACTS.values()}
        systems = [(name, part(column)) for name, column in self.systems]
        return dataclasses.replace(
            self, references=part(self.references), systems=systems, by=[], columns=[], train=None, index=None, **facts
        )
