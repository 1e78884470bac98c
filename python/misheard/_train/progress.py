"""`training.json`: a run's settings, and its rate on the dev set at each checkpoint."""

import json
import os
from collections.abc import Callable
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

VERSION = 1
_FILE = "training.json"


@dataclass
class Settings:
    model: str
    steps: int
    batch: int
    learning_rate: float
    rank: int
    check_every: int
    decoder_only: bool
    no_weights: bool
    seed: int


@dataclass
class Check:
    step: int
    loss: float | None
    dev_rate: float | None


def replace(path: Path, write: Callable[[Path], object]) -> None:
    """Writes `path` so that a stop leaves the old file or the whole new one."""
    draft = path.with_name(f".{path.name}.draft")
    write(draft)
    os.replace(draft, path)


@dataclass
class Progress:
    folder: Path
    settings: Settings
    rows: str
    # The first is of the model as it came.
    checks: list[Check] = field(default_factory=list)

    @classmethod
    def open(cls, folder: Path, settings: Settings, rows: str) -> Self:
        path = folder / _FILE
        if not path.exists():
            if folder.exists() and any(folder.iterdir()):
                raise ValueError(f"{folder} holds other files; give --out a new or empty folder")
            return cls(folder, settings, rows)
        try:
            stored = json.loads(path.read_text(encoding="utf-8"))
            if stored["version"] > VERSION:
                raise ValueError(f"{path} is from a later release of misheard; upgrade to open it")
            changed = [name for name, value in asdict(settings).items() if stored["settings"][name] != value]
            differences = [f"--{name.replace('_', '-')}" for name in changed] + ["rows"] * (stored["rows"] != rows)
            checks = [Check(**check) for check in stored["checks"]]
        except (KeyError, TypeError, json.JSONDecodeError) as error:
            raise ValueError(f"{path} is damaged ({error}); give another --out") from None
        if differences:
            raise ValueError(f"{folder} holds a run with other {', '.join(differences)}; give another --out")
        return cls(folder, settings, rows, checks)

    @property
    def is_finished(self) -> bool:
        return bool(self.checks) and self.checks[-1].step == self.settings.steps

    @property
    def best(self) -> Check:
        """The trained checkpoint with the lowest dev rate, and of several such the last."""
        return min(self.checks[1:], key=lambda check: (check.dev_rate or 0.0, -check.step))

    def save(self) -> None:
        checks = [asdict(check) for check in self.checks]
        stored = {"version": VERSION, "settings": asdict(self.settings), "rows": self.rows, "checks": checks}
        self.folder.mkdir(parents=True, exist_ok=True)
        replace(self.folder / _FILE, lambda path: path.write_text(json.dumps(stored, indent=2) + "\n", "utf-8"))

    def result(self) -> dict[str, Any]:
        checks = [asdict(check) for check in self.checks]
        return {"schema": 1, "adapter": str(self.folder), "step": self.best.step, "checks": checks}

    def in_words(self, sets: Path) -> str:
        before = self.checks[0].dev_rate
        after = self.best.dev_rate
        lines = [f"{self.folder} holds the adapter of step {self.best.step} of {self.settings.steps}."]
        if before is None or after is None:
            lines.append("There is no dev set with words, so nothing shows yet whether it helps.")
        elif after < before:
            lines.append(f"The dev error rate fell from {before:.1%} to {after:.1%}. The step was chosen by that rate,")
            lines.append("so only the test set gives a fair figure.")
        else:
            lines.append(f"Training did not help: the dev error rate was {before:.1%} before, and is {after:.1%}.")
        return "\n".join(
            [*lines, f"Next: misheard transcribe {sets / 'test.jsonl'} --model {self.folder} -o after.jsonl"]
        )
