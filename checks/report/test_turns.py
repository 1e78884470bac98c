"""Searching, filtering and paging the turns of commands that went wrong."""

import csv

from playwright.sync_api import expect

FAILED = 5533
MARKUP = '</template><img src=x onerror="alert(1)"> &amp;'


def many(desk):
    """Every hundredth failure is a wrong command, and the rest are rejections. A few turns are right."""
    labels = [[f"t{at}", "land now", "land", "wind" if at % 2 else "calm"] for at in range(FAILED + 7)]
    given = [[f"t{at}", f"hand {at}.", "take_off" if at % 100 == 0 else "", 0.9] for at in range(FAILED)]
    given += [[f"t{at}", "land now", "land", 1] for at in range(FAILED, FAILED + 7)]
    given[1][1] = MARKUP
    given[3][1] = "=1+1"
    given[-8][1] = "Bắt ĐỘNG cơ!"
    desk.table("id,text,intent,noise", labels, "labels.csv")
    desk.table("id,text,intent,confidence", given, "system.csv")
    return desk.report("commands labels.csv system.csv --by noise")


def ids(page):
    return page.locator(".turn h3").all_inner_texts()


def test_the_pages_reach_every_turn(desk):
    page = many(desk)
    expect(page.locator("#turn-status")).to_contain_text("5,533 turns")
    assert ids(page) == [f"t{at}" for at in range(0, 2500, 100)]
    page.get_by_role("button", name="Next").click()
    assert ids(page)[0] == "t2500"
    expect(page.locator(".turn").first).to_be_in_viewport()
    page.get_by_role("button", name="Last").click()
    expect(page.locator("#turn-pages")).to_contain_text("Page 222 of 222")
    assert ids(page) == [f"t{at}" for at in range(FAILED - 8, FAILED)]
    page.get_by_role("button", name="Previous").click()
    assert ids(page)[-1] == f"t{FAILED - 9}"


def test_search_ignores_case_and_marks_and_returns_to_the_first_page(desk):
    page = many(desk)
    page.get_by_role("button", name="Last").click()
    page.get_by_label("Search turns").fill("land")
    expect(page.locator("#turn-pages")).to_contain_text("Page 1 of 222")
    page.get_by_label("Search turns").fill("bat dong co")
    assert ids(page) == [f"t{FAILED - 1}"]
    for shown in ["Bắt ĐỘNG cơ!", "0.9", "no intent", "noise: calm"]:
        expect(page.locator(".turn")).to_contain_text(shown)
    page.get_by_label("Search turns").fill("nowhere")
    expect(page.locator("#turn-status")).to_contain_text("0 of 5,533 turns")
    page.get_by_role("button", name="Show all turns").click()
    expect(page.locator(".turn")).to_have_count(25)


def test_filters_combine_and_survive_a_reload(desk):
    page = many(desk)
    page.get_by_label("Turns by outcome").select_option("rejected")
    page.get_by_label("Turns by noise").select_option("calm")
    page.get_by_label("Search turns").fill("hand 1")
    page.get_by_role("button", name="Next").click()
    calm = [at for at in range(0, FAILED - 1, 2) if at % 100 and str(at).startswith("1")]
    expected = [f"t{at}" for at in calm[25:50]]
    assert ids(page) == expected
    desk.await_address("page=2")
    page.reload()
    assert ids(page) == expected
    expect(page.locator("#turn-status")).to_contain_text(f"{len(calm)} of 5,533")
    desk.open("?outcome=none&page=9999")
    expect(page.locator("#turn-pages")).to_contain_text("Page 222 of 222")


def test_text_stays_text_on_the_page_and_in_the_csv(desk):
    page = many(desk)
    page.get_by_label("Turns by noise").select_option("wind")
    expect(page.locator(".turn").first).to_contain_text(MARKUP)
    assert page.locator("img").count() == 0
    with page.expect_download() as download:
        page.locator("#turn-status").get_by_role("button", name="CSV").click()
    with open(download.value.path(), encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == FAILED // 2
    assert [row["transcript"] for row in rows[:2]] == [MARKUP, "'=1+1"]


def test_systems_are_told_apart_and_fit_a_phone(desk):
    desk.table("id,intent", [["a", "land"], ["b", "land"]], "labels.csv")
    desk.table("id,text,intent", [["a", "x" * 300, "stop"], ["b", "", "land"]], "old.csv")
    desk.table("id,text,intent", [["a", "", "land"], ["b", "", "stop"]], "new.csv")
    desk.page.set_viewport_size({"width": 390, "height": 800})
    page = desk.report("commands labels.csv old.csv new.csv")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    page.get_by_label("Turns by system").select_option("new")
    assert ids(page) == ["b"]
