"""Pages name what they are about, and say why a list is empty."""

import json

import pytest

from graph_kb import Actor, KnowledgeBase
from graph_kb_api.explorer.drawing import lineage_svg
from graph_kb_api.explorer.drawing.shapes import both_ends, wrap
from tests.explorer.reader import Reader
from tests.samples import action, add, cite, claim, document, evidence, sources


@pytest.fixture
def memo(kb):
    add(kb, sources("ann"), document("memo", "ann", title="A memo", text="It holds. Or not."))
    add(kb, evidence("e", document="memo", quote="It holds."), claim(), cite("e"))


def test_a_retraction_shows_its_subject_and_cancels_only_to_this_server(memo, kb, reader):
    page = reader.page("/retract", id="e/supports/c", back="javascript:void(0)")
    assert page.text("#subject mark") == "It holds."
    assert page.texts("#subject a") == ["ann", "A memo", "Finding c stands."]
    assert page.href("form a.button") == "/record?id=e%2Fsupports%2Fc"
    kb.retract("e/supports/c", "Misread.")
    again = reader.page("/retract", id="e/supports/c")
    assert again.text("h1") == "This citation is already retracted"
    assert not again.select("main form")


def test_the_writer_of_a_proposal_may_retract_it_as_the_engine_allows(memo, kb, reader):
    writer = Actor("Mo")
    add(kb.acting_as(writer), action("amend", "p", target="ann", name="Anne", proposed=True))
    for actor, may in ((writer, True), (Actor("Jo"), False)):
        reader.submit("/sign-in", token=kb.create_token(actor)[1])
        assert bool(reader.page("/record", id="p").select("a[href^='/retract']")) == may
        reader.page("/retract", 200 if may else 403, id="p")


def test_history_says_what_was_retracted(memo, kb, reader):
    kb.retract("ann", "Invented.")
    kb.reinstate("ann", "Real.")
    kb.retract("e/supports/c", "Misread.")
    history = reader.page("/claim", id="c").text(".timeline")
    assert "Retracted the source “ann” undone Invented." in history
    assert "Reinstated the source “ann” Real." in history
    assert "Retracted the citation of “It holds.”" in history


def test_a_superseded_claim_and_its_successor_link_each_other(kb, reader):
    add(kb, claim(attributes={"region": "north"}), claim("better"))
    kb.transition("c", "superseded", "Narrower.", superseded_by="better")
    page = reader.page("/claim", id="c")
    assert page.texts("#attributes :is(dt, dd)") == ["region", "north"]
    assert page.text("[data-supersession]") == "Superseded by Finding better stands."
    successor = reader.page(page.href("[data-supersession] a"))
    assert successor.text("[data-supersession]") == "Supersedes Finding c stands."
    add(kb, claim("best"))
    kb.transition("c", "superseded", "Narrower still.", superseded_by="best")
    assert not reader.page("/claim", id="better").select("[data-supersession]")
    page = reader.page("/claim", id="c")
    assert page.text("[data-supersession]") == "Superseded by Finding best stands."


def test_neutral_reports_are_evidence_too(kb, reader):
    add(kb, evidence("e"), claim(), cite("e", stance="neutral"))
    page = reader.page("/claim", id="c")
    assert page.text(".sentence") == "1 neutral report; none for or against"
    assert page.select("#mentions[open]")
    assert "No evidence" not in page.text() + reader.page("/").text()


def run_examples(reader):
    links = reader.page("/console").select(".examples a")
    for link in links:
        query = reader.page(link["href"]).select("[name=query]")[0].get_text()
        yield link.get_text(), json.loads(reader.submit("/console", query=query).text(".answer"))


@pytest.mark.slow
def test_every_example_works_on_ones_own_store_and_writes_nothing(memo, kb, reader):
    answers = dict(run_examples(reader))
    assert {"claim", "history", "lineage", "what if", "challenge"} <= answers.keys()
    for name, answer in answers.items():
        assert "errors" not in answer, name
        assert None not in answer["data"].values(), name
        assert not any("findings" in each for each in answer["data"].values()), name
    assert kb.revision == 2


def test_an_example_says_what_an_empty_store_lacks(reader):
    assert "has no claim yet" in reader.page("/console", example="claim").text(".notice")


@pytest.mark.slow
def test_the_status_filter_on_climate_fever_leads_to_the_claims_tagged_disputed(shared_data):
    with KnowledgeBase() as kb, Reader(kb) as reader:
        kb.import_files(shared_data / "climate-fever" / "records.jsonl")
        tagged = reader.page(reader.page("/?status=disputed").href("#namesake a"))
        assert tagged.text(".caption p") == "407 claims"
        assert set(tagged.texts(".rows .tag")) == {"disputed"}


def test_a_picture_marks_an_ais_citation_and_its_legend_names_every_style(kb, reader):
    add(kb, sources("a b"), evidence("root", "a"), evidence("copy", "a", "root"), claim())
    add(kb, cite("root"), evidence("gone", "b"), cite("gone", stance="refutes"))
    add(kb.acting_as(Actor("bot", "ai")), cite("copy"))
    kb.retract("gone", "Wrong.")
    for id in ("c", "root"):
        page = reader.page("/graph", id=id)
        assert [node["data-id"] for node in page.select(".node:has(.badge)")] == ["copy"]
    meanings = {
        "independent line for",
        "for, but adds no line",
        "retracted, outdated, tainted or weak",
        "cited by an AI",
    }
    legend = reader.page("/graph", id="c").select(".legend li")
    assert meanings <= {each.contents[-1] for each in legend}
    assert all(meaning in lineage_svg(kb.at(), "c") for meaning in meanings)


@pytest.mark.parametrize("room", range(60, 150, 15))
def test_a_shortened_label_holds_no_part_of_a_number(room):
    text = "Paper 123456 and paper 123456"
    for label in (both_ends(text, room, 12), *wrap(text, room, 12, 1)):
        assert not any(character.isdigit() for character in label.replace("123456", ""))
