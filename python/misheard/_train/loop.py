"""The training loop, which can be stopped at any moment and resumed from its last checkpoint."""

import itertools
import math
import os
import statistics
import tempfile
from pathlib import Path

import peft
import torch
from tqdm import tqdm

from .._accumulator import Accumulator
from .examples import Example, Sets
from .progress import Check, Progress, replace
from .whisper import Whisper

_WARM_UP_SHARE = 0.1


def run(sets: Sets, progress: Progress, device: str | None, threads: int | None) -> None:
    settings = progress.settings
    if threads:
        torch.set_num_threads(threads)
    torch.manual_seed(settings.seed)
    whisper = Whisper(settings, device)
    for example in tqdm(sets.train + sets.dev, "checking rows", leave=False, disable=None):
        whisper.check(example)
    trained = [weights for weights in whisper.model.parameters() if weights.requires_grad]
    optimizer = torch.optim.AdamW(trained, settings.learning_rate)

    if not progress.checks:
        progress.checks.append(Check(0, None, _rate(whisper, sets.dev, settings.batch)))
        progress.save()
    done = progress.checks[-1].step
    if done:
        state = torch.load(_checkpoint(progress, done), whisper.device, weights_only=True)
        peft.set_peft_model_state_dict(whisper.model, state["adapter"])
        optimizer.load_state_dict(state["optimizer"])

    losses = []
    bar = tqdm(range(done + 1, settings.steps + 1), "training", settings.steps, initial=done, unit="step", disable=None)
    for step in bar:
        optimizer.param_groups[0]["lr"] = settings.learning_rate * _schedule(step, settings.steps)
        loss = whisper.loss(sets.batch(step, settings.batch, settings.seed, not settings.no_weights))
        losses.append(loss.item())
        if not math.isfinite(losses[-1]):
            raise ValueError(f"training diverged at step {step}; start again with a lower --learning-rate")
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(trained, 1.0)
        optimizer.step()
        if step % settings.check_every == 0 or step == settings.steps:
            check = Check(step, statistics.fmean(losses), _rate(whisper, sets.dev, settings.batch))
            _save(whisper, optimizer, progress, check)
            bar.set_postfix(loss=check.loss, dev_rate=check.dev_rate)
            losses.clear()


def _schedule(step: int, steps: int) -> float:
    """Rises in a line to 1, and falls in a line to nearly 0."""
    warm_up = math.ceil(_WARM_UP_SHARE * steps)
    return min(step / warm_up, (steps + 1 - step) / (steps + 1 - warm_up))


def _rate(whisper: Whisper, dev: list[Example], size: int) -> float | None:
    """misheard's error rate under the standard normaliser."""
    errors = units = 0
    for lang, of_language in itertools.groupby(sorted(dev, key=lambda row: row.lang), lambda row: row.lang):
        rows = list(of_language)
        counted = Accumulator(lang=lang or "en")
        for start in range(0, len(rows), size):
            batch = rows[start : start + size]
            counted.add([row.text for row in batch], whisper.transcribe(batch))
        errors += counted.errors
        units += counted.ref_len
    return errors / units if units else None


def _checkpoint(progress: Progress, step: int) -> Path:
    return progress.folder / f"step-{step}.pt"


def _save(whisper: Whisper, optimizer: torch.optim.Optimizer, progress: Progress, check: Check) -> None:
    """The record is written last, so it never names a checkpoint that is not whole."""
    earlier = _checkpoint(progress, progress.checks[-1].step)
    progress.checks.append(check)
    if progress.best is check:
        with tempfile.TemporaryDirectory(dir=progress.folder, prefix=".") as draft:
            whisper.model.save_pretrained(draft)
            for name in ("adapter_config.json", "adapter_model.safetensors"):
                os.replace(Path(draft, name), progress.folder / name)
    if not progress.is_finished:
        state = {"adapter": peft.get_peft_model_state_dict(whisper.model), "optimizer": optimizer.state_dict()}
        replace(_checkpoint(progress, check.step), lambda path: torch.save(state, path))
    progress.save()
    earlier.unlink(missing_ok=True)
