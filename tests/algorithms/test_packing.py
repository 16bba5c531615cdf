"""The packing and matching algorithms, against networkx."""

import random
from itertools import accumulate, combinations
from random import Random

import networkx
import pytest

from graph_kb.algorithms import packing
from graph_kb.algorithms.matching import maximum_matching
from graph_kb.algorithms.packing import Budget, members, pack
from tests.effort import tries


def random_cliques(seed, lines, origins, each):
    rng, cliques = random.Random(seed), [0] * origins
    for line in range(lines):
        for origin in rng.sample(range(origins), each):
            cliques[origin] |= 1 << line
    return set(cliques) - {0}


def conflicts(lines, cliques):
    graph = networkx.empty_graph(lines)
    for clique in cliques:
        graph.add_edges_from(combinations(members(clique), 2))
    return graph


@pytest.mark.parametrize("each", [2, 3, 4])
def test_packing_is_the_largest_independent_set(each):
    for seed in range(tries(120)):
        lines = 5 + seed % 30
        cliques = random_cliques(seed, lines, 6 + seed % 23, each)
        graph = conflicts(lines, cliques)
        chosen, exact, at_most = pack(lines, cliques, Budget(10**6))
        assert (exact, at_most) == (True, len(chosen))
        assert not graph.subgraph(chosen).edges
        assert len(chosen) == networkx.max_weight_clique(networkx.complement(graph), None)[1]


@pytest.mark.parametrize("each", [2, 3])
def test_past_its_budget_it_gives_a_lower_bound_to_which_nothing_can_be_added(each):
    cliques = random_cliques(1, 400, 130, each)
    chosen, exact, at_most = pack(400, cliques, Budget(1))
    graph = conflicts(400, cliques)
    assert not exact
    assert len(chosen) <= len(pack(400, cliques, Budget(10**5)).chosen) <= at_most < 400
    assert not graph.subgraph(chosen).edges
    assert networkx.is_dominating_set(graph, chosen)


def test_matching_is_as_large_as_networkx_finds():
    for seed in range(tries(400)):
        graph = networkx.gnm_random_graph(6 + seed % 50, 8 + seed % 83, seed=seed)
        edges = list(graph.edges)
        random.Random(seed).shuffle(edges)
        mate, finished = maximum_matching(edges, lambda steps: True)
        assert finished
        assert all(mate[other] == one and graph.has_edge(one, other) for one, other in mate.items())
        assert len(mate) == 2 * len(networkx.max_weight_matching(graph, maxcardinality=True))


def test_a_long_augmenting_path_needs_no_recursion():
    inner = [(n, n + 1) for n in range(1, 20_000, 2)]
    outer = [(n, n + 1) for n in range(0, 20_001, 2)]
    assert len(maximum_matching(inner + outer, lambda steps: True)[0]) == 20_002


def test_local_search_finds_what_branching_alone_misses():
    random, cliques = Random(0), {}
    weights = list(accumulate(rank**-0.5 for rank in range(1, 6001)))
    for paper in range(2000):
        for author in random.choices(range(6000), cum_weights=weights, k=random.randint(3, 8)):
            cliques[author] = cliques.get(author, 0) | 1 << paper
    found = pack(2000, cliques.values(), Budget(10**6))
    chosen = sum(1 << line for line in found.chosen)
    assert all((clique & chosen).bit_count() <= 1 for clique in cliques.values())
    assert (len(found.chosen), found.exact) == (499, False)


def test_a_kept_search_gives_what_a_new_one_would_and_costs_the_same_steps(monkeypatch):
    def outcome(cliques, steps):
        budget = Budget(steps)
        return pack(60, cliques, budget), budget.left

    questions = [
        (random_cliques(seed, 60, 50, 3), steps)
        for seed in range(3)
        for steps in (10**6, 1_500, 10**5, 3_000, 1_500, 10**6)
    ]
    fresh = []
    for question in questions:
        monkeypatch.setattr(packing, "_searches", {})
        fresh.append(outcome(*question))
    assert {found.exact for found, _ in fresh} == {True, False}
    assert [outcome(*question) for question in questions] == fresh
    monkeypatch.delattr(packing._Conflicts, "branch_and_bound")
    assert outcome(*questions[-1]) == fresh[-1]


def test_a_search_starts_from_the_lines_that_it_is_given_even_if_they_conflict():
    cliques = random_cliques(1, 400, 400, 3)
    best = pack(400, cliques, Budget(10**5)).chosen
    started = pack(400, cliques, Budget(1), sum(1 << line for line in best))
    assert len(pack(400, cliques, Budget(1)).chosen) < len(best) <= len(started.chosen)
    everything = pack(400, cliques, Budget(1), 2**400 - 1)
    assert not conflicts(400, cliques).subgraph(everything.chosen).edges
