"""Alignments and common errors as text, laid out as jiwer lays them out, since scripts read them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from .process import AlignmentChunk, CharacterOutput, WordOutput

__all__ = ["collect_error_counts", "visualize_alignment", "visualize_error_counts"]

_Output: TypeAlias = WordOutput | CharacterOutput
_Column: TypeAlias = tuple[str, str, str]

_LABELS = ("REF: ", "HYP: ", "     ")
_MARKS = {"equal": " ", "substitute": "S", "delete": "D", "insert": "I"}


def _gap(output: _Output) -> str:
    return "" if hasattr(output, "cer") else " "


def _runs(output: _Output, sentence: int) -> Iterator[tuple[str, list[str], list[str]]]:
    ref_side = output.references[sentence]
    hyp_side = output.hypotheses[sentence]
    chunk: AlignmentChunk
    for chunk in output.alignments[sentence]:
        yield (
            chunk.type,
            ref_side[chunk.ref_start_idx : chunk.ref_end_idx],
            hyp_side[chunk.hyp_start_idx : chunk.hyp_end_idx],
        )


def _columns(output: _Output, sentence: int) -> Iterator[_Column]:
    for op, ref_side, hyp_side in _runs(output, sentence):
        for at in range(max(len(ref_side), len(hyp_side))):
            above = ref_side[at] if ref_side else "*"
            below = hyp_side[at] if hyp_side else "*"
            width = max(len(above), len(below), 1)
            above, below = (text.rjust(width, "*" if text == "*" else " ") for text in (above, below))
            yield above, below, _MARKS[op].rjust(width)


def _sentence(output: _Output, sentence: int, line_width: int | None) -> str:
    gap = _gap(output)
    used = len(_LABELS[0])
    bands: list[list[_Column]] = [[]]
    for column in _columns(output, sentence):
        if line_width is not None and used + len(column[0]) > line_width:
            bands.append([])
            used = len(_LABELS[0])
        bands[-1].append(column)
        used += len(column[0]) + len(gap)

    def drawn(band: list[_Column]) -> str:
        lines = (label + "".join(column[at] + gap for column in band) for at, label in enumerate(_LABELS))
        return "".join(line.removesuffix(gap) + "\n" for line in lines)

    return f"=== SENTENCE {sentence + 1} ===\n\n" + "\n".join(map(drawn, bands))


def _summary(output: _Output) -> str:
    counts = " ".join(
        f"{name}={getattr(output, name)}" for name in ("substitutions", "deletions", "insertions", "hits")
    )
    names = ["cer"] if hasattr(output, "cer") else ["mer", "wil", "wip", "wer"]
    rates = "".join(f"{name}={getattr(output, name):.2%}\n" for name in names)
    return f"=== SUMMARY ===\nnumber of sentences: {len(output.alignments)}\n{counts}\n\n{rates}"


def visualize_alignment(
    output: _Output, show_measures: bool = True, skip_correct: bool = True, line_width: int | None = None
) -> str:
    """Each reference above its hypothesis, with a letter under each error."""
    blocks = [
        _sentence(output, at, line_width)
        for at, chunks in enumerate(output.alignments)
        if not skip_correct or any(chunk.type != "equal" for chunk in chunks)
    ]
    return "\n".join([*blocks, _summary(output)] if show_measures else blocks)


def collect_error_counts(output: _Output) -> tuple[dict[tuple[str, str], int], dict[str, int], dict[str, int]]:
    """How often each run of tokens was substituted, inserted and deleted, in that order."""
    tallies: dict[str, dict[Any, int]] = {op: defaultdict(int) for op in ("substitute", "insert", "delete")}
    gap = _gap(output)
    for sentence in range(len(output.alignments)):
        for op, ref_side, hyp_side in _runs(output, sentence):
            if op in tallies:
                key = (gap.join(ref_side), gap.join(hyp_side)) if op == "substitute" else gap.join(ref_side or hyp_side)
                tallies[op][key] += 1
    return tallies["substitute"], tallies["insert"], tallies["delete"]


def _ranked(tally: Mapping[Any, int], top_k: int | None) -> str:
    if not tally:
        return "none"
    commonest = sorted(tally, key=lambda key: -tally[key])[:top_k]
    sides = {key: (key,) if isinstance(key, str) else key for key in commonest}
    width = max((len(text) for texts in sides.values() for text in texts), default=0)
    return "".join(f"{' --> '.join(text.ljust(width) for text in sides[key])} = {tally[key]}x\n" for key in commonest)


def visualize_error_counts(
    output: _Output,
    show_substitutions: bool = True,
    show_insertions: bool = True,
    show_deletions: bool = True,
    top_k: int | None = None,
) -> str:
    """The errors of each kind, commonest first."""
    wanted = {"SUBSTITUTIONS": show_substitutions, "INSERTIONS": show_insertions, "DELETIONS": show_deletions}
    tallies: Iterator[tuple[str, Any]] = zip(wanted, collect_error_counts(output), strict=True)
    blocks = [f"=== {title} ===\n{_ranked(tally, top_k)}" for title, tally in tallies if wanted[title]]
    return "\n".join(blocks).removesuffix("\n")
