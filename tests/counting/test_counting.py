"""Standings, origins and states, one situation at a time."""

from dataclasses import astuple

import pytest

from graph_kb import Actor, KnowledgeBase
from graph_kb.text.hedges import hedge_in
from tests.samples import Clock, action, add, cite, claim, document, evidence, sources, standings

ROBOT = Actor("helper", "ai", "contributor")


def test_every_uncounted_citation_has_a_reason_that_names_its_cause(kb):
    add(kb, claim("p"), action("review", claim="p", coherence="coherent"))
    add(
        kb,
        [claim(), sources("lab press gone"), sources("bot", kind="ai")],
        [document("v1", "lab", text="Old."), document("v2", text="New.", replaces="v1")],
        [evidence("study", "lab"), evidence("news", "press", "study"), evidence("rumour")],
        [evidence("bad", "gone"), evidence("echo", "press", "bad"), evidence("guess", "bot")],
        [evidence("old", document="v1", quote="Old."), evidence("deduced", "lab", premises="p")],
        [evidence("faint", "lab"), cite("faint", strength=0.1), action("retract", target="gone")],
        cite("study news rumour bad echo guess old deduced"),
    )
    assert [
        (c.citation.evidence, c.standing, c.reason) for c in kb.explain("c").support.citations
    ] == [
        ("study", "counted", "Shares no origin with another counted line."),
        ("news", "shared_origin", "It derives from “Note study”, which is counted."),
        ("rumour", "unattributed", "It names no source."),
        ("deduced", "inferred", "It is inferred from the claim “Finding p stands.”, not observed."),
        ("guess", "ai_output", "It is an AI's output."),
        ("faint", "weak", "Its strength, 0.1, is under 0.5."),
        ("echo", "tainted", "It derives from “Note bad”, which is withdrawn."),
        ("old", "outdated", "The newest version of its document no longer says this."),
        ("bad", "retracted", "Its source “gone” is retracted."),
    ]


def test_an_ai_writer_counts_only_for_quoting_a_text_that_others_supplied(kb):
    robot = kb.acting_as(ROBOT)
    add(kb, claim("c", "It holds."), sources("a"), document("given", "a", text="It holds."))
    add(robot, sources("x y"), document("made", "x", text="It holds, too."), evidence("said", "y"))
    quotes = [evidence(id, document=id[:-1], quote="It holds") for id in ("given1", "made1")]
    add(robot, quotes, cite("given1 made1 said"))
    assert standings(kb) == {"given1": "COUNTED", "made1": "AI_OUTPUT", "said": "AI_OUTPUT"}


def test_a_source_merged_with_an_ai_is_an_ai_even_through_a_third(kb):
    add(kb, claim(), sources("a b"), sources("bot", kind="ai"), evidence("e", "a"), cite("e"))
    kb.same_origin(["a", "b"], "One account.")
    assert kb.claim("c").support.independent == 1
    kb.same_origin(["b", "bot"], "It is a bot.")
    assert kb.claim("c").support.independent == 0
    assert kb.record("a").aliases == ["b", "bot"]


def test_a_document_merged_with_an_ai_is_its_output(kb):
    add(kb, claim(), sources("a"), sources("bot", kind="ai"), document("d", "a"))
    add(kb, evidence("e", document="d"), cite("e"), action("same_origin", members=["d", "bot"]))
    assert standings(kb) == {"e": "AI_OUTPUT"}


def test_a_quote_lies_in_every_unit_that_it_overlaps(local_kb):
    spans = {"late": (7, 11), "all": (0, 11), "first": (0, 4), "middle": (4, 7)}
    units = [{"kind": "page", "label": n, "start": a, "end": b} for n, (a, b) in spans.items()]
    add(
        local_kb,
        document("d", text="abc def ghi", units=units),
        evidence("e", document="d", quote="def"),
    )
    assert [unit.reference for unit in local_kb.record("e").quote.units] == ["p. all", "p. middle"]


def test_all_versions_are_one_document(kb):
    add(kb, claim(), sources("a b"), document("v1", "a", text="Same. Old."))
    add(kb, document("v2", "b", text="Same. New.", replaces="v1"))
    add(kb, evidence("one", document="v1", quote="Same."), evidence("two", document="v2"))
    add(kb, evidence("whole", document="v1"), cite("one two whole"))
    assert standings(kb) == {"one": "COUNTED", "two": "SHARED_ORIGIN", "whole": "OUTDATED"}
    kb.retract("v2", "Withdrawn.")
    assert set(standings(kb).values()) == {"RETRACTED"}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("港務局は月曜日に東桟橋を閉鎖する", "昨日、港務局は月曜日に東桟橋を閉鎖すると"),
        ("a b c d e the long-term plan f g h i", "A b c d e the long term plan f g h i"),
        ("a b c d e the U.S. didn't plan f g h", "a b c d e “the US didn’t plan” f g h"),
    ],
)
def test_lightly_edited_wording_is_one_origin(local_kb, one, other):
    add(local_kb, claim(), sources("a b"), evidence("x", "a", quote=one))
    add(local_kb, evidence("y", "b", quote=other), cite("x y"))
    support = local_kb.explain("c").support
    assert support.counts.independent == 1
    assert [origin.kind for origin in support.linchpins] == ["wording"]


@pytest.mark.parametrize(
    ("field", "value"), [("context", "One trial"), ("text", "The pier is shut.")]
)
def test_documents_with_one_context_or_one_text_are_one_origin(local_kb, field, value):
    add(local_kb, claim(), sources("a b"))
    add(local_kb, document("one", "a", **{field: value}), document("two", "b", **{field: value}))
    add(local_kb, evidence("x", document="one"), evidence("y", document="two"), cite("x y"))
    support = local_kb.explain("c").support
    assert astuple(support.counts)[:4] == (2, 2, 1, True)
    assert [origin.kind for origin in support.linchpins] == [field]


def test_a_citation_of_exactly_the_least_strength_counts(local_kb):
    add(local_kb, claim(), sources("a b"), evidence("at", "a"), evidence("under", "b"))
    add(local_kb, cite("at", strength=0.5), cite("under", strength=0.49))
    assert standings(local_kb) == {"at": "COUNTED", "under": "WEAK"}


def test_an_ais_refutation_disputes_nothing(local_kb):
    add(local_kb, claim(), sources("a b"), sources("bot", kind="ai"), evidence("seen", "a"))
    add(local_kb, cite("seen"), evidence("guess", "bot"), cite("guess", stance="refutes"))
    found = local_kb.claim("c")
    assert (found.refutation.live, found.epistemic_state, found.contested) == (1, "asserted", False)
    add(local_kb, evidence("denial", "b"), cite("denial", stance="refutes"))
    found = local_kb.claim("c")
    assert (found.epistemic_state, found.contested) == ("disputed", True)


def test_one_record_cited_twice_is_one_line(kb):
    add(kb, claim(), sources("a"), evidence("e", "a"), cite("e"), {**cite("e")[0], "id": "again"})
    assert astuple(kb.claim("c").support)[:4] == (2, 2, 1, True)


def test_the_policy_can_require_verified_quotes_and_bound_the_search(kb):
    ring = [evidence(f"e{n}", f"s{n} s{(n + 1) % 9} s{(n + 3) % 9}") for n in range(9)]
    people = sources(" ".join(f"s{n}" for n in range(9)))
    add(kb, claim(), people, ring, cite(" ".join(each["id"] for each in ring)))
    assert kb.claim("c").support.exact
    kb.set_policy({"packing_steps": 1}, "Starved.")
    assert "at least" in kb.claim("c").summary
    kb.set_policy({"require_verified_quotes": True}, "Strict.")
    assert set(standings(kb).values()) == {"UNVERIFIED"}
    assert kb.claim("c").policy_version == 3


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def timed(location, clock):
    with KnowledgeBase(location, clock=clock) as opened:
        yield opened


def test_authority_lapses_before_the_claim_goes_stale(timed, clock):
    add(timed, claim(kind="status"), sources("log", tier="system_of_record"), sources("a"))
    add(timed, evidence("event", "log"), cite("event"))
    clock.advance(20)
    add(timed, evidence("seen", "a", observed_at="2999"), cite("seen"))
    states = []
    for _ in range(3):
        states.append(timed.claim("c").epistemic_state)
        clock.advance(16)
    assert states == ["authoritative", "corroborated", "stale"]
    assert timed.at(timed.revision).claim("c").epistemic_state == "authoritative"
    (change,) = timed.diff(timed.revision)
    assert (change.after.epistemic_state, list(change.causes)) == ("stale", [])


def test_a_contributors_citation_lends_no_authority(kb):
    add(kb, claim(), sources("log", tier="system_of_record"), evidence("event", "log"))
    add(kb.acting_as(Actor("wen")), cite("event"))
    assert kb.claim("c").epistemic_state == "asserted"


def test_a_hedge_takes_the_shorter_half_life_unless_a_human_gave_the_kind(timed, clock):
    add(timed, claim("human", "It may rain.", kind="fact"))
    hedged = [
        claim("fact", "It may snow.", kind="fact"),
        claim("brief", "It may hail.", kind="status"),
    ]
    report = add(timed.acting_as(ROBOT), hedged)
    assert [finding.code for finding in report.findings] == ["HEDGED_WORDING"] * 2
    lives = {c.id: (c.kind, (c.stale_at - c.last_supported_at).days) for c in timed.claims()}
    assert lives == {
        "human": ("fact", 730),
        "fact": ("hypothesis", 180),
        "brief": ("hypothesis", 30),
    }


@pytest.mark.parametrize(
    ("text", "hedge"),
    [
        ("Possibly the pier is shut.", "Possibly"),
        ("Salt May Harm Hearts", "May"),
        ("Users who log in may lose data.", "may"),
        ("May cause drowsiness.", "May"),
        ("The military might intervene.", "might"),
        ("May sales were strong.", None),
        ("It opened on 3 May.", None),
        ("It opened in may 2024.", None),
        ("The mayor showed the might of the fleet.", None),
    ],
)
def test_hedges(text, hedge):
    assert hedge_in(text) == hedge


def test_a_review_answers_a_challenge_until_it_is_reinstated(kb):
    add(kb, claim(), action("challenge", "doubt", claim="c"))
    kb.review("c", "coherent", "Answered.")
    kb.reinstate("doubt", "It was never retracted, so this changes nothing.")
    assert (kb.claim("c").coherence, kb.claim("c").status) == ("coherent", "disputed")
    kb.retract("doubt", "Dropped.")
    kb.reinstate("doubt", "Raised again.")
    assert kb.claim("c").coherence == "contested"


def test_promotion_waits_for_a_dispute_to_end_and_happens_once(kb):
    add(
        kb,
        claim(),
        sources("a b"),
        evidence("x", "a"),
        evidence("y", "b"),
        cite("x y"),
        action("challenge", "doubt", claim="c"),
    )
    assert kb.count("transition") == 0
    kb.retract("doubt", "Dropped.")
    assert kb.claim("c").status == "active"
    kb.transition("c", "candidate", "Not yet.")
    add(kb, sources("z"), evidence("w", "z"), cite("w"))
    assert kb.claim("c").status == "candidate"


def test_maintain_archives_old_candidates(timed, clock):
    add(timed, claim("old"), claim("kept"), action("transition", claim="kept", status="active"))
    clock.advance(40)
    add(timed, claim("young"))
    assert timed.maintain().report.revision == 2
    timed.set_policy({"candidate_days": 30}, "Tidy up.")
    assert [change.after.id for change in timed.maintain(dry_run=True).changes] == ["old"]
    (made,) = timed.maintain().actions
    assert (timed.claim("old").status, timed.record(made).actor.name) == ("archived", "policy")
    timed.transition("old", "candidate", "Another look.")
    assert timed.maintain().actions == []
