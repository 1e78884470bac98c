"""Results as a notebook shows them.

Notebooks strip scripts and style sheets, so styles are inline. Colours are translucent, to suit light and dark themes.
"""

import itertools
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from ._native import with_keywords
from ._run import Run
from .types import Step

_MAX_ROWS = 8
_MAX_STEPS = 300
_MAX_SLICES = 12
_TINTS = {"substitution": "240,170,30", "deletion": "230,60,50", "insertion": "60,130,240"}
_UNMARKED = (None, "filler", "function", "content")
_MEASURES = {"word": "WER", "dictionary": "WER", "syllable": "WER", "char": "CER", "grapheme": "CER"}
_QUIET = "opacity:.7;font-size:.85em"


def percent(rate: float | None) -> str:
    return "–" if rate is None else f"{rate:.2%}"


def span(interval: Sequence[float] | None) -> str:
    return "–" if interval is None else f"{interval[0]:.2%} to {interval[1]:.2%}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        sides = itertools.chain(["left"], itertools.repeat("right"))
        shown = (f"{cell:,}" if isinstance(cell, int) else escape(str(cell)) for cell in cells)
        style = "padding:.15em .6em;text-align"
        return "".join(
            f'<{tag} style="{style}:{side}">{cell}</{tag}>' for cell, side in zip(shown, sides, strict=False)
        )

    body = "".join(f"<tr>{line('td', row)}</tr>" for row in rows)
    head = f'<thead><tr style="border-bottom:1px solid #8886">{line("th", header)}</tr></thead>'
    return f'<table style="border-collapse:collapse;margin:.5em 0">{head}<tbody>{body}</tbody></table>'


def aside(text: str) -> str:
    return f'<div style="{_QUIET};margin-top:.4em;overflow-wrap:anywhere">{escape(text)}</div>'


def framed(document: dict[str, Any], parts: Iterable[str]) -> str:
    """`parts` between the document's warnings and its signature."""
    style = f"border-left:3px solid rgb({_TINTS['substitution']});padding-left:.6em;margin:.4em 0"
    warnings = "".join(f'<div style="{style}">{escape(with_keywords(text))}</div>' for text in document["warnings"])
    # Dollar signs in a transcript are money, not mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{warnings}{"".join(parts)}{aside(document["signature"])}</div>'


def scores(run: Run, shown: Sequence[int]) -> str:
    systems = [run.document["systems"][at] for at in shown]
    measure = _MEASURES.get(run.document["unit"], "error rate")
    counts = {"utterances": "rows", "ref_len": "N", "substitutions": "S", "deletions": "D", "insertions": "I"}
    totals = ([s["name"], percent(s["rate"]), span(s.get("interval")), *(s[key] for key in counts)] for s in systems)
    parts = [table(["system", measure, "95% interval", *counts.values()], totals)]
    if len(systems) > 1:
        parts.append(_differences(run.document.get("comparisons", [])))
    if "kinds" in systems[0]:
        errors = ([s["name"], *(figures["errors"] for figures in s["kinds"].values())] for s in systems)
        parts.append(table(["errors by kind", *systems[0]["kinds"]], errors))
    parts += [_slices(column, systems) for column in systems[0].get("slices", {})]
    return framed(run.document, [*parts, _rows(run, shown)])


def _differences(comparisons: list[dict[str, Any]]) -> str:
    def row(pair: dict[str, Any]) -> list[str]:
        p_value = "–" if pair["p_value"] is None else f"{pair['p_value']:.3f}"
        return [f"{pair['b']} less {pair['a']}", percent(pair["difference"]), span(pair["interval"]), p_value]

    return table(["pair", "difference", "95% interval", "p"], map(row, comparisons))


def _slices(column: str, systems: list[dict[str, Any]]) -> str:
    rates = [{part["value"]: percent(part["rate"]) for part in system["slices"][column]} for system in systems]
    parts = systems[0]["slices"][column]
    rows = (
        [part["value"] + " (thin)" * part["thin"], part["utterances"], *(of.get(part["value"], "–") for of in rates)]
        for part in parts[:_MAX_SLICES]
    )
    more = aside(f"and {len(parts) - _MAX_SLICES:,} more, in .slices") if len(parts) > _MAX_SLICES else ""
    return table([column, "rows", *(system["name"] for system in systems)], rows) + more


def _rows(run: Run, shown: Sequence[int]) -> str:
    rows = run.worst_rows(shown, _MAX_ROWS)
    total = len(run.table.references)
    if not rows:
        return ""
    legend = " ".join(
        f'<span style="background:rgba({tint},.3);padding:0 .3em">{op}</span>' for op, tint in _TINTS.items()
    )
    which = f"The {len(rows)} of {total:,} rows with most errors. " if len(rows) < total else ""
    parts = [f'<div style="{_QUIET};margin-top:1em">{which}Reference above hypothesis: {legend}</div>']
    by_letter = _MEASURES.get(run.document["unit"]) == "CER"
    for row, alignments in zip(rows, run.alignments(rows), strict=True):
        for at in shown:
            errors = run.rows[at]["errors"][row]
            length = run.rows[at]["ref_len"][row]
            name = f" · {run.table.systems[at][0]}" if len(shown) > 1 else ""
            result = "skipped" if errors is None else f"errors {errors:,}/{length:,}"
            parts += [aside(f"{run.row_id(row)}{name} · {result}"), _aligned(alignments[at], by_letter)]
    return "".join(parts)


def _aligned(steps: list[Step], by_letter: bool) -> str:
    more = aside(f"and {len(steps) - _MAX_STEPS:,} more steps") if len(steps) > _MAX_STEPS else ""
    steps = steps[:_MAX_STEPS]
    cells = "".join(_cell(step, by_letter) for step in (_join_hits(steps) if by_letter else steps))
    return f'<div dir="auto" style="line-height:1.35">{cells}</div>{more}'


def _join_hits(steps: list[Step]) -> Iterable[Step]:
    """Letters that are right stay together, so that marks keep their letters and joined scripts their shapes."""
    for is_hit, group in itertools.groupby(steps, lambda step: step.op == "hit"):
        run = list(group)
        said = "".join(step.reference or "" for step in run)
        heard = "".join(step.hypothesis or "" for step in run)
        yield from [Step("hit", said, heard, None)] if is_hit else run


def _cell(step: Step, by_letter: bool) -> str:
    def side(text: str | None) -> str:
        if text is None:
            return "&nbsp;" if step.op == "hit" else "∗"
        return "␣" if text == " " and step.op != "hit" else escape(text)

    style = f"display:inline-block;vertical-align:top;text-align:center;margin:.15em 0;padding:0 {0 if by_letter else 0.25}em"
    if step.op != "hit":
        style += f";border-radius:3px;background:rgba({_TINTS[step.op]},.3)"
    is_marked = step.kind not in _UNMARKED and not by_letter
    kind = f'<br><span style="{_QUIET}">{escape(str(step.kind))}</span>' if is_marked else ""
    return f'<span style="{style}" title="{step.op}">{side(step.reference)}<br>{side(step.hypothesis)}{kind}</span>'
