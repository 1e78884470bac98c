"""`notices.py FILE` writes the notices of the data and of the crates that a build of misheard holds on this system."""

import json
import re
import subprocess
import sys
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NOTICE_NAME = re.compile("licen[cs]e|copying|copyright|notice|unlicense", re.IGNORECASE)


def output(command: str) -> str:
    return subprocess.run(command.split(), cwd=ROOT, stdout=subprocess.PIPE, check=True, encoding="utf-8").stdout


def linked_crates() -> list[Any]:
    tree = output("cargo tree --locked --package misheard-python --edges normal,no-proc-macro --prefix none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    host = output("rustc --print host-tuple").strip()
    packages = json.loads(output(f"cargo metadata --locked --format-version 1 --filter-platform {host}"))["packages"]
    return [crate for crate in packages if crate["source"] and (crate["name"], f"v{crate['version']}") in linked]


def notice_files(crate: Any) -> list[Path]:
    """Those one folder down too, where a crate keeps the sources of a C library."""
    folder = Path(crate["manifest_path"]).parent
    files = [*folder.glob("*"), *folder.glob("*/*")]
    return sorted(file for file in files if file.is_file() and NOTICE_NAME.match(file.name) and file.suffix != ".rs")


def main(out: str) -> None:
    # Most crates share a text, which is written once.
    holders = defaultdict(list)
    for pattern in tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["license-files"]:
        for file in sorted(ROOT.glob(pattern)):
            holders[file.read_text("utf-8").strip()].append(f"misheard, {file.relative_to(ROOT).as_posix()}")
    lines = ["misheard is built with these crates. Each line gives the licence, the source and the authors.", ""]
    for crate in linked_crates():
        name = f"{crate['name']} {crate['version']}"
        lines.append(", ".join(filter(None, [name, crate["license"], crate["repository"], *crate["authors"]])))
        for file in notice_files(crate):
            holders[file.read_text("utf-8", errors="replace").strip()].append(f"{name}, {file.name}")
    for text, names in holders.items():
        lines += ["", "=" * 100, *names, "-" * 100, text]
    Path(out).write_text("\n".join(lines) + "\n", "utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
