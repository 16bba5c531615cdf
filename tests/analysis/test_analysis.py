"""Walks, graphs, clusters, history and the queue."""

from dataclasses import astuple

import networkx
import pytest

from graph_kb import ClaimFilter, ClaimOrder, InputError, KnowledgeBase, NotFoundError
from graph_kb.results import ClusterLink, ClusterOrder, Direction
from graph_kb_api.demo import load_sample
from tests.samples import action, add, cite, claim, document, evidence, sources


@pytest.fixture
def diamond(kb):
    add(kb, claim(), sources("lab"), document("paper", "lab"), evidence("top", document="paper"))
    add(kb, evidence("left", parents="top"), evidence("right", parents="top"))
    add(kb, evidence("end", parents="left right top"), cite("end"), evidence("apart"))
    return kb


def test_lineage_lists_each_record_once_at_its_nearest(diamond):
    up = diamond.lineage("end")
    assert (up.depths, up.roots, up.path_count) == ({"left": 1, "right": 1, "top": 1}, ["top"], 5)
    near = diamond.lineage("left", Direction.DOWNSTREAM, max_depth=0)
    assert (len(near), near.truncated, near.path_count) == (0, True, 1)
    assert list(diamond.at(2).lineage("top", Direction.DOWNSTREAM).depths) == ["left", "right"]


def test_a_retracted_amendment_leaves_every_walk(diamond):
    (copied,) = diamond.amend("apart", "It copied.", parents=["left"]).actions
    assert diamond.lineage("apart").depths == {"left": 1, "top": 2}
    assert diamond.record("apart").amended
    diamond.retract(copied, "It did not.")
    assert len(diamond.lineage("apart")) == 0
    assert diamond.path("apart", "top") is None


def test_the_shortest_path_crosses_edges_either_way(diamond):
    assert [edge.type for edge in diamond.path("c", "lab")] == [
        "SUPPORTS",
        "DERIVED_FROM",
        "QUOTES",
        "ATTRIBUTED_TO",
    ]
    assert diamond.path("c", "c") == []


def test_a_path_down_a_long_chain(kb):
    add(kb, evidence("n0"), [evidence(f"n{n + 1}", parents=f"n{n}") for n in range(1500)])
    assert [edge.source for edge in kb.path("n1500", "n0")] == [f"n{n}" for n in range(1500, 0, -1)]


def test_provenance_as_a_networkx_graph(diamond):
    graph = diamond.to_networkx("c")
    assert set(graph) == {"c", "end", "left", "right", "top", "paper", "lab", "algorithm:digest@1"}
    assert networkx.is_directed_acyclic_graph(graph)
    assert graph.nodes["c"]["support_independent"] == 1
    whole = diamond.to_networkx()
    assert set(whole) - set(graph) == {"apart"}
    assert sorted(whole.edges(data="type")) == sorted(graph.edges(data="type"))


def test_wrong_ids_and_moments_are_explained(diamond):
    with pytest.raises(NotFoundError, match="its type is evidence"):
        diamond.claim("top")
    for id in ("Top", "top\0", "\ud800"):
        with pytest.raises(NotFoundError, match="the capitals"):
            diamond.lineage(id)
    with pytest.raises(InputError, match="give 0 to 3"):
        diamond.at(4)
    with pytest.raises(InputError, match="ISO 8601"):
        diamond.at("last week")
    with pytest.raises(InputError, match="only these retract"):
        diamond.impact("c")
    assert diamond.at("1999").claims() == []


@pytest.fixture
def demo(kb):
    load_sample(kb)
    return kb


@pytest.mark.parametrize("order", ClaimOrder)
def test_pages_of_claims_join_up_in_a_what_if_too(demo, order):
    where = ClaimFilter(min_independent=1)
    for snapshot in (demo.at(), demo.without("source:marine")):
        paged = snapshot.claims(where, order=order, limit=7)
        while page := snapshot.claims(where, order=order, after=paged[-1].position(order), limit=7):
            paged += page
        wanted = [each for each in snapshot.claims() if each.support.independent]
        assert paged == sorted(wanted, key=lambda each: each.position(order))
        assert snapshot.count_claims(where) == len(wanted)


def test_clusters_join_by_what_is_asked(kb):
    add(kb, sources("a b"), document("d", "a"), document("other", "a"), evidence("no", "b"))
    add(
        kb,
        evidence("r1", document="d"),
        evidence("r2", document="d"),
        evidence("r3", document="other"),
    )
    add(kb, evidence("echo", parents="r1"), evidence("loose", "b"))
    for id, root in {"w": "r1", "x": "echo", "y": "r2", "z": "r3"}.items():
        add(kb, claim(id), cite(root, id), action("challenge", claim=id))

    def groups(*links):
        return ["".join(each.id for each in cluster.claims) for cluster in kb.clusters(links)]

    assert groups() == ["w", "x", "y", "z"]
    assert groups(ClusterLink.EVIDENCE) == ["wx", "y", "z"]
    assert groups(ClusterLink.DOCUMENT) == ["wxy", "z"]
    assert groups(ClusterLink.SOURCE) == ["wxyz"]
    (pair,) = kb.clusters(min_size=2)
    assert astuple(pair.support)[:4] == (2, 2, 1, True)
    assert [(anchor.id, anchor.claims) for anchor in pair.evidence] == [("r1", ["w", "x"])]
    add(kb, cite("no", "z", "refutes"))
    assert kb.clusters(order=ClusterOrder.CONFLICT)[0].id == "z"
    assert [cluster.id for cluster in kb.clusters(min_independent=1)] == ["z"]
    assert [cluster.id for cluster in kb.clusters(of=["z", "x", "unknown"])] == ["w", "z"]
    (following,) = kb.clusters(after=pair.position(ClusterOrder.SIZE), limit=1)
    assert following.id == "y"
    add(kb, cite("echo", "z"))
    assert groups(ClusterLink.EVIDENCE) == ["wxz", "y"]


def test_impact_lists_documents_that_only_cite(kb):
    def reference(citing, cited):
        return {"type": "reference", "citing": citing, "cited": cited}

    add(kb, document("bad"), document("late", published_at="2022"), document("far"))
    add(kb, document("early", published_at="2020"), document("built"))
    add(kb, evidence("e", document="bad"), evidence("used", parents="e", document="built"))
    add(kb, [reference(id, "bad") for id in ("late", "early", "built")], reference("far", "late"))
    impact = kb.impact("bad")
    assert [(d.id, d.depth) for d in impact.citing_documents] == [
        ("early", 1),
        ("late", 1),
        ("far", 2),
    ]
    assert (impact.withdrawn, impact.tainted) == (["e"], ["used"])


def test_history_and_diff_name_the_records_that_did_it(demo):
    events = demo.history("claim:sleep")
    assert [(e.revision.number, e.change.after.support.independent) for e in events] == [
        (1, 2),
        (2, 2),
        (4, 1),
    ]
    changes = {change.after.id: change for change in demo.diff(3, 4)}
    assert set(changes) == {"claim:sleep", "claim:pressure", "claim:second-reef"}
    assert [cause.record.id for cause in changes["claim:sleep"].causes] == ["retract:sleep-study"]
    assert changes["claim:sleep"].differences["support_live"] == (4, 1)
    assert {event.change.after.id for event in demo.changes_after(3)} == set(changes)


def test_the_queue(demo):
    tasks = [(task.kind, task.claim.id) for task in demo.queue()]
    assert tasks[:3] == [
        ("challenge", "claim:bathing"),
        ("contradiction", "claim:visitors-down"),
        ("lost_support", "claim:sleep"),
    ]
    assert {("stale", "claim:ferry"), ("linchpin", "claim:seaweed")} < set(tasks)
    assert ("linchpin", "claim:oysters") not in tasks


def test_a_policy_change_reaches_a_store_that_is_already_open(demo, location):
    preview = demo.set_policy({"corroborate_at": 3}, "Stricter.", dry_run=True)
    assert [change.after.id for change in preview.changes] == ["claim:terns"]
    with KnowledgeBase(location) as other:
        assert other.claim("claim:terns").epistemic_state == "corroborated"
        demo.set_policy({"corroborate_at": 3}, "Stricter.")
        assert other.claim("claim:terns").epistemic_state == "asserted"
        assert other.at(4).policy.corroborate_at == 2


def test_greenbergs_network(kb, shared_data):
    kb.import_files(shared_data / "greenberg" / "records.jsonl")
    assert astuple(kb.claim("claim:amyloid").support)[:4] == (209, 209, 7, True)
    assert sum(walk.path_count for walk in kb.lineages(kb.ids("evidence")).values()) == 220_553
    assert len(kb.impact("paper:80").tainted) == 196
