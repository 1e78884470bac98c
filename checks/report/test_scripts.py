"""Rows that run right to left, and rows without spaces."""

import pytest


def lefts(page, *words):
    return [page.locator(".cell", has_text=word).first.bounding_box()["x"] for word in words]


@pytest.mark.parametrize("language", ["--lang ar", ""])
def test_an_arabic_row_runs_right_to_left_whatever_it_starts_with(desk, language):
    desk.table("reference,hypothesis", [["New York مدينة كبيرة جدا", "New York مدينة صغيرة جدا"]])
    page = desk.report(f"score rows.csv {language}")
    order = lefts(page, "جدا", "كبيرة", "مدينة", "New", "York")
    assert order == sorted(order)


def test_each_row_has_the_direction_of_its_own_language(desk):
    rows = [["he", "Google Maps Pro עובד", "Google Maps Pro עובר"], ["en", "שלום means peace", "שלום means piece"]]
    desk.table("lang,reference,hypothesis", rows)
    page = desk.report("score rows.csv")
    for order in [lefts(page, "עובד", "Google", "Maps"), lefts(page, "שלום", "means", "peace")]:
        assert order == sorted(order)


def test_thai_is_shown_as_sentences_with_whole_graphemes_marked(desk):
    desk.table("reference,hypothesis", [["เขาไม่ได้ไป ที่บ้าน", "เขาไมได้ไป ที่ร้าน"]])
    page = desk.report("score rows.csv --lang th")
    assert page.locator(".cell").count() == 0
    assert page.locator(".sentences p").all_inner_texts() == ["เขาไม่ได้ไป ที่บ้าน", "เขาไมได้ไป ที่ร้าน"]
    assert page.locator(".reference mark").all_inner_texts() == ["ม่", "บ้"]
    assert page.locator(".hypothesis mark").all_inner_texts() == ["ม", "ร้"]
    confusions = page.locator("[data-title='Commonest confusions'] tbody th").all_inner_texts()
    assert sorted(confusions) == ["บ", "◌่"]
    page.get_by_label("Search").fill("ไปที่")
    assert "".join(page.locator(".reference .sought").all_inner_texts()) == "ไปที่"


def test_letters_of_a_spaced_language_keep_their_spaces(desk):
    desk.table("reference,hypothesis", [["a lot of rain", "alot of rein"]])
    page = desk.report("score rows.csv --unit char --out run")
    assert page.locator(".sentences p").all_inner_texts() == ["a lot of rain", "alot of rein"]
    page = desk.report("compare run run")
    assert page.locator(".sentences p").all_inner_texts() == ["a lot of rain", "alot of rein"] * 2
