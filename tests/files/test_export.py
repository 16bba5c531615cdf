import csv
import io

import networkx
import openpyxl
import pytest
from prov.model import ProvDocument

from graph_kb import InputError, KnowledgeBase
from tests.files.helpers import lines, parent_links, stored
from tests.samples import action, add, cite, claim, document, evidence, sources

AWKWARD = ["-a.b", "é/ü#%20", "x:y=(1),'z';", "~3."]


@pytest.fixture
def filled(kb):
    first, second, third, fourth = AWKWARD
    add(
        kb,
        sources("ada bo cy"),
        sources("bot", kind="ai"),
        document("d", by="ada", text='It "rained"\\ all\nday.'),
        evidence(first, document="d", quote='"rained"\\ all\nday'),
        evidence(second, by="bo"),
        evidence(third, by="bot", parents=f"{first} {second}"),
        evidence(fourth, by="cy"),
        evidence("aside", by="cy"),
        claim("c", "=1+1 is <b>\x01 two"),
        claim("up", "Prices rose in May."),
        claim("down", "Prices fell in May."),
        cite(" ".join(AWKWARD)),
        cite("aside", "up"),
    )
    add(kb, action("amend", target=fourth, parents=[third]), action("retract", target="aside"))
    return kb


def verdicts(kb):
    return [(c.id, c.status, c.epistemic_state, c.support, c.refutation) for c in kb.claims()]


def test_json_lines_come_back_with_the_same_verdicts(filled, tmp_path):
    filled.redact(AWKWARD[0], "Private.")
    filled.export(path := tmp_path / "all.jsonl")
    with KnowledgeBase() as other:
        other.import_files(path)
        assert parent_links(other) == parent_links(filled)
        assert [v[2:] for v in verdicts(other)] == [v[2:] for v in verdicts(filled)]


def test_one_claim_comes_with_all_that_it_rests_on_and_no_more(filled, tmp_path):
    filled.export(path := tmp_path / "c.jsonl", claim="c")
    assert filled.import_files(path).inserted == 0
    with KnowledgeBase() as other:
        other.import_files(path)
        assert verdicts(other) == verdicts(filled)[:1]
        assert other.ids("evidence") == sorted(AWKWARD)


@pytest.mark.parametrize("suffix", ["json", "provn", "ttl"])
def test_prov_comes_back_with_the_same_lineage(filled, tmp_path, suffix):
    def summary(kb):
        return [
            (e.id, e.record.quote, list(e.sources), list(e.parents)) for e in stored(kb, "evidence")
        ]

    filled.export(path := tmp_path / f"out.{suffix}")
    assert filled.import_files(path).inserted == 0
    with KnowledgeBase() as other:
        report = other.import_files(path)
        assert parent_links(other) == parent_links(filled)
        assert sorted(summary(other)) == sorted(summary(filled))
        assert other.record("bot").record.kind == "ai"
        assert other.record(AWKWARD[2]).record.algorithm == "algorithm:digest@1"
        assert "4 claims and documents" in report.findings[0].message


def test_prov_loads_in_the_prov_library(filled):
    filled.export(out := io.BytesIO(), format="prov", claim="c")
    text = ProvDocument.deserialize(content=out.getvalue().decode(), format="json").get_provn()
    assert text.count("wasInfluencedBy") == 4


def test_lineage_through_an_activity(kb, write):
    kb.import_files(
        write(
            "run.ttl",
            """@prefix prov: <http://www.w3.org/ns/prov#> . @prefix ex: <http://example.org/> .
            ex:in a prov:Entity . ex:out a prov:Entity ; prov:wasGeneratedBy ex:sort .
            ex:ada a prov:Agent . ex:sort a prov:Activity ; prov:used ex:in ;
            prov:wasAssociatedWith ex:ada .""",
        )
    )
    out = kb.record("http://example.org/out")
    assert list(out.parents) == ["http://example.org/in"]
    assert list(out.sources) == ["http://example.org/ada"]
    assert out.record.derivation.algorithm.name == "sort"


def test_graphml(filled, tmp_path):
    filled.export(path := tmp_path / "c.graphml", claim="c")
    graph = networkx.read_graphml(path)
    assert graph.nodes["c"]["support_independent"] == 2
    named = networkx.relabel_nodes(graph, dict(graph.nodes(data="record_id")))
    assert named.has_edge(AWKWARD[3], AWKWARD[2])


def test_a_formula_stays_text(filled, tmp_path):
    filled.export(tmp_path / "c.csv")
    filled.export(tmp_path / "c.xlsx")
    row = next(csv.DictReader((tmp_path / "c.csv").read_text("utf-8-sig").splitlines()))
    assert (row["claim"][:5], row["support_citations"], row["support_independent"]) == (
        "'=1+1",
        "4",
        "2",
    )
    cell = openpyxl.load_workbook(tmp_path / "c.xlsx").active["B2"]
    assert (cell.data_type, cell.value[:4]) == ("s", "=1+1")


@pytest.mark.parametrize(
    ("cell", "in_csv", "in_xlsx", "shown"),
    [
        ("-0.89", "-0.89", -0.89, "0.00"),
        ("-.50", "-.50", -0.5, "0.00"),
        ("+1.5", "+1.5", 1.5, "0.0"),
        ("-3", "-3", -3, "0"),
        ("120", "120", 120, "0"),
        ("-2.5E-08", "-2.5E-08", -2.5e-8, "General"),
        *((text, text, text, "General") for text in ("007", "12e34", "+4420", "-0,89", "1" * 16)),
        *(
            (text, f"'{text}", text, "General")
            for text in ("-1+1", "-1e1+A1", "-A1", "+SUM(A1)", "=-1", "@1", "-1 mg", "-1\n=A1")
        ),
    ],
)
def test_a_number_stays_a_number_and_text_text(local_kb, write, cell, in_csv, in_xlsx, shown):
    sheet = write("s.csv", f'claim,stance,text,source,effect\nc,for,1984,Ada Fox,"{cell}"\n')
    local_kb.import_files(sheet)
    reports = local_kb.reports(local_kb.claims()[0].id)
    local_kb.write_table(reports, text := io.BytesIO())
    (row,) = csv.DictReader(io.StringIO(text.getvalue().decode("utf-8-sig")))
    assert row["effect"] == in_csv
    local_kb.write_table(reports, book := io.BytesIO(), format="xlsx")
    cells = {header.value: each for header, each in openpyxl.load_workbook(book).active.columns}
    effect = cells["effect"]
    assert (effect.value, effect.number_format, cells["text"].value) == (in_xlsx, shown, "1984")
    assert effect.data_type == ("s" if isinstance(in_xlsx, str) else "n")


def test_no_formula_starts_where_a_semicolon_would_part_a_cell(local_kb, tmp_path):
    local_kb.add({"type": "claim", "id": "c", "text": "Odd;=1+1;-2; fine;too"})
    local_kb.export(tmp_path / "c.csv")
    assert "Odd; =1+1; -2; fine;too" in (tmp_path / "c.csv").read_text("utf-8-sig")


def test_a_failed_export_leaves_the_old_file(filled, write):
    path = write("old.csv", "kept")
    with pytest.raises(InputError):
        filled.export(path, claim="missing")
    assert [file.read_text() for file in path.parent.iterdir()] == ["kept"]


@pytest.mark.parametrize("name", ["start.csv", "start.xlsx"])
def test_the_template_imports_from_the_command_line(cli, location, tmp_path, name):
    path = tmp_path / name
    assert [cli("template", path).status for _ in range(2)] == [0, 2]
    preview = cli("import", path, "--dry-run", "--db", location).out
    assert "derived from derived_from 1" in " ".join(preview.split())
    assert cli("import", path, "--json", "--db", location).json["datasets"][0]["added"] == 3
    with KnowledgeBase(location) as kb:
        assert lines(kb) == (1, 1)
    assert "support_independent" in cli("export", "--format", "csv", "--db", location).out
    assert cli("import", path, "--map", "nonsense", "--db", location).status == 2
    assert cli("import", path, "--set", "stance=for", "--db", location).status == 1
