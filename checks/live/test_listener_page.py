import urllib.error
import urllib.request

import pytest
from conftest import click, hold, screenshot, until
from playwright.sync_api import expect

MANY = [f"This is sentence number {number} of the talk, which goes on." for number in range(40)]
BEHIND = "(({ scrollHeight, scrollTop, clientHeight }) => scrollHeight - scrollTop - clientHeight)(scroller)"
TOP_ROW = "[...lines.children].find((row) => row.offsetTop + row.offsetHeight > scroller.scrollTop + 2).textContent"


def rewrite(server, path, to, seq=0, last=None):
    lines = [{"seq": seq, "lastSeq": last, "to": to}]
    return server.call("POST", f"{path}/corrections", {"lines": lines})["corrections"][0]["id"]


def test_following_outlasts_a_turn_and_a_small_scroll_and_a_readers_place_is_kept(server, pages):
    path, key = server.plant(*MANY)
    phone = pages.listener(server.url, path, key)
    back = phone.get_by_role("button", name="Back to live")

    def say(text):
        after = len(server.call("GET", f"{path}/transcript")["lines"]) - 1
        server.call("POST", f"{path}/lines", {"after": after, "text": text})
        expect(phone.locator("#lines")).to_contain_text(text)

    for number, disturb in enumerate(
        [
            lambda: phone.set_viewport_size({"width": 760, "height": 390}),
            lambda: phone.set_viewport_size({"width": 390, "height": 760}),
            lambda: phone.evaluate("scroller.scrollTop -= 100"),
        ]
    ):
        disturb()
        say(f"News {number}.")
        until(lambda: phone.evaluate(BEHIND) < 2)
        expect(back).to_be_hidden()

    phone.evaluate("scroller.scrollTop = lines.children[10].offsetTop + 5")
    expect(back).to_be_visible()
    screenshot(phone, "listener-scrolled")
    phone.set_viewport_size({"width": 760, "height": 390})
    say("More news.")
    click(phone, "Larger text")
    until(lambda: "number 10 " in phone.evaluate(TOP_ROW))
    back.click()
    assert phone.evaluate(BEHIND) < 2
    size = phone.evaluate("getComputedStyle(scroller).fontSize")
    phone.reload()
    expect(phone.locator("#scroller")).to_have_css("font-size", size)


def test_only_the_changed_words_are_marked_and_so_are_a_deletion_and_an_undo(server, pages):
    path, key = server.plant("The weather will ", "be very cold.", "明日+は+寒+い+です。")
    phone = pages.listener(server.url, path, key)
    english = rewrite(server, path, "Our weather will be cold.", 0, 1)
    rewrite(server, path, "明日は暑いです。", 2)
    expect(phone.locator(".changed")).to_have_text(["Our", "暑"])
    expect(phone.locator("#lines p")).to_have_text(["Our weather will be cold.", "明日は暑いです。"])
    expect(phone.get_by_role("img", name="words deleted")).to_have_count(1)
    screenshot(phone, "listener")
    server.call("POST", f"/v1/corrections/{english}/revert")
    expect(phone.locator(".restored")).to_have_text(["The", "very"])
    phone.reload()
    expect(phone.locator(".restored")).to_have_text(["The", "very"])


def test_each_row_is_told_once_and_changes_and_gaps_come_with_a_cue(server, pages):
    path, key = server.plant("Good morning.")
    phone = pages.listener(server.url, path, key)
    phone.get_by_label("Read aloud").check()
    server.call("POST", f"{path}/lines", {"after": 0, "text": "It is cold."})
    expect(phone.locator("#announcements")).to_contain_text("cold")
    for threshold, first in ((1, "Unclear audio"), (0.5, "Good morning.")):
        server.call("PATCH", path, {"confidence": {"hideBelow": threshold}})
        expect(phone.locator("#lines p").first).to_have_text(first)
    rewrite(server, path, "It is mild.", 1)
    expect(phone.locator("#announcements")).to_contain_text("mild")
    with server.socket(f"{path}/audio?source=a") as audio:
        audio.send(bytes(320_000))
        until(lambda: len(server.call("GET", f"{path}/audio")) > 320_000)
    until(lambda: server.call("GET", path)["phase"] == "interrupted")
    server.call("PATCH", path, {"ended": True})
    told = ["Added line: It is cold.", "Correction: It is mild.", "Some speech may be missing here."]
    expect(phone.locator("#announcements p")).to_have_text(told)
    assert " ".join(phone.evaluate("spoken")) == " ".join(told)
    assert phone.locator("[aria-live] #lines, #lines[aria-live]").count() == 0


def test_a_reload_tells_the_corrections_that_it_brings_and_not_its_threshold(server, pages):
    path, key = server.plant("Good morning.", "It is cold.", *(f"Take a pixaban {number}." for number in range(4)))
    pages.context.clock.install()
    phone = pages.listener(server.url, path, key)
    told = phone.locator("#announcements p")

    # Between the two requests of a reload, the timer for overdue rows goes off.
    server.call("POST", f"{path}/lines", {"after": 5, "text": "Added."})
    expect(told).to_have_count(1)
    second_request = hold(phone, f"**{path}")
    server.call("PATCH", path, {"confidence": {"hideBelow": 1}})
    route = second_request()
    phone.clock.run_for(3000)
    route.continue_()
    expect(phone.locator("#lines p").first).to_have_text("Unclear audio")

    first_request = hold(phone, "**/transcript?*")
    server.call("PATCH", path, {"confidence": {"hideBelow": 0.5}})
    route = first_request()
    rewrite(server, path, "It is mild.", 1)
    route.continue_()
    expect(told).to_have_text(["Added line: Added.", "Correction: It is mild."])

    first_request = hold(phone, "**/transcript?*")
    server.call("PATCH", path, {"terms": ["apixaban"]})
    first_request().continue_()
    expect(told).to_have_text(["Added line: Added.", "Correction: It is mild.", "Correction: 4 lines have changed."])


@pytest.mark.parametrize(
    ("language", "line", "direction"),
    [
        ("ar", "Microsoft Windows نظام", "rtl"),
        ("en", "مرحبا means hello", "ltr"),
        ("", "Anna قالت إن الجو بارد", "rtl"),
    ],
)
def test_direction_comes_from_the_language(server, pages, language, line, direction):
    path, key = server.plant(line, language=language)
    expect(pages.listener(server.url, path, key).locator("#lines li")).to_have_css("direction", direction)


def test_an_audience_joins_by_a_short_link_that_the_projector_shows(server, pages):
    path, key = server.plant(*MANY[:6], title="Ward round")
    projector = pages.listener(server.url, path, key, "?projector")
    projector.set_viewport_size({"width": 1280, "height": 720})
    expect(projector.get_by_alt_text("QR code")).to_be_visible()
    click(projector, "Full screen")
    expect(projector.locator(".bar")).to_be_hidden()
    screenshot(projector, "projector")
    code = projector.locator("#link").inner_text().removeprefix(f"{server.url}/j/")
    assert len(code) == 9
    expect(pages.open(f"{server.url}/j/{code.upper().replace('-', '')}").locator("h1")).to_have_text("Ward round")
    with pytest.raises(urllib.error.HTTPError, match="404"):
        urllib.request.urlopen(f"{server.url}/j/{code[::-1]}x")
    expect(pages.listener(server.url, path, key, "?replay").locator("#state")).to_have_text("Replay finished")
