"""Takes the pictures of the README and the tutorials, from the pages that their commands write.

    .venv/bin/python scripts/tutorial_pictures.py BINARY [FOLDER]

The commands run in FOLDER if one is given, where transcripts made before are used again. Needs Chromium and ffmpeg.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "checks"))
from manual import examples

WIDTH = 1160
# For each page of the manual: a picture, the report that it shows, the heading at its top, and its height.
PICTURES = {
    "README.md": [("docs/report.png", "study/report.html", None, 598)],
    "docs/tutorials/choose-a-system.md": [
        ("docs/tutorials/estimate.png", "estimate.html", None, 396),
        ("docs/tutorials/errors.png", "errors.html", "Rows", 590),
    ],
    "docs/tutorials/check-accents.md": [("docs/tutorials/accents.png", "accents.html", "By accent", 268)],
    "docs/tutorials/test-a-voice-assistant.md": [
        ("docs/tutorials/flight.png", "flight/report.html", "Commands in each condition", 290),
        ("docs/tutorials/turns.png", "turns.html", "Turns", 362),
    ],
}


def save(page: Page, picture: str, top: float, height: int) -> None:
    """A palette of 64 colours keeps the file small."""
    png = page.screenshot(full_page=True, clip={"x": 0, "y": top, "width": WIDTH, "height": height})
    palette = "split[a][b];[a]palettegen=64[p];[b][p]paletteuse=dither=none"
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", "-", "-vf", palette, ROOT / picture], input=png, check=True)


def save_report(page: Page, picture: str, report: Path, heading: str | None, height: int) -> None:
    page.goto(report.as_uri())
    top = 0
    if heading:
        title = page.locator("h2", has_text=heading).first
        top = title.evaluate("title => title.getBoundingClientRect().top + scrollY - 16")
    save(page, picture, top, height)


def save_labelling(page: Page, folder: Path) -> None:
    def rows(name: str) -> list[dict[str, str]]:
        return [json.loads(line) for line in (folder / name).read_text().splitlines()]

    texts = {row["id"]: row["text"] for row in rows("examples/calls/references.jsonl")}
    shutil.rmtree(folder / "sample-labels", ignore_errors=True)
    command = ["misheard", "label", "sample.jsonl", "--json", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            started = json.loads(server.stdout.readline())
            page.goto(f"{started['url']}/#{started['token']}")
            page.get_by_label("Your name").fill("Sam")
            page.keyboard.press("Enter")
            first, second, *_ = rows("sample.jsonl")
            expect(page.locator("#which")).to_contain_text("Clip 1")
            page.locator("#text").fill(texts[first["id"]])
            page.keyboard.press("Enter")
            expect(page.locator("#which")).to_contain_text("Clip 2")
            page.locator("#text").fill(texts[second["id"]])
            expect(page.get_by_text("All saved")).to_be_visible()
            save(page, "docs/tutorials/labelling.png", 0, 560)
        finally:
            server.terminate()


def main() -> None:
    os.environ["PATH"] = f"{Path(sys.argv[1]).absolute().parent}{os.pathsep}{os.environ['PATH']}"
    expect.set_options(timeout=120_000)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        chromium = shutil.which(os.environ.get("MISHEARD_CHROMIUM", "chromium"))
        page = playwright.chromium.launch(executable_path=chromium).new_page(viewport={"width": WIDTH, "height": 800})
        page.set_default_timeout(120_000)
        for name, pictures in PICTURES.items():
            folder = Path(sys.argv[2] if sys.argv[2:] else scratch, Path(name).stem).absolute()
            shutil.copytree(ROOT / "examples", folder / "examples", dirs_exist_ok=True)
            for example in examples((ROOT / name).read_text()):
                subprocess.run(["bash", "-euo", "pipefail", "-c", example.commands], cwd=folder, check=True)
            for picture, report, heading, height in pictures:
                save_report(page, picture, folder / report, heading, height)
            if (folder / "sample.jsonl").exists():
                save_labelling(page, folder)


if __name__ == "__main__":
    main()
