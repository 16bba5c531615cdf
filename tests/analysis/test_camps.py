"""A cluster's two camps and its misfits. All the records are invented."""

from itertools import combinations, product
from random import Random

import pytest

from graph_kb import Actor, KnowledgeBase
from graph_kb.algorithms import splitting
from graph_kb.algorithms.splitting import Tie, split
from graph_kb.results import ClusterLink, ClusterOrder
from tests.effort import tries
from tests.samples import action, add, cite, claim, evidence, sources


def reports(names):
    return [(sources(f"by-{id}"), evidence(id, f"by-{id}")) for id in names.split()]


def opposite_claims(kb):
    """`harm` and `safe` point opposite ways: a1 and a2 against b1, b2 and b3."""
    add(kb, reports("a1 a2 b1 b2 b3"), claim("harm"), claim("safe"))
    add(kb, cite("a1 a2", "harm"), cite("b1 b2 b3", "harm", "refutes"))
    add(kb, cite("b1 b2", "safe"), cite("a1 a2", "safe", "refutes"))


def camps(cluster):
    return [
        (" ".join(c.claims), " ".join(sorted(r.id for r in c.reports)), c.counts.independent)
        for c in cluster.camps
    ]


def broken(ties, sides):
    return sum(sides[one] * sides[other] != sign for one, other, sign in ties)


def fewest_broken(nodes, ties):
    every = (
        dict(zip(nodes, (1, *rest), strict=True))
        for rest in product((1, -1), repeat=len(nodes) - 1)
    )
    return min(broken(ties, sides) for sides in every)


@pytest.mark.parametrize("most_neighbours", [18, 1], ids=["solved", "searched"])
def test_a_split_is_called_exact_only_if_no_other_is_better(monkeypatch, most_neighbours):
    monkeypatch.setattr(splitting, "_MOST_NEIGHBOURS", most_neighbours)
    outcomes = set()
    for random in map(Random, range(200)):
        nodes = list("abcdefgh"[: random.randint(2, 8)])
        size = random.randint(0, 24)
        ties = [Tie(*random.sample(nodes, 2), random.choice((1, -1))) for _ in range(size)]
        found = split(nodes, ties)
        assert not found.exact or broken(ties, found.sides) == fewest_broken(nodes, ties)
        outcomes.add(found.exact)
    assert outcomes == ({True} if most_neighbours > 1 else {True, False})


@pytest.mark.parametrize(("noise", "exact"), [(0.02, True), (0.3, False)])
def test_a_graph_too_tangled_to_solve_still_finds_its_camps(noise, exact):
    random = Random(1)
    truth = {f"n{n}": random.choice((1, -1)) for n in range(60)}
    ties = [
        Tie(a, b, truth[a] * truth[b] * (-1 if random.random() < noise else 1))
        for a, b in combinations(truth, 2)
    ]
    found = split(truth, ties)
    assert (found.exact, broken(ties, found.sides) <= broken(ties, truth)) == (exact, True)


@pytest.mark.parametrize("seed", range(tries(25)))
def test_camps_have_the_fewest_misfits_and_no_more_lines_than_a_claim_would(seed):
    random, claims, cited = Random(seed), ["c0", "c1", "c2", "c3"], [f"e{n}" for n in range(6)]
    links = random.sample(list(product(cited, claims, (1, -1))), random.randint(6, 18))
    rivals = random.sample(list(combinations(claims, 2)), random.randint(0, 3))
    with KnowledgeBase() as kb:
        add(kb, sources("s0 s1 s2 s3"), [evidence(id, f"s{random.randrange(4)}") for id in cited])
        add(kb, [(claim(id), action("challenge", claim=id)) for id in claims])
        add(kb, [cite(e, c, "supports" if sign > 0 else "refutes") for e, c, sign in links])
        add(kb, [action("contradiction", claims=pair) for pair in rivals])
        for cluster in kb.clusters():
            sides = {
                id: side
                for camp, side in zip(cluster.camps, (1, -1), strict=True)
                for id in (*camp.claims, *(each.id for each in camp.reports))
            }
            ties = [t for t in (*links, *((*pair, -1) for pair in rivals)) if t[1] in sides]
            assert cluster.camps_exact
            assert len(cluster.misfits) == broken(ties, sides) == fewest_broken(list(sides), ties)
            for camp in cluster.camps:
                firm, id = (r.id for r in camp.reports if not r.torn), f"{cluster.id}-{camp.name}"
                add(kb, claim(id), cite(" ".join(firm), id))
                assert camp.counts.independent == kb.claim(id).support.independent
                assert camp.counts.reports == len(camp.reports)


def test_claims_that_point_opposite_ways_are_in_opposite_camps(kb):
    opposite_claims(kb)
    (cluster,) = kb.clusters()
    assert camps(cluster) == [("harm", "a1 a2", 2), ("safe", "b1 b2 b3", 3)]
    assert (cluster.title, cluster.misfits) == ("Finding harm stands.", [])
    assert cluster.summary == (
        "In all, camp B has more independent lines. "
        "Claim by claim, A leads on 0 and B on 1; no lead is known on 1. The camps have no misfit."
    )
    # Added up, it would have 4 lines for and 5 against.
    assert (kb.count_clusters(min_independent=2), kb.count_clusters(min_independent=3)) == (1, 0)
    assert cluster.position(ClusterOrder.CONFLICT) == (-2, "harm")
    assert camps(kb.without("by-b1").clusters()[0])[1] == ("safe", "b2 b3", 2)
    assert camps(kb.at(2).clusters()[0]) == [("harm", "a1 a2", 2), ("", "b1 b2 b3", 3)]


def test_a_mislabelled_citation_is_a_misfit_and_a_torn_report_adds_no_line(kb):
    opposite_claims(kb)
    add(kb, cite("b3", "safe", "refutes"))
    (cluster,) = kb.clusters()
    assert [(m.other, m.relation) for m in cluster.misfits] == [("b3", "refutes")]
    assert [camp.counts.independent for camp in cluster.camps] == [2, 2]
    assert sum(camp.counts.independent_at_most for camp in cluster.camps) == 5
    add(kb, claim("fine"), cite("b1 b2 b3", "fine"), cite("a1", "fine", "refutes"))
    (cluster,) = kb.clusters()
    (misfit,) = cluster.misfits
    assert misfit.id == "b3/refutes/safe"
    assert misfit.reason == "2 of this report's 3 citations put it in camp B."
    assert [camp.counts.independent for camp in cluster.camps] == [2, 3]


def test_three_claims_that_contradict_each_other_leave_one_misfit(kb):
    add(kb, map(claim, "xyz"), [action("contradiction", claims=p) for p in combinations("xyz", 2)])
    assert [each.relation for each in kb.clusters()[0].misfits] == ["contradicts"]


@pytest.mark.parametrize("stance", ["supports", "refutes"])
@pytest.mark.parametrize("link", [ClusterLink.EVIDENCE, ClusterLink.SOURCE])
def test_claims_that_share_only_an_origin_are_placed_by_it(kb, stance, link):
    echo = evidence("echo", parents="root") if link == "evidence" else evidence("echo", "by-root")
    add(kb, reports("root"), echo, [(claim(id), action("challenge", claim=id)) for id in "xy"])
    add(kb, cite("root", "x"), cite("echo", "y", stance))
    (cluster,) = kb.clusters([link])
    assert camps(cluster)[0] == ("x y" if stance == "supports" else "x", "echo root", 1)
    assert "reports that share an origin were put in one camp" in cluster.notes[-1]


def test_untraced_reports_give_a_camp_one_line_however_many_claims_cite_them(kb):
    add(kb, reports("no"), sources("p q r"), [evidence(f"e{s}", s, kind="news") for s in "pqr"])
    add(
        kb,
        [(claim(f"c{s}"), cite(f"e{s}", f"c{s}"), cite("no", f"c{s}", "refutes")) for s in "pqr"],
    )
    counts = kb.clusters()[0].camps[0].counts
    assert (counts.reports, counts.independent, counts.independent_at_most) == (3, 1, 3)


def test_a_stance_that_only_an_ai_has_judged_adds_no_line_to_a_camp(kb):
    opposite_claims(kb)
    add(kb, reports("a3"))
    add(kb.acting_as(Actor("bot", "ai")), cite("a3", "harm"))
    (cluster,) = kb.clusters()
    counts = cluster.camps[0].counts
    assert (counts.independent, counts.independent_at_most) == (2, 3)
    assert (cluster.support.independent, cluster.support.independent_at_most) == (4, 5)


def test_the_title_is_the_claim_that_is_tied_to_most_others(kb):
    add(kb, reports("l r n1 n2"), [(claim(id), action("challenge", claim=id)) for id in "abz"])
    add(kb, cite("l n1 n2", "a"), cite("r", "b"), cite("l r", "z"))
    (cluster,) = kb.clusters()
    assert (cluster.title, cluster.camps[0].loosely_held) == ("Finding z stands.", ["a", "b"])


def test_a_source_leads_a_camp_only_with_several_reports(kb):
    opposite_claims(kb)
    add(kb, evidence("a3", "by-a1"), cite("a3", "harm"))
    (cluster,) = kb.clusters()
    assert [[(s.label, s.reports) for s in c.sources] for c in cluster.camps] == [
        [("by-a1", 2)],
        [],
    ]


def test_reports_that_are_in_no_camp_are_explained(kb):
    opposite_claims(kb)
    assert "in no camp" not in " ".join(kb.clusters()[0].notes)
    assert "in no camp: 1 report that" in " ".join(kb.without("by-b3").clusters()[0].notes)
