"""Studies in the questions, the figures and the report, and the table for R. All is invented."""

import csv

import pytest

from graph_kb import InputError
from tests.publishing.cases import harbour

SHEET = """Authors,Year,Cohort,stance,n,effect,retracted,study_id_of_mine
"Orvane, Ann; Pellick, Bo",2010,Harbour,for,40,-0.50,,a
"Orvane, Ann; Pellick, Bo",2012,Harbour,against,90,0.10,,b
"Orvane, Ann; Pellick, Bo",2013,,for,30,-.25,,c
"Quarrie, Cy",2011,,neutral,NA,1e-2,,d
"Tolk, Di",2014,,for,70,-0.9,yes,e
,2015,Meadow,for,20,0.3,,f
"Orvane, Ann; Pellick, Bo",2016,Quay,for,25,0.2,,g
"""


@pytest.fixture
def sheet(tmp_path):
    (path := tmp_path / "s.csv").write_text(SHEET)
    return path


@pytest.fixture
def claim(kb, sheet):
    kb.import_files(sheet, claim="It works.", columns={"studies": "Cohort", "context": ""})
    return kb.claims()[0].id


def test_the_timeline_and_the_breakdown_count_either(kb, claim):
    lines, studies = (kb.timeline(claim, count=c).table().dicts()[-1] for c in ("lines", "studies"))
    assert (lines["support_independent"], lines["support_independent_at_most"]) == (1, 2)
    assert (studies["support_studies"], studies["support_studies_at_most"]) == (3, 4)
    assert kb.studies(claim).support.figure == "3 to 4"
    assert "Studies for" in kb.breakdown(claim, "n", count="studies").summary().columns
    with pytest.raises(InputError, match="lines"):
        kb.timeline(claim, count="teams")


def test_figures_of_studies_do_not_speak_of_lines(kb, claim):
    for kind in ("evidence-map", "timeline", "breakdown"):
        figure = kb.figure(claim, kind, by="n", count="studies")
        assert "ndependent line" not in figure.svg
        assert "effect size" in figure.svg
    assert "3 to 4 studies for" in kb.figure(claim, count="studies").description
    assert "Names its study and no author" in kb.figure(claim).svg
    assert "rests on</text>" not in kb.figure(claim).svg.replace("that rests on", "")


@pytest.mark.parametrize("count", ["lines", "studies"])
def test_the_report_gives_all_three_counts_in_plain_words(kb, claim, count):
    report = kb.evidence_report(claim, count=count)
    text = report.markdown()
    assert "| For | 5 | 3 to 4 | 1 to 2 |" in text
    assert "1 study is on both sides" in text
    assert "A count is not an effect size." in text
    assert "shared two authors" in text
    assert "2 pairs of papers with authors in common" in text
    assert ("--count=studies" in text) == (count == "studies")
    for words in ("nothing quoted", "Echo", "Untraced", "· disputed"):
        assert words not in report.html()


def test_a_story_that_rests_on_a_name_is_in_doubt_as_a_study(kb):
    harbour(kb)
    svg = kb.figure("c", count="studies").svg
    assert "Second-hand, and names no study" in svg
    assert "no author" not in svg


def test_the_methods_describe_no_likeness_that_was_not_sought(kb, claim):
    kb.set_policy({"likenesses": ["title"]}, "Names are clean.")
    text = kb.evidence_report(claim).markdown()
    assert "We counted studies" in text
    assert "shared two authors" not in text
    assert "names of studies" not in text


def test_the_table_has_the_sheets_own_cells_and_ids_across_stances(kb, claim, sheet, tmp_path):
    table = kb.study_table(sheet, keep_retracted=True)
    kb.write_table(table, tmp_path / "r.csv")
    written = list(csv.reader((tmp_path / "r.csv").read_text("utf-8").splitlines()))
    assert [row[:-3] for row in written] == list(csv.reader(SHEET.splitlines()))
    assert written[0][-3:] == ["kb_study", "kb_team", "kb_retracted"]
    studies, teams, retracted = zip(*(row[-3:] for row in table.rows), strict=True)
    assert studies[:4] == ("Harbour", "Harbour", "Orvane & Pellick 2013", "Quarrie 2011")
    assert {teams[at] for at in (0, 1, 2, 6)} == {"Orvane & Pellick 2010"}
    assert retracted == (0, 0, 0, 0, 1, 0, 0)
    listed = kb.reports(claim, count="studies").table().dicts()
    assert {row["kb_study"] for row in listed} == set(studies)


def test_one_row_a_study_and_what_is_said_of_the_rest(kb, claim, sheet):
    table = kb.study_table(sheet, one_per_study="n")
    assert [row["study_id_of_mine"] for row in table.dicts()] == list("bcdfg")
    notes = " ".join(table.notes)
    assert "Left out, as retracted or resting on what is: 1 row (line 6)." in notes
    assert "Not joined, though each may be one study: 2 pairs" in notes
    assert len(kb.study_table(sheet, one_per_study="n + effect").rows) == 5
    for column, error in (("m", "no column 'm'"), ("Authors", "No row has a number")):
        with pytest.raises(InputError, match=error):
            kb.study_table(sheet, one_per_study=column)


def test_a_sheet_with_no_stance_is_led_to_the_table_and_its_pairs_can_be_settled(kb, tmp_path):
    (path := tmp_path / "t.csv").write_text(
        "authors;year;n;g\nAnn Orvane;2010;10;0,5\nAnn Orvane;2010;20;0,7\nAnn Orvane;2011;30;NR\n"
    )
    for attempt in (kb.study_table, kb.import_files, lambda p: kb.import_files(p, claim="So.")):
        with pytest.raises(InputError, match="--set stance=neutral"):
            attempt(path)
    kb.import_files(path, claim="So.", constants={"stance": "neutral"})
    table = kb.study_table(path)
    assert [row["n"] for row in table.dicts()] == ["10", "20", "30"]
    assert "'g' has '0,5'" in table.notes[-1]
    pairs = kb.likenesses(kb.claims()[0].id, kinds=["study"], all_open=True)
    kb.settle([each.settled(same=True) for each in pairs], "One trial.")
    assert {row["kb_study"] for row in kb.study_table(path).dicts()} == {"Orvane 2010"}


def test_an_edited_sheet_must_be_imported_again(kb, claim, sheet):
    before = [row[-2:] for row in kb.study_table(sheet).rows]
    sheet.write_text(SHEET.replace("0.10", "0.15"))
    with pytest.raises(InputError, match=r"s\.csv:3 on; import the file again"):
        kb.study_table(sheet)
    kb.import_files(sheet, sync=True)
    assert [row[-2:] for row in kb.study_table(sheet).rows] == before


def test_a_synced_sheet_is_known_when_a_row_is_read_differently_for_its_neighbour(kb, tmp_path):
    paper = '"Ash, A. (2010). Red and romance in adults. Journal of Tests, 8(3), 350-364."'
    rows = [f"Ash 2010 - Exp {n},{paper},0.{n}\n" for n in (1, 2)]
    sheet, cited = tmp_path / "ash.csv", {"claim": "So.", "constants": {"stance": "neutral"}}
    for kept in (2, 1, 2):
        sheet.write_text("study,reference,yi\n" + "".join(rows[:kept]))
        kb.import_files(sheet, sync=True, **cited)
        assert len(kb.study_table(sheet).rows) == kept


def test_a_workbook_with_a_title_above_its_header(kb, tmp_path):
    import openpyxl

    book = openpyxl.Workbook()
    for row in (["My review"], ["author", "year", "g"], ["Ann Orvane", 2010, -0.5]):
        book.active.append(row)
    book.save(path := tmp_path / "w.xlsx")
    kb.import_files(path, claim="So.", constants={"stance": "neutral"}, dataset="mine")
    assert kb.study_table(path, dataset="mine").rows == [
        ("Ann Orvane", "2010", "-0.5", "Orvane 2010", "Orvane 2010")
    ]
