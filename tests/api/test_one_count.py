"""Every interface gives the same count, and the same warnings about it."""

from dataclasses import asdict

import openpyxl
import pytest

from graph_kb import Actor, KnowledgeBase
from graph_kb.presentation.count_wording import RANGE_NOTE
from graph_kb_api.demo import load_sample
from graph_kb_api.mcp_server import build_server
from tests.api.support import Api
from tests.counting.reports import lines, report, story
from tests.explorer.reader import Reader
from tests.grounding.test_mcp import converse
from tests.samples import action, add, cite, claim, flat, sources

COUNTS = """query($id: ID!) { claim(id: $id) { summary
    support { reportCount independentCount independentAtMost }
    likenesses { nodes { kind members { id } } } } }"""
SUMMARY = "3 reports, 2 to 3 independent lines for; none against"
RECORDS = flat(
    claim(text="Kelp grows."),
    sources("short", name="Sample GM"),
    sources("full", name="Sample, Gina M."),
    report("a", "short", title="Kelp in winter", identifiers=["10.5555/a"]),
    report("b", "full"),
    report("other"),
    report("dropped"),
    action("retract", target="e-dropped/supports/c"),
)


def mcp(kb, **calls):
    _, results = converse(build_server(kb), **calls)
    return {name: result.structured_content for name, result in results.items()}


def figures(counts):
    return counts["reports"], counts["independent"], counts["independent_at_most"]


def test_python_the_command_line_graphql_mcp_and_the_explorer_agree(kb, cli):
    add(kb, RECORDS)
    assert (figures(asdict(kb.claim("c").support)), kb.claim("c").summary) == ((3, 2, 3), SUMMARY)
    assert figures(cli("show", "c", "--json", "--db", kb.location).json["claim"]["support"]) == (
        3,
        2,
        3,
    )
    shown = " ".join(cli("show", "c", "--db", kb.location).out.split())
    assert all(words in shown for words in (SUMMARY, RANGE_NOTE, "may be one person"))

    answer = Api(kb).data(COUNTS, id="c")["claim"]
    assert (answer["summary"], *answer["support"].values()) == (SUMMARY, 3, 2, 3)
    likeness, papers = answer["likenesses"]["nodes"]
    assert papers["kind"] == "STUDY"
    assert (likeness["kind"], {m["id"] for m in likeness["members"]}) == ("NAME", {"short", "full"})

    found = mcp(
        kb,
        claim={"id": "Kelp grows"},
        context={"question": "Does kelp grow?"},
        likenesses={},
        lookup={"reference": "doi:10.5555/A"},
    )
    assert figures(found["claim"]["claim"]["support"]) == (3, 2, 3)
    assert (found["claim"]["summary"], found["claim"]["range"]) == (SUMMARY, RANGE_NOTE)
    pack = found["context"]["markdown"]
    assert ("2 to 3 for" in pack, "only the lower" in pack, pack.count("(counted")) == (
        True,
        True,
        2,
    )
    assert [each["kind"] for each in found["likenesses"]["likenesses"]] == ["name"]
    assert [each["id"] for each in found["lookup"]["records"]] == ["a"]

    with Reader(kb) as reader:
        page = reader.page("/claim", id="c")
        assert (page.text(".sentence"), RANGE_NOTE in page.text("#range")) == (SUMMARY, True)
        assert "may be one person" in page.text("#for")
        assert "Kelp in winter" in reader.page("/queue").text("#likeness")


def test_graphql_looks_up_and_settles(local_kb):
    api = Api(local_kb)
    api.data("mutation($r: [JSON!]) { submit(batch: {records: $r}) { __typename } }", r=RECORDS)
    read = api.data("""{ lookup(reference: "Kelp in winter") { nodes { id } }
        queue(kinds: [LIKENESS]) { nodes { likeness { gain } } } }""")
    assert read["lookup"]["nodes"] == [{"id": "a"}]
    assert read["queue"]["nodes"] == [{"likeness": {"gain": 1}}]
    decision = '{kind: NAME, one: "short", other: "full", same: false}'
    api.data(f'mutation {{ settle(decisions: [{decision}], reason: "Asked.") {{ __typename }} }}')
    assert lines(local_kb) == (3, 3)


def add_a_group(kb):
    """Twelve invented stories that cite one page."""
    add(kb, claim(), [story(f"d{n:02}", title=f"Story {n}") for n in range(12)])


def test_graphql_settles_a_group(local_kb):
    add_a_group(local_kb)
    api = Api(local_kb)
    (found,) = api.data("{ likenesses { nodes { kind group members { id } } } }")["likenesses"][
        "nodes"
    ]
    one, other, *rest = (each["id"] for each in found.pop("members"))
    api.data(
        'mutation($d: SettlementInput!) { settle(decisions: [$d], reason: "No.") { __typename } }',
        d={**found, "one": one, "other": other, "rest": rest, "same": False},
    )
    assert lines(local_kb) == (12, 12)


def test_the_command_line_settles_a_group_or_a_pair_in_it(local_kb, cli, tmp_path):
    add_a_group(local_kb)
    db, why, sheet = ("--db", local_kb.location), ("-r", "Asked."), tmp_path / "open.xlsx"
    said = "“Story 0”, “Story 1” and 10 more have references that lead to"
    for command in (["likenesses"], ["show", "c"], ["report", "c"], ["queue"]):
        assert "“Story 0”, “Story 1”" in " ".join(cli(*command, *db).out.split())
    assert said in cli("likenesses", *db).out
    cli("settle", "distinct", "--member", "d00", "--member", "d01", *why, *db)
    assert lines(local_kb) == (2, 12)
    cli("likenesses", "-o", sheet, *db)
    book = openpyxl.load_workbook(sheet)
    book.active["D2"] = book.active["D3"] = "distinct"
    book.save(sheet)
    cli("settle", "--file", sheet, *why, *db)
    assert lines(local_kb) == (12, 12)
    cli("export", "-o", exported := tmp_path / "all.jsonl", *db)
    with KnowledgeBase() as other:
        other.import_files(exported)
        assert lines(other) == (12, 12)


def test_the_command_line_settles_a_filtered_set_or_a_sheet(local_kb, cli, tmp_path):
    add(local_kb, RECORDS)
    db, why = ("--db", local_kb.location), ("-r", "Asked.")
    assert "“Kelp in winter”" in cli("likenesses", "c", *db).out
    assert cli("likenesses", "--kind", "TITLE", "--json", *db).json == []
    assert cli("settle", "same", *why, *db).status == 2
    assert cli("settle", "same", "--kind", "copy", *why, *db).status == 2
    sheet = (
        cli("likenesses", "--csv", *db)
        .out.replace('",,,', '",same,,')
        .replace("GM,,,", "GM,same,,")
    )
    (path := tmp_path / "sheet.csv").write_text(sheet, encoding="utf-8")
    assert "lines for 2–3 → 2" in cli("settle", "--file", path, "--dry-run", *why, *db).out
    assert cli("settle", "distinct", "--member", "Sample GM", *why, *db).status == 0
    assert (local_kb.revision, lines(local_kb)) == (2, (3, 3))


def test_commands_take_an_identifier_or_a_title_for_an_id(local_kb, cli):
    add(local_kb, RECORDS)
    db, why = ("--db", local_kb.location), ("-r", "Asked.")
    assert cli("distinct", "Sample GM", "Sample, Gina M.", *why, *db).status == 0
    cli("amend", "Kelp in winter", "--study", "Kelp trial", "--propose", *why, *db)
    (proposal,) = cli("proposals", "--json", *db).json
    assert "Kelp trial" in cli("queue", *db).out
    assert cli("accept", proposal["id"][:12], *why, *db).status == 0
    assert local_kb.record("a").record.studies == ("Kelp trial",)
    run = cli("retract", "https://doi.org/10.5555/a", "--issued-at", "2020-02-03", *why, *db)
    assert "as the document a: Kelp in winter" in run.err
    assert str(local_kb.record("a").actions[-1].record.issued_at.date()) == "2020-02-03"
    add(local_kb, report("copy", identifiers=["10.5555/a"]))
    run = cli("impact", "10.5555/a", *db)
    assert (run.status, "copy (document)" in run.err) == (2, True)
    assert len(cli("lookup", "10.5555/a", "--json", *db).json) == 2


def test_an_ais_citation_and_a_notice_are_marked_everywhere(local_kb, cli):
    add(local_kb, claim(text="Kelp grows."), report("a", identifiers=["10.5555/a"])[:-1])
    add(local_kb.acting_as(Actor("bot", "ai", "contributor")), cite("e-a"))
    add(local_kb, {"type": "notice", "id": "n", "identifiers": ["10.5555/a"], "kind": "concern"})
    with Reader(local_kb) as reader:
        page = reader.page("/claim", id="c").text("#for")
    for text in (
        page,
        cli("show", "c", "--db", local_kb.location).out,
        local_kb.context("kelp").markdown,
    ):
        assert "cited by an ai" in text.lower()
        assert "Expression of concern" in text
    (cited,) = mcp(local_kb, claim={"id": "c"})["claim"]["support"]["citations"]
    assert (cited["cited_by_ai"], cited["notices"]) == (True, ["Expression of concern."])
    fields = "support { citations { nodes { writtenByAi evidence { notices { kind pending } } } } }"
    (node,) = Api(local_kb).data(f'{{ claim(id: "c") {{ {fields} }} }}')["claim"]["support"][
        "citations"
    ]["nodes"]
    assert node == {
        "writtenByAi": True,
        "evidence": {"notices": [{"kind": "CONCERN", "pending": False}]},
    }


def test_the_explorer_follows_a_claim_to_its_successor(local_kb):
    add(local_kb, claim("old"), claim("new"), action("succession", target="old", successor="new"))
    with Reader(local_kb) as reader:
        page = reader.page("/claim", id="old")
        assert page.text("h1") == "Finding new stands."
        assert "last supported" not in page.text()
        assert reader.page(page.href("a[href*=earlier]")).text("h1") == "Finding old stands."


@pytest.fixture(scope="module")
def demo():
    with KnowledgeBase() as kb:
        load_sample(kb)
        yield kb


@pytest.mark.parametrize(
    ("id", "at_most", "kinds", "reason"),
    [
        ("samphire", 1, [], "the DOI 10.5555/wrenmouth.101"),
        ("dipping", 1, [], "the study Wrenmouth Dippers Cohort"),
        ("rafts", 2, ["name"], "may be one person"),
        ("lamps", 2, ["title"], "are nearly the same"),
        ("berths", 2, ["copy"], "% of the wording"),
        ("hedges", 2, ["retelling"], "its references lead to"),
    ],
)
def test_the_demo_has_a_story_of_each_kind(demo, id, at_most, kinds, reason):
    id = f"claim:{id}"
    assert (lines(demo, id), [each.kind for each in demo.likenesses(id)]) == ((1, at_most), kinds)
    (told,) = demo.likenesses(id) or demo.explain(id).support.citations[-1:]
    assert reason in told.reason
