"""What passes from a record to its edited form, and what does not. Everything is invented."""

import pytest

from graph_kb import Actor, ClaimFilter
from tests.counting.reports import lines, report
from tests.samples import action, add, cite, claim, evidence, refused, sources, standings

ANN, BO = Actor("ann"), Actor("bo")


def succeed(old, new, **fields):
    return action("succession", target=old, successor=new, **fields)


def edit_evidence(kb, old, new, by):
    cited = [f"{id}/supports/c" for id in (old, new)]
    add(kb, evidence(new, by), cite(new), succeed(old, new), succeed(*cited))


def edit_claim(kb, old="c", new="c2", **fields):
    add(kb, claim(new), succeed(old, new, **fields))
    return kb.claim(new)


@pytest.fixture
def two(kb):
    """A contributor's claim with two lines, `a` and `b`."""
    own = kb.acting_as(ANN)
    add(own, claim(), sources("s t"), evidence("a", "s"), evidence("b", "t"), cite("a b"))
    return own


def test_an_amendment_passes_on_through_every_edit(kb, two):
    kb.amend("b", "It copies the study.", parents=["a"])
    edit_evidence(two, "b", "b2", "t")
    edit_evidence(two, "b2", "b3", "t")
    edit_evidence(two, "a", "a2", "s")
    support = kb.claim("c").support
    assert (support.citations, support.reports, lines(kb)) == (5, 2, (1, 1))
    kb.retract("a2", "The study was withdrawn.")
    assert (standings(kb)["b3"], kb.verify(history=True).sound) == ("TAINTED", True)


def test_an_amendment_of_an_earlier_form_reaches_the_later_one(kb, two):
    edit_evidence(two, "b", "b2", "t")
    kb.amend("b", "The same author.", sources=["s"])
    assert lines(kb) == (1, 1)


def test_a_retracted_citation_stays_retracted_under_any_id(kb, two):
    kb.retract("b/supports/c", "Misread.")
    edit_evidence(two, "b", "b2", "t")
    add(two, cite("b2")[0] | {"id": "again"})
    assert (kb.claim("c").support.reports, lines(kb)) == (1, (1, 1))
    kb.reinstate("b2/supports/c", "Read rightly.")
    assert (lines(kb), kb.verify(history=True).sound) == ((2, 2), True)


def test_a_respelt_source_stays_merged_and_retracted(kb, two):
    kb.same_origin(["s", "t"], "One person.")
    add(two, sources("t2"), succeed("t", "t2"))
    edit_evidence(two, "b", "b2", "t2")
    assert lines(kb) == (1, 1)
    kb.retract("t", "Fraud.")
    assert (standings(kb)["b2"], kb.verify(history=True).sound) == ("RETRACTED", True)


def test_distinct_does_not_pass_on(local_kb):
    add(local_kb, claim(), sources("a b", name="Pellow R"), report("d1", "a"), report("d2", "b"))
    local_kb.distinct("a", "b", "Two people.")
    add(local_kb, sources("b2", name="Pellow, R."), succeed("b", "b2"))
    assert lines(local_kb) == (1, 2)
    local_kb.distinct("a", "b2", "Still two people.")
    assert lines(local_kb) == (2, 2)


def test_what_lowers_trust_in_a_claim_passes_on(kb, two):
    add(kb, claim("rival"), evidence("against", "s"), cite("against", stance="refutes"))
    kb.contradict("c", "rival", "Not both.")
    (challenge,) = kb.challenge("c", "Doubted.").actions
    edited = edit_claim(kb)
    assert (edited.status, edited.refutation.independent) == ("disputed", 1)
    assert len(kb.explain("c2").disputes) == 2
    assert kb.claim("rival").epistemic_state == "disputed"
    kb.retract(challenge, "Answered.")
    kb.review("c", "falsified", "Shown wrong.")
    assert (kb.claim("c2").status, kb.claim("c2").coherence) == ("candidate", "falsified")
    assert kb.claim("rival").epistemic_state == "asserted"
    assert kb.verify(history=True).sound


def test_what_raises_trust_in_a_claim_does_not(kb, two):
    kb.confirm("c", "Checked.")
    kb.review("c", "coherent", "Sound.")
    kb.transition("c", "active", "Accepted.")
    edited = edit_claim(two)
    states = edited.status, edited.epistemic_state, edited.coherence
    assert states == ("candidate", "asserted", "speculative")


def test_a_succeeded_claim_leaves_the_lists_until_an_edit_brings_it_back(kb, two):
    edit_claim(two)
    assert ([each.id for each in kb.claims()], kb.count_claims()) == (["c2"], 1)
    assert kb.count_claims(ClaimFilter(include_succeeded=True)) == 2
    assert (kb.claim("c").status, kb.record("c").successor) == ("superseded", "c2")
    add(two, succeed("c2", "c"))
    assert ([each.id for each in kb.claims()], kb.verify(history=True).sound) == (["c"], True)


def test_a_contributor_cannot_use_a_succession_on_what_is_not_theirs(kb, two):
    other = kb.acting_as(BO)
    add(other, sources("own"), evidence("mine", "own"), cite("mine"))
    for batch in (succeed("mine", "a"), succeed("a", "mine")):
        assert [finding.code for finding in refused(other, batch)] == ["FORBIDDEN"]
    assert "someone else cites" in refused(two, claim("c2"), succeed("c", "c2"))[0].message
    edit_claim(two, keep=True)
    assert kb.count_claims() == 2
    assert "its own type" in refused(kb, succeed("a", "c"))[0].message
