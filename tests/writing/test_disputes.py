"""A dispute changes a claim's states without counting its citations again."""

import pytest

from graph_kb.counting.states import ClaimAssessor
from tests.counting.reports import lines, report
from tests.samples import add, claim


def test_a_challenge_and_a_contradiction_count_nothing(kb, monkeypatch):
    add(kb, claim(), claim("rival"), report("a"), report("b"))
    with monkeypatch.context() as patch:
        patch.setattr(ClaimAssessor, "assess", lambda *_: pytest.fail("It counted"))
        kb.contradict("c", "rival", "Not both")
        kb.challenge("c", "Doubtful")
    disputed = kb.claim("c")
    assert (disputed.status, disputed.epistemic_state, lines(kb)) == (
        "disputed",
        "disputed",
        (2, 2),
    )
    assert kb.verify(history=True).findings == ()
