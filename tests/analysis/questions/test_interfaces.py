"""The questions from the command line and in GraphQL."""

import csv
import io

import openpyxl
import pytest

from graph_kb import KnowledgeBase
from graph_kb_api.shared.questions import QUESTIONS
from tests.counting.reports import report
from tests.samples import add, cite, claim, evidence, sources


@pytest.fixture
def run(cli, location):
    with KnowledgeBase(location) as kb:
        add(kb, claim(), report("a", title="First trial", published_at="2001", kind="paper"))
        add(kb, report("b", published_at="2003"), sources("lee", name="[bold]Lee"))
        add(kb, evidence("r", "lee", "e-a e-b"), cite("r"), evidence("no", "lee"))
        add(kb, cite("no", stance="refutes"), claim("z"), cite("e-a", "z"))
    return lambda *arguments: cli(*arguments, "--db", location)


def test_each_question_in_each_form(run, tmp_path):
    expected = {
        "reports c": ("It derives from", 4),
        "sources c": ("[bold]Lee", 3),
        "timeline c": ("undated", 2),
        "breakdown c --by kind": ("paper", 2),
        "influence c": ("2 : 1", 3),
        "fragility c": ("by-a; by-b", 2),
        "overlap c": ("2 inclusions of 2 studies in 1 review", 1),
        "citation-flow c": ("No reference", 3),
        "after-retraction a": ("not retracted", 0),
    }
    assert {command.split()[0] for command in expected} == set(QUESTIONS)
    for command, (said, rows) in expected.items():
        words = command.split()
        assert said in run(*words).out
        assert "notes" in run(*words, "--json").json
        printed = list(csv.reader(io.StringIO(run(*words, "--csv").out)))
        run(*words, "-o", tmp_path / "out.xlsx", "--force")
        written = list(openpyxl.load_workbook(tmp_path / "out.xlsx").active.values)
        assert (len(printed), len(written), printed[0]) == (rows + 1, rows + 1, list(written[0]))


def test_the_past_what_if_and_misuse(run):
    assert len(run("timeline", "c", "--as-of", "1", "--json").json["years"]) == 1
    assert run("fragility", "c", "--without", "a", "--json").json["to_none"]["size"] == 1
    assert run("timeline", "c", "--csv", "--json").status == 2


def test_graphql(run):
    query = """{
      claim(id: "c") {
        timeline { year support { reportCount independentCount independentAtMost exact } }
        undated { refutation { reportCount } }
        breakdown(by: "kind") { value }
        influence(first: 1) { sources { id } supportWithout { independentCount } }
        fragility { toNone { size exact sources { id } } toTie { size } }
        overlap { reviewCount correctedCoveredArea pairs { totalCount } }
        citationFlow { stance documentCount referencesReceived }
      }
      z: claim(id: "z") { overlap { reviewCount } }
      document(id: "a") { afterRetraction { retractedAt undated } }
    }"""
    data = run("query", query).json["data"]
    found = data["claim"]
    counts = {"reportCount": 2, "independentCount": 2, "independentAtMost": 2, "exact": True}
    assert found["timeline"][-1] == {"year": 2003, "support": counts}
    assert found["undated"]["refutation"]["reportCount"] == 1
    assert found["breakdown"] == [{"value": "paper"}, {"value": None}]
    assert found["influence"] == [
        {"sources": [{"id": "lee"}], "supportWithout": {"independentCount": 2}}
    ]
    assert found["fragility"] == {
        "toNone": {"size": 2, "exact": True, "sources": [{"id": "by-a"}, {"id": "by-b"}]},
        "toTie": {"size": 1},
    }
    assert (found["overlap"]["reviewCount"], data["z"]["overlap"]) == (1, None)
    assert found["citationFlow"][0] == {
        "stance": "SUPPORTS",
        "documentCount": 2,
        "referencesReceived": 0,
    }
    assert data["document"]["afterRetraction"] == {"retractedAt": None, "undated": 0}


def test_show_takes_a_document_or_a_source(run):
    shown = run("show", "a").out
    assert all(each in shown for each in ("First trial", "2001", "by-a", "2 claims"))
    assert "First trial" in run("show", "by-a").out
    assert run("show", "a", "--json").json["record"]["title"] == "First trial"


def test_impact_puts_first_the_claims_that_lose_all_support(run):
    found = run("impact", "a", "--json").json
    assert (found["unsupported"], [c["after"]["id"] for c in found["changes"]]) == (
        ["z"],
        ["z", "c"],
    )
    assert run("impact", "a").out.startswith("Claims that lose all support: 1 of the 2")


def test_a_cluster_names_its_ties_and_their_sides(run):
    assert "[bold]Lee (against 1 claim)" in run("clusters").out
    assert "First trial (for 1 claim)" in run("clusters").out
    ties = {
        a["id"]: (a["supports"], a["refutes"]) for a in run("clusters", "--json").json[0]["sources"]
    }
    assert ties == {"by-a": (["c"], []), "by-b": (["c"], []), "lee": ([], ["c"])}


def test_a_sheets_records_are_named_in_words_and_a_written_file_is_named(cli, tmp_path):
    sheet, db = tmp_path / "rain.csv", ("--db", tmp_path / "rain.db")
    sheet.write_text("claim,stance,source,text\nRain falls.,supports,Ada Fox,It fell.\n", "utf-8")
    cli("import", sheet, *db)
    assert cli("reports", "Rain falls.", "-o", tmp_path / "out.csv", *db).out.startswith("Wrote ")
    for words in (["impact", "Ada Fox"], ["retract", "Ada Fox", "-r", "Wrong."]):
        out = cli(*words, *db).out
        assert "Rain falls." in out.splitlines()[0]
        assert "It fell." in out
        assert "evidence:" not in out
