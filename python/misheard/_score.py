"""The whole analysis, of one system or several."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from ._results import Comparison, Score
from ._run import Run, warn_caller
from ._table import Table
from .types import Options, Texts

_NEED_ANALYSIS = ("dialect", "lexicon", "terms", "weight", "hide_below", "error_target")


def score(
    references: Texts,
    hypotheses: Texts | None,
    *,
    meta: Any = None,
    by: str | Sequence[str] = (),
    train: Texts | None = None,
    brief: bool = False,
    **options: Unpack[Options],
) -> Score:
    """The counts and rates, their interval, and the kinds of error.

    `meta` is a table with a row for each reference, in the same order. Its `id`, `speaker`, `recording`, `lang` and
    `terms` columns mean what they do in a file, and `by` names those to slice by. `train` holds training texts, and
    adds the slice `seen`. `brief` stops at counts and rates.
    """
    run = _run(Table.of(references, {"hypotheses": hypotheses}, meta, by, train, brief), options)
    warn_caller(run.document["warnings"])
    return Score._of(run, 0)


def compare(
    references: Texts,
    systems: Mapping[str, Texts],
    *,
    meta: Any = None,
    by: str | Sequence[str] = (),
    train: Texts | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """As `score` for each of the named `systems`, with a paired test of the difference between each two."""
    if not hasattr(systems, "items") or len(dict(systems.items())) < 2:
        raise ValueError('systems must name two or more columns of hypotheses, as in {"old": old, "new": new}')
    run = _run(Table.of(references, systems, meta, by, train, brief=False), options)
    warn_caller(run.document["warnings"])
    return Comparison._of(run)


def _run(table: Table, options: Mapping[str, Any]) -> Run:
    unmet = [name for name in _NEED_ANALYSIS if options.get(name) is not None] + ["by or train"] * bool(table.by)
    if table.brief and unmet:
        raise ValueError(f"brief=True leaves out the analysis that {unmet[0]} asks for")
    return Run(table, options)
