"""Everyday work takes few round trips, and what a view keeps changes no answer."""

from functools import partial

import pytest
from neo4j import Session, Transaction

from graph_kb import KnowledgeBase
from graph_kb.model.graph import EDGE_TYPES, HEADINGS
from graph_kb.store.neo4j.view import Neo4jView
from tests.api.support import Api
from tests.counting.reports import report
from tests.samples import Clock, add, cite, claim, evidence, sources
from tests.store.random_log import fill


@pytest.fixture
def kb(neo4j_location):
    with KnowledgeBase(neo4j_location) as opened:
        texts = {n: " ".join(f"w{n}x{word}" for word in range(120)) for n in range(30)}
        papers = (report(f"p{n}", uri=f"10.5555/{n}", text=text) for n, text in texts.items())
        add(opened, claim(), *papers, evidence("echo", parents="e-p1 e-p2"), cite("echo"))
        opened.amend("p3", "Found later", studies=["NCT00000001"])
        opened.retract("by-p4", "Fraud")
        opened.set_policy({"promote_at": 2}, "Agreed")
        yield opened


@pytest.fixture
def statements(monkeypatch):
    """Counts the statements that some work sends."""
    sent = []
    for runner in (Session, Transaction):

        def run(self, statement, *arguments, run=runner.run):
            sent.append(statement)
            return run(self, statement, *arguments)

        monkeypatch.setattr(runner, "run", run)

    def count(work):
        sent.clear()
        work()
        return len(sent)

    return count


def test_everyday_work_takes_few_statements(kb, statements):
    assert 0 < statements(lambda: kb.claim("c")) <= 3
    assert statements(lambda: kb.explain("c")) <= 6
    assert statements(lambda: add(kb, sources("s"), evidence("x", "s"), cite("x"))) <= 6
    assert statements(lambda: kb.challenge("c", "Doubtful")) <= 6
    with Api(kb).http as client:
        assert statements(lambda: client.get("/claim?id=c").raise_for_status()) <= 20


def test_a_claim_and_a_total_take_one_statement_each(kb, statements):
    query = '{ claim(id: "c") { text } allEvidence(first: 0) { totalCount } }'
    with Api(kb).http as client:
        ask = partial(client.post, "/graphql")
        least = statements(lambda: ask(json={"query": "{ revision }"}))
        assert statements(lambda: ask(json={"query": query}).json()["data"]["claim"]) == least + 2


def test_a_snapshot_forgets_what_is_redacted(kb):
    with KnowledgeBase(kb.location) as other:
        for id, writer in (("p1", kb), ("p2", other)):
            snapshot = kb.at()
            assert snapshot.record(id).record.text
            writer.redact(id, "Asked to")
            if writer is other:
                kb.count("claim")
            assert not snapshot.record(id).record.text


@pytest.mark.parametrize("lineages", [False, True])
def test_loading_ahead_changes_no_answer(neo4j_location, lineages):
    with KnowledgeBase(neo4j_location, clock=(clock := Clock())) as kb:
        fill(kb, clock, 5, 40)
        store, revision = kb._store, kb.revision - 3
        ids = [id for added in kb.added_in(range(99)).values() for id in added] + ["absent"]
        plain = Neo4jView(store._database.query, store.log.revisions, revision)
        ahead = store.view(revision)
        ahead.preload(ids[::3], lineages=lineages)

        def answers(view):
            walks = (view.walk(ids[::4], "DERIVED_FROM", heading) for heading in HEADINGS)
            edges = (view.edges(ids, [type], way) for type in EDGE_TYPES for way in HEADINGS)
            lists = map(sorted, (*walks, *edges))
            return view.entries(ids), view.verdicts(ids), view.ids(["policy"]), list(lists)

        assert answers(ahead) == answers(ahead) == answers(plain)
