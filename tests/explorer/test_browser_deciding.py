"""Deciding and undoing without losing work, in a real Chromium."""

import pytest
from playwright.sync_api import expect

from graph_kb import KnowledgeBase
from tests.explorer.test_browser import PHONE, follow
from tests.explorer.test_browser_curation import assert_usable, decide
from tests.samples import add, cite, claim, document, evidence, sources

FAMILIES = [f"{one}{two}son" for one in ("Al", "Ber", "Cor") for two in "dgklmnt"]


@pytest.fixture
def sample():
    """Invented: 21 pairs of alike authors on one claim, and two stories on another."""
    with KnowledgeBase() as kb:
        names = [name for family in FAMILIES for name in (f"{family} G", f"{family}, Gina")]
        ids = [f"s{number}" for number in range(len(names))]
        add(
            kb,
            claim(),
            [sources(id, name=name, kind="person") for id, name in zip(ids, names, strict=True)],
            [[evidence(f"e-{id}", id), cite(f"e-{id}")] for id in ids],
        )
        add(kb, claim("k"), sources("wire daily"))
        for id in ("wire", "daily"):
            story = document(f"d-{id}", id, title=f"The {id} story")
            add(kb, story, evidence(f"e-{id}", document=f"d-{id}"), cite(f"e-{id}", "k"))
        yield kb


@pytest.mark.slow
def test_answers_outlast_cancel_and_a_bulk_decision_is_undone(open_page, sample):
    before, page = sample.claim("c").summary, open_page("/likenesses?claim=c")
    page.get_by_role("button", name="all different").click()
    page.get_by_role("button", name="Review answers").click()
    follow(page, "Cancel")
    expect(page.locator("[value=distinct][type=radio]:checked")).to_have_count(20)
    follow(page, "Next")
    page.get_by_role("radio", name="The same").check()
    page.get_by_role("button", name="Review answers").click()
    decide(page, "Settle 21 likenesses")

    page.set_viewport_size(PHONE)
    follow(page, "Decisions")
    page.get_by_role("link", name="Undo all").click()
    expect(page.locator("#effects")).to_contain_text("41 → 21\N{EN DASH}42 for")
    decide(page, "Undo 21 decisions")
    expect(page.locator("#log > li").last).to_contain_text("all undone")
    assert_usable(page)
    assert sample.claim("c").summary == before


@pytest.mark.slow
def test_a_review_that_is_sent_from_two_tabs_is_already_decided(open_page, sample):
    review = f"/decide?action=settle&rest=same&seen={sample.revision}"
    first, second = open_page(review), open_page(review, expected_status=400)
    decide(first, "Settle 21 likenesses")
    second.get_by_label("Reason").fill("A long reason.")
    second.get_by_role("button", name="Settle").click()
    expect(second.get_by_role("alert")).to_contain_text("already decided")
    expect(second.get_by_label("Reason")).to_have_value("A long reason.")
    assert_usable(second)


def test_an_error_leaves_any_form_as_it_was_typed(open_page, sample):
    page = open_page("/amend?id=d-wire", expected_status=400)
    page.get_by_label("Title", exact=True).fill("")
    page.get_by_label("Add sources").fill("A new outlet")
    page.get_by_role("button", name="Review the amendment").click()
    expect(page.locator("#amend [role=alert]")).to_contain_text("can be changed, but not emptied")
    expect(page.get_by_label("Add sources")).to_have_value("A new outlet")

    page.goto("/search")
    page.get_by_role("searchbox").fill("story")
    page.evaluate("() => { window.fetch = () => Promise.reject(new TypeError()) }")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("The server did not answer")
    expect(page.get_by_role("searchbox")).to_have_value("story")


@pytest.mark.slow
def test_retracting_and_reinstating_a_challenge_have_true_previews(open_page, sample):
    # The contradiction keeps it disputed, so only its status changes.
    sample.contradict("c", "k", "Opposed.")
    (challenge,) = sample.challenge("k", "Doubtful.").actions
    page = open_page(f"/retract?id={challenge}")
    expect(page.locator("#changes")).to_contain_text("disputed → active")
    decide(page, "Retract")
    follow(page, "Reinstate")
    expect(page.locator("#effects")).to_contain_text("active → disputed")
    decide(page, "Reinstate")
    assert sample.claim("k").status == "disputed"


@pytest.mark.slow
def test_a_challenge_and_an_appeal_are_upheld_in_one_step(open_page, sample):
    sample.challenge("k", "Doubtful.")
    sample.transition("c", "archived", "Old.")
    sample.challenge("c", "New data.")
    page = open_page("/queue")
    for kind, shift in (("challenge", "disputed → rejected"), ("appeal", "archived → active")):
        follow(page, f"Uphold the {kind}")
        expect(page.locator("#effects")).to_contain_text(shift)
        decide(page, f"Uphold this {kind}")
    assert [sample.claim(id).status for id in "ck"] == ["active", "rejected"]


def test_what_a_story_derives_from_is_picked(open_page, sample):
    page = open_page("/amend?id=e-daily", viewport=PHONE)
    page.get_by_role("checkbox", name="The wire story").check()
    page.get_by_label("Add what it derives from").fill("Aldson G")
    page.get_by_role("checkbox", name="Note e-s0").check()
    assert_usable(page)
    page.get_by_role("button", name="Review the amendment").click()
    follow(page, "Cancel")
    expect(page.locator("[name=picked]:checked")).to_have_count(2)
    page.get_by_role("button", name="Review the amendment").click()
    decide(page, "Amend")
    assert sample.record("e-daily").parents == ["e-s0", "e-wire"]
