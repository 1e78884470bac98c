"""Makes reports with the binary that MISHEARD names, and opens them in Chromium."""

import csv
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
MISHEARD = os.environ.get("MISHEARD", str(ROOT / "target/debug/misheard"))
CHROMIUM = shutil.which(os.environ.get("MISHEARD_CHROMIUM", "chromium"))
# Only a failing test waits this long.
PATIENCE_MS = 120_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


class Desk:
    """A folder of files, and a browser tab."""

    def __init__(self, folder, page):
        self.folder = folder
        self.page = page

    def table(self, head, rows, name="rows.csv"):
        with open(self.folder / name, "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([head.split(","), *rows])

    def run(self, arguments, status=0):
        done = subprocess.run(
            [MISHEARD, *arguments.split()], cwd=self.folder, capture_output=True, text=True, check=False
        )
        assert done.returncode == status, done.stderr

    def open(self, fragment="", name="report.html"):
        self.page.goto((self.folder / name).as_uri() + fragment)
        return self.page

    def report(self, arguments, fragment=""):
        self.run(f"{arguments} --html report.html")
        return self.open(fragment)

    def await_address(self, part):
        """The browser learns of a new address after the page does, and until then would reload the old one."""
        session = self.page.context.new_cdp_session(self.page)
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while True:
            history = session.send("Page.getNavigationHistory")
            if part in history["entries"][history["currentIndex"]]["url"]:
                return
            assert time.monotonic() < deadline, history

    def ids(self):
        return self.page.locator("article h3").all_inner_texts()


@pytest.fixture
def desk(browser, tmp_path):
    page = browser.new_page(viewport={"width": 1280, "height": 800})
    page.set_default_timeout(PATIENCE_MS)
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    yield Desk(tmp_path, page)
    page.close()
    assert not errors
