"""The whole analysis, of one system or several."""

from collections.abc import Mapping, Sequence
from typing import Any, Unpack

from ._columns import column_keys, is_table
from ._options import NEED_ANALYSIS, warn_if_misleading
from ._results import Comparison, Score
from ._run import Run, warn_caller
from ._table import Table
from .types import Options, Texts


def score(
    references: Texts,
    hypotheses: Texts | None,
    *,
    meta: Any = None,
    by: str | Sequence[str] = (),
    speaker_column: str | None = None,
    train: Texts | None = None,
    brief: bool = False,
    **options: Unpack[Options],
) -> Score:
    """The counts and rates, their interval, and the kinds of error.

    `meta` is a table with a row for each reference, in the same order. Its `id`, `speaker`, `recording`, `lang` and
    `terms` columns mean what they do in a file, and `by` names those to slice by. `train` holds training texts, and
    adds the slice `seen`. `brief` stops at counts and rates.
    """
    run = _run(Table.of(references, {"hypotheses": hypotheses}, meta, by, train, brief, speaker_column), options)
    warn_if_misleading(options, is_plain_rate=False)
    warn_caller(run.document["warnings"])
    return Score._of(run, 0)


def compare(
    references: Texts,
    systems: Mapping[str, Texts] | Any,
    *,
    meta: Any = None,
    by: str | Sequence[str] = (),
    speaker_column: str | None = None,
    train: Texts | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """As `score` for each of the named `systems`, with a paired test of the difference between each two."""
    table: Any = systems
    if hasattr(table, "items"):
        named = list(table.items())
    else:
        named = [(name, table[name]) for name in column_keys(table)] if is_table(table) else []
    if len(named) < 2 or len(dict(named)) < len(named):
        raise ValueError('systems must name two or more columns, each once, as in {"old": old, "new": new}')
    systems = dict(named)
    run = _run(Table.of(references, systems, meta, by, train, brief=False, speaker_column=speaker_column), options)
    warn_if_misleading(options, is_plain_rate=False)
    warn_caller(run.document["warnings"])
    return Comparison._of(run)


def _run(table: Table, options: Mapping[str, Any]) -> Run:
    unmet = [name for name in sorted(NEED_ANALYSIS) if options.get(name) is not None] + ["by or train"] * bool(table.by)
    if table.brief and unmet:
        raise ValueError(f"brief=True leaves out the analysis that {unmet[0]} asks for")
    return Run(table, options)
