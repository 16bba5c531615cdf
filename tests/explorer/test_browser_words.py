"""Dates as people type them, and sentences as people read them, in a real Chromium."""

from datetime import UTC, datetime

import pytest
from playwright.sync_api import expect

from graph_kb import KnowledgeBase
from tests.explorer.test_browser import serious_findings
from tests.samples import Clock, add, cite, claim, document, evidence, sources

pytestmark = pytest.mark.slow

TEXT = "🦦 Dr. Orvane and Sgt. Tull saw otters. They left at noon."


@pytest.fixture
def sample():
    with KnowledgeBase(clock=(clock := Clock())) as kb:
        for day, name in ((30, "ann"), (31, "bob")):
            clock.now = datetime(2026, 12, day, 18, tzinfo=UTC)
            add(kb, sources(name), evidence(f"by-{name}", name), claim(), cite(f"by-{name}"))
        add(kb, document("diary", "ann", title="A diary", text=TEXT))
        yield kb


def test_a_typed_day_is_read_to_its_end(open_page):
    page = open_page("/?at=2")
    page.get_by_label("As of").fill("30 Dec 2026")
    page.keyboard.press("Enter")
    expect(page.locator(".lens")).to_contain_text("As of 2026-12-30 23:59:59")
    expect(page.locator("main")).to_contain_text("Finding c stands.")
    page.get_by_role("link", name="Glossary").click()
    expect(page.locator("#line")).to_contain_text("independent line")
    assert serious_findings(page) == []


def test_the_arrow_keys_choose_a_whole_sentence(open_page):
    page = open_page("/record?id=diary")
    page.locator(".document").focus()
    for sentence in ("🦦 Dr. Orvane and Sgt. Tull saw otters.", "They left at noon."):
        page.keyboard.press("ArrowRight")
        assert page.evaluate("getSelection().toString()") == sentence
