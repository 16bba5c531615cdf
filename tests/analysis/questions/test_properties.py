"""On seeded, invented stores, each answer agrees with counting again from the records."""

from itertools import combinations
from random import Random

import pytest

from graph_kb import KnowledgeBase
from graph_kb.algorithms.removal import Choice, Group, fewest_to_tie
from tests.effort import tries
from tests.samples import action, add, cite, claim, document, evidence, flat, sources


def invented(seed, *, alike=False):
    """One claim, named after the seed, with reviews, shared studies and a retracted paper."""
    random = Random(seed)
    people = [f"s{seed}.{n}" for n in range(6)]
    names = ["Vidal A", "Vidal, Ana", "Vidal, Abel"] if alike else []
    records = [claim(f"c{seed}", f"Finding {seed} stands.")]
    for n, id in enumerate(people):
        records += sources(id, **({"name": names[n]} if n < len(names) else {}))
    cited = []
    for n in range(random.randint(5, 10)):
        paper, id = f"d{seed}.{n}", f"e{seed}.{n}"
        authors = " ".join(random.sample(people, random.choice([1, 1, 2])))
        studies = [f"Cohort {random.choice('AB')}"] if random.random() < 0.25 else []
        year = str(random.randint(2001, 2005))
        parents = random.sample(cited, 2) if n > 2 and random.random() < 0.25 else []
        stance = random.choice(["supports"] * 5 + ["refutes"] * 2 + ["neutral"])
        records += flat(
            document(paper, authors, published_at=year, studies=studies),
            evidence(id, parents=" ".join(parents), document=paper),
            cite(id, f"c{seed}", stance, attributes={"arm": random.choice("xyz")}),
        )
        cited.append(id)
    if random.random() < 0.3:
        records.append(action("retract", f"r{seed}", target=f"d{seed}.1"))
    return records


def load(kb, seeds, **options):
    worlds = {f"c{seed}": invented(seed, **options) for seed in seeds}
    add(kb, *worlds.values())
    return worlds.items()


def sides(counted):
    return counted.support, counted.refutation


def lines(counted):
    return tuple(side.independent for side in sides(counted))


def holding_only(records, citations):
    with KnowledgeBase() as other:
        add(other, [r for r in records if r["type"] != "citation" or r in citations])
        return sides(other.claims()[0])


def test_a_subgroup_or_a_year_equals_a_store_with_only_its_citations(kb):
    for id, records in load(kb, range(8), alike=True):
        citations = [r for r in records if r["type"] == "citation"]
        for subgroup in kb.breakdown(id, "arm").subgroups:
            own = [c for c in citations if c["attributes"]["arm"] == subgroup.value]
            assert sides(subgroup) == holding_only(records, own)
        dates = {r["id"][1:]: int(r["published_at"]) for r in records if "published_at" in r}
        years = kb.timeline(id).years
        early = [c for c in citations if dates[c["evidence"][1:]] <= years[len(years) // 2].year]
        assert sides(years[len(years) // 2]) == holding_only(records, early)
        assert sides(years[-1]) == sides(kb.claim(id))


def test_retracting_what_is_named_does_what_is_said(kb):
    for id, _ in load(kb, range(8), alike=True):
        found = kb.fragility(id)
        assert lines(kb.without(found.to_none.sources).claim(id))[0] == 0
        support, refutation = lines(kb.without(found.to_tie.sources).claim(id))
        assert (support, refutation) == lines(found.to_tie)
        assert support <= refutation
        top = next(each for each in kb.influence(id).origins if each.kind == "source")
        left = top.support_without.independent, top.refutation_without.independent
        assert lines(kb.without(top.sources).claim(id)) == left


@pytest.mark.parametrize("seed", range(tries(25)))
def test_no_smaller_set_of_sources_does_it(local_kb, seed):
    ((id, _),) = load(local_kb, [seed])
    found, people = local_kb.fragility(id), local_kb.ids("source")
    outcomes = [
        (size, *lines(local_kb.without(chosen).claim(id)))
        for size in range(found.to_none.size + 1)
        for chosen in combinations(people, size)
    ]
    assert found.to_none.size == min(size for size, pro, _ in outcomes if pro == 0)
    assert found.to_tie.size == min(size for size, pro, con in outcomes if pro <= con)
    assert found.to_none.exact
    assert found.to_tie.exact


def test_a_tie_that_no_cover_proves_is_still_found():
    # Five lines in a ring hold two independent ones, yet it takes three cliques to cover them.
    ring = Group([[n, (n + 1) % 5] for n in range(5)], {0b11, 0b110, 0b1100, 0b11000, 0b10001})
    alone = [Group([[n]], ()) for n in (5, 6, 7)]
    assert fewest_to_tie([ring, alone[0]], alone[1:], 1, 10_000) == Choice({5}, True)
    # With no steps to check a smaller set, the answer is marked as a bound.
    bound = fewest_to_tie([ring, alone[0]], alone[1:], 1, -1)
    assert (len(bound.removals), bound.exact) == (2, False)


def test_every_eligible_report_is_in_one_line(kb):
    for id, _ in load(kb, range(8), alike=True):
        found = kb.reports(id)
        stances = [line.stance for line in found.lines]
        assert (stances.count("supports"), stances.count("refutes")) == lines(kb.claim(id))
        eligible = [r.citation for r in found.reports if r.standing and r.standing.eligible]
        assert [each for line in found.lines for each in line.citations] == eligible
