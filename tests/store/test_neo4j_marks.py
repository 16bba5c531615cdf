"""The standings and retractions that an analyst reads from Neo4j's edges."""

from hypothesis import given, settings
from hypothesis import strategies as st

from graph_kb import KnowledgeBase
from graph_kb.store.neo4j.schema import statements
from tests.counting.reports import report
from tests.counting.worlds import worlds, write_randomly
from tests.samples import Clock, action, add, cite, claim, evidence, sources

MARKED = "MATCH ()-[edge:SUPPORTS|REFUTES]->() RETURN edge.via, edge.standing"
RETRACTED = "MATCH ()-[edge {retracted: true}]->() RETURN DISTINCT edge.via"


def assert_marked(kb, cypher):
    sides = (
        s for e in kb.explanations(kb.ids("claim")).values() for s in (e.support, e.refutation)
    )
    assert dict(cypher(MARKED)) == {c.citation.id: c.standing for s in sides for c in s.citations}
    ids = kb.ids("evidence", "document", "claim")
    types = ("DERIVED_FROM", "ATTRIBUTED_TO", "CITES", "CONTRADICTS")
    gone = set(kb.edges(ids, types, retracted=True)) - set(kb.edges(ids, types))
    assert {via for (via,) in cypher(RETRACTED)} == {edge.via for edge in gone}


def test_marks_follow_every_write_and_a_restore(neo4j_location, cypher, tmp_path):
    @settings(max_examples=4)
    @given(worlds(), st.data())
    def check(records, data):
        empty()
        with KnowledgeBase(neo4j_location, clock=(clock := Clock())) as kb:
            add(kb, records)
            for _ in write_randomly(data.draw, kb, clock, 8):
                assert_marked(kb, cypher)
            (path := tmp_path / "backup").unlink(missing_ok=True)
            kb.backup(path)
        empty()
        with KnowledgeBase(neo4j_location) as kb:
            kb.restore(path)
            assert_marked(kb, cypher)
            assert kb.verify().findings == ()

    def empty():
        cypher(
            "MATCH (n:KBRecord|KBRevision|KBVerdict|KBClaimKey|KBFingerprint|KBWords) "
            "DETACH DELETE n"
        )

    check()


def test_a_standing_changes_even_where_no_count_does(neo4j_location, cypher):
    with KnowledgeBase(neo4j_location) as kb:
        add(kb, claim(), sources("s"), report("a", "s"), report("b", "s"))
        before = dict(cypher(MARKED))
        add(kb, action("amend", target="e-a", parents=["e-b"]))
        assert dict(cypher(MARKED)) != before
        assert_marked(kb, cypher)
        # As the first release left it.
        cypher("MATCH ()-[edge]->() REMOVE edge.standing")
        cypher("MATCH (h:KBHead) SET h.format = 1")
    with KnowledgeBase(neo4j_location) as kb:
        assert_marked(kb, cypher)


def test_the_starter_queries_leave_out_what_is_retracted(neo4j_location, cypher):
    queries = statements("analyst")
    with KnowledgeBase(neo4j_location) as kb:
        add(kb, claim(), report("a"), report("b"), sources("s t"), evidence("x", "s"), cite("x"))
        add(kb, action("amend", "link", target="x", parents=["e-a"], sources=["t"]))
        assert [id for id, _ in cypher(queries["roots_of_claim"], id="c")] == ["e-a", "e-b"]
        add(kb, action("retract", target="link"), action("retract", target="b"))
        assert cypher(queries["roots_of_claim"], id="c") == [["e-a", ["by-a"]], ["x", ["s"]]]
        assert [row[1] for row in cypher(queries["counted_citations"], id="c")] == ["e-a", "x"]
        for source in ("by-b", "t"):
            assert cypher(queries["claims_resting_on_source"], id=source) == []
        assert cypher(queries["inflated_claims"]) == []
        assert_marked(kb, cypher)


def test_marks_are_whole_where_a_write_counts_only_part_of_a_large_claim(neo4j_location, cypher):
    def story(number, **fields):
        id = f"e{number}"
        return sources(f"s{number}"), evidence(id, f"s{number}", **fields), cite(id)

    with KnowledgeBase(neo4j_location) as kb:
        add(kb, claim(), (story(n, kind="news") for n in range(10, 35)))
        for batch in (
            story(40, kind="news"),
            story(41, kind="news", observed_at="2001-01-01"),
            story(42),
            action("retract", target="s42"),
        ):
            add(kb, batch)
            assert_marked(kb, cypher)
