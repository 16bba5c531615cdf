"""Uploading, searching and citing in bulk, in a real Chromium. All the texts are invented."""

import pytest
from playwright.sync_api import expect

from tests.explorer.test_browser import PHONE, follow
from tests.explorer.test_browser_curation import assert_usable
from tests.grounding.test_library import PAPERS, SHEET, TRIAL, imported
from tests.samples import add, claim, document, sources

pytestmark = pytest.mark.slow


@pytest.fixture
def sample(local_kb):
    return local_kb


def choose(page, files):
    page.locator("[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def commit(page):
    page.get_by_role("button", name="Import").click()
    expect(page.locator("[data-imported]")).to_be_visible()


def test_papers_are_found_by_what_a_catalogue_says(open_page, sample, tmp_path):
    imported(sample, tmp_path, {"papers.ris": PAPERS})
    page = open_page("/documents")
    for words, title in (("Okafor", "Salt"), ("10.5555/kelp.7", "Kelp"), ("31234567", "Salt")):
        page.get_by_role("searchbox").fill(words)
        page.keyboard.press("Enter")
        expect(page.locator(".hits .statement")).to_have_count(1)
        expect(page.locator(".hits .statement")).to_contain_text(title)


def test_a_document_is_stored_as_previewed_and_can_take_its_rows_sources(open_page):
    page = open_page("/upload")
    choose(page, {"salt.csv": SHEET, "trial.txt": TRIAL})
    expect(page.locator("#new-documents li")).to_contain_text("No source; its quotes are from Ann")
    commit(page)
    follow(page, "See the documents")
    expect(page.locator(".hits")).to_contain_text("No source (name one); its quotes are from Ann")
    follow(page, "Name their sources")
    press(page, "Save for 1 document")
    expect(page.locator(".hits .about a")).to_have_text(["Ann Lee", "Bo Chan"])


def test_entries_are_cited_whole_one_or_several(open_page, sample, tmp_path):
    imported(sample, tmp_path, {"papers.ris": PAPERS})
    add(sample, claim(text="Salt raises blood pressure."))
    page = open_page("/documents", viewport=PHONE)
    page.get_by_role("button", name="Tick all").click()
    assert_usable(page)
    press(page, "Cite the ticked…")
    page.get_by_label("Salt raises blood pressure.").check()
    assert_usable(page)
    press(page, "For")
    expect(page.locator("#decided")).to_contain_text("Cited 2 documents for. They add 2 lines.")
    press(page, "Undo")
    follow(page, "Kelp in cold water")
    follow(page, "Cite the whole document…")
    page.get_by_label("Salt raises blood pressure.").check()
    press(page, "Against")
    expect(page.locator("#decided")).to_contain_text("Cited against. It adds a line.")
    found = sample.claim("c")
    assert (found.support.reports, found.refutation.reports) == (0, 1)


def test_sources_and_kinds_are_named_in_bulk(open_page, sample):
    page = open_page("/upload", viewport=PHONE)
    choose(page, {f"note-{n}.txt": f"Note {n}.".encode() for n in range(3)})
    commit(page)
    follow(page, "Name their sources")
    page.get_by_label("Sources of all").fill("Harbour Watch")
    page.get_by_label("Kind of all").fill("record")
    page.get_by_label("Sources of note-1").fill("Ann Lee")
    assert_usable(page)
    press(page, "Save for 3 documents")
    named = ["Harbour Watch", "Ann Lee", "Harbour Watch"]
    expect(page.locator(".hits .about")).to_contain_text([f"{each} · record" for each in named])


def test_bad_files_are_left_out_the_mapping_stays_and_the_next_form_is_clean(open_page, sample):
    page = open_page("/upload", viewport=PHONE)
    choose(page, {"odd.csv": b"Thesis,stance\nTea wakes you.,for\n".replace(b"\n", b",quote\n")})
    page.get_by_text("Options", exact=True).click()
    page.get_by_role("textbox", name="Sources").fill("Ann Lee")
    page.keyboard.press("Tab")
    page.locator("[name='column:claim']").select_option("=Thesis")
    expect(page.locator("#new-counts")).to_be_visible()
    choose(page, {"a.pdf": b"Broken", "good.txt": b"Good.", "b.docx": b"Broken", "c.zzz": b"?"})
    expect(page.locator("#faults li")).to_contain_text(["a.pdf", "b.docx", "c.zzz"])
    assert_usable(page)
    page.get_by_role("button", name="Leave out these 3 files").click()
    expect(page.locator("#files legend")).to_have_text("2 files, and 3 left out")
    commit(page)
    assert (sample.count("claim"), sample.count("document")) == (1, 1)
    expect(page.get_by_role("textbox", name="Sources")).to_be_empty()
    choose(page, {"next.txt": b"Next."})
    expect(page.locator("#new-documents li")).to_have_text(["nextNo source · 1 word"])
    expect(page.locator("#files legend")).to_have_text("1 file")


def test_a_mistyped_claim_is_not_chosen_and_undo_leaves_nothing(open_page, sample):
    add(sample, sources("ann"), document("d", "ann", text="Otters swam."), claim(text="Otters."))
    page = open_page("/record?id=d")
    page.locator(".document").press("ArrowRight")
    page.get_by_label("Find a claim").fill("Otetrs swma")
    expect(page.locator("#choices label")).to_have_text(["A new claim, as typed above"])
    expect(page.get_by_label("A new claim")).not_to_be_checked()
    page.get_by_role("button", name="Against", exact=False).first.click()
    advice = page.get_by_label("A new claim").evaluate("radio => radio.validationMessage")
    assert advice.startswith("No stored claim fits. Tick this")
    page.get_by_label("A new claim").check()
    press(page, "For")
    expect(page.locator(".document mark")).to_have_count(1)
    press(page, "Undo")
    expect(page.locator(".document mark, .quotes li")).to_have_count(0)
    follow(page, "Claims")
    expect(page.locator("main .statement")).to_have_text(["Otters."])


def test_keys_pressed_during_a_save_are_queued(open_page, sample):
    add(sample, claim(text="Otters have returned."), sources("a"))
    add(sample, [document(f"d{n}", "a", text=f"Otters returned to weir {n}.") for n in range(5)])
    page, held = open_page("/find?id=c"), []
    quotes = page.locator(".proposal mark").all_inner_texts()
    page.route("**/cite", lambda route: route.continue_() if held else held.append(route))
    with page.expect_request("**/cite"):
        page.keyboard.press("f")
    page.keyboard.type("jan")
    held[0].continue_()
    expect(page.locator("#decided")).to_contain_text("Cited as neutral")
    cited = [each.record for each in sample.records(sample.ids("citation")).values()]
    stances = {sample.record(each.evidence).label: each.stance for each in cited}
    assert stances == {quotes[0]: "supports", quotes[2]: "refutes", quotes[3]: "neutral"}


def test_a_corrected_typo_leaves_no_earlier_form_in_sight(open_page, sample, tmp_path):
    imported(sample, tmp_path, {"salt.csv": SHEET.replace(b"Chan", b"Chann"), "trial.txt": TRIAL})
    page = open_page("/upload")
    page.get_by_text("Options", exact=True).click()
    page.get_by_label("Sync").check()
    choose(page, {"salt.csv": SHEET})
    commit(page)
    follow(page, "Salt raises blood pressure.")
    expect(page.locator("main")).not_to_contain_text("set aside")
    follow(page, "Library")
    expect(page.locator(".hits .about b")).to_have_text("1 quote")
