"""Studies on the command line, in GraphQL and in the explorer, from one invented sheet."""

import pytest

from graph_kb import KnowledgeBase
from tests.explorer.reader import Reader

SHEET = """claim,stance,authors,title
It works.,for,"Orvane, Ann; Pellick, Bo; Sarn, Eli",Lozenges for cough in adults
It works.,for,"Pellick, Bo; Orvane, Ann",Honey at night for children
It works.,for,"Quarrie, Cy; Sarn, Eli",Steam and the common cold
It works.,against,"Quarrie, Cy; Tolk, Di",Zinc in winter
"""


@pytest.fixture
def run(cli, tmp_path):
    (tmp_path / "s.csv").write_text(SHEET)
    imported = cli("import", tmp_path / "s.csv", "--set", "claim_id=c", "--db", tmp_path / "kb.db")
    assert "2 to 3 studies for; 1 against" in imported.out
    return lambda *arguments: cli(*arguments, "--db", tmp_path / "kb.db")


def test_show_gives_all_three_counts_and_the_pairs_to_settle(run):
    shown = " ".join(run("show", "c").out.split())
    assert "3 reports, 2 independent lines for; 1 report, 1 against 2 to 3 studies for" in shown
    assert "1 team is on both sides: the source Cy Quarrie." in shown
    assert "1 pair of papers may be one study" in shown
    assert run("show", "c", "--json").json["studies"]["support"]["at_most"] == 3


def test_pairs_of_studies_are_settled_in_bulk_only_when_asked_for(run):
    assert "STUDY" in run("likenesses", "c").out
    assert run("settle", "same", "--claim", "c", "-r", "All.").status == 2
    settled = run("settle", "distinct", "--claim", "c", "--kind", "study", "-r", "Two.")
    assert "c: 3 studies for; 1 against" in settled.out
    assert "\n3 studies for" in run("show", "c").out


def test_graphql_and_the_explorer_give_the_same(run, tmp_path):
    query = """{ claim(id: "c") { onBothSides support { studyCount studiesAtMost }
        likenesses { nodes { kind studyScore } } } }"""
    with KnowledgeBase(tmp_path / "kb.db") as kb, Reader(kb) as reader:
        claim = reader.post("/graphql", json={"query": query}).json()["data"]["claim"]
        assert claim["support"] == {"studyCount": 2, "studiesAtMost": 3}
        assert claim["onBothSides"].startswith("1 team")
        assert [each["kind"] for each in claim["likenesses"]["nodes"]] == ["STUDY"]
        page = reader.page("/claim", id="c")
        assert page.text("#studies b") == "2 to 3 studies for; 1 against."
        assert not reader.page("/likenesses", claim="c").select(".likeness")
        preview = reader.fill(reader.page(page.href("#studies a")), "#settle", rest="same")
        reader.fill(preview, "main form", reason="One trial.")
        assert kb.studies("c").summary == "2 studies for; 1 against"


def test_every_interface_can_count_studies(run, tmp_path):
    assert "Studies for" in run("timeline", "c", "--count", "studies").out
    assert "2 to 3 studies" in run("figure", "c", "--count", "studies").out
    assert "--count=studies" in run("report", "c", "--count", "studies").out
    query = '{ claim(id: "c") { undated(count: STUDIES) { support { independentAtMost } } } }'
    assert run("query", query).json["data"]["claim"]["undated"]["support"] == {
        "independentAtMost": 3
    }
    with KnowledgeBase(tmp_path / "kb.db") as kb, Reader(kb) as reader:
        page = reader.page(reader.page("/claim", id="c", view="evidence-map").href("#count"))
        assert "For: 3 reports, 2 to 3 studies" in page.text("#analysis svg")
        assert "count=studies" in page.href("#analysis a[download]")
        assert "echo" not in page.text("main")


def test_the_table_for_r_has_its_notes_apart_and_spares_the_sheet(run, tmp_path):
    written = run("study-table", tmp_path / "s.csv")
    assert len(written.out.splitlines()) == 5
    assert "4 rows, of 4 studies by 1 team." in written.err
    assert run("study-table", tmp_path / "s.csv", "-o", tmp_path / "s.csv", "--force").status == 2


def test_the_explorer_does_not_call_a_report_with_no_author_untraced(local_kb, tmp_path):
    (path := tmp_path / "s.csv").write_text(
        "claim,stance,studies,text\nSo.,for,Quay,Up\nSo.,for,Meadow,Rose\n"
    )
    local_kb.import_files(path, constants={"claim_id": "c"})
    with Reader(local_kb) as reader:
        text = reader.page("/claim", id="c").text("main")
        assert "2 reports with no author" in text
        assert "untraced" not in text.lower()
        assert "Origin not stated" not in text
        evidence = local_kb.reports("c").reports[0].evidence
        assert "until it has an author" in reader.page("/record", id=evidence).text("main")
