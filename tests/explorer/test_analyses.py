"""The analyses on a claim's page, and what a report's own page says."""

import csv
import io
from xml.etree import ElementTree

import pytest

from graph_kb import Snapshot
from tests.samples import action, add, cite, claim, document, evidence, sources


@pytest.fixture(autouse=True)
def cited(kb):
    """Invented: two reports of one cohort and four authors, one more for, and one against."""
    papers = {"a": ("p q r s", 2001), "b": ("p q r s", 2003), "m": ("t", 2005), "n": ("u", 2005)}
    add(kb, claim(), sources("p q r s t u"))
    for id, (by, year) in papers.items():
        cohort = {"context": "Harbour cohort"} if id in "ab" else {}
        paper = document(f"d-{id}", by, title=f"Paper {id}", published_at=f"{year}-06-02")
        design = {"design": "cohort" if cohort else "trial"}
        add(kb, paper, evidence(id, document=f"d-{id}", attributes=design, **cohort))
    add(kb, cite("a b m"), cite("n", stance="refutes"))
    add(kb, {"type": "reference", "id": "m-cites-a", "citing": "d-m", "cited": "d-a"})


def rows(page):
    return page.texts("#analysis tbody tr", " ")


def test_the_page_opens_on_its_reports_and_computes_no_analysis(reader, monkeypatch):
    for name in ("timeline", "breakdown", "influence", "fragility", "overlap", "citation_flow"):
        monkeypatch.delattr(Snapshot.__base__, name)
    page = reader.page("/claim", id="c")
    assert page.text(".tabs [aria-current]") == "Reports"
    assert not page.select(".plate, #graph")
    page = reader.page(page.href("#tab-evidence-map"))
    assert not page.select("#reports")
    assert {mark["href"] for mark in page.select(".plate a")} == {f"/record?id={e}" for e in "abmn"}


def test_each_analysis_gives_the_engines_figures(kb, reader):
    def view(name, **more):
        return reader.page("/claim", id="c", view=name, **more)

    assert rows(view("timeline")) == ["2001 1 1 0 0 for", "2003 2 1 0 0 for", "2005 3 2 1 1 for"]
    assert sorted(rows(view("breakdown", by="design"))) == ["cohort 2 1 0 0", "trial 1 1 1 1"]
    assert view("breakdown").text("#by [selected]") == "design"
    assert "u 0 1 2 1 → 0" in rows(view("influence"))
    assert rows(view("citation-flow"))[0] == "For 3 1 1 0 0"
    assert view("overlap").select("#analysis .empty")
    fragility = view("fragility")
    assert fragility.texts(".large") == ["1 source", "2 sources"]
    without = reader.page(fragility.select(".removals a")[1]["href"])
    assert without.text(".sentence").startswith("3 reports, 0 independent lines for")
    assert view("after-retraction").select("#analysis .empty")
    kb.retract("d-a", "Withdrawn.", issued_at="2002-02-02")
    assert rows(view("after-retraction")) == ["2005 0 1 0"]


def test_downloads_follow_the_what_if(reader):
    page = reader.page("/claim", id="c", without="t", view="evidence-map")
    sheet = reader.get(page.href("#downloads a[href*=csv]")).content.decode("utf-8-sig")
    standings = {row["evidence"]: row["standing"] for row in csv.DictReader(io.StringIO(sheet))}
    assert (len(standings), standings["m"]) == (4, "retracted")
    figure = ElementTree.fromstring(reader.get(page.href("[href^='/figure.svg']")).text)
    assert "What-if" in "".join(figure.itertext())
    assert "3 reports, 1 independent line for" in reader.get(page.href("[href^='/report']")).text
    assert reader.get(page.href("#downloads a[href*=xlsx]")).content.startswith(b"PK")
    assert "one of reports" in reader.page("/table", 400, id="c", name="x").text()


def test_the_study_is_named_first_and_the_other_origins_are_at_hand(reader):
    page = reader.page("/claim", id="c")
    assert "sharing the context Harbour cohort and 4 other" in page.text(".folded summary")
    assert page.text(".why").startswith(
        "Shares the context Harbour cohort, the source p and 3 more"
    )
    assert page.texts(".why .rest a") == ["q", "r", "s"]


def test_a_reports_page_says_its_side_and_whether_it_counts(kb, reader):
    add(kb, claim("other"), cite("n", "other", "neutral"))
    kb.retract("t", "Fabricated.")

    def said(id):
        return reader.page("/record", id=id).texts(".standing h2")

    assert said("a") == said("a/supports/c") == ["For. It counts as an independent line."]
    assert said("m") == ["For. It does not count. retracted"]
    assert sorted(said("n")) == [
        "Against. It counts as an independent line.",
        "Neutral. It takes no side, so it is in no count.",
    ]
    echo = reader.page("/record", id="b")
    assert echo.text(".standing").startswith("For. It adds no line. Shares the context Harbour")
    assert echo.href(".standing a") == "/record?id=a"


def test_only_a_report_against_an_edited_claim_stands_on_its_present_form(kb, reader):
    add(kb, claim("c2", "Reworded."), action("succession", target="c", successor="c2"))
    assert reader.page("/record", id="n").texts(".standing .statement") == ["Reworded."]
    assert "not of its present form" in reader.page("/record", id="m").text(".standing")
