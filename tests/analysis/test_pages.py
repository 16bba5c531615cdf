"""A page of the queue or of clusters is a part of the whole list, and assesses only its claims."""

import pytest

from graph_kb import KnowledgeBase
from graph_kb.analysis.clusters import find_clusters
from graph_kb.counting.states import ClaimAssessor
from graph_kb.loading.context import present_context
from graph_kb.model.selection import DEFAULT_LINKS, ClusterOrder
from graph_kb.results import task_position
from tests.samples import Clock, add, cite, claim, evidence, sources
from tests.store.random_log import fill


@pytest.fixture
def assessed(monkeypatch):
    claims, assess = [], ClaimAssessor.assess
    monkeypatch.setattr(
        ClaimAssessor, "assess", lambda self, id: claims.append(id) or assess(self, id)
    )
    return claims


def split_claims(count):
    for n in range(count):
        yield sources(f"p{n} q{n}"), evidence(f"e{n}", f"p{n}"), evidence(f"f{n}", f"q{n}")
        yield claim(f"c{n}"), cite(f"e{n}", f"c{n}"), cite(f"f{n}", f"c{n}", "refutes")


def test_a_page_assesses_little_more_than_its_own_claims(kb, assessed):
    add(kb, *split_claims(150))
    assessed.clear()
    assert (kb.count_clusters(), assessed) == (150, [])
    assert [each.id for each in kb.clusters(limit=3)] == assessed == ["c0", "c1", "c10"]
    assessed.clear()
    assert [each.claim.id for each in kb.queue(limit=3)] == assessed == ["c0", "c1", "c10"]
    # Each has a linchpin, is a tie, and has one denier.
    assert [each.claim.id for each in kb.queue()] == 3 * sorted(f"c{n}" for n in range(150))


def test_pages_add_up_to_the_whole_lists():
    kinds, sizes = set(), set()
    for seed in range(20, 30):
        with KnowledgeBase(clock=(clock := Clock())) as kb:
            fill(kb, clock, seed, 12)
            add(kb, *split_claims(3))
            tasks, paged = kb.queue(), []
            while page := kb.queue(after=task_position(paged[-1]) if paged else None, limit=2):
                paged += page
            assert paged == tasks == sorted(tasks, key=task_position)
            whole = find_clusters(present_context(kb._store, clock()), DEFAULT_LINKS)
            for order in ClusterOrder:
                ranked = sorted((each.whole for each in whole), key=lambda c: c.position(order))
                assert kb.clusters(order=order) == ranked
            kinds.update(task.kind for task in tasks)
            sizes.update(cluster.size for cluster in ranked)
    assert kinds >= {"challenge", "contradiction", "linchpin"}
    assert sizes >= {1, 2}
