"""Every file from a what-if or an "as of" says so."""

import csv
import io
from xml.etree import ElementTree

import openpyxl
import pytest

from graph_kb_api.explorer.pages.analyses import TABLES, TABS
from tests.explorer.reader import Reader
from tests.samples import add, cite, claim, evidence, sources

DRAWN = [name for name, each in TABS.items() if each.is_drawn]

NAME = 'Zoë "Z" <Lee>'


def text_of(name, content):
    if name.endswith(".xlsx"):
        sheet = openpyxl.load_workbook(io.BytesIO(content)).worksheets[0]
        return " ".join(str(cell) for row in sheet.values for cell in row)
    if name.endswith(".svg"):
        return " ".join(" ".join(ElementTree.fromstring(content).itertext()).split())
    return content.decode()


@pytest.fixture
def stocked(kb):
    add(kb, {"type": "source", "id": "a", "name": NAME}, sources("b c2"), claim())
    add(kb, evidence("x", "a"), evidence("y", "b"), evidence("z", "c2"), cite("x"), cite("y"))
    add(kb, {"type": "citation", "evidence": "z", "claim": "c", "stance": "refutes"})
    add(kb, {"type": "document", "id": "d", "text": "Finding c holds, as we saw in the spring."})
    add(kb, sources("later"))
    return kb


@pytest.mark.parametrize(
    ("query", "in_name", "in_file"),
    [
        pytest.param(
            {"without": "a"},
            "-what-if-without-zoe-z-lee.",
            ("hat-if", "Zoë"),
            marks=pytest.mark.slow,
        ),
        pytest.param({"at": "4"}, "-revision-4.", ("s of revision 4",), marks=pytest.mark.slow),
        pytest.param({"at": "5"}, "-revision-5.", ("s of revision 5",), marks=pytest.mark.slow),
        ({"at": "4", "without": ["a", "later"]}, "-lee-as-of-", ("s of revision 4", "Zoë")),
        ({}, None, ("hat-if", "s of revision", "assumes")),
    ],
)
def test_every_download_says_what_it_assumes(stocked, query, in_name, in_file):
    reader = Reader(stocked)
    asked = [
        *((getattr(route, "path", ""), {}) for route in reader.app.routes),
        *(("/figure.svg", {"view": kind}) for kind in DRAWN),
        *(("/table", {"name": n, "format": f}) for n in TABLES for f in ("csv", "xlsx")),
    ]
    names = set()
    for path, own in asked:
        id = "d" if own.get("name") == "after-retraction" else "c"
        response = reader.get(path, params={"id": id, **own, **query})
        name = response.headers.get("content-disposition", "").partition("filename=")[2].strip('"')
        if name and path != "/starter-sheet":
            names.add(name)
            assert in_name in name if in_name else "-if" not in name and "as-of" not in name
            text = text_of(name, response.content)
            assert [words in text for words in in_file] == [bool(query)] * len(in_file), name
    assert len(names) == len(DRAWN) + 2 * len(TABLES) + len(["report", "graph", "cluster"])


@pytest.mark.parametrize(
    "command",
    [
        "reports c -o out.csv",
        "timeline c -o out.xlsx",
        "likenesses -o out.csv",
        "find c -o out.csv",
        "figure c -o out.svg",
        "report c -o out.md",
        "lineage x --svg out.svg",
        *(f"export out.{ending}" for ending in ("csv", "xlsx", "graphml", "json", "provn", "ttl")),
    ],
)
def test_a_commands_file_says_its_moment(stocked, location, cli, tmp_path, command):
    *words, name = command.split()
    (folder := tmp_path / "written").mkdir()
    assert cli(*words, folder / name, "--as-of", 4, "--db", location).status == 0
    assert (folder / name).exists()
    for path in folder.iterdir():
        assert "s of revision 4" in text_of(path.name, path.read_bytes())


def test_printed_tables_say_their_what_if(stocked, location, cli):
    said = f"What-if: as if {NAME} had been retracted."
    run = cli("reports", "c", "--without", "a", "--csv", "--db", location)
    assert [row["assumes"] for row in csv.DictReader(io.StringIO(run.out))] == [said] * 3
    assert cli("reports", "c", "--without", "a", "--json", "--db", location).json["assumes"] == said


def test_a_sheet_found_in_the_past_imports_without_its_mark(stocked, location, cli, tmp_path):
    cli("find", "c", "-o", sheet := tmp_path / "found.csv", "--as-of", 4, "--db", location)
    sheet.write_text(sheet.read_text("utf-8").replace("\n,", "\nfor,"), "utf-8")
    before = stocked.claim("c").support.citations
    stocked.import_files([sheet])
    assert stocked.claim("c").support.citations == before + 1
    stocked.export(out := io.BytesIO())
    assert b"As of revision" not in out.getvalue()


def test_a_column_of_the_same_name_is_kept(local_kb):
    add(local_kb, sources("a"), claim(), evidence("x", "a", attributes={"assumes": "mine"}))
    add(local_kb, cite("x"))
    past = local_kb.at(2)
    (row,) = past.assumptions.mark(past.reports("c")).dicts()
    assert (row["attribute_assumes"], row["assumes"][:16]) == ("mine", "As of revision 2")
