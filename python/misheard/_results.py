"""What `score` and `compare` give."""

import json
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Any, Self

from ._run import Run, data_frame
from .types import (
    Capitals,
    Confidence,
    Confusion,
    Dialect,
    Difference,
    Finding,
    Interval,
    Kind,
    KindFigures,
    Punctuation,
    Slice,
    Step,
    Terms,
)

if TYPE_CHECKING:
    import pandas


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class _Result:
    signature: str
    """All that the figures depend on. Figures with different signatures do not compare."""
    unit: str
    notes: list[str]
    """What the figures cannot show."""
    warnings: list[str]
    """What may make them misleading."""
    _run: Run

    def to_dict(self) -> dict[str, Any]:
        """The document that `misheard score --json` prints for the run, with all its systems."""
        document: dict[str, Any] = json.loads(self._run.json)
        return document

    def to_html(self) -> str:
        """The page that `misheard score --html` writes for the run."""
        return self._run.page()

    def __str__(self) -> str:
        return self._run.text


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Score(_Result):
    """One system's figures. Rates are fractions, and None where their denominator is zero.

    `print` gives the command's report. In a notebook it shows its worst rows, aligned.
    """

    name: str
    utterances: int
    missing: int
    """The rows that had no hypothesis."""
    ref_len: int
    hits: int
    substitutions: int
    deletions: int
    insertions: int
    errors: int
    rate: float | None
    mer: float | None
    wil: float | None
    utterance_error_rate: float | None
    punctuation: Punctuation | None
    """This and `capitals` are None without `punctuation=True`."""
    capitals: Capitals | None
    interval: Interval | None
    """The ends of the rate's 95% interval. This and all below are None or empty after a brief run."""
    weighted_rate: float | None
    severity: float | None
    """The sum of the rows' points, of which less is better."""
    severity_rate: float | None
    severity_parts: dict[str, float]
    critical_utterance_rate: float | None
    not_looked_for: list[dict[str, Any]]
    """The critical errors that these rows gave no way to find."""
    kinds: dict[Kind, KindFigures]
    """Their errors add up to `errors`."""
    confusions: list[Confusion]
    confusions_by_kind: dict[str, list[Confusion]]
    findings: list[Finding]
    slices: dict[str, list[Slice]]
    slice_gaps: dict[str, dict[str, Any]]
    dialect: Dialect | None
    terms: Terms | None
    by_term: list[dict[str, Any]]
    confidence: Confidence | None
    _system: int

    @classmethod
    def _of(cls, run: Run, system: int) -> Self:
        empty: dict[str, Any] = {"kinds": {}, "confusions": [], "findings": [], "slices": {}, "slice_gaps": {}}
        empty |= {"severity_parts": {}, "not_looked_for": [], "confusions_by_kind": {}, "by_term": []}
        known = empty | run.document | run.document["systems"][system] | {"_run": run, "_system": system}
        return cls(**{field.name: known.get(field.name) for field in fields(cls)})

    def alignment(self, row: int = 0) -> list[Step]:
        """The steps of the row at this position."""
        rows = len(self._run.table.references)
        if not -rows <= row < rows:
            raise IndexError(f"there is no row {row} among {rows}")
        return self._run.alignments([row])[0][self._system]

    def to_columns(self) -> dict[str, list[Any]]:
        """Each row's texts, slices, counts and rates, as any library of data frames takes them."""
        return self._run.columns(self._system)

    def to_pandas(self) -> "pandas.DataFrame":
        """`to_columns` as a data frame, with the index of the pandas columns that were scored."""
        frame: pandas.DataFrame = data_frame(self.to_columns(), self._run.table.index)
        return frame

    def __repr__(self) -> str:
        return f"<Score rate={self.rate} errors={self.errors} ref_len={self.ref_len} utterances={self.utterances}>"

    def _repr_html_(self) -> str:
        return self._run.of_system(self._system).notebook()


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Comparison(_Result):
    """Several systems on the same references."""

    scores: dict[str, Score]
    differences: list[Difference]
    """One for each two systems."""

    @classmethod
    def _of(cls, run: Run) -> Self:
        scores = [Score._of(run, system) for system in range(len(run.rows))]
        return cls(
            **{name: run.document[name] for name in ("signature", "unit", "notes", "warnings")},
            scores={score.name: score for score in scores},
            differences=run.document.get("comparisons", []),
            _run=run,
        )

    def to_columns(self) -> dict[str, list[Any]]:
        """The rows of each system in turn, with a column `system`."""
        columns: dict[str, list[Any]] = {"system": []}
        for score in self.scores.values():
            own = score.to_columns()
            columns["system"] += [score.name] * len(own["errors"])
            for name, values in own.items():
                columns.setdefault("meta_system" if name == "system" else name, []).extend(values)
        return columns

    def to_pandas(self) -> "pandas.DataFrame":
        """`to_columns` as a data frame, in which each system's rows have the index of the columns that were scored."""
        index = self._run.table.index
        repeated = None if index is None else index.append([index] * (len(self.scores) - 1))
        frame: pandas.DataFrame = data_frame(self.to_columns(), repeated)
        return frame

    def __repr__(self) -> str:
        return f"<Comparison {' '.join(f'{name}={score.rate}' for name, score in self.scores.items())}>"

    def _repr_html_(self) -> str:
        return self._run.notebook()
