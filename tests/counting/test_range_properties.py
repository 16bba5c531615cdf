"""The range on random reports, against brute force. Everything here is invented."""

from itertools import combinations
from random import Random
from typing import NamedTuple

import pytest

from graph_kb import KnowledgeBase
from tests.counting.reports import lines, report
from tests.effort import tries
from tests.samples import add, claim, flat, sources

SHORT = {"Wang Y", "Li J", "Okoro B"}
FULL = {"Ines Dorrit", "Rhys Pellow", "Tendai Obuya"}
OUTLETS = {"Quay Post", "Tide Herald", "Dock Gazette", "Pier Courier", "Ferry Bulletin"}
INFORMANTS = {"Harbour Authority", "Ines Dorrit", "Coast Guard"}
SEEDS = range(tries(60))


class Drawn(NamedTuple):
    id: str
    kind: str
    by: frozenset
    rests_on: frozenset
    has_notice: bool

    @property
    def is_untraced(self):
        return self.kind == "news" and not self.rests_on

    @property
    def origins(self):
        return self.by | self.rests_on


def draw(random, id):
    def some(names, least, most):
        return frozenset(random.sample(sorted(names), random.randint(least, most)))

    if random.random() < 0.5:
        return Drawn(id, "paper", some(SHORT | FULL, 1, 3), frozenset(), random.random() < 0.25)
    outlet = some(OUTLETS, 1, 1)
    basis = random.choice([frozenset(), outlet, some(INFORMANTS, 1, 2)])
    return Drawn(id, "news", outlet, basis, False)


def world(seed):
    random = Random(seed)
    return random, [draw(random, f"r{n}") for n in range(random.randint(1, 8))]


def id_of(name):
    return name.replace(" ", "-")


def records(drawn):
    for each in drawn:
        doi = [f"10.5555/{each.id}"] if each.kind == "paper" else []
        by, basis = " ".join(map(id_of, each.by)), list(map(id_of, each.rests_on))
        yield report(each.id, by, kind=each.kind, rests_on=basis, identifiers=doi)
        if each.has_notice:
            yield notice(each)


def notice(each):
    fields = {"identifiers": [f"10.5555/{each.id}"], "kind": "retraction", "proposed": True}
    return {"type": "notice", "id": f"n-{each.id}", **fields}


def store(*batches):
    kb = KnowledgeBase()
    add(kb, claim(), [sources(id_of(n), name=n) for n in SHORT | FULL | OUTLETS | INFORMANTS])
    for batch in batches:
        add(kb, list(records(batch)))
    return kb


def largest(drawn, are_tied):
    subsets = (each for size in range(len(drawn) + 1) for each in combinations(drawn, size))
    return max(len(s) for s in subsets if not any(are_tied(*pair) for pair in combinations(s, 2)))


def by_brute_force(drawn):
    def are_proven_tied(one, other):
        shared = one.origins & other.origins
        return len(shared) > 1 or bool(shared - SHORT)

    sound = [each for each in drawn if not each.is_untraced and not each.has_notice]
    lower = largest(sound, lambda one, other: one.origins & other.origins)
    return lower or int(any(e.is_untraced for e in drawn)), largest(drawn, are_proven_tied)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_range_equals_brute_force_in_any_order(seed):
    random, drawn = world(seed)
    with store(drawn) as kb, store(*([e] for e in random.sample(drawn, len(drawn)))) as other:
        assert lines(kb) == lines(other) == by_brute_force(drawn)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_doubtful_citation_never_raises_the_lower_figure_above_one(seed):
    _, drawn = world(seed)
    doubtful = [each for each in drawn if each.is_untraced or each.has_notice]
    with store([each for each in drawn if each not in doubtful]) as kb:
        before, _ = lines(kb)
        for each in doubtful:
            add(kb, flat(list(records([each]))))
            assert before <= lines(kb)[0] <= max(before, 1)


@pytest.mark.parametrize("seed", SEEDS)
def test_ending_a_doubt_never_raises_the_upper_figure(seed):
    random, drawn = world(seed)
    with store(drawn) as kb:
        for each in drawn:
            _, before = lines(kb)
            if each.has_notice:
                random.choice([kb.accept, kb.retract])(f"n-{each.id}", "Judged.")
            elif each.is_untraced:
                name = random.choice(sorted(INFORMANTS | OUTLETS))
                kb.amend(f"e-{each.id}", "Traced.", rests_on=[id_of(name)])
            assert lines(kb)[0] <= lines(kb)[1] <= before
        assert (kb.claim("c").doubts, kb.verify().sound) == ("", True)


@pytest.mark.parametrize("seed", SEEDS)
def test_stories_passed_from_outlet_to_outlet_count_as_their_first_tellings(seed):
    random, drawn, origins = Random(seed), [], {}
    for outlet in random.sample(sorted(OUTLETS), len(OUTLETS)):
        named = random.sample(sorted({*origins, "Harbour Authority", "Coast Guard"}), 2)
        basis = frozenset(named[: random.choice([1, 1, 2])])
        origins[outlet] = {outlet}.union(*(origins.get(each, {each}) for each in basis))
        drawn.append(Drawn(f"r{len(drawn)}", "news", frozenset([outlet]), basis, False))
    truth = largest(list(origins.values()), lambda one, other: one & other)
    with store(drawn) as kb:
        least, most = lines(kb)
        assert least == truth <= most
