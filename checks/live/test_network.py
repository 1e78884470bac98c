"""The pages in Chromium, through a proxy that stalls, drops and restores their connections."""

import shutil
import signal
from contextlib import closing

import numpy as np
from conftest import PATIENCE, ROOT, Server, click, screenshot, until
from playwright.sync_api import expect
from proxy import Proxy

SAMPLES = "captured.reduce((count, piece) => count + piece.length, 0)"


def record(page, seconds):
    wanted = page.evaluate(SAMPLES) + 16000 * seconds
    until(lambda: page.evaluate(SAMPLES) >= wanted)


def assert_all_arrived_once(server, path, page):
    expect(page.locator("#state")).to_have_text("Paused")
    captured = np.array(page.evaluate("captured.join()").split(",")).astype("<i2")
    assert captured.any() and server.call("GET", f"{path}/audio")[44:] == captured.tobytes()
    expect(page.locator("#notice")).to_be_empty()


def is_microphone_off(page):
    return page.evaluate("microphones.length && microphones.every((track) => track.readyState == 'ended')")


def test_every_sample_arrives_once_through_a_stall_and_a_drop(server, proxy, pages):
    path, key = server.create()
    host = pages.host(proxy.url, server.token, path)
    far = pages.listener(proxy.url, path, key)
    near = pages.listener(server.url, path, key)
    expect(far.locator("#state")).to_have_text("Not started")
    click(host, "Start microphone")
    expect(far.locator("#state")).to_have_text("● Live")

    proxy.drop_silently()
    expect(far.locator("#state")).to_have_text("Reconnecting…")
    expect(host.locator("#notice")).to_contain_text("kept on this page")
    screenshot(host, "host-offline")
    server.call("POST", f"{path}/lines", {"text": "Said meanwhile."})
    proxy.restore()
    expect(far.locator("#lines")).to_contain_text("Said meanwhile.")
    expect(host.locator("#notice")).to_be_empty()

    # What is on its way when the connection closes is lost, and must be sent again.
    proxy.stall()
    record(host, 0.5)
    proxy.drop()
    expect(near.locator("#state")).to_contain_text("Interrupted")
    expect(host.locator("#notice")).to_contain_text("kept on this page")
    click(host, "Stop")
    click(host, "Start microphone")
    record(host, 0.5)
    click(host, "Stop")
    proxy.restore()
    assert_all_arrived_once(server, path, host)
    expect(near.locator("#lines")).not_to_contain_text("may be missing")
    click(host, "End the talk")
    expect(far.locator("#state")).to_have_text("Ended")


def test_a_sentence_that_is_played_during_a_break_is_captioned_once(server, proxy, pages):
    path, key = server.create(script="The weather will be cold tomorrow, so do not leave the windows open.\nThank you.")
    host = pages.host(proxy.url, server.token, path)
    phone = pages.listener(server.url, path, key)
    server.call("PATCH", path, {"confidence": {"hideBelow": 0}})
    host.get_by_label("or a file").set_input_files(ROOT / "examples/speech/weather.ogg")
    expect(phone.locator("#state")).not_to_have_text("Not started")
    proxy.stall()
    expect(host.get_by_role("button", name="Stop")).to_be_disabled()
    proxy.drop()
    proxy.restore()
    expect(phone.locator("#state")).to_have_text("Paused")
    expect(phone.locator("#announcements")).to_contain_text("open")
    shown = phone.locator("#lines").text_content()
    told = phone.locator("#announcements p").all_text_contents()
    # The script may amend a row after it has been told, and then it is told again with a cue.
    uncued = " ".join(text for text in told if not text.startswith("Correction:"))
    for word in ("weather", "cold", "windows", "open"):
        assert shown.count(word) == 1 and uncued.count(word) <= 1 and word in " ".join(told)
    expect(host.locator("#script .next")).to_have_text("Thank")


def test_a_restart_with_another_token_keeps_the_waiting_audio(tmp_path, pages):
    with Server(tmp_path) as server, closing(Proxy(server.port)) as proxy:
        path, _ = server.create()
        host = pages.host(proxy.url, server.token, path)
        click(host, "Start microphone")
        expect(host.locator("#state")).to_have_text("● Live")
        record(host, 1.5)
        server.process.kill()
        server.process.wait()
        expect(host.locator("#notice")).to_contain_text("kept on this page")
        (tmp_path / "token").unlink()
        with Server(tmp_path) as server:
            proxy.port = server.port
            host.get_by_label("The token").fill(server.token)
            host.keyboard.press("Enter")
            expect(host.locator("#notice")).to_be_empty()
            click(host, "Stop")
            assert_all_arrived_once(server, path, host)


def test_a_second_tab_and_a_failed_start_send_nothing_and_free_the_microphone(server, proxy, pages):
    path, _ = server.create()
    first = pages.host(server.url, server.token, path)
    second = pages.host(proxy.url, server.token, path)
    click(first, "Start microphone")
    expect(second.locator("#state")).to_have_text("● Live")
    click(second, "Start microphone")
    expect(second.locator("#notice")).to_contain_text("Another page is sending")
    assert is_microphone_off(second)
    record(first, 1.5)
    click(first, "Stop")
    expect(second.locator("#state")).to_have_text("Paused")
    proxy.drop()
    click(second, "Start microphone")
    expect(second.locator("#notice")).to_contain_text("Check the connection")
    assert is_microphone_off(second)
    proxy.restore()
    expect(second.locator("#state")).to_have_text("Paused")
    assert_all_arrived_once(server, path, first)


def test_a_listener_starts_afresh_when_the_servers_history_is_another(tmp_path, pages):
    with Server(tmp_path / "data") as server, closing(Proxy(server.port)) as proxy:
        path, key = server.plant("Good morning.")
        server.process.send_signal(signal.SIGTERM)
        server.process.wait(PATIENCE)
        phone = None
        # Each day starts from the same copy: with fewer events than the page has seen, and then with more.
        # On day 3 the page gets the transcript, and then no socket.
        for day, count in enumerate((3, 1, 2, 1, 2)):
            shutil.copytree(tmp_path / "data", tmp_path / str(day))
            with Server(tmp_path / str(day)) as server:
                for _ in range(count):
                    server.call("POST", f"{path}/lines", {"after": 0, "text": f"Day {day}."})
                if day == 3:
                    phone.evaluate("window.kept = WebSocket, WebSocket = null")
                proxy.port = server.port
                if day == 4:
                    phone.evaluate("WebSocket = kept, null")
                phone = phone or pages.listener(proxy.url, path, key)
                expect(phone.locator("#lines p")).to_have_text(["Good morning.", *[f"Day {day}."] * count])


def test_a_correction_outlives_a_break_and_its_notice_does_not(server, proxy, pages):
    path, _ = server.plant("It is cold.")
    host = pages.host(proxy.url, server.token, path)
    proxy.drop()
    host.get_by_text("cold.").click()
    host.keyboard.type("mild.\n")
    expect(host.locator("#notice")).to_contain_text("The server cannot be reached")
    expect(host.locator("#state")).to_have_text("Reconnecting…")
    proxy.restore()
    expect(host.locator("#notice")).to_be_empty()
    host.keyboard.press("Enter")
    until(lambda: server.text(path) == "It is mild.")
