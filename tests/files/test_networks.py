"""Networks and matrices. The papers here are invented, except those in the published files."""

import csv
import re

import pytest

from graph_kb import InputError
from tests.files.helpers import SUPPORTS, codes, errors, lines, names, stored
from tests.files.test_tables import workbook


def edges(kb):
    labels = {each.id: each.label for each in stored(kb, "document")}
    found = (each.record for each in stored(kb, "reference"))
    return sorted(f"{labels[each.citing]} > {labels[each.cited]}" for each in found)


PAPERS = "id,title,authors,year\n1,Rain,Ada Fox,2019\n2,Snow,Bo Gray,2020\n3,Hail,Cy Hale,2021"
EDGES = "citing,cited\n2,1\n3,1\n3,2\n3,2\n3,3"
LINKED = ["Hail > Rain", "Hail > Snow", "Snow > Rain"]


@pytest.mark.parametrize(
    ("papers", "links"),
    [
        (PAPERS, EDGES),
        ("Id;Label\n1;Rain\n2;Snow\n3;Hail", "Source;Target;Type\n2.0;1;Directed\n3;1, 2;Directed"),
        (PAPERS, 'paper,cites\n1,\n2,1\n3,"1, 2"'),
    ],
)
def test_a_list_of_papers_with_an_edge_list(kb, write, papers, links):
    files = [write("edges.csv", links), write("papers.csv", papers)]
    kb.import_files(files)
    assert (edges(kb), kb.count("claim")) == (LINKED, 0)
    assert kb.import_files(files[0].parent).inserted == 0


def test_a_workbook_holds_both_and_may_be_cited(kb, write):
    sheets = ([line.split(",") for line in text.split("\n")] for text in (EDGES, PAPERS))
    kb.import_files(write("net.xlsx", workbook(*sheets)), claim="It is wet.", constants=SUPPORTS)
    assert (edges(kb), lines(kb)) == (LINKED, (3, 0))


def test_edges_join_the_rows_of_a_table_and_say_that_they_only_cite(kb, write):
    rows = "id,claim,stance,title,source\n1,c,for,Rain,Ada Fox\n2,c,for,Snow,Bo Gray"
    report = kb.import_files([write("t.csv", rows), write("e.csv", "from,to\n2,1")])
    assert (edges(kb), lines(kb), codes(report)) == (["Snow > Rain"], (2, 0), ["EDGES_CITE"])


def test_identifiers_need_no_list_and_keys_do(kb, write):
    kb.import_files(write("e.csv", "citing_pmid,cited_doi\n123,10.5555/a\n456,10.5555/A"))
    assert (kb.count("document"), kb.count("reference")) == (3, 2)
    with pytest.raises(InputError, match="with a list of papers"):
        kb.import_files(write("e.csv", EDGES))


@pytest.mark.parametrize(
    ("papers", "links", "said"),
    [
        (PAPERS, "citing,cited\n2,1\n2,9", "No paper has the key '9'"),
        (PAPERS, 'paper,cites\n3,"1, 2"\n2,see 1\n3,1\n3,2', "No paper has the key 'see 1'"),
        (PAPERS + "\n1,Sleet,Dan Eby,2022", "citing,cited\n3,2\n2,1", "both have the key '1'"),
    ],
)
def test_a_key_must_name_one_paper(kb, write, papers, links, said):
    (error,) = errors(kb, [write("e.csv", links), write("p.csv", papers)])
    assert (error.location, said in error.message) == ("e.csv:3", True)


INCLUDED = ["Dale 2015 > Ash 2010", "Eby 2020 > Ash 2010", "Eby 2020 > Birch 2018"]


@pytest.mark.parametrize(
    ("text", "warnings"),
    [
        ("Study,Dale2015,Eby2020\nAsh2010,1,1\nBirch2018,NA,1", []),
        ("Review,Ash 2010,Birch 2018\nDale 2015,yes,n/a\nEby 2020,yes,yes", []),
        (",Ash 2010,Birch 2018\nDale 2015,x,NA\nEby 2020,x,x", ["DIRECTION_ASSUMED"]),
        (
            "Study,Dale 2015,,Eby 2020,Remarks\nAsh 2010,1.0,,1.00E+00,checked\n"
            "Birch 2018,NA,,１,\nCole 2019,0,,0,\nNA: published later",
            ["SKIPPED", "SKIPPED"],
        ),
        ("Dale2015\tEby2020\nAsh2010\t1\t1\nBirch2018\tNA\t1", ["DIRECTION_ASSUMED"]),
        (
            "Overlap\nStudy,Year,Dale 2015,Eby 2020,Total\nAsh,2010,1,1,2\nBirch,2018,X,1,1\n"
            "Total,,1,2,3",
            ["AMBIGUOUS_MARK"],
        ),
    ],
)
def test_reviews_derive_from_the_studies_that_they_include(kb, write, text, warnings):
    options = {"claim": "It works.", "constants": {"stance": "supports"}}
    assert codes(kb.import_files(path := write("m.csv", text), **options)) == warnings
    assert (edges(kb), kb.count("citation"), lines(kb)) == (INCLUDED, 2, (1, 0))
    overlap = kb.overlap(kb.claims()[0].id)
    assert (overlap.inclusion_count, overlap.impossible_count) == (3, 1)
    assert kb.import_files(path, **options).inserted == 0


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("Ash,1,1\nBirch,1,?\nCole,1,0", "'?' is no mark"),
        ("Ash,1,1\nash,0,1", "Two rows are named"),
    ],
)
def test_a_fault_in_a_matrix_is_named(kb, write, text, said):
    (error,) = errors(kb, write("m.csv", "Study,Dale 2015,Eby 2020\n" + text))
    assert (error.location, said in error.message) == ("m.csv:3", True)


def test_a_sheet_of_yes_and_no_is_no_matrix(kb, write):
    path = write("t.csv", "paper,randomised,blinded\nAsh 2010,yes,no\nBirch 2018,yes,yes")
    kb.import_files(path, claim="It works.", constants={"stance": "supports"})
    assert (kb.count("citation"), edges(kb)) == (2, [])


@pytest.mark.parametrize(
    ("text", "edge", "said"),
    [
        (",A,B\nA,1,1\nB,0,0", "A > B", "Each row was read as citing its columns;"),
        ("cited,A,B\nA,0,1\nB,0,0", "B > A", ""),
        (",A 2010,B 2020\nA 2010,0,1\nB 2020,0,0", "B 2020 > A 2010", "as the years"),
    ],
)
def test_a_citation_matrix_says_which_direction_it_assumed(kb, write, text, edge, said):
    report = kb.import_files(write("m.csv", text))
    assert edges(kb) == [edge]
    assert [said in finding.message for finding in report.findings] == [True] * bool(said)


def test_a_published_matrix(kb, shared_data):
    (path,) = (shared_data / "overlap").glob("*.csv")
    cells = [
        cell for row in csv.reader(path.read_text().splitlines(), delimiter=";") for cell in row
    ]
    assert codes(kb.import_files(path)) == []
    assert (kb.count("document"), kb.count("reference")) == (20, cells.count("1"))
    kb.import_files(path, claim="It works.", constants=SUPPORTS)
    overlap = kb.overlap(kb.claims()[0].id)
    assert (kb.count("document"), overlap.review_count, overlap.study_count) == (20, 6, 14)
    assert overlap.corrected_covered_area == pytest.approx((cells.count("1") - 14) / 70)
    # Only one review includes Clark 2009, and all the others share a study.
    assert lines(kb) == (2, 0)


def test_the_published_network_on_salt(kb, shared_data):
    kb.import_files(files := list((shared_data / "salt").glob("*.csv")))
    assert [kb.count(type) for type in ("document", "reference", "claim")] == [82, 183, 0]
    (review,) = (e for e in stored(kb, "document") if "bmj.325.7365.628" in (e.record.uri or ""))
    assert "Lee Hooper" in names(kb, review.record.sources)
    assert kb.import_files(files).inserted == 0


def test_greenbergs_published_network(kb, shared_data):
    kb.import_files(path := shared_data / "greenberg" / "greenburg.csv")
    _, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    # One paper stands in two rows.
    pmids = dict(row[0].split("-") for row in rows)
    pairs = {
        (row[0].split("-")[1], pmids[key])
        for row in rows
        for key in re.findall(r"[1-9]\d*", " ".join(row[1:]))
    }
    assert kb.count("document") == len(set(pmids.values())) == 301
    assert kb.count("reference") == sum(one != other for one, other in pairs) > 650
    relations = {each.record.attributes["relation"] for each in stored(kb, "reference")}
    assert relations == {"Supportive", "Critical", "Neutral"}
