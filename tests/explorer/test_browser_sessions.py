"""In a real Chromium: repeats, lost tokens, slow answers, the past and small screens."""

import re

import pytest
from playwright.sync_api import expect

from graph_kb import Actor
from tests.api.support import listening
from tests.explorer.test_browser import PHONE, SEAWEED, follow, serious_findings
from tests.samples import add, cite, claim, evidence, sources

MUTATION = 'mutation { challenge(claim: "claim:sleep", reason: "No.") { __typename } }'

# Labels that reach past their box, or under a pill.
SPILLED = """() => [...document.querySelectorAll(".node")].flatMap((node) => {
  const box = node.querySelector(".shape").getBoundingClientRect();
  const pill = node.querySelector(".pill rect")?.getBoundingClientRect();
  return [...node.querySelectorAll("text.label, text.kind, text.note")].filter((text) => {
    const { right, top } = text.getBoundingClientRect();
    return right > box.right || (pill && right > pill.left && top + 2 < pill.bottom);
  }).map((text) => text.textContent);
})"""
# Whatever is wider than the box that it is in, apart from what is meant to scroll.
OVERFLOWING = """() => [...document.querySelectorAll("main *, header *")].filter((each) =>
  each.checkVisibility() && !each.closest(".canvas, .unseen, svg *") &&
  each.getBoundingClientRect().right >
    (each.parentElement.closest(".card") ?? document.body).getBoundingClientRect().right + 1
).map((each) => each.outerHTML.slice(0, 80))"""


def sign_in(page, secret):
    page.get_by_label("Token").fill(secret)
    page.get_by_role("button", name="Sign in").click()


def write_challenge(page, reason):
    page.get_by_text("Challenge", exact=True).click()
    page.get_by_role("textbox", name="Reason").fill(reason)


def hold_fetches(page):
    """Keeps the page's background requests waiting. Returns a function that lets them go."""
    page.evaluate("""() => {
      const held = new Promise((go) => (window.release = go)), fetchNow = fetch;
      window.fetch = (...given) => held.then(() => fetchNow(...given));
    }""")

    def release():
        before = page.url
        page.evaluate("release()")
        expect(page).not_to_have_url(before)

    return release


@pytest.mark.slow
def test_a_double_click_writes_once(open_page, sample):
    page, revision = open_page(SEAWEED), sample.revision
    write_challenge(page, "Too few cows.")
    # The first click reaches the server, and the second is made before its answer is shown.
    page.get_by_role("button", name="Challenge this claim").evaluate("""async ({ form }) => {
      await fetch(form.getAttribute("action"), { method: "POST", body: new FormData(form) });
    }""")
    page.get_by_role("button", name="Challenge this claim").dblclick()
    expect(page.locator("#disputes .card")).to_have_count(1)
    follow(page, "Console")
    page.get_by_label("Query").fill(MUTATION)
    page.get_by_role("button", name="Run").dblclick()
    expect(page.locator(".answer")).to_contain_text("ActionAccepted")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#answer")).to_contain_text("written once")
    assert sample.revision == revision + 2


def test_a_revoked_token_loses_nothing_that_was_typed(open_page, sample):
    (first, one), (second, two), (_, three) = (sample.create_token(Actor("Mo")) for _ in range(3))
    page = open_page(SEAWEED, expected_status=401)
    sign_in(page, one)
    write_challenge(page, "Too few cows.")
    sample.revoke_token(first.id)
    page.get_by_role("button", name="Challenge this claim").click()
    expect(page.get_by_role("dialog")).to_be_visible()
    sign_in(page, two)
    expect(page.locator("#disputes")).to_contain_text("Too few cows.")

    follow(page, "Console")
    page.get_by_label("Query").fill(MUTATION)
    sample.revoke_token(second.id)
    page.get_by_role("button", name="Run").click()
    sign_in(page, "mistyped")
    expect(page.get_by_role("dialog")).to_contain_text("unknown or revoked")
    assert serious_findings(page) == []
    sign_in(page, three)
    expect(page.locator(".answer")).to_contain_text("ActionAccepted")
    expect(page.get_by_label("Query")).to_have_value(MUTATION)


def test_typing_goes_on_while_a_filter_or_more_loads(open_page, sample):
    page = open_page("/")
    release = hold_fetches(page)
    page.get_by_label("Status").select_option("disputed")
    page.get_by_role("searchbox").fill("seeed")
    for _ in range(3):
        page.keyboard.press("ArrowLeft")
    release()
    page.keyboard.type("aw")
    expect(page.get_by_role("searchbox")).to_have_value("seaweed")
    follow(page, "tagged disputed")
    expect(page.locator(".rows .tag").first).to_have_text("disputed")

    names = " ".join(f"e{n}" for n in range(9))
    add(sample, sources("s"), claim(), [evidence(id, "s") for id in names.split()], cite(names))
    page.goto("/claim?id=c")
    release = hold_fetches(page)
    page.locator("#for_1").get_by_role("link", name="Show more").click()
    write_challenge(page, "Too few")
    page.keyboard.press("Home")
    release()
    page.keyboard.type("Far: ")
    expect(page.get_by_role("textbox", name="Reason")).to_have_value("Far: Too few")
    expect(page.locator("#for_1 li")).to_have_count(8)


@pytest.mark.slow
def test_only_its_writer_is_offered_to_retract_a_citation_and_may_cancel(open_page, sample):
    finder, citer = Actor("finder"), Actor("citer")
    add(sample.acting_as(finder), sources("ann"), evidence("e", "ann"), claim())
    add(sample.acting_as(citer), cite("e"))
    for actor, offers in ((finder, 0), (citer, 1)):
        secret = sample.create_token(actor)[1]
        page = open_page("/claim?id=c", expected_status=401)
        sign_in(page, secret)
        expect(page.locator(".account")).to_contain_text(actor.name)
        expect(page.get_by_role("link", name="retract citation")).to_have_count(offers)
    follow(page, "retract citation")
    expect(page.locator("#subject")).to_contain_text(re.compile("Note e.*ann.*Finding c", re.S))
    assert serious_findings(page) == []
    follow(page, "Cancel")
    expect(page.locator(".sentence")).to_contain_text("1 independent line")


@pytest.mark.slow
def test_a_time_from_history_and_a_what_if_follow_the_reader(open_page, sample):
    sample.retract("source:dairy-lab", "Closed.")
    page = open_page("/what-if?without=source:dairy-lab")
    expect(page.locator("[data-retracted]")).to_contain_text("already retracted")
    page.goto(f"{SEAWEED}&without=source:dairy-lab")
    page.get_by_text("History and decisions").click()
    page.get_by_label("As of").fill(page.locator(".timeline time").last.inner_text())
    page.keyboard.press("Enter")
    banners = page.locator("main > .lens")
    expect(banners).to_contain_text(["revision 1.", "we did without Wrenmouth Dairy Lab"])
    follow(page, "Console")
    expect(banners).to_contain_text(["works on the present"])
    page.locator(".brand").click()
    follow(page, "Back to now")
    expect(banners).to_contain_text(["Wrenmouth Dairy Lab is already retracted"])


@pytest.mark.slow
def test_a_phone_opens_a_picture_on_its_roots_and_nothing_overflows(open_page):
    page = open_page(SEAWEED, viewport=PHONE)
    page.locator(".canvas").scroll_into_view_if_needed()
    expect(page.locator(".node.counted .shape")).to_be_in_viewport(ratio=0.99)
    assert page.evaluate(SPILLED) == []
    for path in (
        SEAWEED,
        "/?status=disputed&at=2",
        "/upload",
        "/cluster?id=claim:turbines",
        "/retract?id=seaweed-trial",
        "/what-if?without=source:dairy-lab",
        "/console",
    ):
        page.goto(path)
        assert page.evaluate(OVERFLOWING) == [], path


class TestOnesOwnStore:
    @pytest.fixture
    def sample(self, local_kb):
        return local_kb

    def test_an_example_runs_and_an_edited_query_outlasts_a_reload(self, open_page, sample):
        add(sample, evidence("e"), claim(), cite("e"))
        page = open_page("/console?example=claim")
        page.get_by_role("button", name="Run").click()
        expect(page.locator(".answer")).to_contain_text("Finding c stands.")
        page.get_by_label("Query").fill("{ revision }")
        page.reload()
        expect(page.get_by_label("Query")).to_have_value("{ revision }")
        page.locator(".examples [aria-current]").click()
        expect(page.get_by_label("Query")).to_have_value(re.compile("query Claim"))

    @pytest.mark.slow
    def test_greenbergs_whole_lineage_is_legible(self, open_page, sample, shared_data):
        sample.import_files(shared_data / "greenberg" / "records.jsonl")
        page = open_page("/graph?id=claim:amyloid&depth=all", viewport=PHONE)
        page.evaluate("document.documentElement.style.setProperty('--sans', 'DejaVu Sans')")
        assert page.evaluate(SPILLED) == []
        labels = page.locator(".node.counted .label")
        assert any(text.endswith("paper 77") for text in labels.all_text_contents())
        expect(page.locator(".legend")).to_contain_text("independent line for")
        # The roots share a column, so the view holds that column.
        box = labels.first.bounding_box()
        assert 0 < box["x"] < PHONE["width"] - box["width"]


@pytest.mark.slow
def test_one_click_on_the_printed_address_signs_in(browser, sample):
    with listening(sample, is_open=False, run_token="run") as host, browser.new_page() as page:
        page.goto(f"http://{host}/")
        expect(page.get_by_text("Open the address that")).to_be_visible()
        page.goto(f"http://{host}/?token=run")
        assert page.url == f"http://{host}/"
        page.get_by_role("link", name="Queue").click()
        expect(page.locator(".account")).to_contain_text("local · admin")
