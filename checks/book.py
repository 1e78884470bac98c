"""Follows the manual's links: in the Markdown as a forge shows it, in the book that mdBook builds, and in the source."""

import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

from manual import FENCE, PAGES, ROOT

DOCS = ROOT / "docs"
# The inputs of python/tests/released are kept as they were released, so they are not among these.
SOURCES = ["checks", "crates", "examples", "perf", "python/misheard", "scripts"]
SOURCE_ENDINGS = {"", ".html", ".js", ".py", ".rs", ".toml", ".tsv", ".yaml"}


def links(page: Path) -> list[str]:
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text()))
    return [link for link in re.findall(r"\]\(([^)\s]*)", prose) if not urlsplit(link).scheme]


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.MULTILINE)
    counts = Counter(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {f"{slug}-{n}" if n else slug for slug, count in counts.items() for n in range(count)}


def exists(link: str, page: Path) -> bool:
    name, _, anchor = unquote(link).partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors(target))


def markdown_faults() -> Iterator[str]:
    for page in PAGES:
        yield from (f"{page.relative_to(ROOT)}: nothing is at {link}" for link in links(page) if not exists(link, page))
    listed = {DOCS / link for link in [*links(DOCS / "SUMMARY.md"), "SUMMARY.md"]}
    for page in sorted(set(DOCS.rglob("*.md")) - listed):
        yield f"{page.relative_to(ROOT)} is missing from docs/SUMMARY.md"


def source_faults() -> Iterator[str]:
    for path in sorted(path for folder in SOURCES for path in (ROOT / folder).rglob("*")):
        if path.is_file() and path.suffix in SOURCE_ENDINGS:
            for link in re.findall(r"(?<![\w/])docs/[\w/-]+\.md(?:#[\w-]+)?", path.read_text(errors="replace")):
                if not exists(link, ROOT / "README.md"):
                    yield f"{path.relative_to(ROOT)}: nothing is at {link}"


class BuiltPage(HTMLParser):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self.ids: set[str] = set()
        self.links: list[str] = []
        self.feed(path.read_text())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for name, value in attrs:
            if value and name == "id":
                self.ids.add(value)
            elif value and name in ("href", "src") and not urlsplit(value).scheme:
                self.links.append(value)


def book_faults(book: Path) -> Iterator[str]:
    built = subprocess.run(["mdbook", "build", ROOT, "--dest-dir", book], capture_output=True, text=True, check=False)
    # mdBook only warns of text that it took for an HTML tag and left out.
    if built.returncode != 0 or "WARN" in built.stderr:
        yield f"mdbook build:\n{built.stderr}"
    pages = {path: BuiltPage(path) for path in sorted(book.rglob("*.html"))}
    for path, page in pages.items():
        # The first repeats every page's faults, and the second links from the server's root.
        if path.name in ("print.html", "404.html"):
            continue
        for link in page.links:
            name, _, anchor = unquote(link).partition("#")
            target = (path.parent / name).resolve() if name else path
            is_there = target.is_relative_to(book) and target.is_file()
            if not is_there or (anchor and target in pages and anchor not in pages[target].ids):
                yield f"{path.relative_to(book)} of the built book: nothing is at {link}"


def main() -> None:
    faults = [*markdown_faults(), *source_faults()]
    if shutil.which("mdbook"):
        with tempfile.TemporaryDirectory() as scratch:
            faults += book_faults(Path(scratch, "book").resolve())
    else:
        print("skipping the built book: mdbook is not installed")
    print(f"{sum(len(links(page)) for page in PAGES)} links on {len(PAGES)} pages")
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
