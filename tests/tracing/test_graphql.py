"""Tracing over GraphQL, with the client gql on a loopback socket."""

from contextlib import contextmanager

import pytest
from gql import Client, GraphQLRequest
from gql.transport.exceptions import TransportQueryError
from gql.transport.httpx import HTTPXTransport

from graph_kb import Claim, Document, Source
from tests.api.support import bearer, listening, token_for
from tests.tracing.stories import CLAIM, lines, story

TRACING = """query($asOf: AsOf) { tracing(claim: "c", asOf: $asOf) {
  claim { id }
  untraced { totalCount nodes { evidence { id } stance label date followers clues { name } } }
  proposals(first: 1) { nodes {
    headline remarks stance name spellings own isKnown document { id }
    basis { reports names own document }
    reports { nodes {
      ticked report { evidence { id } } clue { kind name sentence marked start end note } } } } }
  origins { nodes { source { name } stance reports { totalCount } } }
  decisions { nodes { stance labels actor { kind } revision proposed actionIds
    reports { totalCount } restsOn { nodes { label } } } } } }"""
ANSWER = """{ ... on ActionAccepted { revision actionIds findings { code }
  attributions { nodes { name } }
  changes { nodes { after { support { independentAtMost } } } } } }"""
TRACE = f"""mutation($bases: [BasisInput!]!, $dryRun: Boolean! = false) {{
  it: traceReports(bases: $bases, dryRun: $dryRun) {ANSWER} }}"""
UNDO = """mutation($revision: Int!) {
  it: undoTracing(revision: $revision) { accepted: __typename } }"""


@pytest.fixture
def connect(kb):
    with listening(kb, is_open=False) as address:

        @contextmanager
        def session(role="curator", kind="human"):
            headers = bearer(token_for(kb, role, kind))
            transport = HTTPXTransport(f"http://{address}/graphql", headers=headers)
            with Client(transport=transport) as opened:
                yield lambda query, **values: opened.execute(
                    GraphQLRequest(query, variable_values=values)
                )

        yield session


def test_a_proposal_is_read_accepted_and_undone(kb, connect):
    story(kb)
    with connect() as ask:
        (proposal,) = ask(TRACING)["tracing"]["proposals"]["nodes"]
        assert proposal["headline"].startswith("3 of 5 name The Elm Courier")
        clues = {r["report"]["evidence"]["id"]: r["clue"] for r in proposal["reports"]["nodes"]}
        assert clues["b"]["sentence"][slice(*clues["b"]["marked"])] == "Elm Courier"
        assert (clues["b"]["start"], clues["f"]["kind"]) == (26, "QUOTES")

        tried = ask(TRACE, bases=[proposal["basis"]], dryRun=True)["it"]
        assert tried["changes"]["nodes"] == [{"after": {"support": {"independentAtMost": 2}}}]
        assert lines(kb) == (1, 5)
        done = ask(TRACE, bases=[proposal["basis"], {"reports": ["g"], "own": True}])["it"]
        assert (lines(kb), done["attributions"]) == ((2, 2), None)
        assert ask(TRACE, bases=[proposal["basis"]])["it"]["revision"] == done["revision"]

        now = ask(TRACING)["tracing"]
        assert now["untraced"]["totalCount"] == 0
        assert now["origins"]["nodes"][0]["source"] == {"name": "The Elm Courier"}
        undo = {id for each in now["decisions"]["nodes"] for id in each["actionIds"]}
        assert undo == set(done["actionIds"])
        assert ask(TRACING, asOf={"revision": 5})["tracing"]["untraced"]["totalCount"] == 5
        for _ in range(2):
            assert ask(UNDO, revision=done["revision"])["it"]["accepted"] == "ActionAccepted"
        assert lines(kb) == (1, 5)
        with pytest.raises(TransportQueryError, match="Say what the reports rest on"):
            ask(TRACE, bases=[{"reports": ["a"]}])


@pytest.mark.parametrize(
    ("role", "kind", "code"),
    [("contributor", "human", "PROPOSED"), ("curator", "ai", "SAID_BY_AI")],
)
def test_a_contributors_or_an_ais_word_ends_no_doubt(kb, connect, role, kind, code):
    story(kb)
    with connect(role, kind) as ask:
        done = ask(TRACE, bases=[{"reports": ["a", "b"], "names": ["Elm Courier"]}])["it"]
        assert {"code": code} in done["findings"]
        assert ask(TRACING)["tracing"]["untraced"]["totalCount"] == 5
        assert ask(UNDO, revision=done["revision"])["it"]["accepted"] == "ActionAccepted"
    assert kb.tracing("c").decisions == []


def test_a_reader_cannot_trace_and_a_contributor_cannot_undo_a_curator(kb, connect):
    story(kb)
    revision = kb.trace_reports(kb.tracing("c").proposals[0].accepted()).report.revision
    with connect("contributor") as ask:
        assert ask(UNDO, revision=revision)["it"]["accepted"] == "Refused"
    with connect("reader") as ask:
        assert ask(TRACE, bases=[{"reports": ["g"], "own": True}])["it"] == {}
    assert (kb.revision, lines(kb)) == (revision, (1, 2))


def test_citing_offers_the_attribution_and_takes_it(kb, connect):
    text = "The baths will shut, according to The Elm Courier. Swimmers are sad."
    kb.add([Claim(id="c", text=CLAIM), Source(id="radio")])
    kb.add(Document(id="d", kind="news", sources=["radio"], text=text))
    span, offered = 'document: "d", start: 0, end: 50', {"nodes": [{"name": "The Elm Courier"}]}
    cite = f"""mutation($names: [String!]) {{
      it: cite(claim: "c", {span}, stance: SUPPORTS, restsOn: $names) {ANSWER} }}"""
    with connect("contributor") as ask:
        assert ask(f"{{ attributions({span}) {{ nodes {{ name }} }} }}")["attributions"] == offered
        assert ask(cite)["it"]["attributions"] == offered
        assert ask(cite, names=["The Elm Courier"])["it"]["attributions"] is None
    assert [each.name for each in kb.tracing("c").origins] == ["The Elm Courier"]
