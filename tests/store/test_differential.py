"""The same writes give the same answers on both stores."""

import pytest

from graph_kb import KnowledgeBase
from tests.effort import tries
from tests.samples import Clock
from tests.store.random_log import answers, fill


@pytest.mark.parametrize("seed", range(tries(3)))
def test_random_writes_give_the_same_answers(neo4j_location, seed):
    results = []
    for location in (None, neo4j_location):
        with KnowledgeBase(location, clock=(clock := Clock())) as kb:
            reports = fill(kb, clock, seed, 80)
            moments = [answers(kb.at(when)) for when in (kb.revision // 2, None)]
            results.append((reports, moments, kb.clusters()))
            assert kb.verify(history=True).findings == ()
    assert results[0] == results[1]
    assert {report.accepted for report in reports} == {True, False}
    assert len(moments[-1][0]) >= 3
