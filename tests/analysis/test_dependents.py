"""What depends on a record is what its retraction would withdraw or taint."""

import pytest

from graph_kb import NotFoundError
from tests.samples import add, cite, claim, document, evidence, sources

TURNS = [
    {"kind": "turn", "label": "1", "start": 0, "end": 8, "sources": ["ann"]},
    {"kind": "turn", "label": "2", "start": 9, "end": 17, "sources": ["bo"]},
]


@pytest.fixture(autouse=True)
def invented(kb):
    add(
        kb,
        sources("ann bo press"),
        document("chat", text="It rose. It sank.", units=TURNS),
        evidence("rose", document="chat", quote="It rose."),
        evidence("sank", document="chat", quote="It sank."),
        document("first", "press", text="A draft."),
        document("second", replaces="first", text="It held."),
        evidence("held", document="second", quote="It held."),
        evidence("digest", parents="rose held"),
        [claim(id) for id in "abc"],
        cite("rose digest", "a"),
        cite("sank", "b"),
        cite("held", "c"),
    )


def test_a_source_reaches_quotes_of_a_later_version_of_its_document(kb):
    found = kb.dependents("press")
    assert (found.evidence, found.claims) == (["digest", "held"], ["a", "c"])


def test_a_speaker_is_not_behind_the_quotes_of_other_speakers(kb):
    assert kb.dependents("bo").evidence == ["sank"]
    assert kb.dependents("ann").claims == ["a"]


def test_both_questions_agree_with_a_retraction(kb):
    counts = kb.count_dependents(kb.ids("evidence"))
    for id in kb.ids("source", "document", "evidence", "algorithm"):
        impact = kb.impact(id)
        fallen = {*impact.withdrawn, *impact.tainted}
        assert set(kb.dependents(id).evidence) == fallen - {id}, id
        assert counts[id] == len(fallen), id


def test_a_retracted_citation_ties_no_claim(kb):
    kb.retract("sank/supports/b", "A test.")
    assert kb.dependents("bo").claims == []
    with pytest.raises(NotFoundError):
        kb.dependents("nobody")


def test_evidence_rests_on_the_authors_of_its_works_other_copies(kb):
    doi = {"identifiers": ["doi:10.5555/one"]}
    add(kb, sources("cy di"), document("p", "cy", **doi), document("q", "di", **doi))
    add(kb, evidence("from-p", document="p"))
    assert kb.dependents("di").evidence == kb.impact("di").withdrawn == ["from-p"]


def test_impact_follows_works_that_cite_by_identifier(kb):
    add(
        kb,
        document("p", identifiers=["doi:10.5555/a"]),
        document("q", identifiers=["doi:10.5555/b"], cites=["10.5555/A"]),
        document("r", cites=["doi:10.5555/b"]),
    )
    assert [(d.id, d.depth) for d in kb.impact("p").citing_documents] == [("q", 1), ("r", 2)]


def test_the_impact_of_a_source_lists_what_cites_a_document_that_rests_on_it(kb):
    add(kb, sources("post tip"), document("story", "post", rests_on=["tip"]), document("later"))
    add(kb, {"type": "reference", "id": "r", "citing": "later", "cited": "story"})
    assert [each.id for each in kb.impact("tip").citing_documents] == ["later"]
