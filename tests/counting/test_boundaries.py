"""Rules that a small slip would turn around, each tested on both sides. All is invented."""

import pytest

from graph_kb.analysis.questions import authors
from tests.counting.reports import lines, report
from tests.samples import action, add, cite, claim, evidence, sources, standings

TITLE = "Kelp extract and blood pressure in harbour workers: a randomised trial"


def test_a_changed_premise_reassesses_all_that_relies_on_it(kb):
    add(kb, claim(), claim("p"), action("review", claim="p", coherence="coherent"))
    add(kb, evidence("inferred", premises="p"), evidence("later", parents="inferred"))
    add(kb, cite("inferred later"))
    assert kb.claim("c").support.live == 2
    add(kb, action("review", claim="p", coherence="falsified"))
    assert kb.claim("c").support.live == 0
    assert set(standings(kb).values()) == {"TAINTED"}
    add(kb, action("review", claim="p", coherence="coherent"))
    assert kb.claim("c").support.live == 2


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(("reinstated", "count"), [("03-01", 0), ("03-02", 0), ("03-03", 1)])
def test_only_a_later_reinstatement_lifts_a_retraction(local_kb, reinstated, count, order):
    doi = ["10.5555/kelp"]
    add(local_kb, claim(), report("a", identifiers=doi))
    for kind, day in [("retraction", "03-02"), ("reinstatement", reinstated)][::order]:
        notice = {"type": "notice", "id": kind, "kind": kind, "identifiers": doi}
        add(local_kb, notice | {"issued_at": f"2020-{day}"})
    assert lines(local_kb) == (count, count)


def test_a_reinstatement_does_not_undo_a_redaction(kb):
    add(kb, claim(), report("a"), report("b"))
    kb.redact("e-a/supports/c", "Private.")
    add(kb, action("reinstate", target="e-a/supports/c"))
    assert kb.record("e-a/supports/c").retracted
    assert lines(kb) == (1, 1)


@pytest.mark.parametrize(("year", "least"), [(2006, 2), (2007, 1), (2013, 1), (2014, 2)])
def test_alike_titles_are_at_most_three_years_apart(local_kb, year, least):
    add(local_kb, claim(), report("a", title=TITLE, published_at="2010"))
    add(local_kb, report("b", title=TITLE, published_at=str(year)))
    assert lines(local_kb) == (least, 2)


def test_fragility_is_not_exact_if_some_sets_of_alike_names_were_not_tried(local_kb, monkeypatch):
    names = {"gina": "Okoro, Gina", "gus": "Okoro, Gus", "g": "Okoro G"}
    add(
        local_kb, claim(), [(sources(id, name=n), report(f"d-{id}", id)) for id, n in names.items()]
    )
    assert local_kb.fragility("c").to_none.exact
    monkeypatch.setattr(authors, "_MOST_ALIKE_SETS", 1)
    found = local_kb.fragility("c")
    assert not found.to_none.exact
    assert not found.to_tie.exact
