"""The filters, the address and the history."""

from playwright.sync_api import expect

ROWS = [
    ["name", "igbo", "We met Okonkwo there", "We met a conquer there"],
    ["number", "igbo", "take two tablets", "take ten tablets"],
    ["negation", "hausa", "do not stop", "do stop"],
    ["right", "hausa", "all is well", "all is well"],
]


def small(desk):
    desk.table("id,accent,reference,hypothesis", ROWS)
    return desk.report("score rows.csv --by accent")


def test_several_kinds_can_be_chosen_together(desk):
    page = small(desk)
    page.get_by_role("checkbox", name="number").check()
    assert desk.ids() == ["number"]
    page.get_by_role("checkbox", name="negation").check()
    assert sorted(desk.ids()) == ["negation", "number"]
    desk.await_address("kind=negation")
    page.reload()
    assert sorted(desk.ids()) == ["negation", "number"]
    assert page.locator("input:checked").count() == 2


def test_a_section_link_keeps_the_filter(desk):
    page = small(desk)
    page.get_by_role("checkbox", name="number").check()
    page.get_by_role("link", name="Totals").click()
    expect(page.get_by_role("heading", name="Totals")).to_be_in_viewport()
    desk.await_address("kind=number&section=")
    page.reload()
    expect(page.get_by_role("heading", name="Totals")).to_be_in_viewport()
    assert desk.ids() == ["number"]


def test_back_undoes_one_filter_at_a_time(desk):
    page = small(desk)
    page.get_by_label("accent").select_option("igbo")
    page.get_by_label("Search").press_sequentially("tablets")
    page.get_by_role("link", name="Totals").click()
    desk.await_address("section=")
    for rows, search in [(1, "tablets"), (2, ""), (4, "")]:
        page.go_back()
        expect(page.locator("article")).to_have_count(rows)
        expect(page.get_by_label("Search")).to_have_value(search)
    assert page.url.endswith("report.html")
    page.go_forward()
    expect(page.get_by_label("accent")).to_have_value(":igbo")


def test_a_filter_on_a_cut_list_gives_the_true_count(desk):
    texts = [["take two", "take ten", "take two"], ["the door", "a door", "the floor"], ["all well"] * 3]
    rows = [[f"r{n}", ["igbo", "hausa"][n % 2], n % 50, *texts[n % 3]] for n in range(6000)]
    desk.table("id,accent,age,reference,hyp_a,hyp_b", rows)
    page = desk.report("score rows.csv --by accent --by age")
    young = sum(n % 3 == 1 and n % 2 == 0 and n % 50 <= 9 for n in range(6000))
    for fragment, rows in [
        ("page=1", 6000),
        ("kind=function", 2000),
        ("kind=function&kind=number", 4000),
        ("kind=function&kind=content", 2000),
        ("kind=function&system=1", 0),
        ("slice0=:hausa", 3000),
        ("kind=content&slice0=:igbo&to1=9", young),
    ]:
        desk.open(f"#{fragment}")
        expect(page.locator("#status")).to_contain_text(f"Matching rows: {rows:,} of 6,000.")
    desk.open("#q=door")
    expect(page.locator("#status")).to_contain_text("were not searched")


def test_one_value_in_two_unicode_forms_is_one_choice(desk):
    desk.table(
        "place,reference,hypothesis", [["Hu\u1ebf", "a", "b"], ["Hue\u0302\u0301", "a", "b"], ["Vinh", "a", "b"]]
    )
    page = desk.report("score rows.csv --by place")
    assert page.get_by_label("place").locator("option").count() == 3
    page.get_by_label("place").select_option("Hu\u1ebf")
    assert len(desk.ids()) == 2
