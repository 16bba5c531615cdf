"""What every store must do."""

from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from itertools import product

import pytest

from graph_kb.errors import StoreError
from graph_kb.model.actors import Actor
from graph_kb.model.digests import hash_of_revision
from graph_kb.model.graph import EDGE_TYPES, Edge, edges_of
from graph_kb.model.records import parse_record
from graph_kb.model.selection import ClaimFilter, ClaimOrder
from graph_kb.model.verdict import Balance, Coherence, EpistemicState, Status
from graph_kb.store import open_store
from graph_kb.store.protocol import SEARCHED_TYPES, Token
from tests.store.support import NOW, STORY, action, chain, cite, claim, evidence, source, write

AWKWARD_IDS = ["Z", "a", "a b", "a'\"`\\", "$id}) //", "é", "\ufffd", "😀", "😀a", "\\u0000"]


def test_opening_nothing_to_read_creates_nothing(location):
    for _ in range(2):
        with pytest.raises(StoreError, match="There is no store"):
            open_store(location, create=False)


def test_an_empty_store(store):
    view = store.view(0)
    assert store.log.head() is None
    assert (view.entries(["x"]), view.ids(["claim"]), view.count(["claim"])) == ({}, [], 0)
    assert view.count_claims(ClaimFilter(), NOW) == 0
    assert list(store.log.scan_records()) == list(store.log.faults()) == []


def test_records_come_back_as_written_after_reopening(store, location):
    write(store, STORY)
    with closing(open_store(location, create=False)) as again:
        entries = again.view(1).entries([record["id"] for record in STORY])
    for position, record in enumerate(map(parse_record, STORY)):
        assert (entries[record.id].record, entries[record.id].order) == (record, (1, position))


def test_the_scans_give_back_what_was_hashed(store):
    view = write(store, STORY)
    rows, head = list(store.log.scan_records()), store.log.head()
    assert hash_of_revision(head, [row.digest for row in rows]) == head.hash
    assert store.log.manifests([1, 7]) == {1: [row.id for row in rows]}
    entries = view.entries([row.id for row in rows]).values()
    stated = [edge for entry in entries for edge in edges_of(entry.record, 1)]
    assert sorted(store.log.scan_edges()) == sorted(stated)
    assert list(store.log.faults()) == []


def test_a_view_does_not_see_later_revisions(store):
    before = write(store, STORY)
    verdicts = before.verdicts(["cracked", "safe"])
    later = [claim("new"), evidence("child", "quote"), action("retract", "r", target="survey")]
    after = write(store, later)
    assert before.entries(["new"]) == {}
    assert (before.ids(["claim"]), before.count(["claim", "source"])) == (["cracked", "safe"], 4)
    assert [edge.source for edge in before.walk(["quote"], "DERIVED_FROM", "in")] == ["digest"]
    assert before.edges(["survey"], ["TARGETS"], "in") == []
    assert after.edges(["survey"], EDGE_TYPES, "in") != []
    assert before.find_claims(ClaimFilter(), NOW) == before.verdicts(verdicts) == verdicts
    assert after.verdicts(["cracked"])["cracked"].support.independent == 1
    history = store.log.verdict_history(["cracked"], 2)
    assert [(v.revision, v.verdict.support.independent) for v in history] == [(1, 2), (2, 1)]
    assert [v.claim for v in store.log.verdict_changes(1, 2)] == ["cracked", "new", "safe"]


def test_a_walk_does_not_cross_a_later_edge(store):
    before = write(store, [*chain(2), evidence("x"), evidence("y", "x")])
    after = write(store, [action("amend", "a", target="e0", parents=["y"])])
    assert len(before.walk(["e1"], "DERIVED_FROM", "out")) == 1
    assert Edge("e0", "DERIVED_FROM", "y", "a", 2) in after.walk(["e1"], "DERIVED_FROM", "out")
    assert len(after.walk(["x"], "DERIVED_FROM", "in")) == 3


@pytest.mark.parametrize("starts", [[1499], range(1500), range(0, 1500, 30), range(1400, 1500)])
def test_a_walk_gives_each_edge_once(store, starts):
    view = write(store, chain(1500))
    edges = view.walk([f"e{n}" for n in starts], "DERIVED_FROM", "out")
    assert sorted(int(edge.source[1:]) for edge in edges) == list(range(1, max(starts) + 1))


def test_a_walk_does_not_count_paths(store):
    rungs = [evidence(f"{s}{n}", f"a{n - 1}", f"b{n - 1}") for n in range(1, 61) for s in "ab"]
    view = write(store, [evidence("a0"), evidence("b0"), *rungs])
    assert len(view.walk(["a60"], "DERIVED_FROM", "out")) == 2 + 59 * 4


def test_ids_are_data_and_sort_by_code_point(store):
    view = write(store, [claim(id) for id in AWKWARD_IDS])
    ordered = sorted(AWKWARD_IDS)
    assert view.entries([*ordered, "a\0", "\ud800", "x" * 20_000]).keys() == set(ordered)
    assert list(view.find_claims(ClaimFilter(), NOW)) == ordered
    assert list(view.find_claims(ClaimFilter(ids=ordered), NOW)) == ordered
    for index, id in enumerate(ordered):
        following = ordered[index + 1 : index + 3]
        assert view.ids(["claim"], after=id, limit=2) == following
        assert list(view.find_claims(ClaimFilter(), NOW, after=(0, id), limit=2)) == following


def test_filters_and_orders_mean_what_the_model_says(store):
    view = write(store, [*STORY, claim("lone"), claim("doubted"), cite("quote", "doubted")])
    view = write(store, [action("challenge", "why", claim="doubted")])
    verdicts = view.verdicts(view.ids(["claim"]))
    filters = [
        ClaimFilter(),
        ClaimFilter(ids=["safe", "safe", "missing"]),
        ClaimFilter(status=[]),
        ClaimFilter(has_range=True),
        ClaimFilter(has_range=False),
        ClaimFilter(status=[Status.ACTIVE, Status.DISPUTED]),
        ClaimFilter(epistemic_state=[EpistemicState.STALE]),
        ClaimFilter(epistemic_state=[EpistemicState.CORROBORATED], kind=["fact"]),
        ClaimFilter(coherence=[Coherence.CONTESTED], contested=True),
        ClaimFilter(balance=[Balance.REFUTED, Balance.NONE], contested=False),
        ClaimFilter(min_independent=1, max_independent=1),
    ]
    for where, now, order in product(filters, [NOW, NOW + timedelta(days=900)], ClaimOrder):
        keys = sorted(order.key(*item) for item in verdicts.items() if where.matches(*item, now))
        expected = [id for _, id in keys]
        assert list(view.find_claims(where, now, order)) == expected
        assert view.count_claims(where, now) == len(expected)
        if keys:
            assert list(view.find_claims(where, now, order, keys[0], 2)) == expected[1:3]


def test_revisions_by_number_time_and_data_set(store):
    for day, dataset in enumerate(["a", None, "a"]):
        write(store, [source(f"s{day}")], dataset=dataset, now=NOW + timedelta(days=day))
    log = store.log
    found = log.revisions([1, 2, 9])
    assert (found.keys(), found[2].previous, found[2].dataset) == ({1, 2}, found[1].hash, None)
    times = [NOW + timedelta(hours=hours) for hours in (-1, 0, 25, 999)]
    assert [log.revision_at(time) for time in times] == [0, 1, 2, 3]
    assert (found[1].dataset, log.revision_numbers()) == ("a", [1, 2, 3])


def test_a_failed_write_leaves_nothing(store):
    write(store, [source("kept")])
    (row,) = store.log.scan_records()

    def fail():
        with store.write() as writer:
            fields = {"type": "source", "id": "lost"}
            writer.put_records([row._replace(id="lost", fields=fields, revision=2)])
            writer.put_revision(replace(writer.head(), number=2), ["lost"])
            assert writer.view(2).ids(["source"]) == ["kept", "lost"]
            assert store.view(2).ids(["source"]) == ["kept"]
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail()
    assert (store.log.head().number, list(store.log.scan_records())) == (1, [row])
    assert write(store, [source("next")]).revision == 2


def test_search_stems_and_takes_no_syntax(store):
    write(store, STORY)
    write(store, [claim("later", "Cracks, cracks and more cracks")])

    def search(*words, types=SEARCHED_TYPES, revision=1, limit=10):
        return store.index.search(words, types, revision, limit)

    assert set(search("cracking")) == {"memo", "quote", "cracked"}
    assert search("cracking", revision=2, limit=1) == ["later"]
    assert search("inspection", "lorry", types=["document"]) == ["memo"]
    assert search(*(f"word{n}" for n in range(2000)), "Ann") == ["ann"]
    assert search("zz*", 'zz"', "zz\\", "text:zz", "(", "", "\0", "sum") == search() == []


def test_erasing_keeps_the_digest_and_drops_the_text(store):
    typed = {"subject": "pier", "predicate": "is", "object": "sound"}
    write(store, [*STORY, claim("typed", **typed)])
    before = list(store.log.scan_records())
    view = write(store, [action("redact", f"x-{id}", target=id) for id in ("memo", "typed")])
    expected = [row.erased() if row.id in ("memo", "quote", "typed") else row for row in before]
    assert list(store.log.scan_records())[: len(before)] == expected
    assert view.entries(["quote"])["quote"].erased
    assert store.index.search(["north", "spring"], SEARCHED_TYPES, 2, 10) == []
    assert write(store, [claim("rival", **typed, negated=True)]).ids(["contradiction"]) == []
    assert list(store.log.faults()) == []


def test_claim_keys_bring_rivals_together(store):
    typed = {"subject": "pier", "predicate": "is", "object": "sound"}
    write(store, [claim("yes", **typed)])
    view = write(store, [claim("no", **typed, negated=True)])
    assert [edge.target for edge in view.edges(["no"], ["CONTRADICTS"], "out")] == ["yes"]


def test_tokens(store):
    first = Token("t2", "hash", Actor("ann", "ai", "reader"), NOW)
    second = replace(first, id="t1", created_at=NOW + timedelta(seconds=1))
    revoked = replace(first, revoked_at=NOW)
    for token in (first, second, revoked):
        store.tokens.save(token)
    assert store.tokens.all() == [revoked, second]
    assert [store.tokens.get(id) for id in ("t1", "t3", "\ud800")] == [second, None, None]


def test_a_closed_store_says_so(store):
    assert store.describe()["format"] == "3"
    store.close()
    with pytest.raises(StoreError, match="closed"):
        store.log.head()
