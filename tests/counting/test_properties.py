"""What must hold of every store. The examples are seeded."""

from itertools import combinations

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from graph_kb import KnowledgeBase
from graph_kb.results import ClusterLink
from graph_kb.writing.recounting import assess_claims
from tests.counting.worlds import CLAIMS, PEOPLE, ids_of, some, worlds, write_randomly
from tests.effort import tries
from tests.samples import Clock, action, add, cite, evidence, sources


def origins_by_hand(records, id):
    """The definition, read straight off the records: None where the line is not eligible."""
    by_id = {record["id"]: record for record in records}
    origins, lineage = set(), [id]
    for each in lineage:
        record = by_id[each]
        parents = record.get("derivation", {}).get("parents", [])
        speakers = record["sources"] + by_id.get(record.get("document"), {}).get("sources", [])
        if "bot" in speakers or not (parents or speakers):
            return None
        origins |= {each, *speakers, *map(record.get, ("document", "context", "quote"))}
        lineage += parents
    return origins - {None}


def disjoint(sets):
    return all(not one & other for one, other in combinations(sets, 2))


def witnesses(kb):
    sides = {id: (e.support, e.refutation) for id, e in kb.explanations(CLAIMS).items()}
    return {id: [(s.counts, s.witness) for s in pair] for id, pair in sides.items()}


@settings(max_examples=tries(200))
@given(worlds())
def test_the_count_equals_brute_force_and_the_witness_is_disjoint(records):
    with KnowledgeBase() as kb:
        add(kb, records)
        support = kb.explain("c0").support
    lines = {
        c.citation.evidence: origins_by_hand(records, c.citation.evidence)
        for c in support.citations
    }
    eligible = [origins for origins in lines.values() if origins]
    sizes = range(len(eligible) + 1)
    best = max(n for n in sizes if any(map(disjoint, combinations(eligible, n))))
    assert (support.counts.independent, support.counts.exact) == (best, True)
    witness = [lines[each.citation.evidence] for each in support.witness]
    assert len(witness) == best
    assert disjoint(witness)
    for each in support.citations:
        if each.standing == "shared_origin":
            shared = lines[each.citation.evidence] & lines[each.overlaps.evidence]
            assert each.shared_origins
            assert {origin.value for origin in each.shared_origins} <= shared
    common = set.intersection(*eligible) if eligible else set()
    named = {origin.value for origin in support.linchpins}
    assert bool(named) == bool(common)
    assert {id for id in common if " " not in id} <= named <= common


@settings(max_examples=tries(50))
@given(worlds(), st.data())
def test_order_and_batch_splitting_change_no_count_and_no_witness(records, data):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(records)), max_size=4)))
    with KnowledgeBase() as whole, KnowledgeBase() as split:
        add(whole, data.draw(st.permutations(records)))
        for start, end in zip([0, *cuts], [*cuts, len(records)], strict=True):
            add(split, data.draw(st.permutations(records[start:end])))
        assert witnesses(split) == witnesses(whole)


@settings(max_examples=tries(60))
@given(worlds(), st.data())
def test_deriving_from_a_counted_record_never_raises_a_count(records, data):
    with KnowledgeBase() as kb:
        add(kb, records)
        before = kb.explain("c0").support
        assume(before.witness)
        counted = data.draw(st.sampled_from(before.witness)).citation.evidence
        parents = [counted, *data.draw(some(ids_of(records, "evidence"), 2))]
        add(kb, sources("fresh"), evidence("echo", "fresh", " ".join(parents)), cite("echo", "c0"))
        assert kb.claim("c0").support.independent == before.counts.independent


@settings(max_examples=tries(120))
@given(worlds(), st.data())
def test_stored_verdicts_equal_recomputed_ones_after_any_writes(records, data):
    clock = Clock()
    with KnowledgeBase(clock=clock) as kb:

        def check():
            view, claims = kb._context().view, kb.ids("claim")
            fresh = {id: each.verdict for id, each in assess_claims(view, claims, kb.policy)}
            assert view.verdicts(claims) == fresh

        add(kb, records, action("review", claim="c2", coherence="coherent"))
        for _ in write_randomly(data.draw, kb, clock, 12):
            check()
        kb.redact(
            data.draw(st.sampled_from(kb.ids("claim", "document", "evidence", "amend"))), "Private."
        )
        check()


@settings(max_examples=tries(30))
@given(worlds(), st.data())
def test_no_state_is_final(records, data):
    clock = Clock()
    with KnowledgeBase(clock=clock) as kb:
        add(kb, records)
        list(write_randomly(data.draw, kb, clock, 8))
        against = [each.citation.id for each in kb.explain("c0").refutation.citations]
        kb.retract([*against, *kb.ids("challenge", "contradiction")], "Settled.")
        kb.confirm("c0", "Checked.")
        for status in data.draw(st.permutations(["archived", "active", "rejected", "candidate"])):
            kb.transition("c0", status, "Moved.")
            assert kb.claim("c0").status == status
        for coherence in data.draw(st.permutations(["falsified", "coherent", "speculative"])):
            kb.review("c0", coherence, "Read.")
            assert kb.claim("c0").coherence == coherence
        assert kb.claim("c0").epistemic_state == "human_confirmed"
        kb.challenge("c0", "Doubted.")
        assert kb.claim("c0").epistemic_state == "disputed"


@settings(max_examples=tries(30))
@given(worlds(speakers=(*PEOPLE, "log")))
def test_no_tier_or_count_sets_coherence(records):
    with KnowledgeBase() as kb:
        add(kb, records, sources("log", tier="system_of_record"), action("confirm", claim="c1"))
        assert {each.coherence for each in kb.claims()} == {"speculative"}


@settings(max_examples=tries(60))
@given(worlds(), st.data())
def test_impact_equals_retracting_for_real(records, data):
    clock = Clock()
    with KnowledgeBase(clock=clock) as kb:
        add(kb, records)
        list(write_randomly(data.draw, kb, clock, 4))
        clock.advance(1)
        ids = data.draw(some(kb.ids("source", "document", "evidence", "algorithm", "amend"), 3, 1))
        before, foreseen, expected = kb.at(), kb.impact(ids), kb.without(ids).claims()
        assert kb.revision == before.revision
        assert kb.retract(ids, "For real.").impact == foreseen
        assert kb.claims() == expected

        def reading(claim):
            return claim.support, claim.refutation, claim.epistemic_state

        changed = [c for c in kb.claims() if reading(c) != reading(before.claim(c.id))]
        assert sorted((each.after for each in foreseen.changes), key=lambda c: c.id) == changed

        def damage(snapshot):
            found = snapshot.records(snapshot.ids("evidence"))
            withdrawn = {id for id in found if found[id].withdrawn_by}
            walks = snapshot.lineages(found.keys() - withdrawn)
            tainted = {id for id, walk in walks.items() if withdrawn & walk.depths.keys()}
            return withdrawn, tainted, {id for id in tainted if withdrawn >= set(walks[id].roots)}

        newly = [sorted(new - old) for new, old in zip(damage(kb), damage(before), strict=True)]
        assert [foreseen.withdrawn, foreseen.tainted, foreseen.orphaned] == newly


@settings(max_examples=tries(25))
@given(worlds(), st.data())
def test_as_of_equals_a_store_built_from_the_first_revisions(records, data):
    def everything(snapshot):
        walks = snapshot.lineages(snapshot.ids("evidence"))
        depths = {id: walk.depths for id, walk in walks.items()}
        claims = snapshot.claims()
        return claims, snapshot.explanations(CLAIMS), snapshot.clusters(), depths, snapshot.policy

    clock, replay_clock = Clock(), Clock()
    with KnowledgeBase(clock=clock) as kb, KnowledgeBase(clock=replay_clock) as replay:
        add(kb, records)
        batches = [records, *write_randomly(data.draw, kb, clock, 8)]
        for number, batch in enumerate(batches, 1):
            replay_clock.now = kb.revisions([number])[number].time
            add(replay, batch)
            assert everything(kb.at(number)) == everything(replay.at())
            assert kb.at(replay_clock.now).revision == number


@settings(max_examples=tries(40))
@given(worlds(), st.data())
@pytest.mark.slow
def test_clusters_kept_between_reads_equal_fresh_ones(records, data):
    clock = Clock()
    with KnowledgeBase(clock=clock) as kb:
        links = data.draw(some(list(ClusterLink), 4))

        def check():
            past = data.draw(st.integers(1, kb.revision))
            for revision in data.draw(some([kb.revision, past], 2)):
                with KnowledgeBase(kb.location) as fresh:
                    assert kb.at(revision).clusters(links) == fresh.at(revision).clusters(links)

        citations = [record for record in records if record["type"] == "citation"]
        add(kb, [record for record in records if record not in citations])
        add(kb, [action("challenge", claim=id) for id in data.draw(some(CLAIMS, 3, 2))])
        for citation in citations:
            add(kb, citation)
            check()
        for _ in write_randomly(data.draw, kb, clock, 8):
            check()
        kb.redact(data.draw(st.sampled_from(kb.ids("claim", "source", "evidence"))), "Private.")
        check()
