"""The pages on camps, pivots, groups and times. All the records are invented."""

import pytest
from playwright.sync_api import expect

from tests.analysis.test_camps import opposite_claims
from tests.analysis.test_groups import events
from tests.analysis.test_pivots import disputes
from tests.analysis.test_times import story
from tests.explorer.test_browser import DESKTOP, PHONE, serious_findings
from tests.samples import action, add, cite, claim


def with_a_misfit(kb):
    opposite_claims(kb)
    add(kb, claim("fine"), cite("b1 b2 b3", "fine"), cite("a1", "fine", "refutes"))
    add(kb, cite("b3", "safe", "refutes"), action("contradiction", claims=["harm", "fine"]))


def test_a_cluster_opens_on_its_camps(kb, reader):
    with_a_misfit(kb)
    listing = reader.page("/clusters")
    assert listing.texts(".tally .figure") == ["2 of 2, camp A", "3 of 3, camp B"]
    page = reader.page("/cluster", id="fine")
    assert page.text("h1") == page.text("#held-A .statement") == "Finding harm stands."
    assert page.texts("#held-A .cited") == ["Camp A: 2 for A1 A2", "Camp B: 3 against B1 B2 B3"]
    assert page.texts("#held-B .misfit") == ["Camp B: 1 against, misfit B3"]
    assert "Contradicts “Finding fine stands.”" in page.text("#held-A")
    assert "“Note b3” refutes “Finding safe stands.”" in page.text("#misfits")
    assert "b3/refutes/safe" in reader.get(page.href("#misfits [download]")).text
    assert "lead_after" in reader.get(page.href("#pivots [download]")).text
    assert not reader.page("/cluster", id="fine", without="by-b3").select(".misfit, #misfits")


def test_the_queue_leads_to_what_would_settle_most(kb, reader):
    disputes(kb)
    queue = reader.page("/queue")
    assert "Each side has 2 independent lines." in queue.text("#tie")
    assert len(queue.select("#one_denier li")) == 2
    page = reader.page(queue.href("#pivot .states-brief a"))
    assert "2 disputes end and the lead changes in 1" in page.texts("#pivots .rows > li")[0]
    assert "without=denier" in page.href("#pivots .rows p + p a")
    assert "1 dispute:" in reader.page("/pivots", at=2).text("#pivots")


def test_a_group_leads_to_its_claims_and_clusters(kb, reader):
    events(kb)
    assert reader.page("/groups").texts("#by option")[1:] == ["event", "wave"]
    page = reader.page("/groups", by="event")
    claims, pivots, clusters = (a["href"] for a in page.select("tbody tr:nth-child(2) a"))
    assert len(reader.page(claims).select(".rows > li")) == 2
    assert "1 dispute:" in reader.page(pivots).text("#pivots")
    assert reader.page(clusters).text("#narrowed span") == "Only claims with event Fire."
    assert "Fire,2,1,1" in reader.get(page.href("[download]")).text
    assert reader.get("/?where=event").status_code == 400


def test_what_was_published_and_the_scale_of_a_timeline(kb, reader):
    story(kb)
    page = reader.page("/published", since="2020-03-09", until="2020-03-09")
    assert page.text("[data-announce]") == "3 reports on 1 claim, from 2020-03-09 to 2020-03-09."
    assert reader.get(page.href("[download]")).text.count("2020-03-09T") == 3
    timeline = reader.page("/claim", id="c", view="timeline", scale="day")
    assert timeline.text("#leads").startswith("From 2020-03-09, the side against")
    assert ",2020-03-09,against" in reader.get(timeline.href("[aria-label='Timeline as CSV']")).text


def test_a_report_lights_up_on_every_claim_and_a_scale_is_chosen_in_place(open_page, sample):
    with_a_misfit(sample)
    story(sample)
    page = open_page("/cluster?id=harm")
    page.locator("#held-A [data-mark=B3]").focus()
    expect(page.locator("#held-B .lit")).to_have_text(["B3", "B3"])
    page.goto("/claim?id=c&view=timeline")
    expect(page.locator(".lead-change")).to_have_count(3)
    page.get_by_label("By the").select_option("month")
    expect(page.locator("#leads")).to_contain_text("From 2020-03,")


@pytest.mark.slow
def test_the_pages_are_accessible_in_light_and_dark_and_fit_a_phone(open_page, sample):
    with_a_misfit(sample)
    story(sample)
    add(sample, claim("tagged", attributes={"event": "Flood"}))
    page, findings = open_page("/sign-in"), []
    for path in (
        *("/cluster?id=harm", "/pivots", "/groups?by=event", "/published?since=2020"),
        *("/?where=event=flood", "/claim?id=c&view=timeline"),
    ):
        for scheme, size in (("light", DESKTOP), ("dark", PHONE)):
            page.emulate_media(color_scheme=scheme)
            page.set_viewport_size(size)
            page.goto(path)
            findings += serious_findings(page)
            if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
                findings.append((path, "too wide"))
    assert findings == []
