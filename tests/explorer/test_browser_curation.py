"""Curating, uploading and a claim's analyses, in a real Chromium."""

import pytest
from playwright.sync_api import expect

from graph_kb import Actor, KnowledgeBase
from tests.explorer.test_browser import DESKTOP, PHONE, follow, serious_findings
from tests.samples import add, cite, claim, document, evidence, sources

NAMES = {"g1": "Okoro G", "g2": "Okoro, Gina", "l1": "Lind P", "l2": "Lind, Per"}


@pytest.fixture
def sample():
    """Invented: two pairs of papers by alike names, and a pair from one cohort. 3 to 5 lines."""
    with KnowledgeBase() as kb:
        add(kb, claim(), [sources(id, name=name, kind="person") for id, name in NAMES.items()])
        add(kb, sources("p q r"))
        for id, by in {**{id: id for id in NAMES}, "a": "p q r", "b": "p q r"}.items():
            cohort = {} if id in NAMES else {"context": "Harbour cohort"}
            paper = document(f"d-{id}", by, title=f"Paper {id}", published_at="2019-03-04")
            add(kb, paper, evidence(f"e-{id}", document=f"d-{id}", **cohort), cite(f"e-{id}"))
        yield kb


def assert_usable(page):
    assert serious_findings(page) == []
    assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")


def decide(page, button):
    expect(page.get_by_text("Nothing is written yet")).to_be_visible()
    page.get_by_label("Reason").fill("Checked.")
    page.get_by_role("button", name=button).click()
    expect(page.get_by_text("Recorded as revision")).to_be_visible()


def test_likenesses_are_answered_in_bulk_with_a_running_count(open_page, sample):
    page = open_page("/claim?id=c", viewport=PHONE)
    follow(page, "Settle the 2 alike pairs")
    page.get_by_role("button", name="all different").click()
    expect(page.locator("#running")).to_contain_text("3\N{EN DASH}5 → 5 for")
    page.get_by_role("group", name="Okoro").get_by_role("radio", name="The same").check()
    expect(page.locator("#running")).to_contain_text("3\N{EN DASH}5 → 4 for")
    assert_usable(page)
    page.get_by_role("button", name="Review answers").click()
    decide(page, "Settle 2 likenesses")
    assert sample.claim("c").summary == "6 reports, 4 independent lines for; none against"


@pytest.mark.slow
def test_a_contributor_proposes_and_a_curator_accepts_merges_and_closes(open_page, sample):
    def signed_in(role, path):
        page = open_page(path, expected_status=401, viewport=PHONE)
        page.get_by_label("Token").fill(tokens[role])
        page.get_by_role("button", name="Sign in").click()
        return page

    tokens = {
        r: sample.create_token(Actor(f"A {r}", role=r))[1] for r in ("contributor", "curator")
    }
    page = signed_in("contributor", "/record?id=d-g1")
    follow(page, "Amend")
    page.get_by_label("Add sources").fill("Lind, Per")
    assert_usable(page)
    page.get_by_role("button", name="Review the amendment").click()
    decide(page, "Propose the amendment")
    assert sample.record("d-g1").sources == ["g1"]

    page = signed_in("curator", "/queue")
    page.get_by_role("button", name="Accept").click()
    expect(page.locator("#effects .shift")).to_be_visible()
    assert_usable(page)
    decide(page, "Accept 1 proposal")
    assert sample.record("d-g1").sources == ["g1", "l2"]

    page.goto("/amend?id=p")
    page.get_by_label("The same origin as").fill("q")
    page.get_by_role("button", name="Review the merge").click()
    decide(page, "Merge 2 sources")
    assert sample.record("p").aliases == ["q"]

    page.goto("/claim?id=c")
    page.get_by_text("Change status").click()
    page.get_by_label("New status").select_option("archived")
    page.get_by_role("button", name="Review the change").click()
    decide(page, "Make this claim archived")
    assert sample.claim("c").status == "archived"


def test_a_claims_analyses_open_and_its_marks_lead_to_reports(open_page):
    page = open_page("/claim?id=c", viewport=DESKTOP)
    page.get_by_text("Download", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download report").click()
    assert download.value.suggested_filename == "finding-c-stands-report.html"
    page.get_by_text("Download", exact=True).click()
    assert "Finding c stands." in download.value.path().read_text(encoding="utf-8")

    page.get_by_text("sharing the context Harbour cohort").click()
    last = page.locator(".why .rest").get_by_role("link", name="r", exact=True)
    expect(last).to_be_hidden()
    page.locator(".why").get_by_text("2 more").click()
    expect(last).to_be_visible()

    page.get_by_role("link", name="Influence").click()
    expect(page.locator("#analysis tbody")).to_contain_text("Okoro")
    page.set_viewport_size(PHONE)
    assert_usable(page)
    page.get_by_role("link", name="Evidence map", exact=True).click()
    page.locator(".plate a[href$='e-b']").click()
    expect(page.locator(".standing h2")).to_have_text("For. It adds no line.")


@pytest.mark.slow
def test_an_upload_is_mapped_and_only_what_was_previewed_is_imported(open_page, sample, tmp_path):
    sheet = tmp_path / f"{'a long name ' * 8}.csv"
    sheet.write_text("Thesis,stance,source\nTea wakes you.,yea-ish,Ann\n")
    page = open_page("/upload", expected_status=409, viewport=PHONE)
    chooser, commit = page.get_by_label("Files"), page.get_by_role("button", name="Import")
    counts = page.locator("#new-counts")
    chooser.set_input_files(sheet)
    page.locator("[name='column:claim']").select_option("=Thesis")
    page.get_by_role("combobox", name="yea-ish").select_option("supports")
    expect(counts).to_contain_text("1 report, 1 independent line for")
    assert_usable(page)

    revision = sample.revision
    sheet.write_text(f"{sheet.read_text()}Tea wakes you.,yea-ish,Bo\n")
    chooser.set_input_files(sheet)
    expect(counts).to_contain_text("2 reports")

    # As in a browser that says nothing when the same file is chosen again.
    for event in ("input", "change", "cancel"):
        page.evaluate("name => addEventListener(name, e => e.stopPropagation(), true)", event)
    sheet.write_text(f"{sheet.read_text()}Tea wakes you.,against,Cy\n")
    chooser.set_input_files(sheet)
    commit.click()
    expect(page.get_by_role("alert")).to_contain_text("Nothing was imported")
    expect(counts).to_contain_text("1 against")
    assert sample.revision == revision
    commit.click()
    expect(page.locator("#findings .figure")).to_have_text(["2 of 2 for", "1 of 1 against"])
