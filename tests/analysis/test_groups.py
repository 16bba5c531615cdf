"""Claims and clusters, grouped and filtered by an attribute. All the records are invented."""

import pytest

from graph_kb import ClaimFilter
from tests.analysis.test_camps import reports
from tests.analysis.test_pivots import untraced
from tests.samples import add, cite, claim, document, evidence, sources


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
        ("flood ", 3, 2, 1, 2, 0, 0, 0),
        ("Fire", 2, 1, 1, 1, 0, 0, 0),
        (None, 1, 0, 0, 0, 0, 0, 0),
    ]
    assert found.notes[0].endswith("several values: 1 claim.")
    assert found.notes[1].endswith("in no group's leads: 2 reports.")
    assert kb.group_claims("evnt").notes[0].endswith("'evnt'; try event, wave.")
    assert [g.disputes for g in kb.without("by-no").group_claims("event").groups] == [0, 0, 0]


def regions(kb, **own):
    """It is 1 : 1 in the North, 2 : 0 in the South, and 3 : 1 in all."""
    add(kb, claim(**own), sources("n1 n2 s1 s2"))
    for id, region in {"n1": "North", "n2": "North", "s1": "South", "s2": "south"}.items():
        stance = "refutes" if id == "n2" else "supports"
        add(
            kb,
            evidence(f"e{id}", id, observed_at="2021"),
            cite(f"e{id}", stance=stance, attributes={"region": region}),
        )


def test_a_value_that_is_the_reports_own_counts_those_reports_alone(kb):
    regions(kb, attributes={"topic": "dams"})
    assert kb.group_claims("region").table().rows == [
        ("North", 1, 1, 1, 0, 0, 1, 0),
        ("South", 1, 1, 1, 1, 0, 0, 0),
    ]
    north = ClaimFilter(attributes={"region": "north", "topic": "dams"})
    assert [(g.for_leads, g.level) for g in kb.group_claims("topic").groups] == [(1, 0)]
    assert [(g.for_leads, g.level) for g in kb.group_claims("topic", north).groups] == [(0, 1)]
    (found,) = kb.published("2021", None, north).claims
    assert ([r.evidence for r in found.reports], found.lead) == (["en1", "en2"], "neither")


def test_a_claims_own_value_covers_all_its_reports(kb):
    regions(kb, attributes={"region": "North"})
    assert kb.group_claims("region").table().rows == [("North", 1, 1, 1, 1, 0, 0, 0)]
    assert kb.published("2021", None, ClaimFilter(attributes={"region": "north"})).report_count == 4


def test_untraced_reports_leave_a_dispute_too_open_to_tell(kb):
    untraced(kb, against=3)
    found = kb.group_claims("event")
    assert [(g.level, g.too_open) for g in found.groups] == [(0, 1)]
    assert "In 1, there are untraced reports" in found.notes[-1]
