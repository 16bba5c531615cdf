import base64
from decimal import Decimal

import graphql
import pytest

from graph_kb import KnowledgeBase
from graph_kb_api.graphql.schema import executable
from tests.api.support import Api, codes
from tests.samples import Clock, action, add, cite, claim, document, evidence, sources


def ids(connection):
    return [node["id"] for node in connection["nodes"]]


@pytest.fixture
def echo(kb):
    """A study, a story that derives from it, and one witness of its own."""
    add(
        kb,
        sources("ann bo"),
        document("paper", "ann", title="The paper", text="We saw it twice."),
        evidence("study", document="paper", quote="saw it"),
        evidence("story", "bo", parents="study"),
        claim(),
        cite("study story"),
    )
    add(kb, evidence("witness", "bo"), cite("witness"))


def test_a_claim_explains_each_citation(api, echo):
    support = api.data("""{ claim(id: "c") { support { citationCount independentCount
        citations(standing: [SHARED_ORIGIN]) { nodes { evidence { id } overlaps { evidence { id } }
          sharedOrigins(first: 1) { nodes { kind node { id } } } } } } } }""")["claim"]["support"]
    assert (support["citationCount"], support["independentCount"]) == (3, 2)
    assert support["citations"]["nodes"] == [
        {
            "evidence": {"id": "story"},
            "overlaps": {"evidence": {"id": "study"}},
            "sharedOrigins": {"nodes": [{"kind": "source", "node": {"id": "ann"}}]},
        }
    ]


def test_records_are_navigable_both_ways(api, echo):
    data = api.data("""{ source(id: "ann") { documents { nodes { evidence { nodes {
        start end quoteState document { sources { id } }
        children { nodes { parents { nodes { id } } algorithm { evidence { nodes { id } } } } }
        citations { nodes { standing claim { id } } }
        addedIn { number next { records { nodes { id } } } } } } } } } }""")
    study = data["source"]["documents"]["nodes"][0]["evidence"]["nodes"][0]
    assert (study["start"], study["end"], study["quoteState"]) == (3, 9, "VERIFIED")
    assert study["document"] == {"sources": [{"id": "ann"}]}
    (story,) = study["children"]["nodes"]
    assert (ids(story["parents"]), ids(story["algorithm"]["evidence"])) == (["study"], ["story"])
    assert study["citations"]["nodes"] == [{"standing": "COUNTED", "claim": {"id": "c"}}]
    assert ids(study["addedIn"]["next"]["records"])[:2] == ["witness", "witness/supports/c"]


def test_an_unknown_id_or_another_type_is_null(api, echo):
    query = (
        '{ a: claim(id: "study") { id } b: node(id: "no") { id } lineage(id: "c") { rootCount } }'
    )
    assert api.data(query) == {"a": None, "b": None, "lineage": None}
    assert codes(api.ask('{ impact(ids: ["no"]) { taintedCount } }')) == ["NOT_FOUND"]


def test_ids_are_found_in_any_unicode_form(kb, api):
    add(kb, claim("caf\u00e9"))
    query = "query($id: ID!) { claim(id: $id) { id } claims(filter: {ids: [$id]}) { totalCount } }"
    found = api.data(query, id="cafe\u0301")
    assert found == {"claim": {"id": "caf\u00e9"}, "claims": {"totalCount": 1}}


def _every_field(type, depth):
    """A selection of all that a type offers without arguments, to some depth."""
    parts = ["__typename"]
    for name, field in type.fields.items():
        inner = graphql.get_named_type(field.type)
        if any(graphql.is_required_argument(argument) for argument in field.args.values()):
            continue
        if graphql.is_leaf_type(inner):
            parts.append(name)
        elif name in ("nodes", "edges", "node"):
            parts.append(f"{name} {_every_field(inner, depth)}")
        elif depth:
            parts.append(f"{name} {_every_field(inner, depth - 1)}")
    return "{ " + " ".join(parts) + " }"


def test_every_field_of_every_type_of_record_resolves(kb, echo, tmp_path):
    unit = {"kind": "page", "label": "1", "start": 0, "end": 4, "sources": ["bo"]}
    add(
        kb,
        document("v2", text="We saw it twice. Or so.", replaces="paper", units=[unit]),
        {"type": "reference", "citing": "v2", "cited": "paper"},
        [claim("d"), claim("e"), evidence("spare"), evidence("secret")],
        cite("witness", "d", "neutral"),
        [action(type, claim="c") for type in ("challenge", "confirm")],
        action("review", claim="d", coherence="coherent"),
        action("transition", claim="e", status="superseded", superseded_by="d"),
        action("contradiction", claims=["c", "d"]),
        action("same_origin", members=["ann", "bo"]),
        action("amend", target="ann", name="Ann"),
        [sources("cy di"), action("distinct", members=["cy", "di"])],
        [claim("f"), claim("g"), action("succession", target="f", successor="g")],
        action("transfer", target="g"),
        action("acceptance", target="witness/neutral/d"),
        action("dismissal", claim="c", document="v2", start=17, end=23),
        {"type": "notice", "id": "n", "identifiers": ["10.5555/x"], "kind": "concern"},
        [action(type, target="spare") for type in ("retract", "reinstate")],
        action("redact", target="secret"),
        action("policy", values={"promote_at": 3}),
    )
    (tmp_path / "tea.csv").write_text("claim,stance,source\nTea wakes you.,supports,Eve Example\n")
    kb.import_files(tmp_path / "tea.csv")
    api = Api(kb, max_cost=10**12, max_tokens=10**6)
    listed = api.data("{ revisions { nodes { records { nodes { __typename id } } } } }")
    records = [r for each in listed["revisions"]["nodes"] for r in each["records"]["nodes"]]
    one_of_each = {record["__typename"]: record["id"] for record in records}
    node = executable.get_type("Node")
    assert one_of_each.keys() == {type.name for type in executable.get_possible_types(node)}
    for name, id in {**one_of_each, "Claim": "c", "Evidence": "story"}.items():
        fields = _every_field(executable.get_type(name), 1)
        found = api.data(f"query($id: ID!) {{ node(id: $id) {{ ... on {name} {fields} }} }}", id=id)
        assert found["node"]["id"] == id
    assert api.data(_every_field(executable.query_type, 1))["policy"]["promoteAt"] == 3


@pytest.mark.parametrize(
    "listing",
    ["claims(", "claims(orderBy: MOST_CITED, ", "allEvidence(", "actions(", "sources("],
)
def test_pages_add_up_to_the_list(kb, api, listing):
    for n in range(5):
        add(kb, sources(f"s{n}"), claim(f"c{n}"), evidence(f"e{n}", f"s{n}"))
        add(kb, cite(f"e{n}", "c0"), cite(f"e{n}", f"c{n}"), action("challenge", claim=f"c{n}"))
    query = f"""query($first: Int, $after: String) {{
      list: {listing}first: $first, after: $after) {{
        totalCount edges {{ cursor node {{ id }} }} pageInfo {{ hasNextPage endCursor }} }} }}"""
    whole, seen, after = api.data(query)["list"], [], None
    while True:
        page = api.data(query, first=2, after=after)["list"]
        seen += page["edges"]
        after = page["pageInfo"]["endCursor"]
        if not page["pageInfo"]["hasNextPage"]:
            break
    assert seen == whole["edges"]
    assert len(seen) == whole["totalCount"] >= 5


def test_a_write_between_pages_repeats_and_skips_nothing(kb, api):
    add(kb, claim(), [evidence(id) for id in "bdf"], cite("b d f"))
    query = """query($a: String, $r: String) {
        claim(id: "c") { support { citations(first: 2, after: $a) {
          nodes { evidence { id } } pageInfo { endCursor } } } }
        revisions(first: 1, after: $r) { nodes { number } pageInfo { endCursor } } }"""
    add(kb, claim("other"))
    first = api.data(query)
    add(kb, evidence("a"), cite("a"))
    cursors = [first["claim"]["support"]["citations"], first["revisions"]]
    a, r = (each["pageInfo"]["endCursor"] for each in cursors)
    second = api.data(query, a=a, r=r)
    assert second["claim"]["support"]["citations"]["nodes"] == [{"evidence": {"id": "f"}}]
    assert second["revisions"]["nodes"] == [{"number": 1}]


@pytest.mark.parametrize(
    "key",
    [b"", b"[]", b'["a"]', b'["id", 1, "\\ud800"]', b'["id", 99999999999999999999, "a"]', b"\xff"],
)
def test_a_forged_cursor_is_explained(scratch, key):
    query = "query($after: String) { claims(after: $after) { totalCount } }"
    response = Api(scratch).ask(query, after=base64.urlsafe_b64encode(key).decode())
    assert codes(response) == ["BAD_REQUEST"]
    assert "endCursor" in response["errors"][0]["message"]


def test_a_cursor_of_another_order_is_refused(scratch):
    add(scratch, claim())
    api = Api(scratch)
    page = api.data("{ claims(orderBy: MOST_INFLATED) { pageInfo { endCursor } } }")["claims"]
    query = "query($after: String) { claims(after: $after) { totalCount } }"
    assert codes(api.ask(query, after=page["pageInfo"]["endCursor"])) == ["BAD_REQUEST"]


def test_as_of_holds_all_the_way_down(api, echo):
    query = """query($at: AsOf) { source(id: "bo", asOf: $at) { evidence { nodes {
        citations { nodes { claim { support { independentCount } } } } } } } }"""
    (story,) = api.data(query, at={"revision": 1})["source"]["evidence"]["nodes"]
    assert story["citations"]["nodes"] == [{"claim": {"support": {"independentCount": 1}}}]
    assert api.data(query, at={"time": "2001"}) == {"source": None}
    for wrong in ({}, {"revision": 3}, {"revision": 1, "time": "2001"}, {"time": "soon"}):
        assert codes(api.ask(query, at=wrong)) == ["BAD_REQUEST"]


def test_a_what_if_is_followed_into_its_citations(kb, api, echo):
    side = "{ support { citations { nodes { standing } } } }"
    both = f"before {side} after {side}"
    data = api.data(f'{{ impact(ids: ["paper"]) {{ changes {{ nodes {{ {both} }} }} }} }}')
    (change,) = data["impact"]["changes"]["nodes"]
    before, after = (
        [node["standing"] for node in change[when]["support"]["citations"]["nodes"]]
        for when in ("before", "after")
    )
    assert before == ["COUNTED", "COUNTED", "SHARED_ORIGIN"]
    assert after == ["COUNTED", "TAINTED", "RETRACTED"]
    assert kb.revision == 2


def test_diff_names_its_causes_and_sees_what_time_alone_did(location):
    clock = Clock()
    with KnowledgeBase(location, clock=clock) as kb:
        add(kb, claim(), claim("s", kind="status"))
        add(kb, action("challenge", "doubt", claim="c"))
        clock.advance(40)
        found = Api(kb).data("""{ diff(since: {revision: 1}) { nodes {
            after { id epistemicState } causes { nodes { id } } } } }""")["diff"]["nodes"]
    assert [(*each["after"].values(), ids(each["causes"])) for each in found] == [
        ("c", "DISPUTED", ["doubt"]),
        ("s", "STALE", []),
    ]


def test_a_path_and_a_suggestion(kb, api, echo):
    add(kb, [claim(f"n{n}", f"The harbour wall is {n} metres high.") for n in (3, 4)])
    data = api.data("""{ path(start: "story", end: "paper") { nodes { from { id } type } }
        none: path(start: "story", end: "n3") { totalCount }
        suggestions { nodes { kind claims { id } } } }""")
    assert [link["type"] for link in data["path"]["nodes"]] == ["DERIVED_FROM", "QUOTES"]
    assert data["none"] is None
    pair = [{"id": "n3"}, {"id": "n4"}]
    assert data["suggestions"]["nodes"] == [{"kind": "DIFFERING_FIGURE", "claims": pair}]


def test_a_path_count_may_pass_pythons_limit_on_digits(scratch, monkeypatch):
    add(scratch, evidence("a"))
    monkeypatch.setattr("graph_kb.results.Lineage.path_count", 7**6000)
    found = Api(scratch).data('{ lineage(id: "a") { pathCount } }')["lineage"]["pathCount"]
    assert found.isdigit()
    assert Decimal(found) == 7**6000


def test_a_redactions_preview_lists_what_goes_and_what_stays(api, kb, echo):
    add(kb, evidence("edited", "bo"), action("succession", target="witness", successor="edited"))
    preview = api.data("""mutation { redact(ids: ["edited"], reason: "Private.", dryRun: true) {
        ... on ActionAccepted { erasedIds alsoErased { record } notErased { code record } } } }""")
    assert preview["redact"] == {
        "erasedIds": ["edited", "witness"],
        "alsoErased": [{"record": "witness"}],
        "notErased": [
            {"code": "ID_STAYS", "record": "edited"},
            {"code": "ID_STAYS", "record": "witness"},
            {"code": "TEXT_STAYS", "record": "bo"},
        ],
    }


def test_a_second_data_sets_citation_of_the_same_evidence_has_a_standing(api, kb, tmp_path):
    for path in (tmp_path / "kelp.csv", tmp_path / "copy.csv"):
        path.write_text("claim,stance,quote,source\nKelp grows,supports,It does,Lab\n")
        kb.import_files(path)
    found = [
        api.data(f'{{ node(id: "{id}") {{ ... on Citation {{ standing }} }} }}')["node"]["standing"]
        for id in kb.ids("citation")
    ]
    assert sorted(found) == ["COUNTED", "SHARED_ORIGIN"]
