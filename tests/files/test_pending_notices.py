"""Notices that wait for a curator, and titles that mark a work. All names here are invented."""

from itertools import permutations

import pytest

from graph_kb import Actor, KnowledgeBase
from graph_kb.files.formats.bibliography.publisher_flags import is_a_notice
from tests.files.helpers import SUPPORTS, codes, errors, stored

TITLE = "Seaweed extract cures hypertension in coastal adults"
HEADER = (
    "Title,Journal,Author,RetractionDate,OriginalPaperDate,OriginalPaperDOI,"
    "OriginalPaperPubMedID,RetractionNature,Reason\n"
)
COUNTED, PENDING, WITHDRAWN = (1, 1), (0, 1), (0, 0)


def row(doi="unavailable", title=TITLE, authors="Ines Dorrit;Rhys Pellow", **other):
    date, nature = other.get("date", "3/14/2022"), other.get("nature", "Retraction")
    reason = other.get("reason", "+Error in Data;")
    return f"{title},Tidal Medicine,{authors},{date},1/1/2020 0:00,{doi},0,{nature},{reason}\n"


@pytest.fixture
def listed(write):
    return lambda *rows: write("list.csv", HEADER + "".join(rows))


@pytest.fixture
def sheet(write):
    def written(doi="", title=TITLE, author="Pellow R", name="sheet.csv"):
        header = "claim,stance,text,author,title,doi\n"
        return write(name, f"{header}Kelp works,supports,Finding,{author},{title},{doi}\n")

    return written


def figures(kb):
    (claim,) = kb.claims()
    return claim.support.independent, claim.support.independent_at_most


@pytest.mark.parametrize("order", [*permutations(range(2)), None])
@pytest.mark.parametrize(("in_list", "in_store"), [("", ""), ("10.5555/1", ""), ("", "10.5555/1")])
def test_a_title_and_an_author_leave_a_work_pending(kb, listed, sheet, in_list, in_store, order):
    files = [listed(row(in_list, title=TITLE.upper() + ".")), sheet(in_store)]
    for each in [files[at] for at in order] if order else [files]:
        kb.import_files(each)
    assert figures(kb) == PENDING
    assert len(kb.proposals()) == 1
    assert kb.import_files(files).inserted == 0
    assert kb.verify(history=True).sound


@pytest.mark.parametrize(
    "other",
    [
        row("10.5555/2"),
        row(authors="Rhea Pellow;Rhys Pillow"),
        row(title=TITLE.replace("adults", "children")),
        row(nature="Correction"),
        row() + row(nature="Reinstatement", date="4/14/2022"),
    ],
)
def test_a_row_about_another_work_changes_nothing(kb, listed, sheet, other):
    kb.import_files([listed(other), sheet("10.5555/1", author="Rhys Pellow")])
    assert (figures(kb), kb.proposals()) == (COUNTED, [])


def test_a_curator_decides_in_one_step_and_can_change_that(kb, listed, sheet):
    kb.import_files(sheet())
    kb.import_files(listed(row("10.5555/1")))
    (proposal,) = kb.proposals()
    for said in (TITLE, "Pellow R", "Ines Dorrit", "Tidal Medicine; 2020; doi:10.5555/1", "Error"):
        assert said in proposal.detail
    assert [task.record for task in kb.queue() if task.kind == "proposal"] == [proposal.id]
    (report,) = kb.reports(proposal.claims[0]).reports
    assert "has the title and an author" in report.reason
    assert "not yet accepted" in report.notice_lines[0]
    kb.accept(proposal.id, "It is that paper.")
    kb.retract(proposal.id, "No, it is the conference abstract.")
    kb.import_files(listed(row("10.5555/1", reason="+Reworded;")))
    assert (figures(kb), kb.proposals()) == (COUNTED, [])
    kb.reinstate(proposal.id, "It is the paper after all.")
    history = [figures(kb.at(number)) for number in range(1, kb.revision + 1)]
    assert history == [COUNTED, PENDING, WITHDRAWN, COUNTED, WITHDRAWN]
    assert [len(kb.at(number).proposals()) for number in (1, 2, 3)] == [0, 1, 0]
    assert kb.verify(history=True).sound


def test_declining_a_title_leaves_the_work_that_the_doi_names(kb, listed, sheet):
    kb.import_files([listed(row("10.5555/1")), sheet()])
    kb.retract(kb.proposals()[0].id, "Another work.")
    kb.add([{"type": "document", "id": "paper", "identifiers": ["10.5555/1"]}])
    assert kb.record("paper").withdrawn_by
    assert figures(kb) == COUNTED


@pytest.mark.parametrize(("doi", "then"), [("10.5555/1", WITHDRAWN), ("10.5555/2", COUNTED)])
def test_an_identifier_that_comes_later_decides(kb, listed, sheet, doi, then):
    kb.import_files([listed(row("10.5555/1")), sheet()])
    kb.amend(kb.ids("document")[0], "Found its DOI.", identifiers=[doi])
    assert (figures(kb), kb.proposals()) == (then, [])


def test_a_corrected_title_or_name_meets_the_list(kb, listed, sheet):
    kb.import_files([listed(row()), sheet(title="Seaweed", author="Rhys Pelow")])
    kb.amend(kb.ids("document")[0], "In full.", title=TITLE)
    assert figures(kb) == COUNTED
    kb.amend(kb.ids("source")[0], "A slip.", name="Rhys Pellow")
    assert (figures(kb), len(kb.proposals())) == (PENDING, 1)


@pytest.mark.parametrize("others", [0, 30])
def test_the_queue_has_only_rows_that_meet_a_work(kb, listed, sheet, others):
    rows = [row(f"10.5555/x{n}", f"Study {n}", reason="Retract and Replace") for n in range(others)]
    kb.import_files([listed(row(), *rows), sheet(), sheet(title="Kelp", name="other.csv")])
    assert len(kb.proposals()) == 1


def test_redaction_erases_a_title_and_its_authors(kb, listed, sheet, tmp_path):
    kb.import_files([listed(row()), sheet()])
    kb.redact(kb.ids("notice"), "It names a person.")
    assert (figures(kb), kb.proposals()) == (COUNTED, [])
    kb.export(tmp_path / "all.jsonl")
    assert "Dorrit" not in (tmp_path / "all.jsonl").read_text()
    assert kb.verify(history=True).sound


def test_an_export_keeps_what_is_pending(kb, listed, sheet, tmp_path):
    kb.import_files([listed(row("10.5555/1")), sheet()])
    kb.export(tmp_path / "all.jsonl")
    with KnowledgeBase() as other:
        other.import_files(tmp_path / "all.jsonl")
        assert (figures(other), len(other.proposals())) == (PENDING, 1)


def test_a_title_does_not_reinstate_what_a_doi_retracted(kb, listed, sheet):
    undone = row(nature="Reinstatement", date="4/14/2022")
    kb.import_files([listed(row("10.5555/1"), undone), sheet("10.5555/1")])
    assert figures(kb) == WITHDRAWN


def test_a_notice_names_its_work_in_one_way(kb, write):
    notice = '{"type": "notice", "id": "n", "kind": "retraction", "title": "Kelp"%s}'
    (error,) = errors(kb, write("a.jsonl", notice % ""))
    assert "`title` and `authors`" in error.message
    (error,) = errors(kb, write("a.jsonl", notice % ', "identifiers": ["10.5555/1"]'))
    assert "write two notices" in error.message


def test_a_replaced_work_waits_for_a_curator(kb, listed, sheet):
    files = [listed(row("10.5555/1", reason="+Error;+Retract and Replace;")), sheet("10.5555/1")]
    assert "PROPOSED" in codes(kb.import_files(files))
    assert kb.import_files(files).inserted == 0
    assert figures(kb) == PENDING
    (proposal,) = kb.proposals()
    kb.retract(proposal.id, "The replacement stands.")
    kb.import_files(files)
    assert figures(kb) == COUNTED


@pytest.mark.parametrize(("new_doi", "then"), [("10.5555/1", PENDING), ("10.5555/2", WITHDRAWN)])
def test_pubmeds_republished_work_waits_only_if_it_kept_its_doi(kb, write, new_doi, then):
    entry = f"PMID- 1\nTI  - {TITLE}\nAU  - Pellow R\nLID - 10.5555/1 [doi]\n"
    link = f"RRI - J Kelp. 2022 Jun 21;12(3):e34. doi: {new_doi}. PMID: 9\n"
    kb.import_files(write("a.nbib", entry + link), constants={"claim": "Kelp works", **SUPPORTS})
    assert figures(kb) == then


@pytest.mark.parametrize("doi", ["", "10.5555/1"])
@pytest.mark.parametrize(
    ("mark", "then"),
    [("RETRACTED:", WITHDRAWN), ("[Retracted]", WITHDRAWN), ("Retracted and replaced:", PENDING)],
)
def test_a_marked_title_bears_on_a_sheets_row(kb, sheet, doi, mark, then):
    file = sheet(doi, f"{mark} {TITLE}")
    kb.import_files(file)
    assert figures(kb) == then
    assert kb.import_files(file).inserted == 0


@pytest.mark.parametrize("doi", ["", "10.5555/1"])
def test_a_contributors_marked_row_does_not_count(kb, sheet, doi):
    kb.acting_as(Actor("cy", role="contributor")).import_files(sheet(doi, f"RETRACTED: {TITLE}"))
    assert figures(kb)[0] == 0


def test_a_rows_own_cell_outranks_its_title(kb, write):
    rows = f"claim,stance,author,title,retracted\nKelp works,for,Pellow R,RETRACTED: {TITLE},no"
    kb.import_files(write("sheet.csv", rows))
    assert figures(kb) == COUNTED


@pytest.mark.parametrize(
    ("title", "type"), [(f"Correction to: {TITLE}", "Article"), ("Kelp", "Published Erratum")]
)
def test_a_notice_in_a_bibliography_is_no_report(kb, write, title, type):
    entry = "TY  - JOUR\nTI  - {}\nAU  - {}\nDO  - 10.5555/{}\nM3  - {}\nER  - \n"
    entries = entry.format(TITLE, "Pellow, R", 1, "") + entry.format(title, "Dorrit, I", 2, type)
    file, constants = write("a.ris", entries), {"claim": "Kelp works", **SUPPORTS}
    assert "SKIPPED_ROW" in codes(kb.import_files(file, constants=constants))
    assert (len(stored(kb, "citation")), len(stored(kb, "document"))) == (1, 2)
    assert kb.import_files(file, constants=constants).inserted == 0
    kb.import_files(write("b.csv", "claim,stance,doi\nKelp works,for,10.5555/2"))
    assert figures(kb) == COUNTED


def test_a_notice_in_a_sheet_is_no_report(kb, sheet):
    assert "SKIPPED_ROW" in codes(kb.import_files(sheet(title=f"Retraction Note: {TITLE}")))
    assert not kb.ids("citation")


def test_the_warning_names_the_title_and_a_kind_that_keeps_it(kb, sheet):
    file = sheet("10.5555/1", "Correction: a new approach")
    (warning,) = kb.import_files(file).findings
    assert "Correction: a new approach" in warning.message
    assert '"research article"' in warning.message
    kb.import_files(file, constants={"kind": "research article"}, sync=True)
    assert figures(kb) == COUNTED


@pytest.mark.parametrize("first", [[], [""]])
@pytest.mark.parametrize(
    ("wrong", "then"), [("Correction to: ", COUNTED), ("RETRACTED: ", WITHDRAWN)]
)
def test_a_corrected_title_counts_or_says_why_not(kb, sheet, first, wrong, then):
    for start in (*first, wrong, ""):
        report = kb.import_files(sheet("10.5555/1", start + TITLE), sync=True)
    assert (figures(kb), "DOCUMENT_KEPT" in codes(report)) == (then, then == WITHDRAWN)


@pytest.mark.parametrize(
    "title",
    [
        "Erratum",
        "Retraction.",
        "Retraction—Kelp and the heart",
        "Retraction notice to Kelp and the heart",
        "Notice of Retraction and Replacement: Pellow et al. Kelp",
        "Author Correction: Kelp",
        "Corrigendum to “Kelp” [J Kelp 3 (2020) 1-9]",
        "Correction for Pellow et al., Kelp",
        "Expression of Concern: Kelp",
        "Kelp and the heart: Erratum",
        "Retraction of “Kelp in mice”",
        "Kelp in mice: Retraction",
        '"Kelp in mice": Correction to Roe et al. (2019)',
        "Department of Error",
        "Erratum zu: Tang bei Mäusen",
        "撤稿声明",
        "Kelp and the heart (vol 12, pg 34, 2019)",
    ],
)
def test_titles_of_notices(title):
    assert is_a_notice(title, "paper")


@pytest.mark.parametrize(
    "title",
    [
        "Correction of low sodium in the old",
        "Correction for attenuation in surveys",
        "Correction of “bat ears” in children",
        "Retraction of the gums after surgery",
        "Retraction-induced injury of nerves",
        "Error correction: a survey",
        "Withdrawal: a study of smokers",
        "RETRACTED: Kelp and the heart (Retracted article. See vol. 9, pg. 1, 2021)",
    ],
)
def test_titles_of_papers(title):
    assert not is_a_notice(title, "paper; retracted publication")
