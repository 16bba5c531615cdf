"""Tracing the demo's story by keyboard, in a real Chromium."""

import pytest
from playwright.sync_api import expect

from tests.explorer.test_browser import DESKTOP, PHONE, follow
from tests.explorer.test_browser_curation import assert_usable

STORY = "claim:lifeboat"


def press(page, key, said):
    page.keyboard.press(key)
    expect(page.locator("#decided")).to_contain_text(said)


@pytest.mark.slow
@pytest.mark.parametrize("viewport", [DESKTOP, PHONE])
def test_three_keys_close_the_range_of_the_demos_story(open_page, sample, viewport):
    page = open_page(f"/claim?id={STORY}", viewport=viewport)
    follow(page, "Trace the reports")
    expect(page.locator("#count")).to_contain_text("1 to 6 independent lines")
    expect(page.locator(".step[open] [data-ticked]")).to_contain_text("4 ticked")
    assert_usable(page)
    press(page, "a", "4 reports traced to The Sluice Ledger")
    press(page, "u", "Undone")
    press(page, "a", "4 reports traced to The Sluice Ledger")
    press(page, "a", "1 report traced to The Sluice Ledger")
    press(page, "s", "That adds 1 line")
    assert_usable(page)
    assert sample.claim(STORY).summary == "6 reports, 2 independent lines for; none against"


def test_keys_pressed_during_a_save_are_queued(open_page, sample):
    page, held = open_page(f"/trace?id={STORY}", viewport=DESKTOP), []
    page.route("**/trace", lambda route: route.continue_() if held else held.append(route))
    with page.expect_request("**/trace"):
        page.keyboard.press("a")
    page.keyboard.type("as")
    held[0].continue_()
    expect(page.locator("#count")).to_contain_text("6 reports, 2 independent lines")


@pytest.mark.slow
def test_a_typed_name_is_no_shortcut_and_a_refusal_stays_on_the_page(open_page, sample):
    page = open_page(f"/trace?id={STORY}&untraced=40", expected_status=400, viewport=DESKTOP)
    page.locator("#untraced").evaluate("step => step.open = true")
    page.locator("#untraced").scroll_into_view_if_needed()
    page.keyboard.press("o")
    expect(page.locator("#refusal")).to_contain_text("No report is ticked")
    page.get_by_role("button", name="Tick or untick all").last.click()
    page.keyboard.press("n")
    page.keyboard.type("Town Assembly")
    press(page, "Enter", "6 reports traced to Town Assembly")
    assert sample.claim(STORY).summary == "6 reports, 1 independent line for; none against"
