"""Scores speech recognition, says which errors it makes, and transcribes.

>>> import misheard
>>> misheard.wer(["Gate nine is open.", "We can't stay."], ["gate 9 is open", "we can stay"])
0.125

Keywords have the names and values of the `misheard` command's options, and give the same figures.
"""

from . import _native, worker
from ._accumulator import Accumulator
from ._bench import Bench, DryRun, bench
from ._commands import CommandScore, commands, understand
from ._native import MisheardWarning
from ._rates import cer, normalize, wer
from ._results import Comparison, Score
from ._sampling import Estimate, Sample, estimate, sample
from ._score import compare, score
from ._transcriber import Transcriber

__version__ = _native.VERSION

__all__ = [
    "Accumulator",
    "Bench",
    "CommandScore",
    "Comparison",
    "DryRun",
    "Estimate",
    "MisheardWarning",
    "Sample",
    "Score",
    "Transcriber",
    "bench",
    "cer",
    "commands",
    "compare",
    "estimate",
    "normalize",
    "sample",
    "score",
    "understand",
    "wer",
    "worker",
]
