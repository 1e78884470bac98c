"""Runs the shell blocks of the README and the manual, each page in a copy of the examples, and follows their links."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("examples/**/README.md"))]
# These install, build, test or time misheard itself.
SET_UP = re.compile(r"^\(?(cargo|pip|scripts/|\.venv/|cd web)\b.*$", re.MULTILINE)


def blocks(page: Path) -> list[str]:
    found = re.findall(r"^```sh\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    commands = [SET_UP.sub("", block.replace("cargo run --release --", "misheard")) for block in found]
    return [block for block in commands if block.strip()]


def failed_commands(page: Path, binary: Path) -> list[str]:
    failures = []
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(ROOT / "examples", Path(scratch, "examples"))
        folder = Path(scratch, page.parent.relative_to(ROOT)) if page.is_relative_to(ROOT / "examples") else scratch
        environment = {**os.environ, "PATH": f"{binary.parent}{os.pathsep}{os.environ['PATH']}"}
        for block in blocks(page):
            if "MISHEARD_CORPORA" in block and not os.environ.get("MISHEARD_CORPORA"):
                print(f"skipping a block of {page.name}: MISHEARD_CORPORA is not set")
                continue
            command = ["bash", "-euo", "pipefail", "-c", block]
            ran = subprocess.run(command, cwd=folder, env=environment, input=b"", capture_output=True, check=False)
            if ran.returncode != 0:
                failures.append(f"{page.name}: exit status {ran.returncode} of\n{block}{ran.stderr.decode()}")
    return failures


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> list[str]:
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    broken = []
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{page.name}: nothing is at {name}#{anchor}")
    return broken


def main() -> None:
    binary = Path(sys.argv[1]).resolve()
    names = sys.argv[2:]
    pages = [page for page in PAGES if not names or page.name in names]
    failures = [failure for page in PAGES for failure in broken_links(page)]
    failures += [failure for page in pages for failure in failed_commands(page, binary)]
    print(f"{sum(len(blocks(page)) for page in pages)} blocks of commands on {len(pages)} pages")
    if failures:
        sys.exit("\n".join(failures))


if __name__ == "__main__":
    main()
