"""Each built-in rule, satisfied and then broken."""

import pytest

from graph_kb import KnowledgeBase
from graph_kb.checks import BUILT_IN_RULES, run_checks
from tests.samples import Clock, action, add, cite, claim, document, evidence, sources


def active(**fields):
    lines = [evidence("a", "ann"), evidence("b", "bob")]
    return [sources("ann bob"), lines, claim(**fields), cite("a b")]


def measure(subject, id, at=None, **config):
    (result,) = run_checks(subject, BUILT_IN_RULES[id].configured(**config), at=at).results
    return result.outcome, [(finding.code, finding.record) for finding in result.findings]


SATISFIED = ("satisfied", [])


def test_a_sound_store_satisfies_every_rule(kb):
    add(kb, active())
    report = run_checks(kb)
    assert report.passed
    assert {r.id: r.outcome for r in report.results} == dict.fromkeys(BUILT_IN_RULES, "satisfied")


def test_an_empty_store_does_not_pass(kb):
    assert not run_checks(kb).passed
    assert measure(kb, "has-claims") == ("violated", [("TOO_FEW_CLAIMS", None)])


def test_independent_lines(kb):
    add(kb, active(), claim("candidate"))
    assert measure(kb, "independent-lines") == SATISFIED
    too_few = ("violated", [("TOO_FEW_LINES", "c")])
    assert measure(kb, "independent-lines", minimum=3) == too_few
    assert measure(kb, "independent-lines", minimum=3, kind=["fact"]) == SATISFIED
    assert measure(kb, "independent-lines", status=["candidate"])[1][0][1] == "candidate"
    assert measure(kb.without("bob"), "independent-lines") == too_few


def test_a_misspelt_kind_does_not_select_nothing(kb):
    assert measure(kb, "not-stale", kind=["fcat"]) == ("error", [("RULE_ERROR", None)])


def test_a_lower_bound_under_the_minimum_is_undetermined(kb):
    names = [f"s{n}" for n in range(13)]
    lines = [
        evidence(f"e{n}", " ".join(names[(n + step) % 13] for step in (0, 1, 4))) for n in range(13)
    ]
    add(kb, action("policy", values={"packing_steps": 1, "promote_at": 1}))
    add(kb, sources(" ".join(names)), lines, claim(), cite(" ".join(e["id"] for e in lines)))
    assert measure(kb, "independent-lines", minimum=9) == ("undetermined", [("INEXACT_COUNT", "c")])


def test_not_tainted(kb):
    add(kb, active(), evidence("root", "ann"), evidence("copy", parents="root"), cite("copy"))
    assert measure(kb, "not-tainted") == SATISFIED
    shared = measure(kb, "not-tainted", standings=["shared_origin"])
    assert shared == ("violated", [("SHARED_ORIGIN_SUPPORT", "c")])
    add(kb, action("retract", target="root"))
    assert measure(kb, "not-tainted") == ("violated", [("TAINTED_SUPPORT", "c")])
    add(kb, action("retract", target="copy/supports/c"))
    assert measure(kb, "not-tainted") == SATISFIED


def test_the_clock_moves_without_hiding_later_revisions(location):
    with KnowledgeBase(location, clock=Clock()) as kb:
        add(kb, active(kind="status"))
        assert measure(kb, "not-stale", at="2025-01-30") == SATISFIED
        assert measure(kb, "not-stale", at="2025-02-01") == ("violated", [("STALE_CLAIM", "c")])
        assert run_checks(kb, at="1999").claims == 1


@pytest.mark.parametrize(
    "dispute",
    [action("challenge", claim="c"), [evidence("no", "ann"), cite("no", stance="refutes")]],
    ids=["challenge", "refutation"],
)
def test_not_disputed(kb, dispute):
    add(kb, active())
    add(kb, dispute)
    assert measure(kb, "not-disputed") == ("violated", [("DISPUTED_CLAIM", "c")])


def test_quotes_verified(kb):
    add(kb, document("v1", text="One. Two."), evidence("one", document="v1", quote="One."))
    assert measure(kb, "quotes-verified") == SATISFIED
    add(kb, document("v2", text="Two.", replaces="v1"), evidence("said", quote="Three."))
    found = [("QUOTE_OUTDATED", "one"), ("QUOTE_UNVERIFIED", "said")]
    assert measure(kb, "quotes-verified") == ("violated", found)
    assert measure(kb.without(["one", "said"]), "quotes-verified") == SATISFIED
