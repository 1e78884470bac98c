"""Checks, without compiling it, that a source distribution holds all that the wheel was built from.

Usage: sdist.py SDIST WHEEL DEP_INFO, where DEP_INFO is Cargo's list of the files that it read for the wheel's library.
"""

import re
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def compiled_files(dep_info: Path) -> set[Path]:
    names = re.split(r"(?<!\\)\s+", dep_info.read_text().partition(": ")[2].strip())
    paths = (Path(name.replace("\\ ", " ")).resolve() for name in names)
    sources = (path for path in paths if path.is_file() and not path.is_relative_to(dep_info.resolve().parents[1]))
    return {path.relative_to(ROOT) for path in sources if path.is_relative_to(ROOT)}


def python_files(wheel: str) -> set[Path]:
    with zipfile.ZipFile(wheel) as archive:
        names = [name for name in archive.namelist() if name.startswith("misheard/")]
    return {Path("python", name) for name in names if not name.endswith((".so", ".pyd", "/"))}


def main(sdist: str, wheel: str, dep_info: str) -> None:
    needed = compiled_files(Path(dep_info)) | python_files(wheel)
    assert {Path("crates/core/src/lib.rs"), Path("python/misheard/__init__.py")} <= needed
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(sdist) as archive:
        archive.extractall(scratch, filter="data")
        [unpacked] = Path(scratch).iterdir()
        if missing := sorted(str(path) for path in needed if not (unpacked / path).is_file()):
            sys.exit(f"the source distribution lacks {', '.join(missing)}")
        # The workspace must still resolve, with the crates that the wheel does not use left out.
        resolve = ["cargo", "tree", "--package", "misheard-python", "--edges", "normal,build"]
        subprocess.run(resolve, cwd=unpacked, stdout=subprocess.DEVNULL, check=True)
    print(f"the source distribution holds all {len(needed)} files that the wheel was built from")


if __name__ == "__main__":
    main(*sys.argv[1:])
