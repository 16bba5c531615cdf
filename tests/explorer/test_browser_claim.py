"""A claim's page, the what-if and the console, in a real Chromium."""

import pytest
from playwright.sync_api import expect

from graph_kb_api.demo import NOTICE, TOUR
from tests.api.support import listening
from tests.explorer.test_browser import PHONE, follow, serious_findings


@pytest.mark.slow
def test_on_a_phone_the_answer_comes_first_and_the_map_can_be_read(open_page, sample):
    sample.challenge("claim:lifeboat", "It is doubtful. " * 40 + "The end.")
    page = open_page("/claim?id=claim:lifeboat&view=evidence-map", viewport=PHONE)
    expect(page.locator("#next")).to_be_in_viewport()
    heights = page.locator(".plate text").evaluate_all(
        "all => all.map(each => each.getBoundingClientRect().height)"
    )
    assert min(heights) >= 10
    assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")
    rest = page.locator("#disputes").get_by_text("The end.")
    expect(rest).to_be_hidden()
    page.locator("#disputes").get_by_text("more", exact=True).click()
    expect(rest).to_be_visible()


@pytest.mark.slow
def test_a_what_if_shows_its_result_and_leads_to_the_retraction(open_page, sample):
    sample.retract("source:marine", "Closed down.")
    name = sample.record("source:marine").label
    page = open_page("/what-if", viewport=PHONE)
    page.get_by_role("searchbox").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator("#ticks label").first).to_contain_text("already retracted")
    page.get_by_role("searchbox").fill("Dairy Lab")
    page.keyboard.press("Enter")
    page.get_by_role("checkbox", name="Wrenmouth Dairy Lab").check()
    expect(page.locator(".outcome")).to_contain_text("would change")
    expect(page.locator(".outcome .shift")).to_be_in_viewport()
    assert serious_findings(page) == []
    follow(page, "Retract Wrenmouth Dairy Lab")
    expect(page.get_by_role("button", name="Retract")).to_be_visible()


def test_the_console_numbers_its_lines(open_page):
    page = open_page("/console")
    page.get_by_label("Query").fill("{\n  revision\n}")
    expect(page.locator(".numbered pre")).to_have_text("1\n2\n3")


@pytest.mark.slow
def test_on_a_phone_an_uploads_preview_comes_into_view(open_page, tmp_path):
    (sheet := tmp_path / "tea.csv").write_text("claim,stance,source\nTea wakes you.,supports,Ann\n")
    page = open_page("/upload", viewport=PHONE)
    page.get_by_label("Files").set_input_files(sheet)
    expect(page.locator("#findings").get_by_role("button", name="Import")).to_be_visible()
    expect(page.locator("#findings > *").first).to_be_in_viewport()


@pytest.mark.slow
def test_the_demos_tour_leaves_its_claims_on_the_first_screen(browser, sample):
    with (
        listening(sample, {"notice": NOTICE, "tour": TOUR}) as address,
        browser.new_context() as own,
    ):
        page = own.new_page()
        page.goto(f"http://{address}/")
        expect(page.locator(".rows .statement").nth(1)).to_be_in_viewport()
        follow(page, "An echo chain")
        expect(page.locator(".notice.lens")).to_contain_text("twelve cows")
