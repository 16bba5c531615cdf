"""Claims and clusters, grouped and filtered by an attribute. All the records are invented."""

import pytest

from graph_kb import ClaimFilter
from tests.analysis.test_camps import reports
from tests.samples import add, cite, claim, document, evidence


def events(kb):
    """`own` has its own event. The others have their citation's, their document's, both or none."""
    add(kb, reports("e no"), document("d", "by-e", attributes={"event": "Fire", "wave": 2}))
    add(kb, evidence("quoted", document="d"), claim("own", attributes={"event": "Flood"}))
    add(kb, map(claim, ("cited", "held", "both", "none")), cite("quoted", "own"))
    for id in ("cited", "both"):
        add(kb, cite("e", id, attributes={"Event": "flood "}), cite("no", id, "refutes"))
    add(kb, cite("quoted", "held"), cite("quoted", "both"))


def having(reads, **attributes):
    return " ".join(each.id for each in reads.claims(ClaimFilter(attributes=attributes)))


def test_a_claim_has_its_own_value_or_else_those_of_its_reports(kb):
    events(kb)
    assert having(kb, event="FLOOD") == "both cited own"
    assert having(kb, event="fire") == "both held"
    assert having(kb, event=["fire", "flood"]) == "both cited held own"
    assert having(kb, event="flood", wave=2) == "both own"
    assert having(kb, unknown="flood") == ""
    assert having(kb.without("quoted/supports/both"), event="fire") == "held"
    assert having(kb.at(3), event="flood") == "own"
    where = ClaimFilter(attributes={"event": "fire"})
    assert kb.count_claims(where) == kb.search_all("finding", where=where).total == 2
    assert {hit.id for hit in kb.search("finding", where=where)} == {"both", "held"}
    assert [c.size for c in kb.clusters(where=where)] == [2]
    assert kb.count_clusters(where=ClaimFilter(attributes={"event": "storm"})) == 0
    assert kb.clusters(of="cited", where=where) == []
    with pytest.raises(ValueError, match="give them as"):
        ClaimFilter(attributes="event=fire")


def test_groups_count_claims_disputes_and_clusters(kb):
    events(kb)
    found = kb.group_claims("Event")
    assert found.table().rows == [
        ("flood ", 3, 2, 1, 0, 0, 2),
        ("Fire", 2, 1, 1, 0, 0, 1),
        (None, 1, 0, 0, 0, 0, 0),
    ]
    assert found.notes[0].endswith("several values: 1 claim.")
    assert kb.group_claims("evnt").notes[0].endswith("'evnt'; try event, wave.")
    assert [g.disputes for g in kb.without("by-no").group_claims("event").groups] == [0, 0, 0]
