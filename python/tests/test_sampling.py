"""`sample` and `estimate` give what the commands give."""

import json
import random
import subprocess
import sys
from pathlib import Path

import pytest

import misheard


@pytest.fixture
def pool(tmp_path: Path) -> Path:
    generator = random.Random(1)
    said = [generator.choices(["river", "stone", "not", "garden"], k=12) for _ in range(400)]
    for name, rate in {"truth": 0, "good": 0.05, "poor": 0.2}.items():
        texts = [" ".join(name if generator.random() < rate else word for word in words) for words in said]
        (tmp_path / f"{name}.txt").write_text("".join(f"u{at} {text}\n" for at, text in enumerate(texts)))
    return tmp_path


def test_a_sample_leads_to_the_estimate_of_the_command(pool: Path) -> None:
    drawn = misheard.sample(
        {"new": pool / "good.txt", "old": pool / "poor.txt"}, budget_words=600, out=pool / "s.jsonl"
    )
    larger = misheard.sample(extend=drawn, budget_words=600)
    assert [len(drawn.rows), len(larger.rows)] == [50, 100]

    estimate = misheard.estimate(larger, pool / "truth.txt", normalize="basic")
    command = [sys.executable, "-m", "misheard", "estimate", pool / "s.jsonl", pool / "truth.txt"]
    printed = subprocess.run([*command, "--normalize", "basic", "--json"], capture_output=True, check=True).stdout
    assert estimate.to_dict() == json.loads(printed)
    assert estimate.verdict is not None
    assert (estimate.verdict["leader"], estimate.verdict["settled"]) == ("new", True)
    assert estimate.to_columns()["name"] == ["new", "old"]
    assert all("The lead is settled" in view for view in (str(estimate), estimate.to_html(), estimate._repr_html_()))


def test_faults_are_told_in_keywords(pool: Path) -> None:
    with pytest.raises(ValueError, match="budget_words="):
        misheard.sample(pool / "good.txt")
    with pytest.raises(FileNotFoundError, match="not the texts"):
        misheard.sample(["river stone"], budget_words=99)
    with pytest.warns(misheard.MisheardWarning, match="wide and rough"):
        unsaved = misheard.sample([pool / "good.txt"], budget_words=120)
    with pytest.raises(ValueError, match="was not saved"):
        misheard.estimate(unsaved, pool / "truth.txt")
