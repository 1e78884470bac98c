import os
import shutil
import wave

import pytest
from conftest import ROOT, speech
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which(os.environ.get("MISHEARD_CHROMIUM", "chromium"))
NOTE_SPEECH = (
    "window.spoken = []; speechSynthesis.speak = (utterance) => { spoken.push(utterance.text); utterance.onend(); }"
)
expect.set_options(timeout=90_000)


@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_a_host_and_a_listener_together(server, tmp_path):
    with wave.open(str(tmp_path / "microphone.wav"), "wb") as microphone:
        microphone.setparams((1, 2, 16000, 0, "NONE", ""))
        microphone.writeframes(bytes(32000) + speech("weather", "dose", "garden"))
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    flags += [f"--use-file-for-fake-audio-capture={tmp_path}/microphone.wav%noloop"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        errors = []
        host = browser.new_page()
        phone = browser.new_page(viewport={"width": 390, "height": 760})
        for page in (host, phone):
            page.on("pageerror", lambda error: errors.append(error))
            page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        host.goto(f"{server.url}/#{server.token}")
        host.get_by_label("Title").fill("Ward round")
        host.get_by_label("Names and terms").fill("Okonkwo\nwarfarin\napixaban")
        host.get_by_label("The speech").fill(
            "The weather will be cold tomorrow, so do not leave the windows open.\nThank you."
        )
        host.get_by_role("button", name="Create").click()
        expect(host.locator("#link")).to_contain_text("/listen#")
        assert server.token not in host.url
        phone.add_init_script(NOTE_SPEECH)
        phone.goto(host.locator("#link").inner_text())
        expect(phone.locator("h1")).to_have_text("Ward round")
        phone.get_by_label("Read aloud").check()

        host.get_by_role("button", name="Start microphone").click()
        expect(host.locator("#lines .draft")).to_be_attached()
        expect(phone.locator("#lines")).to_contain_text("winter")
        host.get_by_role("button", name="Stop").click()
        expect(phone.locator("#state")).to_have_text("Not live")
        expect(host.locator("#script .quiet").first).to_be_visible()

        host.locator("#lines [data-word]", has_text="cold").click()
        host.keyboard.type("mild\n")
        expect(phone.locator(".changed", has_text="mild")).to_be_visible()
        expect(host.locator("#history li").first).to_contain_text("mild")
        if folder := os.environ.get("MISHEARD_SCREENSHOTS"):
            host.screenshot(path=f"{folder}/host.png")
            phone.screenshot(path=f"{folder}/listener.png")
        host.get_by_role("button", name="Undo").first.click()
        expect(phone.locator("#lines")).to_contain_text("cold")
        assert "cold" in str(phone.evaluate("spoken"))

        host.get_by_label("Hide below").fill("1")
        host.get_by_label("Hide below").blur()
        expect(phone.locator("#lines li").first).to_have_text("Unclear audio")
        expect(host.locator("#lines li").first).to_contain_text("hidden from listeners")
        host.keyboard.press("n")
        host.keyboard.press("Enter")
        host.keyboard.type("It will be <b>cold</b>.\n")
        expect(phone.locator("#lines li").first).to_contain_text("It will be <b>cold</b>.")

        host.get_by_label("or a file").set_input_files(ROOT / "examples/speech/library.ogg")
        expect(host.locator("#lines")).to_contain_text("books")
        expect(host.get_by_role("button", name="Stop")).to_be_disabled()
        assert "books" not in phone.content() + str(phone.evaluate("spoken"))
        assert not errors
