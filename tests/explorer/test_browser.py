"""The explorer in a real Chromium. `open_page` fails on console errors and on foreign requests."""

import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from graph_kb import Actor

SEAWEED = "/claim?id=claim:seaweed&view=provenance"
DESKTOP = {"width": 1280, "height": 900}
PHONE = {"width": 360, "height": 740}


def serious_findings(page, **options):
    violations = (
        Axe().run(page, options={"resultTypes": ["violations"], **options}).response["violations"]
    )
    return [
        (page.url, each["id"], [node["html"] for node in each["nodes"][:3]])
        for each in violations
        if each["impact"] in ("serious", "critical")
    ]


def follow(page, link):
    """Keys and ticks do more once the next page's modules have run."""
    with page.expect_navigation():
        page.get_by_role("link", name=link).click()


def test_search_open_expand_try_a_what_if_and_challenge(open_page, sample):
    page = open_page("/")
    page.get_by_role("searchbox").fill("methane")
    page.keyboard.press("Enter")
    expect(page.locator(".rows > li")).to_have_count(1)
    follow(page, "Seaweed feed halves methane")
    sentence = page.locator(".sentence")
    expect(sentence).to_have_text("10 reports, 1 independent line for; none against")

    page.get_by_role("link", name="Provenance").click()
    expect(page.locator(".node.is-claim")).to_have_count(1)
    expect(page.locator(".node.is-document")).to_have_count(0)
    page.locator("[data-id=seaweed-trial] .pill").click()
    expect(page.locator(".node.is-document")).to_have_count(1)
    expect(open_page(page.url).locator(".node.is-document")).to_have_count(1)

    revision = sample.revision
    page.get_by_text("What if a source were retracted?").click()
    lab = page.get_by_role("checkbox", name="Wrenmouth Dairy Lab")
    lab.check()
    expect(sentence).to_have_text("10 reports, 0 independent lines for; none against")
    expect(lab).to_be_focused()
    expect(lab).to_be_in_viewport()
    assert sample.revision == revision
    page.go_back()
    expect(sentence).to_contain_text("1 independent line")
    expect(page.locator("[value='source:dairy-lab']")).not_to_be_checked()

    page.get_by_text("Challenge", exact=True).click()
    page.get_by_role("textbox", name="Reason").fill("Twelve cows are too few.")
    page.get_by_role("button", name="Challenge this claim").click()
    expect(page.locator("#disputes")).to_contain_text("Twelve cows are too few.")
    assert sample.claim("claim:seaweed").status == "disputed"


def test_the_picture_traces_pans_zooms_and_downloads(open_page):
    page = open_page("/graph?id=claim:turbines")
    svg = page.locator(".canvas > svg")

    def view():
        return [float(number) for number in svg.get_attribute("viewBox").split()]

    page.locator(".node.against.counted a.body").first.click()
    expect(page.locator(".node.upstream.is-source")).to_have_count(1)
    expect(page.locator(".node.downstream.is-claim")).to_have_count(1)
    expect(page.locator(".node.for:is(.upstream, .downstream)")).to_have_count(0)
    expect(page.locator(".inspector")).to_contain_text("evidence against")
    page.keyboard.press("Escape")
    expect(page.locator(".inspector")).to_be_hidden()

    fitted = view()
    page.keyboard.press("+")
    page.keyboard.press("ArrowRight")
    zoomed = view()
    assert zoomed[2] < fitted[2]
    assert zoomed[0] > fitted[0]
    page.mouse.move(600, 450)
    page.mouse.down()
    page.mouse.move(700, 450, steps=3)
    page.mouse.up()
    assert view()[0] < zoomed[0]
    expect(page.locator(".inspector")).to_be_hidden()
    page.get_by_role("button", name="Fit").click()
    assert view() == pytest.approx(fitted)

    with page.expect_download() as download:
        page.get_by_role("link", name="Download SVG").click()
    assert "The wind farm increases" in Path(download.value.path()).read_text(encoding="utf-8")


@pytest.mark.slow
def test_the_picture_unfolds_from_the_keyboard(open_page):
    page = open_page(SEAWEED)
    page.locator("[data-id=seaweed-trial] a.body").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".node.is-document")).to_have_count(1)
    expect(page.locator(".canvas:focus-within")).to_be_visible()


@pytest.mark.slow
def test_sign_in_upload_a_sheet_and_query_it(open_page, sample, tmp_path):
    _, secret = sample.create_token(Actor("Mo", role="contributor"))
    page = open_page("/upload", expected_status=401)
    page.get_by_label("Token").fill(secret)
    page.get_by_role("button", name="Sign in").click()
    expect(page.locator(".account")).to_contain_text("Mo · contributor")
    assert page.evaluate("document.cookie") == ""

    revision, header = sample.revision, "claim,stance,source,text\n"
    (tmp_path / "bad.csv").write_text(f"{header}Tea wakes you.,perhaps so,Ann,Awake\n")
    (tmp_path / "tea.csv").write_text(f"{header}Tea wakes you.,supports,Ann,Awake\n")
    commit = page.get_by_role("button", name="Import")
    page.get_by_label("Files").set_input_files(tmp_path / "bad.csv")
    expect(page.locator("#findings")).to_contain_text("perhaps so")
    expect(commit).to_have_count(0)
    page.get_by_label("Files").set_input_files(tmp_path / "tea.csv")
    page.get_by_role("button", name="Leave out this file").click()
    expect(commit).to_be_visible()
    assert sample.revision == revision
    assert serious_findings(page) == []
    commit.click()
    expect(page.get_by_role("link", name="Tea wakes you.")).to_be_visible()

    follow(page, "Console")
    page.get_by_label("Query").fill("{ revision }")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".answer")).to_contain_text(f'"revision": {revision + 1}')


@pytest.mark.slow
def test_it_works_without_scripts(open_page):
    page = open_page(SEAWEED, java_script_enabled=False)
    page.locator("[data-id=seaweed-trial] .pill").click()
    page.get_by_text("What if a source were retracted?").click()
    page.get_by_role("checkbox", name="Wrenmouth Dairy Lab").check()
    page.get_by_role("button", name="Recount").click()
    expect(page.locator(".sentence")).to_contain_text("0 independent lines")
    expect(page).to_have_url(re.compile("open=seaweed-trial"))


@pytest.mark.slow
def test_pages_are_accessible_in_light_and_dark_and_fit_a_phone(open_page, sample):
    page, findings = open_page("/sign-in"), []
    for path in (
        "/",
        "/claim?id=claim:turbines&at=3&without=source:marine",
        "/claim?id=claim:bathing&view=evidence-map",
        f"/record?id={sample.record('seaweed-trial').record.document}",
        "/clusters",
        "/cluster?id=claim:turbines",
        "/what-if?without=source:dairy-lab",
        "/queue",
        "/suggestions",
        "/console",
    ):
        page.emulate_media(color_scheme="light")
        page.set_viewport_size(DESKTOP)
        page.goto(path)
        findings += serious_findings(page)
        page.emulate_media(color_scheme="dark")
        page.set_viewport_size(PHONE)
        findings += serious_findings(
            page, runOnly=["color-contrast", "scrollable-region-focusable"]
        )
        if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            findings.append((path, "wider than a phone"))
    assert findings == []
