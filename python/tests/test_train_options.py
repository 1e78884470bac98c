"""The manual's options of `misheard train` are those of its parser. `UPDATE=1` writes them anew."""

import os

from conftest import ROOT

from misheard._train import _parser

PAGE = ROOT / "docs/reference/options.md"
HEADING = "\n## train\n"


def section():
    parser = _parser()
    lines = ["", f"{parser.description} It needs the Python package.", ""]
    lines += ["```text", "misheard train [OPTIONS] --out <DIR> <SETS>", "```", ""]
    lines += ["| Option | Meaning | Default |", "|---|---|---|"]
    for option in parser._actions:
        if option.dest not in ("help", "threads", "json"):
            name = " ".join(filter(None, [*option.option_strings, option.metavar])).replace("|", "\\|")
            meaning, _, default = option.help.removesuffix("]").partition(" [default: ")
            default = default.replace("%(default)s", f"`{option.default}`") or "required" * option.required
            lines.append(f"| `{name}` | {meaning}. | {default} |")
    return "\n".join(lines) + "\n"


def test_the_options_of_train_are_those_in_the_manual():
    page = PAGE.read_text(encoding="utf-8").partition(HEADING)[0] + HEADING + section()
    if os.environ.get("UPDATE"):
        PAGE.write_text(page, encoding="utf-8")
    assert PAGE.read_text(encoding="utf-8") == page, "run this test with UPDATE=1"
