"""Results as CSV, workbooks, DataFrames and graphs; and a DataFrame as a sheet."""

import csv
import io
import re
from dataclasses import astuple
from xml.etree import ElementTree

import networkx
import openpyxl
import pandas
import pytest

from graph_kb import InputError, KnowledgeBase
from tests.counting.reports import report
from tests.files.helpers import without_random_parts
from tests.samples import add, cite, claim, evidence, sources

TITLE = '=HYPERLINK("x"), Müller'


@pytest.fixture
def filled(kb):
    attributes = {"year": "FY 19", "sample size": 12, "code": "007"}
    add(kb, claim(), report("a", title=TITLE, published_at="2019", attributes=attributes))
    add(kb, evidence("é/ü@1", parents="e-a", attributes={"sample size": "few"}), cite("é/ü@1"))
    add(kb, sources("x"), evidence("aside", "x"), cite("aside", stance="neutral"))
    return kb


def test_one_row_a_report_in_every_form(filled, tmp_path):
    reports = filled.reports("c")
    filled.write_table(reports, tmp_path / "r.csv")
    assert (tmp_path / "r.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    rows = list(csv.DictReader(io.StringIO((tmp_path / "r.csv").read_text("utf-8-sig"))))
    assert [(row["standing"], row["line"]) for row in rows] == [
        ("counted", "1"),
        ("shared_origin", "1"),
        ("", ""),
    ]
    assert [rows[0][name] for name in ("title", "year", "attribute_year")] == [
        f"'{TITLE}",
        "2019",
        "FY 19",
    ]

    filled.write_table(reports, tmp_path / "r.xlsx")
    header, first, *_ = openpyxl.load_workbook(tmp_path / "r.xlsx")["reports"].rows
    cells = {name.value: (c.value, c.data_type) for name, c in zip(header, first, strict=True)}
    assert [cells[name] for name in ("title", "code", "year")] == [
        (TITLE, "s"),
        ("007", "s"),
        (2019, "n"),
    ]

    frame = reports.to_pandas()
    assert (frame["title"][0], str(frame["year"].dtype)) == (TITLE, "Int64")
    assert filled.claims().to_pandas()["support_reports"].tolist() == [2]
    with pytest.raises(InputError, match=r"\.csv, \.xlsx"):
        filled.write_table(reports, tmp_path / "r.txt")


def test_notes_go_with_a_table(filled, tmp_path):
    filled.write_table(timeline := filled.timeline("c"), tmp_path / "t.xlsx")
    written = [row[0] for row in openpyxl.load_workbook(tmp_path / "t.xlsx")["notes"].values]
    assert written[1:] == timeline.to_pandas().attrs["notes"] == timeline.notes != []


def test_a_dataframe_imports_as_its_sheet_does(kb, tmp_path):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text(
        "id,claim,stance,source,text,date,derived from,n\n"
        '1,Rents rose.,supports,Lee,"Up; a lot, ""they"" say",2020-03-04,,12\n'
        "2,Rents rose.,supports,Müller,Again,,1,\n",
        encoding="utf-8",
    )
    frame = pandas.read_csv(sheet, parse_dates=["date"], index_col="id")
    kb.import_files(frame, dataset="rents")
    with KnowledgeBase() as other:
        other.import_files(sheet, dataset="rents")
        types = ("source", "evidence", "claim", "citation")
        ours, theirs = (
            [entry.record for entry in each.records(each.ids(*types)).values()]
            for each in (kb, other)
        )
        assert without_random_parts(ours) == without_random_parts(theirs)
    assert astuple(kb.claims()[0].support)[:3] == (2, 2, 1)
    assert kb.import_files(frame[:1], dataset="rents", sync=True).datasets[0].gone == 1
    with pytest.raises(InputError, match="give it a `dataset`"):
        kb.import_files(frame, sync=True)


@pytest.mark.parametrize("claim", ["c", None])
def test_graphs_carry_dates_attributes_and_standings(filled, claim):
    graph = filled.to_networkx(claim)
    assert {"date": "2019-01-01", "year": 2019, "sample size": 12}.items() <= graph.nodes[
        "a"
    ].items()
    assert graph.nodes["e-a"]["year"] == 2019
    assert {start: standing for start, _, standing in graph.in_edges("c", data="standing")} == {
        "e-a": "counted",
        "é/ü@1": "shared_origin",
        "aside": None,
    }


def test_graphml_keeps_to_its_schema(filled, tmp_path):
    filled.export(path := tmp_path / "all.graphml")
    root = ElementTree.parse(path).getroot()
    tokens = ("id", "source", "target", "key", "attr.name")
    names = [each.get(name) for each in root.iter() for name in tokens if name in each.attrib]
    assert all(re.fullmatch(r"[\w.:-]+", name) for name in names)
    keys = root.findall("{*}key")
    assert len({key.get("id") for key in keys}) == len(keys)
    assert len({(key.get("for"), key.get("attr.name")) for key in keys}) == len(keys)
    read = networkx.read_graphml(path)
    assert {id for _, id in read.nodes(data="record_id")} == set(filled.to_networkx())
    assert read.edges["e-a", "c"]["standing"] == "counted"
