"""From documents to a count, in a real Chromium. All the texts are invented."""

import pytest
from playwright.sync_api import expect

from tests.explorer.test_browser import PHONE, follow, serious_findings
from tests.samples import add, claim, document, evidence, sources

WIRE = (
    "Otters have returned to the Lode river after forty years away, wardens said on Monday, "
    "having filmed a mother and two cubs beneath the old mill bridge."
)
ARTICLES = {
    "wire": ("Courier", WIRE),
    "copy": ("Gazette", f"{WIRE} Anglers are uneasy."),
    "doubt": ("Herald", "No otters have returned to the Lode river; the film shows mink."),
    "aside": ("Post", "The river path is closed for repairs."),
}


@pytest.fixture
def sample(local_kb):
    """These tests start from an empty store."""
    return local_kb


def web_page(name, author, text):
    html = f'<title>{name}</title><meta name="author" content="{author}"><article><p>{text}</p>'
    return {"name": f"{name}.html", "mimeType": "text/html", "buffer": html.encode()}


class TestOnEachStore:
    @pytest.fixture
    def sample(self, kb):
        return kb

    def test_upload_write_a_claim_find_accept_and_count(self, open_page, sample):
        page = open_page("/")
        follow(page, "Upload files")
        page.locator("[type=file]").first.set_input_files(
            [web_page(name, *article) for name, article in ARTICLES.items()]
        )
        page.get_by_role("button", name="Preview").click()
        page.get_by_role("button", name="Import").click()
        expect(page.locator(".notice.good")).to_contain_text("Imported")
        follow(page, "Library")
        expect(page.locator(".hits > li")).to_have_count(4)
        follow(page, "Write a claim")
        page.get_by_label("The claim").fill("Otters have returned to the Lode river.")
        with page.expect_navigation():
            page.keyboard.press("Enter")

        count, current = page.locator("#count"), page.locator(".proposal.current")

        def judge(words, key, said):
            for _ in range(4):
                page.keyboard.press("k")
            for _ in range(4):
                if words not in current.inner_text():
                    page.keyboard.press("j")
            effect = current.locator("p").first.inner_text()
            page.keyboard.press(key)
            expect(page.locator("#decided")).to_contain_text(said)
            return effect

        assert judge("wardens", "f", "It adds a line").startswith("Adds a line")
        expect(count).to_have_text("1 report, 1 independent line for; none against")
        assert judge("wardens", "f", "It adds no line").startswith(
            "Adds a line only if cited against"
        )
        page.keyboard.press("u")
        expect(page.locator("#decided")).to_contain_text("Undone")
        judge("mink", "a", "Cited against")
        judge("repairs", "d", "Dismissed")
        expect(page.locator(".proposal")).to_have_count(1)
        assert serious_findings(page) == []
        (written,) = sample.claims()
        assert (written.support.independent, written.refutation.independent) == (1, 1)
        follow(page, "Open the claim")
        expect(page.locator(".sentence")).to_have_text(written.summary)


@pytest.fixture
def fifth_passage(open_page, sample):
    """Find evidence after J four times, and the words of the passage that is then current."""
    add(sample, claim(text="Otters have returned."), sources("a"))
    add(sample, [document(f"d{n}", "a", text=f"Otters returned to weir {n}.") for n in range(9)])
    page = open_page("/find?id=c", viewport={"width": 1000, "height": 600})
    for key in "jjjj":
        page.keyboard.press(key)
    return page, page.locator(".proposal mark").nth(4).inner_text()


def quotes_cited(kb):
    return [kb.record(id).record.quote for id in kb.ids("evidence")]


@pytest.mark.slow
@pytest.mark.parametrize("way", ["back", "reload"])
def test_a_key_judges_the_passage_that_was_left(fifth_passage, sample, way):
    page, read = fifth_passage
    if way == "back":
        with page.expect_navigation():
            page.keyboard.press("o")
        expect(page.locator(".document")).to_contain_text(read)
        page.go_back()
    else:
        page.reload()
    expect(page.locator(".current mark")).to_be_in_viewport()
    page.keyboard.press("a")
    expect(page.locator("#decided q")).to_have_text(read)
    assert quotes_cited(sample) == [read]


@pytest.mark.slow
def test_a_key_brings_back_a_passage_that_is_off_screen(fifth_passage, sample):
    page, read = fifth_passage
    page.evaluate("scrollTo(0, 0)")
    expect(page.locator(".current")).not_to_be_in_viewport()
    page.keyboard.press("f")
    expect(page.locator(".current mark")).to_be_in_viewport()
    page.keyboard.press("d")
    expect(page.locator("#decided q")).to_have_text(read)
    assert (sample.count("dismissal"), quotes_cited(sample)) == (1, [])


@pytest.mark.slow
def test_one_passage_at_a_time_on_a_phone(open_page, sample):
    add(sample, claim(text="Otters have returned."), sources("a b"))
    add(sample, [document(f"d{id}", id, text=f"Otters have returned, says {id}.") for id in "ab"])
    page = open_page("/claim?id=c", viewport=PHONE)
    follow(page, "Find evidence")
    follow(page, "One at a time")
    shown = page.locator(".proposal:visible")
    expect(shown).to_contain_text("says a")
    page.get_by_role("button", name="Skip").click()
    expect(shown).to_contain_text("says b")
    assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")
    page.get_by_role("button", name="Neutral").dblclick()
    expect(page.locator("#decided")).to_contain_text("Cited as neutral")
    expect(shown).to_contain_text("says a")
    assert sample.count("citation") == 1


def test_a_selection_is_cited_exactly_by_pointer_and_by_keyboard(open_page, sample, monkeypatch):
    monkeypatch.setattr("graph_kb_api.explorer.pages.records._TEXT_SHOWN", 100)
    start = "𝒜😀\r\n" * 25
    text = f"{start}\n😀 First\x0c<b>.\r\n\r\nOtters 🦦 swam\r\nup the Lode. Then they left."
    add(sample, sources("ann"), document("d", "ann", text=text), claim(text="Mink are common."))
    add(sample, evidence("old", document="d", quote="Otters 🦦 swam"))
    page = open_page("/record?id=d&part=2")

    def cited():
        chosen = page.locator(".quotes .chosen")
        expect(chosen).to_be_visible()
        record = sample.record(chosen.get_attribute("data-quote")).record
        assert text[record.start : record.end] == record.quote
        return record.quote

    # From the start of a highlighted quote, past the end of the text.
    mark, box = (page.locator(each).bounding_box() for each in (".document mark", ".document"))
    page.mouse.move(mark["x"] + 1, mark["y"] + mark["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 5, box["y"] + box["height"] - 5, steps=3)
    page.mouse.up()
    page.get_by_label("Find a claim").fill("Otters live in the Lode.")
    page.get_by_label("A new claim").check()
    assert serious_findings(page) == []
    with page.expect_navigation():
        page.get_by_role("button", name="For", exact=True).click()
    assert cited() == "Otters 🦦 swam\r\nup the Lode. Then they left."
    expect(page.locator("#decided")).to_contain_text("1 report, 1 independent line for")

    page.locator(".document").focus()
    for key in ("ArrowRight", "ArrowRight", "Shift+ArrowLeft", "Enter"):
        page.keyboard.press(key)
    page.keyboard.type("mink")
    expect(page.get_by_label("A new claim")).to_be_visible()
    with page.expect_navigation():
        for key in ("Enter", "Space", "Enter", "Tab", "Enter"):
            page.keyboard.press(key)
    assert cited() == "Then they left"
    assert sample.claim("c").refutation.independent == 1


@pytest.mark.slow
def test_search_filter_and_open_a_document_at_the_passage(open_page, sample):
    add(sample, sources("ann"), claim(text="Otters have returned."))
    add(sample, [document(id, "ann", title=id, text=each[1]) for id, each in ARTICLES.items()])
    page = open_page("/search", viewport=PHONE)
    page.get_by_role("searchbox").fill("otters returned")
    page.keyboard.press("Enter")
    expect(page.locator(".hits > li")).to_have_count(4)
    page.get_by_role("link", name="Documents 3").click()
    expect(page.locator(".hits > li")).to_have_count(3)
    page.get_by_label("Sort by").select_option("title")
    expect(page.locator(".hits .statement")).to_have_text(["copy", "doubt", "wire"])
    findings = serious_findings(page)
    follow(page, "copy")
    expect(page.locator("#quote")).to_contain_text(WIRE)
    expect(page.locator("#copies mark")).to_have_text([WIRE, WIRE])
    for path in (page.url, "/documents", "/new-claim"):
        page.goto(path)
        findings += serious_findings(page)
        assert not page.evaluate("document.documentElement.scrollWidth > innerWidth")
    assert findings == []
