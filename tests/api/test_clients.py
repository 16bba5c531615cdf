"""What clients with a cache or a compiler rely on. `.ci/clients` runs the real ones."""

import graphql
import pytest

from graph_kb import Actor
from graph_kb_api.graphql.schema import executable
from tests.api.support import ROOT, Api, codes
from tests.samples import action, add, cite, claim, document, evidence, sources

COUNTS = "support { independentCount }"
CITATIONS = """query($filter: CitationFilter, $order: CitationOrder! = STANDING, $after: String,
  $first: Int) { claim(id: "c") { support {
    citations(filter: $filter, orderBy: $order, first: $first, after: $after) {
      totalCount nodes { date evidence { id } } pageInfo { hasNextPage endCursor }
} } } }"""


def lines(verdict):
    return verdict["support"]["independentCount"]


@pytest.fixture
def grown(kb):
    """A claim with one line at revision 2, and two at revision 3."""
    add(kb, sources("a b"), evidence("one", "a"), evidence("two", "b"))
    add(kb, claim(), cite("one"))
    add(kb, cite("two"))
    return kb


def test_a_verdict_leads_to_nothing_with_an_id():
    pending, seen = [executable.type_map["Verdict"]], set()
    while pending:
        seen.add((type := pending.pop()).name)
        fields = getattr(type, "fields", {})
        assert "id" not in fields
        pending += (graphql.get_named_type(field.type) for field in fields.values())
    assert "Tally" in seen


def test_a_claim_gives_its_earlier_verdicts(grown, api):
    query = f"""query($then: AsOf!) {{
      claim(id: "c") {{ {COUNTS} verdictAt(asOf: $then) {{ claimId revision {COUNTS} }} }} }}"""
    found = api.data(query, then={"revision": 2})["claim"]
    then = found["verdictAt"]
    assert (lines(found), lines(then), then["claimId"], then["revision"]) == (2, 1, "c", 2)
    assert api.data(query, then={"revision": 1})["claim"]["verdictAt"] is None
    assert lines(api.data(query, then={"time": "2999"})["claim"]["verdictAt"]) == 2
    for wrong in ({"revision": 4}, {}):
        assert codes(api.ask(query, then=wrong)) == ["BAD_REQUEST"]


def test_every_kind_of_change_gives_its_verdicts(grown, api):
    sides = f"nodes {{ verdictBefore {{ {COUNTS} }} verdictAfter {{ {COUNTS} }} }}"
    found = api.data(f"""{{
      impact(ids: ["a"]) {{ changes {{ {sides} }} }}
      diff(since: {{ revision: 2 }}) {{ {sides} }}
      claim(id: "c") {{ history {{ {sides} }} }} }}""")
    tried = api.data(f"""mutation {{ sameOrigin(members: ["a", "b"], reason: "1", dryRun: true) {{
      ... on ActionAccepted {{ changes {{ {sides} }} }} }} }}""")

    def pairs(changes):
        return [tuple(side and lines(side) for side in each.values()) for each in changes["nodes"]]

    assert pairs(found["impact"]["changes"]) == pairs(tried["sameOrigin"]["changes"]) == [(2, 1)]
    assert pairs(found["diff"]) == [(1, 2)]
    assert pairs(found["claim"]["history"]) == [(None, 1), (1, 2)]


def test_changed_fields_are_the_schemas_and_changed_keeps_its_names(grown, api):
    query = '{ claim(id: "c") { history { nodes { changed changedFields } } } }'
    created, cited = api.data(query)["claim"]["history"]["nodes"]
    # A new claim differs in every field, so this selects each name that there is.
    paths = [path.split(".") for path in created["changedFields"]]
    selection = " ".join(" { ".join(path) + " }" * (len(path) - 1) for path in paths)
    assert api.data(f'{{ claim(id: "c") {{ {selection} }} }}')["claim"]["support"]["exact"]
    names = dict(zip(cited["changed"], cited["changedFields"], strict=True))
    assert names["support_independent"] == "support.independentCount"
    assert names["epistemic_state"] == "epistemicState"


@pytest.fixture
def listed(kb, api):
    """Pages through four citations, and gives their evidence's ids."""
    add(
        kb,
        sources("a b"),
        document("paper", "a", published_at="1960-05-01"),
        evidence("old", document="paper"),
        evidence("new", "b", observed_at="2021-01-01"),
        evidence("echo", "b", "new", observed_at="2021-02-01"),
        evidence("undated", "a", "old"),
        claim(),
        cite("old", strength=0.8),
        cite("new", strength=0.6),
        cite("undated", strength=0.9),
    )
    add(kb.acting_as(Actor("bot", "ai")), cite("echo", strength=0.7))
    kb.accept("c", "It does say so.")

    def ids(after=None, **variables):
        page = api.data(CITATIONS, after=after, first=1, **variables)["claim"]["support"]
        nodes, info = page["citations"]["nodes"], page["citations"]["pageInfo"]
        rest = ids(info["endCursor"], **variables) if info["hasNextPage"] else []
        return [each["evidence"]["id"] for each in nodes] + rest

    return ids


def test_citations_are_ordered(listed, api):
    assert listed() == ["new", "old", "echo", "undated"]
    assert listed(order="NEWEST") == ["echo", "new", "old", "undated"]
    assert listed(order="OLDEST") == ["old", "new", "echo", "undated"]
    assert listed(order="STRONGEST") == ["undated", "old", "echo", "new"]
    page = api.data(CITATIONS, order="OLDEST", first=1)["claim"]["support"]["citations"]
    assert page["nodes"][0]["date"].startswith("1960-05-01")
    for other in ("NEWEST", "STANDING"):
        answer = api.ask(CITATIONS, order=other, after=page["pageInfo"]["endCursor"])
        assert codes(answer) == ["BAD_REQUEST"]


def test_citations_are_filtered(listed):
    assert listed(filter={"sources": ["a", "absent"]}) == ["old", "undated"]
    assert listed(filter={"sources": []}) == []
    assert listed(filter={"documents": ["paper"]}) == ["old"]
    assert listed(filter={"since": "2021"}) == ["new", "echo"]
    assert listed(filter={"before": "2021"}) == ["old"]
    assert listed(filter={"minStrength": 0.8}) == ["old", "undated"]
    assert listed(filter={"writtenByAi": True}) == ["echo"]
    assert listed(filter={"writtenByAi": False, "sources": ["b"]}) == ["new"]


def test_a_finding_names_a_link_by_the_id_that_it_would_get(scratch):
    add(scratch, sources("a"), evidence("e", "a"), claim(), document("d"), document("f"))
    api = Api(scratch)
    submit = """mutation($batch: BatchInput!) { submit(batch: $batch) {
      ... on WriteReport { findings { record location } } } }"""
    link = {"evidence": "e", "claim": "c", "stance": "SUPPORTS"}
    reference = {"citing": "d", "cited": "f"}
    wrong = {
        "citations": [link | {"strength": 4}, link | {"evidence": ""}],
        "references": [reference | {"attributes": {"nested": {}}}],
    }
    findings = api.data(submit, batch=wrong)["submit"]["findings"]
    scratch.add(
        [link | {"type": "citation", "stance": "supports"}, reference | {"type": "reference"}]
    )
    snapshot = scratch.at()
    assert {each["location"]: each["record"] for each in findings} == {
        "citations:1": snapshot.ids("citation")[0],
        "citations:2": None,
        "references:1": snapshot.ids("reference")[0],
    }


def test_proposals_has_those_on_no_claim(kb, api):
    add(kb, document("d"), action("amend", "later", target="d", title="Found", proposed=True))
    assert api.data("{ proposals { nodes { id } } }")["proposals"]["nodes"] == [{"id": "later"}]


def test_relays_schema_lacks_one_argument_and_nothing_else(cli):
    published = graphql.build_schema((ROOT / "api/schema.graphql").read_text(encoding="utf-8"))
    relay = graphql.build_client_schema(cli("schema", "--relay", "--json").json["data"])
    assert list(relay.query_type.fields["node"].args) == ["id"]
    assert len(graphql.find_breaking_changes(published, relay)) == 1
    assert graphql.find_breaking_changes(relay, published) == []
    assert graphql.find_breaking_changes(published, graphql.build_schema(cli("schema").out)) == []
