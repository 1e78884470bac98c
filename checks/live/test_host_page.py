from conftest import await_invitation, click, hold, screenshot, speech, until
from playwright.sync_api import expect
from test_listener_page import BEHIND, MANY


def word(page, text):
    return page.locator("#lines").get_by_text(text, exact=True).last


def test_a_recording_is_made_once_changed_during_the_talk_and_found_again(server, pages):
    host = pages.open(f"{server.url}/#{server.token}")
    host.get_by_label("Title", exact=True).first.fill("Made once")
    host.get_by_label("Names and terms").first.fill("Okonkwo, warfarin\napixaban")
    host.get_by_role("button", name="Create").dblclick()
    expect(host.locator("#state")).to_have_text("Not started")
    await_invitation(host)
    [listed] = server.call("GET", "/v1/recordings?search=made+once")["recordings"]
    path = f"/v1/recordings/{listed['id']}"
    assert server.call("GET", path)["terms"] == ["Okonkwo", "warfarin", "apixaban"]

    host.get_by_text("Title, terms and script").click()
    expect(host.locator("#new-terms")).to_have_value("Okonkwo\nwarfarin\napixaban")
    host.locator("#new-title").fill("Ward round")
    host.locator("#new-script").fill("The weather will be cold tomorrow, so do not leave the windows open.")
    click(host, "Save")
    expect(host.locator("#title")).to_have_text("Ward round")
    click(host, "Teleprompter")
    with server.socket(f"{path}/audio") as audio:
        audio.send(speech("weather")[:64000])
        until(lambda: audio.send(b"") or server.call("GET", f"{path}/transcript")["draft"])
        expect(host.locator("#script .quiet", has_text="cold")).to_be_visible()
        assert "cold" not in server.text(path)
        assert host.locator("#script").bounding_box()["width"] > 1000
        screenshot(host, "teleprompter")
    click(host, "Close")
    expect(host.locator("#state")).to_have_text("Paused")

    with host.expect_download() as download:
        click(host, "srt")
    assert "weather" in download.value.path().read_text()
    assert server.token not in host.url + host.content() + download.value.url

    host.get_by_role("link", name="misheard").click()
    host.get_by_label("Search").fill("no such words")
    expect(host.locator("#recordings")).to_have_text("No recording has that.")
    host.get_by_label("Search").fill("the Weather")
    expect(host.locator("#recordings li").first).to_contain_text("0:00 The weather")
    host.get_by_role("link", name="Ward round").first.click()
    expect(host.locator("#lines li").first).to_be_focused()


def test_nothing_typed_is_lost_and_the_pane_goes_on_following(server, pages):
    path, _ = server.plant(*MANY, "The weather will ", "be cold.")
    host = pages.host(server.url, server.token, path)
    word(host, "The").click()
    host.keyboard.type("For the greater part of the day the")
    first_save = hold(host, "**/corrections")
    word(host, "will").click()
    host.keyboard.type("may")
    # The save ends, and moves the words, while the button is down.
    word(host, "cold.").hover()
    host.mouse.down()
    first_save().continue_()
    expect(host.locator("#lines p").last).to_contain_text("For the greater part of the day the")
    host.mouse.up()
    host.keyboard.type("<b>mild</b>.\n")
    expect(host.locator("#lines p").last).to_have_text(
        "For the greater part of the day the weather may be <b>mild</b>."
    )
    expect(host.locator("#lines input")).to_have_count(0)
    host.keyboard.press("Enter")
    host.locator("#lines textarea").fill("The weather may turn mild.")
    host.keyboard.press("Enter")
    expect(host.locator("#lines textarea")).to_have_count(0)
    assert server.text(path).endswith("goes on. The weather may turn mild.")

    host.get_by_role("button", name="Add a missing line").nth(39).click()
    host.keyboard.type("A missing line.\n")
    expect(host.locator("#lines p").nth(40)).to_have_text("A missing line.")
    click(host, "Add a line")
    host.keyboard.type("The last line.\n")
    expect(host.locator("#lines p").last).to_have_text("The last line.")
    until(lambda: host.evaluate(BEHIND) < 2)
    assert server.text(path).endswith("A missing line. The weather may turn mild. The last line.")


def test_undo_takes_a_double_click_for_one_and_keeps_the_focus(server, pages):
    path, _ = server.plant(*MANY[:3], "It is cold.")
    server.call("POST", f"{path}/corrections", {"edits": [{"seq": 3, "wordIdx": 2, "to": "mild."}]})
    host = pages.host(server.url, server.token, path)
    expect(host.locator("#history small")).to_have_text("0:16 host: typed by the host")
    expect(host.locator("#lines li").last).to_contain_text("0:16")
    undo = hold(host, "**/revert")
    host.get_by_role("button", name="Undo").dblclick(delay=100)
    # The event comes before the answer, and so does the next press.
    answer = undo().fetch()
    expect(host.get_by_role("button", name="Redo")).to_be_focused()
    assert len(server.call("GET", f"{path}/corrections")["corrections"]) == 2
    click(host, "Redo")
    expect(host.get_by_role("button", name="Undo")).to_be_focused()
    undo().fulfill(response=answer)
    assert server.text(path).endswith("It is mild.")


def test_a_hidden_row_reaches_listeners_once_the_host_has_saved_it(server, pages):
    path, key = server.plant("The secret ", "is out.")
    host = pages.host(server.url, server.token, path)
    phone = pages.listener(server.url, path, key)
    host.get_by_label("Hide below").fill("1")
    host.get_by_label("Hide below").blur()
    expect(phone.locator("#lines li")).to_have_text("Unclear audio", use_inner_text=True)
    expect(host.locator("#lines li")).to_contain_text("hidden from listeners")
    assert "secret" not in phone.content()
    host.keyboard.press("n")
    host.keyboard.press("Enter")
    expect(host.locator("#lines textarea")).to_be_focused()
    host.keyboard.press("Enter")
    expect(phone.locator("#lines li")).to_have_text("The secret is out.")
