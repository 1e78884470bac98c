"""The pages of `misheard label` in Chromium. Every wait is for something that the page shows."""

import os
import re
import shutil
import wave
from collections.abc import Callable, Iterator
from pathlib import Path

import pytest
from label_server import PATIENCE_SECONDS, Server, read_rows, run, tone, write_manifest, write_rows
from playwright.sync_api import Browser, BrowserContext, Page, expect, sync_playwright

CHROMIUM = shutil.which(os.environ.get("MISHEARD_CHROMIUM", "chromium"))
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
expect.set_options(timeout=PATIENCE_SECONDS * 1000)

Visit = Callable[[Server, bool], Page]


@pytest.fixture(scope="module")
def browser(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Browser]:
    microphone = tmp_path_factory.mktemp("audio") / "microphone.wav"
    microphone.write_bytes(tone(5))
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    with sync_playwright() as playwright:
        flags.append(f"--use-file-for-fake-audio-capture={microphone}")
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=flags)


@pytest.fixture
def visit(browser: Browser) -> Iterator[Visit]:
    """Opens the link as another person, on a phone or not."""
    contexts: list[BrowserContext] = []
    errors: list[object] = []

    def open_page(server: Server, on_phone: bool) -> Page:
        size = (360, 740) if on_phone else (1200, 800)
        context = browser.new_context(viewport={"width": size[0], "height": size[1]}, has_touch=on_phone)
        context.set_default_timeout(PATIENCE_SECONDS * 1000)
        context.on("weberror", lambda error: errors.append(error.error))
        contexts.append(context)
        page = context.new_page()
        page.goto(f"{server.url}/#{server.token}")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors


def sign_in(page: Page, name: str) -> Page:
    expect(page.get_by_label("Your name")).to_be_focused()
    page.keyboard.type(f"{name}\n")
    return page


def await_clip(page: Page, number: int) -> None:
    expect(page.locator("#which")).to_have_text(re.compile(rf"^Clip {number}\b"))
    expect(page.locator("#text")).to_be_editable()
    expect(page.locator("#text")).to_be_focused()


def type_clip(page: Page, number: int, text: str) -> None:
    await_clip(page, number)
    page.keyboard.insert_text(text)
    page.keyboard.press("Enter")


def fits_its_width(page: Page) -> bool:
    return bool(page.evaluate("document.documentElement.scrollWidth <= innerWidth"))


def test_typing_by_keyboard_alone(tmp_path: Path, visit: Visit) -> None:
    write_manifest(tmp_path, 4, text="zebra", lang="ar")
    (tmp_path / "rules.txt").write_text("Write <b>okay</b> in full.")
    with Server(tmp_path, "m.jsonl --conventions rules.txt --second-pass 0") as server:
        page = sign_in(visit(server, False), "Ann")
        keyboard = page.keyboard
        await_clip(page, 1)
        assert server.token not in page.url
        expect(page.locator("#conventions")).to_have_text("Write <b>okay</b> in full.")
        keyboard.press("Control+l")
        keyboard.press("Control+8")
        expect(page.locator("#speed")).to_have_text("0.8×")
        expect(page.locator("#play")).to_contain_text("Pause")
        expect(page.locator("#time")).to_have_text(re.compile(r"0:0[1-4]\.\d / 0:05\.0"))
        keyboard.press("Escape")
        expect(page.locator("#play")).to_contain_text("Play")
        keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("Type what you hear")

        keyboard.insert_text("صباح الخير")
        assert page.evaluate("document.querySelector('#text').matches(':dir(rtl):lang(ar)')")
        keyboard.press("Enter")
        await_clip(page, 2)
        # The keys of an input method are its own, and its Enter ends the word alone.
        method = page.context.new_cdp_session(page)
        method.send("Input.imeSetComposition", {"text": "にほん", "selectionStart": 3, "selectionEnd": 3})
        keyboard.press("Control+2")
        method.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
        method.send("Input.insertText", {"text": "日本"})
        expect(page.locator("#text")).to_have_value("日本")
        keyboard.press("Enter")
        await_clip(page, 3)
        keyboard.press("Control+1")
        keyboard.press("Enter")
        await_clip(page, 4)
        keyboard.press("Control+b")
        keyboard.press("Control+b")
        type_clip(page, 2, "語")
        await_clip(page, 4)
        keyboard.press("Control+4")
        expect(page.locator("#left")).to_contain_text("You skipped 1 clip")
        expect(page.locator("#saved")).to_have_text("All saved")
        assert "zebra" not in page.content()
    run(tmp_path, "label m.jsonl --export r.jsonl --history h.jsonl")
    rows = [(row["text"], row.get("mark")) for row in read_rows(tmp_path / "r.jsonl")]
    assert rows == [("صباح الخير", None), ("日本語", None), ("", "no_speech")]
    assert [row["text"] for row in read_rows(tmp_path / "h.jsonl") if row["id"] == "u2"] == ["日本", "日本語"]


def test_a_second_pass_on_a_phone_and_settling(tmp_path: Path, visit: Visit) -> None:
    write_manifest(tmp_path, 1)
    with Server(tmp_path, "m.jsonl --second-pass 100%") as server:
        server.type("ann", "the cat sat")
        phone = sign_in(visit(server, True), "Bo")
        phone.get_by_role("button", name="Do the second pass").tap()
        await_clip(phone, 1)
        assert "cat sat" not in phone.content() and fits_its_width(phone)
        phone.keyboard.insert_text("The cap sat.")
        phone.get_by_role("button", name="Save and go on").tap()
        expect(phone.locator("#saved")).to_have_text("All saved")

        page = sign_in(visit(server, False), "Cy")
        expect(page.get_by_role("button", name="Settle differences")).to_be_focused()
        page.keyboard.press("Enter")
        await_clip(page, 1)
        expect(page.locator("mark")).to_have_text(["cat", "cap"])
        expect(page.locator("#text")).to_be_empty()
        page.keyboard.press("Control+6")
        page.keyboard.press("Enter")
        expect(page.locator("#left")).to_contain_text("All the clips are done")
    assert "WER between people: 33.3%" in run(tmp_path, "label m.jsonl --export r.jsonl")
    assert read_rows(tmp_path / "r.jsonl")[0]["text"] == "The cap sat."


def test_work_outlives_a_killed_server_and_a_closed_page(tmp_path: Path, visit: Visit) -> None:
    write_manifest(tmp_path, 4)
    with Server(tmp_path, "m.jsonl") as server:
        page = sign_in(visit(server, False), "Ann")
        type_clip(page, 1, "before the kill")
        await_clip(page, 2)
        expect(page.locator("#recent small")).to_have_text(["saved"])
        server.kill()
        type_clip(page, 2, "while it was down")
        expect(page.locator("#saved")).to_contain_text("No connection. 1 change not saved yet")
        expect(page.locator("#recent small")).to_have_text(["not saved yet", "saved"])
        server.start()
        await_clip(page, 3)
        expect(page.locator("#recent small")).to_have_text(["saved", "saved"])

        server.kill()
        type_clip(page, 3, "and then the page was closed")
        # The draft is dropped once the outbox has stored the version.
        page.wait_for_function("() => !Object.keys(localStorage).some((key) => key.includes(':draft:'))")
        page.close()
        server.start()
        page = page.context.new_page()
        page.goto(server.url)
        await_clip(page, 4)
        page.keyboard.insert_text("half a")
        page.reload()
        expect(page.locator("#draft")).to_be_visible()
        type_clip(page, 4, " sentence")
        expect(page.locator("#recent small")).to_have_text(["saved"] * 4)
    run(tmp_path, "label m.jsonl --export r.jsonl --history h.jsonl")
    texts = ["before the kill", "while it was down", "and then the page was closed", "half a sentence"]
    assert [row["text"] for row in read_rows(tmp_path / "h.jsonl")] == texts


def test_work_that_the_server_refuses_is_never_shown_as_saved(tmp_path: Path, visit: Visit) -> None:
    write_manifest(tmp_path, 2)
    with Server(tmp_path, "m.jsonl") as server:
        page = sign_in(visit(server, False), "Ann")
        await_clip(page, 1)
        server.kill()
        type_clip(page, 1, "for a clip that is then removed")
        write_rows(tmp_path / "m.jsonl", read_rows(tmp_path / "m.jsonl")[1:])
        server.start()
        expect(page.locator("#saved")).to_have_text("Not saved: there is no such clip in the manifest")
        expect(page.locator("#recent small")).to_have_text(["refused"])
        page.get_by_role("button", name="Discard what was refused").click()
        expect(page.locator("#recent small")).to_have_count(0)
        await_clip(page, 1)


def record(page: Page) -> str:
    page.keyboard.press("Space")
    expect(page.locator("#time")).to_have_text(re.compile(r"^(0\.[3-9]|[1-9]\d*\.\d) s$"))
    page.keyboard.press("Space")
    expect(page.locator("#record")).to_contain_text("Record again")
    return page.locator("#prompt").inner_text()


def test_recording_on_a_phone_with_a_retake_and_a_restart(tmp_path: Path, visit: Visit) -> None:
    (tmp_path / "p.txt").write_text("Turn left, then stop.\n\nGo <b>home</b>.\n")
    with Server(tmp_path, "p.txt --record") as server:
        page = visit(server, True)
        for label, value in [("Your name", "Ada"), ("Your accent", "Lagos"), ("The condition", "car")]:
            page.get_by_label(label).fill(value)
        page.get_by_role("button", name="Check the microphone").tap()
        expect(page.locator("#level")).to_have_text("The level is good.")
        page.get_by_role("button", name="Start reading").tap()
        record(page)
        first = record(page)
        expect(page.locator("#which")).to_have_text("Prompt 1 of 2 · saved")
        assert fits_its_width(page)
        page.keyboard.press("Enter")
        expect(page.locator("#which")).to_have_text("Prompt 2 of 2 · not read yet")
        server.kill()
        second = record(page)
        expect(page.locator("#which")).to_have_text("Prompt 2 of 2 · not saved yet")
        expect(page.locator("#saved")).to_contain_text("No connection. 1 change not saved yet")
        page.get_by_role("button", name="Next").tap()
        expect(page.locator("#thanks")).to_contain_text("Keep this page open")
        server.start()
        expect(page.locator("#thanks")).to_contain_text("You have read 2 of the 2 prompts. Thank you.")
    assert "Takes: 3 (2 exported, 1 retaken or withdrawn)" in run(tmp_path, "label p.txt --record --export set.jsonl")
    rows = read_rows(tmp_path / "set.jsonl")
    assert [row["text"] for row in rows] == [first, second]
    assert {first, second} == {"Turn left, then stop.", "Go <b>home</b>."}
    for row in rows:
        assert [row["speaker"], row["accent"], row["condition"]] == ["Ada", "Lagos", "car"]
        with wave.open(str(tmp_path / row["audio_filepath"])) as take:
            assert row["duration"] == pytest.approx(take.getnframes() / take.getframerate(), abs=0.01)
            # The level is the microphone's own, with no automatic gain.
            assert max(memoryview(take.readframes(take.getnframes())).cast("h")) / 32768 == pytest.approx(0.3, abs=0.1)
