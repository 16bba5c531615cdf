"""The memory through MCP, GraphQL, the command line and the explorer."""

import asyncio
import json
import sys

import jsonschema
import pytest
from mcp import Client, StdioServerParameters

from graph_kb_api.mcp_server import build_server
from tests.api.support import Api, token_for
from tests.explorer.reader import Reader
from tests.samples import add, claim, document, sources
from tests.test_docs import blocks

THIRD, TENTH = "The launch is on 3 March.", "The launch is on 10 March."
LOOSE = "We go live on the third."


def session(server, work):
    async def run():
        async with Client(server) as client:
            return await work(client)

    return asyncio.run(run())


@pytest.fixture
def call(kb):
    def call_tool(name, writer="bot", **given):
        result = session(build_server(kb, writer=writer), lambda c: c.call_tool(name, given))
        assert not result.is_error, result.content
        return result.structured_content

    return call_tool


def test_the_manuals_example_is_short():
    assert len(blocks("docs/assistants.md", "python")[0].splitlines()) < 40


def test_every_tool_is_closed_and_typed_with_an_example_that_fits(local_kb):
    tools = session(build_server(local_kb, writer="bot"), lambda client: client.list_tools()).tools
    for tool in tools:
        assert tool.annotations.open_world_hint is False
        properties = tool.input_schema["properties"]
        assert all(each.get("description") for each in properties.values()), tool.name
        example = json.loads(tool.description.partition("Example: ")[2])
        jsonschema.validate(example, {**tool.input_schema, "additionalProperties": False})
    schema = next(tool.input_schema for tool in tools if tool.name == "add")
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"records": [{"type": "claim", "id": "c"}]}, schema)


def test_the_command_makes_the_store_only_if_it_may_write(cli, tmp_path):
    path = tmp_path / "new.db"
    assert (cli("mcp", "--db", str(path)).status, path.exists()) == (3, False)
    command = ["-c", "from graph_kb_api.cli import main; main()", "mcp", "--allow-writes"]
    server = StdioServerParameters(command=sys.executable, args=[*command, "--db", str(path)])
    result = session(server, lambda client: client.call_tool("disputes", {}))
    assert (result.structured_content["disputes"], path.exists()) == ([], True)


def test_reads_say_who_and_when(kb, say, call):
    say("chat", "bot|Hello.", f"Ana Ruiz|{THIRD}", time="2025-02-01T09:00")
    said = {"by": ["Ana Ruiz"], "date": "2025-02-01 09:00 UTC"}
    found = call("remember", claim=THIRD, quote=THIRD, document="chat")
    (turn,) = call("read", document="chat", start=-1)["turns"]
    (cited,) = call("claim", id=THIRD)["support"]["citations"]
    (hit,) = call("search", text="launch", types=["document"])["hits"]
    assert all(said.items() <= each.items() for each in (found, turn, cited, hit))
    assert (hit["turn_of"], cited["citation"]) == ("chat", found["citation"])
    first = call("read", document="chat", budget=10)
    assert (first["turns"][0]["ai"], first["next"], first["total"]) == (True, 1, 2)
    add(kb, sources("lab"), document("d", "lab", text="The pier sank."))
    page = call("read", document="d", start=4, budget=4)
    assert (page["text"], page["next"], page["by"]) == ("pier", 8, ["lab"])


def test_an_assistant_sees_disputes_and_takes_back_its_claim(say, call):
    sentences = (THIRD, TENTH, "The hall is booked.", "The hall is not booked.", "It rains here.")
    for each in sentences:
        call("remember", claim=each, quote=each, document=say("chat", f"Ana|{each}"))
    kinds = [[c["kind"] for c in d.get("conflicts", ())] for d in call("disputes")["disputes"]]
    assert kinds == [["contradiction"], [], ["other_figure"]]
    assert call("retract", ids=[TENTH], reason="Misread.")["changed"][0]["status"] == "rejected"
    assert len(call("disputes")["disputes"]) == 2


def test_a_checking_model_accepts_over_mcp(say, call):
    found = call("remember", claim=THIRD, quote=LOOSE, document=say("chat", f"Ana|{LOOSE}"))
    (waiting,) = call("unchecked", writer="checker")["citations"]
    assert (found["standing"], waiting["id"]) == ("unchecked", found["citation"])
    done = call("accept", writer="checker", ids=[waiting["id"]], reason="It is.")
    assert done["changed"][0]["summary"].startswith("1 report, 1 independent line for")


TURN = """mutation ($text: String!) {
  addTurn(conversation: "chat", speaker: "Ana", kind: PERSON, text: $text, time: "2025-02-01") {
    ... on TurnAccepted { turnId } } }"""
REMEMBER = """mutation ($claim: String!, $quote: String!, $old: String, $dry: Boolean! = false) {
  remember(claim: $claim, quote: $quote, document: "chat", supersedes: $old, dryRun: $dry) {
    findings: __typename
    ... on Refused { errors: findings { code } }
    ... on Remembered { standing citationId sourceNames claim { support { uncheckedCount } }
      superseded { status } conflicts { nodes { kind claim { text } } } } } }"""


def test_the_loop_in_graphql(kb):
    api = Api(kb)
    host, bot = token_for(kb, "contributor", "service"), token_for(kb, "contributor", "ai")
    for text in (LOOSE, TENTH):
        body, headers = {"query": TURN, "variables": {"text": text}}, {"Idempotency-Key": text}
        headers["Authorization"] = f"Bearer {host}"
        one, again = (api.http.post("/graphql", json=body, headers=headers).json() for _ in "12")
        assert one == again

    def remember(**given):
        return api.data(REMEMBER, bot, **given)["remember"]

    assert remember(claim=THIRD, quote="No.")["errors"] == [{"code": "QUOTE_NOT_FOUND"}]
    loose = remember(claim=THIRD, quote=LOOSE)
    assert (loose["standing"], loose["claim"]["support"]) == ("UNCHECKED", {"uncheckedCount": 1})
    waiting = api.data("{ unchecked { nodes { citation { id } quote citedBy } } }", host)
    assert waiting["unchecked"]["nodes"][0]["citation"]["id"] == loose["citationId"]
    conflicts = remember(claim=TENTH, quote=TENTH, dry=True)["conflicts"]["nodes"]
    assert conflicts == [{"kind": "OTHER_FIGURE", "claim": {"text": THIRD}}]
    assert remember(claim=TENTH, quote=TENTH, old=THIRD)["superseded"] == {"status": "SUPERSEDED"}
    query = '{ document(id: "chat") { turns { nodes { text sources { name } } } } }'
    assert api.data(query, host)["document"]["turns"]["nodes"] == [
        {"text": text, "sources": [{"name": "Ana"}]} for text in (LOOSE, TENTH)
    ]


@pytest.fixture
def loose(bot, say):
    turns = (say(name, f"{name}|{LOOSE}") for name in ("Ana", "Ben"))
    return [bot.remember(THIRD, LOOSE, turn) for turn in turns]


def test_the_command_line_lists_and_accepts_stances(kb, cli, loose):
    store = ("--db", kb.location)
    assert "unchecked" in cli("queue", *store).out
    listed = cli("proposals", "--stances", "--json", *store).json
    assert {each["id"] for each in listed} == {each.citation for each in loose}
    assert cli("accept", THIRD, "-r", "Both say so.", *store).status == 0
    assert "No stance is unchecked" in cli("proposals", "--stances", *store).out
    assert cli("retract", THIRD, "-r", "Called off.", *store).status == 0
    assert kb.claim(loose[0].claim.id).status == "rejected"


def test_the_explorer_shows_turns_and_accepts_stances_in_bulk(kb, loose):
    reader = Reader(kb)
    assert LOOSE in reader.page("/record", id="Ana").text("#turns")
    assert "Judge it" in reader.page("/claim", id=loose[0].claim.id).text()
    preview = reader.page(reader.page("/queue").href("#unchecked .buttons a"))
    assert preview.text("h1") == "Accept 2 stances?"
    reader.fill(preview, "form.card", reason="Both say so.")
    assert kb.claim(loose[0].claim.id).support.independent == 2
    assert "Agreed with an AI" in reader.page("/claim", id=loose[0].claim.id).text()


def test_only_the_claim_that_now_replaces_another_is_named(kb, call):
    add(kb, claim("old"), claim("new"), claim("newer"))

    def successors():
        return [each["id"] for each in call("claim", id="old")["superseded_by"]]

    kb.transition("old", "superseded", "Changed.", superseded_by="new")
    kb.transition("old", "superseded", "Changed again.", superseded_by="newer")
    assert successors() == ["newer"]
    kb.transition("old", "rejected", "It never held.")
    assert successors() == []
