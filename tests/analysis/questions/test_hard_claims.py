"""Questions about a claim whose search is cut short."""

from random import Random

import pytest

from graph_kb import KnowledgeBase
from graph_kb.algorithms import removal
from graph_kb.counting import independence
from tests.samples import add, cite, claim, evidence, sources

STEPS = 2_000


@pytest.fixture
def tangled():
    random, people = Random(1), [f"s{n}" for n in range(60)]
    with KnowledgeBase() as kb:
        papers = [
            evidence(
                f"e{n}", " ".join(random.sample(people, 3)), observed_at=f"{1990 + n // 3}-01-01"
            )
            for n in range(90)
        ]
        add(kb, claim(), sources(" ".join(people)), papers, [cite(each["id"]) for each in papers])
        kb.set_policy({"packing_steps": STEPS}, "Few steps.")
        assert not kb.claim("c").support.exact
        yield kb


def test_the_figures_are_true_bounds_and_the_last_are_the_claims_own(tangled):
    def figures():
        years, origins = tangled.timeline("c").years, tangled.influence("c", limit=5).origins
        assert years[-1].support == tangled.claim("c").support
        return [*(each.support for each in years), *(each.support_without for each in origins)]

    bounds = figures()
    assert figures() == bounds
    tangled.set_policy({"packing_steps": 10**7}, "Enough steps.")
    for bound, true in zip(bounds, figures(), strict=True):
        assert true.exact
        assert bound.independent <= true.independent <= bound.independent_at_most


@pytest.mark.parametrize("question", ["timeline", "influence"])
def test_one_search_is_not_repeated_for_each_year_or_source(tangled, question, monkeypatch):
    budgets, budget = [], independence.Budget
    monkeypatch.setattr(independence, "Budget", lambda n: budgets.append(budget(n)) or budgets[-1])
    getattr(tangled, question)("c")
    assert 1 <= sum(each.spent >= STEPS for each in budgets) <= 4


def test_a_tie_is_found_without_a_search_for_the_least(tangled, monkeypatch):
    against = [evidence(f"against{n}", f"critic{n}") for n in range(4)]
    people = sources(" ".join(f"critic{n}" for n in range(4)))
    add(tangled, people, against, [cite(each["id"], stance="refutes") for each in against])
    monkeypatch.setattr(removal, "_NEARLY", 2)
    monkeypatch.delattr(removal, "_by_covering")
    found = tangled.fragility("c")
    assert (found.to_tie.size, found.to_tie.exact) == (found.to_none.size - 4, False)
    tangled.retract(found.to_tie.sources, "Invented.")
    assert tangled.claim("c").support.independent <= tangled.claim("c").refutation.independent == 4
