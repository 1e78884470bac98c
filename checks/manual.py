"""Runs the shell blocks of the README and the manual, and compares their output with what the pages show.

    python3 checks/manual.py BINARY [PAGE.md ...]

Each page runs in its own copy of the examples. CONTRIBUTING.md explains how blocks are marked.
With UPDATE=1, output that no longer matches is rewritten in the page.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import textwrap
import time
from dataclasses import dataclass
from difflib import SequenceMatcher, unified_diff
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md")), *sorted(ROOT.glob("examples/**/README.md"))]
FENCE = re.compile(r"^(?P<indent> *)```(?P<kind>.*)\n(?P<body>(?:.*\n)*?)(?P=indent)```$", re.MULTILINE)
# These install, build, test or time misheard itself.
SET_UP = re.compile(r"^\(?(cargo|pip|scripts/|\.venv/|cd web)\b.*$", re.MULTILINE)
OMITTED = "…"


@dataclass
class Example:
    commands: str
    line: int
    output: re.Match[str] | None


def examples(text: str) -> list[Example]:
    fences = list(FENCE.finditer(text))
    found = []
    for fence, following in zip(fences, [*fences[1:], None], strict=False):
        commands = SET_UP.sub("", textwrap.dedent(fence["body"]).replace("cargo run --release --", "misheard"))
        if fence["kind"] == "sh" and commands.strip():
            is_output = following and following["kind"] == "text" and not text[fence.end() : following.start()].strip()
            found.append(Example(commands, text.count("\n", 0, fence.start()) + 1, following if is_output else None))
    return found


def lines(text: str) -> list[str]:
    return [line.rstrip() for line in text.strip("\n").splitlines()]


def matches(shown: list[str], printed: list[str]) -> bool:
    def pattern(line: str) -> str:
        if line.strip() == OMITTED:
            return r"(?:.*\n)*?"
        return re.escape(line.removesuffix(OMITTED)) + (r".*\n" if line.endswith(OMITTED) else r"\n")

    return re.fullmatch("".join(map(pattern, shown)), "".join(f"{line}\n" for line in printed)) is not None


def refreshed(shown: list[str], printed: list[str]) -> list[str]:
    """What was printed, cut as the page cuts it: each excerpt becomes the stretch that is most like it."""
    excerpts: list[list[str]] = [[]]
    for line in shown:
        if line.strip() == OMITTED:
            excerpts.append([])
        else:
            excerpts[-1].append(line)
    if len(excerpts) == 1:
        return printed
    result = []
    position = 0
    for excerpt in filter(None, excerpts):
        likeness = [
            sum(SequenceMatcher(None, old, new).ratio() for old, new in zip(excerpt, printed[start:], strict=False))
            for start in range(position, len(printed))
        ]
        if not likeness:
            break
        start = position + likeness.index(max(likeness))
        if start > position:
            result.append(OMITTED)
        stretch = printed[start : start + len(excerpt)]
        result += [old if matches([old], [new]) else new for old, new in zip(excerpt, stretch, strict=False)]
        position = start + len(stretch)
    return [*result, OMITTED] if position < len(printed) else result


def check_page(page: Path, binary: Path) -> list[str]:
    text = page.read_text()
    name = page.relative_to(ROOT)
    failures = [
        f"{name}: ```{fence['kind']} is neither sh,norun nor text,varies"
        for fence in FENCE.finditer(text)
        if re.match(r"(sh|text)\W", fence["kind"]) and fence["kind"] not in ("sh,norun", "text,varies")
    ]
    updates = []
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(ROOT / "examples", Path(scratch, "examples"))
        folder = Path(scratch, name.parent) if name.parts[0] == "examples" else scratch
        environment = {**os.environ, "PATH": f"{binary.parent}{os.pathsep}{os.environ['PATH']}"}
        for example in examples(text):
            where = f"{name}:{example.line}"
            if "MISHEARD_CORPORA" in example.commands and not os.environ.get("MISHEARD_CORPORA"):
                print(f"skipping {where}: MISHEARD_CORPORA is not set")
                continue
            ran = subprocess.run(
                ["bash", "-euo", "pipefail", "-c", example.commands],
                cwd=folder,
                env=environment,
                input=b"",
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                check=False,
            )
            output = ran.stdout.decode()
            if ran.returncode != 0:
                failures.append(f"{where}: exit status {ran.returncode} of\n{example.commands}{output[-4000:]}")
                continue
            if not (block := example.output):
                continue
            shown = lines(re.sub(f"(?m)^{block['indent']}", "", block["body"]))
            if matches(shown, lines(output)):
                continue
            current = refreshed(shown, lines(output))
            if os.environ.get("UPDATE"):
                updates.append((block, textwrap.indent("".join(f"{line}\n" for line in current), block["indent"])))
            else:
                difference = "\n".join(unified_diff(shown, current, "shown", "printed", lineterm=""))
                failures.append(f"{where}: the output differs; UPDATE=1 rewrites it\n{difference}")
    for block, body in reversed(updates):
        text = text[: block.start("body")] + body + text[block.end("body") :]
    if updates:
        page.write_text(text)
        print(f"{name}: rewrote {len(updates)} outputs")
    return failures


def main() -> None:
    binary = Path(sys.argv[1]).absolute()
    if binary.name != "misheard" or not binary.is_file():
        sys.exit(f"{binary} must be a program named misheard, since the pages call it by that name")
    names = sys.argv[2:]
    if unknown := [name for name in names if not any(page.match(name) for page in PAGES)]:
        sys.exit(f"no page is called {', '.join(unknown)}")
    failures = []
    for page in PAGES:
        found = examples(page.read_text())
        if names and not any(page.match(name) for name in names):
            continue
        started = time.monotonic()
        failures += check_page(page, binary)
        if found:
            compared = sum(example.output is not None for example in found)
            seconds = time.monotonic() - started
            print(f"{page.relative_to(ROOT)}: {len(found)} blocks, {compared} with output to compare, {seconds:.0f} s")
    if failures:
        sys.exit("\n\n".join(failures))


if __name__ == "__main__":
    main()
