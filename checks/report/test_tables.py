"""Tables on a desktop, on a phone and on paper, and what can be saved of them."""

import csv
import json
import struct
from xml.etree import ElementTree

import openpyxl
import pytest
from playwright.sync_api import expect

SYSTEMS = [f"vendor-{letter}-large-v3-streaming" for letter in "abcdefg"]
FORMULA = '=HYPERLINK("x")&<b>_x0041_'
A4_TEXT_WIDTH = 680
CUT = """() => [...document.querySelectorAll(".scroll table")]
    .filter((table) => table.getBoundingClientRect().right > table.parentElement.getBoundingClientRect().right + 1)
    .map((table) => table.closest(".table").dataset.title)"""


def many_systems(desk):
    said = "On Monday Ada did not take two of the tablets"
    rows = [
        [
            [FORMULA, "007"][n % 2],
            f"s{n % 12}",
            said,
            *(said.replace(said.split()[(n + k) % 10], "x") for k in range(7)),
        ]
        for n in range(120)
    ]
    desk.table("accent,speaker,reference," + ",".join(f"hyp_{name}" for name in SYSTEMS), rows)
    return desk.report("score rows.csv --by accent")


def many_intents(desk):
    def intent(n):
        return f"smart_home_lights_change_{n % 24}"

    def turns(shift):
        slots = {"place_name": "the_upstairs_guest_bedroom_next_to_the_stairs"}
        rows = (
            {"id": f"t{n}", "intent": intent(n + shift * (n % 5)), "slots": slots, "text": "lights on " * 9}
            for n in range(480)
        )
        return "\n".join(map(json.dumps, rows))

    (desk.folder / "labels.jsonl").write_text(turns(0))
    (desk.folder / "predicted.jsonl").write_text(turns(1))
    return desk.report("commands labels.jsonl predicted.jsonl")


@pytest.mark.parametrize("report", [many_systems, many_intents])
def test_no_table_is_cut_on_a_desktop_or_on_paper(desk, report):
    page = report(desk)
    assert page.evaluate(CUT) == []
    page.set_viewport_size({"width": A4_TEXT_WIDTH, "height": 900})
    page.emulate_media(media="print")
    assert page.evaluate(CUT) == []


def test_every_system_is_in_a_table_that_is_split(desk):
    kinds = many_systems(desk).locator("[data-title='Kinds of error']")
    assert kinds.locator("table").count() > 1
    heads = kinds.locator("thead th").all_inner_texts()
    assert all(any(name in head for head in heads) for name in SYSTEMS)
    assert heads.count("kind") == kinds.locator("table").count()


def test_a_phone_keeps_the_names_of_rows_in_sight(desk):
    page = many_systems(desk)
    page.set_viewport_size({"width": 390, "height": 760})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    totals = page.locator("[data-title='Totals'] .scroll").first
    totals.scroll_into_view_if_needed()
    assert totals.evaluate("box => { box.scrollLeft = 1e4; return box.scrollLeft }") > 0
    expect(totals.locator("tbody th").first).to_be_in_viewport(ratio=0.95)
    expect(totals.locator("tbody td").last).to_be_in_viewport(ratio=0.95)


def test_a_phone_shows_every_system_in_the_table_of_kinds(desk):
    desk.table("reference,hyp_google,hyp_amazon,hyp_microsoft", [["take two now", "take", "take ten", "two now"]] * 3)
    page = desk.report("score rows.csv")
    page.set_viewport_size({"width": 390, "height": 760})
    kinds = page.locator("[data-title='Kinds of error']")
    kinds.scroll_into_view_if_needed()
    for system in ["google", "amazon", "microsoft"]:
        expect(kinds.locator("thead th", has_text=system)).to_be_in_viewport(ratio=0.95)
    counts = kinds.get_by_text("errors / N").first
    expect(counts).to_be_hidden()
    kinds.get_by_label("Show all columns").check()
    expect(counts).to_be_visible()


def test_a_trend_is_drawn_with_its_intervals_and_its_rows_are_filtered_by_date(desk):
    days = [day for day in range(6, 28) if not 13 <= day < 20]
    rows = [
        [f"2025-01-{day:02}", "a b c d e", "a b c d e", "a b c d e"[: 9 - 2 * (n % 3)]]
        for day in days
        for n in range(9)
    ]
    desk.table("date,reference,hyp_a,hyp_b", rows)
    page = desk.report("score rows.csv --by date")
    line = page.locator(".trend g.series-1")
    first, second, third = (float(dot.get_attribute("cx")) for dot in line.locator("circle").all())
    assert second - first == pytest.approx(2 * (third - second), abs=0.5), "the week without rows keeps its room"
    assert (line.locator("line").count(), line.locator(".hollow").count()) == (2, 1)
    assert "hyp_b" in ElementTree.fromstring(saved(page, page.locator(".trend"), "SVG")).itertext()
    page.get_by_label("date from").fill("2025-01-26")
    expect(page.locator("#status")).to_contain_text("Matching rows: 18 of 135.")


def saved(page, figure, name):
    with page.expect_download() as download:
        figure.get_by_text(name, exact=True).first.click()
    return download.value.path().read_bytes()


def test_a_table_and_its_chart_can_be_saved(desk):
    page = many_systems(desk)
    assert page.locator(".table").count() == page.get_by_role("link", name="CSV").count()
    figure = page.locator("[data-title='By accent']")
    rows = list(csv.reader(saved(page, figure, "CSV").decode("utf-8-sig").splitlines()))
    assert rows[0][:2] == ["accent", "speakers"] and {row[0] for row in rows[1:]} == {f"'{FORMULA}", "007"}

    picture = ElementTree.fromstring(saved(page, figure, "SVG"))
    assert FORMULA in picture.itertext() and "class" not in picture.attrib
    dots = [circle.get("stroke") for circle in picture.findall(".//{*}g/{*}circle")]
    assert len(dots) == 2 * len(SYSTEMS) and len(set(dots)) == len(SYSTEMS)
    png = saved(page, figure, "PNG")
    assert png.startswith(b"\x89PNG") and struct.unpack(">I", png[16:20])[0] == 3 * int(picture.get("width"))


def test_a_plot_can_be_saved(desk):
    (desk.folder / "ref.stm").write_text("a 1 s 0 9 one cat sat down\n")
    words = [("one", 0.9), ("hat", 0.2), ("sat", 0.8), ("down", 0.5)]
    (desk.folder / "hyp.ctm").write_text(
        "".join(f"a 1 {2 * n} 1 {word} {sure}\n" for n, (word, sure) in enumerate(words))
    )
    page = desk.report("score ref.stm hyp.ctm")
    picture = ElementTree.fromstring(saved(page, page.locator("figure").first, "SVG"))
    assert picture.find(".//{*}polyline").get("fill") == "none"


def test_a_workbook_holds_the_tables_of_the_page_with_text_as_text(desk):
    page = many_systems(desk)
    desk.run("score rows.csv --by accent --tables tables.xlsx")
    book = openpyxl.load_workbook(desk.folder / "tables.xlsx")
    assert len(book.sheetnames) == page.locator(".table").count()
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f"]
    slices = book["By accent"]
    assert {cell.value for cell in slices["A"][1:]} == {FORMULA, "007"}
    assert slices["B2"].value == 6 and slices["C2"].number_format == "0.00%" and 0 < slices["C2"].value < 1


def test_a_comparison_of_runs_leads_with_its_gate_and_holds_the_rows(desk):
    rows = [
        [f"r{n}", "take two tablets", "take two tablets", f"take {['two', 'ten'][n % 2]} tablets"] for n in range(40)
    ]
    desk.table("id,reference,hyp_old,hyp_new", rows)
    desk.run("score rows.csv --hyp-column hyp_old --out old")
    desk.run("score rows.csv --hyp-column hyp_new --out new")
    desk.run("compare old new --fail-if-worse 1% --html report.html", status=1)
    page = desk.open("#kind=number&system=1")
    expect(page.locator("h1")).to_contain_text("Failed")
    expect(page.locator("[data-title='Gate']")).to_contain_text("kind number")
    expect(page.locator("#status")).to_contain_text("Matching rows: 20 of 40.")
