"""Times the Python package beside jiwer and a RapidFuzz loop in one process, and prints Markdown tables.

It needs a release build of the package: `.venv/bin/pip install .`
"""

import functools
import time
from collections.abc import Callable, Mapping
from typing import Any

import jiwer
import workloads
from rapidfuzz.distance.Levenshtein import distance

import misheard
import misheard.jiwer

PAIRS = 200_000
SHORT_PAIRS = 20_000
RUNS = 7
# A slow peer is run again only while it has used less than this many seconds.
PATIENCE = 20

Rate = Callable[[Any, Any], float | None]
# Wall seconds, then processor seconds over all threads.
Times = list[tuple[float, float]]


def rapidfuzz_loop(references: list[str], hypotheses: list[str]) -> float:
    errors = words = 0
    for reference, hypothesis in zip(references, hypotheses, strict=True):
        said = reference.split()
        errors += distance(said, hypothesis.split())
        words += len(said)
    return errors / words


def rapidfuzz_pair(reference: str, hypothesis: str) -> float:
    said = reference.split()
    return distance(said, hypothesis.split()) / len(said)


def rate_of_counts(output: Any) -> float:
    wrong = output.substitutions + output.deletions
    return float((wrong + output.insertions) / (wrong + output.hits))


def each_pair(rate: Rate) -> Rate:
    """The mean of the pairs' rates, which shows that the tools agree."""
    return lambda references, hypotheses: sum(filter(None, map(rate, references, hypotheses))) / len(references)


def in_turns(tools: Mapping[str, Rate], pairs: list[tuple[str, str]]) -> dict[str, tuple[Times, float | None]]:
    """The tools take turns, so that a busy moment on the machine slows them alike."""
    references, hypotheses = map(list, zip(*pairs, strict=True))
    times: dict[str, Times] = {name: [] for name in tools}
    rates = {}
    for _ in range(RUNS):
        for name, tool in tools.items():
            if sum(wall for wall, _ in times[name]) < PATIENCE:
                wall = time.perf_counter()
                processor = time.process_time()
                rates[name] = tool(references, hypotheses)
                times[name].append((time.perf_counter() - wall, time.process_time() - processor))
    return {name: (times[name], rates[name]) for name in tools}


def report(title: str, results: dict[str, tuple[Times, float | None]], unit: str, scale: float) -> None:
    print(f"\n| {title} | first run | best | processor time | jiwer / it | RapidFuzz / it | rate |\n{'|---' * 7}|")
    best = {name: min(times)[0] for name, (times, _) in results.items()}
    for name, (times, rate) in results.items():
        spent = (f"{seconds * scale:.3f} {unit}" for seconds in (times[0][0], best[name], min(t[1] for t in times)))
        ratios = (f"{best[peer] / best[name]:.2f}" for peer in ("`jiwer.wer`", "RapidFuzz"))
        print(f"| {name} | {' | '.join([*spent, *ratios])} | {rate:.6f} |", flush=True)


def main() -> None:
    speaker = workloads.Speaker(seed=7)
    tools: dict[str, Rate] = {"`misheard.wer`": misheard.wer, "`misheard.jiwer.wer`": misheard.jiwer.wer}
    peers: dict[str, Rate] = {"`jiwer.wer`": jiwer.wer}

    in_bulk: dict[str, Rate] = {"`misheard.wer`, one thread": functools.partial(misheard.wer, threads=1)}
    in_bulk["`misheard.jiwer.process_words`"] = lambda *sides: rate_of_counts(misheard.jiwer.process_words(*sides))
    in_bulk["`jiwer.process_words`"] = lambda *sides: rate_of_counts(jiwer.process_words(*sides))
    pairs = [speaker.plain_pair(5, 35) for _ in range(PAIRS)]
    report(f"{PAIRS:,} pairs", in_turns(tools | in_bulk | peers | {"RapidFuzz": rapidfuzz_loop}, pairs), "s", 1)

    singly = {name: each_pair(rate) for name, rate in (tools | peers | {"RapidFuzz": rapidfuzz_pair}).items()}
    for shortest, longest in [(8, 12), (2, 4)]:
        pairs = [speaker.plain_pair(shortest, longest) for _ in range(SHORT_PAIRS)]
        report(f"one pair of {shortest} to {longest} words", in_turns(singly, pairs), "µs", 1e6 / SHORT_PAIRS)


if __name__ == "__main__":
    main()
