"""`misheard train`: fine-tunes a LoRA adapter for Whisper, with Transformers and PEFT."""

import argparse
import json
import sys
from dataclasses import fields
from pathlib import Path

from .examples import Sets
from .progress import Progress, Settings

_EXAMPLE = """example:
  misheard split manifest.jsonl --out sets --balance accent
  misheard train sets --model openai/whisper-small --lang en --out adapter
  misheard transcribe sets/test.jsonl --model adapter --lang en -o after.jsonl"""


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError("it must be a whole number over 0")
    return int(text)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="misheard train",
        description="Fine-tune Whisper on the sets made by `split`. Run the same command again to resume.",
        epilog=_EXAMPLE,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    default = " [default: %(default)s]"
    add("sets", type=Path, metavar="SETS", help="The folder with train.jsonl, dev.jsonl and test.jsonl")
    add("--out", type=Path, required=True, metavar="DIR", help="The folder to save the LoRA adapter in")
    add("--model", default="openai/whisper-small", metavar="ID|DIR", help="The Whisper model to fine-tune" + default)
    add("--lang", metavar="TAG", help="The language, as a BCP 47 tag [default: the row's `lang` column]")
    add("--steps", type=_positive, default=500, metavar="N", help="The number of batches to train on" + default)
    add("--batch", type=_positive, default=8, metavar="N", help="The number of rows in a batch" + default)
    add("--learning-rate", type=float, default=1e-3, metavar="X", help="The peak learning rate" + default)
    add("--rank", type=_positive, default=16, metavar="N", help="The rank of the adapter" + default)
    add("--check-every", type=_positive, default=50, metavar="N", help="The steps between checkpoints" + default)
    add("--decoder-only", action="store_true", help="Leave the encoder unchanged, which is far faster without a GPU")
    add("--no-weights", action="store_true", help="Draw all rows equally often, whatever their `weight`")
    add("--seed", type=int, default=0, metavar="N", help="The random seed for the rows and the adapter" + default)
    add("--shared-prompts", action="store_true", help="Allow the test set to share texts with the other sets")
    add("--shared-speakers", action="store_true", help="Allow test speakers in training, to adapt to these people")
    add("--device", metavar="NAME", help="The PyTorch device [default: a GPU if there is one]")
    add("--threads", type=_positive, metavar="N", help="The number of threads to use [default: all cores]")
    add("--json", action="store_true", help="Print the result as one JSON document")
    return parser


def _train(arguments: argparse.Namespace) -> Progress:
    sets = Sets.read(arguments.sets, arguments.lang, arguments.shared_prompts, arguments.shared_speakers)
    for warning in sets.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    settings = Settings(**{field.name: getattr(arguments, field.name) for field in fields(Settings)})
    progress = Progress.open(arguments.out, settings, sets.digest())
    if not progress.is_finished:
        from .loop import run

        run(sets, progress, arguments.device, arguments.threads)
    return progress


def main(argv: list[str]) -> int:
    arguments = _parser().parse_args(argv)
    try:
        progress = _train(arguments)
    except ModuleNotFoundError as error:
        print(f"error: training needs {error.name}; run pip install 'misheard[train]'", file=sys.stderr)
        return 2
    except (ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    print(json.dumps(progress.result(), indent=2) if arguments.json else progress.in_words(arguments.sets))
    return 0
