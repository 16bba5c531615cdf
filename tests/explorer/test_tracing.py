"""Tracing a claim's reports, and citing a passage with what it rests on."""

import json

import pytest

from graph_kb import Actor, Document, Source
from tests.explorer.reader import Reader, sign_in_as
from tests.tracing.stories import article, lines, story

FIRST = ".step form"


@pytest.fixture(autouse=True)
def baths(kb):
    story(kb)


def trace(reader, **query):
    return reader.page("/trace", id="c", **query)


def decide(reader, reports, basis, **fields):
    ticks = json.dumps(reports.split())
    return reader.submit("/trace", claim="c", side="for", reports=ticks, basis=basis, **fields)


def test_the_claim_and_the_queue_lead_to_the_proposals(kb, reader):
    page = reader.page(reader.page("/claim", id="c").href("#next"))
    assert page.text(".step h2").startswith("3 of 5 name The Elm Courier")
    assert "The Elm Courier" in page.texts(".clues mark")
    assert "/trace?id=c" in [each["href"] for each in reader.page("/queue").select("main a")]
    assert lines(kb) == (1, 5)


def test_one_step_accepts_the_ticked_reports_and_another_undoes_it(kb, reader):
    page = reader.fill(trace(reader), FIRST, basis="proposal")
    assert page.text("#decided p").startswith("4 reports traced to The Elm Courier.")
    assert lines(kb) == (1, 2)
    page = reader.fill(page, "#decided form", basis="undo")
    assert page.text("#decided").startswith("Undone")
    assert lines(kb) == (1, 5)


def test_an_earlier_decision_is_undone_alone(kb, reader):
    decide(reader, "a b e f", "name", name="The Elm Courier")
    page = decide(reader, "g", "own")
    assert "That adds 1 line." in page.text("#decided")
    assert lines(kb) == (2, 2)
    reader.fill(page, "#decisions li:-soup-contains('Elm Courier') form", basis="undo")
    assert {each.id for each in kb.tracing("c").untraced} == set("abef")


def test_reports_rest_on_a_stored_document_by_its_title(kb, reader):
    kb.add(
        [Source(id="town"), Document(id="m", title="Minutes", kind="data set", sources=["town"])]
    )
    decide(reader, "a b e f g", "document", stored="Minutes")
    assert lines(kb) == (1, 1)
    kb.retract("m", "Forged.")
    assert lines(kb) == (0, 0)


def test_accept_from_a_page_that_is_out_of_date_adds_no_line(kb, reader):
    opened = trace(reader)
    decide(reader, "g", "name", name="Ida Brandt")
    page = reader.fill(opened, FIRST, basis="proposal")
    assert page.status == 400
    assert "would add an independent line" in page.text()
    assert lines(kb) == (1, 5)


@pytest.mark.parametrize(
    ("reports", "basis", "fields", "message"),
    [
        ("", "own", {}, "No report is ticked"),
        ("a", "name", {"name": " "}, "The name is blank"),
        ("a", "name", {"name": "https://bit.ly/x1"}, "names no source"),
        ("a", "document", {}, "No document is named"),
        ("a", "document", {"stored": "No such title"}, "No such title"),
        ("a", "other", {}, "use one of its buttons"),
        ("nothing", "own", {}, "nothing"),
    ],
)
def test_a_decision_that_cannot_be_taken_says_why(kb, reader, reports, basis, fields, message):
    before = kb.revision
    page = decide(reader, reports, basis, **fields)
    assert 400 <= page.status < 500
    assert message in page.text()
    assert kb.revision == before


def test_a_contributor_proposes_and_a_reader_only_looks(kb):
    with Reader(kb) as reader:
        sign_in_as(kb, reader, Actor("A contributor", role="contributor"))
        page = reader.fill(trace(reader), FIRST, basis="proposal")
        assert "until a curator accepts it" in page.text("#decided")
        sign_in_as(kb, reader, Actor("A reader", role="reader"))
        assert not trace(reader).select("[name=basis]")
        assert decide(reader, "g", "own").status == 403
    assert lines(kb) == (1, 5)


def test_each_side_is_traced_apart(kb, reader):
    article(kb, "no", "It stays open, according to Harbour Trust. So there.", stance="refutes")
    assert trace(reader, side="against").text(".step h2") == "1 of 1 names Harbour Trust"
    assert "Harbour Trust" not in trace(reader).text()


def test_a_name_stays_text(kb, reader):
    page = decide(reader, "a", "name", name="Elm <img src=x> Board")
    assert "Elm <img src=x> Board" in page.text("#decided")
    assert not page.select("#tracer img")


def test_citing_offers_the_attribution_and_undoes_both(kb, reader):
    text = "The baths are doomed, according to Harbour Trust."
    kb.add([Source(id="w"), Document(id="n", kind="news", text=text, sources=["w"])])
    span = {"start": 0, "end": len(text)}
    offered = reader.page("/attributions", id="n", **span).select("[data-key=r]")[0]["value"]
    decide(reader, "a b e f g", "name", name="The Elm Courier")
    cited = {"claim": "c", "document": "n", "decision": "supports", "back": "/find?id=c"}
    page = reader.submit("/cite", rests_on=offered, **cited, **span)
    assert lines(kb) == (2, 2)
    reader.fill(page, "#decided form", decision="undo")
    assert lines(kb) == (1, 1)
    assert [each.name for each in kb.tracing("c").origins] == ["The Elm Courier"]
