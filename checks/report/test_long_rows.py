"""An hour-long call: its matches, speakers and times."""

import wave

from playwright.sync_api import expect

WORDS = 7200
PHRASE = ["we're", "raising", "guidance"]
PHRASES_AT = [500, 3000, 7000]
LOST = [at for first in (4000, 4020) for at in range(first, first + 15)]


def call(desk, fragment=""):
    """Two words a second. The speakers change every 600 words, and the recogniser loses 30 words from 33:20 on."""
    said = [f"w{'abcdefghij'[at % 10]}{'klmnopqrstu'[at % 11]}{'vwxyzab'[at % 7]}" for at in range(WORDS)]
    for at in PHRASES_AT:
        said[at : at + 3] = PHRASE
    said[100] = "guidance"
    written = {at: "lowering" if at == 3001 else word for at, word in enumerate(said) if at not in LOST}
    head = "token|speaker|ts|endTs|punctuation\n"
    for folder, words in [("ref", dict(enumerate(said))), ("hyp", written)]:
        lines = [
            f"{word}|{at // 600 % 2}|{at / 2}|{at / 2 + 0.4}|{'.' * (at % 10 == 9)}\n" for at, word in words.items()
        ]
        (desk.folder / folder).mkdir()
        (desk.folder / folder / "call.nlp").write_text(head + "".join(lines))
    with wave.open(str(desk.folder / "call.wav"), "wb") as audio:
        audio.setparams((1, 1, 3000, 0, "NONE", ""))
        audio.writeframes(b"\x80" * 3000 * 3600)
    desk.table("id,audio_filepath", [["call", "call.wav"]], "meta.csv")
    return desk.report("score ref hyp --meta meta.csv --by speaker", fragment)


def test_every_match_of_a_phrase_can_be_reached(desk):
    page = call(desk)
    page.get_by_label("Search").fill("We're raising, guidance")
    status = page.locator(".matches")
    for number, time in [(1, "4:10"), (2, "25:00"), (3, "58:19"), (1, "4:10")]:
        expect(status).to_contain_text(f"Match {number} of 3")
        expect(status).to_contain_text(time)
        expect(page.locator(".current")).to_contain_text("we")
        page.get_by_role("button", name="Next match").click()
        expect(page.locator(".current")).to_be_in_viewport()
    assert page.locator(".cell").count() < 500
    page.get_by_role("button", name="Previous match").click()
    page.get_by_role("button", name="Previous match").click()
    status.get_by_role("link").click()
    desk.await_address("step=")
    page.reload()
    expect(status).to_contain_text("Match 3 of 3")
    page.get_by_label("Search").fill("lowering guidance")
    expect(status).to_contain_text("Match 1 of 1")
    page.get_by_label("Search").fill("guidance raising")
    assert desk.ids() == []


def test_a_finding_opens_and_plays_at_its_time(desk):
    page = call(desk)
    finding = page.locator("section", has=page.get_by_role("heading", name="Findings"))
    expect(finding).to_contain_text("call at 33:20")
    finding.get_by_role("link", name="call").first.click()
    expect(page.locator(".current.D")).to_be_in_viewport()
    page.locator(".matches").get_by_role("button", name="33:20").click()
    page.wait_for_function("() => document.querySelector('audio').readyState > 0")
    assert 1997 < page.locator("audio").evaluate("audio => audio.currentTime") < 2030


def test_a_link_may_name_a_time(desk):
    page = call(desk, "#id=call&t=1500.5")
    expect(page.locator(".current")).to_contain_text("lowering")


def test_the_errors_of_one_speaker_can_be_stepped_through(desk):
    page = call(desk)
    for speaker, errors in [("call/0", len(LOST)), ("call/1", 1)]:
        page.get_by_label("speaker").select_option(speaker)
        expect(page.locator(".matches")).to_contain_text(f"Match 1 of {errors}")
        expect(page.locator(".speaker", has_text=speaker).first).to_be_visible()
